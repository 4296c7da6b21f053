"""Pegasos: stochastic subgradient descent on the SVM objective, from g_1 = 0 with step 1/(λt).

Step t draws a row s, and puts g_{t+1} = (1 − 1/t) g_t + v_t/(λt), where v_t = θ_t y_s k(x_s, ·).
That telescopes to g_{t+1} = (v_1 + … + v_t)/(λt), so a run is known once its θ_1, …, θ_T are.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from . import checks, limits, own_kernels
from .checks import Array, Rows
from .kernels import Gaussian, Kernel, Linear, as_kernel, linear_features
from .losses import Loss, hinge, logistic
from .predictor import Predictor
from .rounding import TIE
from .solver.quick_pegasos import quick_pegasos


def step_rule(total: Any, t: int, lam: float, loss: Loss = hinge) -> Any:
    """θ_t, which is minus the slope of the loss. total is y_s (v_1 + … + v_{t−1})(x_s)."""
    margin = total / (lam * max(t - 1, 1))  # y_s g_t(x_s); at t = 1 the total is 0
    if loss is logistic:
        return expit(-margin)  # 1 / (1 + exp(margin))
    return margin < 1 - TIE  # the step fires below 1, and rounding cannot tip a margin of 1


def kernel_pegasos(X: Array, y: Array, lam: float, kernel: Kernel, draws: Rows, loss: Loss = hinge) -> Any:
    """θ_1, …, θ_T for these draws. With the hinge loss, each is True if its step fires."""
    thetas = []
    total = np.zeros(len(X))  # v_1 + … + v_{t−1}, evaluated at every x_i
    for t, s in enumerate(draws, start=1):
        theta = step_rule(y[s] * total[s], t, lam, loss)
        if theta:
            total += theta * y[s] * kernel.gram(X[[s]], X)[0]  # add v_t
        thetas.append(theta)
    return np.array(thetas)


def linear_pegasos(X: Array, y: Array, lam: float, draws: Rows, loss: Loss = hinge) -> Any:
    """The same for the linear kernel, where v_t is a vector in R^d, so a step need not visit every x_i."""
    thetas = []
    total = np.zeros(X.shape[1])  # v_1 + … + v_{t−1}
    signed = y[:, None] * X
    for t, s in enumerate(draws, start=1):
        theta = step_rule(signed[s] @ total, t, lam, loss)
        if theta:
            total += theta * signed[s]  # add v_t
        thetas.append(theta)
    return np.array(thetas)


def primal_pegasos(X: ArrayLike, y: ArrayLike, lam: float, draws: ArrayLike) -> Array:
    """Pegasos in R^d. Returns the iterates w_1, …, w_{T+1} as the rows of a (T + 1, d) array."""
    X, y = checks.sample(X, y)
    lam, rows = checks.positive("lam", lam), checks.draws(draws, len(X), limits.MOST["steps"])
    limits.product(limits.MOST_VALUES, steps=len(rows), features=X.shape[1])
    limits.pegasos_sums(Linear(), X, lam, len(rows))
    v = (linear_pegasos(X, y, lam, rows) * y[rows])[:, None] * X[rows]
    t = np.arange(1, len(rows) + 1)[:, None]
    return np.vstack([np.zeros(X.shape[1]), v.cumsum(axis=0) / (lam * t)])


def step_weights(lam: float, steps: int, average: bool) -> Array:
    """The weight of each of v_1, …, v_T in g_{T+1}, or in the mean of g_1, …, g_T."""
    if not average:
        return np.full(steps, 1 / (lam * steps))
    # v_t is in each of g_{t+1}, …, g_T, with the weights 1/(λt), …, 1/(λ(T − 1))
    tails = np.cumsum(1 / np.arange(steps - 1, 0, -1))[::-1]
    return np.append(tails, 0.0) / (lam * steps)


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """One run of Pegasos. Step t drew the row draws[t − 1], and its θ_t is fired[t − 1]."""

    algorithm: "Pegasos"
    X: Array
    y: Array
    draws: Rows
    fired: np.ndarray

    def counts(self, steps: int) -> Rows:
        """How often each row fired in the first `steps` steps."""
        steps = self._checked_steps(steps)
        return np.bincount(self.draws[:steps][self.fired[:steps] > 0], minlength=len(self.y))

    def after(self, steps: int, average: bool = False) -> Predictor:
        """g_{steps+1}, or the mean of g_1, …, g_steps. after(0) is g_1 = 0."""
        steps, average = self._checked_steps(steps), checks.flag("average", average)
        weights = step_weights(self.algorithm.lam, steps, average) * self.fired[:steps] if steps else None
        alpha = np.bincount(self.draws[:steps], weights, minlength=len(self.y))
        return Predictor(self.algorithm.kernel, self.X, alpha * self.y)

    def _checked_steps(self, steps: int) -> int:
        if checks.whole("steps", steps, least=0) > len(self.draws):
            raise ValueError(f"steps is {steps}, but the run has only {len(self.draws)}. Ask for fewer.")
        return int(steps)

    def __repr__(self) -> str:
        return f"<Trajectory: {len(self.draws)} steps, of which {np.count_nonzero(self.fired)} fired>"


@dataclass(frozen=True, repr=False)
class Pegasos:
    """Kernel Pegasos for T = steps. P(X, y) is g_{T+1}, or with average=True the mean of g_1, …, g_T.

    With fast=False it runs `kernel_pegasos` itself, and not the quicker loop that has the same result.
    """

    lam: float
    kernel: Kernel = Gaussian()
    steps: int = 10_000
    average: bool = False
    seed: int = 0
    loss: Loss = staticmethod(hinge)  # also for older pickles, which have no loss of their own
    fast: bool = True

    def __post_init__(self) -> None:
        checks.positive("lam", self.lam)
        object.__setattr__(self, "kernel", as_kernel(self.kernel))
        limits.count("steps", self.steps)
        checks.flag("average", self.average)
        checks.flag("fast", self.fast)
        checks.whole("seed", self.seed, least=0)
        if self.loss not in (hinge, logistic):
            raise ValueError(f"loss is {self.loss!r}. Pegasos takes loss=ll.hinge or loss=ll.logistic.")

    def __repr__(self) -> str:
        run = f"steps={self.steps}, average={self.average}, seed={self.seed}"
        loss = ", loss=logistic" if self.loss is logistic else ""
        fast = "" if self.fast else ", fast=False"
        return f"{type(self).__name__}(lam={self.lam}, kernel={self.kernel}, {run}{loss}{fast})"

    def __call__(self, X: ArrayLike, y: ArrayLike, draws: ArrayLike | None = None) -> Predictor:
        """draws: the realised s_1, …, s_T as row numbers from 0. They replace both seed and steps."""
        run = self._run(*checks.sample(X, y), draws)
        return run.after(len(run.draws), self.average)

    def draws(self, m: int) -> Rows:
        """The seed's s_1, …, s_T, uniform on the rows 0, …, m − 1. More steps extend the same sequence."""
        m = limits.count("m", m)
        return (np.random.default_rng(int(self.seed)).random(int(self.steps)) * m).astype(np.intp)

    def trajectory(self, X: ArrayLike, y: ArrayLike, draws: ArrayLike | None = None) -> Trajectory:
        """The whole run, from which every iterate can be had."""
        X, y = checks.sample(X, y)
        return self._run(checks.read_only_copy(X), checks.read_only_copy(y), draws)

    def _run(self, X: Array, y: Array, draws: ArrayLike | None) -> Trajectory:
        rows = self.draws(len(X)) if draws is None else checks.draws(draws, len(X), limits.MOST["steps"])
        is_drawn = np.bincount(rows, minlength=len(X)) > 0  # rows never drawn cost nothing
        thetas = self._thetas(X[is_drawn], y[is_drawn], (is_drawn.cumsum() - 1)[rows])
        return Trajectory(self, X, y, rows, thetas)

    def _thetas(self, X: Array, y: Array, draws: Rows) -> Any:
        lam, kernel, loss = self.lam, self.kernel, self.loss
        limits.pegasos_run(kernel, X, lam, len(draws))
        own_kernels.spot_check(kernel, X)
        if not self.fast:
            return kernel_pegasos(X, y, lam, kernel, draws, loss)
        features = linear_features(kernel, X)
        if features is not None:
            return linear_pegasos(features, y, lam, draws, loss)
        return quick_pegasos(X, y, kernel, draws, lambda total, t: step_rule(total, t, lam, loss))
