"""The errors that fastchain raises on purpose."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral

# Control characters, and those that turn the direction of text round.
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {control: ascii(chr(control))[1:-1] for control in _CONTROLS}


def escaped(text: str, keep: str = "") -> str:
    """Escape the characters that a terminal would obey, except those in `keep`."""
    return text.translate(_ESCAPES | {ord(kept): kept for kept in keep} if keep else _ESCAPES)


class FastchainError(ValueError):
    """A request that cannot be carried out. The message is meant for the user."""

    def __init__(self, *lines: object) -> None:
        """Make one line of each argument. Line breaks inside an argument are escaped."""
        super().__init__(*(escaped(str(line)) for line in lines))

    def __str__(self) -> str:
        return "\n".join(self.args)


class UnsoundStepError(RuntimeError):
    """A technique contradicted the solution: a bug in its finder, never a grade."""


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Prefix `place` to the message of any FastchainError raised in the block."""
    try:
        yield
    except FastchainError as error:
        raise FastchainError(f"{place}: {error}") from None


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Return the message for a misspelt name, which suggests the nearest valid one."""
    nearest = difflib.get_close_matches(name, list(valid), n=1, cutoff=0)
    return f"unknown {kind} '{name}'" + (f"; the nearest is '{nearest[0]}'" if nearest else "")


def check_whole(value: object, what: str) -> None:
    """Raise FastchainError unless a value is None, or a whole number of 0 or more."""
    if value is not None and (not isinstance(value, Integral) or int(value) < 0):
        raise FastchainError(f"{what} must be a whole number of 0 or more, not {value!r}")
