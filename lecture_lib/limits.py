"""Sizes past which a run would exhaust memory, overflow or never end. They are refused before any work."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import checks
from .checks import Array

MOST = {"m": 10_000_000, "steps": 10_000_000, "trials": 1_000_000, "degree": 100}
MOST_EXACT = 5_000  # m, for the exact solvers
MOST_VALUES = 200_000_000  # in one array: 1.6 GB
MOST_SWAPS = 50_000_000  # in one study, which keeps every change
MOST_DRAWS = 1_000_000_000  # of points, or of Pegasos's rows, in one study
MOST_KERNEL_VALUES = 100_000_000_000  # in one run of Pegasos


def count(name: str, value: object, *, least: int = 1) -> int:
    """m, steps, trials or degree, as a whole number within its limit."""
    number = checks.whole(name, value, least=least)
    if number > MOST[name]:
        raise ValueError(f"{name} is {number}, but the limit is {MOST[name]:,}. Use a smaller {name}.")
    return number


def product(most: int, **factors: int) -> None:
    if math.prod(factors.values()) > most:
        names, sizes = " x ".join(factors).replace("_", " "), " x ".join(f"{n:,}" for n in factors.values())
        raise ValueError(
            f"{names} is {sizes}, but the limit for that product is {most:,}. Lower one of them."
        )


def exact_solver(m: int) -> None:
    if m > MOST_EXACT:
        raise ValueError(
            f"m is {m}, but the exact solver holds an m x m matrix and stops at m = {MOST_EXACT:,}. "
            "Use fewer rows, or ll.Pegasos, which needs no such matrix."
        )


def pegasos_run(kernel: Any, X: Array, lam: float, steps: int) -> None:
    product(MOST_KERNEL_VALUES, steps=steps, rows_drawn=len(X))
    pegasos_sums(kernel, X, lam, steps)


def pegasos_sums(kernel: Any, X: Array, lam: float, steps: int) -> None:
    """Its sums have up to `steps` kernel values, and ‖g‖² may reach k(x, x)/λ²."""
    with np.errstate(over="ignore"):
        kernel_values(kernel, X, times=steps + np.float64(lam) ** -2)


@np.errstate(all="ignore")
def kernel_values(kernel: Any, X: Array, times: float = 1) -> None:
    """Refuse X if k(x, x), so many times over, overflows on its longest row."""
    longest = X[[np.vecdot(X, X).argmax()]]
    if not np.isfinite(times * kernel.gram(longest, longest)).all():
        raise overflow(kernel, np.abs(X).max())


def overflow(kernel: Any, size: float) -> ValueError:
    return ValueError(
        f"{kernel} overflows on features as large as {size:.3g}. Standardise them (D.standardized()), "
        "and keep lam well above 0."
    )


def blocks(Z: np.ndarray, columns: int) -> Iterator[np.ndarray]:
    """The rows of Z, so few at a time that a block of a Gram matrix with these columns is 8 MB at most."""
    rows = max(1, 2**20 // max(1, columns))
    return (Z[start : start + rows] for start in range(0, len(Z), rows))
