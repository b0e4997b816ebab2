"""Wordle's reply, and its hard mode."""


def reply(guess: str, secret: str) -> str:
    """G, Y or B for each letter: greens are matched first, then yellows from the left."""
    spare = [other for own, other in zip(guess, secret, strict=True) if own != other]
    colours = ""
    for own, other in zip(guess, secret, strict=True):
        if own == other:
            colours += "G"
        elif own in spare:
            spare.remove(own)
            colours += "Y"
        else:
            colours += "B"
    return colours


def keeps_hints(guess: str, earlier: str, colours: str) -> bool:
    """Whether hard mode allows `guess` after `earlier` got `colours`."""
    found = [letter for letter, colour in zip(earlier, colours, strict=True) if colour != "B"]
    return all(guess.count(letter) >= found.count(letter) for letter in found) and all(
        guess[place] == earlier[place] for place, colour in enumerate(colours) if colour == "G"
    )
