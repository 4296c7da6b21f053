import re

import numpy as np
import pytest

import lecture_lib as ll
from lecture_lib.estimate import caveat
from lecture_lib.forecasts import Forecast
from lecture_lib.study import Outcome
from tests.benchmarks import coverage

rng, SHAPE = np.random.default_rng(0), (2_000, 32)
TREACHEROUS = {
    "rare": 1.0 * (rng.random(SHAPE) < 0.003),
    "heavy-tailed": rng.pareto(1.2, SHAPE),
    "in few samples": rng.random(SHAPE) * (rng.random((2_000, 1)) < 0.1),
}


@pytest.mark.parametrize("kind", [*TREACHEROUS, "rare mistakes", "Pegasos, a rare class"])
def test_a_run_that_is_often_wrong_is_seldom_so_without_a_caveat(kind):
    if kind in TREACHEROUS:
        outcomes = [Outcome(changes, changes, np.nan, np.nan, Forecast()) for changes in TREACHEROUS[kind]]
    else:
        outcomes = coverage.long_run(*coverage.hard_settings()[kind])
    wrong, _, both = np.transpose([coverage.rates(outcomes, trials) for trials in (4, 12, 48)])
    assert wrong.max() > 0.2 and both.max() <= 0.15


def test_the_labs_settings_are_trusted():
    pools = [coverage.long_run(*setting, samples=96) for _, setting in coverage.lab_settings()]
    for trials, least in (12, 0.8), (48, 0.95):
        assert np.mean([coverage.rates(outcomes, trials, runs=30)[1] for outcomes in pools]) >= least


@pytest.mark.parametrize(
    "kind",
    [
        "breast cancer, Polynomial(degree=3, offset=1.0), lam=0.1, hinge",
        "a slip, Linear(), lam=10, hinge",
        "a slip, Linear(), lam=10, logistic",
        "a slip, ridge, lam=10",
    ],
)
def test_trust_does_not_favour_the_runs_that_miss_the_long_rows(kind):
    outcomes = coverage.long_run(*dict(coverage.long_rows())[kind])
    wrong, trusted, both = np.transpose([coverage.rates(outcomes, trials) for trials in (12, 20, 80)])
    assert wrong.max() > 0.1 and (both <= trusted / 6).all()


@pytest.mark.parametrize("kind", ["Pegasos, 3 steps", "Pegasos, a rare class"])
def test_nor_those_that_miss_a_step_of_pegasos_on_the_wrong_side(kind):
    outcomes = coverage.long_run(*coverage.hard_settings()[kind], samples=800)
    wrong, trusted, both = np.transpose([coverage.rates(outcomes, trials) for trials in (12, 48)])
    assert wrong.max() > 0.1 and (both <= trusted / 6).all()


@pytest.mark.parametrize(
    ("table", "kernel"),
    [("digits", ll.Polynomial()), ("digits", ll.Gaussian(10)), ("breast_cancer", ll.Gaussian(6))],
)
def test_long_rows_that_decide_nothing_raise_no_doubt(table, kernel):
    outcomes = coverage.long_run(
        ll.SVM(0.1, kernel), getattr(ll.data, table)().standardized(), 100, ll.hinge, 96
    )
    assert coverage.rates(outcomes, 12)[1] > 0.9


def test_the_caveat_on_long_rows_tells_the_order_of_the_trials_needed():
    A, D = ll.SVM(10, ll.Linear()), coverage.with_a_slip()
    asked = int(re.search(r"(\d+) trials or more", ll.measure_stability(A, D, m=40).caveat)[1])
    too_few, enough = (ll.measure_stability(A, D, 40, n, risk=False) for n in (asked // 2, 4 * asked))
    assert enough.reliable and not too_few.reliable


def test_it_takes_twenty_equal_changes():
    assert [bool(caveat(0.5 * (np.arange(320) < k).reshape(10, 32))) for k in (19, 20)] == [True, False]


def test_more_trials_lift_the_caveat():
    assert caveat(TREACHEROUS["rare"][:12]) and not caveat(TREACHEROUS["rare"][:1_000])


@pytest.mark.parametrize("changes", [np.zeros((50, 32)), np.ones((1, 1)), np.full((50, 32), np.nan)])
@pytest.mark.filterwarnings("error")
def test_no_spread_is_no_evidence(changes):
    assert "trials" in caveat(changes)
