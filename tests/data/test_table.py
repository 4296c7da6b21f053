"""read_table on text files: the ways people save a table, and what it must not misread."""

import bz2
import gzip
import io
import pickle
import re
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

from lecture_lib import SVM, measure_stability
from lecture_lib.data import read_table
from lecture_lib.data.table import preview_table

ROWS = [
    ["1.5", "20", "Zürich", "yes"],
    ["-0.25", "31", "New York", "no"],
    ["3.125", "20", "Zürich", "no"],
    ["4", "47", "New York", "yes"],
    ["1200.5", "18", "Zürich", "yes"],
    ["0.5", "52", "New York", "no"],
]
NAMES = ["size", "age", "town", "passed"]
X = [
    [1.5, 20, 0, 1],
    [-0.25, 31, 1, 0],
    [3.125, 20, 0, 1],
    [4, 47, 1, 0],
    [1200.5, 18, 0, 1],
    [0.5, 52, 1, 0],
]
Y = [1, -1, -1, 1, 1, -1]


def joined(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def upload(content):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = "homework.csv"
    return file


def read(content, *args, **options):
    return read_table(upload(content), *args, **options)


def refusal(content, *args, **options):
    with pytest.raises(ValueError, match=r"^homework\.csv: ") as caught:
        read(content, *args, **options)
    return str(caught.value)


def with_column(values, name="v"):
    return joined([["a", name, "y"], *([i % 7 / 2, value, i % 2] for i, value in enumerate(values))], "\t")


CLEAN = joined([NAMES, *ROWS])
LAYOUTS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "aligned": lambda text: text.replace(",", "   ").replace("New York", '"New York"'),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "thousands": lambda text: text.replace("1200.5", '"1,200.5"'),
    "German thousands": lambda text: text.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "sep line": lambda text: "sep=:\n" + text.replace(",", ":"),
    "title": lambda text: "Homework 3\nExported on Monday, by the lab\n\n" + text,
    "padded title": lambda text: "Homework 3,,,\n,,,\n" + text,
    "footer": lambda text: text + "\nSource: a survey\n",
    "empty edges": lambda text: "\n\n" + text.replace("\n", ",,\n") + ",,,,,\n\n",
    "spaces": lambda text: text.replace(",", " , "),
    "letter case": lambda text: text.replace("yes", "YES ", 1).replace("New York", "new  york", 1),
    "decomposed accent": lambda text: text.replace("ü", "u\u0308", 1),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "single quotes": lambda text: re.sub(r"[^,\n]+", r"'\g<0>'", text),
    "both quotes": lambda text: text.replace("New York", "'New York'").replace("yes", '"yes"'),
    "aligned, single quotes": lambda text: text.replace(",", "  ").replace("New York", "'New York'"),
    "gzip": lambda text: gzip.compress(text.encode("cp1252")),
    "bzip2": lambda text: bz2.compress(text.encode()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("header", [True, False])
def test_every_layout_gives_the_same_table(layout, header):
    D = read(LAYOUTS[layout](CLEAN if header else joined(ROWS)))
    assert (D.X.tolist(), D.y.tolist(), D.classes) == (X, Y, ("no", "yes"))
    size, age, town = NAMES[:3] if header else ("x1", "x2", "x3")
    assert D.columns == (size, age, f"{town}=New York", f"{town}=Zürich")


@pytest.mark.parametrize("names", [["", *NAMES], ["Unnamed: 0", *NAMES], ["index", *NAMES], NAMES, None])
def test_a_saved_index_is_left_out(names):
    D = read(joined([names] * bool(names) + [[i, *row] for i, row in enumerate(ROWS * 2)]))
    assert D.X.tolist() == X * 2
    assert "saved row index" in D.summary()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_symbols_do_not_sway_the_encoding(encoding):
    words = ["€", "Ø", "à", "£", "°C", "ÉTÉ", "µm", "½"] + (
        ["✗", "λ", "서울"] if encoding != "cp1252" else []
    )
    for pair in combinations(words, 2):
        D = read(
            joined([[pair[0], "y"], *zip(pair * 3, "010101", strict=True)]).encode(encoding), header=True
        )
        assert set(D.columns) == {f"{pair[0]}={word}" for word in pair}
    assert ("Windows-1252" in D.summary(), "UTF-16" in D.summary()) == (
        encoding == "cp1252",
        "16" in encoding,
    )


def test_a_named_encoding_is_used():
    D = read("długość,y\n1.5,0\n2.5,1\n".encode("cp1250"), encoding="cp1250")
    assert D.columns == ("długość",) and "cp1250" in D.summary()


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("cell", "value"),
    [("'a, b; c'", "a, b; c"), ("'it''s'", "it's"), (r"'it\'s'", "it's"), ("'5\" disk'", '5" disk')]
    + [(" 'a' ", "a"), ("\"a,'b',c\"", "a,'b',c"), ("\"a\n'b'\nc\"", "a\n'b'\nc")]
    + [(word, word) for word in ("O'Neil", "'90s", "Jones'")],
)
def test_quotes_and_apostrophes(cell, value, delimiter):
    rows = [["n", "v", "w", "y"], *([i / 2, *[[cell, "z"][i % 2]] * 2, i % 2] for i in range(8))]
    assert read(joined(rows, delimiter)).columns == ("n", f"v={value}", "v=z", f"w={value}", "w=z")


def test_columns_by_name_or_number(tmp_path):
    path = tmp_path / "homework.csv"
    path.write_text(CLEAN, encoding="utf-8")
    for options in ({"label": " TOWN", "drop": "Passed "}, {"label": 2, "drop": [-1]}, {"drop": [3]}):
        D = read_table(path, positive="new york", **options)
        assert (D.name, D.columns, D.y.tolist()) == ("homework.csv", ("size", "age"), [-1, 1] * 3)
        assert "Dropped, as drop= asks: 'passed'" in D.summary()


@pytest.mark.parametrize(
    ("minus", "plus"),
    [(0, 1), (2, 4), (9, 10), ("-1.0", "1.0"), ("M", "R"), ("F", "M"), ("nein", "ja"), ("not ill", "ill")],
)
def test_the_default_positive_class(minus, plus):
    D = read(joined([["a", "y"], [1, plus], [2, minus], [5, plus]]))
    assert D.y.tolist() == [1, -1, 1]
    assert "positive= changes that" in D.summary()


def test_spellings_of_a_label_are_one_class():
    assert read("a,y\n1,1\n5,+1\n3,1.0\n4,0\n", positive="1.00").y.tolist() == [1, 1, 1, -1]
    assert read("a,y\n1,>50K\n5,>50K.\n3,<=50K\n").y.tolist() == [1, 1, -1]
    assert read("a,y\n1,TRUE\n5,FALSE\n", positive=False).y.tolist() == [-1, 1]


def test_one_class_against_the_rest():
    text = "a,y\n1,cat\n2,dog\n4,eel\n3,dog\n"
    assert "'cat' (1 row), 'dog' (2 rows), 'eel' (1 row)" in refusal(text)
    D = read(text, positive="Dog")
    assert (D.y.tolist(), D.classes) == ([-1, 1, -1, 1], ("the rest", "dog"))


def test_rows_with_gaps_are_dropped_and_named():
    text = CLEAN + "?,1,Rome,no\n1,NA,Rome,no\n1,1,,no\n1,1,Rome,\n1,-999.0,Rome,no\n"
    D = read(text, missing=-999)
    assert D.X.tolist() == X
    assert "Kept 6 of 11 rows" in D.summary() and "8, 9, 10, 11, 12" in D.summary()


def test_a_mostly_empty_column_does_not_take_the_rows_with_it():
    text = with_column([1.5, 2.5] + [""] * 18)
    assert "drop='v'" in refusal(text)
    assert len(read(text, drop="v").y) == 20
    assert len(read(text, max_missing=1).y) == 2


@pytest.mark.parametrize("typo", ["1O.5", "-", "#DIV/0!", "1_0", "1.2.3", "2,5", "(3.5)", "inf", "1e999"])
def test_one_bad_cell_does_not_turn_numbers_into_categories(typo):
    values = [i / 8 for i in range(300)]
    text = with_column([*values[:250], typo, *values[250:]])
    assert f"row 252 has {typo!r} in column 'v'" in refusal(text)
    assert read(text, missing=typo).X[:, 1].tolist() == values


def test_text_forces_categories():
    text = with_column(["2", "3", "4", "5more"])
    assert "text='v'" in refusal(text)
    assert read(text, text="v").columns == ("a", "v=2", "v=3", "v=4", "v=5more")


@pytest.mark.parametrize(("mark", "other"), [",.", ".,"])
def test_thousands_or_decimals(mark, other):
    text = f"a;y\n1{mark}234;0\n5{mark}678;1\n"
    assert "decimal=" in refusal(text)
    assert read(text, decimal=mark).X[0, 0] == 1.234
    assert read(text, decimal=other).X[0, 0] == 1234
    D = read(f"a;b;y\n1{mark}234;0{other}5;0\n5{mark}678;2;1\n")  # the other column settles it
    assert D.X[0].tolist() == [1234, 0.5] and "thousands separators: 'a'" in D.summary()


@pytest.mark.parametrize("form", ["${}", "{}%", "{} kg", "{}cm"])
def test_a_shared_unit_is_taken_off(form):
    D = read(with_column([form.format(x) for x in (1.5, 20, 3)]))
    assert D.X[:, 1].tolist() == [1.5, 20, 3] and "without the unit" in D.summary()


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        ("P-{}", "an identifier"),
        ("{}.01.2024", "a date"),
        ("2024-01-{:02} 10:00", "a date"),
        ("Jan {}, 2024", "a date"),
    ],
)
def test_identifiers_and_dates_in_text_are_left_out(form, kind):
    D = read(with_column([form.format(i) for i in range(1, 25)]))
    assert len(D.columns) == 1
    assert any("'v'" in note and f"looks like {kind}" in note for note in D.notes)


def test_a_header_of_numbers():
    body = joined([i / 4, 7 - i, i % 2] for i in range(8))
    assert read("0,1,2\n" + body).columns == ("0", "1")
    assert read("2019,2020,y\n" + body).columns == ("2019", "2020")
    for first in ("400,410,420\n", "400,410,y\n"):
        assert "header=True" in refusal(first + body, positive=1)
        assert read(first + body, header=True).columns == ("400", "410")


@pytest.mark.parametrize("text", ["Name:,Ann\n\nx,y\n1,0\n5,1\n", "Homework 3\nx y\n1 0\n5 1\n"])
def test_a_title_as_wide_as_the_table(text):
    D = read(text)
    assert (D.columns, D.X.tolist()) == (("x",), [[1], [5]])
    assert "Skipped above the table: row 1" in D.summary()


def test_a_table_of_text_alone():
    body = "red,big,p\nblue,big,e\nred,small,e\nblue,small,p\n"
    assert read(body).X.tolist() == read("colour,size,class\n" + body).X.tolist()
    assert read(body).X.shape == (4, 4)


def test_a_short_row_is_never_shifted_into_place():
    D = read(CLEAN + "7,30,no\n" + joined(ROWS), "town", drop="passed")
    assert len(D.y) == 12 and "fewer than 4 cells: 8" in D.summary()


def test_repeated_and_odd_names():
    D = read("a,a,<b>$x$,y\n1,2,=1+1,0\n3,4,$,1\n5,5,$,1\n")
    assert D.columns == ("a (0)", "a (1)", "<b>$x$=$", "<b>$x$==1+1")


@pytest.mark.parametrize(
    ("content", "options", "parts"),
    [
        ("", {}, ["0 rows"]),
        ("a\n1\n2\n", {}, ["one column", "delimiter="]),
        (CLEAN + "1,2,3,Rome,no\n" + joined(ROWS), {}, ["row 8 has 5 cells"]),
        ("a,b,y\n1,5,2,5,0\n3,5,4,5,1\n3,5,4,5,1\n", {}, ["row 1 has 3 cells"]),
        (CLEAN.replace("Zürich", '"Zürich', 2), {}, ["row 2 opens a quote"]),
        ("a,y\n1,0\n2,0\n", {}, ["one class", "label="]),
        ("a,y\n1,\n2,\n", {}, ["'y' is empty"]),
        (with_column([i / 3 for i in range(30)]), {"label": "v", "positive": 1}, ["not classes", "label="]),
        (CLEAN, {"label": "grade"}, ["label='grade'", "'passed'"]),
        (CLEAN, {"drop": [4]}, ["drop=4", "0 to 3"]),
        (CLEAN, {"label": 3, "drop": "passed"}, ["is the label"]),
        (CLEAN, {"drop": [0, 1, 2]}, ["no column is left"]),
        (CLEAN, {"positive": "maybe"}, ["'no' (3 rows)"]),
        (CLEAN, {"header": 0}, ["True or False"]),
        (CLEAN, {"encoding": "ascii"}, ["encoding="]),
        (CLEAN.encode("utf-16-le"), {}, ["encoding="]),
        ("a,y\n1,、\n2,b\n".encode("shift_jis"), {}, ["not UTF-8", "encoding="]),
        pytest.param(gzip.compress(CLEAN.encode())[:-20], {}, ["damaged"], id="cut gzip"),
        pytest.param(gzip.compress(b"")[:10] + b"\xff" * 20, {}, ["damaged"], id="garbled gzip"),
        pytest.param(bz2.compress(CLEAN.encode())[:-20], {}, ["damaged"], id="cut bzip2"),
        pytest.param(with_column(range(11_000)), {"text": "v"}, ["10,000 columns", "drop='v'"], id="wide"),
    ],
)
def test_refusals_name_the_cause(content, options, parts):
    message = refusal(content, **options)
    assert all(part in message for part in parts), message


HALVES = [i / 2 for i in range(40)]


@pytest.mark.parametrize(
    ("content", "options", "remedy"),
    [
        (with_column([*HALVES, "-", "-"]), {}, "missing='-'"),
        (with_column([*HALVES, "-", "#DIV/0!"]), {}, "missing=['-', '#DIV/0!']"),
        (with_column([*HALVES, "-", -999]), {"missing": -999}, "missing=[-999, '-']"),
        (with_column(["1", "2", "3+"] * 9), {}, "text='v'"),
        (with_column([*HALVES, *(f"A/{i}" for i in range(9))]), {}, "drop='v'"),
        (with_column(["1,5", "2,5", "3"]), {"decimal": "."}, "decimal=','"),
        ("a;y\n1,234;0\n5,678;1\n", {}, "decimal=','"),
        ('a,y\n"1,234",0\n"5,678",1\n', {}, "decimal='.'"),
        ("400,410,class\n" + "1,2,a\n3,4,b\n" * 5, {}, "header=True"),
        ("#DIV/0!,2,a\n" + "1,2,a\n3,4,b\n" * 5, {}, "header=False"),
        (CLEAN, {"header": False}, "header=True"),
        ("colour,class\n" + "red,p\nblue,e\n" * 3, {"header": False}, "header=True"),
        (joined([["ill", "a", "b"], *([i % 2, i % 3, x] for i, x in enumerate(HALVES))]), {}, "label='ill'"),
        (joined([["ill", "a", "b"], *([i % 2, x, i % 5] for i, x in enumerate(HALVES))]), {}, "label='ill'"),
        (joined([["a", "y"], *zip(HALVES, "abbc" * 10, strict=True)]), {}, "positive='b'"),
        (joined([["a", "y"], *zip(HALVES, "ab" * 19 + "a-", strict=True)]), {}, "missing='-'"),
        ("a,b,y\n" + "1,2,0\n3,4,0\n5,,1\n", {}, "drop="),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_the_likeliest_remedy_comes_first(content, options, remedy):
    message = refusal(content, **options)
    assert message[re.search(r"\w+=", message).start() :].startswith(remedy), message


def test_skipping_half_the_table_is_no_remedy():
    assert "skip_rows" not in refusal(CLEAN + "1,2,3,Rome,no\n" + joined(ROWS))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress])
def test_the_size_limit_holds_once_unpacked(pack):
    assert "unpacked, it is larger than the limit of 100 MB" in refusal(pack(bytes(1_000_000)) * 101)


def test_what_is_not_a_table_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        read_table(tmp_path / "absent.csv")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    for source, part in [
        (tmp_path / "big.csv", "100 MB"),
        (tmp_path, "cannot open"),
        ((tmp_path / "big.csv").as_uri(), "URL"),
        (np.ones((2, 2)), "Dataset"),
    ]:
        with pytest.raises(ValueError, match=part):
            read_table(source)


def test_the_preview_offers_what_read_table_accepts():
    file = upload(CLEAN.replace("yes", "YES", 1) + "1,?,Zürich,no\n")
    values, label = preview_table(file)
    assert (list(values), label) == (NAMES, "passed")
    assert (values["age"], values["passed"]) == (["18", "20", "31", "47", "52"], ["no", "yes"])
    for name in NAMES:
        for value in set(values[name]) - {"1"}:
            assert read_table(file, name, value).classes[1] == value


def test_importing_loads_no_reader():
    code = "import sys, lecture_lib.data; print({'pandas', 'sklearn', 'openpyxl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_result_names_the_label_the_positive_class_and_every_unused_column():
    text = joined([["day", *NAMES], *([f"2024-03-1{i}", *row] for i, row in enumerate(ROWS))])
    D = read(text, label="town", positive="new york", drop="size").standardized()
    assert measure_stability(SVM(0.1), D, 5, 2).about["data"] == (
        "homework.csv (6 rows, 3 features, standardised, "
        "label 'town', +1 is 'New York', dropped 'day', 'size')"
    )
    by_default = read(joined([NAMES, *ROWS]))
    assert by_default.description == "homework.csv (6 rows, 4 features, label 'passed', +1 is 'yes')"


def test_a_table_pickled_without_its_label_still_prints():
    D = read(joined([NAMES, *ROWS]))
    del D.label, D.dropped
    D = pickle.loads(pickle.dumps(D)).standardized()
    assert D.description == "homework.csv (6 rows, 4 features, standardised)"
    assert "The label is 'passed'" in repr(D)
