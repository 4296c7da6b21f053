"""Exercises on the replace-one experiment."""

from collections.abc import Callable
from functools import partial

import numpy as np

import lecture_lib as ll

from ..checks import Array
from ..learners import Scorer
from .exercise import Case, Exercise
from .inputs import contrary, scattered, sum_of_examples

Algorithm = Callable[[Array, Array], Scorer]


def _experiments() -> list[Case]:
    moons = [
        (
            ll.SVM(lam, ll.Gaussian(1.0)),
            *ll.Moons(0.3).sample(m, seed=m),
            *ll.Moons(0.3).sample(m, seed=m + 1),
        )
        for m, lam in ((3, 0.5), (6, 0.1), (10, 0.05))
    ]
    return [
        *moons,
        *((A, *scattered(m, m), *scattered(m, 0)) for A, m in ((contrary, 5), (sum_of_examples, 24))),
    ]


def _mean_change(
    A: Algorithm,
    X: Array,
    y: Array,
    X_new: Array,
    y_new: Array,
    *,
    at_new: bool = False,
    pile_up: bool = False,
) -> float:
    """The mean of ℓ(h^(t), z) − ℓ(h, z), at z = z_t or at z′_t."""
    h, S_t, changes = A(X, y), (X, y), []
    points, labels = (X_new, y_new) if at_new else (X, y)
    for row in range(len(y)):
        S_t = replaced.answer(*(S_t if pile_up else (X, y)), row, X_new[row], y_new[row])
        changes.append((ll.hinge(labels * A(*S_t)(points)) - ll.hinge(labels * h(points)))[row])
    return float(np.mean(changes))


_NO_MEAN = "That is the sum over the rows: the factor 1/m is missing."
OLD_LABEL = "The point is replaced, but its label is the old one. An example is a pair (x, y): replace both."
OLD_POINT = "The label is replaced, but its point is the old one. An example is a pair (x, y): replace both."


def _replaced() -> Exercise:
    def replaced(X: Array, y: Array, row: int, x_new: Array, y_new: float) -> tuple[Array, Array]:
        X_t, y_t = X.copy(), y.copy()
        X_t[row], y_t[row] = x_new, y_new
        return X_t, y_t

    def cases() -> list[Case]:
        cases = []
        for m, row in ((3, 1), (4, 0), (5, 4), (12, 6)):
            X, y = ll.Moons().sample(m + 1, seed=m)
            cases.append((X[:m].round(1), y[:m], row, X[m].round(1), -y[row]))
        X, y = scattered(25, 0)
        return cases + [(X, y, row, 3 * X[0], y_new) for row in (2, 23) for y_new in (-1.0, 1.0)]

    return Exercise(
        replaced,
        cases,
        hints=[
            "S must survive, to be compared with S^(t). X_t = X is only a second name for the same array.",
            "Copy both arrays with .copy(), overwrite entry `row` of each copy, and return the two copies.",
        ],
        slips={
            OLD_LABEL: lambda X, y, row, x_new, y_new: replaced(X, y, row, x_new, y[row]),
            OLD_POINT: lambda X, y, row, x_new, y_new: replaced(X, y, row, X[row], y_new),
            "That replaces the row above. `row` already counts from 0.": (
                lambda X, y, row, x_new, y_new: replaced(X, y, row - 1, x_new, y_new)
            ),
            "That adds an example and removes none. S^(t) has m rows, like S.": (
                lambda X, y, row, x_new, y_new: (np.vstack([X, x_new]), np.append(y, y_new))
            ),
            "The new example went to the end. It must take the old one's place, as order can matter to A.": (
                lambda X, y, row, x_new, y_new: (
                    np.vstack([np.delete(X, row, axis=0), x_new]),
                    np.append(np.delete(y, row), y_new),
                )
            ),
        },
        praise="And S is left as it was.",
    )


def _mean_loss_change() -> Exercise:
    def mean_loss_change(A: Algorithm, X: Array, y: Array, X_new: Array, y_new: Array) -> float:
        before = ll.hinge(y * A(X, y)(X))
        after = np.empty(len(y))
        for row in range(len(y)):
            X_t, y_t = X.copy(), y.copy()
            X_t[row], y_t[row] = X_new[row], y_new[row]
            after[row] = ll.hinge(y * A(X_t, y_t)(X))[row]
        return (after - before).mean()

    def scored_apart(A: Algorithm, X: Array, y: Array, X_new: Array, y_new: Array) -> float:
        """ℓ(h^(t), z′_t) − ℓ(h, z_t), by way of ℓ(h, z′_t)."""
        h = A(X, y)
        rise = ll.hinge(y_new * h(X_new)) - ll.hinge(y * h(X))
        return _mean_change(A, X, y, X_new, y_new, at_new=True) + rise.mean()

    return Exercise(
        mean_loss_change,
        _experiments,
        hints=[
            "ll.hinge(y * h(X)) gives the losses of h at all m examples; d_t needs just one entry of it.",
            "Fit h = A(X, y) once. For each row, build S^(t) from S, fit again, and score both fits at the "
            "old example X[row], y[row]. Average the new loss less the old one.",
        ],
        slips={
            _NO_MEAN: lambda A, X, y, *new: len(y) * _mean_change(A, X, y, *new),
            "The sign is reversed: d_t is the loss after the replacement less the loss before it.": (
                lambda *case: -_mean_change(*case)
            ),
            "That scores both predictors at the new example. d_t scores them at the removed one, z_t.": (
                partial(_mean_change, at_new=True)
            ),
            "That is the second form, at z′_t. It has the same expectation, but here we want d_t, at z_t.": (
                lambda *case: -_mean_change(*case, at_new=True)
            ),
            "The replacements pile up. Each S^(t) differs from S in one row, so start from S every time.": (
                partial(_mean_change, pile_up=True)
            ),
            OLD_LABEL: lambda A, X, y, X_new, y_new: _mean_change(A, X, y, X_new, y),
            OLD_POINT: lambda A, X, y, X_new, y_new: _mean_change(A, X, y, X, y_new),
            "After the replacement you score at the new example. Score both predictors at the old one.": (
                scored_apart
            ),
        },
        praise="Average this over independent samples, and you have ll.measure_stability.",
        tolerance=1e-4,
    )


def _second_form() -> Exercise:
    def second_form(A: Algorithm, X: Array, y: Array, X_new: Array, y_new: Array) -> float:
        unseen = ll.hinge(y_new * A(X, y)(X_new))
        seen = np.empty(len(y))
        for row in range(len(y)):
            X_t, y_t = X.copy(), y.copy()
            X_t[row], y_t[row] = X_new[row], y_new[row]
            seen[row] = ll.hinge(y_new * A(X_t, y_t)(X_new))[row]
        return (unseen - seen).mean()

    def planted(A: Algorithm, X: Array, y: Array, X_new: Array, y_new: Array) -> float:
        unseen = ll.hinge(y_new * A(X, y)(X_new))
        seen = np.empty(len(y))
        X_t, y_t = X.copy(), y.copy()
        for row in range(len(y)):
            X_t[row], y_t[row] = X_new[row], y_new[row]
            seen[row] = ll.hinge(y_new * A(X_t, y_t)(X_new))[row]
        return (unseen - seen).mean()

    return Exercise(
        second_form,
        _experiments,
        hints=[
            "On the last pass through the loop, in how many rows does X_t differ from X?",
            "Every S^(t) must be built from S itself. Look at where the copies are made.",
        ],
        slips={
            _NO_MEAN: lambda A, X, y, *new: len(y) * second_form(A, X, y, *new),
            "The sign is reversed: the loss of the predictor that has not seen z′_t comes first.": partial(
                _mean_change, at_new=True
            ),
            "That is the first form, scored at z_t. The second form scores at z′_t.": _mean_change,
        },
        planted=planted,
        praise="Each S^(t) now differs from S in one row.",
        tolerance=1e-4,
    )


replaced = _replaced()
mean_loss_change = _mean_loss_change()
second_form = _second_form()
