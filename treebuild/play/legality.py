"""Saying why the guess rule forbids a guess."""

from treebuild.games.rules import History, Rules


def guess_rule_objection(rules: Rules, guess: str, history: History) -> str | None:
    """A sentence that names the first turn that forbids `guess`, or None if it is legal."""
    for turn in history:
        if rules.allows(guess, [turn]):
            continue
        if rules.guess_rule == "hard":
            return (
                f"Hard mode forbids '{guess}': it must keep the greens and use the yellows "
                f"of {turn.guess}={turn.reply}."
            )
        return (
            f"The rules allow only guesses that could be the secret, and at '{guess}', "
            f"'{turn.guess}' would score {rules.reply(turn.guess, guess)} and not {turn.reply}."
        )
    return None
