"""Mastermind's reply: symbols in the right place, then symbols in a wrong place."""


def reply(guess: str, secret: str) -> str:
    placed = sum(own == other for own, other in zip(guess, secret, strict=True))
    shared = sum(min(guess.count(symbol), secret.count(symbol)) for symbol in set(guess))
    return f"{placed},{shared - placed}"
