"""Arithmetic that gives what its formula says, quickly, and in spite of rounding error."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from .checks import Array, Mask

# Sums that are equal on paper differ in their last digits. Numbers that are this close count as equal.
TIE = 1e-9
LEAST_EXPONENT = -100.0
MANY = 32  # points and features, from which on a matrix product is the quicker way to distances


def dot(K: Array, c: Array) -> Array:
    """Σ_i K[..., i] c[..., i]. If the terms cancel, it is exactly 0: rounding must not decide its sign."""
    sums, terms = np.vecdot(K, c), np.vecdot(np.abs(K), np.abs(c))
    if not np.isfinite(terms).all():
        raise ValueError("A score overflows. Standardise the features (D.standardized()).")
    if (terms / 1e13 > np.maximum(1, np.abs(sums))).any():  # fewer than 3 of the 16 digits are left
        raise ValueError(
            f"A score is lost to rounding error: it is a sum of terms as large as {terms.max():.0e} that "
            "cancel. Standardise the features (D.standardized()), or raise lam."
        )
    return np.where(cancels(sums, terms), 0.0, sums)


def cancels(sums: Array, terms: Array) -> Mask:
    """Which sums are 0 on paper? `terms` has the same sums, of absolute values."""
    return np.abs(sums) <= TIE * np.minimum(terms, 1) + np.finfo(float).eps * terms


def exp(exponent: Array) -> Array:
    """Exactly 0 under e⁻¹⁰⁰, since products of smaller values are very slow. It overwrites its argument."""
    values = np.exp(np.maximum(exponent, LEAST_EXPONENT, out=exponent), out=exponent)
    values -= np.exp(LEAST_EXPONENT)
    return values


def squared_distances(X: Array, Z: Array, unit: float) -> Array:
    """‖x − z‖² / unit², for each row x of X and z of Z."""
    scale = 2.0 ** math.floor(math.log2(unit))  # keeps the squares in range, and rounds nothing
    U = X / scale
    V = U if Z is X else Z / scale  # a matrix times its own transpose takes half the time
    squares = cdist(U, V, "sqeuclidean") if min(*X.shape, len(Z)) < MANY else _by_matrix_product(U, V)
    squares /= (unit / scale) ** 2
    return squares


@np.errstate(over="ignore", invalid="ignore")
def _by_matrix_product(X: Array, Z: Array) -> Array:
    """‖x‖² + ‖z‖² − 2⟨x, z⟩ is several times quicker. It loses digits for close points: those are redone."""
    centre = Z.mean(axis=0)
    U = X - centre
    V = U if Z is X else Z - centre
    squares, lengths = U @ V.T, np.vecdot(U, U)[:, None]
    squares *= -2
    squares += lengths
    squares += np.vecdot(V, V)
    close = ~(squares > lengths / 50)
    for i in np.flatnonzero(close.any(axis=1)):
        squares[i, close[i]] = np.square(Z[close[i]] - X[i]).sum(axis=1)
    return squares
