"""Rectangles, loops and graves: patterns that a puzzle with one solution must avoid."""

from fastchain.proofs.candidates import (
    ALL_CELLS,
    HOUSES,
    among,
    cells_of,
    digits_in,
    live,
    lowest,
    members,
    places,
    union,
)
from fastchain.proofs.step import Step, code_literal
from fastchain.report.accounts.account import Account, pair_link
from fastchain.report.names import (
    cells_name,
    claim,
    conclusions,
    digits_name,
    figures,
    houses_name,
    listing,
)
from fastchain.sudoku.geometry import HOUSES_OF


def _one_of(extras: int) -> str:
    claims = (claim(code_literal(code, True)) for code in members(extras))
    return f"A single solution needs {listing(claims, 'or')}."


def _locked_digit(step: Step, roof: int, digits: int) -> int:
    """The one of some digits that stays, and that the pattern's houses have only in the roof."""
    inside = union(HOUSES[house] for house in members(step.pattern.base)) or ALL_CELLS
    removed = union(1 << digit - 1 for _, _, digit in step.eliminations)
    return next(d for d in members(digits & ~removed) if places(step.position, d, inside & roof))


def _subset(step: Step, roof: int, extras: int) -> str:
    p = step.pattern
    they = f"With {cells_name(p.others)}, they" if p.others else "They"
    if any(literal.cells & p.others for literal in conclusions(step)):
        return (
            f" So at most one of {cells_name(roof)} is {digits_name(p.digits, 'or')}."
            f" {they} act as one cell of a hidden subset in {houses_name(p.base)}."
        )
    digits = union(1 << code // 81 for code in members(extras)) | digits_in(step.position, p.others)
    return (
        f" {they} act as one cell of the naked subset {{{figures(digits)}}}"
        f" in {houses_name(p.base)}."
    )


def _deadly(step: Step, proof: str, cells: int, extras: int) -> Account:
    """The types that rectangles, loops and graves share."""
    p, roof = step.pattern, cells_of(extras)
    account = Account(
        f"type {p.variant}, {proof}",
        _one_of(extras),
        houses=p.base,
        areas={"deadly pattern": cells, "subset": p.others if p.variant == 3 else 0},
        marks={"extra candidate": extras},
    )
    if p.variant == 3:
        account.reason += _subset(step, roof, extras)
    if p.variant == 4:
        common = -1
        for cell in members(roof):
            common &= step.position.marks[cell]
        usual = union(1 << code // 81 for code in members(among(common, roof) & ~extras))
        digit = _locked_digit(step, roof, usual)
        account.reason += (
            f" One of {cells_name(roof)} is {digit + 1}, so the other takes an extra candidate."
        )
        account.links = [pair_link(digit, roof)]
        account.marks["conjugate pair"] = among(1 << digit, roof)
    return account


def _confined(step: Step, account: Account, digit: int) -> None:
    """Show that the pattern's two lines have a digit only in the rectangle."""
    p = step.pattern
    account.links = [pair_link(digit, p.cells & HOUSES[line]) for line in members(p.base)]
    account.marks["conjugate pair"] = union(link.start | link.end for link in account.links)
    account.proof += f", and {houses_name(p.base)} have {digit + 1} nowhere else"


def unique_pattern(step: Step) -> Account:
    """A unique rectangle or loop."""
    p = step.pattern
    extras = among(~p.digits, p.cells) & live(step.position)
    proof = f"{cells_name(p.cells)} all have {digits_name(p.digits)}"
    account = _deadly(step, proof, p.cells, extras)
    if p.variant == 6:
        digit = step.eliminations[0][2]
        _confined(step, account, digit - 1)
        account.reason += f" If one of those cells were {digit}, both would be."
    return account


def hidden_rectangle(step: Step) -> Account:
    p, (removed,) = step.pattern, conclusions(step)
    kept = lowest(p.digits ^ 1 << removed.digit)
    account = Account(
        f"{cells_name(p.cells)} all have {digits_name(p.digits)}, {cells_name(p.others)} no more",
        f"{claim(removed.negated())} would put {kept + 1} in the two corners beside it and"
        f" {removed.digit + 1} in {cells_name(p.others)}, and they could be swapped for a second"
        " solution.",
        houses=p.base,
        areas={"deadly pattern": p.cells},
    )
    _confined(step, account, kept)
    return account


def avoidable_rectangle(step: Step) -> Account:
    p = step.pattern
    proof = (
        f"none of {cells_name(p.cells)} is given, so they cannot end as {digits_name(p.digits)}"
        " on the two diagonals"
    )
    if p.variant == 1:
        reason = "The two digits could then be swapped for a second solution."
        return Account(f"type 1, {proof}", reason, areas={"deadly pattern": p.cells})
    return _deadly(step, proof, p.cells, among(1 << step.eliminations[0][2] - 1, p.others))


def bug(step: Step) -> Account:
    p, position = step.pattern, step.position
    extras = union(
        1 << 81 * digit + cell
        for cell in members(p.cells)
        for digit in members(p.digits & position.marks[cell])
        if all(places(position, digit, HOUSES[h]).bit_count() > 2 for h in HOUSES_OF[cell])
    )
    proof = (
        f"but for the extras in {cells_name(p.cells)}, every open cell has two candidates"
        " and every candidate two places in each house"
    )
    account = _deadly(step, proof, 0, extras)
    account.areas = {"cells with extras": p.cells} | account.areas
    return account
