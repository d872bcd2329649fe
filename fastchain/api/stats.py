"""`stats`: how often each technique is needed, and how the ratings are spread."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, Unpack

import numpy as np

from fastchain.analysis.counts import count_task, of_no_puzzles, total_of
from fastchain.analysis.groups import Labels
from fastchain.analysis.stats import Stats
from fastchain.analysis.weights import Weights, of_rows
from fastchain.api.graded_files import as_graded
from fastchain.api.labels import By
from fastchain.api.pipeline import Pace, choose_pool, takes_paths
from fastchain.api.read import PuzzleFile
from fastchain.api.reports import LabelledInputs, Report
from fastchain.api.weights import WeightSource, weighted_blocks, weights_name
from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import ordered_map
from fastchain.errors import FastchainError
from fastchain.io.blocks import Block
from fastchain.io.read.options import ReadOptions
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.lookup import LadderSource, LadderSources, load, load_extras
from fastchain.scales.scale import Scale
from fastchain.scales.searches.table import EXPAND, ExtraColumn, driven_for
from fastchain.sudoku.puzzles import Puzzles


def _numbers(scale: Scale, also: LadderSources | None) -> tuple[ExtraColumn, ...]:
    if EXPAND in (extras := load_extras(scale, also)):
        raise FastchainError("also: expand is no number to count; ask grade for it")
    return extras


def stats(
    puzzles: Any = None,
    ladder: LadderSource | None = None,
    *,
    threads: int | None = None,
    candidates: Any = None,
    by: By = None,
    weights: WeightSource = None,
    also: LadderSources | None = None,
    **options: Unpack[LadderOptions],
) -> Stats:
    """Grade puzzles, given as for `grade`, and count techniques, ratings and loop lengths.

    `by` asks for groups: "clues", "band", a label for each puzzle, or, for a file from `read`,
    "file" or the name of a column. `also` names ladders whose ratings are set against this one's.
    `weights` is "minimal" for the figures of all minimal puzzles, a number for each puzzle, or such
    a file's column.

    The default ladder is `standard`. A file that `grade --counts` wrote is counted as it stands,
    unless `also` or an option of the ladder is given.
    """
    scale = load("standard" if ladder is None else ladder, **options)

    def graded(blocks: Iterable[tuple[Puzzles, Labels, Weights]]) -> Stats:
        is_logged = by is not None or weights is not None
        engine = Engine(scale, threads, _numbers(scale, also), logged=is_logged)
        total = of_no_puzzles(engine, by is not None)
        items = ((block, None) for block in blocks)
        for counted, _ in ordered_map(partial(count_task, engine), items, engine.pool()):
            total += counted.stats
        return total

    blocks = weighted_blocks(puzzles, candidates, by, weights)
    asks_for_grades = any(
        each is not None for each in (ladder, also, candidates, *options.values())
    )
    if not asks_for_grades and isinstance(puzzles, PuzzleFile) and _may_be_graded(puzzles):
        total = total_of(_parts(puzzles, blocks, isinstance(by, str) and by == "file", graded))
    else:
        total = graded(blocks)
    name = weights_name(weights)
    return total.weighted(name, total.factors()) if name else total


def _may_be_graded(file: PuzzleFile) -> bool:
    return any(name in ("status", "hardest") for each in file.sources for name in each.columns)


def _parts(
    file: PuzzleFile,
    blocks: Iterable[tuple[Puzzles, Labels, Weights]],
    is_by_file: bool,
    grade: Callable[[Any], Stats],
) -> Iterator[tuple[str, Stats]]:
    """Count each block of a file as it stands if `grade --counts` wrote it, or else by `grade`."""
    _, all_labels, all_weights = zip(*blocks, strict=True)
    labels, weights = all_labels[0], all_weights[0]
    if isinstance(labels, list):
        labels = list(chain.from_iterable(all_labels))
    if isinstance(weights, np.ndarray):
        weights = np.concatenate(all_weights)
    for block, place in file.blocks:
        own = labels[place] if isinstance(labels, list) else labels
        theirs = of_rows(weights, place)
        if graded := as_graded(block):
            yield block.file, graded.stats(own, is_by_file, theirs)
        else:
            yield block.file, grade([(block.puzzles, own, theirs)])


@takes_paths
def stats_files(
    inputs: Sequence[str],
    ladder: LadderSource | None = None,
    *,
    also: LadderSources | None = None,
    by: str | None = None,
    weights: str | None = None,
    all: bool = False,
    output: str | None = None,
    form: str | None = None,
    chart: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    **options: Unpack[LadderOptions],
) -> Stats:
    """Count the puzzles of files of any size, as `fastchain stats` does, and return the total."""
    asks_for_grades = any(each is not None for each in (ladder, also, column, *options.values()))
    scale = load(ladder or "standard", **options)
    extras = _numbers(scale, also)
    report = Report("stats", inputs, output, form, chart, by, all)
    reader = LabelledInputs(inputs, ReadOptions(column, encoding), by, weights)
    reader.prepare([scale, *driven_for(extras)], form == "csv")
    engine = Engine(
        scale, 1 if cluster else threads, extras, logged=by is not None or bool(weights)
    )

    def count(given: str) -> list[tuple[str, Stats]]:
        """Return the counts of each graded file in an input, and those of its other rows."""
        stored: dict[str, Stats] = {}

        def ungraded() -> Iterator[Block]:
            for block in reader.blocks(given):
                if asks_for_grades or not (graded := as_graded(block)):
                    yield block
                    continue
                own = graded.stats(reader.labels(block), by == "file", reader.weights(block))
                if stored.setdefault(block.file, own) is not own:
                    stored[block.file] += own

        first = list(islice(blocks := ungraded(), 1))
        if stored and not first:
            return list(stored.items())
        fresh, start = of_no_puzzles(engine, by is not None), partial(count_task, engine)
        pool = choose_pool(engine, threads, cluster)
        pace = Pace.fixed(engine.task_rows) if cluster else Pace.fixed()
        for counted, _ in reader.map(start, chain(first, blocks), pool, pace):
            fresh += counted.stats
        return [*stored.items(), (given, fresh)]

    totals, parts, total = {}, [], Stats(None)
    for given in inputs:
        parts += (own := count(given))
        totals[given], total = total_of(own), total_of(parts)
    reader.finish()
    factors = total.factors() if weights else {}
    return report.write(
        totals, total, lambda own: own.weighted(weights, factors) if weights else own
    )
