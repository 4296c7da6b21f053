"""Kernels k(x, x′) = ⟨φ(x), φ(x′)⟩, each with its Lipschitz constant L = sup √k(x, x)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, limits, own_kernels
from .checks import Array
from .rounding import exp, squared_distances


class Kernel(ABC):
    def __init_subclass__(cls) -> None:
        if cls.__module__ != __name__:
            cls.gram = own_kernels.guarded(cls.gram)  # type: ignore[method-assign]

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        """The Gram matrix [k(x_i, z_j)], of shape (len(X), len(Z)). Z defaults to X."""
        X = checks.points(X)
        Z = X if Z is None else checks.points(Z, "Z", features=X.shape[1])
        limits.product(limits.MOST_VALUES, rows_of_X=len(X), rows_of_Z=len(Z))
        limits.kernel_values(self, np.vstack([X, Z]))
        return self.gram(X, Z)

    def lipschitz(self, D: Any) -> float:
        """L = sup √k(x, x) over the support of the distribution D; inf if there is none."""
        if not hasattr(D, "radius"):
            raise ValueError(
                f"D must be a distribution, but it is a {type(D).__name__}. L belongs to everything "
                "that could be drawn, not to one sample: pass ll.Moons() or ll.Dataset(X, y), say."
            )
        try:
            return math.sqrt(self.largest_diagonal(D.radius))
        except OverflowError:
            raise limits.overflow(self, D.radius) from None

    def __repr__(self) -> str:
        return type(self).__name__

    def is_built_in(self) -> bool:
        """If so, it is known to be a kernel. Any other is checked on each sample."""
        if type(self) is WithIntercept:
            return self.kernel.is_built_in()
        return type(self) in (Linear, Polynomial, Gaussian)

    @abstractmethod
    def gram(self, X: Array, Z: Array) -> Array:
        """The Gram matrix, as a new array, of points that are already checked."""

    @abstractmethod
    def largest_diagonal(self, radius: float) -> float:
        """sup k(x, x) over ‖x‖ ≤ radius."""


@dataclass(frozen=True)
class Linear(Kernel):
    """k(x, x′) = ⟨x, x′⟩."""

    def gram(self, X: Array, Z: Array) -> Array:
        return X @ Z.T

    def largest_diagonal(self, radius: float) -> float:
        return radius**2


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(x, x′) = (⟨x, x′⟩ + offset)^degree."""

    degree: int = 3
    offset: float = 1.0

    def __post_init__(self) -> None:
        limits.count("degree", self.degree)
        checks.positive("offset", self.offset, or_zero=True)

    def gram(self, X: Array, Z: Array) -> Array:
        base = X @ Z.T + self.offset
        power = base.copy()
        for _ in range(int(self.degree) - 1):  # many times quicker than ** on negative numbers
            power *= base
        return power

    def largest_diagonal(self, radius: float) -> float:
        return (radius**2 + self.offset) ** self.degree


@dataclass(frozen=True)
class Gaussian(Kernel):
    """k(x, x′) = exp(−‖x − x′‖² / (2σ²)), where σ is the bandwidth."""

    bandwidth: float = 0.5

    def __post_init__(self) -> None:
        checks.positive("bandwidth", self.bandwidth)

    def gram(self, X: Array, Z: Array) -> Array:
        return exp(squared_distances(X, Z, unit=self.bandwidth) / -2)

    def largest_diagonal(self, radius: float) -> float:
        return 1.0


@dataclass(frozen=True)
class WithIntercept(Kernel):
    """k(x, x′) + 1: a constant feature, so an intercept that is penalised like any other weight."""

    kernel: Kernel

    def __post_init__(self) -> None:
        object.__setattr__(self, "kernel", as_kernel(self.kernel))

    def gram(self, X: Array, Z: Array) -> Array:
        return self.kernel.gram(X, Z) + 1.0

    def largest_diagonal(self, radius: float) -> float:
        return self.kernel.largest_diagonal(radius) + 1.0


@dataclass(frozen=True)
class FromFunction(Kernel):
    """A user's function k(X, Z) that returns the Gram matrix. Nothing is known of its L."""

    function: Callable[[Array, Array], ArrayLike]

    @own_kernels.guarded
    def gram(self, X: Array, Z: Array) -> Any:
        return self.function(X, Z)

    def largest_diagonal(self, radius: float) -> float:
        return math.inf

    def __hash__(self) -> int:
        return hash(type(self.function))  # scikit-learn's kernel objects have no hash of their own

    def __repr__(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)


def as_kernel(kernel: Any) -> Kernel:
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise ValueError(
            f"kernel must be a kernel object or a function k(X, Z), but it is {kernel!r}. "
            "Try kernel=ll.Gaussian(bandwidth=0.5), ll.Linear() or ll.Polynomial(degree=3)."
        )
    return FromFunction(kernel)


def linear_features(kernel: Kernel, X: Array) -> Array | None:
    """φ(X) for the linear kernel, with or without an intercept. None for any other."""
    if kernel == WithIntercept(Linear()):
        return np.column_stack([X, np.ones(len(X))])
    return X if kernel == Linear() else None


def signed_gram(kernel: Kernel, X: Array, y: Array) -> Array:
    """Q = [y_i y_j k(x_i, x_j)]. For g = Σ α_i y_i k(x_i, ·) the margins are Qα, and ‖g‖² = αᵀQα."""
    Q = kernel.gram(X, X)
    if not kernel.is_built_in():
        own_kernels.check(kernel, X, Q)
    Q *= y
    Q *= y[:, None]
    return Q
