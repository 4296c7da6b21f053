import numpy as np
import pytest

import lecture_lib as ll
from lecture_lib.kernels import signed_gram
from lecture_lib.solver import dual
from tests.references import qp_svm


@pytest.mark.parametrize("lam", [1e-4, 10])
@pytest.mark.parametrize("sigma", [0.01, 1, 100])
def test_the_corners_of_the_sliders_with_and_without_the_first_guess(lam, sigma):
    X, y = ll.Moons().sample(120)
    kernel = ll.Gaussian(sigma)
    alpha, _ = dual.solve(signed_gram(kernel, X, y), np.full(120, 1 / (120 * lam)), np.zeros(120), lam, 1e-10)
    least = qp_svm(kernel(X), y, lam)[1]
    for g in ll.SVM(lam, kernel)(X, y), ll.Predictor(kernel, X, alpha * y):
        assert ll.objective(g, X, y, lam) == pytest.approx(least, abs=1e-8)


def test_the_gap_is_primal_less_dual():
    X, y = ll.Moons().sample(30)
    alpha = np.random.default_rng(0).uniform(0, 1 / 3, 30)
    g = ll.Predictor(ll.Gaussian(), X, alpha * y)
    expected = ll.objective(g, X, y, 0.1) - 0.1 * (alpha.sum() - g.norm() ** 2 / 2)
    assert 0.1 * dual.gap_terms(alpha, y * g(X) - 1, 1 / 3).sum() == pytest.approx(expected)


def test_a_start_a_hair_inside_the_limits():
    X, y = ll.Moons().sample(400)
    Q, upper = signed_gram(ll.Gaussian(), X, y), np.full(400, 0.25)
    start = np.clip(ll.SVM(0.01).solve(Q)[0], 1e-18, np.nextafter(0.25, 0))
    start[:3] = 0.1
    assert dual.solve(Q, upper, start, 0.01, 1e-10)[1] <= 1e-10


def test_an_indefinite_matrix_that_reaches_the_solver_is_blamed_on_the_kernel():
    with pytest.raises(ll.NotCertified, match="valid kernel"):
        dual.solve_positive(np.array([[1.0, 2.0], [2.0, 1.0]]), 0.0, np.ones(2))
