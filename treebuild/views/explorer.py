"""The explorer: one page that holds a tree, its script and its styles, and loads nothing."""

import json
from dataclasses import asdict
from typing import Any

from treebuild.games.attributes import MARK_OF, MARKS, Attributes
from treebuild.games.ending import KeyEnding
from treebuild.games.game import Game
from treebuild.games.letters import ALWAYS_SAME
from treebuild.games.rules import NO
from treebuild.proof.certificate import explain
from treebuild.tree.model import DAILY_GUESSES, DAILY_TREE, Tree
from treebuild.views import digraph, pages
from treebuild.views.captions import discreet, is_right_to_left, masked_words
from treebuild.views.digraph import Graph
from treebuild.views.inspection import Inspection

_SCRIPTS = "tree key words rules chances position typed elements taps play browse main"
_NODE_KEYS = ("guess", "turn", "secrets", "worst")
_MOST_CERTIFIED_ON_SHOW = 40
_SCORED_BY_THE_PAGE = {"jotto", "pegs", "wordle"}  # as in page/rules.js
# Latin and Greek letters with accents, which a player may type although the lists lack them.
_ACCENTED = [letter for letter in map(chr, range(0xC0, 0x3D0)) if letter.isalpha()]


def explorer_page(
    view: Inspection, title: str, *, worst: bool = False, most_cells: int = 4_000_000
) -> str:
    """The page for `view.tree`. With no position in its address, it opens at `view`.

    A game with more than `most_cells` replies in its table is played only within its tree.
    """
    tree, terms = view.tree, view.tree.game.terms
    sources = (pages.source(f"{name}.js") for name in _SCRIPTS.split())
    script = "\n".join(['"use strict";', *sources])
    data = {
        "tree": _columns(view.graph, tree.game),
        "game": _game_data(tree, most_cells) | {"limits": _limits(tree, title)},
        "start": {"node": view.node, "show": "worst" if worst else ""},
    }
    texts = {
        "kind": "A key" if tree.game.is_key else "A strategy",
        "guess": terms.guess,
        "total_name": terms.total.capitalize(),
        "mean_name": terms.mean.capitalize(),
    }
    return pages.fill(
        "explorer.html",
        "explorer.css",
        tree,
        title,
        texts,
        certificate=_certificate_markup(tree),
        # With no `<`, no word can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=pages.content_hash(script),
    )


def _certificate_markup(tree: Tree) -> str:
    """The secrets that force the worst case, and why they do."""
    if not tree.certificate:
        return ""
    rules, masked = tree.game.rules, masked_words(tree.game)
    groups: dict[str, list[str]] = {}
    for secret in sorted(tree.certificate):
        key = "".join(sorted(rules.letters.of(secret)))
        groups.setdefault(key if rules.kind.ignores_order else "", []).append(secret)
    sets = [group for key, group in groups.items() if key and group[1:] and not rules.anagram_wins]
    sets.sort(key=len, reverse=True)
    lines = filter(None, [*sets, sorted(set(tree.certificate).difference(*sets))])
    between = ", " if rules.table else " "
    texts = (between.join(discreet(word, masked) for word in line) for line in lines)
    secrets = f"<ul>{''.join(f'<li><bdi>{pages.escaped(text)}</bdi>' for text in texts)}</ul>"
    if len(tree.certificate) > _MOST_CERTIFIED_ON_SHOW:
        secrets = f"<details><summary>Those secrets</summary>{secrets}</details>"
    claim = explain(tree).partition("\n")[0].removesuffix(":")
    why = _why_forced(list(map(len, sets)), tree.certified_depth)
    return f'<div id="certificate"><p>{pages.escaped(f"{claim}. {why}")}</p>{secrets}</div>'


def _why_forced(sizes: list[int], depth: int) -> str:
    """`sizes` are those of the certificate's sets of anagrams, the largest first."""
    if not sizes:
        return "Whichever guesses are made, the replies leave some of them together too long."
    in_turn = "Anagrams give the same reply to every guess that misses, so they are tried in turn."
    if sizes[0] >= depth:
        return in_turn
    if sizes[:2] == [depth - 1] * 2:
        return (
            f"{in_turn} The first guess is in one set at most, which leaves another whole: "
            f"its last word takes {depth - 1} more guesses."
        )
    return f"{in_turn} The guesses before that are too few to tell all of these sets apart."


def _columns(graph: Graph, game: Game) -> dict[str, Any]:
    """The nodes as parallel lists, which are smaller and quicker to parse than objects."""
    nodes = [node for _, node in graph.nodes.data()]
    columns = {key: [node[key] for node in nodes] for key in _NODE_KEYS}
    if game.is_key:
        columns["ends"] = [list(node["ends"].items()) for node in nodes]
    else:
        columns["wins"] = [node["wins"] for node in nodes]
    return columns | {
        "reply": [digraph.reply_into(graph, number) for number in graph],
        "mean": [round(node["mean"], 2) for node in nodes],
        "anagramRun": [int(node["anagram_run"]) for node in nodes],
    }


def _game_data(tree: Tree, most_cells: int) -> dict[str, Any]:
    """What the page needs to read a player's own guess, score it, and advise."""
    game, rules = tree.game, tree.game.rules
    wider, wider_name = pages.wider_game(game)
    scores_itself = rules.family in _SCORED_BY_THE_PAGE
    table = None if scores_itself else _reply_table(wider, tree.options.opening, most_cells)
    # The extra guesses are in the page already.
    words = [word for word in wider.secrets if word not in game.listed]
    return {
        "family": rules.family,
        "terms": asdict(game.terms),
        "scoring": rules.scoring,
        "anagramWins": rules.anagram_wins,
        "guessRule": rules.guess_rule,
        "lengths": [rules.min_length, rules.max_length],
        "noRepeats": rules.no_repeats,
        "alphabet": rules.colors or rules.letters.alphabet,
        "marks": pages.has_marks(game),
        **_attribute_data(game),
        "named": rules.table is not None,
        "rightToLeft": is_right_to_left(tree.root.guess) and rules.table is None,
        "letters": [] if rules.table else _letter_table(wider),
        "table": table,
        "key": _key_data(game),
        "extraGuesses": game.extra_guesses,
        "wider": {"name": wider_name, "words": words} if wider_name else None,
        "weights": list(game.weight_of.items()) if game.weights else [],
        "leastWeight": min(filter(None, game.weight_of.values())),
        "avoided": sorted(wider.avoided & wider.listed),
        "masked": sorted(masked_words(wider)),
    }


def _limits(tree: Tree, title: str) -> list[int]:
    """The numbers of guesses within which a player hopes to win, in rising order."""
    daily = DAILY_GUESSES if title == DAILY_TREE else None
    return sorted({*filter(None, [daily, tree.options.within, tree.options.max_depth])})


def _attribute_data(game: Game) -> dict[str, Any]:
    if not isinstance(kind := game.rules.kind, Attributes):
        return {"columns": []}
    return {
        "columns": [
            {"name": name, "marks": kind.marks_of(at)} for at, name in enumerate(kind.columns)
        ],
        "cells": [(guess, kind.cells_of(guess)) for guess in game.guesses],
        "meanings": MARKS,
        "markOf": list(MARK_OF.items()),
    }


def _key_data(game: Game) -> dict[str, Any] | None:
    if not isinstance(game.ending, KeyEnding):
        return None
    prices = zip(game.guesses, (price / game.price_scale for price in game.prices), strict=False)
    return {"subjects": game.ending.subjects, "prices": list(prices)}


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


def _reply_table(game: Game, opening: tuple[str, ...], most_cells: int) -> dict[str, Any] | None:
    """Each guess's reply to each word that could be a secret, unless they are too many."""
    rules = game.rules
    words = game.guesses if rules.guess_rule in ("hard", "ultra") else game.secrets
    secrets = [word for word in words if rules.can_be_secret(word)]
    guesses = sorted(game.listed.union(opening))
    varied = set(rules.table.guesses if rules.table else guesses)
    if len(varied) * len(secrets) > most_cells:
        return None
    number_of: dict[str, int] = {}
    rows = []
    for guess in guesses:
        replies = [rules.reply(guess, secret) for secret in secrets] if guess in varied else [NO]
        rows.append((guess, [number_of.setdefault(reply, len(number_of)) for reply in replies]))
    return {"secrets": secrets, "replies": list(number_of), "rows": rows}
