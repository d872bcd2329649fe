"""Fish, the short patterns of one digit, and templates."""

from collections.abc import Iterator

from fastchain.proofs.candidates import HOUSES, PEERS, among, lowest, members, places, union
from fastchain.proofs.step import Step
from fastchain.report.accounts.account import Account, Link, pair_link
from fastchain.report.names import cells_name, each_cell, figures, houses_name

_LISTED_TEMPLATES = 12


def fish(step: Step) -> Account:
    p = step.pattern
    digit, bases, covers = figures(p.digits), houses_name(p.base), houses_name(p.cover)
    account = Account(
        f"every {digit} of {bases} lies in {covers}",
        f"The bases use up {digit} in the covers.",
        houses=p.base,
        covers=p.cover,
        marks={"body": among(p.digits, p.cells), "fin": among(p.digits, p.others)},
    )
    if p.others:
        fins = "fins" if p.others.bit_count() > 1 else "fin"
        account.proof += f", but for the {fins} {cells_name(p.others)}"
        account.reason = f"Either a fin is {digit}, or the bases use up {digit} in the covers."
    return account


def two_strong_links(step: Step) -> Account:
    """A Skyscraper, a Two-String Kite or a Turbot Fish."""
    p, digit = step.pattern, lowest(step.pattern.digits)
    pairs = {house: places(step.position, digit, HOUSES[house]) for house in members(p.base)}
    where = (f"{houses_name(1 << house)} ({cells_name(pair)})" for house, pair in pairs.items())
    return Account(
        f"{digit + 1} has two places in {' and in '.join(where)}",
        f"{each_cell(p.cells)} share {houses_name(p.cover)}, so {each_cell(p.others, 'or')}"
        f" is {digit + 1}.",
        houses=p.base,
        marks={"one is true": among(p.digits, p.others), "not both": among(p.digits, p.cells)},
        links=[
            *(pair_link(digit, pair) for pair in pairs.values()),
            pair_link(digit, p.cells, False),
        ],
    )


def empty_rectangle(step: Step) -> Account:
    p, digit = step.pattern, lowest(step.pattern.digits)
    line, box = members(p.base)
    entry = next(house for house in members(p.cover) if HOUSES[house] & p.others)
    near, beside = p.others & HOUSES[entry], p.cells & HOUSES[entry]
    return Account(
        f"{houses_name(1 << box)} has {digit + 1} only in {houses_name(p.cover)},"
        f" and {houses_name(1 << line)} only in {cells_name(p.others)}",
        f"Either {cells_name(p.others ^ near)} is {digit + 1}, or {cells_name(near)} is and puts"
        f" the box's {digit + 1} in {houses_name(p.cover ^ 1 << entry)}.",
        houses=p.base,
        covers=p.cover,
        marks={"in the box": among(p.digits, p.cells), "pair": among(p.digits, p.others)},
        links=[
            pair_link(digit, p.others),
            Link(among(p.digits, near), among(p.digits, beside), False),
        ],
    )


def _templates(free: int, row: int = 0) -> Iterator[str]:
    """The layouts within some cells, each as its column in every row from `row` on."""
    if row == 9:
        yield ""
        return
    for cell in members(free & HOUSES[row]):
        for rest in _templates(free & ~PEERS[cell], row + 1):
            yield f"{cell % 9 + 1}{rest}"


def template(step: Step) -> Account:
    p, position = step.pattern, step.position
    placed = union(1 << c for c in members(position.placed) if position.marks[c] == p.digits)
    layouts = list(_templates(p.cells | placed))
    taken = p.others & places(position, lowest(p.digits))
    account = Account(
        f"{figures(p.digits)} can be laid out in {len(layouts)} way{'s' * (len(layouts) != 1)}"
        + (f" without {cells_name(taken)}, which other digits need" if taken else ""),
        "A candidate that no layout uses goes.",
        areas={"needed by other digits": taken},
        marks={"in some layout": among(p.digits, p.cells)},
    )
    if len(layouts) <= _LISTED_TEMPLATES:
        account.lines = [f"its column in each row: {', '.join(layouts)}"]
    return account
