"""What guards a kernel that a user wrote: it gets copies of the points, and must behave as a kernel does."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from scipy.linalg.lapack import dpotrf

from . import checks
from .checks import Array

_ROUNDING = 1e-5  # of a kernel value, over √k(x, x) √k(z, z): a kernel may compute in single precision
_ROWS_TRIED = 300
_SHAPE = "A kernel gets two arrays of points. Return k(X[i], Z[j]) at [i, j], as X @ Z.T does."
_SLIPS = "Look for a lost minus sign, or a distance in the place of a similarity."


def guarded(gram: Callable) -> Callable:
    """The method gram, unable to change the points or to share memory with its result."""

    @wraps(gram)
    def on_copies(kernel: Any, X: Array, Z: Array) -> Array:
        if not len(Z):  # the predictor 0 has no centres
            return np.empty((len(X), 0))
        try:
            K = np.array(gram(kernel, X.copy(), Z.copy()))
        except ValueError as error:  # as from np.dot(x, z), which is written for two single points
            error.add_note(_SHAPE)
            raise
        if K.shape != (len(X), len(Z)):
            raise ValueError(f"{kernel} returned shape {K.shape} for {len(X)} and {len(Z)} points. {_SHAPE}")
        if K.dtype.kind == "f" and not np.isfinite(K).all():
            raise ValueError(
                f"{kernel} returned NaN or inf, but a Gram matrix is finite and positive semi-definite. Look "
                "for a lost minus sign, or a scale that is worked out from X. Or standardise the features."
            )
        return checks.numbers(f"{kernel}(X, Z)", K)

    return on_copies


def spot_check(kernel: Any, X: Array) -> None:
    """For Pegasos, which never has the whole Gram matrix: check it on rows from all over X."""
    if not kernel.is_built_in():
        X = X[:: len(X) // _ROWS_TRIED + 1]
        check(kernel, X, kernel.gram(X, X))


def check(kernel: Any, X: Array, K: Array) -> None:
    """Refuse the kernel if K, its Gram matrix on X, shows that it is none."""
    lengths = np.sqrt(np.abs(K.diagonal()))
    slack = _ROUNDING * np.outer(lengths, lengths)
    first_row, first_column = kernel.gram(X[:1], X)[0], kernel.gram(X, X[:1])[:, 0]
    if (np.abs([first_row - K[0], first_column - K[:, 0]]) > slack[0]).any():
        raise ValueError(
            f"{kernel} is no kernel: its value for two points depends on the other points that it is given. "
            "Work out any scale or bandwidth beforehand, outside the kernel. If the cause is rounding error, "
            "standardise the features."
        )
    if (np.abs(K - K.T) > slack).any():
        raise ValueError(f"{kernel} is no kernel: k(x, z) differs from k(z, x). Treat X and Z alike.")
    # Cholesky's method succeeds just if no eigenvalue is under minus the ridge.
    ridge = np.sqrt(len(K)) * slack.diagonal() + np.finfo(float).tiny
    if dpotrf(K + np.diag(ridge), overwrite_a=True)[1]:
        raise ValueError(
            f"{kernel} is no kernel: its Gram matrix on the sample is not positive semi-definite, so ‖g‖² "
            f"could be negative. {_SLIPS}"
        )
    promised = kernel.largest_diagonal(float(np.linalg.norm(X, axis=1).max()))
    if K.diagonal().max() > promised * (1 + _ROUNDING):
        raise ValueError(
            f"{kernel} has k(x, x) = {K.diagonal().max():.3g} on the sample, but its largest_diagonal says "
            f"{promised:.3g}, so its bounds would be wrong. Correct that, or return math.inf for no bound."
        )
