"""`check`: whether moves are true, and the cheapest technique that makes each."""

from functools import cached_property
from typing import Any, Unpack

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.jobs import Job
from fastchain.engine.results import Results
from fastchain.errors import FastchainError
from fastchain.io.read.in_memory import as_puzzles
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.lookup import LadderSource, load
from fastchain.scales.positions.scale import Referee
from fastchain.system.arrow import ArrowStream, arrow, choice_array, number_array
from fastchain.system.resources import require

_PARTS = ("row", "column", "digit", "placed")
_LEAST, _MOST = np.array([1, 1, 1, 0]), np.array([9, 9, 9, 1])
_COLUMNS = ("true", "technique", "rating", "note")


class Checks(ArrowStream):
    """Arrays with an entry for each move.

    `true` says whether it agrees with the solution. `technique` and `rating` are those of the
    cheapest rung that makes it, and are empty and NaN if none does. `note` says why a position
    has not exactly one solution; no move is true there.
    """

    def __init__(self, results: Results) -> None:
        scale, rungs = results.scale, results.records["rung"]
        self._results, self.true = results, results.records["is_true"] > 0
        self.rating = np.array([np.nan, *(rung.rating / 10 for rung in scale.rungs)])[rungs]
        numbers = [-1, *(scale.techniques.index(rung.technique) for rung in scale.rungs)]
        self._numbers = np.array(numbers, np.int16)[rungs]

    def __len__(self) -> int:
        return len(self.true)

    def __repr__(self) -> str:
        made = (self._numbers >= 0).sum()
        return f"<Checks of {len(self)} moves: {self.true.sum()} true, {made} with a technique>"

    @cached_property
    def technique(self) -> np.ndarray:
        return np.array([*self._results.scale.names, ""])[self._numbers]

    @cached_property
    def _notes(self) -> tuple[np.ndarray, list[str]]:
        """The number of each move's note, or -1, and the notes."""
        numbers, words = np.full(len(self), -1), dict[str, int]()
        for row, note in self._results.notes().items():
            numbers[row] = words.setdefault(note, len(words))
        return numbers, list(words)

    @cached_property
    def note(self) -> np.ndarray:
        numbers, words = self._notes
        return np.array([*words, ""])[numbers]

    def to_dict(self) -> dict[str, list[Any]]:
        """Return each array as a list, with None for what is empty or NaN."""
        columns = {name: getattr(self, name).tolist() for name in _COLUMNS}
        return {
            name: [None if value == "" or value != value else value for value in values]
            for name, values in columns.items()
        }

    def to_pandas(self) -> Any:
        """Return a DataFrame of the arrays."""
        columns = {name: getattr(self, name) for name in _COLUMNS}
        return require("pandas", "to_pandas", "pandas").DataFrame(columns)

    def to_arrow(self) -> Any:
        """Return a pyarrow Table of the arrays, with nulls for what is empty or NaN."""
        technique = choice_array(self._numbers, self._results.scale.names)
        note = choice_array(*self._notes)
        arrays = [number_array(self.true), technique, number_array(self.rating), note]
        return arrow().Table.from_arrays(arrays, _COLUMNS)


def _as_moves(moves: Any) -> np.ndarray:
    """Return moves as an (n, 4) array. Raise FastchainError, with its index, for a bad one."""
    shape = "moves must be an (n, 4) array of row, column, digit and placed"
    try:
        array = np.asarray(moves, float)
    except (TypeError, ValueError):
        raise FastchainError(f"{shape}, all of them numbers") from None
    if (array.shape[-1:] != (4,) and array.shape != (0,)) or array.ndim > 2:
        raise FastchainError(f"{shape}, not of the shape {array.shape}")
    array = array.reshape(-1, 4)
    for index, part in np.argwhere(array != array.round().clip(_LEAST, _MOST))[:1]:
        raise FastchainError(
            f"the move at index {index}: {_PARTS[part]} is {array[index, part]:g},"
            f" not from {_LEAST[part]} to {_MOST[part]}"
        )
    return array.astype(np.uint8)


def check(
    positions: Any = None,
    moves: Any = None,
    ladder: LadderSource = "standard",
    *,
    threads: int | None = None,
    candidates: Any = None,
    **options: Unpack[LadderOptions],
) -> Checks:
    """Judge a move at each position. Positions are given as for `grade`, and taken as `find` does.

    `moves` is an (n, 4) array of row, column, digit and placed, which is 1 to place the digit and
    0 to remove it. One position may go with many moves, and one move with many positions.
    """
    scale = load(ladder, **options)
    scale.check_option("check")
    puzzles, made = as_puzzles(positions, candidates, as_played=True), _as_moves(moves)
    if len(puzzles) == 1:
        puzzles = puzzles.take(np.zeros(len(made), np.intp))
    if len(made) not in (1, len(puzzles)):
        raise FastchainError(f"there are {len(puzzles):,} positions for {len(made):,} moves")
    rows, columns, digits, placed = made.T
    known = {"cell": 9 * (rows - 1) + columns - 1, "digit": digits - 1, "placed": placed}
    engine = Engine(Referee.of(scale.name, scale), threads)
    return Checks(engine.finish(Job(engine.driver, puzzles, known=known), len(puzzles)))
