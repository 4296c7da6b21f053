"""A score has the sign of its exact sum, and a sum that is 0 on paper stays 0."""

from collections import defaultdict
from decimal import MIN_EMIN, Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

import lecture_lib as ll
from tests.strategies import datasets, seeded, tied_datasets

bandwidths = st.sampled_from([1e-5, 1e-3, 0.01, 0.05, 1.0, 1e6])


def exact_sign(g, z, bandwidth):
    """On the decimals as they are written. Terms at one distance are added first, as fractions."""
    at_distance = defaultdict(Fraction)
    for x, c in zip(g.centres, g.coefficients, strict=True):
        square = sum((Fraction(str(a)) - Fraction(str(b))) ** 2 for a, b in zip(x, z, strict=True))
        at_distance[square / (2 * Fraction(str(bandwidth)) ** 2)] += Fraction(str(c))
    with localcontext(prec=60, Emin=MIN_EMIN):
        terms = [
            Decimal(c.numerator) / c.denominator * (-Decimal(e.numerator) / e.denominator).exp()
            for e, c in at_distance.items()
        ]
        return int(sum(terms).compare(0))


@settings(seeded, max_examples=150)
@given(tied_datasets() | datasets(), bandwidths, st.booleans(), st.integers(0, 99))
def test_the_sign_is_that_of_exact_arithmetic(D, bandwidth, balanced, seed):
    rng = np.random.default_rng(seed)
    c = np.resize([0.1, -0.1], 12) if balanced else rng.choice([-0.3, -0.1, 0, 0.1, 0.2], 12)
    X, Z = D.sample(12, seed)[0], np.vstack([D.sample(6, seed + 1)[0], np.zeros_like(D.X[:1])])
    g = ll.Predictor(ll.Gaussian(bandwidth), X, c)
    if bandwidth < 1e6 or len(set(D.X.ravel())) > 25:  # on a lattice, the first order can cancel as well
        assert np.sign(g(Z)).tolist() == [exact_sign(g, z, bandwidth) for z in Z]


@pytest.mark.parametrize("bandwidth", [1e-300, 1e-8, 0.01, 0.5, 1e7])
@pytest.mark.parametrize("wrap", [lambda k: k, ll.WithIntercept], ids=["alone", "with an intercept of 0"])
def test_halfway_is_a_tie_and_either_side_is_not(bandwidth, wrap):
    g = ll.Predictor(wrap(ll.Gaussian(bandwidth)), [[0.1], [0.7], [0.3], [0.3]], [0.3, -0.1 - 0.2, 5, -5])
    assert np.sign(g([[0.4], [0.39], [0.41], [0.3], [-900], [900]])).tolist() == [0, 1, -1, 1, 1, -1]


def test_a_tiny_score_keeps_its_size_as_far_as_floats_go():
    g = ll.Predictor(ll.Gaussian(1), [[0.0]], [-2])
    assert g([[14], [20], [30]]) == pytest.approx(-2 * np.exp([-98, -200, -450]), rel=1e-12, abs=0)
    assert g([[1000]]) == -np.finfo(float).tiny


def test_a_subclass_keeps_the_signs_unless_it_has_a_formula_of_its_own():
    class Renamed(ll.Gaussian):
        pass

    class Truncated(ll.Gaussian):
        def gram(self, X, Z):
            return super().gram(X, Z).round(9)

    assert [np.sign(ll.Predictor(k(), [[0.0]], [1])([[99]])[0]) for k in (Renamed, Truncated)] == [1, 0]


def test_a_tiny_coefficient_does_not_hide_a_farther_bump():
    assert ll.Predictor(ll.Gaussian(1), [[20.0], [30.0]], [1e-200, -1])([[0]]) < 0


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize("algorithm", [ll.SVM, ll.LogisticRegression, ll.Pegasos])
def test_the_narrowest_bumps_make_the_mistakes_of_the_nearest_neighbour(algorithm, fast):
    data = *ll.Moons().sample(40), *ll.Moons().sample(20, 1), ll.zero_one
    expected = ll.replace_one(KNeighborsClassifier(1), *data).loss_change
    got = ll.replace_one(algorithm(0.1, ll.Gaussian(1e-4)), *data, fast=fast).loss_change
    assert got.tolist() == expected.tolist() and 0 < got.mean() < 0.5


@settings(seeded, max_examples=100)
@given(tied_datasets() | datasets(), bandwidths, st.booleans(), st.booleans())
def test_both_paths_give_the_same_signs(D, bandwidth, intercept, exact):
    kernel = ll.WithIntercept(ll.Gaussian(bandwidth)) if intercept else ll.Gaussian(bandwidth)
    A = ll.SVM(2, kernel) if exact else ll.Pegasos(0.1, kernel, steps=60)
    data = *D.sample(14), *D.sample(8, 1), ll.zero_one
    assert (
        ll.replace_one(A, *data).loss_change.tolist()
        == ll.replace_one(A, *data, fast=False).loss_change.tolist()
    )


@pytest.mark.filterwarnings("error")
def test_on_unscaled_data_the_classifier_still_takes_sides():
    D = ll.data.breast_cancer()
    ours, nearest = (C.fit(D.X[:300], D.y[:300]) for C in (ll.SVMClassifier(), KNeighborsClassifier(1)))
    assert ours.predict(D.X[300:]).tolist() == nearest.predict(D.X[300:]).tolist()
