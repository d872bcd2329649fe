"""What a user may say about an input, where its content leaves doubt."""

from typing import NamedTuple


class Hints(NamedTuple):
    """`column` names the one that holds the puzzles, and `encoding` is that of any text."""

    column: str | None = None
    encoding: str | None = None
