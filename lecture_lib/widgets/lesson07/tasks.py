"""The measurements behind the choice of λ, cut into short tasks so that a picture can grow between them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from cachetools import LRUCache

from ...checks import Array
from ...data import Dataset, Distribution
from ...estimate import Estimate
from ...kernels import Kernel, signed_gram
from ...losses import hinge
from ...study import Study
from ...svm import SVM

LAMBDAS = (*(float(f"{digit}e{power}") for power in range(-4, 1) for digit in (1, 2, 5)), 10.0)
NORMS = (1, 2, 3, 5, 10, 20)
FOLDS = 5
RIVAL_SAMPLE = 500
CACHED_TASKS = 300  # for each trial; one picture needs about 21

Task = tuple[Callable[..., Any], *tuple[Hashable, ...]]  # a function, and its arguments


def coefficients(kernel: Kernel, X: Array, y: Array, lams: Sequence[float]) -> Array:
    """The SVM's coefficients, a column for each λ."""
    Q = signed_gram(kernel, X, y)
    return np.column_stack([y * SVM(lam, kernel).solve(Q)[0] for lam in lams])


def mean_losses(kernel: Kernel, centres: Array, columns: Array, X: Array, y: Array) -> Array:
    """The mean hinge loss on X, y of the predictor in each column."""
    losses: Array = hinge(y[:, None] * (kernel.gram(X, centres) @ columns)).mean(axis=0)
    return losses


@dataclass(frozen=True)
class Problem:
    """A trial has the sample and the test set that it has in `measure_stability`."""

    D: Distribution
    kernel: Kernel
    seed: int

    def study(self, m: int, lam: float = 1.0) -> Study:
        return Study(SVM(lam, self.kernel), self.D, m, self.seed, replacements=16, risk=False)

    def sample(self, m: int, trial: int) -> tuple[Array, Array]:
        return self.study(m).sample(trial)

    def losses(self, m: int, trial: int, lams: Sequence[float]) -> Array:
        """Two rows, the training loss and the risk, with a column for each λ."""
        X, y = self.sample(m, trial)
        columns = coefficients(self.kernel, X, y, lams)
        test = self.D.test_set(self.study(m).seeds(trial).test_set)
        return np.array([mean_losses(self.kernel, X, columns, *points) for points in ((X, y), test)])

    def held_out_losses(self, m: int, fold: int) -> Array:
        """For each λ, the loss on one fold of the first sample after training on the other folds."""
        X, y = self.sample(m, 0)
        held = np.arange(m) % FOLDS == fold
        columns = coefficients(self.kernel, X[~held], y[~held], LAMBDAS)
        return mean_losses(self.kernel, X[~held], columns, X[held], y[held])


def rival_risks(D: Distribution, kernel: Kernel, lams: Sequence[float]) -> Array:
    """For each U in NORMS, the least risk among SVMs fitted to one large sample and shrunk to norm ≤ U."""
    X, y = D.sample(RIVAL_SAMPLE, seed=1)
    columns = coefficients(kernel, X, y, lams)
    norms = np.sqrt(np.maximum(1e-12, np.sum(columns * (kernel.gram(X, X) @ columns), axis=0)))
    scaled = np.hstack([columns * np.minimum(1, U / norms) for U in NORMS])
    tests = [D.test_set(seed) for seed in ([0] if isinstance(D, Dataset) else [2, 3, 4])]
    risks = np.mean([mean_losses(kernel, X, scaled, *test) for test in tests], axis=0)
    least: Array = risks.reshape(len(NORMS), -1).min(axis=1)
    return least


class Results:
    """A bounded cache that can be read before it is full."""

    def __init__(self, trials: int) -> None:
        self._done: LRUCache[Task, Array] = LRUCache(CACHED_TASKS * trials)

    def run(self, tasks: Sequence[Task]) -> Iterator[None]:
        """Does the tasks that are not done yet, and pauses after each."""
        for task in tasks:
            self._done.get(task)  # a use, so that the new results do not push it out
        for task in tasks:
            if task not in self._done:
                self._done[task] = task[0](*task[1:])
                yield

    def ready(self, tasks: Sequence[Task]) -> Array:
        """A row for each task that is done."""
        return np.array([self._done[task] for task in tasks if task in self._done])

    def mean(self, tasks: Sequence[Task], columns: int) -> Array:
        """From `Problem.losses` tasks: the mean training loss and risk, and the risk's 95% half-width."""
        done = self.ready(tasks)
        if not len(done):
            return np.full((3, columns), np.nan)
        widths = [Estimate(risks).half_width if len(done) > 1 else np.nan for risks in done[:, 1].T]
        return np.vstack([done.mean(axis=0), widths])
