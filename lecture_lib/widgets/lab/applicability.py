"""Whether a proven bound applies to an experiment, and if not, why not."""

import math
from typing import Any

from ... import Pegasos, hinge, learners, zero_one
from ...data import Distribution
from ...losses import Loss


def why_no_bound(A: Any, D: Distribution, loss: Loss) -> str:
    """The hypothesis that fails, as a sentence; empty if the theorem (for Pegasos, its own) applies."""
    if not learners.is_ours(A):
        return "This algorithm is not known to minimise a convex loss plus (λ/2)‖g‖², with no free intercept."
    if loss is zero_one:
        return "The 0-1 loss is neither convex nor Lipschitz."
    if isinstance(A, Pegasos) and A.loss is not hinge:
        return "The bounds for Pegasos are proved for the hinge loss only."
    if loss is not A.loss:
        return "The loss measured is not the one that the algorithm minimises."
    if math.isinf(A.kernel.lipschitz(D)):
        return "No Lipschitz constant L is known: k(x, x) may be unbounded on this distribution."
    return ""
