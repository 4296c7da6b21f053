from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lecture_lib as ll
from lecture_lib.fast import svm_batch
from lecture_lib.kernels import signed_gram
from lecture_lib.solver import dual
from lecture_lib.study import Study
from tests.references import qp_svm
from tests.strategies import datasets, kernels, lams, round_lams, seeded, tied_datasets


def assert_same_as_refitting(A, *data, within):
    fast, plain = ll.replace_one(A, *data), ll.replace_one(A, *data, fast=False)
    assert fast.loss_change == pytest.approx(plain.loss_change, abs=within)
    assert fast.distance == pytest.approx(plain.distance, abs=10 * within)


@seeded
@given(datasets(), kernels, lams, st.integers(1, 30))
def test_svm(D, kernel, lam, m):
    assert_same_as_refitting(ll.SVM(lam, kernel), *D.sample(m), *D.sample(min(m, 12), 1), within=1e-4)


@st.composite
def algorithms_with_ties(draw):
    lam = draw(round_lams)
    kernel = draw(
        st.sampled_from([ll.Linear(), ll.WithIntercept(ll.Linear()), ll.Polynomial(2), ll.Gaussian()])
    )
    steps, loss = draw(st.sampled_from([10, 100])), draw(st.sampled_from([ll.hinge, ll.hinge, ll.logistic]))
    pegasos = ll.Pegasos(lam, kernel, steps, average=draw(st.booleans()), loss=loss)
    return draw(st.sampled_from([ll.SVM(lam, kernel), pegasos]))


@settings(seeded, max_examples=200)
@given(tied_datasets(), algorithms_with_ties(), st.integers(2, 20), st.sampled_from([ll.hinge, ll.zero_one]))
def test_ties_fall_the_same_way(D, A, m, loss):
    assert_same_as_refitting(A, *D.sample(m), *D.sample(min(m, 8), 1), loss, within=1e-6)


@seeded
@given(tied_datasets() | datasets(), algorithms_with_ties(), st.sampled_from([ll.hinge, ll.zero_one]))
def test_replacing_a_row_by_itself_changes_nothing(D, A, loss):
    assert not ll.replace_one(A, *D.sample(15), *D.sample(15), loss).loss_change.any()


@pytest.mark.parametrize("A", [ll.SVM(0.01), ll.Pegasos(0.01, steps=100)], ids=repr)
def test_a_trial_depends_only_on_its_own_number(A):
    fast, plain = (Study(A, ll.CoinFlips(), m=30, replacements=8, fast=fast) for fast in (True, False))
    (defined,) = plain.run(range(3, 4))
    assert defined.loss_change.any()
    for trial in fast.run(range(5))[3], *fast.run(range(3, 4)):
        assert np.hstack(trial[:4]) == pytest.approx(np.hstack(defined[:4]), abs=1e-6)


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize("kernel", [ll.Linear(), ll.Gaussian(0.01), ll.Gaussian(0.5)])
@pytest.mark.parametrize("steps", [1, 300])
def test_pegasos(average, kernel, steps):
    P = ll.Pegasos(0.0317, kernel, steps, average, seed=5)
    assert_same_as_refitting(P, *ll.Moons().sample(20), *ll.Moons().sample(9, 1), within=1e-7)


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize(("m", "steps"), [(2_001, 4_000), (20_000, 300)])
def test_pegasos_on_a_large_sample(m, steps, average):
    P, (X, y) = ll.Pegasos(0.0317, steps=steps, average=average, seed=45), ll.Moons().sample(m)
    assert ll.replace_one(P, X, y, X[:3], -y[:3]).distance.any()
    assert_same_as_refitting(P, X, y, X[:3], -y[:3], within=1e-7)


@dataclass(frozen=True)
class Counting(ll.Gaussian):
    sizes: list = field(default_factory=list)

    def gram(self, X, Z):
        self.sizes.append(len(X) * len(Z))
        return super().gram(X, Z)


@pytest.mark.parametrize("m", [1_000, 2_001, 10_000])
def test_pegasos_shares_kernel_values_between_its_runs_at_any_m(m):
    P = ll.Pegasos(0.01, Counting(), steps=2_000)
    ll.replace_one(P, *ll.Moons().sample(m), *ll.Moons().sample(32, 1))
    assert sum(P.kernel.sizes) < 1.2 * min(m, P.steps) ** 2


@pytest.mark.parametrize("A", [ll.SVM(0.1), ll.Pegasos(0.0317, steps=40)])
def test_more_replacements_than_are_solved_at_once(A):
    assert_same_as_refitting(A, *ll.Moons().sample(135), *ll.Moons().sample(135, 1), within=1e-7)


@pytest.mark.parametrize("A", [ll.SVM(0.01), ll.Pegasos(0.0317, steps=100)])
def test_a_sample_in_company_comes_out_as_it_does_alone(A):
    in_company, alone = (ll.measure_stability(A, ll.Moons(), 200, trials) for trials in (5, 1))
    assert np.allclose(in_company.loss_change[:1], alone.loss_change)
    assert np.allclose(in_company.distance[:1], alone.distance)


def test_where_the_batchs_candidates_are_wrong_the_certificate_catches_them():
    A, D = ll.SVM(1e-4, ll.Gaussian(30)), ll.CoinFlips()  # the Gram matrix is all but singular
    assert_same_as_refitting(A, *D.sample(40), *D.sample(20, 1), within=1e-6)


@pytest.mark.parametrize(("lam", "sigma"), [(0.01, 0.5), (1e-4, 0.2), (1e-4, 2)])
def test_elsewhere_the_candidates_are_minimisers_already(lam, sigma):
    """Or the plain solver would mend them all: rightly, but slowly."""
    m, r, kernel = 100, 20, ll.Gaussian(sigma)
    X, y = ll.Moons().sample(m + r)
    Q, start = signed_gram(kernel, X, y), np.zeros(m + r)
    start[:m] = ll.SVM(lam, kernel)(X[:m], y[:m]).coefficients * y[:m]
    (candidates,) = svm_batch.replace(Q[None], start[None], np.arange(r), 1 / (lam * m), enough=1e-10)
    for t, alpha in enumerate(candidates):
        rows = [*range(t), m + t, *range(t + 1, m)]
        _, least = qp_svm(kernel(X[rows]), y[rows], lam)
        g = ll.Predictor(kernel, X, alpha * y)
        assert ll.objective(g, X[rows], y[rows], lam) == pytest.approx(least, abs=1e-7)


def test_wrong_candidates_are_caught_by_the_certificate(monkeypatch):
    replace = svm_batch.replace
    monkeypatch.setattr(svm_batch, "replace", lambda *given, **named: 0.99 * replace(*given, **named))
    assert_same_as_refitting(ll.SVM(0.01), *ll.Moons().sample(40), *ll.Moons().sample(20, 1), within=1e-7)


@pytest.mark.parametrize(("lam", "sigma"), [(0.01, 0.5), (1e-4, 0.2), (1e-4, 2)])
def test_the_batch_needs_no_help_from_the_plain_solver(lam, sigma, monkeypatch):
    calls, solve = [], dual.solve
    monkeypatch.setattr(dual, "solve", lambda *arguments: calls.append(1) or solve(*arguments))
    ll.replace_one(ll.SVM(lam, ll.Gaussian(sigma)), *ll.Moons().sample(150), *ll.Moons().sample(100, 1))
    assert len(calls) == 1  # for S itself
