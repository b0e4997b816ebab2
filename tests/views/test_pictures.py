import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread
from sample_trees import hand_tree, plain_tree, random_game

from treebuild import Game, draw_tree, load_game, save_tree, to_graph
from treebuild.games.avoiding import offensive_words
from treebuild.views.digraph import hardest_endings
from treebuild.views.picture import top_levels, worst_paths


def texts(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def last_boxes(box):
    return [last for child in box.children for last in last_boxes(child)] or [box]


@pytest.mark.parametrize("seed", range(16))
def test_folding_keeps_to_its_rows_and_folds_only_where_it_must(seed):
    graph = to_graph(plain_tree(random_game(seed), seed))
    hardest = hardest_endings(graph)
    for rows in (2, 5, 11):
        assert len(last_boxes(top_levels(graph, 0, rows, 30))) <= rows
        top, left_out = worst_paths(graph, 0, rows, 30)
        assert len(last_boxes(top)) <= rows
        assert bool(left_out) == (len(set(hardest.values())) > rows)
    leaves = sum(not graph[number] for number in graph)
    whole = last_boxes(top_levels(graph, 0, leaves, 30))
    assert len(whole) == leaves and {box.kind for box in whole} <= {"win", "anagrams"}


def test_each_kind_of_picture_shows_its_part_of_the_tree(tmp_path):
    def drawn(**options):
        draw_tree(hand_tree(), tmp_path / "tree.svg", **options)
        return set(texts(tmp_path / "tree.svg"))

    assert drawn() >= {"jotto: the whole tree", "mover*", "chick", "hover", "least slate stale"}
    assert "3 anagrams: guesses 2 to 4" in drawn(worst=True) and "hover" not in drawn(worst=True)
    assert "chick" in drawn(after="mover=0") and "hover" not in drawn(after="mover=0")
    assert drawn(levels=2) >= {"jotto: the top levels", "2 left, mean 1.50, worst 2"}
    assert "2 more replies, with 3 secrets" in drawn(rows=2)


def test_words_stay_text(tmp_path):
    words = ("$x^$", "</text>", "a&b", "b\x1b")
    draw_tree(plain_tree(Game("<g>", hand_tree().game.rules, words)), tmp_path / "tree.svg")
    found = {text.rstrip("*") for text in texts(tmp_path / "tree.svg")}
    assert found >= {"$x^$", "</text>", "a&b", "b\\x1b"}


def test_a_png_has_ink_inside_a_clear_margin(run, tmp_path):
    save_tree(plain_tree(random_game(1)), tmp_path / "tree")
    assert run("draw", tmp_path / "tree", "--rows", 8, "-o", tmp_path / "tree.PNG").exit_code == 0
    ink = imread(tmp_path / "tree.PNG")[:, :, :3].min(axis=2) < 0.9
    assert ink.mean() > 0.03 and ink.sum() == ink[20:-20, 20:-20].sum()


def test_letters_that_a_png_cannot_show_get_a_remark(tmp_path):
    remarks = []
    for words in (["日本"], ["грёза", "λογοσ", "grüße"]):
        tree = plain_tree(load_game("jotto", words=words))
        draw_tree(tree, tmp_path / "tree.png", remark=remarks.append)
    assert len(remarks) == 1 and "日, 本" in remarks[0]


@pytest.mark.parametrize(
    ("name", "cause"), [("tree.pdf", "must end in"), ("no/tree.svg", "folder does not exist")]
)
def test_an_output_that_cannot_be_drawn_is_refused(run, tmp_path, name, cause):
    save_tree(hand_tree(), tmp_path / "tree")
    result = run("draw", tmp_path / "tree", "-o", tmp_path / name)
    assert result.exit_code == 2 and cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["tree"]


def test_no_picture_in_the_manual_shows_an_offensive_word():
    pictures = (Path(__file__).parents[2] / "docs" / "images").iterdir()
    words = {word for path in pictures for word in re.findall(r"\w+", " ".join(texts(path)))}
    assert len(words) > 20 and not words & offensive_words()
