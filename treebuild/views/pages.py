"""Filling the templates in `page/`."""

import base64
import hashlib
import html
from collections.abc import Mapping
from importlib.resources import files
from string import Template

from treebuild.text import printable
from treebuild.tree.model import Tree
from treebuild.views import captions


def source(name: str) -> str:
    return (files("treebuild.views") / "page" / name).read_text(encoding="utf-8")


def escaped(text: str) -> str:
    return html.escape(printable(text))


def content_hash(code: str) -> str:
    """What a page's security policy needs to allow `code`, and nothing else."""
    return base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()


def fill(name: str, tree: Tree, texts: Mapping[str, str], **markup: str) -> str:
    """The page `name` with its styles, the rules and figures of `tree`, and `texts`."""
    style = source(f"{name}.css")
    shared = {
        "name": tree.game.name,
        "rules": captions.rules_text(tree),
        "proof": captions.proof_text(tree.summary(), tree),
        "secrets": f"{len(tree.game.secrets):,}",
        "total": captions.amount(tree.total),
        "mean": f"{tree.mean:.3f}",
        "worst": str(tree.worst),
    }
    return Template(source(f"{name}.html")).substitute(
        {key: escaped(text) for key, text in {**shared, **texts}.items()},
        style=style,
        style_hash=content_hash(style),
        **markup,
    )
