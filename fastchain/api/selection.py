"""Selects the graded rows that are written, by what came before them."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fastchain.api.pipeline import place_of
from fastchain.engine.sameness import Keys, SeenRows, compared, inexact_notice, keys_of
from fastchain.errors import FastchainError
from fastchain.io.blocks import UNREAD, Block
from fastchain.io.read.inputs import Inputs
from fastchain.io.read.options import ReadOptions
from fastchain.io.resume import Progress
from fastchain.render.result_tables import Rows


def _blocks(given: str, read_options: ReadOptions) -> Iterator[Block]:
    """Read a file of `--exclude`. `--column` applies to it only if it needs one too."""
    inputs = Inputs([given], read_options._replace(column=None))
    try:
        inputs.survey()
    except FastchainError:
        if read_options.column is None or inputs.inputs[0].size is None:
            raise
        inputs = Inputs([given], read_options)
    return inputs.blocks()


class Excluded(NamedTuple):
    """The rows of `--exclude`, a digest of its puzzles, and one of any pencil marks."""

    rows: SeenRows
    digest: str
    marks_digest: str | None


def read_excluded(
    files: Sequence[str], same: str, read_options: ReadOptions, say: Callable[[str], None]
) -> Excluded:
    seen, digest, marks_digest, has_marks = SeenRows(), hashlib.sha256(), hashlib.sha256(), False
    for given in files:
        formless, inexact, first = 0, 0, ""
        for block in _blocks(given, read_options):
            for row, fault in block.puzzles.faults.items():
                if UNREAD in fault:  # any number of puzzles would get through
                    raise FastchainError(f"--exclude: {place_of(block, row)}: {fault}")
            puzzles, forms, _ = compared(block.puzzles, same)
            marked = puzzles.marked
            seen.add(keys := keys_of(puzzles, forms))
            digest.update(forms[forms.any(axis=1) & ~marked])
            if puzzles.marks is not None and marked.any():
                marks_digest.update(puzzles.marks[marked])
                has_marks = True
            useless = np.flatnonzero(~forms.any(axis=1) & ~marked).tolist()
            for row in useless[:1]:
                why = block.puzzles.faults.get(row) or block.puzzles.conflict(row)
                why = why or ("no givens" if same == "puzzle" else "no solution, or several")
                first = first or f"{place_of(block, row)}: {why}"
            formless, inexact = formless + len(useless), inexact + int(keys.inexact.sum())
        if formless:
            rows = "1 row excludes" if formless == 1 else f"{formless:,} rows exclude"
            say(f"--exclude: {rows} nothing, for want of a canonical form; first at {first}")
        if inexact:
            say(f"--exclude: in {given}, {inexact_notice(inexact)}")
    return Excluded(seen, digest.hexdigest(), marks_digest.hexdigest() if has_marks else None)


class Selector:
    """Applies `--exclude`, `--unique` and `--limit`, which must see the rows in their order."""

    def __init__(
        self, limit: int | None, unique: bool, excluded: Excluded | None, same: str
    ) -> None:
        self._limit, self._excluded, self._same = limit, excluded, same
        self._seen = SeenRows() if unique else None

    def pass_over(self, block: Block) -> None:
        """Take note of rows that the stopped run has done."""
        if self._seen:
            puzzles, forms, _ = compared(block.puzzles, self._same)
            self._seen.add(keys_of(puzzles, forms))

    def select(
        self, rows: Rows, passing: np.ndarray, keys: Keys | None, written: int
    ) -> tuple[Rows, Rows, Progress]:
        """Return the rows up to the one that reaches the limit, and those of them to write.

        The third result counts those that are dropped here. `written` is the number so far.
        """
        morphs = excluded = inexact = np.zeros(len(rows), bool)
        if keys:
            valid = ~rows.results.faulty
            if self._excluded:
                excluded = self._excluded.rows.has(keys) & valid
            if self._seen:
                morphs = self._seen.add(keys) & valid & ~excluded
            inexact = keys.inexact & valid & ~morphs & ~excluded
        chosen = np.flatnonzero(passing & ~morphs & ~excluded)
        if self._limit is not None and written + len(chosen) >= self._limit:
            chosen = chosen[: self._limit - written]
            rows = rows.take(np.arange(chosen[-1] + 1))
        counts = Progress(
            morphs=int(morphs[: len(rows)].sum()),
            excluded=int(excluded[: len(rows)].sum()),
            inexact=int(inexact[: len(rows)].sum()),
        )
        return rows, rows.take(chosen), counts
