"""Columns that number or date the rows. In a file that is sorted by class, they give the label away.

One that says what it is, by its name or its text, is left out. If it only looks so, the user is asked.
"""

import re
from collections.abc import Sequence

import numpy as np

from ...checks import Array
from .cells import Cells, Table, identity, quote, some

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|identifier)($|[\W_]))|[a-z](Id|ID)$")
DATE_NAME = re.compile(r"(^|[\W_])(date|timestamp)($|[\W_])", re.IGNORECASE)


def by_name(table: Table, j: int) -> str | None:
    """Why to leave the column out, whatever it holds."""
    if _is_saved_index(table, j):
        return "it is a saved row index"
    return "it is named as an identifier" if ID_NAME.search(table.names[j]) else None


def verdict_on_text(cells: Cells, is_date: bool, has_levels: bool) -> tuple[str | None, str | None]:
    """Why to leave the column out; or else what it looks like, if that is doubtful."""
    different = len(set(cells))
    seldom_repeats = different > (max(0.5 * len(cells), 20) if different < len(cells) else 5)
    if is_date and not has_levels:
        return "it looks like a date or a time", None
    if seldom_repeats and not has_levels:
        return f"with {different:,} different texts in {len(cells):,} rows, it looks like an identifier", None
    if seldom_repeats or _few_repeats(different, len(cells)):
        return None, "a date" if is_date else "an identifier"
    return None, None


def doubt_on_numbers(name: str, values: Array) -> str | None:
    """What the column looks like, if not like a measurement."""
    whole = bool((values == values.round()).all())
    if DATE_NAME.search(name) or whole and _are_dates(values):
        return "a date"
    if whole and _few_repeats(different := len(np.unique(values)), len(values)):
        steps = np.diff(values)
        in_order = max(np.mean(steps > 0), np.mean(steps < 0)) >= 0.75
        dense = np.ptp(values) < 1.2 * different
        return "an identifier" if in_order or dense else None
    return None


def left_out(name: str, reason: str) -> str:
    return f"Left out {quote(name)}: {reason}. keep={name!r} keeps it."


def question(table: Table, doubts: dict[int, str], dropped: Sequence[int], kept: Sequence[int]) -> str:
    """Each remedy includes the columns that the argument has already."""

    def argument(given: Sequence[int]) -> str:
        names = [table.names[j] for j in sorted({*given, *doubts})]
        return repr(names if len(names) > 1 else names[0])

    looks = some([f"{quote(table.names[j])} looks like {kind}" for j, kind in doubts.items()])
    return (
        f"{looks}. If the rows are in the order of their classes, such a column gives the label away. "
        f"Pass drop={argument(dropped)} to leave it out, or keep={argument(kept)} if it is a measurement."
    )


def _is_saved_index(table: Table, j: int) -> bool:
    """Whether this is the leading column that pandas and R add: without a name, and never repeating."""
    name, cells = table.names[j], table.columns[j]
    unnamed = j < 2 and name.startswith("Unnamed: 0")  # twice, in a file saved, read and saved again
    may_count_rows = j == 0 and (name == "index" or name == "x1" and len(cells) >= 10)
    if len(table.names) < 3 or not (unnamed or may_count_rows):
        return False
    keys = [identity(cell) for cell in cells]
    if unnamed:
        return len(set(keys)) == len(keys) and all(isinstance(k, str) or k.is_integer() for k in keys)
    return any(keys == [*range(start, start + len(keys))] for start in (0, 1))


def _are_dates(values: Array) -> bool:
    """As in 20240131."""
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    return all(
        low <= part.min() and part.max() <= high
        for part, low, high in ((year, 1900, 2100), (month, 1, 12), (day, 1, 31))
    )


def _few_repeats(different: int, rows: int) -> bool:
    return different >= max(10, 0.8 * rows)
