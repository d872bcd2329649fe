"""Cells, digits, houses and effects in words."""

import re
from collections.abc import Iterable
from functools import lru_cache

from fastchain.proofs.candidates import digits_in, members
from fastchain.proofs.step import Literal, Step, conclusions
from fastchain.sudoku.geometry import cell_name, digit_and_house, house_name

_TITLES = {
    "pointing": "Pointing Candidates",
    "claiming": "Claiming Candidates",
    "two-string-kite": "Two-String Kite",
    "multi-colors": "Multi-Colors",
    "medusa": "3D Medusa",
    "bug": "Bivalue Universal Grave",
    "msls": "Multi-Sector Locked Set",
    "sue-de-coq": "Sue de Coq",
    "als-xz": "ALS-XZ",
    "als-xy-wing": "ALS-XY-Wing",
    "trial-and-error": "Trial and Error",
    "g-whip": "g-Whip",
    "g-braid": "g-Braid",
}


@lru_cache(256)
def title_of(technique: str) -> str:
    """Return a technique's name as players write it: X-Wing, Naked Pair, Grouped X-Cycle."""
    if technique in _TITLES:
        return _TITLES[technique]
    title = technique.title().replace("-", " ")
    for word in re.finditer(r"\b[t-z]+-(?=wing|cycle|chain)|\b(als|sk)\b", technique):
        title = title[: word.start()] + word[0].upper() + title[word.end() :]
    return title


def listing(words: Iterable[str], conjunction: str = "and") -> str:
    *most, last = words
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def rating_name(rating: float | None) -> str:
    """Write a rating with one decimal, unless it is an int from a scale of whole numbers."""
    return str(rating) if isinstance(rating, int) else f"{rating:.1f}"


@lru_cache(512)
def figures(digits: int) -> str:
    """Write a set of digits, rows or columns run together: 137."""
    return "".join(str(digit + 1) for digit in members(digits))


def digits_name(digits: int, conjunction: str = "and") -> str:
    return listing(figures(digits), conjunction)


@lru_cache(4096)
def cells_name(cells: int, separator: str = ",") -> str:
    """Write cells in the short form of the forums: r1c2, r1c23, r14c23, r1c2,r2c3."""
    rows: dict[int, int] = {}
    for row in range(9):
        if columns := cells >> 9 * row & 0x1FF:
            rows[columns] = rows.get(columns, 0) | 1 << row
    return separator.join(f"r{figures(r)}c{figures(c)}" for c, r in rows.items())


def with_digits(step: Step, cells: int) -> str:
    """Write cells with the candidates that they have between them: r1c23 {139}."""
    return f"{cells_name(cells)} {{{figures(digits_in(step.position, cells))}}}"


def each_cell(cells: int, conjunction: str = "and") -> str:
    return listing(map(cell_name, members(cells)), conjunction)


@lru_cache(4096)
def houses_name(houses: int) -> str:
    """Write houses by kind: rows 1 and 4 and box 2."""
    kinds = (("row", "rows"), ("column", "columns"), ("box", "boxes"))
    return listing(
        f"{several if some.bit_count() > 1 else one} {digits_name(some)}"
        for kind, (one, several) in enumerate(kinds)
        if (some := houses >> 9 * kind & 0x1FF)
    )


def emptied_name(constraint: int) -> str:
    """Say that a constraint has no candidate left."""
    if not (places := digit_and_house(constraint)):
        return f"{cell_name(constraint)} has no candidate"
    digit, house = places
    return f"{house_name(house)} has no place for {digit + 1}"


def claim(literal: Literal) -> str:
    """Write a literal: r1c2=3 or r1c2<>3."""
    return f"{cells_name(literal.cells)}{'=' if literal.on else '<>'}{literal.digit + 1}"


def effect(step: Step) -> str:
    return ", ".join(map(claim, conclusions(step)))
