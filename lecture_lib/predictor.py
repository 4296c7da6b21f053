"""An element g = Σ c_i k(x_i, ·) of the kernel space H_K, and the objective that scores it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import checks, limits, signs
from .checks import Array
from .kernels import Kernel, as_kernel
from .losses import Loss, hinge


class Predictor:
    """g = Σ coefficients[i] · kernel(centres[i], ·).

    centres has shape (n, d) and coefficients (n,). duality_gap is set by the exact solvers:
    it bounds F_S(g) − min F_S from above.
    """

    def __init__(
        self, kernel: Kernel, centres: ArrayLike, coefficients: ArrayLike, duality_gap: float | None = None
    ) -> None:
        self.kernel = as_kernel(kernel)
        self.centres = checks.read_only_copy(checks.points(centres, "centres"))
        self.coefficients = checks.read_only_copy(checks.numbers("coefficients", coefficients))
        self.duality_gap = duality_gap
        if self.coefficients.shape != (len(self.centres),):
            raise ValueError(
                f"coefficients has shape {self.coefficients.shape}, but there are {len(self.centres)} "
                "centres. Give one coefficient per centre."
            )

    @np.errstate(over="ignore", invalid="ignore")  # an overflow is reported as an error
    def __call__(self, Z: ArrayLike) -> Array:
        """The scores g(z) = Σ c_i k(x_i, z), one for each row of Z."""
        Z = checks.points(Z, "Z", features=self.centres.shape[1])
        used = self.coefficients != 0
        X, c = self.centres[used], self.coefficients[used]
        return np.concatenate([signs.scores(self.kernel, rows, X, c) for rows in limits.blocks(Z, len(X))])

    def predict(self, Z: ArrayLike) -> Array:
        """The labels: the sign of g, with +1 for a score of exactly 0."""
        return np.where(self(Z) >= 0, 1.0, -1.0)

    def norm(self) -> float:
        """‖g‖, from ‖g‖² = cᵀKc = Σ c_i g(x_i)."""
        used = self.coefficients != 0
        if not used.any():
            return 0.0
        return math.sqrt(max(0.0, self.coefficients[used] @ self(self.centres[used])))

    def distance(self, other: "Predictor") -> float:
        """‖g − other‖ in H_K."""
        if not isinstance(other, Predictor) or other.kernel != self.kernel:
            raise ValueError(
                f"other must be a predictor with the kernel {self.kernel}, but it is {other!r}. "
                "A distance exists only within one kernel space: fit both with the same kernel."
            )
        checks.points(other.centres, "other", features=self.centres.shape[1])
        # Subtracting at shared centres first keeps the digits that ‖g‖² − 2⟨g, h⟩ + ‖h‖² would lose.
        centres, slot = np.unique(np.vstack([self.centres, other.centres]), axis=0, return_inverse=True)
        difference = np.bincount(slot.ravel(), np.concatenate([self.coefficients, -other.coefficients]))
        return Predictor(self.kernel, centres, difference).norm()

    def __repr__(self) -> str:
        return f"<Predictor: a sum of {np.count_nonzero(self.coefficients)} terms of {self.kernel}>"


def objective(g: Predictor, X: ArrayLike, y: ArrayLike, lam: float, loss: Loss = hinge) -> float:
    """F_S(g) = (1/m) Σ ℓ(g, z_i) + (λ/2)‖g‖²."""
    X, y = checks.sample(X, y)
    return float(np.mean(loss(y * g(X))) + checks.positive("lam", lam) / 2 * g.norm() ** 2)
