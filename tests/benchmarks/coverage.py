"""How often a measurement of ε is wrong, how often it is trusted, and how often it is both.

A run is wrong if the true ε is outside its 95% interval, and more than a tenth away from the estimate.
A setting is measured once, at length. Runs are then drawn from those samples with replacement, so the long
run's mean is exactly their true ε.
"""

from functools import partial
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

import lecture_lib as ll
from lecture_lib.study import Study, summarise

TRIALS = (12, 48, 192)


def mean_label(X, y):
    return lambda Z: np.full(len(Z), y.mean())


def nearest_neighbour(X, y):
    return lambda Z: y[cdist(Z, X).argmin(axis=1)]


def least_squares(X, y):
    w = np.linalg.lstsq(X, y)[0]
    return lambda Z: Z @ w


def ridge(X, y, lam=0.1):
    w = np.linalg.solve(X.T @ X / len(y) + lam * np.eye(X.shape[1]), y @ X / len(y))
    return lambda Z: Z @ w


def with_a_slip():
    """A table in which one value of 2,000 was typed without its decimal point."""
    X, y = ll.Moons().sample(1000)
    X[0, 0] = 100
    return ll.Dataset(X, y).standardized()


def hard_settings():
    """The default, and the worst of each kind that a search has found: A, D, m and the loss."""
    moons, lopsided, cancer = ll.Moons(), ll.CoinFlips(0.03), ll.data.breast_cancer().standardized()
    return {
        "default": (ll.SVM(0.1), moons, 100, ll.hinge),
        "lam = 0.01": (ll.SVM(0.01), moons, 100, ll.hinge),
        "lam = 0.0001": (ll.SVM(1e-4), moons, 100, ll.hinge),
        "rare mistakes": (ll.SVM(0.1, ll.Linear()), ll.Blobs(), 100, ll.zero_one),
        "nearly equal changes": (ll.SVM(0.1, ll.Gaussian(0.01)), moons, 100, ll.hinge),
        "changes in few samples": (ll.SVM(1e-4, ll.Gaussian(100)), moons, 100, ll.hinge),
        "a rare class": (ll.SVM(0.01, ll.Linear()), lopsided, 100, ll.hinge),
        "Pegasos, 3 steps": (ll.Pegasos(0.01, ll.Gaussian(0.05), 3), ll.Circles(), 50, ll.hinge),
        "Pegasos, a rare class": (ll.Pegasos(0.1, ll.Gaussian(100), 30), lopsided, 50, ll.hinge),
        "Pegasos, averaged": (ll.Pegasos(1, ll.Gaussian(0.05), 300, True), ll.Blobs(), 10, ll.logistic),
        "least squares at m = d": (least_squares, cancer, 30, ll.hinge),
        "nearest neighbour": (nearest_neighbour, moons, 50, ll.zero_one),
        "mean label": (mean_label, lopsided, 20, ll.hinge),
    }


def lab_settings():
    """What the lab's sliders reach on moons."""
    for lam, m, sigma in product([1e-4, 1e-3, 0.01, 0.1, 1], [20, 100], [0.1, 0.5, 2, 10]):
        yield f"lam={lam} m={m} sigma={sigma}", (ll.SVM(lam, ll.Gaussian(sigma)), ll.Moons(), m, ll.hinge)


def other_kernels():
    for lam, kernel in product([1e-3, 0.1], [ll.Linear(), ll.Polynomial(3)]):
        yield f"lam={lam} {kernel}", (ll.SVM(lam, kernel), ll.Moons(), 100, ll.hinge)


def long_rows():
    """Tables whose longest rows are far longer than most."""
    tables = {
        "breast cancer": ll.data.breast_cancer().standardized(),
        "digits": ll.data.digits().standardized(),
        "a slip": with_a_slip(),
    }
    for name, D in tables.items():
        for kernel, lam, loss in product([ll.Linear(), ll.Polynomial()], [0.1, 10], [ll.hinge, ll.logistic]):
            yield f"{name}, {kernel}, lam={lam}, {loss.__name__}", (ll.SVM(lam, kernel, 1e-7), D, 100, loss)
        yield f"{name}, Pegasos", (ll.Pegasos(0.1, ll.Polynomial(), 1000), D, 100, ll.hinge)
        for lam in 0.1, 10:
            yield f"{name}, ridge, lam={lam}", (partial(ridge, lam=lam), D, 100, ll.hinge)


def long_run(A, D, m, loss, samples=400):
    study = Study(A, D, m, 1, loss, risk=False)
    return [one for first in range(0, samples, 8) for one in study.run(range(first, first + 8))]


def rates(outcomes, trials, runs=200):
    """The shares of runs that are wrong, that are trusted, and that are both."""
    rng, epsilon, verdicts = np.random.default_rng(0), summarise(outcomes).mean, []
    for _ in range(runs):
        e = summarise([outcomes[i] for i in rng.integers(len(outcomes), size=trials)])
        wrong = abs(e.mean - epsilon) > max(e.half_width, abs(e.mean) / 10, 1e-12)
        verdicts.append((wrong, e.reliable, wrong and e.reliable))
    return np.mean(verdicts, axis=0)


def coverage():
    """.reliable in 40 of the lab's settings, and in 50 that are harder"""
    lab = dict(lab_settings())
    settings = lab | dict(other_kernels()) | hard_settings() | dict(long_rows())
    pools = {name: long_run(*setting, samples=800) for name, setting in settings.items()}
    for trials in TRIALS:
        table = {name: rates(outcomes, trials, runs=400) for name, outcomes in pools.items()}
        wrong, trusted, _ = np.mean([table[name] for name in lab], axis=0)
        print(f"{trials} trials. In the lab {trusted:.0%} of runs are trusted, and {wrong:.0%} are wrong.")
        print(f"    Wrong yet trusted, in the worst setting: {max(both for *_, both in table.values()):.1%}")
        for name, (_, trusted, both) in table.items():
            if both > max(trusted / 6, 0.01):
                print(f"    Over a sixth of the trusted are wrong, {both:.1%} of {trusted:.1%}: {name}")
