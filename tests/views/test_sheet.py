from html.parser import HTMLParser

import pytest
from own_games import OWN_GAMES, rude_tree
from sample_trees import hand_tree, plain_tree, random_game, tree_of

from treebuild import InputError, Node, export_tree, inspect_tree, load_game, save_tree


class Table(HTMLParser):
    """The text of each cell of a page, row by row."""

    def __init__(self, page):
        super().__init__()
        self.rows, self.in_cell = [], False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag != "tr"

    def handle_data(self, data):
        if self.in_cell:
            self.rows[-1][-1] += data


def test_a_sheet_has_a_row_for_each_run_of_replies(run, tmp_path):
    save_tree(hand_tree(), tmp_path / "tree")
    page = run("export", tmp_path / "tree", "--format", "sheet", "--turns", 2).stdout
    assert Table(page).rows == [
        ["1. mover", "2. Guess", "Next guess", "Secrets left"],
        ["0", "fuzzy 0", "chick", "1", "chick"],
        ["1", "least 5", "slate", "2", "slate stale"],
        ["4", "", "hover", "1", "hover"],
    ]


def test_a_sheet_covers_the_opening_unless_told_otherwise():
    game = load_game("jotto", words=["ab", "cd", "ce", "fg"])
    root = Node("ab", {"0": Node("fg", {"0": Node("cd", {"1": Node("ce")})})})
    page = export_tree(tree_of(game, root, opening=("ab", "fg")), "sheet")
    assert "Guess <bdi>ab</bdi>, then <bdi>fg</bdi>." in page
    assert Table(page).rows[1:] == [["0", "0", "cd", "2", "cd ce"]]


@pytest.mark.parametrize("name", [*range(8), *OWN_GAMES])
def test_a_player_who_follows_a_sheet_plays_as_the_tree_does(name):
    tree = plain_tree(OWN_GAMES[name]() if name in OWN_GAMES else random_game(name))
    view = inspect_tree(tree)
    for turns in (1, 2, 40):
        heads, *rows = Table(export_tree(tree, "sheet", turns=turns)).rows
        for secret in tree.game.secrets:
            steps = view.path(secret)
            if len(steps) <= turns and any(
                node["worst"] > 1 for _, node in view.graph.nodes.data() if secret in node["wins"]
            ):
                continue  # won on the way
            played = steps[: min(turns, len(steps) - 1)]
            cells = [
                reply if head.endswith(f". {guess}") else f"{guess} {reply}"
                for head, (guess, reply, _) in zip(heads, played, strict=False)
            ]
            [row] = [row for row in rows if row[: len(cells)] == cells]
            assert row[-3] == steps[len(played)].guess and secret in row[-1]


def test_a_sheet_masks_an_offensive_secret():
    tree, rude = rude_tree()
    page = export_tree(tree, "sheet")
    assert rude not in page and f"{rude[0]}••••" in page


def test_turns_are_for_a_sheet_alone():
    with pytest.raises(InputError, match="--format sheet"):
        export_tree(hand_tree(), "dot", turns=2)
    with pytest.raises(InputError, match="at least 1"):
        export_tree(hand_tree(), "sheet", turns=0)


def test_a_sheet_says_what_to_do_when_no_row_fits():
    assert "may be a word of the full dictionary" in export_tree(hand_tree(), "sheet")
    assert "is not on this list" in export_tree(plain_tree(OWN_GAMES["table"]()), "sheet")
