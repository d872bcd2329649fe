"""The records that ask the kernels for a batch of work. This module does not import numba."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastchain.engine.ordered_map import run_tasks
from fastchain.engine.tasks import Task
from fastchain.generator.shape import Shape
from fastchain.jit import native
from fastchain.jit.layout import I64, Layout, allocate, array, pack, record
from fastchain.jit.native import address
from fastchain.sudoku.geometry import CELLS

MAKE = "fastchain.generator.new_puzzles:make"
RESIST = "fastchain.generator.hardness_estimate:resist"
COMPLETE = "fastchain.generator.last_clue:complete"

Tick = Callable[[], None]  # hears of progress, and may raise to end the work

ORDER = record(
    cursor=I64,  # threads claim rows by adding to it
    count=I64,
    cancelled=I64,
    grids=I64,  # the address of GRIDS: a parent or zeros going in; a puzzle or zeros coming out
    seeds=I64,  # the address of an int64 for each row
    fewest=I64,  # clues
    most=I64,
    pattern=CELLS,  # the cells to give; none for any layout
    orbits=array(CELLS, 81),  # [cell]: the cells that the symmetry gives or leaves with it
)
TASK = record(cursor=I64, count=I64, cancelled=I64, grids=I64, answers=I64)


class _Batch(Task[None]):
    """Rows of grids and of one other array, which threads share."""

    def __init__(
        self, entry: str, layout: Layout, grids: np.ndarray, beside: np.ndarray, *rest: Any
    ) -> None:
        self._entry, self._arrays, self._record = entry, (grids, beside), allocate(layout)
        self._record[()] = (0, len(grids), 0, address(grids), address(beside), *rest)

    def run(self) -> None:
        native.function(self._entry)(self._record)

    def cancel(self) -> None:
        self._record["cancelled"] = 1

    @property
    def claimed(self) -> int:
        return int(min(self._record["cursor"], self._record["count"]))

    def result(self) -> None:
        return None


def make(shape: Shape, grids: np.ndarray, seeds: np.ndarray, threads: int, tick: Tick) -> None:
    """Fill an ORDER, in place."""
    layout = (shape.fewest, shape.most, pack(shape.pattern), [*map(pack, shape.orbits)])
    run_tasks([_Batch(MAKE, ORDER, grids, seeds, *layout)], threads, tick)


def answer(entry: str, grids: np.ndarray, answers: np.ndarray, threads: int, tick: Tick) -> None:
    """Carry out a TASK, in place."""
    run_tasks([_Batch(entry, TASK, grids, answers)], threads, tick)
