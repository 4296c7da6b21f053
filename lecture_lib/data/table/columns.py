"""From the cells of the feature columns to numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ...checks import Array
from . import identifiers
from .cells import (
    NUMBER,
    UNIT,
    Cells,
    Mask,
    Table,
    advice,
    as_text,
    check_size,
    fold,
    is_figure,
    is_number,
    quote,
    some,
    verbatim,
)

LARGEST = 1e100  # its square, summed over a row, is still finite
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}|\d{{4}}-\d\d|\d\d?:\d\d(:\d\d)?|\d\d?[-. ]+{MONTH}[- ]\d+"
    rf"|{MONTH}[- ]\d+)([ T,].*)?",
    re.IGNORECASE,
)
DECIMALS_OR_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def typed(
    table: Table, present: dict[int, Mask], text: Sequence[int], keep: Sequence[int], decimal: str | None
) -> tuple[dict[int, Cells], dict[int, str]]:
    """Each usable column, as floats or as category names; and what the doubtful ones look like.

    present says which of a column's rows to look at.
    """
    proven = {_proven_mark(table.columns[j][rows]) for j, rows in present.items() if j not in text} - {None}
    result, doubts = {}, {}
    for j, rows in present.items():
        name, cells, declared = table.names[j], table.columns[j][rows], table.declared.get(j)
        is_date = declared == "date" or cells.dtype == object and _mostly(DATE.fullmatch, cells)
        if j in text:
            result[j] = np.array([*map(verbatim, table.columns[j])], object)
            continue
        if not (declared or is_date) and (values := _numbers(table, j, rows, decimal, proven)) is not None:
            column = np.zeros(len(rows))
            column[rows] = values
            reason, doubt = None, identifiers.doubt_on_numbers(name, values)
        else:
            column = table.columns[j]
            reason, doubt = identifiers.verdict_on_text(cells, is_date, has_levels=declared == "category")
        if reason and j not in keep:
            table.notes.append(identifiers.left_out(name, reason))
            continue
        if doubt and j not in keep:
            doubts[j] = doubt
        result[j] = column
    return result, doubts


def encode(table: Table, columns: dict[int, Cells], kept: Mask) -> tuple[Array, list[str]]:
    """The matrix of the kept rows, with a 0/1 column for each category of a text column, and its names."""
    groups = {j: _categories(table, j, cells[kept]) for j, cells in columns.items() if cells.dtype == object}
    width = sum(len(groups[j][0]) if j in groups else 1 for j in columns)
    if groups:
        j = max(groups, key=lambda j: len(groups[j][0]))
        remedy = f"Encoding makes {len(groups[j][0]):,} of them from one column: try drop={table.names[j]!r}."
        check_size(int(kept.sum()), width, remedy)
        sizes = [f"{quote(table.names[j])} ({len(values)} values)" for j, (values, _) in groups.items()]
        table.notes.append(f"One-hot encoded {some(sizes, 40)}.")
    X, names = np.zeros((kept.sum(), width)), list[str]()
    for j, cells in columns.items():
        if j in groups:
            values, codes = groups[j]
            X[np.arange(len(X)), len(names) + codes] = 1
            names += [f"{table.names[j]}={value}" for value in values]
        else:
            X[:, len(names)] = cells[kept]
            names.append(table.names[j])
    if constant := [quote(names[j]) for j in np.flatnonzero(np.ptp(X, axis=0) == 0)]:
        table.notes.append(f"Constant, and kept: {some(constant)}.")
    return X, names


def _categories(table: Table, j: int, cells: Cells) -> tuple[list[str], Cells]:
    """The categories in alphabetical order, and the position of each cell's category."""
    spellings = [cell for cell, _ in Counter(cells).most_common()]
    key = verbatim if table.has_levels(j) else fold
    usual = {key(cell): cell for cell in reversed(spellings)}
    position = {name: i for i, name in enumerate(sorted(usual, key=lambda name: (fold(name), name)))}
    code = {cell: position[key(cell)] for cell in spellings}
    if merged := [f"{quote(c)} as {quote(usual[key(c)])}" for c in spellings if usual[key(c)] != c]:
        table.notes.append(f"In {quote(table.names[j])}, read {some(merged, 5)}.")
    return [usual[name] for name in position], np.array([code[cell] for cell in cells])


def _mostly(test: Any, cells: Cells) -> bool:
    """Whether the test holds for most cells, or most different cells, of an evenly spread sample."""
    sample = list(cells[:: len(cells) // 200 + 1])
    return any(2 * sum(bool(test(cell)) for cell in part) > len(part) for part in (sample, set(sample)))


def _without_unit(cells: Cells) -> tuple[Cells, str]:
    if cells.dtype != object or not _mostly(UNIT.fullmatch, cells):
        return cells, ""
    units = {(match[1] or match[2]).strip() for cell in cells if (match := UNIT.fullmatch(cell))}
    if len(units) > 1:
        return cells, ""
    return np.array([cell.replace(*units, "").strip() for cell in cells], object), units.pop()


def _proven_mark(cells: Cells) -> str | None:
    """The decimal mark that most cells prove: 1,5 and 1.234,5 prove a comma, but 1,234 proves nothing."""
    if cells.dtype != object or not _mostly(is_number, cells := _without_unit(cells)[0]):
        return None
    marked = [*islice((cell for cell in cells if "." in cell or "," in cell), 1000)]
    fits = [[mark for mark in NUMBER if NUMBER[mark].fullmatch(cell)] for cell in marked]
    for mark, other in (".,", ",."):
        proofs = [cell for cell, marks in zip(marked, fits, strict=True) if marks == [mark]]
        doubts = sum(len(marks) == 2 and other in cell for cell, marks in zip(marked, fits, strict=True))
        # A slip such as 2,5 among 1.234 and 3.456 must not turn those into thousands.
        if len(proofs) > fits.count([other]) and (len(proofs) > doubts or other in "".join(proofs)):
            return mark
    return None


def _numbers(table: Table, j: int, rows: Mask, decimal: str | None, proven: set[str | None]) -> Array | None:
    """The column as floats, or None if it is text. A mixture is refused: it is most likely a typing error."""
    name, written, places = table.names[j], table.columns[j][rows], table.rows[rows]

    def refusal(i: Any, problem: str) -> ValueError:
        return ValueError(
            f"row {places[i]} has {quote(as_text(written[i]))} in column {quote(name)}, {problem}"
        )

    values = written
    if written.dtype == object:
        cells, unit = _without_unit(written)
        if not _mostly(is_figure, cells):
            return None
        mark, joined = decimal or _proven_mark(cells), "".join(cells)
        guessed_comma = mark == "," and not decimal
        if guessed_comma and table.delimiter is None and any("." in c and "," not in c for c in cells):
            mark = None  # a sheet or a frame may mix true numbers, spelled with a point, with text
        if mark is None:  # no cell of this column settles it, so go by the other columns and the delimiter
            doubts = (i for i, cell in enumerate(cells) if DECIMALS_OR_THOUSANDS.fullmatch(cell))
            doubt = next(doubts, None)
            if doubt is None or proven == {"."} or not (proven or "," in joined or table.delimiter == ";"):
                mark = "."
            elif proven == {","} and ("." not in joined or table.delimiter not in (None, ",")):
                mark = ","
            else:
                likely, other = ",." if table.delimiter == ";" else ".,"
                raise refusal(
                    doubt,
                    "where the mark could set off decimals or thousands. Pass "
                    f"decimal={likely!r} if it is {as_text(_parse(cells[[doubt]], likely)[0])}, or "
                    f"decimal={other!r} if it is {as_text(_parse(cells[[doubt]], other)[0])}.",
                )
        values = _parse(cells, mark)
        if (bad := np.isnan(values)).any():
            raise refusal(
                bad.argmax(),
                f"which is not a plain number ({bad.sum():,} of its {len(bad):,} cells are not). "
                + _advice_on_mixture(table, name, written, bad, mark),
            )
        how = {
            "with decimal commas": mark == "," and "," in joined,
            "with thousands separators": ("," if mark == "." else ".") in joined,
            f"without the unit {quote(unit)}": bool(unit),
        }
        for way in filter(how.get, how):
            table.readings.setdefault(way, []).append(quote(name))
    for i in np.flatnonzero(np.abs(values) > LARGEST)[:1]:
        raise refusal(
            i,
            f"which is too large. Pass {table.also_missing([as_text(written[i])])} to drop such rows, "
            "or correct it.",
        )
    return values


def _advice_on_mixture(table: Table, name: str, cells: Cells, bad: Mask, mark: str) -> str:
    """What to do about the bad cells in a column of numbers."""
    words, other = list(dict.fromkeys(cells[bad])), "," if mark == "." else "."
    few, recurring = len(words) <= 5, bad.sum() > len(words)
    placeholders = few and not any(re.search(r"\d", word) and word[0] != "#" for word in words)
    figures = all(map(is_figure, words))
    likely: dict[str, bool] = {}
    if table.headerless and bad[0]:
        likely["pass header=True if that row holds names"] = bad.sum() == 1
    if NUMBER[other].fullmatch(words[0]):
        likely[f"pass decimal={other!r}"] = 2 * bad.sum() > len(bad)
    likely["correct it"] = not placeholders and (figures or few and not recurring)
    likely[f"pass {table.also_missing(words if few else words[:1])} to drop such rows"] = placeholders
    likely[f"pass text={name!r} to one-hot encode the column"] = recurring and len(set(cells)) <= 20
    likely[f"pass drop={name!r}"] = not few
    return advice(likely)


def _parse(cells: Cells, mark: str) -> Array:
    """The floats, with NaN where a cell is not a number."""
    joined = "\0".join(cells)
    if re.fullmatch(f"[-+0-9eE\0{mark}]*", joined):  # plain numbers, as nearly always: convert them at once
        with suppress(ValueError):
            return np.array(joined.replace(mark, ".").split("\0"), float)
    plain = str.maketrans({**dict.fromkeys(".,'’ \xa0\u202f", ""), mark: ".", "−": "-"})
    return np.array([float(c.translate(plain)) if NUMBER[mark].fullmatch(c) else np.nan for c in cells])
