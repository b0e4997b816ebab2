"""The explorer: one page that holds a tree, its script and its styles, and loads nothing."""

import json
from typing import Any

from treebuild.games.game import Game
from treebuild.games.letters import ALWAYS_SAME
from treebuild.games.table import NO
from treebuild.proof.certificate import explain
from treebuild.tree.model import Tree
from treebuild.views import digraph, pages
from treebuild.views.captions import is_right_to_left, masked_words
from treebuild.views.digraph import Graph
from treebuild.views.inspection import Inspection

_SCRIPTS = ("tree", "words", "rules", "position", "elements", "taps", "play", "browse", "main")
_NODE_KEYS = ("guess", "turn", "secrets", "worst", "wins")
_MOST_CERTIFIED_NAMED = 40


def explorer_page(view: Inspection, *, worst: bool) -> str:
    """The page for `view.tree`. With no position in its address, it opens at `view`."""
    script = "\n".join(['"use strict";', *(pages.source(f"{name}.js") for name in _SCRIPTS)])
    data = {
        "tree": _columns(view.graph),
        "game": game_data(view.tree),
        "start": {"node": view.node, "show": "worst" if worst else ""},
    }
    return pages.fill(
        "explorer",
        view.tree,
        {"certificate": _certificate_text(view.tree)},
        # With no `<`, no word can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=pages.content_hash(script),
    )


def _certificate_text(tree: Tree) -> str:
    claim, *groups = (line.strip() for line in explain(tree).split("\n"))
    words = sum(len(group.split()) for group in groups)
    if words > _MOST_CERTIFIED_NAMED or tree.game.avoided.intersection(tree.certificate):
        return f"{claim.removesuffix(':')}."
    return f"{claim} {'; '.join(groups)}." if groups else ""


def _columns(graph: Graph) -> dict[str, Any]:
    """The nodes as parallel lists, which are smaller and quicker to parse than objects."""
    nodes = [node for _, node in graph.nodes.data()]
    return {
        **{key: [node[key] for node in nodes] for key in _NODE_KEYS},
        "reply": [digraph.reply_into(graph, number) for number in graph],
        "mean": [round(node["mean"], 2) for node in nodes],
        "anagramRun": [int(node["anagram_run"]) for node in nodes],
    }


_SCORED_BY_THE_PAGE = {"jotto", "pegs", "wordle"}  # as in page/rules.js
_MOST_CELLS = 4_000_000
# Latin and Greek letters with accents, which a player may type although the lists lack them.
_ACCENTED = [letter for letter in map(chr, range(0xC0, 0x3D0)) if letter.isalpha()]


def game_data(tree: Tree) -> dict[str, Any]:
    game, rules = tree.game, tree.game.rules
    return {
        "family": rules.family,
        "scoring": rules.scoring,
        "anagramWins": rules.anagram_wins,
        "guessRule": rules.guess_rule,
        "lengths": [rules.min_length, rules.max_length],
        "noRepeats": rules.no_repeats,
        "alphabet": rules.colors or rules.letters.alphabet,
        "marks": rules.kind.marks_letters,
        "named": rules.table is not None,
        "rightToLeft": is_right_to_left(tree.root.guess) and rules.table is None,
        "letters": [] if rules.table else _letter_table(game),
        "table": None if rules.family in _SCORED_BY_THE_PAGE else _reply_table(tree),
        "extraGuesses": game.extra_guesses,
        "weights": list(game.weight_of.items()) if game.weights else [],
        "avoided": sorted(game.avoided & game.listed),
        "masked": sorted(masked_words(game)),
    }


def _letter_table(game: Game) -> list[tuple[str, str, str]]:
    """Each letter or tile that is more than lowered: as it is typed, spelled and scored."""
    letters = game.rules.letters
    tiles = set(letters.tiles)
    tiles.update(letters.alphabet, "".join(game.listed), *letters.same, *ALWAYS_SAME)
    if not letters.plain:
        tiles.update(_ACCENTED, *map(letters.shown, game.listed))
    table = []
    for typed in sorted({form for tile in tiles for form in _cases(tile)}):
        spelled = letters.spelled(typed)
        scored = letters.of(spelled)
        if len(typed) > 1 or not typed.lower() == spelled == scored:
            table.append((typed, spelled, scored))
    return table


def _cases(tile: str) -> set[str]:
    # The capital of ß is two letters, which do not stand for it.
    forms = {tile, tile.lower(), tile.upper(), tile.title(), tile.replace("i", "İ")}
    return {form for form in forms if form and len(form) == len(tile)}


def _reply_table(tree: Tree) -> dict[str, Any] | None:
    """Each guess's reply to each word that could be a secret, unless they are too many."""
    game, rules = tree.game, tree.game.rules
    words = game.guesses if rules.guess_rule in ("hard", "ultra") else game.secrets
    secrets = [word for word in words if rules.can_be_secret(word)]
    guesses = sorted(game.listed.union(tree.options.opening))
    varied = set(rules.table.guesses if rules.table else guesses)
    if len(varied) * len(secrets) > _MOST_CELLS:
        return None
    number_of: dict[str, int] = {}
    rows = []
    for guess in guesses:
        replies = [rules.reply(guess, secret) for secret in secrets] if guess in varied else [NO]
        rows.append((guess, [number_of.setdefault(reply, len(number_of)) for reply in replies]))
    return {"secrets": secrets, "replies": list(number_of), "rows": rows}
