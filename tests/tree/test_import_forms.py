"""Other solvers' trees, in the two shapes that `import` reads."""

import csv
import io
import json
from pathlib import Path

import pytest
from sample_trees import plain_tree

from treebuild import Node, TreebuildError, define_game, export_tree, import_tree, load_game
from treebuild.tree.importing import parse_root
from treebuild.tree.model import Options, games_played

CASES = Path(__file__).parents[1] / "files" / "cases"
WORDLE = load_game("wordle", words=CASES / "tree-secrets.txt", guesses=["first", "third", "guess"])
ROOT = Node("bumpy", {"BBBBB": Node("cigar"), "BGGGG": Node("dumpy", {"BGGGG": Node("jumpy")})})
SIGNS = "0123456789+-*/="
MARKS = (CASES / "tree-marks.txt").read_text()
NESTED = (CASES / "tree-nested.js").read_text()
GAMES = [line.split()[::2] for line in MARKS.splitlines()]


def joined(separator):
    return "".join(separator.join(guesses) + "\n" for guesses in GAMES)


def with_replies(none, most, win, between=" ", after=" "):
    replies = {"_____": none, "_gggg": most, "ggggg": win}
    turns = (zip(*[iter(line.split())] * 2, strict=True) for line in MARKS.splitlines())
    return "\n".join(after.join(g + between + replies[r] for g, r in game) for game in turns)


@pytest.mark.parametrize("name", ["marks.txt", "header.csv", "nested.js", "nested.json"])
def test_sample_trees(name):
    tree = import_tree(WORDLE, CASES / f"tree-{name}")
    assert (tree.root, tree.total) == (ROOT, 8)


FORMS = {
    **{
        f"parted by {s!r}": joined(s)
        for s in (" ", "\t", ";", " | ", " -> ", "->", " → ", " - ", "/")
    },
    "title and header": "My tree\n\nGuess 1,Guess 2,Guess 3\n" + joined(","),
    "header of words": "guess,reply,guess,reply\n"
    + with_replies("BBBBB", "BGGGG", "GGGGG", ",", ","),
    "indented under a header": "first;second\n  " + joined(";"),
    "copied from a page": MARKS.replace(" ", "\xa0"),
    "comments": "# from bumpy\n" + joined(" ") + "// end\n",
    "named separator": "sep=;\n" + joined(";"),
    "arrays": "[\n" + ",\n".join(map(json.dumps, GAMES)) + "\n]",
    "digits": with_replies("00000", "02222", "22222", ";", ";"),
    "squares": with_replies("⬛" * 5, "⬛" + "🟩" * 4, "🟩" * 5),
    "dashes": with_replies("-----", "-GGGG", "GGGGG", ":", ", "),
    "positions": with_replies("BBBBB", "BGGGG", "X", "="),
    "numbered replies": with_replies("0", "80", "242", ",", ","),
    "no last reply": with_replies("bbbbb", "bgggg", ""),
    "blanked": "bumpy ggggg\n      _____ cigar\n      _gggg dumpy\n                  _gggg jumpy",
    "javascript": "// tree\nconst tree = {word: 'BUMPY', next: {BBBBB: 'CIGAR',\n"
    "BGGGG: {word: 'DUMPY', next: {BGGGG: 'JUMPY',}}}};\nmodule.exports = tree;",
    "short keys": NESTED.replace("guess", "g").replace("map", "m"),
    "numbered branches": NESTED.replace("00000", "0")
    .replace("02222", "80")
    .replace("22222", "242"),
    "inline branches": '{"guess": "bumpy", "bbbbb": "cigar", "bgggg": {"guess": "dumpy", '
    '"bgggg": {"guess": "jumpy"}, "ggggg": null}}',
    "list of children": '{"name": "bumpy", "left": ["cigar", "dumpy"], "children": [{"name": '
    '"cigar"}, {"name": "dumpy", "reply": "BGGGG", "children": [{"name": "jumpy"}]}]}',
    "guess as key": '{"bumpy": {"00000": "cigar", "02222": {"dumpy": {"02222": {"jumpy": {}}}}}}',
}


@pytest.mark.parametrize("name", FORMS)
def test_forms(name):
    assert parse_root(WORDLE, FORMS[name], Options()) == ROOT


@pytest.mark.parametrize(
    "text",
    [
        "11 2,0\n11 1,0 12 2,0\n11 1,0 12 0,2 21 2,0\n11 0,0 22 2,0",
        "11,2,0\n11,1,0,12,2,0\n11,1,0,12,0,2,21,2,0\n11,0,0,22,2,0",
        '11,X\n11,"1,0",12,X\n11,"1,0",12,"0,2",21,X\n11,"0,0",22,X',
        "11 20\n11 10 12 20\n11 10 12 02 21 20\n11 00 22 20",
        '{"guess": 11, "on": {"1,0": {"guess": 12, "on": {"0,2": 21}}, "0,0": 22}}',
    ],
)
def test_replies_that_look_like_codes(text):
    root = Node("11", {"1,0": Node("12", {"0,2": Node("21")}), "0,0": Node("22")})
    assert parse_root(load_game("mastermind", pegs=2, colors=2), text, Options()) == root


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        (MARKS.replace("_____", "y____"), 1, "line 2: 'bumpy' scores BBBBB against 'cigar'"),
        (NESTED.replace("00000", "10000"), 1, "'bumpy > cigar': 'bumpy' scores BBBBB"),
        (NESTED.replace('"00000": "cigar",', ""), 1, "1 secret is missing: cigar"),
        (NESTED.replace("cigar", "first"), 1, "'first' is not a secret"),
        (NESTED.replace('"guess": "dumpy"', '"guess": "dump"'), 2, "'dump' has 4 letters"),
        (NESTED[:-3], 2, "cut short"),
        ("digraph {\n  0 [label=bumpy];\n  0 -> 1;\n}", 2, "neither form"),
        ('<?xml version="1.0"?>\n<tree guess="bumpy"/>', 2, "neither form"),
        ('{"total": 8, "secrets": ["bumpy", "cigar"]}', 2, "neither form"),
        ("Start with bumpy.\nIf all is grey, try cigar.", 2, "neither form"),
        ("bumpy\ncigar\ndumpy\njumpy", 2, "neither form"),
    ],
)
def test_faults(text, status, cause):
    with pytest.raises(TreebuildError, match=cause) as error:
        parse_root(WORDLE, text, Options())
    assert error.value.exit_status == status


NAMES = [
    "sea lion",
    "Doe, J.",
    'a "b"',
    "=1+1",
    "'=1+1",
    "@x",
    "-3",
    "a;=b",
    "#1",
    "X",
    "x",
    "[a]",
    "é|è",
]
OWN_GAMES = {
    "table": lambda: load_game("table", table=CASES / "animals.csv"),
    "names": lambda: define_game(NAMES, lambda g, s: "X" if len(g) < len(s) else "no, less"),
    "replies like guesses": lambda: define_game(range(20), lambda g, s: abs(g - s) // 3),
    "primes": lambda: load_game("wordle", words=CASES / "primes.txt", alphabet="0123456789"),
    "sums": lambda: load_game("wordle", words=CASES / "sums.txt", alphabet=SIGNS),
    "anagrams": lambda: load_game(
        "jotto", words=["1+9=10", "9+1=10", "-1=0-1"], alphabet=SIGNS, anagram_wins=True
    ),
    "tiles": lambda: load_game("wordle", words=CASES / "welsh.txt", language="cy"),
    "accents": lambda: load_game("wordle", words=CASES / "spanish-accents.txt", language="es"),
    "colours": lambda: load_game("mastermind", pegs=2, alphabet="RGBY"),
}


@pytest.mark.parametrize("name", OWN_GAMES)
@pytest.mark.parametrize("seed", range(3))
def test_every_game_comes_back_from_every_shape(name, seed):
    game = OWN_GAMES[name]()
    tree = plain_tree(game, seed)
    texts = [export_tree(tree, "paths"), export_tree(tree, "json")]
    if game.rules.kind.marks_letters:
        texts.append(export_tree(tree, "selby"))
    if not game.rules.anagram_wins:
        rows = [
            [text for guess in guesses for text in (guess, game.rules.reply(guess, secret))]
            for secret, guesses in games_played(game, tree.root)
        ]
        csv.writer(sheet := io.StringIO(), delimiter=";").writerows(rows)
        texts += [sheet.getvalue()] * (name != "names")  # Unguarded, two of these are alike.
    for text in texts:
        assert parse_root(game, text, Options()) == tree.root


def test_a_spreadsheet_finds_no_formula_in_paths():
    text = export_tree(plain_tree(OWN_GAMES["names"]()), "paths")
    cells = {cell for row in csv.reader(text.splitlines()) for cell in row}
    assert {"sea lion", "Doe, J.", 'a "b"', "'=1+1", "''=1+1", "'@x", "'-3"} < cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_replies_as_slack_writes_them():
    black, green = ":black_large_square:", ":large_green_square:"
    text = with_replies(black * 5, black + green * 4, green * 5)
    assert parse_root(WORDLE, text, Options()) == ROOT
    with pytest.raises(TreebuildError, match="'bumpy' scores BBBBB"):
        parse_root(WORDLE, text.replace(black * 5, green + black * 4), Options())
