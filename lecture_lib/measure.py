"""The two ways to ask for a stability experiment. They check the request, and then run its trials."""

import sys
import zlib
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from . import checks, learners, limits, paths
from .data import Dataset, Distribution
from .losses import Loss, hinge, zero_one
from .stability import Changes, Stability
from .study import Outcome, Study, summarise
from .svm import ExactMinimiser


@learners.short_traceback
def replace_one(
    A: Any,
    X: ArrayLike,
    y: ArrayLike,
    X_new: ArrayLike,
    y_new: ArrayLike,
    loss: Loss = hinge,
    *,
    fast: bool = True,
) -> Changes:
    """For each new row t, compare h = A(S) with h^(t) = A(S^(t)), where new row t replaces row t of S.

    A randomised algorithm makes the same draws on S and on every S^(t). For `fast`, see measure_stability.
    """
    X, y, X_new, y_new = checks.swaps(X, y, X_new, y_new)
    A = learners.with_seed(_checked_algorithm(A, len(X), loss), 0, keep_own=True)
    (changes,) = paths.run([(A, X, y, X_new, y_new, loss, None, ())], checks.flag("fast", fast), audit=True)
    return changes


@learners.short_traceback
def measure_stability(
    A: Any,
    D: Distribution,
    m: int = 100,
    trials: int = 20,
    seed: int = 0,
    loss: Loss = hinge,
    *,
    replacements: int = 32,
    risk: bool = True,
    executor: Executor | None = None,
    progress: bool = True,
    fast: bool = True,
) -> Stability:
    """Estimate ε from `trials` independent samples of size m, replacing up to `replacements` rows of each.

    `stability.run_trial` is one trial. The SVM and Pegasos get its results a quicker way, unless fast=False.
    risk=False saves the time of measuring the training loss, risk and gap, which are then NaN.
    An executor runs the trials, and gives the same numbers. A run of over 2 s shows a progress bar.
    """
    if not isinstance(D, Distribution):
        raise ValueError(
            f"D must be a distribution, but it is a {type(D).__name__}. Try ll.Moons() or ll.Dataset(X, y)."
        )
    if executor is not None and not isinstance(executor, Executor):
        raise ValueError(
            f"executor must be a concurrent.futures executor, but it is {executor!r}. "
            "Try ProcessPoolExecutor(), or client.get_executor() for Dask."
        )
    m, trials = limits.count("m", m), limits.count("trials", trials)
    seed, replacements = checks.whole("seed", seed, least=0), checks.whole("replacements", replacements)
    risk, fast = checks.flag("risk", risk), checks.flag("fast", fast)
    study = Study(_checked_algorithm(A, m, loss), D, m, seed, loss, replacements, risk, fast)
    study.check_size(trials)

    size = study.batch_size
    batches = [range(first, min(first + size, trials)) for first in range(0, trials, size)]
    each = executor.map if executor else map
    progress_bar = tqdm if checks.flag("progress", progress) else partial(tqdm, disable=True)
    done: list[Outcome] = []
    with progress_bar(total=trials, unit="sample", delay=2, leave=False, file=sys.stdout) as bar:
        for batch in each(study.run, batches):
            done += batch
            bar.update(len(batch))
    return summarise(done, _about(study))


def _checked_algorithm(A: Any, m: int, loss: Loss) -> Any:
    A = learners.as_algorithm(A)
    if isinstance(A, ExactMinimiser):
        limits.exact_solver(m)
    checks.loss(loss)
    return A


def _about(study: Study) -> dict[str, object]:
    """What was measured, in words for a caption. The checksum tells apart two distributions of one name."""
    return {
        "data": study.D.description if isinstance(study.D, Dataset) else learners.name(study.D),
        "algorithm": learners.name(study.A),
        "loss": "0-1" if study.loss is zero_one else learners.name(study.loss),
        "m": study.m,
        "seed": study.seed,
        "checksum": zlib.crc32(np.column_stack(study.D.sample(100)).round(9).tobytes()),
    }
