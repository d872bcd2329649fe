"""The parts of a pattern, by the names that its finder gave them."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple


class Part(NamedTuple):
    """`kind` is `cells`, `digits` or `houses`, whose value is a bit set, or else `numbers`."""

    kind: str
    name: str
    value: int


@dataclass(frozen=True)
class Pattern:
    """What a finder passed to `conclude`, in order. Its docstring says what the parts mean.

    The six properties are the same for every technique, and are the keys of the JSON.
    """

    parts: tuple[Part, ...] = ()

    @property
    def named(self) -> SimpleNamespace:
        return SimpleNamespace(**{part.name: part.value for part in self.parts})

    def _first_and_rest(self, kind: str) -> tuple[int, int]:
        first, rest = None, 0
        for own, _, value in self.parts:
            if own == kind:
                first, rest = (value, 0) if first is None else (first, rest | value)
        return first or 0, rest

    @property
    def digits(self) -> int:
        """The first set of digits."""
        return self._first_and_rest("digits")[0]

    @property
    def cells(self) -> int:
        """The first set of cells."""
        return self._first_and_rest("cells")[0]

    @property
    def others(self) -> int:
        """All further sets of cells."""
        return self._first_and_rest("cells")[1]

    @property
    def base(self) -> int:
        """The first set of houses."""
        return self._first_and_rest("houses")[0]

    @property
    def cover(self) -> int:
        """All further sets of houses."""
        return self._first_and_rest("houses")[1]

    @property
    def variant(self) -> int:
        """The first number."""
        return self._first_and_rest("numbers")[0]
