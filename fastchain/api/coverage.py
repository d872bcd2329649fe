"""`coverage`: what each technique adds."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, Unpack

from fastchain.analysis.coverage import Coverage
from fastchain.analysis.coverage_blocks import Covered, Coverer
from fastchain.analysis.coverage_runs import Surveyor
from fastchain.analysis.stats import Stats
from fastchain.api.labels import By
from fastchain.api.pipeline import Pace, choose_pool, takes_paths
from fastchain.api.reports import LabelledInputs, Report
from fastchain.api.weights import WeightSource, weighted_blocks, weights_name
from fastchain.engine.tasks import Call
from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Names
from fastchain.io.blocks import Block
from fastchain.io.read.options import ReadOptions
from fastchain.io.write.formats import LIST_EXTENSIONS, check_extension, side_format
from fastchain.io.write.outputs import opened
from fastchain.io.write.sinks import is_stream, one_of_several, same_file
from fastchain.io.write.writers import opened_table
from fastchain.render.side_tables import NeededTable
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.lookup import LadderSource, load
from fastchain.scales.scale import Scale
from fastchain.system.messages import say

_LOCAL_TASKS = 4  # in a block, as each block costs hundreds of jobs however small it is


def coverage(
    puzzles: Any = None,
    ladder: LadderSource = "standard",
    *,
    threads: int | None = None,
    base: Names = "basics",
    candidates: Any = None,
    by: By = None,
    weights: WeightSource = None,
    needed: bool = False,
    overlap: bool = False,
    greedy: bool = False,
    **options: Unpack[LadderOptions],
) -> Coverage:
    """Measure what each technique of a ladder adds, on puzzles given as for `grade`.

    `by` and `weights` are as for `stats`. `needed`, `overlap` and `greedy` ask for the attributes
    of those names.
    """
    blocks, whole = weighted_blocks(puzzles, candidates, by, weights), load(ladder)
    surveyor = Surveyor(whole, whole.narrowed(**options), base, threads)
    cover = Coverer(surveyor, needed, overlap, greedy)
    total = cover.of_no_puzzles(by is not None)
    for block in blocks:
        total += cover(block).coverage
    factors = None if weights is None else total.stats.factors()
    return total.finished(surveyor, weights_name(weights), factors)


@takes_paths
def coverage_files(
    inputs: Sequence[str],
    ladder: LadderSource = "standard",
    *,
    base: Names = "basics",
    by: str | None = None,
    weights: str | None = None,
    overlap: bool = False,
    greedy: bool = False,
    all: bool = False,
    output: str | None = None,
    form: str | None = None,
    chart: str | None = None,
    stuck: str | None = None,
    needed: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    **options: Unpack[LadderOptions],
) -> Coverage:
    """Measure coverage on files of any size, as `fastchain coverage` does, and return the total.

    `stuck` and `needed` name files, and the total leaves out what they would hold.
    """
    scale = (whole := load(ladder)).narrowed(**options)
    _check_outputs(output, stuck, needed)
    overlap, greedy = overlap or chart == "overlap", greedy or chart == "greedy"
    report = Report("coverage", inputs, output, form, chart, by, all)
    reader = LabelledInputs(inputs, ReadOptions(column, encoding), by, weights)
    reader.prepare([scale], bool(needed) or form == "csv")
    surveyor = Surveyor(whole, scale, base, 1 if cluster else threads)
    cover = Coverer(surveyor, bool(needed), overlap, greedy)
    start = partial(Call, cover)
    rows = scale.driver.task_rows * (1 if cluster else _LOCAL_TASKS)
    total = Coverage(scale.describe(), list(surveyor.base.names), stats=Stats(scale.describe()))
    parts = {}
    with ExitStack() as stack:
        if output:
            stack.enter_context(one_of_several())
        write_rows = _row_writer(scale, stuck, needed, inputs, stack)
        for given in inputs:
            part = parts[given] = cover.of_no_puzzles(by is not None)
            part.needed = None
            pool = choose_pool(surveyor.engine, threads, cluster)
            for covered, block in reader.map(start, reader.blocks(given), pool, Pace.fixed(rows)):
                write_rows(covered, block)
                part += covered.coverage
            total += part
    if stuck and total.statuses["solved"] == total.valid:
        advice = "narrow it with --only or --without"
        say(f"{stuck} is empty, as the ladder solved every puzzle; {advice}")
    reader.finish()
    factors = total.stats.factors() if weights else None
    total = report.write(parts, total, lambda own: own.finished(surveyor, weights, factors))
    return total


def _check_outputs(output: str | None, stuck: str | None, needed: str | None) -> None:
    check_extension(stuck, LIST_EXTENSIONS, "--stuck writes one position a line")
    for other in (output, stuck):
        if needed and other and same_file(needed, other) and not is_stream(other):
            raise FastchainError(f"{other} is given for two outputs")
    if needed == "-" and "-" in (output or "-", stuck):
        raise FastchainError("--needed cannot share standard output: give the others a file")


def _row_writer(
    scale: Scale, stuck: str | None, needed: str | None, inputs: Sequence[str], stack: ExitStack
) -> Callable[[Covered, Block], None]:
    """Return a function that moves a block's stuck positions and needs into their files."""
    write_stuck = write_needed = None
    if stuck:
        write_stuck = stack.enter_context(opened(stuck, inputs))
    if needed:
        table = opened_table(needed, side_format(needed, "--needed"), NeededTable(scale), inputs)
        write_needed = stack.enter_context(table)

    def write(part: Covered, block: Block) -> None:
        if write_stuck:
            write_stuck("".join(f"{position}\n" for position in part.coverage.stuck))
        if write_needed:
            write_needed((block, part.statuses, part.coverage.needed))
        part.coverage.stuck, part.coverage.needed = [], None

    return write
