"""course.zip: the whole project, with an instructor's notebooks and what they need in its notebooks/."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from .course import ROOT, Course

_PROJECT = (
    "run.py",
    "conftest.py",
    "README.md",
    "CHANGELOG.md",
    "pyproject.toml",
    "constraints.txt",
    "environment.yml",
    "notebooks/*.ipynb",
    "docs/*",
    "jupyter/**/*",
    "lecture_lib/**/*",
    "tests/**/*",
    "tools/**/*",
)


def write(path: Path, course: Course) -> None:
    files = {file.relative_to(ROOT): file for pattern in _PROJECT for file in ROOT.glob(pattern)}
    for page in course.of_kind("lesson", "deck"):
        files[Path("notebooks", page.path.name)] = page.path
    for name in _needed(course, site=path.parent):
        print(f"{path.name} also holds {name}, which a notebook names.")
        files["notebooks" / name] = course.folder / name
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in sorted(files.items()):
            if file.is_file() and file.suffix != ".pyc":
                archive.write(file, "course" / name)


def _needed(course: Course, site: Path) -> list[Path]:
    """The modules that the notebooks import and the files that they name. Any other may be private."""
    texts = [cell.source for page in course.of_kind("lesson", "deck") for cell in page.cells]
    candidates, needed = sorted(_files(course.folder, site)), []
    while texts:
        text = texts.pop()
        for name in candidates:
            if name not in needed and _is_named(name, text):
                needed.append(name)
                if name.suffix == ".py":
                    texts.append((course.folder / name).read_text("utf-8", errors="replace"))
    return needed


def _is_named(name: Path, text: str) -> bool:
    if name.suffix == ".py":
        module = re.escape(name.parts[0].removesuffix(".py"))
        pattern = rf"^\s*(from {module}\b|import (.*, *)?{module}\b|%run {module}\b)"
    else:
        pattern = rf"""["'(/]{re.escape(name.name)}["')]"""  # in a string, or in a link
    return bool(re.search(pattern, unquote(text), re.MULTILINE))


def _files(folder: Path, site: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != site]
        for name in names:
            if not name.startswith(".") and not name.endswith(".ipynb"):
                yield Path(parent, name).relative_to(folder)
