"""A column that numbers or dates the rows is no feature, unless the user says so."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import lecture_lib as ll

DOSE = np.random.default_rng(0).normal(size=60).round(3)
ROWS = np.arange(60)


def read(columns, **options):
    """Pure noise, sorted by class, beside these columns."""
    table = pd.DataFrame({**columns, "dose": DOSE, "state": np.where(ROWS < 30, "ill", "well")})
    return ll.read_table(io.BytesIO(table.to_csv(index=False).encode()), **options)


@pytest.mark.parametrize(
    "name", ["patient_id", "ID", "PassengerId", "id number", "Sample-ID", "uuid", "index"]
)
def test_a_column_that_is_named_so_is_left_out_unless_it_is_kept(name):
    D = read({name: ROWS})
    assert (D.columns, D.dropped) == (("dose",), (name,)) and f"keep={name!r} keeps it" in D.summary()
    assert read({name: ROWS}, keep=name).X.tolist() == np.column_stack([ROWS, DOSE]).tolist()


@pytest.mark.parametrize("values", [ROWS // 6, ROWS + 0.5, ["north", "south"] * 30, [*ROWS[:58], "17b", ""]])
def test_whatever_it_holds(values):
    assert read({"site_id": values}).X.tolist() == DOSE[:, None].tolist()


@pytest.mark.parametrize("name", ["body mass index", "uv_index", "acid", "COVID", "idle", "width"])
def test_other_names_are_measurements(name):
    assert read({name: ROWS % 7}).columns == (name, "dose")


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("code", 1000 + ROWS, "an identifier"),
        ("code", 9000 - 13 * ROWS, "an identifier"),
        ("code", np.random.default_rng(0).permutation(60), "an identifier"),
        ("seen", 20240101 + ROWS // 3, "a date"),
        ("timestamp", 1.7e9 + ROWS / 8, "a date"),
    ],
)
def test_about_one_that_only_looks_so_the_user_is_asked(name, values, kind):
    with pytest.raises(ValueError, match=f"'{name}' looks like {kind}.*drop='{name}'.*keep='{name}'"):
        read({name: values})
    assert read({name: values}, drop=name).columns == ("dose",)
    assert read({name: values}, keep=name).X[:, 0].tolist() == values.tolist()


def test_a_price_of_twenty_million_is_no_date():
    assert read({"price": np.random.default_rng(0).integers(19e6, 21e6, 60)}).dropped == ()


def test_one_answer_settles_every_doubt_and_undoes_no_earlier_choice():
    columns = {"a": ROWS, "b": 2 * ROWS, "junk": ROWS % 2, "row_id": ROWS}
    given = {"drop": "junk", "keep": "row_id"}
    with pytest.raises(ValueError) as question:
        read(columns, **given)
    answers = {name: eval(value) for name, value in re.findall(r"(drop|keep)=(\[.*?\])", str(question.value))}
    assert read(columns, **given | {"drop": answers["drop"]}).columns == ("row_id", "dose")
    assert read(columns, **given | {"keep": answers["keep"]}).columns == ("a", "b", "row_id", "dose")


@pytest.mark.parametrize("form", ["P-{}", "2024-01-01 10:{:02}"])
def test_the_same_argument_keeps_text(form):
    column = {"v": [form.format(i) for i in ROWS]}
    assert read(column).columns == ("dose",) and read(column, keep="v").X.shape == (60, 61)


def test_the_label_may_have_any_name():
    assert read({"class_id": ROWS % 2}, label="class_id").y.tolist() == [-1, 1] * 30


def test_a_column_cannot_be_both_kept_and_dropped():
    with pytest.raises(ValueError, match="'id' is in both keep= and drop="):
        read({"id": ROWS}, keep="id", drop=0)
