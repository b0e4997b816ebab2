"""The table that defines a game, as spreadsheets save it."""

from pathlib import Path

import pytest

from treebuild.errors import InputError
from treebuild.games import table_file
from treebuild.inputs.entries import Reading

TABLE = (Path(__file__).parents[1] / "files" / "cases" / "animals.csv").read_text()
HEADER, *ROWS = (line.split(",") for line in TABLE.splitlines())


@pytest.fixture
def read(tmp_path):
    def read_text(content, **options):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        read_text.remarks = []
        return table_file.read_reply_table(path, Reading(**options), read_text.remarks.append)

    return read_text


FORMS = {
    "plain": TABLE,
    "unicode text": TABLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "named separator": "\ufeffsep=;\n" + TABLE.replace(",", ";"),
    "quoted": '"' + TABLE.strip().replace(",", '", "').replace("\n", '"\n"') + '"',
    "titles": "Animals, by kind;;;\nSaved;2024-01-01;;\n;;;\n" + TABLE.replace(",", ";"),
    "margins": ",,,,,\n," + TABLE.replace("\n", ",\n,,,,,\n,"),
    "pasted": f"```csv\n{TABLE}```\n",
    "empty corner": TABLE.removeprefix("animal"),
    "wrapped heading": TABLE.replace("Does it fly?", '"Does it\nfly?"'),
}


@pytest.mark.parametrize("name", FORMS)
def test_forms(read, name):
    table = read(FORMS[name])
    assert (table.secrets, table.guesses) == ([row[0] for row in ROWS], HEADER[1:])
    assert table.replies == [row[1:] for row in ROWS]


def test_a_guess_needs_no_reply_from_its_own_secret(read):
    assert read(",a,b\na,,1\nb,2,\n").replies == [["", "1"], ["2", ""]]


def test_a_column_of_weights(read):
    table = read("name;Odds;Big?\nant;0,5;no\nelk;2;yes\n", weighted=True, weight_column="odds")
    assert (table.guesses, table.replies) == (["Big?"], [["no"], ["yes"]])
    assert table.weights == {"ant": 0.5, "elk": 2}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE.replace("10", ""), {}, "line 3, column 3: 'crab' has no reply to 'Legs'"),
        (TABLE.replace("10,yes", "10"), {}, "line 3, column 4: .* empty or missing"),
        (TABLE.replace("10", "1,0"), {}, "line 3: it has 5 cells, and the header 4"),
        (TABLE.replace("duck", "bat"), {}, "line 4, column 1: 'bat' .* line 2, column 1"),
        (TABLE.replace("Legs", "Does it fly?"), {}, "line 1, column 3: .* line 1, column 2"),
        (TABLE.replace("Legs", ""), {}, "line 1, column 3: the name is missing"),
        (TABLE.replace("duck", '"duck'), {}, "line 4: a quote"),
        ("bat\ncrab\n", {}, "needs a header of guesses"),
        ("", {}, "needs a header of guesses"),
        (TABLE, {"weighted": True}, "--weight-column"),
        (TABLE, {"weighted": True, "weight_column": "Odds"}, "'Odds', which is not a column"),
        (TABLE, {"weighted": True, "weight_column": 2}, "line 2: .* 'yes', which is not a number"),
    ],
)
def test_a_fault_names_its_place(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(table_file, "MAX_CELLS", 20)
    with pytest.raises(InputError, match="limit of 20 cells"):
        read(TABLE)
