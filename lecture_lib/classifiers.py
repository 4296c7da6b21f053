"""The SVM and Pegasos as scikit-learn classifiers, for its searches, pipelines and plots."""

from dataclasses import fields, is_dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .checks import Array
from .kernels import FromFunction, Gaussian, Kernel, linear_features
from .losses import Loss, hinge
from .pegasos import Pegasos
from .predictor import Predictor
from .svm import SVM

_GAUSSIAN = Gaussian()


class _KernelClassifier(ClassifierMixin, BaseEstimator):
    kernel: Kernel

    def algorithm(self) -> SVM | Pegasos:
        raise NotImplementedError("Use SVMClassifier or PegasosClassifier.")

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Any two labels will do. The later one, classes_[1], plays +1."""
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        classes, which = np.unique(y, return_inverse=True)
        if len(classes) == 1:
            raise ValueError(f"y has only one class, {classes.item()!r}. Give examples of two.")
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(classes)} classes: "
                f"use sklearn.multiclass.OneVsRestClassifier({self!r})."
            )
        self.predictor_: Predictor = self._for_one_fit()(X, 2.0 * which - 1)
        self.classes_ = classes
        return self

    def _for_one_fit(self) -> SVM | Pegasos:
        return self.algorithm()

    def decision_function(self, X: ArrayLike) -> Array:
        """The scores g(x), positive for classes_[1]."""
        check_is_fitted(self, "predictor_")
        return self.predictor_(validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The classes. As in Predictor.predict, a score of exactly 0 goes to the one that plays +1."""
        positive = self.decision_function(X) >= 0
        return self.classes_[positive.astype(int)]

    @property
    def coef_(self) -> Array:
        """For the linear kernel, the weights w, of shape (1, features)."""
        return self._weights()[None, : self.n_features_in_]

    @property
    def intercept_(self) -> Array:
        """Of shape (1,). It is 0 unless the kernel is WithIntercept(Linear())."""
        return self._weights()[self.n_features_in_ :].sum(keepdims=True)

    def _weights(self) -> Array:
        check_is_fitted(self, "predictor_")
        features = linear_features(self.predictor_.kernel, self.predictor_.centres)
        if features is None:
            raise AttributeError("coef_ and intercept_ exist only for a linear kernel: kernel=ll.Linear().")
        return self.predictor_.coefficients @ features

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep)
        return params | _settings(self.kernel, "kernel") if deep else params

    def set_params(self, **params: Any) -> Self:
        """Kernels are immutable, so kernel__bandwidth=0.2 puts in a changed copy."""
        inner = sorted(name for name in params if name.startswith("kernel__"))
        super().set_params(**{name: value for name, value in params.items() if name not in inner})
        for name in inner:
            if name not in (known := _settings(self.kernel, "kernel")):
                raise ValueError(
                    f"Cannot set {name} in {self.kernel}. Its settings are {list(known)}. "
                    "Those of a kernel of your own are its fields, if it is a dataclass."
                )
            self.kernel = _changed(self.kernel, name.split("__")[1:], params[name])
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _settings(kernel: Any, prefix: str) -> dict[str, Any]:
    """A kernel's settings, and those of the kernel inside it, under scikit-learn's nested names."""
    if isinstance(kernel, FromFunction):
        return _settings(kernel.function, prefix)
    if hasattr(kernel, "get_params"):  # one of scikit-learn's
        return {f"{prefix}__{name}": value for name, value in kernel.get_params().items()}
    settings: dict[str, Any] = {}
    for field in fields(kernel) if is_dataclass(kernel) else ():
        if field.init:
            name, value = f"{prefix}__{field.name}", getattr(kernel, field.name)
            settings |= {name: value, **_settings(value, name)}
    return settings


def _changed(kernel: Any, path: list[str], value: Any) -> Any:
    if isinstance(kernel, FromFunction):
        return _changed(kernel.function, path, value)
    if hasattr(kernel, "get_params"):
        return clone(kernel).set_params(**{"__".join(path): value})
    name, *deeper = path
    return replace(kernel, **{name: _changed(getattr(kernel, name), deeper, value) if deeper else value})


class SVMClassifier(_KernelClassifier):
    """ll.SVM(lam, kernel), with no free intercept. After fit, predictor_ is the ll.Predictor."""

    def __init__(self, lam: float = 0.01, kernel: Kernel = _GAUSSIAN) -> None:
        self.lam, self.kernel = lam, kernel

    def algorithm(self) -> SVM:
        """What this classifier wraps, and what a stability experiment measures in its place."""
        return SVM(self.lam, self.kernel)


class PegasosClassifier(_KernelClassifier):
    """ll.Pegasos(lam, kernel, steps, average, random_state, loss). After fit, predictor_ is the predictor.

    With random_state=None or a RandomState, each fit draws a new seed.
    """

    loss: Loss = staticmethod(hinge)  # for older pickles, which have no loss of their own

    def __init__(
        self,
        lam: float = 0.01,
        kernel: Kernel = _GAUSSIAN,
        steps: int = 10_000,
        average: bool = False,
        random_state: Any = 0,
        loss: Loss = hinge,
    ) -> None:
        self.lam, self.kernel, self.steps = lam, kernel, steps
        self.average, self.random_state, self.loss = average, random_state, loss

    def algorithm(self) -> Pegasos:
        """What this classifier wraps, and what a stability experiment measures in its place."""
        seed = int(self.random_state) if isinstance(self.random_state, Integral) else 0
        return Pegasos(self.lam, self.kernel, self.steps, self.average, seed, self.loss)

    def _for_one_fit(self) -> Pegasos:
        if isinstance(self.random_state, Integral):
            return self.algorithm()
        return replace(self.algorithm(), seed=int(check_random_state(self.random_state).randint(2**31 - 1)))
