"""Turns what A(X, y) returned into scores: one number a point, positive for the class +1."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..checks import Array
from .errors import refusal

Scorer = Callable[[Array], Array]


def can_score(h: Any) -> bool:
    return callable(h) or hasattr(h, "decision_function") or hasattr(h, "predict")


def is_classifier(model: Any) -> bool:
    return hasattr(model, "classes_") and hasattr(model, "predict")


def scorer(h: Any, X: Array, y: Array) -> Scorer:
    """h is a function of points, a model that was fitted on X and y, or one of such a model's methods."""
    if not can_score(h):
        raise refusal(
            f"A(X, y) returned {type(h).__name__}, not a predictor. Is its `return` missing or wrong? "
            "Return a function that maps an array of points to one score each, or a model that has predict."
        )
    model = getattr(h, "__self__", h)
    if not is_classifier(model):
        return partial(_checked, h if callable(h) else getattr(h, "decision_function", None) or h.predict)
    labels = partial(_labels, model, _positive_class(model, X, y))
    if callable(h):
        return labels if h == model.predict else partial(_checked, h)
    if hasattr(h, "decision_function") and not _moves_its_threshold(h):
        return partial(_on_the_predicted_side, h.decision_function, labels)
    return labels


def _checked(score: Scorer, Z: Array) -> Array:
    output = score(Z.copy())
    if output is None:
        raise refusal("The predictor returned None: is a `return` missing? Return one score per row.")
    scores = np.asarray(output)
    if scores.dtype == object:
        scores = np.asarray(scores.tolist())
    if scores.dtype.kind not in "biuf":
        raise refusal(
            f"The predictor returned {scores.ravel()[:3].tolist()}, not real numbers. "
            "Return one score per row, positive for the class +1: np.where(classes == positive_class, 1, -1)."
        )
    if np.atleast_1d(scores).shape not in ((len(Z),), (len(Z), 1)):  # squeeze makes one score a scalar
        raise refusal(
            f"The predictor returned shape {scores.shape} for {len(Z)} points. Return one score per row, "
            "positive for the class +1. From predict_proba's P, that is P[:, 1] - P[:, 0]."
        )
    if not np.isfinite(scores).all():  # no refusal: it may happen on this sample alone
        raise ValueError(
            "The predictor returned NaN or inf. Look for a division by 0, a log of 0 or a mean of no points."
        )
    return scores.astype(float).ravel()  # a copy, in case the predictor writes to its output again


def _positive_class(model: Any, X: Array, y: Array) -> Any:
    """Which of the model's classes stands for +1. A function may have renamed the labels before fitting."""
    classes = np.ravel(model.classes_).tolist()
    if len(classes) == 1 and (y == y[0]).all():
        return classes[0] if y[0] > 0 else None
    if set(classes) <= {-1, 1} or set(classes) <= {0, 1}:
        return 1
    # scikit-learn takes the last class as the positive one. Check that on the sample.
    if len(classes) == 2 and np.mean(y == _labels(model, classes[1], X)) >= 0.5:
        return classes[1]
    raise refusal(
        f"A fitted a {type(model).__name__} on the classes {classes}, so it is unclear which stands for +1. "
        "Fit it on y as it is given, with the labels -1 and +1."
    )


def _labels(model: Any, positive: Any, Z: Array) -> Array:
    predicted = np.ravel(model.predict(Z.copy()))
    if len(predicted) != len(Z) or not set(predicted.tolist()) <= set(model.classes_):
        return _checked(model.predict, Z)  # it predicts scores, not classes
    return np.where(predicted == positive, 1.0, -1.0)


def _moves_its_threshold(model: Any) -> bool:
    """If so, its decision_function is that of the classifier inside, and the sign means nothing."""
    if not hasattr(model, "get_params"):
        return False
    from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

    model = getattr(model, "best_estimator_", model)
    return any(
        isinstance(part, TunedThresholdClassifierCV)
        or (isinstance(part, FixedThresholdClassifier) and part.threshold not in ("auto", 0, 0.5))
        for part in (model, *model.get_params().values())
    )


def _on_the_predicted_side(decision_function: Scorer, labels: Scorer, Z: Array) -> Array:
    """The scores. Where predict gives the other class, as in some ensembles, a tiny one of that sign."""
    scores, predicted = _checked(decision_function, Z), np.where(labels(Z) > 0, 1, -1)
    return np.where(scores * predicted > 0, scores, predicted * np.finfo(float).tiny)
