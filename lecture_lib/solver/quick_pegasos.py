"""What `pegasos.kernel_pegasos` finds, from fewer and larger products of matrices.

A row of the Gram matrix is kept, since a row that fires is apt to fire again. And rows are several times
cheaper when many are computed at once, so a new one waits for company. Until then it is computed only in the
window: at the points that the next few steps draw.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import limits
from ..checks import Array, Rows
from ..kernels import Kernel
from .gram_blocks import ALL, gram_blocks

MOST_KEPT = 500_000_000  # bytes of rows; any further row is computed each time that it fires
_WINDOW = 256  # steps


def quick_pegasos(X: Array, y: Array, kernel: Kernel, draws: Rows, rule: Callable[[Any, int], Any]) -> Any:
    """θ_1, …, θ_T for these draws. rule(total, t) is the step rule."""
    total = _Total(kernel, X, draws)
    thetas = np.zeros(len(draws), dtype=np.result_type(rule(0.0, 1)))
    for start in range(0, len(draws), _WINDOW):
        window = draws[start : start + _WINDOW]
        total.move_window(start, window)
        labels, values, i = y[window], total.in_window, 0
        while i < len(window):
            if theta := rule(labels.item(i) * values.item(i), start + i + 1):
                thetas[start + i] = theta
                total.add(window.item(i), theta * labels.item(i))
                i += 1
            else:
                i += 1 + _steps_that_rest(rule, (labels * values)[i + 1 :], start + i + 2)
    return thetas


def _steps_that_rest(rule: Callable[[Any, int], Any], totals: Array, t: int) -> int:
    """How many steps from t on are sure not to fire. A margin moves one way as t grows: try both ends."""
    may_fire = np.logical_or(rule(totals, t), rule(totals, t + len(totals))).nonzero()[0]
    return int(may_fire[0]) if len(may_fire) else len(totals)


class _Total:
    """v_1 + … + v_t. `in_window` has its values at the window's points."""

    def __init__(self, kernel: Kernel, X: Array, draws: Rows) -> None:
        self.blocks = gram_blocks(kernel, X)
        self.settled = np.zeros(len(X))  # its values at every x_i, without the rows that wait
        self.waiting: dict[int, float] = defaultdict(float)  # each row's coefficient
        self.kept: dict[int, Array] = {}
        self.last_drawn = np.zeros(len(X), dtype=np.intp)
        np.maximum.at(self.last_drawn, draws, np.arange(len(draws)))

    def move_window(self, start: int, window: Rows) -> None:
        if len(self.waiting) * _WINDOW >= len(self.settled):  # they would cost a whole row in each window
            self._settle(start)
        self.window, self.window_block = window, self.blocks(window)
        self.in_window, self.short_rows = self.settled[window], {}
        if self.waiting:
            K = self.window_block(list(self.waiting))
            self.in_window += list(self.waiting.values()) @ K
            self.short_rows = dict(zip(self.waiting, K, strict=True))

    def add(self, s: int, coefficient: float) -> None:
        if s in self.kept:
            self.settled += coefficient * self.kept[s]
            self.in_window += coefficient * self.kept[s][self.window]
            return
        if s not in self.short_rows:
            (self.short_rows[s],) = self.window_block([s])
        self.waiting[s] += coefficient
        self.in_window += coefficient * self.short_rows[s]

    def _settle(self, start: int) -> None:
        for rows in limits.blocks(np.array(list(self.waiting)), len(self.settled)):
            K = self.blocks(ALL)(rows)
            self.settled += [self.waiting.pop(s) for s in rows] @ K
            again = self.last_drawn[rows] >= start
            if (len(self.kept) + again.sum()) * self.settled.nbytes <= MOST_KEPT:
                self.kept.update(zip(rows[again].tolist(), K[again], strict=True))
