"""Lets a function A(X, y), or an object with fit and predict, stand where an algorithm is wanted."""

from .algorithm import as_algorithm, as_given, is_ours, name, turn_of, with_seed
from .audit import audit
from .errors import failure, short_traceback
from .scores import Scorer

__all__ = [
    "Scorer",
    "as_algorithm",
    "as_given",
    "audit",
    "failure",
    "is_ours",
    "name",
    "short_traceback",
    "turn_of",
    "with_seed",
]
