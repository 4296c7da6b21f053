"""Brings a screen up to date in slices, without threads: a draft at once, and the rest between moves.

A browser sends a slider's next position only once the kernel is idle, so one long callback would freeze it.
"""

import math
import sys
import time
from collections.abc import Iterator

from cachetools import LRUCache
from tqdm import tqdm

from ..solver.threads import one_blas_thread
from . import pointer
from .canvas import Canvas
from .frame import Frame
from .screen import Screen

SLICE = 0.1  # seconds of work before a waiting move gets its turn
_REDRAW = 0.6  # seconds between partial frames


class Pacer:
    def __init__(self, screen: Screen, canvas: Canvas, cached_frames: int) -> None:
        self.frame = Frame([], "")  # the newest
        self.done = False  # is the complete frame on the screen, sharp?
        self.key = ""
        self._screen, self._canvas = screen, canvas
        self._cache: LRUCache[str, tuple[Frame, bytes, dict]] = LRUCache(cached_frames)
        self._job: Iterator[Frame] | None = None
        self._large_type, self._drawn_at = False, 0.0

    def begin(self, key: str, frames: Iterator[Frame], large_type: bool) -> None:
        """Drop the work in hand for the frames of new settings, unless `key` names ones seen before."""
        self.key, self._job, self._large_type, self.done = key, frames, large_type, False
        if key in self._cache:
            self._job, self.done = None, True
            self._show(*self._cache[key])

    def draft(self) -> None:
        """Show the first frame, as quickly as can be."""
        if not self.done:
            self._compute(0)
            self._draw(sharp=False)

    def resume(self) -> None:
        if not self.done and self.key:
            self._compute(SLICE)
            if not self._job or time.perf_counter() - self._drawn_at > _REDRAW:
                self._draw(sharp=True)

    def finish(self, patience: float = math.inf) -> None:
        """Show the complete frame, or what there is of it after `patience` seconds."""
        if self.done:
            return
        deadline = time.perf_counter() + patience
        with tqdm(bar_format="Computing… {elapsed}", delay=8, leave=False, file=sys.stdout) as clock:
            while self._job and time.perf_counter() < deadline:
                self._compute(SLICE)
                clock.update()
        self._draw(sharp=True)

    def abandon(self) -> None:
        self.key, self._job, self.done = "", None, False

    def _compute(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        with one_blas_thread():
            while self._job:
                self.frame = next(self._job)
                if not self.frame.partial:
                    self._job = None
                if time.perf_counter() >= deadline:
                    break

    def _draw(self, sharp: bool) -> None:
        plots = self.frame.plots
        picture, boxes = self._canvas.picture(plots, self._large_type, sharp)
        shown = self.frame, picture, pointer.area(plots, boxes)
        if sharp and not self._job:
            self.done = True
            if self._cache.maxsize:
                self._cache[self.key] = shown
        self._show(*shown)

    def _show(self, frame: Frame, picture: bytes, area: dict) -> None:
        self.frame, self._drawn_at, screen = frame, time.perf_counter(), self._screen
        screen.value, screen.description, screen.area = picture, frame.description, area
        screen.status, screen.details = frame.status, frame.details
        self.restate()

    def restate(self) -> None:
        """Say whether more is to come."""
        frame, screen = self.frame, self._screen
        screen.state = f"Computing more… {frame.progress}".strip() if frame.partial else ""
