"""Blocks of one sample's Gram matrix, with the work that they share done once."""

from collections.abc import Callable

import numpy as np

from ..checks import Array, Rows
from ..kernels import Gaussian, Kernel, WithIntercept
from ..rounding import MANY, exp

ALL = slice(None)

# blocks(columns)(rows) is the Gram matrix at those rows and columns.
Blocks = Callable[[Rows | slice], Callable[[Rows | list[int]], Array]]


def gram_blocks(kernel: Kernel, X: Array) -> Blocks:
    if type(kernel) is Gaussian and X.shape[1] >= MANY:
        return _gaussian_blocks(X, kernel.bandwidth)
    if type(kernel) is WithIntercept and kernel.is_built_in():
        return _plus_one(gram_blocks(kernel.kernel, X))

    def in_columns(columns: Rows | slice) -> Callable:
        Z = X[columns]
        return lambda rows: kernel.gram(X[rows], Z)

    return in_columns


def _plus_one(blocks: Blocks) -> Blocks:
    def in_columns(columns: Rows | slice) -> Callable:
        block = blocks(columns)
        return lambda rows: block(rows) + 1.0

    return in_columns


@np.errstate(over="ignore", invalid="ignore")
def _gaussian_blocks(X: Array, bandwidth: float) -> Blocks:
    """With u and v for x and z, centred and over σ, the exponent is ⟨u, v⟩ − ‖u‖²/2 − ‖v‖²/2."""
    U = X - X.mean(axis=0)
    U /= bandwidth
    halves, numbers = np.vecdot(U, U) / 2, np.arange(len(X))

    def in_columns(columns: Rows | slice) -> Callable:
        V, halves_of_V, numbers_of_V = U[columns], halves[columns], numbers[columns]

        @np.errstate(over="ignore", invalid="ignore")
        def block(rows: Rows) -> Array:
            exponents, halves_of_U = U[rows] @ V.T, halves[rows, None]
            exponents -= halves_of_U
            exponents -= halves_of_V
            lost = ~(exponents < -halves_of_U / 50)  # for close points few digits are left, so redo those
            for i in lost.any(axis=1).nonzero()[0]:
                differences = (X[numbers_of_V[lost[i]]] - X[rows[i]]) / bandwidth
                exponents[i, lost[i]] = np.vecdot(differences, differences) / -2
            return exp(exponents)

        return block

    return in_columns
