"""Draws the arguments of `stability.run_trial` for each trial of a study, and sums up what they find."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import forecasts, learners, limits, paths
from .checks import Array, Rows
from .data import Dataset
from .estimate import Estimate
from .fast.trials import batch_size
from .losses import Loss, hinge
from .pegasos import Pegasos
from .stability import Changes, Stability


class Seeds(NamedTuple):
    sample: int
    new_points: int
    draws: int  # the algorithm's own
    test_set: int


class Outcome(NamedTuple):
    """What is kept of one trial."""

    loss_change: Array
    distance: Array
    training_loss: float
    risk: float
    forecast: forecasts.Forecast


@dataclass(frozen=True)
class Study:
    """What to measure. A trial depends only on this and its own number, wherever and whenever it runs."""

    A: Any
    D: Any  # a Distribution
    m: int
    seed: int = 0
    loss: Loss = hinge
    replacements: int = 32
    risk: bool = True
    fast: bool = True

    def seeds(self, trial: int) -> Seeds:
        return Seeds(*np.random.SeedSequence([self.seed, trial]).generate_state(4).tolist())

    def sample(self, trial: int) -> tuple[Array, Array]:
        return self.D.sample(self.m, self.seeds(trial).sample)

    def new_points(self, trial: int) -> tuple[Array, Array]:
        return self.D.sample(min(self.m, self.replacements), self.seeds(trial).new_points)

    def algorithm(self, trial: int) -> Any:
        """A with the trial's own draws, which S and every S^(t) share."""
        return learners.with_seed(self.A, self.seeds(trial).draws)

    def rows(self, trial: int) -> Rows:
        """The rows that the trial's new points replace."""
        if learners.is_ours(self.A):
            return np.arange(min(self.m, self.replacements))
        # The order of the rows may matter to A, so the first few cannot stand for all.
        return np.random.default_rng([self.seed, trial, 1]).permutation(self.m)[: self.replacements]

    def draw(self, trial: int) -> tuple:
        """The arguments of run_trial."""
        S, new, test_sets = self.sample(trial), self.new_points(trial), []
        if self.risk:
            test_sets += [S, self.D.test_set(self.seeds(trial).test_set)]
        if isinstance(self.D, Dataset):
            test_sets.append(forecasts.examples(self.D, *new))
        return self.algorithm(trial), *S, *new, self.loss, self.rows(trial), test_sets

    def check_size(self, trials: int) -> None:
        limits.product(limits.MOST_SWAPS, trials=trials, replacements=min(self.m, self.replacements))
        limits.product(limits.MOST_DRAWS, trials=trials, m=self.m)
        if isinstance(A := learners.as_given(self.A), Pegasos):
            limits.product(limits.MOST_DRAWS, trials=trials, steps=int(A.steps))

    @property
    def batch_size(self) -> int:
        """How many trials are best run in one call."""
        if self.fast and paths.has_fast_path(self.A):
            return batch_size(self.A, self.m, min(self.m, self.replacements))
        return 1

    def run(self, trials: range) -> list[Outcome]:
        drawn = [self.draw(trial) for trial in trials]
        found = paths.run(drawn, self.fast, audit=0 in trials)
        return [self._outcome(*pair) for pair in zip(drawn, found, strict=True)]

    def _outcome(self, drawn: tuple, found: Changes) -> Outcome:
        A, X, y, X_new, *_, test_sets = drawn
        training_loss = risk = np.nan
        if self.risk:
            training_loss, risk = (float(np.mean(self.loss(margins))) for margins in found.test_margins[:2])
        if isinstance(self.D, Dataset):
            forecast = forecasts.on_a_table(
                A, self.D, (X, y), self.loss, test_sets[-1], found.test_margins[-1]
            )
        else:
            forecast = forecasts.Forecast(forecasts.one_step(A, self.loss, X_new[0]))
        return Outcome(found.loss_change, found.distance, training_loss, risk, forecast)


def summarise(outcomes: Sequence[Outcome], about: Mapping[str, object] | None = None) -> Stability:
    *measured, foreseen = zip(*outcomes, strict=True)
    loss_change, distances, training_loss, risk = map(np.array, measured)
    means, caveat = loss_change.mean(axis=1), forecasts.caveat(foreseen, loss_change)
    return Stability(means, loss_change, distances, Estimate(training_loss), Estimate(risk), about, caveat)
