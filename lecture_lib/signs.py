"""The scores Σ c_i k(x_i, z), each with the sign of its exact sum, however small that is.

Far from every centre a Gaussian's terms underflow, yet the nearest centre still decides the class. So such
a sum is taken again from its exponents. It is 0 only if the coefficients cancel at every distance.
"""

from inspect import unwrap

import numpy as np

from .checks import Array, Mask
from .kernels import Gaussian, Kernel, WithIntercept
from .rounding import LEAST_EXPONENT, TIE, cancels, dot, exp, squared_distances

_FLOAT = np.finfo(float)


def scores(kernel: Kernel, Z: Array, X: Array, c: Array) -> Array:
    """One for each row of Z. c has an entry for each centre in X, or a row of those for each row of Z."""
    sums = dot(kernel.gram(Z, X), c)
    faint = is_faint(sums, c)
    if faint.any():
        Z, c = Z[faint], np.broadcast_to(c, (len(Z), len(X)))[faint]
        formula = unwrap(type(kernel).gram)  # a subclass may have its own
        if isinstance(kernel, Gaussian) and formula is Gaussian.gram:
            sums[faint] = _sum_of_bumps(_exponents(Z, X, kernel.bandwidth), c)
        elif isinstance(kernel, WithIntercept) and formula is WithIntercept.gram:
            # An intercept Σ c_i of 0 leaves the sign to the other terms.
            sums[faint] = np.where(_sum_is_zero(c), scores(kernel.kernel, Z, X, c), sums[faint])
    return sums


def is_faint(sums: Array, c: Array) -> Mask:
    """Which sums are so small that kernel values which were cut to 0 could matter to them?"""
    return np.abs(sums) * _FLOAT.eps < np.exp(LEAST_EXPONENT) * np.abs(c).sum(axis=-1)


def _exponents(Z: Array, X: Array, bandwidth: float) -> Array:
    finest = 1e-100 * max(np.abs(Z).max(), np.abs(X).max())  # narrower bumps would overflow, to the same sign
    return squared_distances(Z, X, unit=max(bandwidth, finest)) / -2


@np.errstate(divide="ignore")  # the log of a coefficient of 0
def _sum_of_bumps(exponents: Array, c: Array) -> Array:
    """Σ_i c_i exp(exponents_i), row by row. A sum under the least float becomes that float, with its sign."""
    nearest = exponents.max(axis=1, keepdims=True, where=c != 0, initial=_FLOAT.min / 2)
    tied = _sum_is_zero(c * (exponents >= nearest * (1 + TIE)))
    c[tied] = _without_ties(exponents[tied], c[tied])

    logs = exponents + np.log(np.abs(c))
    largest = logs.max(axis=1, keepdims=True, initial=_FLOAT.min)
    relative = dot(exp(logs - largest), np.sign(c))  # in units of the largest term
    sums = np.sign(relative) * np.maximum(np.abs(relative) * np.exp(largest[:, 0]), _FLOAT.tiny)

    # Very wide bumps are all near 1. If the coefficients cancel, what the bumps lack of 1 decides.
    flat = (sums == 0) & _sum_is_zero(c)
    sums[flat] = dot(np.expm1(exponents[flat]), c[flat])
    return sums


def _without_ties(exponents: Array, c: Array) -> Array:
    """c, with 0 for the centres at any one distance whose coefficients cancel. They would hide the rest."""
    order = np.argsort(-exponents, axis=1)
    falling, coefficients = np.take_along_axis(exponents, order, 1), np.take_along_axis(c, order, 1)
    is_farther = np.ones(c.shape, dtype=bool)  # than the centre before it
    is_farther[:, 1:] = falling[:, 1:] < falling[:, :-1] * (1 + TIE)
    ring = is_farther.cumsum() - 1  # centres at one distance from one point share a number
    starts = np.flatnonzero(is_farther)
    sums, sizes = (np.add.reduceat(terms.ravel(), starts) for terms in (coefficients, np.abs(coefficients)))
    coefficients[cancels(sums, sizes)[ring].reshape(c.shape)] = 0
    return np.take_along_axis(coefficients, order.argsort(axis=1), 1)


def _sum_is_zero(c: Array) -> Mask:
    return cancels(c.sum(axis=1), np.abs(c).sum(axis=1))
