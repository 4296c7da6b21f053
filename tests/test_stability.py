import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from scipy import stats

import lecture_lib as ll
from lecture_lib import pegasos, stability
from lecture_lib.fast.trials import run_trials
from lecture_lib.study import Study
from tests.benchmarks import coverage
from tests.references import qp_svm


def test_replace_one_is_the_definition():
    (X, y), (X_new, y_new), kernel = ll.Moons().sample(20), ll.Moons().sample(6, 1), ll.Gaussian(1.0)
    result = ll.replace_one(ll.SVM(0.05, kernel), X, y, X_new, y_new)
    before = qp_svm(kernel(X), y, 0.05)[0]
    for t in range(6):
        X_t, y_t = X.copy(), y.copy()
        X_t[t], y_t[t] = X_new[t], y_new[t]
        g = ll.SVM(0.05, kernel)(X_t, y_t)
        assert ll.objective(g, X_t, y_t, 0.05) == pytest.approx(qp_svm(kernel(X_t), y_t, 0.05)[1])
        after = g(X[[t]])[0]
        assert result.loss_change[t] == pytest.approx(
            ll.hinge(y[t] * after) - ll.hinge(y[t] * before[t]), abs=1e-6
        )
    assert result.distance.shape == (6,)


@pytest.mark.parametrize("A", [ll.SVM(0.05), ll.Pegasos(0.05, steps=30)], ids=["SVM", "Pegasos"])
def test_a_trial_takes_the_lectures_symbols_on_either_path(A):
    (X, y), (X_new, y_new), test_set = (ll.Moons().sample(m, seed=m) for m in (40, 3, 9))
    rows, h, expected = [17, 2, 39], A(X, y), []
    for t, x, label in zip(rows, X_new, y_new, strict=True):
        X_t, y_t = X.copy(), y.copy()
        X_t[t], y_t[t] = x, label
        expected.append(ll.logistic(y * A(X_t, y_t)(X))[t] - ll.logistic(y * h(X))[t])
    arguments = A, X.tolist(), y.tolist(), X_new, y_new, ll.logistic, rows, [test_set]
    for found in stability.run_trial(*arguments), *run_trials(*([argument] for argument in arguments)):
        assert found.loss_change == pytest.approx(expected, abs=1e-7) and np.any(expected)
        assert found.test_margins[0] == pytest.approx(test_set[1] * h(test_set[0]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"A": ll.SVMClassifier()}, "ll.replace_one"),
        ({"A": ll.SVM}, "such as ll.SVM"),
        ({"y": [0, 1]}, "-1 and"),
        ({"X_new": [[1.0]] * 3, "y_new": [1] * 3}, "at most 2"),
        ({"A": ll.SVM(1)([[1.0]], [1])}, "such as ll.SVM"),
        ({"A": lambda X, y: y @ X}, "returned ndarray, not a predictor"),
        ({"loss": "hinge"}, "loss=ll.hinge"),
        ({"loss": lambda margin: max(0, 1 - margin)}, "an array of margins"),
        ({"test_sets": [([[1.0]], [0])]}, "y_test must hold only"),
        ({"test_sets": ([[1.0]], [1])}, "list of pairs"),
        ({"rows": [True]}, "flatnonzero"),
        ({"rows": {1}}, "list of row numbers"),
        ({"rows": [[0], [0, 1]]}, "equal length"),
        ({"rows": [2]}, "from 0 to 1"),
        ({"rows": [0, 1]}, "one row for each"),
    ],
)
def test_a_trial_explains_a_wrong_argument(change, message):
    arguments = {"A": ll.SVM(1), "X": [[1.0], [2.0]], "y": [-1, 1], "X_new": [[3.0]], "y_new": [1]}
    with pytest.raises(ValueError, match=message):
        stability.run_trial(**arguments | change)


def test_a_trial_is_not_misled_by_an_algorithm_that_writes_to_its_sample():
    def doubling(X, y):
        X *= 2
        return lambda Z: Z @ (y @ X)

    (X, y), new = ll.Moons().sample(9), ll.Moons().sample(9, 1)
    got = stability.run_trial(doubling, X, y, *new).loss_change
    assert got.tolist() == ll.replace_one(doubling, *ll.Moons().sample(9), *new).loss_change.tolist()
    assert np.array_equal(X, ll.Moons().sample(9)[0])


def test_an_edit_to_the_code_that_students_read_reaches_every_experiment(monkeypatch):
    P = ll.Pegasos(0.1, steps=20)
    experiments = [
        lambda fast: (
            ll.replace_one(P, *ll.Moons().sample(9), *ll.Moons().sample(9, 1), fast=fast).loss_change
        ),
        lambda fast: ll.measure_stability(P, ll.Moons(), 9, 2, fast=fast).loss_change,
        lambda fast: ll.stability_lab(algorithm=P, trials=2, replacements=9, fast=fast).numbers["mean"],
    ]

    def never_fires(total, t, lam, loss=None):
        return total > 1e300

    def changes_nothing(X, y, *_):
        return X, y

    def idle_loop(X, y, lam, kernel, draws, loss=None):
        return draws < 0

    assert all(experiment(fast).any() for experiment in experiments for fast in (True, False))
    for function, edited, fast in [
        (pegasos.step_rule, never_fires, True),
        (pegasos.step_rule, never_fires, False),
        (pegasos.kernel_pegasos, idle_loop, False),
        (stability.replaced, changes_nothing, False),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(function, "__code__", edited.__code__)
            assert not any(experiment(fast).any() for experiment in experiments)


def test_a_score_of_0_on_paper_is_a_mistake():
    """Each category comes once with each label, so the minimiser is 0, whatever the order of its sums."""
    X, y = 0.3 * np.eye(3)[[0, 1, 2, 2, 1, 0]] + 0.1, np.array([1, 1, 1, -1, -1, -1])
    for kernel in ll.Linear(), ll.WithIntercept(ll.Linear()), ll.Polynomial(), ll.Gaussian():
        assert ll.zero_one(y * ll.SVM(0.01, kernel)(X, y)(X)).all()
    assert ll.SVM(1)([[0]], [1])([[6]]) == pytest.approx(np.exp(-72), rel=1e-6, abs=0)  # tiny, but no tie


def test_flipping_an_orthogonal_point_attains_2B():
    result = ll.replace_one(ll.SVM(2, ll.Linear()), 3 * np.eye(10), np.ones(10), 3 * np.eye(10)[:1], [-1])
    assert result.loss_change == pytest.approx([2 * 9 / 20])
    assert result.distance == pytest.approx([2 * 3 / 20])


@pytest.mark.parametrize(("lam", "sigma", "least"), [(1, 0.5, 0.9), (10, 0.5, 0.9), (0.1, 0.01, 0.99)])
def test_the_mean_nears_B_on_moons(lam, sigma, least):
    e = ll.measure_stability(ll.SVM(lam, ll.Gaussian(sigma)), ll.Moons(), m=100, trials=40)
    B = 1 / (100 * lam)
    assert least * B < e.mean and e.low <= B * (1 + 1e-9) and e.largest <= 2 * B * (1 + 1e-9)


def test_the_gap_is_the_stability():
    e = ll.measure_stability(ll.SVM(0.01), ll.data.iris().standardized(), m=15, trials=400)
    assert e.mean > 0.05
    assert abs(e.gap.mean - e.mean) < e.gap.half_width + e.half_width < e.mean / 2


def test_the_risk_on_a_dataset_is_exact():
    D = ll.Dataset([[1.0], [2.0], [3.0], [4.0]], [1, 1, 1, -1])
    e = ll.measure_stability(lambda X, y: lambda Z: np.ones(len(Z)), D, m=5, loss=ll.zero_one)
    assert (e.risk.low, e.risk.high, e.mean, e.largest) == (0.25, 0.25, 0, 0)


def test_the_interval_is_between_samples():
    e = ll.measure_stability(ll.SVM(0.01), ll.Moons(), m=30, trials=8)
    assert (e.low, e.high) == pytest.approx(
        stats.ttest_1samp(e.loss_change.mean(axis=1), 0).confidence_interval()
    )
    assert ll.measure_stability(ll.SVM(0.01), ll.Moons(), m=30, trials=1).high == np.inf


def test_a_known_stability():
    """Scoring with the mean label has ε = Var(y)/m under the hinge loss."""
    e = ll.measure_stability(coverage.mean_label, ll.CoinFlips(), 5, 150, risk=False)
    assert e.reliable and 0.15 < e.low < 1 / 5 < e.high < 0.25


def test_an_interval_that_rests_on_a_few_changes_says_so():
    rare = ll.measure_stability(ll.SVM(0.1, ll.Linear()), ll.Blobs(), trials=12, loss=ll.zero_one)
    assert not rare.reliable and "trials" in rare.caveat and rare.caveat in repr(rare)


def test_more_trials_lift_the_doubt():
    A = ll.SVM(0.1, ll.Linear())
    assert all(ll.measure_stability(A, ll.Blobs(), 100, 48, seed, risk=False).reliable for seed in range(4))


@pytest.mark.parametrize("options", [{}, {"trials": 12}])
def test_the_defaults_are_reliable(options):
    e = ll.measure_stability(ll.SVM(0.1), ll.Moons(), **options)
    assert e.reliable and e.caveat == "" and "trials" not in repr(e)


def test_rows_are_replaced_fairly_when_their_order_matters():
    def last_label(X, y):
        return lambda Z: np.full(len(Z), y[-1])

    e = ll.measure_stability(last_label, ll.CoinFlips(), 10, 300, replacements=2, risk=False)
    assert e.low < 1 / 10 < e.high and e.low > 0


def test_pegasos_gets_new_draws_in_each_trial():
    study = Study(ll.Pegasos(0.1, steps=5), ll.Moons(), 50)
    assert len({tuple(study.algorithm(trial).draws(50)) for trial in range(10)}) == 10


def test_a_process_pool_gives_the_same_numbers():
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        for A in ll.SVM(0.01), ll.Pegasos(0.01, steps=50), ll.LogisticRegression(0.1):
            serial, pooled = (ll.measure_stability(A, ll.Moons(), 6, 14, executor=e) for e in (None, pool))
            assert np.array_equal(serial.loss_change, pooled.loss_change)
            assert np.array_equal(serial.gap.values, pooled.gap.values)


SLOW_RUN = """
import time, lecture_lib as ll
def A(X, y):
    time.sleep(0.2)
    return lambda Z: Z[:, 0]
ll.measure_stability(A, ll.Moons(), m=10, trials=6, replacements=1, progress={})
"""


def test_a_long_run_shows_a_progress_bar_unless_told_not_to():
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    commands = ([sys.executable, "-c", SLOW_RUN.format(progress)] for progress in (True, False))
    with ThreadPoolExecutor() as pool:
        shown, hidden = pool.map(partial(subprocess.check_output, env=environment), commands)
    assert b"/6" in shown and hidden == b""
