"""What was written or stored with a release keeps working. Each folder here is one release's record."""

import json
import pickle
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import ipywidgets
import nbformat
import numpy as np
import pandas as pd
import pytest

import lecture_lib as ll
import run
from lecture_lib import server
from tests.release.record import ROOT, evaluate, parameters, progress_in
from tools import fingerprints, my_course

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/signatures.json"))
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


# Defaults that are now None, and worked out from the other arguments. With no arguments they come out
# as they were: test_an_explorer_opens_where_it_did holds them to that.
WORKED_OUT = {
    ("lecture_lib:stability_lab", "lam"),
    ("lecture_lib.widgets:stability_lab", "lam"),
    ("lecture_lib.widgets:playground", "t"),
    ("lecture_lib.widgets:swap_one", "t"),
}


def corrected(name, saved):
    """What a release should have saved. These are the only mistakes that it may be excused."""
    if name == "stability_lab" and "risk" in saved:
        # The training loss and risk at the present λ = 0.1 stood on the rows of every other λ too.
        saved.loc[saved.lam != 0.1, ["training_loss", "risk"]] = np.nan
    if name == "playground" and len(saved) == 2:
        # The two coordinates of the new point made two rows of one swap.
        saved = saved.head(1).assign(new=str(tuple(saved.new)))
    return saved


def recorded(release, part):
    """Empty for a part that the release did not have."""
    path = release / f"{part}.json"
    return json.loads(path.read_text("utf-8")) if path.exists() else {}


def every(part):
    entries = [(release, *entry) for release in RELEASES for entry in recorded(release, part).items()]
    return pytest.mark.parametrize(
        ("release", "name", "then"), entries, ids=[f"{release.name}-{name}" for release, name, _ in entries]
    )


@every("signatures")
def test_arguments_keep_their_names_places_and_defaults(release, name, then):
    now = parameters(pkgutil.resolve_name(name))
    positional = [argument for argument, kind, _ in then if kind == "POSITIONAL_OR_KEYWORD"]
    assert [argument for argument, kind, _ in now if kind != "KEYWORD_ONLY"][: len(positional)] == positional
    defaults = {argument: default for argument, _, default in now}
    for argument, _, default in then:
        new_default = defaults.pop(argument)
        if default is not None and (name, argument) not in WORKED_OUT:
            assert new_default == default, argument
    assert None not in defaults.values(), "a new argument needs a default"


@every("lessons")
def test_the_names_that_a_lesson_used_are_there(release, name, then):
    assert then and all(pkgutil.resolve_name(dotted) is not None for dotted in then)


@every("jobs")
def test_the_jobs_are_there(release, name, then):
    assert set(then) <= set(run.JOBS)


@every("explorers")
def test_an_explorer_opens_where_it_did(release, name, then):
    assert getattr(ll.widgets, name)().settings == evaluate(then["call"]).settings


@every("answers")
def test_a_right_answer_still_passes(release, name, then):
    """As in the lesson, an answer may call the lesson's other answers."""
    lesson, _ = name.split(":")
    notebook = {"np": np, "ll": ll, "ipywidgets": ipywidgets}
    for other, answer in recorded(release, "answers").items():
        if other.startswith(lesson):
            exec(answer, notebook)
    exec(then, notebook)
    function = re.match(r"def (\w+)", then)[1]  # an exercise bears its function's name
    assert pkgutil.resolve_name(f"{lesson}:{function}").check(notebook[function]).passed


@every("explorers")
def test_a_pasted_call_gives_the_numbers_that_were_saved(release, name, then, tmp_path):
    explorer = evaluate(then["call"])
    assert set(then["presets"]) <= set(explorer.presets)
    assert {column: list(np.shape(explorer.numbers[column])) for column in then["shapes"]} == then["shapes"]
    saved, now = (
        pd.read_csv(path) for path in (release / f"{name}.csv", explorer.save(tmp_path / "now.csv"))
    )
    saved = corrected(name, saved)
    assert list(now)[: saved.shape[1]] == list(saved)
    # New rows may follow, and a column's empty cells may lie elsewhere. Whether to trust a number is advice.
    for column in (column for column in saved if not column.endswith("reliable")):
        then_, now_ = saved[column].dropna().to_numpy(), now[column].dropna().to_numpy()
        assert now_[: len(then_)].tolist() == pytest.approx(then_.tolist(), abs=1e-6), column


@every_release
@pytest.mark.parametrize("unpickled", [False, True], ids=["afresh", "unpickled"])
def test_seeded_numbers(release, unpickled):
    if unpickled:
        objects = pickle.loads((release / "objects.pickle").read_bytes())
    else:
        objects = {name: evaluate(source) for name, source in recorded(release, "objects").items()}
    for source, expected in recorded(release, "numbers").items():
        np.testing.assert_allclose(evaluate(source, objects), expected, atol=1e-7, err_msg=source)


@every_release
def test_pickles_open_and_print_in_a_program_that_imported_nothing(release):
    code = "import pickle, sys; print(ascii(pickle.load(sys.stdin.buffer)))"
    shown = subprocess.check_output(
        [sys.executable, "-c", code], input=(release / "objects.pickle").read_bytes()
    )
    assert b"iris: 100 rows" in shown and b"NotCertified('why')" in shown


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).parent.glob("*/my-course.zip")), ids=lambda path: path.parent.name
)
def test_a_students_course_is_updated_and_keeps_their_work(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    for folder in (my_course.ORIGINALS, my_course.RELEASED.parent):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    untouched, answered = sorted((tmp_path / my_course.COPIES).glob("*.ipynb"))
    work = {path: path.read_bytes() for path in [answered, *(tmp_path / my_course.REPLACED).rglob("*.ipynb")]}
    if stamp := nbformat.read(untouched, 4).metadata.get(fingerprints.STAMP):
        assert stamp == my_course.fingerprint(untouched)
    my_course.deliver(tmp_path)

    assert {path: path.read_bytes() for path in work} == work
    assert progress_in(tmp_path) == recorded(archive.parent, "progress")
    assert my_course.fingerprint(untouched) == my_course.fingerprint(ROOT / "notebooks" / untouched.name)
    assert my_course.deliver(tmp_path) == []

    notebook = nbformat.read(answered, 4)
    server.put_to_sleep(notebook)
    server.add_notices(notebook)
    notice, picture = notebook.cells[-2].outputs
    assert "asleep" in notice.data["text/plain"] and "image/png" in picture.data
