"""The table of a game, as people and spreadsheets save it."""

import csv
import io
import itertools
import json
import random
import re
import zipfile
from fractions import Fraction
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from treebuild import InputError, build_tree, load_game
from treebuild.inputs.grid import TableReading
from treebuild.inputs.tables import read_table

CASES = Path(__file__).parents[1] / "files" / "cases"
BIRDS = (CASES / "birds.csv").read_text()
HEADER, *ROWS = CELLS = [line.split(",") for line in BIRDS.splitlines()]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
GAME = load_game("table", table=CASES / "birds.csv", remark=None)


def as_csv(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def as_ods(**sheets):
    """A workbook of these sheets, in which a number is stored as one."""

    def cell(value):
        if isinstance(value, str):
            return f'<t:table-cell o:value-type="string"><x:p>{escape(value)}</x:p></t:table-cell>'
        return f'<t:table-cell o:value-type="float" o:value="{value}"/>'

    def sheet(name, rows):
        lines = (f"<t:table-row>{''.join(map(cell, row))}</t:table-row>" for row in rows)
        return f'<t:table t:name="{name}">{"".join(lines)}</t:table>'

    body = f"<o:spreadsheet>{''.join(itertools.starmap(sheet, sheets.items()))}</o:spreadsheet>"
    for short, long in ("t:", "table:"), ("o:", "office:"), ("x:", "text:"):
        for before in ("<", "</", " "):
            body = body.replace(before + short, before + long)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", body)
    return out.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "table"

    return save


def read(source, game="key", **options):
    return read_table(source, game, TableReading(**options), lambda _: None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "total"),
    [
        ("birds.csv", [], 28),
        ("birds-numbered.csv", [], 28),
        ("birds-picture.csv", ["--ignore-column", "Picture"], 28),
        ("birds-picture.csv", ["--ask-column", "Picture"], 18),
        ("birds-weight.csv", ["--weighted", "--weight-column", "weight"], 431),
        ("birds-mixed-case.csv", [], 28),
        ("birds-no-header.csv", ["--no-header"], 28),
        ("birds-turned.csv", ["--transpose"], 28),
        ("birds-ticks.csv", ["--blank", "no"], 28),
        ("birds.json", [], 28),
        ("birds.xlsx", [], 28),
    ],
)
def test_the_birds_in_every_form(run, tmp_path, name, options, total):
    command = ["build", "table", "--table", CASES / name, "--exact", "--json", "--threads", 1]
    command += ["-o", tmp_path / "tree"]
    if options:
        refused = run(*command)
        assert refused.exit_code == 2 and options[0] in refused.stderr
    done = run(*command, *options)
    assert json.loads(done.stdout).items() >= {"total": total, "optimal": True}.items()
    assert "read 9 secrets by" in done.stderr and "'key'" in done.stderr


@pytest.mark.slow
def test_case_tells_replies_apart_only_if_asked():
    game = load_game("table", table=CASES / "birds-mixed-case.csv", keep_case=True)
    assert build_tree(game, exact=True, threads=1).total == 24


FORMS = {
    **{f"separator {mark!r}": as_csv(CELLS, mark) for mark in ";\t|:~ "},
    "unicode text": as_csv(CELLS, "\t").encode("utf-16"),
    "named separator": "\ufeffsep=;\n" + as_csv(CELLS, ";"),
    "quoted": '"' + BIRDS.strip().replace(",", '", "').replace("\n", '"\n"') + '"',
    "spaces": BIRDS.replace(",", " ,  "),
    "titles": "Birds, by kind;;;\nSaved;2024-01-01;;\n;;;\n" + as_csv(CELLS, ";"),
    "title of two cells": "Saved,2024-01-01\n" + BIRDS,
    "note below": BIRDS + "\nCounted in May\n",
    "double spaced": BIRDS.replace("\n", "\n\n"),
    "margins": ",,,,,\n," + BIRDS.replace("\n", ",\n,,,,,\n,"),
    "pasted": f"```csv\n{BIRDS}```\n",
    "markdown": "".join(f"| {' | '.join(row)} |\n" for row in [HEADER, ["---"] * 5, *ROWS]),
    "typed loosely": BIRDS.replace("short", "Short.", 1).replace("long", "\uff4cong", 1),
    "colours of a terminal": BIRDS.replace("short", "\x1b[32mshort\x1b[0m", 1),
    "empty corner": BIRDS.removeprefix("bird"),
    "rows reversed": as_csv([HEADER, *ROWS[::-1]]),
    "ids": as_csv([["ID", *HEADER], *([7 * n + 100, *row] for n, row in enumerate(ROWS))]),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json under a key": json.dumps({"v": 2, "tags": ["a", "b"], "data": {"birds": RECORDS}}),
    "json by name": json.dumps({r["bird"]: {k: r[k] for k in HEADER[1:]} for r in RECORDS}),
    "json of arrays": json.dumps(CELLS),
    "json with sorted keys": json.dumps(RECORDS, sort_keys=True),
    "json of columns": json.dumps({name: [r[name] for r in RECORDS] for name in HEADER}),
    "json of pandas": json.dumps({k: dict(enumerate(r[k] for r in RECORDS)) for k in HEADER}),
    "javascript": f"export const birds = {RECORDS};".replace("'yes'", "true"),
    "workbook": as_ods(Empty=[], Birds=[["Birds"], *CELLS], Notes=[["a", "b"]]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_game(saved, name):
    assert load_game("table", table=saved(FORMS[name])) == GAME


def test_the_order_of_the_columns_changes_nothing(saved):
    for order in itertools.permutations(range(5)):
        text = as_csv([row[at] for at in order] for row in CELLS)
        assert load_game("table", table=saved(text), remark=None) == GAME


@pytest.mark.slow
def test_tables_of_python():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(RECORDS)
    truths = frame.assign(**{"Swims?": frame["Swims?"] == "yes"})
    for table in (RECORDS, CELLS, frame, frame.set_index("bird"), truths):
        assert load_game("table", table=table) == GAME
    odd = pandas.DataFrame({"name": ["a", "b"], "Legs": [2, None], "Food": [["x", "y"], ["x"]]})
    assert read(odd, blank="0").cells == [[("2",), ("0",)], [("x", "y"), ("x",)]]


def test_sheets_of_a_workbook(saved):
    book = saved(as_ods(Birds=CELLS, Odds=[["name", "Legs", "p"], ["a", 2, 1.234], ["b", 4, 7]]))
    table = read(book, sheet="odds", weighted=True, weight_column="p")
    assert (table.cells, table.weights) == ([[("2",), ("4",)]], [Fraction("1.234"), 7])
    with pytest.raises(InputError, match=r"no sheet 'Fish'.*'Birds', 'Odds'"):
        read(book, sheet="Fish")
    book = saved(as_ods(Notes=[["about"]], Words=[["word", "n"], ["crane", 2.5], ["dough", 1]]))
    game = load_game("wordle", words=book, sheet="Words", weighted=True)
    assert game.weight_of == {"crane": 25, "dough": 10}


def test_one_line_says_how_a_table_was_read(saved):
    remarks = []
    text = "Oiseaux\n" + (CASES / "birds-picture.csv").read_text().replace("white", "crème brûlée")
    load_game("table", table=saved(text.encode("cp1252")), ignore_column=6, remark=remarks.append)
    (remark,) = remarks
    for part in ("9 secrets by 4 questions", "column 'bird'", "left out column 'Picture'", "cp125"):
        assert part in remark


def test_labels_weights_and_costs(saved):
    options = {"label_column": "fix", "weighted": True, "weight_column": "weight"}
    table = read(CASES / "faults.csv", cost_row="Minutes", **options)
    assert (table.costs, table.weights[:2]) == ([1, 1, 2, 10, 60], [30, 8])
    assert (table.secrets[0], table.labels[0]) == ("loose cord", "cord")
    rows = list(csv.reader((CASES / "faults.csv").read_text().splitlines()))
    rows[2][3] = ""
    with pytest.raises(InputError, match="line 3, column 4: 'loose cord' has no reply"):
        read(saved(as_csv(rows)), cost_row="Minutes", **options)


def test_a_key_with_labels_needs_no_names(saved):
    table = read(saved("Cap,class\nflat,edible\nbell,deadly\nflat,edible\n"), label_column=2)
    assert (table.secrets, table.questions) == (["row 1", "row 2", "row 3"], ["Cap"])


def test_cells_of_several_values(saved):
    plants = read(CASES / "plants.csv")
    assert [column[3] for column in plants.cells] == [("4",), ("white", "yellow"), ("?",)]
    assert read(CASES / "plants-commas.csv", split=",").cells == plants.cells
    assert read(CASES / "plants.csv", "table", split="none").cells[1][0] == ("red|white",)
    arrays = saved('[{"n": "a", "Is": ["red", "Big"]}, {"n": "b", "Is": ["big"]}]')
    assert read(arrays).cells == read(arrays, split="/").cells == [[("big", "red"), ("big",)]]


def test_numbers_may_share_a_unit(saved):
    assert read(saved("part,A,B\na,x,y\ncost,$5,$1.50\n"), cost_row="cost").costs == [5, 1.5]
    table = read(saved("_id,Name,Size,Age\nf3,a,1.5 m,2 days\n0c,b,2m,3 years\n"), "attributes")
    assert (table.secrets, table.questions) == (["a", "b"], ["Size", "Age"])
    assert table.numbers == {"Size": [1.5, 2]}


def test_the_numbers_of_attributes(saved):
    table = saved("hero;Height;Year;Team\na;1,5;-300;7\nb;2;2010;x\n")
    assert read(table, "attributes").numbers == {"Height": [1.5, 2], "Year": [-300, 2010]}
    assert list(read(table, "attributes", unordered_column="year").numbers) == ["Height"]
    assert len(read(CASES / "birds-picture.csv", "attributes").questions) == 5
    assert list(read(CASES / "birds-weight.csv", "attributes").numbers) == ["weight"]


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\na,,1\nb,2,\n",
        'code,Try 1,Try 2\na,"1,0","0,1"\nb,"0,1","1,1"\nc,"1,1","1,0"\n',
        'city,Where\na,"Paris, France"\nb,"Lyon, France"\n',
        "number,Even?\n1,no\n2,yes\n3,no\n",
        as_csv([["", *"abcdefgh"], *([a, *(a + b for b in "abcdefgh")] for a in "abcdefgh")]),
    ],
)
def test_tables_that_leave_no_doubt(saved, text):
    names = [row[0] for row in csv.reader(text.splitlines())][1:]
    assert read(saved(text), "table").secrets == names


FAULTS = (CASES / "faults.csv").read_text()
COSTS = {"cost_row": "minutes", "ignore_column": ["fix", "weight"]}
WEIGHTS = {"weighted": True, "weight_column": "weight"}
WEIGHED = (CASES / "birds-weight.csv").read_text()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (BIRDS.replace("coot,yes", "coot,"), {}, "line 2, column 2: 'coot' has no reply.*--blank"),
        (BIRDS.replace("no,short\n", "no\n", 1), {}, "line 2, column 5: 'coot' has no reply"),
        (BIRDS.replace("black", "black,grey", 1), {}, "line 2, column 6: 'short' .* no heading"),
        (BIRDS.replace("owl", "coot"), {}, "line 7, column 1: 'coot' .* line 2, column 1"),
        (BIRDS.replace("Beak", "Colour"), {}, "line 1, column 5: .* line 1, column 3"),
        (BIRDS.replace("owl", ""), {}, "line 7, column 1: the name is missing"),
        (BIRDS.replace("owl", '"owl'), {}, "line 7: a quote"),
        (json.dumps(RECORDS).replace("owl", "coot"), {"name_column": 1}, "record 6, .* record 1"),
        ("fly,legs\nbat,yes,2\ncrab,no,10\n", {}, "line 2, column 3: '2' stands under no heading"),
        ('{"al": ["hat", "beard"], "bo": ["hat"]}', {}, "arrays differ in length"),
        ("tree,Bark\noak,rough\noak,smooth\nelm,grey\nash,grey\n", {}, "--label-column 'tree'"),
        ("part,A,B\na,x,y\nb,y,x\nCost ($),$5,$1\n", {}, "--cost-row 'Cost"),
        ("coot\ncrow\n", {}, "needs a header"),
        ("", {}, "needs a header"),
        ("[]", {}, "needs a header"),
        (b"PK\x03\x04", {}, "no workbook"),
        (BIRDS, {"sheet": "Birds"}, "no workbook"),
        (BIRDS, {"ignore_column": "Odds"}, "'Odds', which is not among its 5 columns"),
        (BIRDS, {"ignore_column": [2, 3, 4, 5]}, "no column is left"),
        (BIRDS, {"ignore_column": 2, "ask_column": "swims?"}, "both ignored and used"),
        (WEIGHED, {"weighted": True}, "--weight-column 'weight'"),
        (WEIGHED.replace("25", "-2"), WEIGHTS, "line 3, column 6: .*'crow'.* negative"),
        (FAULTS, {}, "line 2, column 2: .* --cost-row 'minutes'"),
        ("part,A,B\ncost,5,1\na,0,1\nb,1,0\n", {}, "--cost-row 'cost'"),
        (FAULTS, {"cost_row": "hours"}, "no one row has that name"),
        (FAULTS.replace("1,2,10", "1,,10"), COSTS, "line 2, column 4: .*'Beeps' is missing"),
        (FAULTS.replace("1,2,10", "1,-2,10"), COSTS, "line 2, column 4: .* negative"),
        (FAULTS.replace("1,2,10", "1,0,10"), COSTS, "line 2, column 4: .* above zero"),
        (FAULTS.replace("1,2,10", "1,two,10"), COSTS, "line 2, column 4: .* not a number"),
        (BIRDS.replace("long", "", 1), {"label_column": "Beak"}, "label of 'crow' is missing"),
        ((CASES / "plants-commas.csv").read_text(), {}, "line 7, column 2: .*--split , .*none"),
        ("bird,a,b\nBig?,yes,\nRed?,no,no\n", {"transpose": True}, "line 2, column 3: 'b' has"),
    ],
)
def test_a_fault_names_its_place(saved, text, options, message):
    with pytest.raises(InputError, match=message):
        read(saved(text), **options)


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("table", {"table": CASES / "plants.csv"}, "the game 'key' .* --split none"),
        ("table", {"table": CASES / "faults.csv"}, "the game 'key' and say --cost-row"),
        ("table", {"table": RECORDS, "cost_row": "x"}, "no --cost-row: .* the game 'key'"),
        ("table", {"table": RECORDS, "unordered_column": 2}, "the game 'attributes'"),
        ("table", {"table": RECORDS, "pegs": 4}, "no --pegs: .* 'mastermind'"),
        ("key", {"table": RECORDS, "guess_rule": "ultra"}, "no --guess-rule: .* 'table'"),
        ("wordle", {"label_column": "x"}, "no --label-column: .* the game 'key'"),
        ("jotto", {"header": False}, "no --header: .* 'table', 'key' and 'attributes'"),
    ],
)
def test_a_refusal_names_the_right_game(game, options, message):
    with pytest.raises(InputError, match=message):
        load_game(game, **options)


@pytest.mark.slow
def test_a_table_past_the_limit_is_refused(saved):
    with pytest.raises(InputError, match="limit of 50,000,000 cells"):
        read(saved(("," * 7200 + "\n") * 7200), encoding="ascii")


@pytest.mark.slow
def test_a_damaged_table_gives_a_game_or_one_clean_line(saved):
    rng = random.Random(1)
    seeds = [form for form in (*FORMS.values(), FAULTS, WEIGHED) if isinstance(form, str)]
    choices = {"header": False, "transpose": True, "blank": "no", "cost_row": "minutes"}
    choices |= {"label_column": 2, "name_column": 3, "split": ",", "ask_column": 1}
    loaded = 0
    for _ in range(1500):
        text = rng.choice(seeds)
        for _ in range(rng.randint(0, 3)):
            start = rng.randrange(len(text) + 1)
            stop = start + rng.choice([0, 1, 5, 40, 1000])
            text = text[:start] + rng.choice(["", *'"[]{},;|?\n\t 1\x1b']) + text[stop:]
        options = {name: value for name, value in choices.items() if rng.random() < 0.1}
        try:
            table = read(saved(text), rng.choice(["table", "key", "attributes"]), **options)
        except InputError as error:
            assert str(error).isprintable()
            continue
        loaded += 1
        assert {len(column) for column in table.cells} == {len(set(table.secrets))}
    assert 200 < loaded < 1500


@pytest.mark.slow
def test_messages_about_a_table_speak_of_no_words_or_letters(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"t": BIRDS, "beak": "Beak", "owl": "owl", "paths": "Beak,coot"}.items():
        Path(name).write_text(text)
    game = ["table", "--table", "t", "--exclude", "beak", "--avoid", "owl"]
    commands = [
        ["build", *game, "--first-from", "beak", "--exact", "--threads", 1, "-o", "tree"],
        ["import", *game, "paths"],
        ["score", *game, "yak", "owl"],
        ["rank", "tree", "--after", "Beak=long"],
        ["simulate", "tree", "--secret", "Colour"],
        ["export", "tree", "--format", "dot"],
        ["play", "tree"],
        ["host", "tree"],
    ]
    for command in commands:
        said = run(*command, input="help\nyak\nowl=no\nfull\nquit\n").output
        assert said and not re.search(r"(?i)\b(word|letter)s?\b", said), said


def test_strict_json_reads_like_a_programs_source(saved):
    records = [
        {"bird": " coot", "swims?": True, "eggs": 2.50, "call": "kö\tw"},
        {"eggs": float("nan"), "bird": "owl", "swims?": False, "call": None},
        {"bird": "true", "swims?": "", "eggs": -1e30, "nest?": 0},
    ]
    for indent in (None, 1):
        text = json.dumps(records, indent=indent)
        strict, lenient = (read(saved(text + end), blank="none") for end in ("", " // birds"))
        assert (strict.secrets, strict.questions) == (lenient.secrets, lenient.questions)
        assert strict.cells == lenient.cells
    for end in ("", " // birds"):
        with pytest.raises(InputError, match="line 14, column 2: 'true' has no reply to 'swims"):
            read(saved(text + end))
