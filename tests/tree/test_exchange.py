import csv
import io
import json
import os
import random
import subprocess
import sys
import unicodedata
from dataclasses import replace

import networkx as nx
import pytest
from sample_trees import hand_tree, plain_tree, random_game, tree_of
from tools_needed import program

from treebuild import (
    Game,
    InputError,
    Node,
    TreebuildError,
    VerificationError,
    define_game,
    export_tree,
    import_tree,
    load_game,
    load_tree,
    save_tree,
    verify_tree,
)
from treebuild.tree.importing import MAX_BYTES, parse_root, read_root
from treebuild.tree.model import Options, measure

WORDLE = load_game("wordle", words=["bumpy", "dumpy", "jumpy", "cigar"], guesses=["jibed"])
ROOT = Node("bumpy", {"BBBBB": Node("cigar"), "BGGGG": Node("dumpy", {"BGGGG": Node("jumpy")})})
PATHS = "bumpy\nbumpy,cigar\nbumpy,dumpy\nbumpy,dumpy,jumpy\n"
SELBY = """\
bumpy BBBBB1 cigar GGGGG2
      BGGGG1 dumpy BGGGG2 jumpy GGGGG3
                   GGGGG2
      GGGGG1
"""


def test_the_text_formats_are_written_as_documented():
    assert export_tree(tree_of(WORDLE, ROOT), "paths") == PATHS
    assert export_tree(tree_of(WORDLE, ROOT), "selby") == SELBY
    anagrams = load_game("jotto", words=["least", "slate"], anagram_wins=True)
    assert export_tree(tree_of(anagrams, Node("slate"))) == "slate=least\nslate\n"
    with pytest.raises(InputError, match="only Wordle"):
        export_tree(hand_tree(), "selby")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff\n \n" + PATHS.upper().replace("\n", "\r\n\r\n"),
        PATHS.replace("\n", "\r").replace(",", " , "),
        "  " + PATHS.replace("\n", "\n  "),
        'bumpy,,\n"bumpy","cigar",\nbumpy,dumpy,\nbumpy,dumpy,jumpy',
        "bumpy\n,cigar\n,dumpy\n,,jumpy",
        "bumpy\n      cigar\n      dumpy\n            jumpy",
        "bumpy,dumpy,jumpy=jumpy\nbumpy,dumpy\nbumpy\nbumpy,cigar",
        "\ufeff" + SELBY.swapcase().replace("\n", "\r\n\n"),
        "\n".join("\t".join(line.split()) for line in SELBY.splitlines()),
        "bumpy GGGGG1\nbumpy BGGGG1 dumpy GGGGG2\ndumpy BGGGG2 jumpy GGGGG3\nBBBBB1 cigar GGGGG2",
    ],
)
def test_import_takes_the_forms_that_people_have(tmp_path, text):
    (tmp_path / "tree").write_bytes(text.encode())
    assert read_root(WORDLE, tmp_path / "tree", Options()) == ROOT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_import_takes_the_encodings_of_windows(tmp_path, encoding):
    (tmp_path / "tree").write_text(SELBY, encoding=encoding)
    assert read_root(WORDLE, tmp_path / "tree", Options()) == ROOT


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("\n\n" + SELBY.replace("BGGGG2", "YGGGG2"), 1, "line 4: 'dumpy' scores BGGGG against"),
        (PATHS + "bumpy,jumpy", 1, "line 5: .*'jumpy' after bumpy=BGGGG, where line 3 .*'dumpy'"),
        ("bumpy\ncigar", 1, "line 2: it guesses 'cigar' at the start, where line 1"),
        ("bumpy\nbumpy,dumpy", 1, "2 secrets are missing: cigar, jumpy"),
        (PATHS + "bumpy", 1, "line 5: it repeats line 1"),
        ("bumpy,jibed", 1, "line 1: 'jibed' is not a secret"),
        ("salet,bumpy", 1, "line 1: at the start, 'salet' is not in the word lists"),
        ("bumpy,dumpy,bumpy", 1, "line 1: it goes on after 'bumpy' has won"),
        ("bumpy=dumpy", 1, "line 1: 'bumpy' does not win on 'dumpy'"),
        (PATHS + "bumpy,,cigar", 2, "line 5: a guess is missing"),
        (PATHS + "bump,cigar", 2, "line 5: 'bump' has 4 letters"),
        (PATHS + "bumpy,\x1b[2Jx", 2, r"line 5: '\\x1b\[2Jx' is not a word"),
        ("bumpy GGGGG1\nGGGGG4", 2, "line 2: its start does not follow"),
        (" \n\n", 2, "it is empty"),
        pytest.param("jibed," * 255 + "bumpy", 2, "deeper than the limit of 255", id="deep"),
        pytest.param("x" * 100_001, 2, "limit of 100,000 characters", id="long"),
    ],
)
def test_a_fault_is_named_with_its_line(text, status, cause):
    with pytest.raises(TreebuildError, match=cause) as error:
        parse_root(WORDLE, text, Options())
    assert error.value.exit_status == status


def test_import_holds_a_tree_to_the_options_and_the_guess_rule():
    with pytest.raises(VerificationError, match="line 4: it takes 3 guesses"):
        parse_root(WORDLE, PATHS, Options(max_depth=2))
    with pytest.raises(VerificationError, match=r"line 2: .* is not the opening's 'dumpy'"):
        parse_root(WORDLE, PATHS, Options(opening=("bumpy", "dumpy")))
    for rule in ("hard", "consistent"):
        game = replace(WORDLE, rules=replace(WORDLE.rules, guess_rule=rule))
        with pytest.raises(VerificationError, match="'cigar' is illegal"):
            parse_root(game, "bumpy,cigar,dumpy", Options())
    with pytest.raises(InputError, match="words are of another game"):
        parse_root(hand_tree().game, SELBY, Options())


def test_a_huge_or_binary_file_is_refused(tmp_path):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 64 MB"):
        read_root(WORDLE, tmp_path / "huge", Options())
    save_tree(hand_tree(), tmp_path / "tree")
    with pytest.raises(InputError, match="not text"):
        read_root(WORDLE, tmp_path / "tree", Options())


def text_forms(tree):
    formats = ["paths", "selby"] if tree.game.rules.family == "wordle" else ["paths"]
    return [export_tree(tree, name) for name in [*formats, "json"]]


@pytest.mark.parametrize("seed", range(32))
def test_export_and_import_give_back_the_same_strategy(seed):
    tree = plain_tree(random_game(seed), seed)
    for text in text_forms(tree):
        assert parse_root(tree.game, text, Options()) == tree.root


def mutated(text, chance):
    pieces = [*',= \t\n"\0\x1b\x85\u2028\ufeffabgyGYB0129éßİ', "GGG1", "BBB2", "9" * 30, "\n,,"]
    for _ in range(chance.randint(1, 3)):
        start, other = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
        inserted = chance.choice(["", chance.choice(pieces), text[other : other + 3], text[other:]])
        text = text[:start] + inserted + text[start + chance.choice([0, 1, 3, 20]) :]
    return text


def fuzz(seed, rounds):
    """Damaged text is refused in one clean line, or is a tree that passes its check."""
    chance, tree = random.Random(seed), plain_tree(random_game(seed), seed)
    texts, refused = text_forms(tree), 0
    for _ in range(rounds):
        try:
            root = parse_root(tree.game, mutated(chance.choice(texts), chance), Options())
        except TreebuildError as error:
            assert str(error).isprintable() and str(error).endswith((".", "?"))
            refused += 1
        else:
            verify_tree(tree_of(tree.game, root))
    return refused


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_damaged_text_never_gives_a_false_tree(seed):
    assert fuzz(seed, 60) > 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rule", "total"), [("normal", "any", 7920), ("hard", "hard", 8122)]
)
def test_published_trees_import_and_export_unchanged(shared, name, rule, total):
    words, source = shared / "words", shared / "trees" / f"salet-{name}.tree"
    game = load_game(
        "wordle",
        words=words / "wordle-secrets-2315.txt",
        guesses=words / "wordle-guesses-12972.txt",
        guess_rule=rule,
    )
    tree = tree_of(game, read_root(game, source, Options(max_depth=6)))
    assert verify_tree(tree).tree.total == total
    assert export_tree(tree, "selby") == source.read_text()


def test_import_says_optimal_only_where_its_own_bound_meets_the_tree(run, tmp_path):
    (tmp_path / "words").write_text("bumpy\ndumpy\ncigar\n")
    command = ["import", "wordle", "-", "--words", tmp_path / "words", "--json"]
    best = run(*command, "-o", tmp_path / "best", input="bumpy\nbumpy,dumpy\nbumpy,cigar")
    assert json.loads(best.stdout) == load_tree(tmp_path / "best").summary()
    assert (json.loads(best.stdout)["total"], json.loads(best.stdout)["optimal"]) == (5, True)
    for minimize in ("mean", "worst"):
        poor = run(*command, "--minimize", minimize, input="cigar\n,bumpy\n,,dumpy")
        assert (json.loads(poor.stdout)["total"], json.loads(poor.stdout)["optimal"]) == (6, False)


def test_a_game_too_large_to_search_is_still_imported(tmp_path):
    (tmp_path / "tree").write_text(PATHS)
    remarks = []
    tree = import_tree(WORDLE, tmp_path / "tree", memory="1MB", remark=remarks.append)
    assert (tree.root, tree.total_bound, tree.optimal) == (ROOT, 4, False)
    assert "no search could run" in remarks[0]
    with pytest.raises(InputError, match="a size such as"):
        import_tree(WORDLE, tmp_path / "tree", memory="lots")


def test_no_command_overwrites_its_input(run, tmp_path):
    tree, text, words = tmp_path / "tree.svg", tmp_path / "text", tmp_path / "words"
    save_tree(tree_of(WORDLE, ROOT), tree)
    text.write_text(PATHS)
    words.write_text("\n".join(WORDLE.secrets))
    before = [path.read_bytes() for path in (tree, text, words)]
    for command in (
        ["export", tree, "-o", tree],
        ["draw", tree, "-o", tree],
        ["import", "wordle", text, "--words", words, "-o", text],
        ["import", "wordle", text, "--words", words, "-o", words],
    ):
        result = run(*command)
        assert result.exit_code == 2 and "is an input" in result.stderr
    assert before == [path.read_bytes() for path in (tree, text, words)]


def test_export_writes_to_stdout_or_in_the_format_of_the_ending(run, tmp_path):
    save_tree(tree_of(WORDLE, ROOT), tmp_path / "tree")
    assert run("export", tmp_path / "tree", "--format", "selby").stdout == SELBY
    assert run("export", tmp_path / "tree", "-o", tmp_path / "out.json").stdout == ""
    data = json.loads((tmp_path / "out.json").read_text())
    assert data["total"] == measure(WORDLE, ROOT).total == data["root"]["total"]
    assert data["root"]["branches"]["BGGGG"]["branches"]["BGGGG"]["wins"] == ["jumpy"]


def test_the_deepest_tree_allowed_exports_in_every_format():
    root = Node("bumpy")
    for _ in range(254):
        root = Node("cigar", {"BBBBB": root})
    tree = tree_of(load_game("wordle", words=["bumpy"], guesses=["cigar"]), root)
    for name in ("paths", "selby", "json", "dot", "graphml"):
        assert export_tree(tree, name).count("cigar") >= 254


@pytest.mark.slow
def test_a_closed_pipe_ends_export_quietly(tmp_path):
    save_tree(hand_tree(), tmp_path / "tree")
    reader, writer = os.pipe()
    os.close(reader)
    script = "from treebuild.cli.main import main; main()"
    command = [sys.executable, "-c", script, "export", tmp_path / "tree"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=300)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


ODD_WORDS = ('"a\\', "&lt;", "<b>&", "\\N;]", "grüße", "node", "日本語")


def odd_tree():
    """Words that no list would let through, since the Python API does."""
    return plain_tree(Game('a "b" <c>\\', hand_tree().game.rules, ODD_WORDS))


def test_networkx_reads_the_graphml():
    weighted = load_game("jotto", words={"ab": 0.5, "cd": 1.5, "ce": 1}, weighted=True)
    for tree in (odd_tree(), plain_tree(weighted)):
        graph = nx.read_graphml(io.BytesIO(export_tree(tree, "graphml").encode()))
        assert {wins for _, wins in graph.nodes.data("wins") if wins} == set(tree.game.secrets)
        assert graph.nodes["0"]["total"] == tree.total
        assert {edge["reply"] for edge in graph["0"].values()} == set(tree.root.branches)


def test_graphviz_reads_the_dot():
    dot = export_tree(odd_tree(), "dot").encode()
    done = subprocess.run(
        [program("dot"), "-Tjson"], input=dot, capture_output=True, check=True, timeout=300
    )
    nodes = json.loads(done.stdout)["objects"]
    drawn = {step["text"] for node in nodes for step in node["_ldraw_"] if step["op"] == "T"}
    assert drawn >= set(ODD_WORDS)


FORMULAS = ["=1+1", "a;=1+1;b", "\uff1d1+1", "a; \uff0b1", 'a;"=1"', "a|@b", "'=1", "a;'-1", "a,=1"]


@pytest.mark.parametrize("seed", range(6))
def test_no_spreadsheet_finds_a_formula_whatever_its_separator(seed, tmp_path):
    game = define_game([*FORMULAS, "a;b", "c d"], lambda guess, secret: len(guess + secret) % 3)
    tree = plain_tree(game, seed)
    text = export_tree(tree, "paths")
    for separator in ",;|\t":
        for row in csv.reader(io.StringIO(text), delimiter=separator):
            cells = [unicodedata.normalize("NFKC", cell).strip() for cell in row]
            assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    (tmp_path / "tree.csv").write_text(text, encoding="utf-8")
    assert import_tree(game, tmp_path / "tree.csv").root == tree.root
