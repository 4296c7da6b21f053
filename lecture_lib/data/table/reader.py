"""Reading a table of your own. docs/tables.md lists what is detected and what is refused."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ... import checks
from ...checks import Mask
from ..dataset import Dataset
from . import formats, identifiers
from .cells import MISSING, Table, count, find, quote, some
from .columns import encode, typed
from .labels import classes_in, signs
from .source import decode, read_bytes

Column = str | int


def read_table(
    path: Any,
    label: Column | None = None,
    positive: str | float | None = None,
    *,
    drop: Column | Iterable[Column] = (),
    keep: Column | Iterable[Column] = (),
    text: Column | Iterable[Column] = (),
    missing: str | float | Iterable[str | float] = (),
    max_missing: float = 0.5,
    header: bool | None = None,
    skip_rows: int = 0,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Dataset:
    """A CSV, xlsx, LIBSVM or ARFF file, or a data frame, as an unscaled Dataset. Its summary() tells all.

    path         a path, a binary file object or a pandas DataFrame; a file may be gzip or bzip2
    label        the column of classes, by name or by number from 0; the last one (in LIBSVM, the first)
    positive     the class that is +1, against all others
    drop         columns to leave out
    keep         columns to use, although they are named like an identifier, or look like one or like a date
    text         columns to one-hot encode, whatever they hold
    missing      values that mean "unknown", besides an empty cell, ? and NA; their rows are dropped
    max_missing  the largest share of rows that may be dropped so
    header       whether the first row holds names
    skip_rows    how many rows at the top to ignore
    delimiter    one character; " " is any run of spaces
    decimal      "." or ","
    encoding     of a text file, if not UTF-8, UTF-16 or Windows-1252
    sheet        of a workbook, by name or by number from 0
    """
    max_missing = checks.probability("max_missing", max_missing)
    with _errors_naming(path) as name:
        table = _load(path, header, skip_rows, delimiter, decimal, encoding, sheet)
        dropped = sorted({find(table.names, column, "drop") for column in _several(drop)})
        as_text = [find(table.names, column, "text") for column in _several(text)]
        wanted = sorted({find(table.names, column, "keep") for column in _several(keep)})
        if both := sorted({*wanted} & {*dropped}):
            raise ValueError(f"{quote(table.names[both[0]])} is in both keep= and drop=. Take it out of one.")
        target = _label_column(table, label, dropped)
        if dropped:
            table.notes.append(
                f"Dropped, as drop= asks: {some([quote(table.names[j]) for j in dropped], 40)}."
            )

        table.missing = _several(missing)
        absent = {j: table.gaps(j) for j in range(len(table.names)) if j not in dropped}
        if absent[target].all():
            raise ValueError(
                f"the label column {quote(table.names[target])} is empty. Choose one with label=."
            )
        present = {j: ~absent[j] & ~absent[target] for j in absent if j != target}
        for j in [*present]:
            if j not in (*as_text, *wanted) and (reason := identifiers.by_name(table, j)):
                table.notes.append(identifiers.left_out(table.names[j], reason))
                del present[j]
            elif not present[j].any():
                table.notes.append(f"Left out {quote(table.names[j])}: it is empty.")
                del present[j]
        columns, doubts = typed(table, present, as_text, wanted, decimal)
        if doubts:
            raise ValueError(identifiers.question(table, doubts, dropped, wanted))
        if not columns:
            raise ValueError(" ".join(["no column is left to be a feature. Give one.", *table.notes]))
        table.notes += [f"Read {way}: {some(names)}." for way, names in table.readings.items()]

        kept = _complete_rows(table, {j: absent[j] for j in (*columns, target)}, target, max_missing)
        y, classes = signs(table, target, kept, positive)
        for j in filter(table.has_levels, (*columns, target)):
            table.notes += [
                f"{quote(table.names[j])} declares {level!r} as a value. "
                f"{table.also_missing([level])} drops such rows."
                for level in sorted(set(table.columns[j][kept]))
                if level.strip().lower() in MISSING
            ]
        X, names = encode(table, columns, kept)
    unused = [column for j, column in enumerate(table.names) if j not in columns and j != target]
    return Dataset(
        X,
        y,
        name=name,
        columns=names,
        classes=classes,
        notes=table.notes,
        label=table.names[target],
        dropped=unused,
    )


class Preview(NamedTuple):
    values: dict[str, list[str]]  # by column name, in order: its different values, each valid as positive=
    label: str  # the column that is the label unless another is named


def preview_table(path: Any, *, most: int = 100, **options: Any) -> Preview:
    """What column pickers need: the `most` commonest values a column.

    The options are those of read_table from header to sheet.
    """
    with _errors_naming(path):
        table = _load(path, **options)
    values = {}
    for j, name in enumerate(table.names):
        classes = classes_in(table.columns[j][~table.gaps(j)], table.class_key(j), most)
        values[name] = [text for text, _ in classes.values()]
    return Preview(values, table.names[_label_column(table, None, [])])


@contextmanager
def _errors_naming(path: Any) -> Iterator[str]:
    """Gives the source's name, and starts every message with it."""
    if hasattr(path, "iloc") and hasattr(path, "columns"):
        name = "your data frame"
    elif hasattr(path, "read"):
        name = os.path.basename(str(getattr(path, "name", ""))) or "your file"
    elif isinstance(path, str | os.PathLike):
        name = os.path.basename(path) or str(path)
    else:
        raise ValueError(
            f"path must be a file's path, a binary file or a data frame, but its type is "
            f"{type(path).__name__}. For arrays, use ll.Dataset(X, y)."
        )
    try:
        yield name
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _load(
    path: Any,
    header: bool | None = None,
    skip_rows: int = 0,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Table:
    skip_rows = checks.whole("skip_rows", skip_rows, least=0)
    if header is not None and not isinstance(header, bool):  # in pandas, header=0 means True
        raise ValueError(f"header must be True or False, but it is {header!r}. skip_rows= skips a title.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', but it is {decimal!r}.")
    if delimiter is not None and not (isinstance(delimiter, str) and re.fullmatch(r'[^"\r\n]', delimiter)):
        raise ValueError(
            f"delimiter must be one character, but it is {delimiter!r}. Try ';', or ' ' for spaces."
        )

    notes = [f"Skipped the first {count(skip_rows, 'row')}, as skip_rows= asks."] if skip_rows else []
    if hasattr(path, "iloc"):
        table = formats.from_frame(path.iloc[skip_rows:], decimal)
    elif (data := read_bytes(path)).startswith(b"PK\3\4"):
        table = formats.from_xlsx(data, sheet, decimal, header, skip_rows)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(
            "it is an old .xls workbook, or an Office file with a password, and neither is read. "
            "Open it in a spreadsheet, and save it as xlsx or CSV with no password."
        )
    else:
        table = formats.from_text(decode(data, encoding, notes), delimiter, header, skip_rows)
    table.notes[:0] = notes
    if not len(table.rows) or not table.names:
        raise ValueError("it has no rows of data. Give a table with one row per example.")

    names = [" ".join(name.split()) or f"Unnamed: {j}" for j, name in enumerate(table.names)]
    while repeated := {name for name, times in Counter(names).items() if times > 1}:
        table.notes.append(
            f"Added the column's number to repeated names: {some(sorted(map(quote, repeated)))}."
        )
        names = [f"{name} ({j})" if name in repeated else name for j, name in enumerate(names)]
    table.names = names
    return table


def _several(value: Any) -> list[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]


def _label_column(table: Table, label: Column | None, dropped: Sequence[int]) -> int:
    if label is not None:
        target = find(table.names, label, "label")
    else:
        target = 0 if table.label_first else max({*range(len(table.names))} - {*dropped}, default=0)
    if target in dropped:
        raise ValueError(
            f"{quote(table.names[target])} is the label. Take it out of drop=, or change label=."
        )
    return target


def _complete_rows(table: Table, absent: dict[int, Mask], target: int, max_missing: float) -> Mask:
    kept = ~np.logical_or.reduce([*absent.values()])
    worst = sorted((j for j in absent if absent[j].any()), key=lambda j: -absent[j].sum())
    where = some([f"{absent[j].sum():,} in {quote(table.names[j])}" for j in worst])
    labelled = int((~absent[target]).sum())
    if not kept.any() or labelled - kept.sum() > max_missing * labelled:
        emptiest = next(table.names[j] for j in worst if j != target)
        raise ValueError(
            f"only {kept.sum():,} of {len(kept):,} rows have no missing value ({where}). Leave out the "
            f"emptiest columns, as in drop={emptiest!r}, or pass max_missing=1 to use the complete rows."
        )
    if kept.all():
        table.notes.append(f"Kept all {len(kept):,} rows of data: no value is missing.")
    else:
        table.notes.append(
            f"Kept {kept.sum():,} of {len(kept):,} rows. Dropped {count(int((~kept).sum()), 'row')} with "
            f"missing values ({where}): {some(table.rows[~kept])}."
        )
    return kept
