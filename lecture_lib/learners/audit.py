"""Tries a user's algorithm on one sample, and refuses it if what it does would make ε meaningless.

Each rule asks only whether some scores are the same, or what their signs are. None has a threshold to tune.
"""

import copy
import inspect
import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from ..checks import Array
from .algorithm import Learner, global_draws
from .errors import refusal
from .scores import Scorer, is_classifier, scorer

_FOR_ZERO_AND_ONE = (
    "Here the labels are -1 and +1. If A is written for 0 and 1, measure a function that fits it on "
    "(y > 0).astype(int), and returns lambda Z: 2 * model.predict(Z) - 1."
)


def audit(A: Any, X: Array, y: Array, X_new: Array) -> None:
    """Fit S, then samples that contradict it, and then S again. Compare the scores."""
    if not isinstance(A, Learner):
        return
    points = np.vstack([X[:200], X_new[:200]])
    model = A.train(X, y)
    h, model = A.predictor(model, X, y), getattr(model, "__self__", model)  # A may return a model's method
    scores = h(points)
    if not _same(scores, h(points)):
        raise refusal(
            "The predictor gave two different answers for the same points, so a loss change need not come "
            "from a swap. If it draws random numbers, create np.random.default_rng(seed) inside the "
            "predictor itself."
        )
    if _heeds_the_other_points(h, points, scores):
        raise refusal(
            "The score of a point depends on the other points that are scored with it, so no single example "
            "has a loss of its own. Work out any scaling from X, inside A: fit a scaler on X, and call its "
            "transform, not fit_transform, on the points to be scored."
        )
    if hasattr(model, "decision_function") and _predicts_zero_and_one(model, points):
        raise refusal(f"A predicts the labels 0 and 1. {_FOR_ZERO_AND_ONE}")
    flipped = _scores_if_any(A, X, -y, points)
    # Also the new points, each labelled against h: that shows in any model that keeps what it has seen.
    seen = len(X[:200])
    _scores_if_any(A, points, np.append(-y[:seen], np.where(scores[seen:] > 0, -1.0, 1.0)), points)
    if not _same(scores, A(X, y)(points)):
        raise refusal(
            "A gave two different predictors on the same sample, so a loss change need not come from a swap. "
            "If A draws random numbers, make it A(X, y, seed) and draw from np.random.default_rng(seed). "
            "If it keeps data, or trains one model on by warm_start or partial_fit, create that inside A."
        )
    if _builds_on_what_it_holds(A, X, y, points):
        raise refusal(
            f"This {type(A.A).__name__} can predict already, and its fit goes on from what it holds, so the "
            "sample would count for too little. If it was fitted before, give a new object. If it only has "
            "starting weights, set those inside fit."
        )
    if flipped is None:
        return

    if _has_both_signs(np.append(scores, flipped)):
        if _same(scores, flipped):
            warnings.warn(
                "A gives the same predictor with every label flipped. If it reuses a model that is fitted "
                "already, as with warm_start, create the model inside A.",
                stacklevel=5,
            )
    elif not (is_classifier(model) and hasattr(model, "decision_function")):  # its signs are its classes
        _refuse_one_sign(A, X, y, points, np.append(scores, flipped))


def _same(scores: Array, again: Array) -> bool:
    """To within more than sums in another order would differ by."""
    return bool(np.abs(scores - again).max() <= 1e-6 * np.abs(scores).max())


def _has_both_signs(scores: Array) -> bool:
    return bool(scores.min() < 0 < scores.max())


def _varies(scores: Array | None) -> bool:
    return scores is not None and len(set(scores)) > 1


def _scores_if_any(A: Learner, X: Array, labels: Array, points: Array) -> Array | None:
    """The user never asked for these labels, so what goes wrong with them is not reported."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return A(X, labels)(points)
    return None


def _heeds_the_other_points(h: Scorer, points: Array, scores: Array) -> bool:
    """Score the lowest and the highest point among the others, and then among copies of itself.

    Both times it stands first in an array of one shape, so it meets the same rounding and the same draws.
    """
    for i in scores.argmin(), scores.argmax():
        among_others = h(np.roll(points, -i, axis=0))
        try:
            with warnings.catch_warnings(action="ignore"):
                among_copies = h(points[np.full(len(points), i)])
        except (ValueError, ArithmeticError):  # as from dividing by their spread, which is 0
            return True
        changed = among_others.copy()  # the other scores stay, to set the scale of rounding error
        changed[0] = among_copies[0]
        if not _same(among_others, changed):
            return True
    return False


def _predicts_zero_and_one(model: Any, points: Array) -> bool:
    """A model with classes_ says for itself what its labels are."""
    if is_classifier(model) or not hasattr(model, "predict"):
        return False
    return set(np.ravel(model.predict(points)).tolist()) == {0, 1}


def _builds_on_what_it_holds(A: Learner, X: Array, y: Array, points: Array) -> bool:
    """Only a plain object can: each fit starts from a copy of it, where scikit-learn's are made anew."""
    if not hasattr(A.A, "fit") or hasattr(A.A, "get_params"):
        return False
    # Points with shuffled columns lie between the classes, where two good classifiers still differ.
    probes = np.vstack([points, np.random.default_rng(0).permuted(np.tile(points, (5, 1)), axis=0)])

    def scores_after(model: Any, *samples: tuple[Array, Array]) -> Array:
        model = copy.deepcopy(model)
        with global_draws(A.seed), warnings.catch_warnings(action="ignore"):
            for sample in samples:
                model.fit(*copy.deepcopy(sample))
            return scorer(model, X, y)(probes)

    labels = np.resize(y, len(points))
    try:
        held = scores_after(A.A)
        with_a_past = [scores_after(A.A, (points, past), (X, y)) for past in (labels, -labels)]
    except Exception:  # one that was never fitted usually cannot predict
        return False
    if _same(*with_a_past):
        return False
    try:  # what a new object holds too comes from no fit
        return not _same(held, scores_after(_made_anew(A.A)))
    except Exception:  # there is none to compare with
        return _varies(held)


def _made_anew(model: Any) -> Any:
    """With the arguments that the model keeps under their own names."""
    names = inspect.signature(type(model)).parameters
    return type(model)(**{name: getattr(model, name) for name in names if hasattr(model, name)})


def _refuse_one_sign(A: Learner, X: Array, y: Array, points: Array, seen: Array) -> None:
    """`seen` has the scores for y and −y. A cautious algorithm may need a large majority to change sides."""
    nearly_all = np.where(np.arange(len(y)) > 0, 1.0, -1.0)
    for labels in nearly_all, -nearly_all:
        lopsided = _scores_if_any(A, X, labels, points)
        if lopsided is not None and _has_both_signs(np.append(seen, lopsided)):
            return
    # One score for all points, as from a tied vote, is no fault, unless the labels 0 and 1 would change that.
    if _varies(seen) or _varies(_scores_if_any(A, X, (y > 0).astype(int), points)):
        never = "negative" if seen.min() >= 0 else "positive"
        raise refusal(
            f"The scores of A are never {never}, even with every label flipped, and the sign of a score is "
            f"the class. For a probability p of the class +1, return 2 * p - 1. {_FOR_ZERO_AND_ONE}"
        )
