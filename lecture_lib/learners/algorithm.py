"""What may stand for an algorithm, what it is called, and how its random draws are fixed."""

import copy
import dataclasses
import inspect
import random
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import numpy as np

from ..checks import Array
from ..logistic_regression import LogisticRegression
from ..pegasos import Pegasos
from ..predictor import Predictor
from ..svm import SVM
from .errors import failing_on, refusal
from .scores import Scorer, can_score, scorer

# The global generators, and whatever a function shares between its calls, serve one thread at a time.
_ONE_AT_A_TIME = threading.RLock()


@dataclasses.dataclass(frozen=True, eq=False)
class Learner:
    """A user's algorithm, made to behave as ours do: h = A(X, y), with the same random draws every time."""

    A: Any
    seed: int
    name: str  # as the user gave it, before any seed was set

    def __call__(self, X: Array, y: Array) -> Scorer:
        """Use h before the next call: A may refit one and the same model."""
        return self.predictor(self.train(X, y), X, y)

    def train(self, X: Array, y: Array) -> Any:
        """What A itself returns."""
        with failing_on(y), global_draws(self.seed):
            return _fit(self.A, X.copy(), y.copy()) if hasattr(self.A, "fit") else self.A(X.copy(), y.copy())

    def predictor(self, model: Any, X: Array, y: Array) -> Scorer:
        if _is_our_classifier(model) and set(getattr(model, "classes_", ())) in ({-1, 1}, {0, 1}):
            model = model.predictor_
        if isinstance(model, Predictor):
            return model
        with failing_on(y), global_draws(self.seed):
            score = scorer(model, X, y)

        def h(Z: Array) -> Array:
            with failing_on(y), global_draws(self.seed ^ 1):  # not the draws of the fit
                return score(Z)

        return h


def _fit(A: Any, X: Array, y: Array) -> Any:
    if hasattr(A, "get_params") and (y == y[0]).all():  # most classifiers refuse; a small sample may be so
        from sklearn.base import BaseEstimator, is_regressor

        if not (isinstance(A, BaseEstimator) and is_regressor(A)):
            return lambda Z: np.full(len(Z), y[0])
    model = _fresh_copy(A)
    returned = model.fit(X, y)
    if not can_score(returned) and not can_score(model):
        raise refusal(
            f"{type(A).__name__} has fit, but no predict. Give a classifier, or a pipeline that ends in one."
        )
    return returned if can_score(returned) else model


def as_algorithm(A: Any) -> Any:
    """A itself, or the SVM or Pegasos that one of our classifiers wraps. Anything else is refused."""
    if isinstance(A, type):
        raise ValueError(f"A is the class {A.__name__}. Give an instance of it: {A.__name__}(...).")
    if isinstance(A, Predictor) or not (callable(A) or hasattr(A, "fit")):
        raise ValueError(
            f"A must be an algorithm, but it is {A!r}. Give ll.SVM(lam=0.1), a scikit-learn classifier, "
            "or a function A(X, y) that returns a predictor."
        )
    return A.algorithm() if _is_our_classifier(A) else A


def is_ours(A: Any) -> bool:
    """If so, it needs no audit, and every row is alike to it. A subclass may have changed anything."""
    return type(A) in (SVM, LogisticRegression, Pegasos)


def as_given(A: Any) -> Any:
    return A.A if isinstance(A, Learner) else A


def _is_our_classifier(A: Any) -> bool:
    """By its module, which avoids loading scikit-learn. A user's subclass does not count."""
    return type(A).__module__ == "lecture_lib.classifiers"


def turn_of(A: Any) -> AbstractContextManager:
    """Inside it, no other thread runs a user's algorithm."""
    return _ONE_AT_A_TIME if isinstance(A, Learner) else nullcontext()


def name(A: Any) -> str:
    """What a caption calls an algorithm or a loss: one line, with no memory address."""
    if isinstance(A, Learner):
        return A.name
    if isinstance(A, partial):
        return f"{name(A.func)}({', '.join(f'{key}={value!r}' for key, value in A.keywords.items())})"
    words = getattr(A, "__name__", None) or " ".join(repr(A).split())
    if words == "<lambda>":
        return "a lambda function"
    return type(A).__name__ if " at 0x" in words else words


def with_seed(A: Any, seed: int, *, keep_own: bool = False) -> Any:
    """A with its random draws fixed by `seed`, or with keep_own=True by its own seed where it has one."""
    given, A = A, as_given(A)
    if type(A) is Pegasos and not keep_own:
        return dataclasses.replace(A, seed=seed)
    if is_ours(A) or str(getattr(A, "__module__", "")).startswith("lecture_lib.widgets."):
        return A

    def new(own: dict[str, Any]) -> dict[str, int]:
        return {key: seed for key, value in own.items() if value is None or not keep_own}

    attributes = {key: getattr(A, key) for key in ("seed", "random_state") if hasattr(A, key)}
    if hasattr(A, "fit") or attributes:
        A = _fresh_copy(A)
    if hasattr(A, "fit") and hasattr(A, "set_params"):
        A.set_params(**new({key: own for key, own in A.get_params().items() if key.endswith("random_state")}))
    else:
        for key in new(attributes):
            object.__setattr__(A, key, seed)  # even if it is frozen
    if not hasattr(A, "fit") and (arguments := new(_seed_arguments(A))):
        A = partial(A, **arguments)
    return Learner(A, seed, name(given))


def _seed_arguments(function: Any) -> dict[str, Any]:
    """`seed`, and a `random_state` that has no value yet, with their defaults."""
    try:
        arguments = inspect.signature(function).parameters.values()
    except ValueError:  # compiled code
        return {}
    defaults = {a.name: None if a.default is a.empty else a.default for a in arguments}
    return {
        key: own for key, own in defaults.items() if key == "seed" or key == "random_state" and own is None
    }


def _fresh_copy(model: Any) -> Any:
    if not hasattr(model, "get_params"):
        return copy.deepcopy(model)
    from sklearn.base import clone

    return clone(model)


@contextmanager
def global_draws(seed: int) -> Iterator[None]:
    """Seed np.random and random, and put them back after. A shuffling splitter draws from them too."""
    with _ONE_AT_A_TIME:
        numpy_state, python_state = np.random.get_state(legacy=False), random.getstate()  # noqa: NPY002
        np.random.seed(seed)  # noqa: NPY002
        random.seed(seed)
        try:
            yield
        finally:
            np.random.set_state(numpy_state)  # noqa: NPY002
            random.setstate(python_state)
