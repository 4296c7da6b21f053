"""Argument checks. Each message names the argument, its value and the remedy."""

import math
from contextlib import suppress
from numbers import Real
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


def _is_finite_number(value: Any) -> bool:
    try:
        return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    except OverflowError:  # an integer of over 308 digits
        return False


def positive(name: str, value: Any, *, or_zero: bool = False) -> float:
    if not _is_finite_number(value) or value < 0 or (value == 0 and not or_zero):
        wanted = "a finite number, 0 or more" if or_zero else "a positive, finite number"
        raise ValueError(f"{name} must be {wanted}, but it is {value!r}. Try {name}=0.1.")
    return float(value)


def whole(name: str, value: Any, *, least: int = 1) -> int:
    if not _is_finite_number(value) or value != int(value) or value < least:
        raise ValueError(
            f"{name} must be a whole number, {least} or more, but it is {value!r}. Try {name}={least + 9}."
        )
    return int(value)


def probability(name: str, value: Any) -> float:
    if not _is_finite_number(value) or not 0 <= value <= 1:
        raise ValueError(f"{name} must be a probability, from 0 to 1, but it is {value!r}. Try {name}=0.1.")
    return float(value)


def flag(name: str, value: Any) -> bool:
    """A word would count as true, even "no"."""
    if value is not None and not isinstance(value, Real | np.bool_):
        raise ValueError(f"{name} is {value!r}. Use {name}=True or {name}=False.")
    return bool(value)


def numbers(name: str, values: ArrayLike) -> Array:
    """The values as an array of finite floats. It may share memory with them: do not write to it."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix, but a dense one is needed. Convert it with .toarray().")
    try:
        if np.iscomplexobj(values):
            raise TypeError("it has complex values")
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"{name} must hold real numbers, in rows of equal length ({error}). "
            "Convert it, or let ll.read_table encode a table that has text or gaps."
        ) from None
    if not np.isfinite(array).all():
        where = tuple(np.argwhere(~np.isfinite(array))[0].tolist())
        raise ValueError(
            f"{name}{list(where) or ''} is {array[where]}, but NaN and inf are not allowed. "
            "Drop that row or fill in a finite value."
        )
    return array


def points(X: ArrayLike, name: str = "X", *, features: int | None = None) -> Array:
    array = numbers(name, X)
    if array.size == 0:
        raise ValueError(f"{name} is empty (shape {array.shape}). Give at least one row and one column.")
    if array.ndim != 2:
        raise ValueError(
            f"{name} must have one row per point, but its shape is {array.shape}. "
            f"Use [{name}] for a single point, or np.reshape({name}, (-1, 1)) for a single feature."
        )
    if features is not None and array.shape[1] != features:
        raise ValueError(
            f"{name} has {array.shape[1]} features, but the points it meets have {features}. "
            "Give both the same columns."
        )
    return array


def sample(
    X: ArrayLike, y: ArrayLike, names: tuple[str, str] = ("X", "y"), *, features: int | None = None
) -> tuple[Array, Array]:
    X_name, y_name = names
    X = points(X, X_name, features=features)
    labels = np.asarray(y)
    if labels.shape == (len(X), 1):  # a data frame of one column
        labels = labels[:, 0]
    if labels.shape != (len(X),):
        raise ValueError(
            f"{X_name} has {len(X)} rows, but {y_name} has shape {labels.shape}. Give one label per row."
        )
    if labels.dtype.kind in "iuf":
        valid = bool((np.abs(labels) == 1).all())
    else:
        valid = all(_is_finite_number(label) and abs(label) == 1 for label in labels.tolist())
    if not valid:
        seen = ", ".join(sorted({repr(label) for label in labels.tolist()})[:6])
        raise ValueError(
            f"{y_name} must hold only the labels -1 and +1, but it has {seen}. Convert 0/1 labels with "
            f"2 * {y_name} - 1, and others with np.where({y_name} == positive_class, 1, -1)."
        )
    return X, labels.astype(float, copy=False)


def swaps(
    X: ArrayLike, y: ArrayLike, X_new: ArrayLike, y_new: ArrayLike
) -> tuple[Array, Array, Array, Array]:
    X, y = sample(X, y)
    X_new, y_new = sample(X_new, y_new, ("X_new", "y_new"), features=X.shape[1])
    if len(X_new) > len(X):
        raise ValueError(
            f"X_new has {len(X_new)} rows, but X has only {len(X)} to replace. Give at most {len(X)}."
        )
    return X, y, X_new, y_new


def trial(
    A: Any, X: ArrayLike, y: ArrayLike, X_new: ArrayLike, y_new: ArrayLike, rows: ArrayLike | None
) -> tuple[Array, Array, Array, Array, Rows]:
    """The first arguments of run_trial."""
    if hasattr(A, "fit") and not callable(A):
        raise ValueError(f"A is {A!r}, which cannot be called. For an object with fit, use ll.replace_one.")
    if isinstance(A, type) or not callable(A) or hasattr(A, "coefficients"):
        raise ValueError(f"A must be an algorithm A(X, y), such as ll.SVM(lam=0.1), but it is {A!r}.")
    X, y, X_new, y_new = swaps(X, y, X_new, y_new)
    rows = np.arange(len(X_new)) if rows is None else row_numbers("rows", rows, len(X))
    if len(rows) != len(X_new):
        raise ValueError(f"rows has {len(rows)} entries, but X_new has {len(X_new)}. Give one row for each.")
    return X, y, X_new, y_new, rows


def test_sets(pairs: Any) -> list[tuple[Array, Array]]:
    if not isinstance(pairs, list | tuple) or any(len(pair) != 2 for pair in pairs):
        raise ValueError("test_sets must be a list of pairs. For one set, give [(X_test, y_test)].")
    return [sample(Z, labels, ("X_test", "y_test")) for Z, labels in pairs]


def predictor(h: Any) -> Any:
    if not callable(h):
        raise ValueError(
            f"A(X, y) returned {type(h).__name__}, not a predictor. Return a function that maps an array of "
            "points to one score each, such as a fitted model's decision_function."
        )
    return h


def loss(value: Any) -> None:
    with suppress(TypeError, ValueError):  # as from max(0, 1 - margins), which is written for one number
        if np.shape(value(np.array([-1.0, 0.5, 2.0]))) == (3,):
            return
    raise ValueError(
        f"loss must map an array of margins to one loss each, but it is {value!r}. "
        "Try loss=ll.hinge, ll.zero_one or ll.logistic."
    )


def draws(values: ArrayLike, m: int, most: int) -> Rows:
    if length_hint(values) > most:
        raise ValueError(f"steps is {length_hint(values)}, but the limit is {most:,}. Give fewer draws.")
    return row_numbers("draws", values, m)


def row_numbers(name: str, values: ArrayLike, m: int) -> Rows:
    if isinstance(values, set | slice):
        raise ValueError(f"{name} is a {type(values).__name__}. Give a list of row numbers.")
    rows = numbers(name, values)
    if np.asarray(values).dtype == bool:
        raise ValueError(f"{name} is a mask. Give its row numbers: np.flatnonzero({name}).")
    if rows.ndim != 1 or rows.size == 0:
        raise ValueError(f"{name} has shape {rows.shape}. Give a flat list of at least one row number.")
    wrong = (rows < 0) | (rows >= m) | (rows != np.floor(rows))
    if wrong.any():
        raise ValueError(f"{name} holds {rows[wrong][0]:g}. Use whole row numbers from 0 to {m - 1}.")
    return rows.astype(np.intp)


def read_only_copy(array: ArrayLike) -> Array:
    copy = np.array(array, dtype=float)
    copy.setflags(write=False)
    return copy
