import io
import itertools
import time
import tracemalloc
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import SGDClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import lecture_lib as ll

from . import usual


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def race(baseline, ours, rounds=3):
    """Median times. The two take turns, so that a change of load meets both."""
    return np.median([(seconds(baseline), seconds(ours)) for _ in range(rounds)], axis=0)


def report(label, baseline, ours):
    print(
        f"{label:34} baseline {baseline * 1e3:8.1f} ms   ours {ours * 1e3:7.1f} ms   {baseline / ours:5.1f}x"
    )
    return baseline / ours


def moons(m, replacements):
    return *ll.Moons().sample(m, seed=0), *ll.Moons().sample(replacements, seed=1)


def solver():
    """replace_one for SVM against a loop of SVC refits"""
    ratios = []
    for m, lam, sigma in itertools.product([50, 200, 500], [0.1, 0.01, 0.001, 0.0001], [0.2, 0.5, 2]):
        data = moons(m, min(m, 100))
        ours = partial(ll.replace_one, ll.SVM(lam, ll.Gaussian(sigma)), *data)
        times = race(partial(usual.svc_loss_changes, lam, sigma, *data), ours)
        ratios.append(report(f"m={m} lam={lam} sigma={sigma}", *times))
    print(f"geometric mean {np.exp(np.mean(np.log(ratios))):.1f}x, least {min(ratios):.1f}x")


def noisy_digits(m):
    """m pictures of 16 x 16 pixels, and their digits. Beyond 1,797 the pictures repeat, with new noise."""
    digits = load_digits()
    rows = np.arange(m) % len(digits.target)
    large = np.kron(digits.images[rows] / 16, np.ones((2, 2))).reshape(m, 256)
    return large + np.random.default_rng(0).normal(0, 0.1, large.shape), digits.target[rows]


def one_fit():
    """one fit of each classifier against scikit-learn's, and linear Pegasos against primal_pegasos"""
    X, digits = noisy_digits(1600)
    for task, y in ("0 against the rest", digits == 0), ("odd against even", digits % 2):
        for lam in 1e-3, 1e-5:
            theirs, ours = SVC(C=1 / (lam * 1600), gamma=1 / 32), ll.SVMClassifier(lam, ll.Gaussian(4))
            report(f"{task}, lam={lam}", *race(partial(theirs.fit, X, y), partial(ours.fit, X, y), 5))

    rng = np.random.default_rng(0)
    X = rng.normal(size=(8000, 65))
    y = np.where(X[:, 0] + X[:, 1] + rng.normal(size=8000) > 0, 1, -1)
    ours = partial(ll.PegasosClassifier(0.01, ll.Linear(), 96_000).fit, X, y)
    draws = ll.Pegasos(0.01, steps=96_000).draws(8000)
    theirs = SGDClassifier(alpha=0.01, fit_intercept=False, max_iter=12, tol=None)
    report("Pegasos, primal_pegasos", *race(partial(ll.primal_pegasos, X, y, 0.01, draws), ours, 5))
    report("Pegasos, SGDClassifier", *race(partial(theirs.fit, X, y), ours, 5))


def literal_pegasos(X, y, lam, sigma, draws):
    """Recomputes the kernel sum at every step, in NumPy."""
    signed_counts = np.zeros(len(y))
    for t, s in enumerate(draws, start=1):
        total = signed_counts @ np.exp(-((X - X[s]) ** 2).sum(axis=1) / (2 * sigma**2))
        if t == 1 or y[s] * total < lam * (t - 1):
            signed_counts[s] += y[s]
    return ll.Predictor(ll.Gaussian(sigma), X, signed_counts / (lam * len(draws)))


def pegasos():
    """100 coupled pairs at m = 200, T = 10,000 against the literal loop, which runs on S only once"""
    P, (X, y, X_new, y_new) = ll.Pegasos(0.01, ll.Gaussian(0.5), steps=10_000), moons(200, 100)
    literal, batched = [], []

    def baseline():
        h = literal_pegasos(X, y, P.lam, 0.5, P.draws(200))
        for t in range(100):
            X_t, y_t = X.copy(), y.copy()
            X_t[t], y_t[t] = X_new[t], y_new[t]
            h_t = literal_pegasos(X_t, y_t, P.lam, 0.5, P.draws(200))
            literal.extend(ll.hinge(y[t] * h_t(X[[t]])) - ll.hinge(y[t] * h(X[[t]])))

    report(
        "coupled runs",
        *race(baseline, lambda: batched.extend(ll.replace_one(P, X, y, X_new, y_new).loss_change), 1),
    )
    print(f"largest difference between the two results: {np.abs(np.subtract(literal, batched)).max():.1e}")
    time_and_memory("one run at m = 50,000", partial(P, *ll.Moons().sample(50_000)))


def pegasos_with_kept_rows(X, y, lam, sigma, draws):
    """The loop that one would write for speed. It keeps every kernel row, with no limit on memory."""
    counts, total, rows, squares = np.zeros(len(y), int), np.zeros(len(y)), {}, np.vecdot(X, X)
    for t, s in enumerate(draws, start=1):
        if t == 1 or y[s] * total[s] < lam * (t - 1):
            if s not in rows:
                rows[s] = np.exp((2 * (X @ X[s]) - squares - squares[s]) / (2 * sigma**2))
            total += y[s] * rows[s]
            counts[s] += 1
    return counts


def long_pegasos():
    """one run of 30,000 steps on 7,200 rows of 256 features, against a loop that keeps its kernel rows"""
    X, digits = noisy_digits(7200)
    for task, y, sigma in [
        ("0 against the rest", np.where(digits == 0, 1.0, -1.0), 4),
        ("odd against even", np.where(digits % 2, 1.0, -1.0), 4),
        ("odd against even", np.where(digits % 2, 1.0, -1.0), 1),
    ]:
        P = ll.Pegasos(1e-4, ll.Gaussian(sigma), steps=30_000)
        baseline = partial(pegasos_with_kept_rows, X, y, P.lam, sigma, P.draws(len(y)))
        report(f"{task}, sigma={sigma}", *race(baseline, partial(P, X, y), 5))
        counts = P.trajectory(X, y).counts(P.steps)
        print(f"    {np.count_nonzero(counts)} rows fire; counts that differ: {np.sum(counts != baseline())}")
        time_and_memory("    ours", partial(P, X, y))


def curve():
    """the lab's whole curve, drawn, against the usual notebook's single point, drawn"""
    plt.switch_backend("agg")
    lab, seeds = ll.stability_lab(), itertools.count(1)

    def baseline():
        usual.one_point().savefig(io.BytesIO(), format="png", bbox_inches="tight")
        plt.close()

    report("default settings, nothing cached", *race(baseline, lambda: lab.update(seed=next(seeds)), 7))


def time_and_memory(label, function):
    elapsed = seconds(function)
    tracemalloc.start()
    function()
    print(f"{label:48} {elapsed:6.1f} s   peak allocation {tracemalloc.get_traced_memory()[1] / 1e6:5.0f} MB")
    tracemalloc.stop()


def large():
    """replace_one for SVM at m = 5,000"""
    for lam, sigma, replacements in [
        (0.01, 0.5, 100),
        (0.0001, 0.2, 100),
        (0.0001, 0.02, 100),
        (0.01, 0.5, 5000),
    ]:
        run = partial(ll.replace_one, ll.SVM(lam, ll.Gaussian(sigma)), *moons(5000, replacements))
        time_and_memory(f"lam={lam} sigma={sigma}, {replacements} replacements", run)


def threads():
    """measure_stability as it comes, against the same with BLAS held to one thread from outside"""
    for m in (50, 200, 500):
        run = partial(ll.measure_stability, ll.SVM(0.01), ll.Moons(), m, progress=False)
        times = []
        for _ in range(7):
            with threadpool_limits(1):
                held = seconds(run)
            times.append((held, seconds(run)))
        report(f"m={m}", *np.median(times, axis=0))
