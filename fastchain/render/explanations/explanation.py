"""What is said and drawn for a step. Sets of candidates are as in `proofs/candidates.py`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from fastchain.proofs.candidates import codes_of, lowest
from fastchain.proofs.step import Step
from fastchain.render.names import cells_name, digits_name, houses_name


class Link(NamedTuple):
    """A line between two sets of candidates: solid if it is strong, and broken if not."""

    start: int
    end: int
    strong: bool
    arrow: bool = False


@dataclass
class Explanation:
    """The words and the picture of one step.

    `proof` is a clause that the effect follows from; `reason` and `lines` go below it. The keys of
    `areas` and `marks` make the picture's legend.
    """

    proof: str
    reason: str = ""
    lines: list[str] = field(default_factory=list)
    houses: int = 0  # houses to shade
    covers: int = 0  # houses to outline
    areas: dict[str, int] = field(default_factory=dict)  # cells
    marks: dict[str, int] = field(default_factory=dict)  # candidates
    links: list[Link] = field(default_factory=list)
    rays: list[tuple[int, int]] = field(default_factory=list)  # a placed cell, and one it blocks
    numbered: list[int] = field(default_factory=list)  # codes, in the order of a net
    is_whole: bool = False  # True if `proof` already names the technique and the effect


def pair_link(digit: int, pair: int, strong: bool = True) -> Link:
    """Return a link between a digit's candidates in two cells."""
    first = 1 << lowest(pair)
    return Link(codes_of(digit, first), codes_of(digit, pair ^ first), strong)


def plain(step: Step, notation: str = "") -> Explanation:
    """List the parts of a pattern by name, for a technique with no explanation of its own."""
    words: dict[str, Callable[[int], str]]
    words = {"cells": cells_name, "digits": digits_name, "houses": houses_name, "numbers": str}
    parts = [part._replace(name=part.name.replace("_", " ")) for part in step.pattern.parts]
    return Explanation(
        "; ".join(f"{name} {words[kind](value)}" for kind, name, value in parts if value),
        houses=step.pattern.base,
        covers=step.pattern.cover,
        areas={name: value for kind, name, value in parts if kind == "cells"},
    )
