"""The stability experiment, and what it finds. `run_trial` is the whole idea."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array
from .estimate import Estimate, caveat
from .losses import Loss, hinge
from .predictor import Predictor


def run_trial(
    A: Callable,
    X: ArrayLike,
    y: ArrayLike,
    X_new: ArrayLike,
    y_new: ArrayLike,
    loss: Loss = hinge,
    rows: ArrayLike | None = None,
    test_sets: Sequence[tuple[Array, Array]] = (),
) -> "Changes":
    """Fit, replace, refit, subtract. ε is the mean loss change, over many samples S = (X, y).

    The new examples z′ = (X_new, y_new) replace these rows, one at a time: by default the rows 0, 1, 2, ….
    """
    X, y, X_new, y_new, rows = checks.trial(A, X, y, X_new, y_new, rows)
    checks.loss(loss)
    test_sets = checks.test_sets(test_sets)

    h = checks.predictor(A(X.copy(), y.copy()))  # copies, in case A writes to them
    before = [loss(y[t] * h(X[[t]])) for t in rows]  # ℓ(h, z_t)
    test_margins = [labels * h(Z) for Z, labels in test_sets]

    after, distances = [], []
    for t, x_new, label in zip(rows, X_new, y_new, strict=True):
        X_t, y_t = replaced(X, y, t, x_new, label)  # S^(t)
        h_t = A(X_t, y_t)
        after.append(loss(y[t] * h_t(X[[t]])))  # ℓ(h^(t), z_t)
        distances.append(distance(h, h_t))

    loss_change = np.ravel(after) - np.ravel(before)  # d_t
    return Changes(loss_change, np.array(distances), test_margins)


def replaced(X: Array, y: Array, t: int, x_new: ArrayLike, y_new: float) -> tuple[Array, Array]:
    """S^(t): a copy of S with the new example in row t."""
    X_t, y_t = X.copy(), y.copy()
    X_t[t], y_t[t] = x_new, y_new
    return X_t, y_t


def distance(h: Callable, h_t: Callable) -> float:
    """‖h − h^(t)‖, or NaN if the two are not in one kernel space."""
    if isinstance(h, Predictor) and isinstance(h_t, Predictor) and h.kernel == h_t.kernel:
        return h.distance(h_t)
    return np.nan


@dataclass(frozen=True, eq=False)
class Changes:
    """What one trial finds, with one entry per replaced row t."""

    loss_change: Array  # d_t = ℓ(h^(t), z_t) − ℓ(h, z_t)
    distance: Array  # ‖h − h^(t)‖
    test_margins: Sequence[Array] = field(default=(), repr=False)  # those of h, on each test set


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Estimate):
    """ε and its interval. Replacements within a sample are dependent, so each sample gives one value."""

    loss_change: Array  # every d_t, of shape (trials, replacements)
    distance: Array  # every ‖h − h^(t)‖, likewise
    training_loss: Estimate
    risk: Estimate
    about: Mapping[str, object] | None = None  # what was measured, for captions; older pickles lack it
    foreseen_caveat: str = ""  # from large changes that the swaps may have missed

    @property
    def largest(self) -> float:
        """The largest |d_t| seen."""
        return float(np.abs(self.loss_change).max())

    @property
    def gap(self) -> Estimate:
        """Risk less training loss."""
        return Estimate(self.risk.values - self.training_loss.values)

    @property
    def reliable(self) -> bool:
        """Can the interval be trusted? Not if changes are so rare or uneven that a few decide the mean."""
        return not self.caveat

    @property
    def caveat(self) -> str:
        """Why the estimate is not reliable, and what to do. Empty if it is."""
        return self.foreseen_caveat or caveat(self.loss_change)

    def __repr__(self) -> str:
        trials, replacements = self.loss_change.shape
        found = f"ε = {super().__repr__()}, largest change {self.largest:.3g}"
        found += f", from {trials} samples x {replacements} replacements"
        return found if self.reliable else f"{found}. {self.caveat}"
