"""Distributions D of labelled points. Each has bounded support, so every kernel has an L on it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import checks, limits
from ..checks import Array


class Distribution(ABC):
    """To add one, give its radius and a map from uniform random numbers to labelled points."""

    @property
    @abstractmethod
    def radius(self) -> float:
        """sup ‖x‖ over the support; inf if that is unbounded."""

    @abstractmethod
    def transform(self, uniform: Array) -> tuple[Array, Array]:
        """X and y from an (m, 5) array of independent uniform numbers in [0, 1), row by row."""

    def sample(self, m: int, seed: int = 0) -> tuple[Array, Array]:
        """m independent points: X of shape (m, d), and y. With one seed, a larger m only adds rows."""
        rng = np.random.default_rng(checks.whole("seed", seed, least=0))
        m = limits.count("m", m)
        limits.product(limits.MOST_VALUES, m=m, features=self._feature_count)
        return self.transform(rng.random((m, 5)))

    @cached_property
    def _feature_count(self) -> int:
        return np.size(self.transform(np.full((1, 5), 0.5))[0])

    def test_set(self, seed: int = 0) -> tuple[Array, Array]:
        """Points on which the mean loss is an unbiased estimate of the risk: 2,000 fresh ones."""
        return self.sample(2_000, seed)


@dataclass(frozen=True)
class _Shape(Distribution):
    """Two equally likely classes in the plane.

    A point is a spot on its class's curve, moved to a uniform place within the distance `spread`.
    Its label is then flipped with probability `noise`.
    """

    noise: float = 0.1
    spread: float = 0.3

    def __post_init__(self) -> None:
        checks.probability("noise", self.noise)
        checks.positive("spread", self.spread, or_zero=True)

    @abstractmethod
    def curve(self, position: Array, y: Array) -> np.ndarray:
        """The spot at a position in [0, 1) along the curve of class y, as a complex number."""

    def transform(self, uniform: Array) -> tuple[Array, Array]:
        side, position, distance, angle, flip = uniform.T
        y = np.where(side < 0.5, 1.0, -1.0)
        x = self.curve(position, y) + self.spread * np.sqrt(distance) * np.exp(2j * np.pi * angle)
        return np.column_stack([x.real, x.imag]), np.where(flip < self.noise, -y, y)


@dataclass(frozen=True)
class Moons(_Shape):
    """Two interlocking half circles. `noise` is the chance of a flipped label; `spread` thickens them."""

    def curve(self, position: Array, y: Array) -> np.ndarray:
        return y * (np.exp(1j * np.pi * position) - (0.5 + 0.25j))

    @property
    def radius(self) -> float:
        return math.hypot(1.5, 0.25) + self.spread


@dataclass(frozen=True)
class Circles(_Shape):
    """Class +1 on a small ring inside class −1: no line separates them."""

    def curve(self, position: Array, y: Array) -> np.ndarray:
        return np.where(y > 0, 0.5, 1.25) * np.exp(2j * np.pi * position)

    @property
    def radius(self) -> float:
        return 1.25 + self.spread


@dataclass(frozen=True)
class Blobs(_Shape):
    """Two overlapping discs of radius `spread`, centred at ±(0.6, 0.45): a line through 0 is best."""

    noise: float = 0.0
    spread: float = 1.0

    def curve(self, position: Array, y: Array) -> np.ndarray:
        return y * (0.6 + 0.45j)

    @property
    def radius(self) -> float:
        return 0.75 + self.spread


@dataclass(frozen=True)
class CoinFlips(_Shape):
    """Points uniform on a disc, labelled −1 with probability `noise` wherever they lie: nothing to learn."""

    noise: float = 0.5
    spread: float = 1.5

    def curve(self, position: Array, y: Array) -> np.ndarray:
        return np.zeros(len(y), dtype=complex)

    def transform(self, uniform: Array) -> tuple[Array, Array]:
        X, _ = super().transform(uniform)
        return X, np.where(uniform[:, 4] < self.noise, -1.0, 1.0)

    @property
    def radius(self) -> float:
        return self.spread
