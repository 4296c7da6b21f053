import tracemalloc

import numpy as np
import pytest

import lecture_lib as ll

A, P, D = ll.SVM(0.1), ll.Pegasos(0.1), ll.Moons()
X, y = D.sample(20_000)
WIDE = ll.Dataset(np.ones((2, 1_000)), [1, -1])
WIDEST = ll.Dataset(np.ones((2, 150_000)), [1, -1], columns=[""] * 150_000)
TOO_LARGE = {
    "m is 1000000000,.*10,000,000": lambda: D.sample(10**9),
    "m is 2000000000": lambda: P.draws(2 * 10**9),
    "m is 3000000000": lambda: ll.measure_stability(P, D, m=3 * 10**9),
    "m is 5001.*Pegasos": lambda: ll.measure_stability(A, D, m=5_001),
    "steps is 1000000000": lambda: ll.Pegasos(0.1, steps=10**9),
    "steps is 2000000000": lambda: P(X, y, draws=range(2 * 10**9)),
    "trials is 1000000000": lambda: ll.measure_stability(A, D, trials=10**9),
    "degree is 1000000000": lambda: ll.Polynomial(10**9),
    "m x features": lambda: WIDE.sample(10**6),
    "m x features is 2,000 x 150,000": lambda: WIDEST.sample(2_000),
    "rows of X x rows of Z": lambda: ll.Linear()(X),
    "steps x features": lambda: ll.primal_pegasos(WIDE.X, WIDE.y, 0.1, np.zeros(300_000)),
    "trials x m ": lambda: ll.measure_stability(P, D, m=10**6, trials=10**4),
    "trials x steps": lambda: ll.measure_stability(ll.Pegasos(0.1, steps=10**7), D, trials=10**3),
    "trials x replacements": lambda: ll.measure_stability(A, D, trials=10**6, replacements=100),
}


@pytest.mark.parametrize("message", TOO_LARGE)
def test_a_size_past_its_limit_is_refused_before_it_takes_memory(message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            TOO_LARGE[message]()
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("explorer", "settings", "message"),
    [
        ("stability_lab", {"trials": 10**6, "replacements": 100}, "trials x replacements"),
        ("stability_lab", {"trials": 200_000, "pegasos_steps": 10_000}, "trials x steps"),
        ("stability_lab", {"trials": 200_000, "algorithm": P}, "trials x steps"),
        ("pegasos_stability", {"trials": 10**6}, "trials x steps"),
    ],
)
def test_an_explorer_refuses_before_its_first_trial(explorer, settings, message, monkeypatch):
    monkeypatch.setattr("lecture_lib.study.Study.run", lambda *_: pytest.fail("it began"))
    with pytest.raises(ValueError, match=message):
        getattr(ll.widgets, explorer)(**settings)


def test_a_run_of_pegasos_that_would_never_end_is_refused():
    with pytest.raises(ValueError, match="steps x rows drawn"):
        ll.replace_one(ll.Pegasos(0.1, steps=6 * 10**6), X, y, X[:1], y[:1])


def test_primal_pegasos_computes_no_kernel_values_and_has_no_limit_on_them(monkeypatch):
    monkeypatch.setattr("lecture_lib.limits.MOST_KERNEL_VALUES", 10)
    assert ll.primal_pegasos(X, y, 0.1, range(20)).shape == (21, 2)


def test_sizes_that_cost_nothing_have_no_limit():
    assert ll.bounds.stability(1, 1, 10**12) == pytest.approx(4e-12)
    assert ll.measure_stability(A, D, m=5, trials=2, replacements=10**9).loss_change.shape == (2, 5)
