"""What a command says of a mixture."""

import math
from collections import defaultdict
from fractions import Fraction

from treebuild.cli.summary import game_line, labelled
from treebuild.games.avoiding import masked
from treebuild.games.game import Game
from treebuild.text import counted, table_lines
from treebuild.tree.mixture import Mixture

_HARDEST_SHOWN = 10
_WORDS_NAMED = 3
# A float may be this far from the exact figure that it stands for.
_HAIR = Fraction(1, 10**12)


def bounds_text(low: float, high: float) -> tuple[str, str]:
    """Rounded outward, so that both stay true."""
    below, above = Fraction(low) + _HAIR, Fraction(high) - _HAIR
    return f"{math.floor(below * 10**5) / 10**5:.5f}", f"{math.ceil(above * 10**5) / 10**5:.5f}"


def describe_mixture(mixture: Mixture, checked: bool | None = None) -> str:
    """Of a mixture that was loaded, `checked` says whether a proof has borne out its low."""
    ground = {None: "", True: ", and that is checked", False: ", on the file's word"}[checked]
    low, high = bounds_text(mixture.low, mixture.high)
    renamed = {
        "anagrams": ", with anagrams in a random order",
        "symbols": ", with colours and places renamed at random",
    }
    hidden = sum(map(bool, mixture.hide_weights))
    rows = {
        "Game": game_line(mixture.game),
        "Guesser": counted(len(mixture.chances), "tree") + renamed.get(mixture.renaming.name, ""),
        "Hider": f"one of {counted(hidden, 'secret')}",
        "High": f"{high} (no secret costs this guesser more, on average)",
        "Low": f"{low} (against this hider no strategy has a lower mean{ground})",
        "Gap": f"{mixture.high - mixture.low:.5f}",
    }
    return labelled(rows)


def hardest_text(mixture: Mixture) -> str:
    """The secrets that are hidden most often, with one line for those that are alike.

    The list is advice on what to hide, so it has no avoided word unless there is no other.
    """
    game, hide, reasons = mixture.game, mixture.hide, _Reasons(mixture.game)
    fit = [secret for secret in game.secrets if secret not in game.avoided] or game.secrets
    orbits = sorted(
        mixture.renaming.orbits(fit),
        key=lambda orbit: (-hide[orbit[0]], -mixture.means[orbit[0]]),
    )
    rows = [("Secret", "Chance", "Mean", "Why")]
    for secret, *others in orbits[:_HARDEST_SHOWN]:
        [name] = masked(game, [secret])
        if others and mixture.renaming.name == "symbols":
            name += f" and {len(others):,} like it"
        rows.append(
            (name, _percent(hide[secret]), f"{mixture.means[secret]:.3f}", reasons.of(secret))
        )
    left_out = ["Avoided secrets are left out."] if len(fit) < len(game.secrets) else []
    lines = table_lines(rows, "<>><")
    return "\n".join(["Hardest secrets, by the chance of each:", *lines, *left_out])


def secret_text(mixture: Mixture, text: str) -> str:
    """How good one secret is to hide."""
    facts, count = mixture.secret_summary(text), len(mixture.game.secrets)
    rows = {
        "Secret": facts["secret"],
        "Mean": f"{facts['mean']:.4f} guesses; the hardest takes {mixture.high:.4f}",
        "Chance": f"{_percent(facts['chance'])}, against {_percent(1 / count)} if all were alike",
        "Rank": f"{facts['rank']:,} of {count:,}, by that chance",
    }
    why = _Reasons(mixture.game).of(facts["secret"])
    return labelled(rows | ({"Why": why} if why else {}))


def _percent(chance: float) -> str:
    return f"{chance:.4%}"


class _Reasons:
    """What the spelling shows of why a secret is hard to tell from others."""

    def __init__(self, game: Game) -> None:
        self._game, self._kind, self._scored = game, game.rules.kind, game.rules.letters.of
        self._alike: dict[tuple[bool, str], list[str]] = defaultdict(list)
        for secret in game.secrets:
            for key in (self._form(secret), *self._patterns(secret)):
                self._alike[key].append(secret)

    def of(self, secret: str) -> str:
        same = [word for word in self._alike[self._form(secret)] if word != secret]
        near = {word for key in self._patterns(secret) for word in self._alike[key]}
        twins = sorted(near - {secret, *same})
        reasons = {
            f"scores as {self._named(same)}": same and not self._game.rules.anagram_wins,
            f"a letter from {self._named(twins)}": twins,
            "avoided, so guessed last": secret in self._game.avoided,
        }
        return "; ".join(reason for reason, applies in reasons.items() if applies)

    def _form(self, secret: str) -> tuple[bool, str]:
        return True, self._kind.scoring_form(self._scored(secret))

    def _patterns(self, secret: str) -> list[tuple[bool, str]]:
        return [(False, pattern) for pattern in self._kind.twin_patterns(self._scored(secret))]

    def _named(self, words: list[str]) -> str:
        more = f" and {len(words) - _WORDS_NAMED:,} more" if words[_WORDS_NAMED:] else ""
        return ", ".join(masked(self._game, words[:_WORDS_NAMED])) + more
