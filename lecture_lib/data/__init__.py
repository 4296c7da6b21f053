"""Distributions to draw samples from: synthetic, real, or a table of your own."""

from typing import TYPE_CHECKING, Any

from .dataset import Dataset
from .distributions import Blobs, Circles, CoinFlips, Distribution, Moons
from .real import breast_cancer, digits, iris

if TYPE_CHECKING:
    from .table import read_table

__all__ = [
    "Blobs",
    "Circles",
    "CoinFlips",
    "Dataset",
    "Distribution",
    "Moons",
    "breast_cancer",
    "digits",
    "iris",
    "read_table",
]


def __getattr__(name: str) -> Any:
    """The table reader loads only when it is asked for."""
    if name == "read_table":
        from .table import read_table

        return read_table
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
