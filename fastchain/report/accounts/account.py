"""What is said and drawn for a step. Sets of candidates are as in `steps/bits.py`."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fastchain.proofs.candidates import lowest


class Link(NamedTuple):
    """A line between two sets of candidates: solid if it is strong, and broken if not."""

    start: int
    end: int
    strong: bool
    arrow: bool = False


@dataclass
class Account:
    """`proof` is a clause that the effect follows from; `reason` and `lines` go below it.

    The keys of `areas` and `marks` make the picture's legend.
    """

    proof: str
    reason: str = ""
    lines: list[str] = field(default_factory=list)
    houses: int = 0  # shaded
    covers: int = 0  # outlined
    areas: dict[str, int] = field(default_factory=dict)  # cells
    marks: dict[str, int] = field(default_factory=dict)  # candidates
    links: list[Link] = field(default_factory=list)
    numbered: list[int] = field(default_factory=list)  # codes, in the order of a net


def pair_link(digit: int, pair: int, strong: bool = True) -> Link:
    """A link between a digit's candidates in two cells."""
    first = 1 << lowest(pair)
    return Link(first << 81 * digit, (pair ^ first) << 81 * digit, strong)
