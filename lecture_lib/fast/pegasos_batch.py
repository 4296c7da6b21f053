"""Coupled runs of Pegasos, on a sample and on its replace-one neighbours, side by side."""

from collections.abc import Sequence

import numpy as np

from ..checks import Array, Rows
from ..pegasos import Pegasos, step_rule, step_weights
from .lazy_gram import LazyGram


def drawn_rows(algorithms: Sequence[Pegasos], m: int, rows: Rows) -> tuple[Rows, Rows, Rows]:
    """The rows that are replaced or that some algorithm draws. Among those: the draws, and the replaced."""
    draws = np.array([P.draws(m) for P in algorithms])
    matters = np.zeros(m, dtype=bool)
    matters[rows] = matters[draws] = True
    renumbered = matters.cumsum() - 1
    return matters.nonzero()[0], renumbered[draws], renumbered[rows]


def coupled_runs(P: Pegasos, draws: Rows, Q: Array | LazyGram, rows: Rows) -> Array:
    """The α of every run, of shape (samples, 1 + r, n), given each sample's draws.

    Q, of shape (samples, n, n), covers the m old points and then the r new ones. Run 0 is on the sample.
    In run 1 + k, new point k takes the place of old point rows[k].
    """
    (samples, n, _), r = Q.shape, len(rows)
    m = n - r
    point = np.tile(np.arange(m)[:, None], 1 + r)  # point[s, run]: what that run sees in row s
    point[rows, 1 + np.arange(r)] = m + np.arange(r)
    twin = point.max(axis=1)  # the new point that some run has in row s, or s itself

    sums = np.zeros((samples, 1 + r, n))  # of θ, over the steps that drew each point
    alpha = np.zeros_like(sums) if P.average else sums
    weights = step_weights(P.lam, draws.shape[1], P.average)
    each, offsets = np.arange(samples), n * np.arange(samples * (1 + r)).reshape(samples, 1 + r)
    flat_sums, flat_alpha = sums.reshape(-1), alpha.reshape(-1)
    changed_run = point.argmax(axis=1)
    for t, s in enumerate(draws.T, start=1):
        totals = (sums @ Q[each, s][:, :, None])[:, :, 0]  # on row s, in each run
        run = changed_run[s]
        totals[each, run] = np.vecdot(sums[each, run], Q[each, twin[s]])
        thetas, drawn = step_rule(totals, t, P.lam, P.loss), offsets + point[s]
        flat_sums[drawn] += thetas
        if P.average:
            flat_alpha[drawn] += thetas * weights[t - 1]
    return alpha if P.average else sums * weights[0]
