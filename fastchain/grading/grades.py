"""The grades of a block of puzzles, as users see them."""

from functools import cached_property
from typing import Any

import numpy as np

from fastchain.errors import escaped
from fastchain.grading.engine import Engine
from fastchain.grading.results import Results
from fastchain.grading.solutions import Solutions
from fastchain.machine.extras import require
from fastchain.scales.ladder import BANDS

_BANDS = np.array([*BANDS, ""])


class Grades(Solutions):
    """One entry per puzzle in each attribute, in the order given.

    Numbers are NaN, and strings empty, where a puzzle has none. `also` has each further rating
    or measure that was asked for, by its name.
    """

    def __init__(self, results: Results, threads: int | None = None, index: Any = None) -> None:
        self._results, self._index = results, index
        self._threads, self.ladder, self.also = threads, results.scale, results.also

    def __repr__(self) -> str:
        solved = self._results.solved.sum()
        return f"<Grades of {len(self)} puzzles on {escaped(self.ladder.name)}: {solved} solved>"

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
        return _BANDS[self._results.band_numbers]

    @cached_property
    def hardest(self) -> np.ndarray:
        return np.array([*self.ladder.names, ""])[self._results.hardest_numbers]

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        """For each technique of the ladder, its rounds.

        On `se` they are its steps. Rating is faster without those, so the first use grades again.
        """
        results = self._results
        if not results.counted:
            results = Engine(self.ladder, self._threads).grade(results.puzzles)
        rounds = results.counts.astype(np.int32)
        return dict(zip(self.ladder.names, rounds.T, strict=True))

    def to_pandas(self, counts: bool = False, solution: bool = False) -> Any:
        """A DataFrame with the columns of `fastchain grade`, and the index of a pandas input."""
        pandas = require("pandas", "to_pandas", "pandas")
        names = ("puzzle", "clues", "status", "rating", "band", "hardest")
        columns = {name: getattr(self, name) for name in names}
        columns |= {name: self._results.score(name) for name in self.ladder.scores}
        columns |= self.also | {"note": self.note} | (self.counts if counts else {})
        columns |= {"solution": self.solution} if solution else {}
        return pandas.DataFrame(columns, self._index)
