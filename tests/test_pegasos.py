import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecture_lib as ll
from lecture_lib import pegasos
from tests.references import pegasos_recursion
from tests.strategies import round_lams, seeded, tied_datasets

X, y = ll.Moons().sample(25)
DRAWS = np.random.default_rng(1).integers(25, size=200)


@pytest.mark.parametrize("kernel", [ll.Linear(), ll.Polynomial(), ll.Gaussian(0.5)])
@pytest.mark.parametrize("lam", [0.003, 0.7])
def test_the_closed_form_is_the_literal_recursion(kernel, lam):
    iterates = pegasos_recursion(kernel(X), y, lam, DRAWS)
    run = ll.Pegasos(lam, kernel).trajectory(X, y, DRAWS)
    assert np.allclose([run.after(t).coefficients for t in range(201)], iterates)
    assert run.counts(200) * y / (lam * 200) == pytest.approx(iterates[-1])
    for T in (1, 2, 200):
        assert ll.Pegasos(lam, kernel, T)(X, y, DRAWS[:T]).coefficients == pytest.approx(iterates[T])
        averaged = ll.Pegasos(lam, kernel, T, average=True)(X, y, DRAWS[:T])
        assert averaged.coefficients == pytest.approx(iterates[:T].mean(axis=0))


def test_primal_and_kernel_versions_agree_at_every_step():
    run = ll.Pegasos(0.05, ll.Polynomial(1, 0)).trajectory(X, y, DRAWS)
    assert np.allclose([run.after(t)(np.eye(2)) for t in range(201)], ll.primal_pegasos(X, y, 0.05, DRAWS))


@seeded
@given(tied_datasets(), round_lams, st.booleans())
def test_ties_fall_as_in_exact_arithmetic(D, lam, intercept):
    """The literal recursion, on the decimals as they are written."""
    X, y, draws = *D.sample(12), DRAWS[:80] % 12
    signed = [
        [Fraction(str(v)) * int(label) for v in (*x, int(intercept))] for x, label in zip(X, y, strict=True)
    ]
    w, fired = np.zeros(X.shape[1] + 1, dtype=object), []
    for t, yx in enumerate(np.array(signed)[draws], start=1):
        fired.append(w @ yx < 1)
        w = (1 - Fraction(1, t)) * w + fired[-1] * yx / (Fraction(str(lam)) * t)
    kernel = ll.WithIntercept(ll.Linear()) if intercept else ll.Linear()
    assert ll.Pegasos(lam, kernel).trajectory(X, y, draws).fired.tolist() == fired
    assert pegasos.kernel_pegasos(X, y, lam, kernel, draws).tolist() == fired


@pytest.mark.parametrize("kernel", [ll.Linear(), ll.Gaussian(0.5)])
def test_the_logistic_loss_follows_its_gradient_to_its_minimiser(kernel):
    K, g = kernel(X), np.zeros(25)
    for t, s in enumerate(DRAWS, start=1):
        g = (1 - 1 / t) * g + np.eye(25)[s] * y[s] / (1 + np.exp(y[s] * K[s] @ g)) / (0.1 * t)
    P = ll.Pegasos(0.1, kernel, steps=20_000, loss=ll.logistic)
    assert P(X, y, DRAWS).coefficients == pytest.approx(g)
    assert (
        P(X, y).distance(ll.LogisticRegression(0.1, kernel)(X, y))
        < 0.05
        < P(X, y).distance(ll.SVM(0.1, kernel)(X, y))
    )
    assert eval(repr(P), vars(ll)) == P


def test_the_linear_kernel_is_not_evaluated_step_by_step(monkeypatch):
    sizes, gram = [], ll.Linear.gram
    monkeypatch.setattr(ll.Linear, "gram", lambda k, X, Z: sizes.append(len(X) * len(Z)) or gram(k, X, Z))
    for kernel in ll.Linear(), ll.WithIntercept(ll.Linear()):
        ll.Pegasos(0.01, kernel)(X, y)
    assert sum(sizes) < len(X)


def test_draws_may_come_from_a_column_of_python_integers():
    P = ll.Pegasos(0.1)
    assert P(X, y, DRAWS.astype(object)).distance(P(X, y, DRAWS)) == 0


def test_the_seed_decides_the_run():
    first, again, other = (ll.Pegasos(0.1, steps=50, seed=seed)(X, y) for seed in (3, 3, 4))
    assert first.distance(again) == 0 < first.distance(other)


def test_it_approaches_the_exact_minimiser():
    assert ll.Pegasos(0.1, steps=20_000)(X, y).distance(ll.SVM(0.1)(X, y)) < 0.1


@pytest.mark.parametrize(
    ("lam", "kernel", "scale"),
    [(0.1, ll.Polynomial(9), 1e40), (0.1, ll.Linear(), 1e153), (1e-320, ll.Linear(), 1)],
    ids=["kernel values", "their sum", "the step size"],
)
def test_overflow_is_an_error(lam, kernel, scale):
    P, huge = ll.Pegasos(lam, kernel, steps=200), scale * X
    runs = [lambda: P(huge, y), lambda: ll.replace_one(P, huge, y, huge[:2], y[:2])]
    if kernel == ll.Linear():
        runs.append(lambda: ll.primal_pegasos(huge, y, lam, DRAWS))
    for run in runs:
        with pytest.raises(ValueError, match="overflows.*Standardise"):
            run()


def test_a_large_sample_needs_no_square_matrix():
    large = ll.Moons().sample(50_000)
    tracemalloc.start()
    P = ll.Pegasos(0.01, steps=300)
    P(*large)(large[0])
    ll.replace_one(P, *large, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
