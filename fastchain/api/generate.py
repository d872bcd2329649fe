"""`generate`: new puzzles to order, as a list or written to a file."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from fastchain.api.pipeline import Pace, map_blocks, place_of, takes_paths
from fastchain.engine.engine import Engine
from fastchain.engine.filters import Options, split_options
from fastchain.engine.morphs import canonical_forms
from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Names
from fastchain.generator.request import Generator, Request
from fastchain.generator.shape import Clues, make_shape
from fastchain.io.blocks import Block
from fastchain.io.read.in_memory import as_puzzles
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.text_records import SPLIT
from fastchain.io.write.formats import KINDS, OutputFormat, extension
from fastchain.io.write.outputs import opened
from fastchain.io.write.text_rows import PRINT_ROWS
from fastchain.scales.lookup import LadderSource, LadderSources, load, load_extras
from fastchain.scales.scale import Driven
from fastchain.scales.searches.table import SOLVER, driven_for
from fastchain.sudoku.puzzles import Puzzles, breaks_no_rule, grid_texts
from fastchain.system.decoding import decode
from fastchain.system.files import names_file
from fastchain.system.messages import progress_bar, say

if TYPE_CHECKING:
    from fastchain.render.result_tables import ResultTable

Write = Callable[[np.ndarray], None]  # takes some new grids


class GenerateOptions(Options, total=False):
    """What `generate` takes besides the ladder's options and the filters."""

    symmetry: str | None
    clues: Clues | None  # a number, or the fewest and the most
    pattern: str | bool | None  # 81 cells; with `near`, True keeps the clues in their cells
    changes: int | None  # with `near`: 1 or 2 clues
    related: bool  # allow puzzles that descend from one start
    spread: bool  # give equal numbers of each rating
    timeout: float | None  # seconds
    threads: int | None


def _request(
    n: int | None, seed: int | None, ladder: LadderSource, is_near: bool, options: GenerateOptions
) -> Request:
    rest, filters = split_options(options)
    shape = make_shape(*(rest.pop(name, None) for name in ("symmetry", "clues", "pattern")))
    own = ("changes", "related", "spread", "timeout", "threads")
    asked = {name: rest.pop(name) for name in own if name in rest}
    return Request(load(ladder, **rest), shape, filters, n, seed, near=is_near, **asked)


def _unfit_starts(puzzles: Puzzles) -> dict[int, str]:
    """Say why some rows have no vicinity. A start need not have exactly one solution."""
    broken = np.flatnonzero(~breaks_no_rule(puzzles.givens)).tolist()
    marked = np.flatnonzero(puzzles.marked).tolist()
    reasons = {row: puzzles.conflict(row) for row in broken}
    reasons |= dict.fromkeys(marked, "pencil marks have no clues to change")
    return dict(sorted((reasons | puzzles.faults).items()))


def _starts(near: Any) -> np.ndarray:
    """Return the grids of a file or of some puzzles. Raise FastchainError for an unfit one."""
    if isinstance(near, os.PathLike) or (isinstance(near, str) and names_file(near)):
        from fastchain.api.read import read

        near = read(near)
    puzzles, lines = as_puzzles(near), getattr(near, "lines", None)
    for row, reason in _unfit_starts(puzzles).items():
        place = f"index {row}" if lines is None else f"line {lines[row]}"
        raise FastchainError(f"near, {place}: {reason}")
    return puzzles.givens


def generate(
    n: int | None = None,
    seed: int | None = None,
    ladder: LadderSource = "standard",
    *,
    near: Any = None,
    **options: Unpack[GenerateOptions],
) -> list[str]:
    """Return `n` new puzzles that the ladder solves and the filters pass; fewer after a timeout.

    They are minimal, unless `symmetry`, `clues` (a number, or fewest and most) or `pattern`
    (81 characters, with . or 0 for an empty cell) asks for more clues, or a limit on seconds
    needs them. Unless `related`, no two descend from one start. `spread` gives equal numbers of
    each rating.

    `near` is a file, or puzzles as `grade` takes them, and asks for those within 1 or 2 `changes`
    of a clue. A `pattern` of True then keeps the clues in their cells. Without `n` it gives them
    all, and any other request gives one puzzle.
    """
    request = _request(n, seed, ladder, near is not None, options)
    generator = Generator(request, None if near is None else _starts(near))
    made = [puzzle for grids in generator.take() for puzzle in grid_texts(grids)]
    if request.spread:
        for notice in generator.notices():
            say(notice)
    return made


def _starts_in_file(near: str, options: ReadOptions, threads: int | None) -> tuple[np.ndarray, int]:
    """Return the grids that a file has to start from, and how many faulty rows were named."""
    from fastchain.io.read.inputs import read_blocks  # the readers take long to import

    engine, starts, faults = Engine(SOLVER, threads), [np.empty((0, 81), np.uint8)], 0
    blocks = read_blocks([near], options)
    for results, block in map_blocks(engine.job, blocks, engine.pool(), Pace.fixed()):
        unfit = _unfit_starts(block.puzzles)
        for row, fault in sorted((results.faults() | unfit).items()):
            outcome = "left out" if row in unfit else "its vicinity is searched all the same"
            say(f"{place_of(block, row)}: {fault}; {outcome}")
            faults += 1
        starts.append(np.delete(block.puzzles.givens, list(unfit), axis=0))
    return np.concatenate(starts), faults


@contextmanager
def _list_writer(output: str | None, inputs: Sequence[str]) -> Iterator[Write]:
    with opened(output, inputs) as write:
        yield lambda grids: write("".join(f"{puzzle}\n" for puzzle in grid_texts(grids)))


@contextmanager
def _table_writer(
    table: "ResultTable", threads: int | None, output: str | None, to: str | None, inputs: list[str]
) -> Iterator[Write]:
    from fastchain.io.write.writers import opened_table
    from fastchain.render.result_tables import Rows

    engine, written = (
        Engine(table.ladder, threads, table.extras(table.names), bool(table.counted)),
        0,
    )
    with opened_table(output, OutputFormat.of(output, to, False), table, inputs) as write:

        def write_graded(grids: np.ndarray) -> None:
            nonlocal written
            block = Block(Puzzles(grids), written + 1 + np.arange(len(grids)))
            forms = canonical_forms(block.puzzles) if "canonical" in table.names else None
            write(Rows(block, engine.grade(block.puzzles), forms))
            written += len(grids)

        yield write_graded


@takes_paths
def write_puzzles(
    n: int | None = None,
    seed: int | None = None,
    ladder: LadderSource = "standard",
    *,
    output: str | None = None,
    to: str | None = None,
    columns: Names | None = None,
    also: LadderSources | None = None,
    counts: bool = False,
    solution: bool = False,
    near: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    **options: Unpack[GenerateOptions],
) -> int:
    """Write puzzles as `fastchain generate` does. Return the number of faulty rows in `near`."""
    inputs, scales, entries = list[str](), list[Driven](), list[str]()
    if isinstance(pattern := options.get("pattern"), str) and os.path.isfile(pattern):
        options["pattern"] = decode(Path(pattern).read_bytes(), pattern, encoding)
        inputs.append(pattern)
    request = _request(n, seed, ladder, near is not None, options)
    table = None
    if to or also or counts or solution or columns is not None or extension(output) in KINDS:
        from fastchain.render.result_tables import ResultTable  # a list needs none of the writers

        extras = load_extras(request.ladder, also)
        table = ResultTable(request.ladder, [], counts, solution, also=extras)
        table.choose(columns)
        scales += [request.ladder, *driven_for(table.also.values())]
        entries.append(PRINT_ROWS)
    starts, faults = None, 0
    if near is None:
        request.load(*scales, others=entries)
    else:
        request.load(*scales, SOLVER, others=[*entries, SPLIT])
        starts, faults = _starts_in_file(near, ReadOptions(column, encoding), request.threads)
        inputs.append(near)
    generator = Generator(request, starts)
    if table:
        writer = _table_writer(table, request.threads, output, to, inputs)
    else:
        writer = _list_writer(output, inputs)
    with writer as write, progress_bar(request.most) as report:
        for grids in generator.take(
            lambda: report(generator.made, note=f"{generator.source.tried:,} tried")
        ):
            write(grids)
    if generator.made != request.most:
        share = "" if request.most is None else f" of {request.most:,}"
        outcome = f"{generator.made:,}{share} puzzles, from {generator.source.tried:,} tried"
        say(f"the {'time' if generator.timed_out else 'vicinity'} ran out with {outcome}")
    for notice in generator.notices():
        say(notice)
    return faults
