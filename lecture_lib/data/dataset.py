"""A table of labelled rows, taken as a distribution."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..checks import Array, Rows
from .distributions import Distribution

WIDE_RATIO = 20  # between the sizes of two columns; above it, the summary mentions scaling
LONG_RATIO = 5  # between the longest row and nine in ten of them; above it, the summary names that row
LONGEST = 32  # rows that every trial of a study scores
MOST_NAMED = 40  # columns in one list; the rest are counted


class Dataset(Distribution):
    """The uniform distribution over the rows of X, y. It draws with replacement, so L and the risk are exact.

    columns names the features, classes names the labels −1 and +1 in that order, and notes tells what was
    done to the table on the way here. Of a table that was read, label names the column of classes, and
    dropped the columns that were not used.
    """

    # A pickle may lack these two.
    label: str | None = None
    dropped: tuple[str, ...] = ()

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        name: str = "your data",
        columns: Sequence[str] | None = None,
        classes: tuple[str, str] = ("−1", "+1"),
        notes: Sequence[str] = (),
        label: str | None = None,
        dropped: Sequence[str] = (),
    ) -> None:
        if columns is None:
            columns = getattr(X, "columns", None)
        self.X, self.y = map(checks.read_only_copy, checks.sample(X, y))
        features = self.X.shape[1]
        if columns is None:
            columns = [f"x{j + 1}" for j in range(features)]
        if len(columns) != features:
            raise ValueError(f"columns has {len(columns)} names, but X has {features}. Name each one once.")
        self.name, self.columns = name, tuple(map(str, columns))
        self.classes, self.notes = classes, tuple(notes)
        self.label, self.dropped = label, tuple(dropped)

    @cached_property
    def radius(self) -> float:
        return float(np.sqrt(np.einsum("ij,ij->i", self.X, self.X).max()))

    @cached_property
    def longest_rows(self) -> Rows:
        return np.argsort(np.einsum("ij,ij->i", self.X, self.X))[-LONGEST:].copy()

    @property
    def description(self) -> str:
        """For a caption. One file can be read in many ways, so it says which."""
        facts = [f"{len(self.y):,} rows", f"{len(self.columns)} features"]
        if any(note.startswith("Standardised") for note in self.notes):
            facts.append("standardised")
        if self.label is not None:
            facts += [f"label {self.label!r}", f"+1 is {self.classes[1]!r}"]
        if self.dropped:
            facts.append(f"dropped {_listed([repr(name) for name in self.dropped], 'dropped')}")
        return f"{self.name} ({', '.join(facts)})"

    def transform(self, uniform: Array) -> tuple[Array, Array]:
        rows = (uniform[:, 0] * len(self.y)).astype(int)
        return self.X[rows], self.y[rows]

    def test_set(self, seed: int = 0) -> tuple[Array, Array]:
        """Every row: the mean loss on them is the risk itself."""
        return self.X, self.y

    def standardized(self) -> "Dataset":
        """A copy whose columns have mean 0 and variance 1 over all rows. A constant column becomes 0."""
        shifted = self.X - self.X[0]  # makes a constant column exactly 0, whatever its rounding
        deviation = shifted.std(axis=0)
        X = (shifted - shifted.mean(axis=0)) / np.where(deviation > 0, deviation, 1)
        notes = (*self.notes, "Standardised each column to mean 0 and variance 1.")
        return Dataset(
            X,
            self.y,
            name=self.name,
            columns=self.columns,
            classes=self.classes,
            notes=notes,
            label=self.label,
            dropped=self.dropped,
        )

    def summary(self) -> str:
        """The rows, columns, classes and L of this table, and all that was done to it."""
        positives = int((self.y > 0).sum())
        lines = [
            f"{self.name}: {len(self.y)} rows, {len(self.columns)} features",
            f"Class +1: {self.classes[1]} ({positives} rows). "
            f"Class −1: {self.classes[0]} ({len(self.y) - positives} rows).",
            f"Columns used: {_listed(self.columns, 'columns')}",
            f"L = {self.radius:.4g} for the linear kernel (the longest row), and 1 for the Gaussian kernel.",
            *self.notes,
            *self._scaling_advice(),
            *self._long_row(),
        ]
        return "\n".join(lines)

    def _scaling_advice(self) -> list[str]:
        # A column's size is the root mean square of its non-zero entries, so a rare 0/1 column has size 1.
        sizes = np.sqrt(np.einsum("ij,ij->j", self.X, self.X) / np.count_nonzero(self.X, axis=0).clip(1))
        large, small = sizes.argmax(), np.where(sizes > 0, sizes, np.inf).argmin()
        if sizes[large] <= WIDE_RATIO * sizes[small]:
            return []
        most, least = (f"{self.columns[j]!r} is about {float(f'{sizes[j]:.2g}'):,g}" for j in (large, small))
        return [
            f"The columns differ widely in scale: {most} and {least}, so a kernel hardly sees the smaller. "
            "Standardise them with .standardized()."
        ]

    def _long_row(self) -> list[str]:
        lengths = np.linalg.norm(self.X, axis=1)
        row, usual = lengths.argmax(), np.quantile(lengths, 0.9, method="lower")
        if not lengths[row] > LONG_RATIO * usual > 0:
            return []
        j = np.abs(self.X[row]).argmax()
        return [
            f"The row X[{row}], whose {self.columns[j]!r} is {self.X[row, j]:g}, is far longer than most: "
            f"{lengths[row]:.3g} against {usual:.3g} or less. With a linear or polynomial kernel it sets L, "
            "and it may decide ε. Check it for a slip."
        ]

    def __repr__(self) -> str:
        return self.summary()


def _listed(names: Sequence[str], attribute: str) -> str:
    listed = ", ".join(names[:MOST_NAMED])
    if len(names) > MOST_NAMED:
        listed += f", and {len(names) - MOST_NAMED} more (see .{attribute})"
    return listed
