"""Saying why the guess rule forbids a guess."""

from treebuild.games.rules import WIN, History, Rules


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
        reply = rules.reply(turn.guess, guess)
        outcome = "have won" if reply == WIN else f"score {reply} and not {turn.reply}"
        return (
            f"A guess must fit the earlier replies: if '{guess}' were the secret, "
            f"'{turn.guess}' would {outcome}."
        )
    return None
