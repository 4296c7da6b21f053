"""What `stability.run_trial` finds, for the SVM and Pegasos: all fits of a sample share one Gram matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import limits, signs
from ..checks import Array, Rows
from ..kernels import Kernel, signed_gram
from ..pegasos import Pegasos
from ..predictor import Predictor
from ..rounding import dot
from ..solver import dual
from ..solver.threads import one_blas_thread
from ..stability import Changes
from ..svm import SVM
from . import pegasos_batch, svm_batch
from .lazy_gram import LazyGram

_CHUNK = 128  # replacements at once, which bounds the memory
_LARGEST_GRAM = 1_500  # points; beyond, Pegasos computes only the rows that it draws


def batch_size(A: SVM | Pegasos, m: int, replacements: int) -> int:
    """Small samples are cheaper several at a time, as they share the interpreter's overhead."""
    values = max((m + replacements) ** 2, int(getattr(A, "steps", 0)) // 20)
    return min(12, max(1, 600_000 // values))


@one_blas_thread()
def run_trials(
    A: Sequence[Any], X: Any, y: Any, X_new: Any, y_new: Any, loss: Sequence[Any], rows: Any, test_sets: Any
) -> list[Changes]:
    """The arguments of run_trial, each as a sequence with one entry a trial, as is every array below.

    The trials may differ in their examples and in Pegasos's seed, and in nothing else.
    """
    X, y, X_new, y_new = map(np.array, (X, y, X_new, y_new))
    first, kernel = A[0], A[0].kernel
    rows = np.arange(y_new.shape[1]) if rows[0] is None else np.asarray(rows[0])
    if isinstance(first, Pegasos):
        kept, draws, rows = pegasos_batch.drawn_rows(A, y.shape[1], rows)
        X, y = X[:, kept], y[:, kept]
    changes, distances, alpha = np.empty_like(y_new), np.empty_like(y_new), None
    for start in range(0, len(rows), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        points, labels, t = np.hstack([X, X_new[:, chunk]]), np.hstack([y, y_new[:, chunk]]), rows[chunk]
        if isinstance(first, Pegasos):
            for sample in points:
                limits.pegasos_run(kernel, sample, first.lam, draws.shape[1])
            is_large = len(A) == 1 and labels.size > _LARGEST_GRAM
            Q = LazyGram(kernel, points[0], labels[0]) if is_large else _grams(kernel, points, labels)
            runs = pegasos_batch.coupled_runs(first, draws, Q, t)
            margins = runs @ Q
        else:
            limits.kernel_values(kernel, np.concatenate(points))
            Q = _grams(kernel, points, labels)
            runs, margins = _svm_runs(first, Q, alpha, t)
        alpha, moves = runs[:, 0, : y.shape[1]], runs[:, 1:] - runs[:, :1]  # the α of h, and of h^(t) − h
        before, after = _margins_at_removed(kernel, points, labels, t, Q[:, t], runs)
        changes[:, chunk] = np.reshape(loss[0](after.ravel()) - loss[0](before.ravel()), before.shape)
        distances[:, chunk] = np.sqrt(np.maximum(0, np.vecdot(moves, margins[:, 1:] - margins[:, :1])))
    assert alpha is not None
    found = []
    for s in range(len(A)):
        h = Predictor(kernel, X[s], alpha[s] * y[s])
        found.append(Changes(changes[s], distances[s], [labels * h(Z) for Z, labels in test_sets[s]]))
    return found


def _grams(kernel: Kernel, X: Array, y: Array) -> Array:
    grams = [signed_gram(kernel, *sample) for sample in zip(X, y, strict=True)]
    return np.stack(grams) if len(grams) > 1 else grams[0][None]


def _margins_at_removed(
    kernel: Kernel, X: Array, y: Array, rows: Rows, Q_rows: Array, runs: Array
) -> tuple[Array, Array]:
    """At each z_t, the margins of h and of h^(t)."""
    of_h, of_h_t = np.broadcast_arrays(runs[:, :1], runs[:, 1:])
    before, after = dot(Q_rows, of_h), dot(Q_rows, of_h_t)
    unmoved = dot(Q_rows, of_h_t - of_h) == 0  # equal predictors may sum in another order
    after = np.where(unmoved, before, after)
    for margins, alpha in (before, of_h), (after, of_h_t):
        faint = signs.is_faint(margins, alpha)  # Q has too few digits to give these a sign
        for s in np.flatnonzero(faint.any(axis=1)):
            t, coefficients = rows[faint[s]], alpha[s, faint[s]] * y[s]
            margins[s, faint[s]] = y[s, t] * signs.scores(kernel, X[s, t], X[s], coefficients)
    return before, after


@np.errstate(all="ignore")  # an overflow ends in NotCertified
def _svm_runs(A: SVM, Q: Array, alpha: Array | None, rows: Rows) -> tuple[Array, Array]:
    """The α and the margins, of shape (samples, 1 + r, n): on each sample, and then on its neighbours.

    Every answer is certified afresh. alpha solves the samples, if that is known already.
    """
    (samples, n, _), r = Q.shape, len(rows)
    m, k = n - r, np.arange(r)
    if alpha is None:
        alpha = np.array([A.solve(gram[:m, :m])[0] for gram in Q])
    C = 1 / (A.lam * m)
    upper = np.zeros((r, n))
    upper[:, :m], upper[k, rows], upper[k, m + k] = C, 0, C
    start = np.concatenate([alpha, np.zeros((samples, r))], axis=1)
    after = svm_batch.replace(Q, start, rows, C, enough=A.tolerance / (100 * A.lam))
    np.minimum(np.maximum(after, 0, out=after), upper, out=after)
    margins = after @ Q
    gaps = A.lam * dual.gap_terms(after, margins - 1, upper).sum(axis=2)
    for s, problem in np.argwhere(~dual.is_minimiser(after, margins - 1, gaps, A.tolerance)):
        nearest = after[s, problem] if gaps[s, problem] < 1 / m else start[s]
        after[s, problem], _ = dual.solve(Q[s], upper[problem], nearest, A.lam, A.tolerance)
        margins[s, problem] = Q[s] @ after[s, problem]
    dual.check_rounding(Q, after, margins, A.tolerance)
    return np.hstack([start[:, None], after]), np.hstack([start[:, None] @ Q, margins])
