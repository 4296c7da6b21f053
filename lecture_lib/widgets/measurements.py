"""Results that an explorer works out a few at a time, kept so that it can draw what there is so far."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np
from cachetools import LRUCache

from ..checks import Array
from ..stability import Stability
from ..study import Study, summarise


class Job(Protocol):
    """Work in numbered parts, such as a Study and its trials. Equal jobs have equal results."""

    @property
    def batch_size(self) -> int: ...

    def run(self, parts: range, /) -> list[Any]: ...


class Measurements:
    def __init__(self, most_jobs: int = 400) -> None:
        self._results: LRUCache[Job, list[Any]] = LRUCache(most_jobs)

    def fill(self, jobs: Iterable[Job], parts: int) -> Iterator[None]:
        """Run the missing ones among each job's first `parts` parts, and pause after each batch."""
        for job in jobs:
            while len(done := self._results.get(job, [])) < parts:
                self._results[job] = done + job.run(range(len(done), parts)[: job.batch_size])
                yield

    def so_far(self, job: Job, parts: int) -> list[Any]:
        return self._results.get(job, [])[:parts]

    def progress(self, jobs: Sequence[Job], parts: int) -> str:
        """For Frame.progress. It is rounded down, so that 100% means done."""
        done = sum(len(self.so_far(job, parts)) for job in jobs)
        return f"{100 * done // (len(jobs) * parts)}%"

    def estimate(self, study: Study, trials: int, unfinished: bool = False) -> Stability | None:
        """None until all the trials are done; with unfinished=True, until one is."""
        done = self.so_far(study, trials)
        return summarise(done) if len(done) >= (1 if unfinished else trials) else None

    def curve(self, studies: list[Study], trials: int) -> dict[str, Array]:
        """mean, low, high, largest and reliable (1 or 0) for each study; NaN where it is not done yet."""
        estimates = [self.estimate(study, trials) for study in studies]
        return {
            name: np.array([np.nan if e is None else getattr(e, name) for e in estimates], dtype=float)
            for name in ("mean", "low", "high", "largest", "reliable")
        }
