"""Kernel Pegasos, the exact SVM, and their stability. An algorithm maps a sample to a predictor: h = A(S).

The core is seven files. Read them in this order:

    losses, kernels, predictor, pegasos, svm, stability, bounds

The rest stands beside them: it guards them, makes them quick, repeats the experiment and draws it.
docs/contributing.md says which file does what.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import bounds, data, stability
from .data import Blobs, Circles, CoinFlips, Dataset, Moons
from .kernels import Gaussian, Kernel, Linear, Polynomial, WithIntercept
from .logistic_regression import LogisticRegression
from .losses import hinge, logistic, zero_one
from .measure import measure_stability, replace_one
from .pegasos import Pegasos, primal_pegasos
from .predictor import Predictor, objective
from .solver.dual import NotCertified
from .svm import SVM

if TYPE_CHECKING:
    from . import display, widgets
    from .classifiers import PegasosClassifier, SVMClassifier
    from .data import read_table
    from .widgets import stability_lab

__all__ = [
    "SVM",
    "Blobs",
    "Circles",
    "CoinFlips",
    "Dataset",
    "Gaussian",
    "Kernel",
    "Linear",
    "LogisticRegression",
    "Moons",
    "NotCertified",
    "Pegasos",
    "PegasosClassifier",
    "Polynomial",
    "Predictor",
    "SVMClassifier",
    "WithIntercept",
    "bounds",
    "data",
    "display",
    "hinge",
    "logistic",
    "measure_stability",
    "objective",
    "primal_pegasos",
    "read_table",
    "replace_one",
    "stability_lab",
    "widgets",
    "zero_one",
]

# Where older pickles look for their classes.
sys.modules[f"{__name__}.dual"] = sys.modules[NotCertified.__module__]
sys.modules[f"{__name__}.replacement"] = stability


def __getattr__(name: str) -> Any:
    """The table reader, Matplotlib, ipywidgets and scikit-learn load only when they are needed."""
    if name == "read_table":
        return data.read_table
    if name in ("SVMClassifier", "PegasosClassifier"):
        return getattr(import_module(".classifiers", __name__), name)
    if name in ("display", "widgets"):
        return import_module(f".{name}", __name__)
    if name == "stability_lab":
        return import_module(".widgets", __name__).stability_lab
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
