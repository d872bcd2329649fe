"""`grade` for one call, `Grader` for many, and the `Grades` that both return."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from fastchain.api.solve import Solutions
from fastchain.engine.engine import Engine
from fastchain.engine.positions import expands
from fastchain.engine.results import Results
from fastchain.engine.slim import grade_batch
from fastchain.errors import escaped
from fastchain.io.read.in_memory import as_puzzles
from fastchain.render.result_rows import Row, result_rows
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.lookup import LadderSource, LadderSources, load, load_extras
from fastchain.scales.searches.table import EXPAND, ExtraColumn
from fastchain.system.resources import require


class Grades(Solutions):
    """The grades of some puzzles. Each attribute has an entry for each, in the order given.

    Numbers are NaN, and strings empty, where a puzzle has none. `also` has each further rating
    or measure that was asked for, by its name.
    """

    def __init__(
        self,
        results: Results,
        threads: int | None = None,
        index: Any = None,
        extras: Sequence[ExtraColumn] = (),
    ) -> None:
        self._results, self._index, self._extras = results, index, extras
        self._threads, self.ladder = threads, results.scale

    def __repr__(self) -> str:
        solved = self._results.solved.sum()
        return f"<Grades of {len(self)} puzzles on {escaped(self.ladder.name)}: {solved} solved>"

    @cached_property
    def also(self) -> dict[str, np.ndarray]:
        columns = self._results.also
        if EXPAND in self._extras:
            columns = columns | {EXPAND.name: np.array(expands(self._results).texts(), str)}
        return columns

    @cached_property
    def clues(self) -> np.ndarray:
        return np.count_nonzero(self._results.puzzles.givens, axis=1)

    @cached_property
    def rating(self) -> np.ndarray:
        return self._results.score("rating")

    @cached_property
    def effort(self) -> np.ndarray:
        """How long a person will need, to one decimal. Only for ladders climbed by rounds."""
        return self._results.score("effort")

    @cached_property
    def pearl(self) -> np.ndarray:
        return self._results.score("pearl")

    @cached_property
    def diamond(self) -> np.ndarray:
        return self._results.score("diamond")

    @cached_property
    def band(self) -> np.ndarray:
        return np.array([*self.ladder.bands.names, ""])[self._results.band_numbers]

    @cached_property
    def hardest(self) -> np.ndarray:
        return np.array([*self.ladder.names, ""])[self._results.hardest_numbers]

    @cached_property
    def _counted(self) -> Results:
        if (results := self._results).counted:
            return results
        counted = grade_batch(Engine(self.ladder, self._threads), results.puzzles)
        counted.also, counted.seconds = results.also, results.seconds
        return counted

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        """The number of rounds of each technique of the ladder, or on `se` of its steps.

        Rating is faster without those, so the first use grades again.
        """
        rounds = self._counted.counts.astype(np.int32)
        return dict(zip(self.ladder.names, rounds.T, strict=True))

    def to_pandas(self, counts: bool = False, solution: bool = False) -> Any:
        """Return a DataFrame with the columns of `fastchain grade`, and a pandas input's index."""
        pandas = require("pandas", "to_pandas", "pandas")
        names = ("puzzle", "clues", "status", "rating", "band", "hardest")
        columns = {name: getattr(self, name) for name in names}
        columns |= {name: self._results.score(name) for name in self.ladder.scores}
        columns |= self.also | {"note": self.note} | (self.counts if counts else {})
        columns |= {"solution": self.solution} if solution else {}
        return pandas.DataFrame(columns, self._index)

    def to_arrow(self, counts: bool = False, solution: bool = False) -> Any:
        """Return a pyarrow Table with the columns of `fastchain grade`, a file's own among them."""
        from fastchain.api.arrow_tables import result_table

        return result_table(
            self._counted if counts else self._results, self._extras, counts, solution
        )

    def to_rows(self, counts: bool = False, solution: bool = False) -> list[Row]:
        """Return a dictionary for each puzzle, as `fastchain grade --to jsonl` writes it."""
        return result_rows(self._results, self._extras, self.counts if counts else None, solution)


class Grader:
    """A ladder made ready, for grading again and again. Threads may share one.

    `threads` is how many a single call may use; the default is every core that may be used.
    `also` is as in `grade`.
    """

    def __init__(
        self,
        ladder: LadderSource = "standard",
        *,
        threads: int | None = None,
        also: LadderSources | None = None,
        **options: Unpack[LadderOptions],
    ) -> None:
        self.ladder = load(ladder, **options)
        self._engine = Engine(self.ladder, threads, load_extras(self.ladder, also), counted=False)

    @property
    def threads(self) -> int:
        return self._engine.threads

    def grade(self, puzzles: Any = None, *, candidates: Any = None) -> Grades:
        """Grade a string, strings, or an array of digits; or else an array of candidate masks."""
        block = as_puzzles(puzzles, candidates)
        return Grades(
            grade_batch(self._engine, block), self.threads, block.labels, self._engine.also
        )

    __call__ = grade


def grade(
    puzzles: Any = None,
    ladder: LadderSource = "standard",
    *,
    threads: int | None = None,
    candidates: Any = None,
    also: LadderSources | None = None,
    **options: Unpack[LadderOptions],
) -> Grades:
    """Grade puzzles. A faulty one keeps its place, with a status and a note.

    `puzzles` is a string, an iterable of strings (81 or 729 characters), or an (n, 81) or
    (n, 9, 9) array of digits. A table stands for its column `puzzle`.
    `candidates` is instead an (n, 81) array of 9-bit masks.
    `also` names further ladders, whose ratings come in `Grades.also`; no option narrows those.
    The options are `only`, `without`, `max_links`, `max_rating` and `bands`.
    """
    block = as_puzzles(puzzles, candidates)
    return Grader(ladder, threads=threads, also=also, **options).grade(block)
