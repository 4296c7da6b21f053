"""Runs trials by the plain code of `stability.run_trial`, or by the fast path that gives the same results."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from . import learners
from .fast import trials as fast_trials
from .pegasos import Pegasos
from .stability import Changes, run_trial
from .svm import SVM


def has_fast_path(A: Any) -> bool:
    """A subclass may have changed the algorithm, so only the exact types qualify."""
    return type(A) is SVM or type(A) is Pegasos and A.fast


def run(trials: Sequence[tuple], fast: bool, audit: bool) -> list[Changes]:
    """Each trial is a tuple of run_trial's arguments. With audit=True, the first one's A is tried first."""
    A, X, y, X_new, *_ = trials[0]
    if fast and has_fast_path(A):
        return fast_trials.run_trials(*zip(*trials, strict=True))
    if type(A) is Pegasos:
        trials = [(replace(P, fast=False), *arguments) for P, *arguments in trials]
    with learners.turn_of(A):
        if audit:
            learners.audit(A, X, y, X_new)
        return [run_trial(*arguments) for arguments in trials]
