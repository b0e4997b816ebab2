"""Trees that a build starts from, and may not do worse than."""

from dataclasses import replace

from treebuild.errors import InputError, VerificationError
from treebuild.games.avoiding import avoid_advice
from treebuild.games.game import Game
from treebuild.tree.model import Options, Tree, measure
from treebuild.tree.replay import replayed


def as_start(start: Tree, game: Game, options: Options) -> Tree:
    """`start` under these options, without its bounds: they are claims, not proofs."""
    rules, letters = start.game.rules, game.rules.letters
    if letters.agree(rules.letters, start.game.listed):
        rules = replace(rules, letters=letters)
    if (rules, start.game.secrets) != (game.rules, game.secrets):
        raise InputError("The tree to start from is for other rules or other secrets.")
    tree = Tree(game, options, start.root, measure(game, start.root), 0, 1)
    try:
        return replayed(tree)
    except VerificationError as error:
        raise InputError(
            f"The tree to start from does not fit these options. {error}"
            + avoid_advice(start.game, game)
        ) from None


def better(tree: Tree, start: Tree) -> Tree:
    """Only where the weights were rounded can the search take a worse tree for a better."""
    if start.figures.total >= tree.figures.total:
        return tree
    if tree.options.minimize == "worst" and tree.worst < start.worst:
        return tree
    return replace(tree, root=start.root, figures=start.figures)
