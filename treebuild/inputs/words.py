"""What counts as a word in a list."""

import unicodedata

NON_JOINER = "\N{ZERO WIDTH NON-JOINER}"


def normalize(text: str, *, as_spelled: bool = False) -> str:
    """`text` in composed form and lower case, without surrounding blanks. Accents are kept."""
    if text.isascii():
        return text.strip().lower()
    # `casefold` would make two letters of ß, and `lower` does so of the dotted capital I.
    lowered = unicodedata.normalize("NFC", text.strip()).replace("İ", "i").lower()
    if not as_spelled:  # The two small sigmas are one letter, and share one capital.
        lowered = lowered.replace("ς", "\N{GREEK SMALL LETTER SIGMA}").replace(NON_JOINER, "")
    return unicodedata.normalize("NFC", lowered)


def is_word(text: str) -> bool:
    """Whether `text` is made of letters, counting the marks that many scripts write vowels with."""
    if text.isalpha():
        return True
    return (
        not text.isascii()
        and text[0].isalpha()
        and all(unicodedata.category(char)[0] in "LM" for char in set(text) - {NON_JOINER})
    )
