"""A bounded cache of stability estimates, which an explorer fills a little at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
from cachetools import LRUCache

from .. import batching
from ..checks import Array
from ..stability import Stability, summarise
from ..study import Study, Trial


class Measurements:
    def __init__(self, trials: int, most_studies: int = 400) -> None:
        self.trials = trials
        self._begun: LRUCache[Study, tuple[list[Trial], Stability]] = LRUCache(most_studies)

    def fill(self, studies: Iterable[Study], first: int | None = None) -> Iterator[None]:
        """Run the trials that are still missing, in this order, and pause after each batch.

        A study's first batch has at most `first` trials, for a picture that is wanted at once.
        """
        for study in studies:
            for batch in batching.batches(study, self.trials):
                while len(done := self._begun.get(study, ([], None))[0]) < batch.stop:
                    missing = range(len(done), batch.stop)
                    done = done + batching.run(study, missing if done else missing[:first])
                    self._begun[study] = done, summarise(done)
                    yield

    def so_far(self, study: Study) -> Stability | None:
        return self._begun.get(study, ([], None))[1]

    def get(self, study: Study) -> Stability | None:
        """The estimate from all the trials, once they are done."""
        estimate = self.so_far(study)
        return estimate if estimate and len(estimate.values) == self.trials else None

    def curve(self, studies: list[Study]) -> dict[str, Array]:
        """mean, low, high, largest and reliable (1 or 0) for each study; NaN where it is not done yet."""
        estimates = [self.get(study) for study in studies]
        return {
            name: np.array([np.nan if e is None else getattr(e, name) for e in estimates], dtype=float)
            for name in ("mean", "low", "high", "largest", "reliable")
        }
