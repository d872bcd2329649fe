"""The searches at given positions, in the form that the engine runs."""

from fastchain.jit.layout import I16, U8, array, record
from fastchain.scales.layouts import MAX_TECHNIQUES
from fastchain.scales.scale import RungSearch
from fastchain.sudoku.layouts import GRID, PLANES

# The move is given beforehand. `rung` is the first that makes it, counted from 1, or else 0.
VERDICT = record(rung=I16, cell=U8, digit=U8, placed=U8, is_true=U8, status=U8, hardest=U8)
REMOVALS = record(
    gone=array(PLANES, MAX_TECHNIQUES),  # [technique]: the candidates that it removes
    status=U8,
    open=U8,
    hardest=U8,
    solution=GRID,
)


class Referee(RungSearch):
    entry, result = "fastchain.scales.positions.referee:check", VERDICT


class EveryRung(RungSearch):
    entry, result = "fastchain.scales.positions.overlap:try_all", REMOVALS
