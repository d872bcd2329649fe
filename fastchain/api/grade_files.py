"""`grade_files` and `solve_files`: read, grade, select and write, in a way that can be resumed."""

import time
import zlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import chain
from typing import Any

from fastchain.api.chunk_work import Graded, Printed, Printer, Work
from fastchain.api.corrections import Corrections
from fastchain.api.grade_request import GradeRequest
from fastchain.api.labels import label_column
from fastchain.api.pipeline import LEAST_ROWS, Pace, choose_pool, map_blocks, takes_paths
from fastchain.api.selection import Selector, read_excluded
from fastchain.engine.engine import Engine
from fastchain.engine.filters import Filter, searches_for, split_options
from fastchain.engine.ordered_map import Pool
from fastchain.engine.positions import EXPAND_ROWS
from fastchain.engine.sameness import inexact_notice
from fastchain.errors import FastchainError
from fastchain.io.blocks import BLOCK_ROWS, Block, Chunk
from fastchain.io.read.inputs import Inputs
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.text_records import SPLIT
from fastchain.io.resume import OTHER_ROWS, CannotResume, Journal, Progress, Skipped, as_checked
from fastchain.io.write.formats import side_format
from fastchain.io.write.sinks import Sink, is_stream, one_of_several
from fastchain.io.write.text_rows import PRINT_ROWS
from fastchain.io.write.writers import Writer, make_writer, template_writer
from fastchain.jit import native
from fastchain.render.result_tables import ResultTable
from fastchain.render.side_tables import PathWriter, StepTable
from fastchain.scales.ladder import LadderOptions, ladder_title
from fastchain.scales.layouts import OVER_LIMIT, STATUSES
from fastchain.scales.lookup import LadderSource, LadderSources, load, load_extras
from fastchain.scales.plan import load_kernels
from fastchain.scales.scale import Driven, Scale
from fastchain.scales.searches.table import SOLVER, driven_for, scales_among
from fastchain.sudoku.layouts import MINIMISE, MINIMISE_FULL
from fastchain.system.decoding import guess_notice
from fastchain.system.messages import say

_REPORTED_FAULTS = 100  # faults that are named one by one when the output lists them anyway
_LOGGED_ROWS = 2048  # a row's log and its text take 5 kB


def _writers(request: GradeRequest, table: ResultTable) -> list[Writer]:
    """Return a writer for each of the request's targets."""
    kind, template = request.format.kind, request.template
    if template is None:
        writers = [make_writer(table, kind)]
    else:
        writers = [template_writer(table, kind, template, table.possible_names)]
    if request.paths:
        writers.append(PathWriter())
    if request.steps:
        steps = StepTable(request.ladder, "file" in table.own)
        writers.append(make_writer(steps, side_format(request.steps, "--steps").kind))
    return writers


def _load_kernels(request: GradeRequest) -> None:
    """Load in one wait all that a run may need, before any worker process compiles it too."""
    ladder, entries = request.ladder, [SPLIT, PRINT_ROWS]
    if request.unique or request.exclude or request.canonical:
        entries += (
            [MINIMISE] if request.same == "puzzle" else [MINIMISE, MINIMISE_FULL, EXPAND_ROWS]
        )
    if isinstance(ladder, Scale) and (request.paths or request.steps):
        ladder.path_finders()  # refuses a scale that has no paths
        if request.paths:
            from fastchain.api.explain import path_kernels

            entries += path_kernels(ladder, request.short)
    load_kernels(ladder, *driven_for(request.also), *searches_for(request.filters), others=entries)


class Batch:
    """Checks a request and learns the shape of its inputs. `run` then carries it out."""

    def __init__(self, request: GradeRequest) -> None:
        request.check()
        self.request, self.can_resume = request, False
        self.guesses: dict[str, str] = {}  # the code page of each text for which one was guessed
        options = ReadOptions(request.column, request.encoding, say, self.guesses.__setitem__)
        self._inputs = Inputs(request.inputs, options)
        self._has_pipe = any(given.size is None for given in self._inputs.inputs)
        _load_kernels(request)
        threads = 1 if request.cluster or request.paths else request.threads
        wanted = Filter(request.ladder, threads, request.filters)
        asked = (request.counts, request.solution, request.canonical, request.also)
        table = ResultTable(request.ladder, sources := self._inputs.survey(), *asked)
        table.choose(request.columns)
        self._old_bands = {
            source.name: label_column(request.mislabelled, source.columns, source.name, ())
            for source in sources
            if request.mislabelled is not None
        }
        self._writers = _writers(request, table)
        self._excluded = None
        if request.exclude:
            self._excluded = read_excluded(request.exclude, request.same, options, say)
        lists_faults = "note" in self._writers[0].names and not (wanted or request.mislabelled)
        is_recorded = request.output is not None and not is_stream(request.output)
        self._printer = Printer(
            [(each, gzip) for each, (_, gzip) in zip(self._writers, request.targets, strict=True)],
            _REPORTED_FAULTS + 1 if lists_faults else None,
            is_recorded and self._has_pipe,
        )
        self._work = self._plan_work(table, wanted, threads)
        self._progress, self._selector, self._faults = Progress(), self._new_selector(), 0

    def _plan_work(self, table: ResultTable, wanted: Filter, threads: int | None) -> Work:
        """Compute only what the filters and the written columns need."""
        request, names = self.request, self._writers[0].names
        writes_forms = "canonical" in names and "canonical" not in table.carried
        compares = bool(request.unique or request.exclude)
        if compares or writes_forms:
            native.load([MINIMISE])
        elif request.same != "puzzle":
            raise FastchainError("--same needs --unique, --exclude or --canonical")
        counted = bool(wanted.used) or not set(names).isdisjoint(request.ladder.names)
        is_logged = bool(request.paths or request.steps)
        engine = Engine(wanted.ladder, threads, table.extras(names), counted, is_logged)
        printer = None if compares or request.limit is not None else self._printer
        same = request.same if compares or writes_forms else None
        added = (same, compares, bool(request.paths), request.short)
        return Work(engine, wanted, *added, printer, self._old_bands)

    def _new_selector(self) -> Selector:
        return Selector(self.request.limit, self.request.unique, self._excluded, self.request.same)

    def run(self) -> Progress:
        request = self.request
        with ExitStack() as stack:
            sinks = []
            for path, gzip in request.targets:
                sinks.append(Sink(path, gzip))
                stack.callback(sinks[-1].close, discard=not sinks[0].path)
            journal = None
            if sinks[0].path:
                decisive = request.decisive(
                    self._inputs.inputs, self._writers[0].names, self._excluded
                )
                journal = Journal(sinks, self._inputs.inputs, decisive)
            if len(sinks) > 1:
                stack.enter_context(one_of_several())
            chunks = self._begin(sinks, journal)
            if journal:
                stack.callback(journal.suspend)
                journal.note(self._progress)
                self.can_resume = True
            self._write(chunks, sinks, journal)
            self._finish(sinks, journal)
        return self._progress

    def _begin(self, sinks: list[Sink], journal: Journal | None) -> Iterator[Chunk]:
        """Start the outputs or take them up again, and return the rows that are still to do."""
        if journal and self.request.resume:
            try:
                if progress := journal.restore():
                    return self._resume(progress, sinks, journal)
            except CannotResume as reason:
                say(f"starting afresh, since {reason}")
                self._progress, self._selector = Progress(), self._new_selector()
        elif journal and journal.path.exists() and not sinks[0].is_new:
            say(f"starting afresh, over an unfinished {self.request.output}")
        if journal:
            journal.forget()
        for sink, writer in zip(sinks, self._writers, strict=True):
            sink.rewind()
            sink.write(writer.start())
        return self._inputs.chunks()

    def _resume(self, progress: Progress, sinks: list[Sink], journal: Journal) -> Iterator[Chunk]:
        corrections = Corrections(self.request, journal, self._has_pipe)

        def pass_over(block: Block) -> None:
            if not journal.is_verified:
                corrections.check(block)
            if self._printer.checks_pipe:
                self._progress.piped = zlib.crc32(as_checked(block), self._progress.piped)
            self._selector.pass_over(block)

        say(f"resuming after {progress.read:,} rows")
        try:
            skipped = Skipped(progress, self._inputs.chunks(), pass_over)
        except CannotResume as error:
            if self._has_pipe:
                raise journal.refusal(str(error)) from None
            raise
        if self._progress.piped != progress.piped:
            raise journal.changed_input()
        if not skipped.agrees():
            reason = OTHER_ROWS
        elif not journal.is_verified and not self._would_write_the_same(skipped.first, sinks):
            reason = "the partial files do not hold the rows that this run writes"
        else:
            self._progress = progress
            return skipped.rest
        if self._has_pipe:
            raise journal.changed_input()
        raise CannotResume(reason)

    def _would_write_the_same(self, first: Block | None, sinks: list[Sink]) -> bool:
        """Check the partial files of 0.2.0, which kept no checksums, by their first rows."""
        if set(self.guesses.values()) - {"cp1252"}:  # it took every code page for that one
            return False
        pool = self._work.engine.pool()
        stream = self._printed([first] if first else [], pool, self._new_selector(), Progress())
        with closing(stream):
            for printed in stream:
                if printed.texts:
                    pairs = zip(sinks, printed.texts, strict=True)
                    return all(sink.opens_with(text.data) for sink, text in pairs)
        return True

    def _printed(
        self, chunks: Iterable[Chunk], pool: Pool, selector: Selector, progress: Progress
    ) -> Generator[Printed, None, None]:
        """Yield printed blocks in order, up to the limit, and add them to `progress`."""
        first = LEAST_ROWS if self.request.paths else 4 * LEAST_ROWS
        pace = Pace(first, most=_LOGGED_ROWS if self._work.engine.logged else BLOCK_ROWS)
        if progress.written == self.request.limit:
            return
        stream = map_blocks(self._work, chunks, pool, pace, lambda chunk: chunk, progress.read)
        with closing(stream):
            for done in chain.from_iterable(blocks for blocks, _ in stream):
                if isinstance(done, Graded):
                    done = self._printer(*selector.select(*done, progress.written))
                progress.add(done.counts)
                progress.piped = zlib.crc32(done.checked, progress.piped)
                yield done
                if progress.written == self.request.limit:
                    return

    def _write(self, chunks: Iterator[Chunk], sinks: list[Sink], journal: Journal | None) -> None:
        request = self.request
        pool = choose_pool(self._work.engine, request.threads, request.cluster, bool(request.paths))
        with closing(self._printed(chunks, pool, self._selector, self._progress)) as stream:
            for printed in stream:
                self._report(printed.faults)
                for sink, text in zip(sinks, printed.texts, strict=False):
                    sink.write_packed(text)
                if journal:
                    journal.note(self._progress)

    def _report(self, faults: list[str]) -> None:
        """Name faulty rows. If the output lists them too, only the first ones are named."""
        for fault in faults:
            self._faults += 1
            if not self._printer.most_faults or self._faults <= _REPORTED_FAULTS:
                say(fault)
            elif self._faults == self._printer.most_faults:
                say("further faulty rows are in the output only")

    def _finish(self, sinks: list[Sink], journal: Journal | None) -> None:
        """Give the outputs their names, the main one last, so that it vouches for the others."""
        for sink in sinks:
            sink.finish()
        pairs = zip(sinks, self._writers, strict=True)
        finished = [sink.partial and writer.pack(sink.partial) for sink, writer in pairs]
        if journal:
            journal.suspend()  # its thread must not sync a file that is being closed
        for sink, file in reversed(list(zip(sinks, finished, strict=True))):
            if file:
                sink.publish(file)
        if journal:
            with suppress(PermissionError):  # a record without a partial file counts for nothing
                journal.forget()


def _summary(request: GradeRequest, progress: Progress, seconds: float) -> list[str]:

    def listed(counts: dict[str, int], order: tuple[str, ...]) -> str:
        return ", ".join(f"{counts[name]:,} {name}" for name in order if name in counts)

    done = f"{progress.read:,} {'row' if progress.read == 1 else 'rows'} in {seconds:.1f} s"
    lines = [f"read {done}", listed(progress.statuses, STATUSES)]
    if request.filters.get("min_pearl") or request.filters.get("min_diamond"):
        lines[1] = lines[1].replace(STATUSES[OVER_LIMIT], "stopped early")
    if request.ladder.scores:
        title, *others = (
            ladder_title(scale.describe())
            for scale in (request.ladder, *scales_among(request.also))
        )
        lines[:1] = [f"graded {done} on {title}", *(f"also on {other}" for other in others)]
        lines.append(listed(progress.bands, request.ladder.bands.names))
    if progress.contradicted:
        lines.append(f"{progress.contradicted:,} came with a wrong solution; the note says where")
    if progress.written != progress.read or request.exclude:
        reason = "as morphs" if request.same == "puzzle" else f"for the same {request.same}"
        morphs = f", {progress.morphs:,} dropped {reason}" if request.unique else ""
        excluded = f", {progress.excluded:,} excluded" if request.exclude else ""
        lines.append(f"{progress.written:,} written{morphs}{excluded}")
    if progress.inexact:
        lines.append(inexact_notice(progress.inexact))
    return list(filter(None, lines))


def _run(inputs: Sequence[str], ladder: Driven, options: dict[str, Any]) -> Progress:
    output, template = options.pop("output", None), options.pop("format", None)
    options["exclude"] = options.get("exclude") or ()
    options["same"] = options.get("same") or "puzzle"
    request = GradeRequest(
        inputs, ladder, output=None if output == "-" else output, template=template, **options
    )
    batch = Batch(request)
    started = time.perf_counter()
    try:
        progress = batch.run()
    except (KeyboardInterrupt, OSError):
        if batch.can_resume:
            say(f"{request.output} is unfinished; the same command with --resume carries on")
        raise
    guesses = (guess_notice(*pair) for pair in batch.guesses.items())
    say(*_summary(request, progress, time.perf_counter() - started), *guesses)
    return progress


@takes_paths
def grade_files(
    inputs: Sequence[str],
    ladder: LadderSource = "standard",
    *,
    also: LadderSources | None = None,
    **options: Any,
) -> Progress:
    """Grade files of any size as `fastchain grade` does, and return the counts of its summary.

    The options are the command's, with underscores. Faulty rows are named on standard error.
    """
    rest, filters = split_options(options)
    scale = load(ladder, **{name: rest.pop(name, None) for name in LadderOptions.__annotations__})
    return _run(inputs, scale, rest | {"also": load_extras(scale, also), "filters": filters})


@takes_paths
def solve_files(inputs: Sequence[str], **options: Any) -> Progress:
    """Solve files of any size as `fastchain solve` does, and return the counts of its summary."""
    of_grades = {"also", "counts", "solution", "paths", "short", "steps", "mislabelled"}
    for name in sorted(options.keys() & of_grades):
        raise TypeError(f"unexpected keyword argument '{name}'")
    return _run(inputs, SOLVER, options)
