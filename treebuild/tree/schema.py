"""The fields of the files of trees and mixtures. docs/tree-file.md describes them.

A field of a `Stored` class is copied to and from the attribute of the same name. One that older
files lack has a default, which is what those files mean. A file may come from a stranger: msgspec
checks the types, and the functions here check that the values fit together.
"""

import operator
import struct
import zlib
from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from treebuild.errors import InputError, VerificationError
from treebuild.games.catalog import check_name, checked_rules
from treebuild.games.ending import Ending, KeyEnding, Subject
from treebuild.games.game import Game
from treebuild.games.letters import Letters
from treebuild.games.renaming import RENAMINGS
from treebuild.games.rules import NO, WIN, Rules, Table
from treebuild.games.table import MAX_REPLIES, check_size, check_texts
from treebuild.text import quoted
from treebuild.tree.envelope import Count
from treebuild.tree.mixture import Forest, Mixture
from treebuild.tree.model import MAX_DEPTH, Figures, Node, Options, Tree

MAX_BRANCHES = 2**24

_MOST_CHANCES = 2**53


class Stored(Struct, omit_defaults=True):
    pass


class StoredLetters(Stored):
    alphabet: str
    tiles: tuple[str, ...]
    fold_accents: bool
    same: tuple[tuple[str, str] | str, ...]  # Version 2 joins each pair into one string.
    dotless_i: bool
    language: str


class StoredTable(Stored):
    secrets: tuple[str, ...]
    guesses: tuple[str, ...]
    replies: tuple[str, ...]
    cells: bytes
    attributes: tuple[str, ...] = ()
    values: tuple[tuple[str, ...], ...] = ()


class StoredRules(Stored):
    family: str
    min_length: Count
    max_length: Count
    scoring: str
    anagram_wins: bool
    guess_rule: str
    no_repeats: bool
    colors: str
    letters: StoredLetters | None = None
    table: StoredTable | None = None


class StoredGame(Stored):
    name: str
    rules: StoredRules
    secrets: tuple[str, ...]
    extra_guesses: tuple[str, ...]
    weights: tuple[Count, ...]
    weight_scale: Count
    avoided: tuple[str, ...] = ()
    subjects: tuple[tuple[str, str, Count, tuple[str, ...]], ...] = ()
    prices: tuple[Count, ...] = ()
    price_scale: Count = 1


class StoredNodes(Stored):
    """Three columns with a row for each node, parents first. Flat data needs no recursion."""

    guess: list[str]
    parent: list[Count]
    reply: list[str]


class StoredTree(Stored):
    game: StoredGame
    options: Options
    nodes: StoredNodes
    total: Count
    histogram: list[Count]
    total_bound: Count
    worst_bound: Count
    certificate: tuple[str, ...]
    certified_depth: Count
    misses_bound: Count = 0


class StoredForest(Stored):
    guesses: bytes
    sizes: bytes
    steps: bytes
    roots: bytes


class StoredMixture(Stored):
    game: StoredGame
    renaming: str
    forest: StoredForest
    chances: tuple[Count, ...]
    totals: tuple[Count, ...]
    hide_weights: tuple[Count, ...]
    total_bound: Count


S = TypeVar("S", bound=Stored)


def stored_game(game: Game) -> StoredGame:
    letters, table = game.rules.letters, game.rules.table
    rules = _copied(
        StoredRules,
        game.rules,
        letters=None if letters.plain else _copied(StoredLetters, letters),
        table=table and _copied(StoredTable, table, cells=zlib.compress(table.cells, 1)),
    )
    subjects = game.ending.subjects if isinstance(game.ending, KeyEnding) else ()
    avoided = tuple(sorted(game.avoided))
    return _copied(StoredGame, game, rules=rules, avoided=avoided, subjects=subjects)


def stored_tree(tree: Tree) -> StoredTree:
    histogram = tree.figures.histogram
    return _copied(
        StoredTree,
        tree,
        game=stored_game(tree.game),
        nodes=_stored_nodes(tree.root),
        total=tree.figures.total,
        histogram=[histogram.get(turn, 0) for turn in range(1, tree.worst + 1)],
    )


def stored_mixture(mixture: Mixture) -> StoredMixture:
    columns = (getattr(mixture.forest, name) for name in StoredForest.__struct_fields__)
    return _copied(
        StoredMixture,
        mixture,
        game=stored_game(mixture.game),
        renaming=mixture.renaming.name,
        forest=StoredForest(*map(_packed, columns)),
    )


def game_from(stored: StoredGame) -> Game:
    """The game that a file holds, or an InputError."""
    check_name(stored.name)
    rules, secrets, extra = _rules_from(stored.rules), stored.secrets, stored.extra_guesses
    if rules.table and not stored.subjects:
        _check_secrets_can_be_guessed(rules.table)
    _check_words(rules, secrets=secrets, extra_guesses=extra, avoided=stored.avoided)
    if not secrets:
        raise InputError("It has no secrets.")
    distinct = len(set(map(rules.letters.of, secrets + extra))) == len(secrets + extra)
    if not (_ascending(secrets) and _ascending(extra) and distinct):
        raise InputError("Its word lists are out of order, or repeat a word.")
    if rules.table and not all(map(rules.can_be_secret, secrets)):
        raise InputError("One of its secrets has no row in its table.")
    weights, scale = stored.weights, stored.weight_scale
    usable = len(weights) == len(secrets) and any(weights) and scale > 0
    if not (usable if weights else scale == 1):
        raise InputError("Its weights do not fit its secrets.")
    prices, scale = stored.prices, stored.price_scale
    usable = bool(stored.subjects) and len(prices) == len(extra) and all(prices) and scale > 0
    if not (usable if prices else scale == 1):
        raise InputError("Its prices do not fit its questions.")
    fields = _fields(stored, rules=rules, avoided=frozenset(stored.avoided))
    subjects = tuple(map(Subject._make, fields.pop("subjects")))
    game = Game(**fields, ending=KeyEnding(subjects) if subjects else Ending())
    if isinstance(game.ending, KeyEnding):
        _check_key(game, game.ending)
    return game


def tree_from(stored: StoredTree) -> Tree:
    """The tree that a file holds, well formed but not yet replayed, and so perhaps false."""
    game, options = game_from(stored.game), stored.options
    _check_words(
        game.rules,
        opening=options.opening,
        first_from=options.first_from,
        certificate=stored.certificate,
    )
    if (options.minimize == "misses") != (options.within is not None and options.within > 0):
        raise InputError("Its `within` does not fit what it minimizes.")
    fields = _fields(stored, game=game)
    histogram = {turn: count for turn, count in enumerate(fields.pop("histogram"), 1) if count}
    root, figures = _root_from(fields.pop("nodes")), Figures(fields.pop("total"), histogram)
    return Tree(root=root, figures=figures, from_file=True, **fields)


def mixture_from(stored: StoredMixture) -> Mixture:
    """The mixture that a file holds, well formed but not yet replayed."""
    game, chances, weights = game_from(stored.game), stored.chances, stored.hide_weights
    if stored.renaming not in RENAMINGS:
        raise InputError(f"Its renaming {quoted(stored.renaming)} is unknown.")
    if not (renaming := RENAMINGS[stored.renaming](game)).holds():
        raise VerificationError(f"Renaming its {stored.renaming} would change its game.")
    forest = _forest_from(stored.forest, game)
    if len(chances) != len(forest.roots) or not 0 < sum(chances) < _MOST_CHANCES:
        raise InputError("Its chances do not fit its trees.")
    one_each = len(stored.totals) == len(weights) == len(game.secrets)
    if game.weights or not one_each or not any(weights):
        raise InputError("Its totals or its weights do not fit its secrets.")
    mixture = Mixture(**_fields(stored, game=game, renaming=renaming, forest=forest))
    if mixture.low > mixture.high:
        raise VerificationError(
            f"Its low of {mixture.low} is false: it is above its own high of {mixture.high}."
        )
    return mixture


def _copied(kind: type[S], source: object, **given: object) -> S:
    rest = {name: getattr(source, name) for name in kind.__struct_fields__ if name not in given}
    return kind(**rest, **given)


def _fields(stored: Stored, **given: object) -> dict[str, Any]:
    return asdict(stored) | given


def _rules_from(stored: StoredRules) -> Rules:
    letters = _letters_from(stored.letters) if stored.letters else Letters()
    table = _table_from(stored.table) if stored.table else None
    return checked_rules(Rules(**_fields(stored, letters=letters, table=table)))


def _letters_from(stored: StoredLetters) -> Letters:
    pairs = ((pair[:1], pair[1:]) if isinstance(pair, str) else pair for pair in stored.same)
    # A word grows by what its letters count as, so that is kept short.
    return Letters(**_fields(stored, same=tuple((left, right[:9]) for left, right in pairs)))


def _table_from(stored: StoredTable) -> Table:
    check_size(len(stored.secrets), len(stored.guesses))
    try:
        most = 2 * len(stored.secrets) * len(stored.guesses) + 1
        cells = zlib.decompressobj().decompress(stored.cells, most)
    except zlib.error:
        raise InputError("Its table's cells are not zlib data.") from None
    table = Table(**_fields(stored, cells=cells))
    check_texts("secret", table.secrets)
    check_texts("guess", table.guesses)
    check_texts("reply", [*table.replies, WIN])
    whole = len(cells) == most - 1
    if not whole or not max(table.numbers, default=0) < len(table.replies) <= MAX_REPLIES + 1:
        raise InputError("Its table's cells do not fit its secrets, guesses and replies.")
    return table


def _check_secrets_can_be_guessed(table: Table) -> None:
    if NO not in table.replies and not table.column_of.keys() >= set(table.secrets):
        raise InputError(f"Its table lacks the reply '{NO}'.")


def _check_key(game: Game, ending: KeyEnding) -> None:
    if not game.rules.table or game.rules.guess_rule != "any" or game.avoided:
        raise InputError("A key needs a table, and has no guess rule and no avoided words.")
    check_texts("secret", [subject.name for subject in ending.subjects])
    check_texts("label", list({subject.label for subject in ending.subjects}))
    weights = {case: sum(giver.share for giver in some) for case, some in ending.givers.items()}
    if weights != game.weight_of or not all(subject.cases for subject in ending.subjects):
        raise InputError("Its subjects do not fit its cases and their weights.")


def _check_words(rules: Rules, **lists: Sequence[str]) -> None:
    flaw, spelled = rules.kind.flaw, rules.kind.spelled
    for key, words in lists.items():
        for word in _telling_words(rules, words):
            if reason := flaw(word) or (spelled(word) != word and "is not normalized"):
                raise InputError(f"In its field '{key}', {quoted(word)} {reason}.")


def _telling_words(rules: Rules, words: Sequence[str]) -> Sequence[str]:
    """Plain ASCII words can be wrong only in a symbol or in length, so one for each will do."""
    symbols = "".join(words)
    if rules.table or rules.no_repeats or not rules.letters.plain or not symbols.isascii():
        return words
    by_symbol = (next(word for word in words if symbol in word) for symbol in sorted(set(symbols)))
    return [*dict(zip(map(len, words), words, strict=True)).values(), *by_symbol]


def _ascending(words: tuple[str, ...]) -> bool:
    return all(map(operator.lt, words, words[1:]))


def _stored_nodes(root: Node) -> StoredNodes:
    nodes, parents, replies, depths = [root], [0], [""], [1]
    for index, node in enumerate(nodes):
        _check_depth(depths[index])
        for reply in sorted(node.branches):
            nodes.append(node.branches[reply])
            parents.append(index)
            replies.append(reply)
            depths.append(depths[index] + 1)
    return StoredNodes([node.guess for node in nodes], parents, replies)


def _root_from(stored: StoredNodes) -> Node:
    guesses, parents, replies = stored.guess, stored.parent, stored.reply
    if not guesses or not len(guesses) == len(replies) == len(parents):
        raise InputError("Its table of nodes is empty, or has columns of different lengths.")
    if parents[0] or replies[0]:
        raise VerificationError("Its first node follows another, so it has a cycle or no root.")
    nodes, depths = [Node(guesses[0], {})], [1]
    for index in range(1, len(guesses)):
        parent, reply = parents[index], replies[index]
        if parent >= index:
            raise VerificationError(
                f"Node {index} does not come after its parent, node {parent}, "
                "so the nodes hold a cycle or are out of order."
            )
        branches = nodes[parent].branches
        if reply in branches:
            raise VerificationError(f"Node {parent} has two branches for {quoted(reply)}.")
        branches[reply] = node = Node(guesses[index], {})
        nodes.append(node)
        depths.append(depths[parent] + 1)
        _check_depth(depths[index])
    return nodes[0]


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"The tree is deeper than the limit of {MAX_DEPTH} guesses.")


def _forest_from(stored: StoredForest, game: Game) -> Forest:
    guesses, sizes, steps, roots = map(_unpacked, asdict(stored).values())
    if len(guesses) != len(sizes) or sum(sizes) != len(steps):
        raise InputError("Its table of nodes has columns of different lengths.")
    if max(guesses, default=0) >= len(game.guesses) or max(roots, default=0) > len(guesses):
        raise InputError("It names a guess or a node that it does not have.")
    return Forest(guesses, sizes, steps, roots)


def _packed(numbers: Sequence[int]) -> bytes:
    return zlib.compress(struct.pack(f"<{len(numbers)}I", *numbers))


def _unpacked(data: bytes) -> tuple[int, ...]:
    try:
        plain = zlib.decompressobj().decompress(data, 4 * MAX_BRANCHES + 1)
        return struct.unpack(f"<{len(plain) // 4}I", plain)
    except (zlib.error, struct.error):
        raise InputError("A column of its nodes is damaged, or past the limit of size.") from None
