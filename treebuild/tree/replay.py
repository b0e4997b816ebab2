"""Playing every secret through a tree, to check its guesses, its branches and its figures."""

from treebuild.errors import VerificationError
from treebuild.games.game import Split
from treebuild.games.rules import Turn
from treebuild.games.typed import format_position
from treebuild.text import quoted
from treebuild.tree.model import Figures, Node, Tree

Path = tuple[Turn, ...]


def check_claims(tree: Tree, split: Split) -> None:
    """Raise VerificationError unless the tree is complete and legal, and its figures are true."""
    figures = _Replay(tree, split).figures()
    _check_figures(tree, figures)
    _check_bounds(tree)
    _check_certificate_fits(tree)


def replayed(tree: Tree) -> Tree:
    """`tree`, once it has passed `check_claims` with the game's quick way to split."""
    check_claims(tree, tree.game.split)
    return tree


class _Replay:
    def __init__(self, tree: Tree, split: Split) -> None:
        self.game, self.options, self.root, self.split = tree.game, tree.options, tree.root, split

    def figures(self) -> Figures:
        game, total = self.game, 0
        lengths: dict[str, int] = {}
        stack: list[tuple[Node, list[str], Path]] = [(self.root, list(self.game.secrets), ())]
        # Of any path longer than the tree has nodes, some node comes twice.
        seen: set[int] = set()
        while stack:
            node, secrets, path = stack.pop()
            guess, branches, turn = node.guess, node.branches, len(path) + 1
            seen.add(id(node))
            if turn > len(seen):
                raise VerificationError(f"The tree has a cycle through {quoted(guess)}.")
            if reason := self._why_illegal(guess, secrets, path):
                raise VerificationError(f"{_where(path)}, the guess {quoted(guess)} {reason}.")
            if secrets == [guess] and not branches:  # Most nodes are such, and need no split.
                total += game.price_of(guess) * game.weight_of[guess]
                lengths[guess] = turn
                continue
            over, parts = game.outcome(secrets, guess, self.split)
            total += game.price_of(guess) * sum(map(game.weight_of.__getitem__, secrets))
            for part in over.values():
                lengths.update(dict.fromkeys(part, turn))
            if parts.keys() != branches.keys():
                raise _branch_error(node, parts, path)
            for reply, part in parts.items():
                stack.append((branches[reply], part, (*path, Turn(guess, reply))))
        return Figures.of(game, total, lengths)

    def _why_illegal(self, guess: str, secrets: list[str], path: Path) -> str:
        options, rules = self.options, self.game.rules
        if options.max_depth is not None and len(path) >= options.max_depth:
            return f"is past the depth limit of {options.max_depth}"
        if (rules.no_repeats or guess not in self.game.listed) and (
            reason := rules.kind.flaw(guess)
        ):
            return reason
        if self.game.is_key and guess not in self.game.listed:
            return "is no question of this key"
        if not path and options.first_from and guess not in options.first_from:
            return "is not among the first guesses allowed"
        if len(path) < len(options.opening):
            wanted = options.opening[len(path)]
            return "" if guess == wanted else f"is not the opening's {quoted(wanted)}"
        if not path and options.first_from and not self.game.avoids(guess, secrets):
            return ""
        reason = self.game.why_illegal(
            guess, path, secrets, unlisted=not path and guess in options.first_from
        )
        return reason and f"is illegal. {reason[:-1]}"


def _where(path: Path) -> str:
    return f"After {format_position(path)}" if path else "At the start"


def _branch_error(node: Node, parts: dict[str, list[str]], path: Path) -> VerificationError:
    where, guess = _where(path), quoted(node.guess)
    if missing := sorted(parts.keys() - node.branches.keys()):
        return VerificationError(
            f"{where}, {guess} has no branch for the reply {missing[0]}, "
            f"so the secret {quoted(parts[missing[0]][0])} is missing."
        )
    wrong = min(node.branches.keys() - parts.keys())
    return VerificationError(
        f"{where}, {guess} has a wrong branch: no game goes on from the reply {quoted(wrong)}."
    )


def _check_figures(tree: Tree, true: Figures) -> None:
    if tree.figures.total != true.total:
        raise VerificationError(
            f"The tree claims a total of {tree.total}, "
            f"but its games add up to {tree.game.unscaled(true.total)}."
        )
    claimed = tree.figures.histogram
    for turns in sorted(claimed.keys() | true.histogram.keys()):
        if claimed.get(turns) != true.histogram.get(turns):
            raise VerificationError(
                f"The tree's histogram claims {claimed.get(turns, 0)} games of length {turns}, "
                f"but there are {true.histogram.get(turns, 0)}."
            )


def _check_bounds(tree: Tree) -> None:
    if tree.total_bound > tree.figures.total:
        raise VerificationError(
            f"The bound of {tree.game.unscaled(tree.total_bound)} on the total is false: "
            f"it is above the tree's own total of {tree.total}."
        )
    if tree.misses_bound > tree.missed:
        raise VerificationError(
            f"The bound of {tree.game.unscaled_weight(tree.misses_bound)} on the misses is false: "
            f"it is above the tree's own {tree.misses}."
        )
    if (bound := max(tree.worst_bound, tree.certified_depth)) > tree.worst:
        raise VerificationError(
            f"The bound of {bound} on the worst case is false: "
            f"it is above the tree's own worst of {tree.worst}."
        )


def _check_certificate_fits(tree: Tree) -> None:
    """Whether the certificate is of a kind that could prove anything. Its proof is not tried."""
    secrets = tree.certificate
    if bool(secrets) != bool(tree.certified_depth):
        raise VerificationError("The certificate lacks its secrets or its depth.")
    if len(set(secrets)) < len(secrets):
        raise VerificationError("The certificate repeats a secret.")
    if strangers := [word for word in secrets if word not in tree.game.weight_of]:
        raise VerificationError(f"The certificate's {quoted(strangers[0])} is not a secret.")
