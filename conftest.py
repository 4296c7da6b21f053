import gc
import os
from pathlib import Path

import pytest

BROWSER_TESTS = Path(__file__).parent / "tests" / "browser"

# A progress bar appears only on a slow run, so nbval must not see one. Kernels inherit this.
os.environ["TQDM_DISABLE"] = "1"
if "PYTEST_XDIST_WORKER" in os.environ:  # the workers fill the cores already
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if item.path.is_relative_to(BROWSER_TESTS):
            item.add_marker("browser")


def pytest_collection_finish() -> None:
    gc.freeze()  # or each full collection walks every imported module again
    gc.set_threshold(20_000)  # a figure is thousands of objects, and by default every 700 start a collection
