"""Exercises for lesson 09: an algorithm of your own, and the scores that it must return."""

import numpy as np

from ..checks import Array
from .exercise import Case, Exercise
from .inputs import scattered


def _nearest_mean_scores() -> Exercise:
    def nearest_mean_scores(X: Array, y: Array, Z: Array) -> Array:
        plus, minus = X[y > 0].mean(axis=0), X[y < 0].mean(axis=0)
        return ((Z - minus) ** 2).sum(axis=1) - ((Z - plus) ** 2).sum(axis=1)

    def cases() -> list[Case]:
        cases = [(np.array([[0.0], [2.0], [5.0]]), np.array([1.0, 1.0, -1.0]), np.array([[1.0], [4.0]]))]
        rng = np.random.default_rng(9)
        for m, d in ((5, 2), (8, 3), (20, 2)):
            y = np.where(np.arange(m) % 3 == 0, 1.0, -1.0)
            cases.append((rng.normal(size=(m, d)) + y[:, None], y, rng.normal(size=(4, d))))
        return [*cases, *((*scattered(25, seed), scattered(22, 2)[0]) for seed in (0, 1))]

    def squared(Z: Array, centre: Array) -> Array:
        return ((Z - centre) ** 2).sum(axis=1)

    return Exercise(
        nearest_mean_scores,
        cases,
        hints=[
            "X[y > 0] holds the rows of class +1, and .mean(axis=0) averages them into one point.",
            "((Z - centre) ** 2).sum(axis=1) gives the squared distance of each row of Z from a centre.",
        ],
        slips={
            "The sign is reversed. A point near the mean of class +1 is far from the other mean, "
            "and must get a positive score.": lambda X, y, Z: -nearest_mean_scores(X, y, Z),
            "These are distances. Square each one before you subtract.": lambda X, y, Z: (
                np.sqrt(squared(Z, X[y < 0].mean(axis=0))) - np.sqrt(squared(Z, X[y > 0].mean(axis=0)))
            ),
            "Without axis=0, mean() averages over the columns too, and gives a number, not a point.": (
                lambda X, y, Z: squared(Z, X[y < 0].mean()) - squared(Z, X[y > 0].mean())
            ),
            "These are the predicted classes. Return the scores themselves, without taking their sign.": (
                lambda X, y, Z: np.sign(nearest_mean_scores(X, y, Z))
            ),
        },
        praise="The terms in ‖x‖² cancel, so this is a linear classifier with an intercept.",
    )


def _scores_from_probabilities() -> Exercise:
    def scores_from_probabilities(P: Array) -> Array:
        return P[:, 1] - P[:, 0]

    def planted(P: Array) -> Array:
        return P[:, 1]

    def cases() -> list[Case]:
        chances = ([0.0, 0.5, 1.0], [0.9, 0.2], [0.35, 0.6, 0.05, 0.75], np.linspace(0, 1, 24))
        return [(np.column_stack([1 - np.array(p), p]),) for p in chances]

    return Exercise(
        scores_from_probabilities,
        cases,
        hints=[
            "The predicted class is the sign of the score. Which signs can a probability have?",
            "Find the straight line that takes a probability of 0 to −1, and a probability of 1 to +1.",
        ],
        slips={
            "The sign is right now, but the scores run from −1/2 to 1/2, so even a sure and right prediction "
            "has a hinge loss. Double them.": lambda P: P[:, 1] - 0.5,
            "The classes are swapped: column 0 belongs to the class −1.": lambda P: P[:, 0] - P[:, 1],
            "Column 0 is a probability too, so it is never negative either.": lambda P: P[:, 0],
            "That keeps only the class. Let the score grow evenly with the probability.": lambda P: np.sign(
                P[:, 1] - 0.5
            ),
        },
        planted=planted,
        praise="A probability is never negative, so the faulty scores never predicted −1.",
    )


nearest_mean_scores = _nearest_mean_scores()
scores_from_probabilities = _scores_from_probabilities()
