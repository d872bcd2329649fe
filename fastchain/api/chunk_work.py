"""What a worker does with a chunk of `grade` or `solve`: it parses, grades, filters and prints."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fastchain.api.labels import mislabelled
from fastchain.api.pipeline import place_of
from fastchain.engine.engine import Engine
from fastchain.engine.filters import Filter
from fastchain.engine.results import count_named
from fastchain.engine.sameness import Keys, compared, keys_of
from fastchain.engine.tasks import Stages, Task
from fastchain.io.blocks import Block, Chunk
from fastchain.io.resume import Progress, as_checked
from fastchain.io.write.sinks import Packed, packed
from fastchain.io.write.writers import Writer
from fastchain.render.result_tables import Rows
from fastchain.scales.layouts import STATUSES


class Graded(NamedTuple):
    """A graded block. `passing` is a mask of the rows that pass the filters.

    It has `keys` if its rows are to be compared with others.
    """

    rows: Rows
    passing: np.ndarray
    keys: Keys | None


class Printed(NamedTuple):
    """All that the main thread needs of a block.

    `texts` has the bytes for each output, or nothing if no row is written. `faults` are messages,
    and `checked` is what the block adds to the checksum of a pipe.
    """

    texts: list[Packed]
    counts: Progress
    faults: list[str]
    checked: bytes


@dataclass(frozen=True)
class Printer:
    """Prints and counts rows. `writers` come with whether their outputs are packed by gzip."""

    writers: Sequence[tuple[Writer, bool]]
    most_faults: int | None
    checks_pipe: bool

    def __call__(self, read: Rows, written: Rows, dropped: Progress | None = None) -> Printed:
        results, bands = read.results, read.results.band_numbers
        counts = replace(
            dropped or Progress(),
            read=len(read),
            written=len(written),
            line=int(read.block.lines[-1]),
            contradicted=len(read.wrong_solutions),
            statuses=count_named(results.records["status"], STATUSES),
            bands=count_named(bands[bands >= 0], results.scale.bands.names),
        )
        faults = results.faults(self.most_faults).items()
        return Printed(
            [packed(writer.encode(written), gzip) for writer, gzip in self.writers if written],
            counts,
            [f"{place_of(read.block, row)}: {fault}" for row, fault in faults],
            as_checked(read.block) if self.checks_pipe else b"",
        )


@dataclass(frozen=True)
class Work:
    """Makes the task for each chunk. It pickles, for workers in other processes.

    Without a `printer`, the rows come back unprinted, for the main thread to select among them.
    """

    engine: Engine
    wanted: Filter
    same: str | None  # what the canonical forms are of, if any are needed
    with_keys: bool
    with_paths: bool
    short: bool  # whether those paths are the short ones
    printer: Printer | None
    old_bands: Mapping[str, str]  # the column of `--mislabelled` in each source, by its name

    def __call__(self, chunk: Chunk) -> Task[list[Graded | Printed]]:
        return Stages(self._stages(chunk))

    def _stages(self, chunk: Chunk) -> Generator[Task, Any, list[Graded | Printed]]:
        done: list[Graded | Printed] = []
        for block in chunk.blocks():
            rows, passing, _ = graded = yield from self._graded(block)
            if self.printer:
                done.append(self.printer(rows, rows.take(np.flatnonzero(passing))))
            else:
                done.append(graded)
        return done

    def _graded(self, block: Block) -> Generator[Task, Any, Graded]:
        screen = self.wanted.screen if self.wanted else None
        results = yield self.engine.job(block.puzzles, screen=screen)
        passing = np.ones(len(results), bool)
        if self.wanted:
            passing = yield from self.wanted.keeping(results)
        if self.old_bands:  # the later members of a piped archive have the columns of the first
            column = self.old_bands.get(block.file) or next(iter(self.old_bands.values()))
            passing &= mislabelled(block, results, column)
        shown, keys, paths = None, None, []
        if self.same:
            puzzles, forms, shown = compared(results.puzzles, self.same, results)
            keys = keys_of(puzzles, forms) if self.with_keys else None
        if self.with_paths:
            from fastchain.api.explain import paths_as_json

            paths = paths_as_json(results, passing, self.short)
        results.ends = None  # a worker need not send these back
        return Graded(Rows(block, results, shown, paths), passing, keys)
