"""The list that `explain`, `find` and `techniques` return, which knows its command's JSON."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")


class Listed(list[Item]):
    """A list whose `to_dict` returns what the command prints with `--json`. A copy is plain."""

    def __init__(self, items: Iterable[Item], to_dict: Callable[..., dict[str, Any]]) -> None:
        super().__init__(items)
        self.to_dict = to_dict

    def __reduce__(self) -> tuple:
        return list, (list(self),)
