"""What a user may say about an input, where its content leaves doubt."""

from collections.abc import Callable
from typing import NamedTuple

from fastchain.machine.saying import say


class Hints(NamedTuple):
    """`column` names the one that holds the puzzles, and `encoding` is that of any text.

    `notify` hears of what is left out although it might hold a puzzle. Unless `with_groups`,
    records in JSON and XML lack the fields of their groups, as they did in the first release.
    """

    column: str | None = None
    encoding: str | None = None
    notify: Callable[[str], None] = say
    with_groups: bool = True
