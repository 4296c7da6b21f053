import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import lecture_lib as ll
from lecture_lib.solver import quick_pegasos
from lecture_lib.solver.gram_blocks import ALL, gram_blocks
from tests.benchmarks.numerics import noisy_digits, pegasos_with_kept_rows
from tests.strategies import datasets, kernels, round_lams, seeded, tied_datasets


@seeded
@given(tied_datasets() | datasets(), kernels, round_lams, st.sampled_from([ll.hinge, ll.logistic]))
def test_its_steps_are_those_of_the_plain_loop(D, kernel, lam, loss):
    P, S = ll.Pegasos(lam, kernel, steps=700, loss=loss), D.sample(400)
    quick, plain = P.trajectory(*S).fired, replace(P, fast=False).trajectory(*S).fired
    assert quick.dtype == plain.dtype and 1.0 * quick == pytest.approx(1.0 * plain, abs=1e-6)


@pytest.mark.parametrize("most_kept", [0, 200_000, quick_pegasos.MOST_KEPT])
@pytest.mark.parametrize("sigma", [1, 4])
def test_its_counts_are_those_of_the_benchmarks_loop_whatever_it_may_keep(sigma, most_kept, monkeypatch):
    monkeypatch.setattr(quick_pegasos, "MOST_KEPT", most_kept)
    X, digits = noisy_digits(900)
    y, P = np.where(digits % 2, 1.0, -1.0), ll.Pegasos(1e-4, ll.Gaussian(sigma), steps=4_000)
    expected = pegasos_with_kept_rows(X, y, P.lam, sigma, P.draws(900))
    assert P.trajectory(X, y).counts(4_000).tolist() == expected.tolist()


def test_the_kept_rows_stay_under_their_cap(monkeypatch):
    S, peaks = ll.CoinFlips().sample(2_500), []
    for cap in 5_000_000, quick_pegasos.MOST_KEPT:
        monkeypatch.setattr(quick_pegasos, "MOST_KEPT", cap)
        tracemalloc.start()
        ll.Pegasos(0.1, steps=8_000)(*S)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[0] < 25e6 and peaks[1] > 40e6


@pytest.mark.parametrize("bandwidth", [1e-200, 1e-5, 1, 10, 1e6])
def test_a_gaussians_blocks_keep_their_digits(bandwidth):
    """Two clusters, far from each other and from 0, with rows that are equal or nearly so."""
    rng = np.random.default_rng(0)
    X = 1e7 + rng.normal(size=(40, 50)) + 1e5 * rng.integers(2, size=(40, 1))
    X = np.vstack([X, X[:5], X[:5] + 1e-6])
    with np.errstate(over="ignore"):
        expected = 1 + np.exp(-((cdist(X, X) / bandwidth) ** 2) / 2)
    blocks, rows = gram_blocks(ll.WithIntercept(ll.Gaussian(bandwidth)), X), np.array([3, 45, 0, 3])
    assert blocks(ALL)(rows) == pytest.approx(expected[rows], abs=1e-14, rel=0)
    assert blocks(rows)([40]) == pytest.approx(expected[[40]][:, rows], abs=1e-14, rel=0)
