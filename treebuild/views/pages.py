"""Filling the templates in `page/`."""

import base64
import hashlib
import html
import os
import re
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from string import Template

from treebuild.games.attributes import Attributes
from treebuild.games.dictionary import takes_dictionary, with_full_dictionary
from treebuild.games.game import Game
from treebuild.text import amount, printable
from treebuild.tree.file import StrategySource
from treebuild.tree.model import Tree
from treebuild.views import captions


def source(name: str) -> str:
    return (files("treebuild.views") / "page" / name).read_text(encoding="utf-8")


def escaped(text: str) -> str:
    return html.escape(printable(text))


def content_hash(code: str) -> str:
    """What a page's security policy needs to allow `code`, and nothing else."""
    return base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()


def title_of(source: StrategySource, tree: Tree) -> str:
    """The name of the tree's file, or else of its game. A table without one names its secrets."""
    game = tree.game
    name = Path(source).stem if isinstance(source, str | os.PathLike) else game.name
    if game.rules.table and re.fullmatch(r"(table|key|attributes|custom)(-\d+)?", name):
        return captions.listed(game.ending.names(game.secrets), 3)
    return name


def wider_game(game: Game) -> tuple[Game, str]:
    """The game that `play` goes on with after `full`, and the name of its list if that is wider."""
    wider = game if game.rules.table else with_full_dictionary(game)
    if len(wider.secrets) == len(game.secrets):
        return game, ""
    return wider, "the full dictionary" if takes_dictionary(game) else "the list of guesses"


def has_marks(game: Game) -> bool:
    """Whether a reply is a mark for each letter or column, and so is shown as tiles."""
    return game.rules.kind.marks_letters or isinstance(game.rules.kind, Attributes)


def mark_class(mark: str) -> str:
    return "mark-" + {"+": "higher", "-": "lower"}.get(mark, mark)


def fill(
    template: str, styles: str, tree: Tree, title: str, texts: Mapping[str, str], **markup: str
) -> str:
    """The page `template` with its `styles`, the rules and figures of `tree`, and `texts`."""
    style, summary = source(styles), tree.summary()
    shared = {
        "name": title,
        "rules": captions.rules_text(tree),
        "proof": captions.proof_text(summary, tree),
        "secrets": f"{summary['secrets']:,}",
        "total": amount(tree.total),
        "mean": f"{tree.mean:.3f}",
        "worst": str(tree.worst),
    }
    return Template(source(template)).substitute(
        {key: escaped(text) for key, text in {**shared, **texts}.items()},
        style=style,
        style_hash=content_hash(style),
        **markup,
    )
