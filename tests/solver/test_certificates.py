"""What is certified holds in exact arithmetic, and what is well scaled is certified."""

import itertools

import numpy as np
import pytest

import lecture_lib as ll
from tests.benchmarks.certificates import certified_errors

both_solvers = pytest.mark.parametrize("algorithm", [ll.SVM, ll.LogisticRegression])
INCOMES, LABELS = np.array([[43, 23000], [28, 40000], [58, 41000], [57, 39000]]), np.array([1, -1, 1, -1])


@pytest.mark.parametrize(("algorithm", "problems"), [(ll.SVM, 50), (ll.LogisticRegression, 12)])
def test_badly_scaled_problems_are_solved_rightly_or_refused(algorithm, problems):
    errors = certified_errors(algorithm, range(problems))
    assert problems / 3 < len(errors) < problems
    assert errors.max() < 1e-4


def test_a_gap_of_0_that_rests_on_rounding_error_is_no_certificate():
    with pytest.raises(ll.NotCertified, match="Standardise"):
        ll.SVM(0.1, ll.Polynomial(3))(INCOMES, LABELS)


def test_a_neighbour_needs_a_certificate_of_its_own():
    """With one label the problem is easy. With both, its margins are sums of 1e19 that cancel."""
    A, X = ll.SVM(0.1, ll.Linear()), [[1e9], [2e9]]
    assert A(X, [1, 1])(X) == pytest.approx([1, 2])
    with pytest.raises(ll.NotCertified, match="Standardise"):
        ll.replace_one(A, X, [1, 1], [[3e9]], [-1])


@pytest.mark.parametrize("scale", [1e4, 1e7, 1e10])
def test_a_tiny_objective_does_not_pass_for_the_least(scale):
    """On separable data the SVM has the widest margin at any large scale, though every F_S is near 0."""
    D, A = ll.Blobs(spread=0.6), ll.SVM(1e-4, ll.Linear())
    (X, y), (X_new, y_new) = D.sample(12), D.sample(12, 1)
    expected = ll.replace_one(A, X, y, X_new, y_new).loss_change
    assert expected.any()
    assert ll.replace_one(A, scale * X, y, scale * X_new, y_new).loss_change == pytest.approx(
        expected, abs=1e-5
    )


@both_solvers
@pytest.mark.parametrize(("kernel", "scale"), [(ll.Polynomial(5), 1e4), (ll.Linear(), 1e153)])
@pytest.mark.filterwarnings("error")
def test_huge_values_are_blamed_on_the_data(algorithm, kernel, scale):
    X, y = ll.CoinFlips().sample(30)
    with pytest.raises(ll.NotCertified, match="Standardise"):
        algorithm(1e-4, kernel)(scale * X, y)


@both_solvers
@pytest.mark.parametrize("table", [ll.data.iris, ll.data.breast_cancer, ll.data.digits])
def test_standardised_tables_are_certified_with_every_kernel(algorithm, table):
    X, y = table().standardized().sample(60)
    kernels = ll.WithIntercept(ll.Linear()), ll.Polynomial(3), ll.Gaussian(0.01), ll.Gaussian(1000)
    for kernel, lam in itertools.product(kernels, [1e-4, 10]):
        assert algorithm(lam, kernel)(X, y).duality_gap <= 1e-10
