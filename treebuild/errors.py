"""The errors that treebuild raises on purpose. Each message is a sentence for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class TreebuildError(Exception):
    """Base of every deliberate error; `exit_status` is what the command line returns."""

    exit_status = 2

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickling must not call `__init__`, which in a subclass may take other arguments."""
        return _rebuilt, (type(self), self.args), vars(self)


def _rebuilt(kind: type[TreebuildError], args: tuple[object, ...]) -> TreebuildError:
    return kind.__new__(kind, *args)


class InputError(TreebuildError, ValueError):
    """An option, file, guess or reply cannot be used."""


class VerificationError(TreebuildError):
    """A tree breaks the rules, or a claim in it is false."""

    exit_status = 1


class ImpossibleError(TreebuildError):
    """It is proven that no tree fits the options."""

    exit_status = 1


class OutOfTimeError(TreebuildError):
    """Time ran out with no tree, and no proof that there is none."""

    exit_status = 3


class Stopped(KeyboardInterrupt):
    """A signal ended a search. `best` is what it would have returned, had time run out then."""

    def __init__(self, best: Any) -> None:
        super().__init__(best)
        self.best = best


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the name of a file, or a place in it, before the message of an error about it."""
    try:
        yield
    except (InputError, VerificationError) as error:
        raise type(error)(f"{place}: {error}") from None
