import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern
from sklearn.metrics import pairwise
from sklearn.model_selection import GridSearchCV

import lecture_lib as ll

X, y = ll.Moons().sample(40)
LARGE = ll.Moons().sample(2_000)
USES = {
    "SVM": lambda k: ll.SVM(0.1, k)(X, y),
    "logistic regression": lambda k: ll.LogisticRegression(0.1, k)(X, y),
    "Pegasos": lambda k: ll.Pegasos(0.1, k, steps=300)(X, y),
    "plain Pegasos": lambda k: ll.Pegasos(0.1, k, steps=300, fast=False)(X, y),
    "a study of the SVM": lambda k: ll.measure_stability(ll.SVM(0.1, k), ll.Moons(), 20, 2),
    "a study of Pegasos": lambda k: ll.measure_stability(ll.Pegasos(0.1, k, 300), ll.Moons(), 20, 2),
    "a large sample": lambda k: ll.replace_one(ll.Pegasos(0.1, k, 4_000), *LARGE, X[:1], y[:1]),
}


def subclass(function, diagonal=math.inf):
    class Own(ll.Kernel):
        def gram(self, X, Z):
            return function(X, Z)

        def largest_diagonal(self, radius):
            return diagonal

    return Own()


NO_KERNELS = {
    "no minus": (lambda X, Z: np.exp(cdist(X, Z, "sqeuclidean") / 2), "positive semi"),
    "a distance": (cdist, "positive semi"),
    "minus a kernel": (lambda X, Z: -X @ Z.T, "positive semi"),
    "a sigmoid": (lambda X, Z: np.tanh(3 * X @ Z.T + 1), "positive semi"),
    "inside an intercept": (ll.WithIntercept(cdist), "positive semi"),
    "a subclass": (subclass(cdist), "^Own is no kernel.*positive semi"),
    "one-sided": (lambda X, Z: np.exp(-cdist(X, Z + 0.3)), r"differs from k\(z, x\)"),
    "scaled by its input": (lambda X, Z: np.exp(-cdist(X, Z) / (1 + X.var())), "other points"),
    "a wrong L": (subclass(lambda X, Z: 1 + X @ Z.T, diagonal=1), "largest_diagonal says 1"),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("kind", NO_KERNELS)
def test_what_is_plainly_no_kernel_is_refused(kind, use):
    kernel, cause = NO_KERNELS[kind]
    with pytest.raises(ValueError, match=cause):
        USES[use](kernel)


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_lost_minus_is_named_when_it_overflows():
    with pytest.raises(ValueError, match="minus sign"):
        ll.SVM(0.1, NO_KERNELS["no minus"][0])(100 * X, y)


@pytest.mark.parametrize(
    "kernel",
    [
        pairwise.chi2_kernel,
        pairwise.cosine_similarity,
        pairwise.linear_kernel,
        pairwise.polynomial_kernel,
        RBF(300),
        Matern() + DotProduct(),
        lambda X, Z: pairwise.rbf_kernel(np.float32(X), np.float32(Z), gamma=0.01),
        lambda X, Z: np.float32(X) @ np.float32(Z).T,
    ],
)
def test_true_kernels_pass_even_if_singular_or_in_single_precision(kernel):
    points = np.abs(LARGE[0][:300]).round(1)
    points[0] = 0
    g = ll.Pegasos(0.1, kernel, steps=3_000)(points, LARGE[1][:300])
    assert g(points) == pytest.approx(kernel(points, points) @ g.coefficients, abs=1e-4)


def test_a_kernel_that_wants_writable_arrays_works_on_a_dataset():
    shares = np.random.default_rng(0).dirichlet(np.ones(4), 60)
    D, A = ll.Dataset(shares, np.where(shares[:, 0] > shares[:, 1], 1, -1)), ll.SVM(0.1, pairwise.chi2_kernel)
    fast, plain = (ll.measure_stability(A, D, m=20, trials=2, fast=fast) for fast in (True, False))
    assert fast.mean == pytest.approx(plain.mean) and fast.mean > 0


def in_place(X, Z):
    X *= 2
    Z *= 2
    return np.exp(-cdist(X, Z, "sqeuclidean") / 2)


@dataclass(frozen=True)
class InPlace(ll.Gaussian):
    def gram(self, X, Z):
        return in_place(X, Z)


@pytest.mark.parametrize("kernel", [in_place, subclass(in_place), InPlace()])
@pytest.mark.parametrize("algorithm", [ll.SVM, partial(ll.Pegasos, steps=300)], ids=["SVM", "Pegasos"])
def test_a_kernel_cannot_change_the_points(algorithm, kernel):
    mine = X.copy()
    assert algorithm(0.1, kernel)(mine, y)(mine) == pytest.approx(algorithm(0.1, ll.Gaussian(0.5))(X, y)(X))
    assert ll.WithIntercept(kernel)(mine) == pytest.approx(ll.Gaussian(0.5)(X) + 1)
    assert np.array_equal(mine, X)


@pytest.mark.parametrize("kernel", [RBF(), RBF() + 2 * Matern(), ll.WithIntercept(RBF())], ids=str)
def test_every_listed_setting_can_be_set(kernel):
    before = repr(kernel), ll.SVMClassifier(kernel=kernel).get_params()
    scales = [name for name in before[1] if name.endswith("length_scale")]
    for name, value in before[1].items():
        value = 7.0 if name in scales else value
        assert ll.SVMClassifier(kernel=kernel).set_params(**{name: value}).get_params()[name] == value
    assert scales and ll.SVMClassifier(kernel=kernel).get_params() == before[1] and repr(kernel) == before[0]


def test_a_search_over_scikit_learns_kernel_scores_as_one_over_ours():
    theirs, ours = (
        GridSearchCV(ll.SVMClassifier(kernel=kernel), {name: [0.5, 50.0]}, cv=2).fit(X, y).cv_results_
        for kernel, name in ((RBF(), "kernel__length_scale"), (ll.Gaussian(), "kernel__bandwidth"))
    )
    assert theirs["mean_test_score"].tolist() == ours["mean_test_score"].tolist()
    assert len(set(ours["mean_test_score"])) == 2
