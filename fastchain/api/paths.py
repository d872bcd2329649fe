"""`paths`: every placement and elimination in the solve paths of many puzzles, as one table."""

from functools import cached_property
from typing import Any, Unpack

import numpy as np

from fastchain.api.grade import Grades
from fastchain.api.labels import in_blocks
from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import ordered_map
from fastchain.engine.positions import round_positions
from fastchain.engine.results import STEP_COLUMNS, Results, step_columns
from fastchain.io.read.in_memory import as_puzzles
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.layouts import ENTRY
from fastchain.scales.lookup import LadderSource, load
from fastchain.scales.scale import Scale
from fastchain.sudoku.notation import parse_marks
from fastchain.sudoku.puzzles import Puzzles, marks_texts
from fastchain.system.arrow import ArrowStream, arrow, choice_array, number_array
from fastchain.system.resources import require

_COLUMNS = ("index", *STEP_COLUMNS)
_REPLAYED_ROWS = 1024


class Paths(ArrowStream):
    """Arrays with one entry for each placement or elimination, puzzle by puzzle and in order.

    `index` is the puzzle's, from 0; `round`, `row`, `column` and `digit` count from 1. `grades`
    has every puzzle, and says why one has no steps or stops early.
    """

    def __init__(
        self,
        scale: Scale,
        puzzles: Puzzles,
        grades: Grades,
        index: np.ndarray,
        columns: dict[str, np.ndarray],
    ) -> None:
        self.grades, self.index, self.round = grades, index, columns["round"]
        self.row, self.column, self.digit = columns["row"], columns["column"], columns["digit"]
        self.rating, self.placed = columns["rating"] / 10, columns["placed"] > 0
        self._scale, self._puzzles, self._numbers = scale, puzzles, columns["technique"]

    def __len__(self) -> int:
        return len(self.index)

    def __repr__(self) -> str:
        return f"<Paths of {len(self.grades)} puzzles: {len(self)} placements and eliminations>"

    @cached_property
    def technique(self) -> np.ndarray:
        return np.array(self.grades.ladder.names, str).take(self._numbers)

    @cached_property
    def position(self) -> np.ndarray:
        """The position at which each entry's round began. A round shares one string."""
        puzzles, positions = self._puzzles, np.empty(len(self), object)
        for first in range(0, len(puzzles), _REPLAYED_ROWS):
            starts = puzzles.take(np.arange(first, min(first + _REPLAYED_ROWS, len(puzzles))))
            place = slice(*self.index.searchsorted([first, first + len(starts)]))
            for row in np.flatnonzero(starts.marked).tolist():
                text = starts.take(np.array([row])).texts()[0]
                starts.set_marks(row, parse_marks(self._scale.start(text)))
            entries = np.zeros(place.stop - place.start, ENTRY.dtype)
            entries["row"], entries["round"] = self.index[place] - first, self.round[place]
            entries["cell"] = 9 * (self.row[place] - 1) + self.column[place] - 1
            entries["digit"], entries["placed"] = self.digit[place] - 1, self.placed[place]
            marks, rounds = round_positions(starts, entries)
            positions[place] = np.array(marks_texts(marks), object)[rounds]
        return positions

    def to_arrow(self) -> Any:
        """Return a pyarrow Table of the arrays but `position`, with `technique` as a dictionary."""
        names = choice_array(self._numbers, self.grades.ladder.names)
        arrays = [names if n == "technique" else number_array(getattr(self, n)) for n in _COLUMNS]
        return arrow().Table.from_arrays(arrays, _COLUMNS)

    def to_dict(self) -> dict[str, list[Any]]:
        """Return each array as a list, and under `grades` the rows of those."""
        columns = {name: getattr(self, name).tolist() for name in _COLUMNS}
        return columns | {"grades": self.grades.to_rows()}

    def to_pandas(self) -> Any:
        """Return a DataFrame of the arrays, with `technique` as a category."""
        pandas = require("pandas", "to_pandas", "pandas")
        names = pandas.Categorical.from_codes(self._numbers, self.grades.ladder.names)
        columns = {n: names if n == "technique" else getattr(self, n) for n in _COLUMNS}
        return pandas.DataFrame(columns)


def paths(
    puzzles: Any = None,
    ladder: LadderSource = "standard",
    *,
    threads: int | None = None,
    candidates: Any = None,
    **options: Unpack[LadderOptions],
) -> Paths:
    """Grade puzzles, given as for `grade`, and keep what each round did, without its proofs."""
    whole = as_puzzles(puzzles, candidates)
    scale = load(ladder, **options)
    scale.path_finders()  # refuses a scale that has no paths
    records, sizes = np.zeros(len(whole), scale.driver.result.dtype), np.zeros(len(whole), np.int64)
    parts, done = [step_columns(np.empty(0, ENTRY.dtype), scale, np.int16)], 0
    seconds = np.empty(len(whole))  # for bands that limit them
    blocks = ((block, None) for block in in_blocks(whole))
    engine = Engine(scale, threads, logged=True)
    for results, _ in ordered_map(engine.job, blocks, engine.pool()):
        assert results.log
        place = slice(done, done := done + len(results))
        records[place], sizes[place] = results.records, np.diff(results.log.starts)
        seconds[place] = results.score("seconds")
        parts.append(step_columns(results.log.entries, scale, np.int16))
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in STEP_COLUMNS}
    grades = Grades(Results(scale, whole, records, seconds=seconds), threads, whole.labels)
    return Paths(scale, whole, grades, np.repeat(np.arange(len(whole)), sizes), columns)
