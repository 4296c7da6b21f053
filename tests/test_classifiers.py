import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from sklearn.datasets import load_iris
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import lecture_lib as ll
from lecture_lib.fast import trials

X, y = ll.Moons().sample(60)
Z, y_Z = ll.Moons().sample(200, seed=1)
CUBIC = ll.Polynomial(3)
PAIRS = [
    (ll.SVMClassifier(0.1, CUBIC), ll.SVM(0.1, CUBIC)),
    (ll.PegasosClassifier(0.1, CUBIC, 200, True, 7), ll.Pegasos(0.1, CUBIC, 200, True, 7)),
    (ll.PegasosClassifier(steps=200, loss=ll.logistic), ll.Pegasos(0.01, steps=200, loss=ll.logistic)),
]
each_pair = pytest.mark.parametrize(("classifier", "A"), PAIRS, ids=["SVM", "Pegasos", "logistic"])


@parametrize_with_checks([ll.SVMClassifier(), ll.PegasosClassifier(steps=1000)])
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


@each_pair
def test_any_two_labels_give_the_wrapped_algorithms_predictor(classifier, A):
    g, names = A(X, y), np.array(["no", "yes"])
    fitted = pickle.loads(pickle.dumps(classifier)).fit(X, names[(y > 0).astype(int)])
    assert fitted.decision_function(Z).tolist() == g(Z).tolist()
    assert fitted.predict(Z).tolist() == names[(g(Z) > 0).astype(int)].tolist()


@each_pair
def test_experiments_treat_them_as_what_they_wrap(classifier, A, monkeypatch):
    calls, replace = [], trials.run_trials
    monkeypatch.setattr(trials, "run_trials", lambda *arguments: calls.append(1) or replace(*arguments))
    experiments = [
        lambda A: ll.replace_one(A, X, y, Z[:5], y_Z[:5]),
        lambda A: ll.measure_stability(A, ll.Moons(), m=20, trials=3),
    ]
    for experiment in experiments:
        expected, before = experiment(A), len(calls)
        got = experiment(classifier)
        assert len(calls) > before, "the fast path was not taken"
        assert np.array_equal(got.loss_change, expected.loss_change) and expected.distance.any()
        assert np.array_equal(got.distance, expected.distance)
    assert not hasattr(classifier, "predictor_")


def test_the_lab_draws_their_bound():
    ours, plain = (
        ll.stability_lab(algorithm=A, trials=2, replacements=2).numbers
        for A in (ll.SVMClassifier(0.5), ll.SVM(0.5))
    )
    assert ours["4B"] == pytest.approx(8 / ours["m"]) and np.array_equal(ours["mean"], plain["mean"])


def test_a_function_that_returns_one_gives_distances():
    got = ll.replace_one(lambda X, y: ll.SVMClassifier(0.1).fit(X, y > 0), X, y, Z[:5], y_Z[:5])
    assert got.distance == pytest.approx(ll.replace_one(ll.SVM(0.1), X, y, Z[:5], y_Z[:5]).distance, abs=1e-4)


@pytest.mark.filterwarnings("ignore:A gives the same predictor")
def test_a_subclass_is_measured_as_itself():
    class Stubborn(ll.SVMClassifier):
        def fit(self, *sample):
            return super().fit(X, y)

    assert ll.measure_stability(Stubborn(), ll.Moons(), m=20, trials=2, replacements=3).largest == 0


def test_a_search_over_a_pipeline_scores_each_setting_as_a_loop_does():
    grid = {"svmclassifier__lam": [0.01, 1], "svmclassifier__kernel__bandwidth": [0.05, 1]}
    search = GridSearchCV(make_pipeline(StandardScaler(), ll.SVMClassifier()), grid, cv=KFold(2)).fit(X, y)
    for setting, score in zip(
        search.cv_results_["params"], search.cv_results_["split1_test_score"], strict=True
    ):
        scaled = (X - X[:30].mean(axis=0)) / X[:30].std(axis=0)
        A = ll.SVM(setting["svmclassifier__lam"], ll.Gaussian(setting["svmclassifier__kernel__bandwidth"]))
        assert score == np.mean(A(scaled[:30], y[:30]).predict(scaled[30:]) == y[30:])
    assert len(set(search.cv_results_["mean_test_score"])) > 1


def test_a_kernels_settings_are_listed_and_nest():
    classifier = ll.SVMClassifier(kernel=ll.WithIntercept(ll.Gaussian()))
    assert classifier.set_params(kernel__kernel__bandwidth=0.2).kernel == ll.WithIntercept(ll.Gaussian(0.2))
    assert classifier.get_params()["kernel__kernel__bandwidth"] == 0.2
    classifier.set_params(kernel__kernel__degree=2, kernel__kernel=ll.Polynomial())
    assert classifier.set_params(**classifier.get_params()).kernel == ll.WithIntercept(ll.Polynomial(2))


@pytest.mark.parametrize("intercept", [False, True])
def test_a_linear_kernel_has_the_weights_that_liblinear_finds(intercept):
    ours = ll.SVMClassifier(0.1, ll.WithIntercept(ll.Linear()) if intercept else ll.Linear()).fit(X + 1, y)
    theirs = LinearSVC(C=1 / 6, loss="hinge", fit_intercept=intercept, tol=1e-10, max_iter=10**6).fit(
        X + 1, y
    )
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-5)
    assert ours.intercept_ == pytest.approx(np.atleast_1d(theirs.intercept_), abs=1e-5)
    assert not hasattr(ll.SVMClassifier().fit(X, y), "coef_") and not hasattr(ll.SVMClassifier(), "coef_")


def test_three_classes_need_one_against_the_rest():
    flowers, species = load_iris(return_X_y=True)
    with pytest.raises(ValueError, match="OneVsRestClassifier"):
        ll.SVMClassifier().fit(flowers, species)
    for classifier in (ll.SVMClassifier(), ll.PegasosClassifier(steps=1000)):
        model = OneVsRestClassifier(classifier).fit(flowers[::2], species[::2])
        assert model.score(flowers[1::2], species[1::2]) > 0.9


def test_scikit_learn_draws_the_scores():
    model = ll.SVMClassifier(0.1).fit(X, y)
    shown = DecisionBoundaryDisplay.from_estimator(model, X, grid_resolution=9, ax=Figure().add_subplot())
    grid = np.column_stack([shown.xx0.ravel(), shown.xx1.ravel()])
    assert shown.response.ravel() == pytest.approx(ll.SVM(0.1)(X, y)(grid))


def test_without_a_random_state_each_fit_draws_anew_but_an_experiment_does_not():
    classifier = ll.PegasosClassifier(steps=50, random_state=None)
    assert (
        classifier.fit(X, y).decision_function(Z).tolist()
        != classifier.fit(X, y).decision_function(Z).tolist()
    )
    assert ll.replace_one(classifier, X, y, X, y).loss_change == pytest.approx(0, abs=1e-12)


def test_bad_settings_get_their_remedy():
    with pytest.raises(ValueError, match="ll.Gaussian"):
        ll.SVMClassifier(kernel="rbf").fit(X, y)
    with pytest.raises(ValueError, match="gamma in Gaussian.*kernel__bandwidth"):
        ll.SVMClassifier().set_params(kernel__gamma=1)
    with pytest.raises(ValueError, match="5,000"):
        ll.measure_stability(ll.SVMClassifier(), ll.Moons(), m=5001)


def test_the_examples_of_the_manual_run():
    page = (Path(__file__).parents[1] / "docs" / "algorithms.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) >= 3
    pyplot.switch_backend("agg")
    names = {}
    exec("\n".join(examples), names)
    pyplot.close()
    assert names["search"].score(names["X_test"], names["y_test"]) > 0.75
    assert np.isfinite(names["e"].distance).all()
