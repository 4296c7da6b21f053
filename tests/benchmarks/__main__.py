"""Prints each speed beside its baseline, measured in the same run on one thread.

python -m tests.benchmarks [part ...]
"""

import platform
import sys

from threadpoolctl import threadpool_limits

from . import browser, certificates, coverage, numerics

PARTS = {
    "solver": numerics.solver,
    "fit": numerics.one_fit,
    "pegasos": numerics.pegasos,
    "long": numerics.long_pegasos,
    "curve": numerics.curve,
    "large": numerics.large,
    "threads": numerics.threads,
    "coverage": coverage.coverage,
    "certificates": certificates.certificates,
    "browser": browser.latency,
    "drag": browser.dragging,
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {min(unknown)!r}. Choose from {', '.join(PARTS)}.")
print(platform.platform(), "Python", platform.python_version())
for name in sys.argv[1:] or PARTS:
    print(f"\n== {name}: {PARTS[name].__doc__}", flush=True)
    with threadpool_limits(None if name == "threads" else 1):
        PARTS[name]()
