"""What a command says of a whole tree."""

from collections.abc import Mapping

from treebuild.games.ending import KeyEnding, Terms
from treebuild.games.game import Game
from treebuild.games.rules import Rules, lengths_text
from treebuild.games.typed import format_guesses
from treebuild.text import amount, counted, gap_share
from treebuild.tree.model import Options, Tree


def describe(tree: Tree, checked: bool | None = None) -> str:
    """A tree's game, figures and bounds, for people; and whether its optimality was `checked`."""
    game, terms = tree.game, tree.game.terms
    figure, aim, misses = terms.mean, f"least {terms.mean}", {}
    if tree.options.minimize == "worst":
        figure, aim = "worst case", "least worst case"
    if (within := tree.options.within) is not None:
        figure, aim = "misses", f"fewest misses within {terms.count(within)}"
        least = game.unscaled_weight(tree.misses_bound)
        misses = {"Misses": f"{amount(tree.misses)} (bound {amount(least)})"}
    total_bound = f"bound {amount(game.unscaled(tree.total_bound))}"
    if tree.total_bound < tree.figures.total:
        total_bound += f", gap {gap_share(tree.figures.total, tree.total_bound)}"
    if tree.options.minimize == "worst":
        total_bound += ", among trees of this depth"
    elif misses and tree.total_bound < tree.figures.total:
        total_bound += ", among trees with any number of misses"
    # Rounded down, since a bound that is rounded up is no longer proven.
    whole = sum(game.weight_of.values()) * game.price_scale
    mean_bound = tree.total_bound * 10**4 // whole / 10**4
    if tree.total_bound == tree.figures.total:
        mean_bound = tree.mean
    ground = {None: "", True: ", and checked", False: ", on the file's word"}[checked]
    rows = {
        "Game": game_line(game),
        "Options": ", ".join([aim, *_option_phrases(tree.options, terms)]),
        f"First {terms.guess}": tree.root.guess,
        **misses,
        terms.total.capitalize(): f"{amount(tree.total)} ({total_bound})",
        terms.mean.capitalize(): f"{tree.mean:.4f} (bound {mean_bound:.4f})",
        "Worst": f"{tree.worst} (bound {tree.worst_bound})",
        "Optimal": f"yes, for the {figure}{ground}" if tree.optimal or checked else "not proven",
    }
    return labelled(rows)


def labelled(rows: Mapping[str, object]) -> str:
    width = max(13, *(len(label) + 2 for label in rows))
    return "\n".join(f"{label + ':':<{width}}{value}" for label, value in rows.items())


def game_line(game: Game) -> str:
    if isinstance(game.ending, KeyEnding):
        return _key_line(game, game.ending)
    rules, avoided = game.rules, game.avoided & game.listed
    secrets = counted(len(game.secrets), "weighted secret" if game.weights else "secret")
    phrases = {
        f"{secrets} {_pool_text(rules)}": True,
        **dict.fromkeys(rules.letters.phrases(), True),
        counted(len(game.extra_guesses), "extra guess", "extra guesses"): bool(game.extra_guesses),
        "no repeats": rules.no_repeats,
        f"{rules.scoring} scoring": rules.scoring != "matched",
        "an anagram wins": rules.anagram_wins,
        "consistent guesses": rules.guess_rule == "consistent",
        "hard mode": rules.guess_rule == "hard",
        "ultra-hard mode": rules.guess_rule == "ultra",
        f"avoiding {counted(len(avoided), 'name' if game.rules.table else 'word')}": bool(avoided),
    }
    return ", ".join([game.name, *(phrase for phrase, applies in phrases.items() if applies)])


def _key_line(game: Game, ending: KeyEnding) -> str:
    secrets, labels = len(ending.subjects), len({subject.label for subject in ending.subjects})
    is_weighted = len({subject.share * len(subject.cases) for subject in ending.subjects}) > 1
    phrases = {
        counted(secrets, "weighted secret" if is_weighted else "secret"): True,
        counted(labels, "label"): labels < secrets,
        counted(len(game.secrets), "case"): len(game.secrets) != secrets,
        game.terms.count(len(game.guesses)) + " with costs" * bool(game.prices): True,
    }
    return ", ".join([game.name, *(phrase for phrase, applies in phrases.items() if applies)])


def _option_phrases(options: Options, terms: Terms) -> list[str]:
    phrases = {
        f"depth at most {options.max_depth}": options.max_depth is not None,
        f"opening {format_guesses(options.opening)}": bool(options.opening),
        f"first {terms.guess} from a list of {len(options.first_from):,}": bool(options.first_from),
    }
    return [phrase for phrase, applies in phrases.items() if applies]


def _pool_text(rules: Rules) -> str:
    """What follows `12 secrets` in a summary."""
    if rules.table:
        return "from a table"
    if rules.colors:
        return f"of {counted(rules.max_length, 'peg')} and {counted(len(rules.colors), 'colour')}"
    return f"of {lengths_text(rules)} {'symbols' if rules.letters.alphabet else 'letters'}"
