"""How each exercise stands, read from the code and the stored feedback in saved notebooks."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from tools import my_course
from tools.fingerprints import Json, parse_notebook, source

_IMPORT = re.compile(r"^\s*from lecture_lib\.exercises import (\w+)(?: as (\w+))?", re.MULTILINE)
_CHECK = re.compile(r"^[^#\n]*?\b(\w+)\.(\w+)\.check(?:_and_use)?\(\s*(\w*)", re.MULTILINE)
_FEEDBACK = re.compile(r"^(Correct|Not yet|Error|Not tried yet)\. (.*)", re.MULTILINE)
_STAND_IN_NOTE = re.compile(r" Until it passes, .*")


class State(IntEnum):
    """Where an exercise stands in several cells or files, the highest counts."""

    MISSING = 0  # no readable notebook holds its check
    UNTOUCHED = 1
    TRIED = 2
    RIGHT = 3


@dataclass(frozen=True)
class Exercise:
    module: str  # such as lesson01, by which a renamed notebook is still known
    name: str


@dataclass(frozen=True)
class Check:
    """A cell that checks an exercise, with the feedback that was saved under it."""

    exercise: Exercise
    call: str  # what the cell calls the exercise, such as exercises.gap
    function: str  # what it passes to the check
    code: str
    verdict: str
    message: str


@dataclass(frozen=True)
class Lesson:
    title: str
    optional: bool
    file: str
    given: dict[Exercise, Check]  # as the student first meets them


@dataclass(frozen=True)
class Standing:
    state: State
    slip: str = ""
    path: Path | None = None

    def rank(self) -> tuple[State, bool]:
        return self.state, self.slip != ""


class Reader:
    """Knows the course's lessons. `skipped` gathers the files that it could not read, and why."""

    def __init__(self, root: Path) -> None:
        self.skipped: dict[Path, str] = {}
        self.lessons = list(self._lessons(root / my_course.ORIGINALS))
        self._given = {exercise: check for lesson in self.lessons for exercise, check in lesson.given.items()}

    def standings(self, folder: Path) -> dict[Exercise, Standing]:
        best = dict.fromkeys(self._given, Standing(State.MISSING))
        for path in notebooks_in(folder):
            for check in _checks(self._cells(path)):
                exercise = check.exercise
                if exercise not in self._given:  # saved feedback may stand under a name that is gone
                    exercise = Exercise(exercise.module, check.function)
                if exercise in self._given:
                    standing = _judge(check, self._given[exercise], path)
                    best[exercise] = max(best[exercise], standing, key=Standing.rank)
        return best

    def _lessons(self, originals: Path) -> Iterator[Lesson]:
        taken: set[Exercise] = set()  # a student's duplicate of a lesson is no further lesson
        for path in sorted(originals.glob("*.ipynb"), key=lambda path: path.stem):
            cells = self._cells(path)
            given: dict[Exercise, Check] = {}
            for check in _checks(cells):
                if check.exercise not in taken:
                    given[check.exercise] = check
                    taken.add(check.exercise)
            if given:
                prose = "\n".join(source(cell) for cell in cells if cell.get("cell_type") == "markdown")
                opening, _, _ = prose.partition("\n## ")
                heading = re.search(r"^# (.+)", opening, re.MULTILINE)
                optional = re.search(r"\*optional\b", opening, re.IGNORECASE) is not None
                yield Lesson(heading[1] if heading else path.stem, optional, path.name, given)

    def _cells(self, path: Path) -> list[Json]:
        try:
            notebook = parse_notebook(path.read_bytes())
        except OSError as error:
            self.skipped[path] = f"it cannot be read ({error.strerror})"
            return []
        if notebook is None:
            self.skipped[path] = "it is damaged"
            return []
        return notebook["cells"]


def notebooks_in(folder: Path) -> Iterator[Path]:
    """At any depth, apart from the earlier copies that run.py has set aside."""
    for path in my_course.visible_files(folder):
        set_aside = my_course.REPLACED.name in path.relative_to(folder).parts
        if path.suffix == ".ipynb" and not set_aside:
            yield path


def _checks(cells: list[Json]) -> Iterator[Check]:
    modules: dict[str, str] = {}
    for cell in cells:
        if cell.get("cell_type") != "code":
            continue
        code = source(cell)
        modules |= {alias or module: module for module, alias in _IMPORT.findall(code)}
        calls = [call for call in _CHECK.findall(code) if call[0] in modules]
        # A cell shows only its last value, so pair checks with feedback from the end.
        feedback = [("", "")] * len(calls) + _saved_feedback(cell)
        for (alias, name, function), said in zip(calls, feedback[-len(calls) :], strict=False):
            yield Check(Exercise(modules[alias], name), f"{alias}.{name}", function, code, *said)


def _saved_feedback(cell: Json) -> list[tuple[str, str]]:
    """Verdicts and messages. A cell that stopped before any check gives Python's error, with no verdict."""
    found = []
    outputs = cell.get("outputs")
    for output in outputs if isinstance(outputs, list) else []:
        match output:
            case {"data": {"text/plain": text}} | {"text": text}:
                lines = text if isinstance(text, list) else [text]
                found += _FEEDBACK.findall("".join(map(str, lines)))
            case {"ename": error} if not found:
                found.append(("", f"The cell stopped with {error}."))
    return [(verdict, _STAND_IN_NOTE.sub("", message)) for verdict, message in found]


def _judge(check: Check, given: Check, path: Path) -> Standing:
    if check.verdict == "Correct":
        return Standing(State.RIGHT, path=path)
    if check.verdict in ("Not yet", "Error"):
        return Standing(State.TRIED, check.message, path)
    if check.code == given.code or _body(check) in ([], _body(given) or []):
        return Standing(State.UNTOUCHED, path=path)
    return Standing(State.TRIED, "" if check.verdict else check.message, path)


def _body(check: Check) -> list[str] | None:
    """The statements of the student's function, less docstring and placeholders. None if it is not Python."""
    without_magics = re.sub(r"^[%!].*", "", check.code, flags=re.MULTILINE)
    try:
        nodes = ast.parse(without_magics).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    statements = [statement for function in functions for statement in function.body]
    return [ast.dump(statement) for statement in statements if not _does_nothing(statement)]


def _does_nothing(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Pass) or (
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    )
