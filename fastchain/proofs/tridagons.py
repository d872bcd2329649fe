"""Traces the nets that end in a tridagon."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from fastchain.finders.patterns.transversals import QUADS, TRANSVERSALS, TRIPLES
from fastchain.proofs.candidates import ALL_CELLS, among, cells_of, lowest
from fastchain.proofs.nets import Trial
from fastchain.proofs.step import Literal, Net
from fastchain.sudoku.geometry import BOXES, CELLS_OF, bit_set
from fastchain.sudoku.notation import Position

_IN_BOX = [  # [box]: each transversal's parity and cells
    [
        (parity, bit_set(cells[spot] for spot in spots))
        for parity, some in enumerate(TRANSVERSALS)
        for spots in some
    ]
    for cells in CELLS_OF[BOXES:]
]


def _tridagons(cells: int) -> Iterator[int]:
    """Those that lie within some cells."""
    within = [[each for each in some if not each[1] & ~cells] for some in _IN_BOX]
    for quad in QUADS:
        for four in product(*(within[box] for box in quad)):
            parities, parts = zip(*four, strict=True)
            if sum(parities) % 2:
                yield sum(parts)


def _refute(start: Trial, code: int) -> Net:
    trial = start.copy()
    trial.place(code, None)
    if trial.run_singles():
        return start.refute(code)[0]
    was_open, left = ALL_CELLS & ~start.position.placed, trial.undecided | trial.true
    nets = (
        replace(trial.trace(code, -1, among(~digits, cells))[0], tridagon=(digits, cells))
        for digits in TRIPLES
        for cells in _tridagons(was_open & ~cells_of(left & among(~digits, ALL_CELLS)))
    )
    return min(nets, key=lambda net: len(net.moves))


def trace_nets(position: Position, conclusions: list[Literal]) -> list[Net]:
    start = Trial.at(position)
    return [_refute(start, lowest(conclusion.codes)) for conclusion in conclusions]
