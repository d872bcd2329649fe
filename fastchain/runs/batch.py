"""One run of `fastchain grade`: read, grade, select, write."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress

import numpy as np

from fastchain.formats.blocks import Block
from fastchain.formats.read.hints import Hints
from fastchain.formats.read.inputs import Inputs
from fastchain.formats.read.splitting import SPLIT
from fastchain.formats.write.choosing import make_writer
from fastchain.formats.write.extensions import is_gzip
from fastchain.formats.write.rendering import PRINT_ROWS
from fastchain.formats.write.sinks import Sink, is_stream, one_of_several
from fastchain.formats.write.table import ResultTable, Rows
from fastchain.grading.canonical import MINIMISE
from fastchain.grading.engine import Engine
from fastchain.grading.filters import Filter
from fastchain.machine import native
from fastchain.runs.chunks import Work, graded
from fastchain.runs.request import Request
from fastchain.runs.resuming import Journal, Progress
from fastchain.runs.selecting import Selector
from fastchain.runs.skipping import Skipped
from fastchain.scales.plan import load_kernels
from fastchain.sudoku.layouts import SOLVE


class Batch:
    """Checks a request and learns the shape of its inputs. `run` then carries it out."""

    def __init__(self, request: Request, say: Callable[[str], None]) -> None:
        """`say` gets the messages: each faulty row, and where a resumed run goes on."""
        self.request, self._say = request, say
        request.check()
        ladder, threads = request.ladder, 1 if request.cluster else request.threads
        self._inputs = Inputs(request.inputs, Hints(request.column, request.encoding))
        others = [SPLIT, PRINT_ROWS, *[MINIMISE] * (request.unique or request.canonical)]
        if request.paths:
            others += [SOLVE, *ladder.path_finders()]
        load_kernels(ladder, *request.also, others=others)
        wanted = Filter(ladder, threads, **request.filters)
        asked = (request.counts, request.solution, request.canonical, request.also)
        table = ResultTable(ladder, self._inputs.survey(), *asked)
        self._writer = make_writer(table, request.format.kind, request.template)
        names = self._writer.names
        with_forms = request.unique or ("canonical" in names and "canonical" not in table.carried)
        counted = bool(wanted.used) or not set(names).isdisjoint(ladder.names)
        engine = Engine(ladder, threads, table.further_scales(names), counted)
        self._work = Work(engine, wanted, with_forms)
        if with_forms:
            native.load([MINIMISE])  # before the workers of a local cluster each compile it
        is_recorded = request.output is not None and not is_stream(request.output)
        checks_pipe = is_recorded and any(given.size is None for given in self._inputs.inputs)
        self._selector = Selector(request, say, "note" in names and not wanted, checks_pipe)
        self._expected_rows: int | None = None
        self.can_resume = False

    def run(self, report: Callable[[int, int | None], None]) -> Progress:
        """`report` hears the rows read so far, and an estimate of them all."""
        request = self.request
        with ExitStack() as stack:
            sinks = []
            targets = [(request.output, request.format.gzip)]
            targets += [(request.paths, is_gzip(request.paths))] if request.paths else []
            for path, gzip in targets:
                sinks.append(Sink(path, gzip))
                stack.callback(sinks[-1].close, discard=not sinks[0].path)
            journal = None
            if sinks[0].path:
                journal = Journal(sinks, request.decisive(self._inputs.inputs, self._writer.names))
            if len(sinks) > 1:
                stack.enter_context(one_of_several())
            blocks = self._begin(sinks, journal)
            if journal:
                stack.callback(journal.suspend)
                journal.note(self._selector.progress)
                self.can_resume = True
            self._grade(blocks, sinks, journal, report)
            self._finish(sinks, journal)
        return self._selector.progress

    def _begin(self, sinks: list[Sink], journal: Journal | None) -> Iterator[Block]:
        """Start the outputs or take them up again, and return the rows that are still to do."""
        if journal and self.request.resume and (progress := journal.restore()):
            if (rest := self._resume(progress, sinks[0], journal)) is not None:
                return rest
            self._say("starting afresh, since this release finds other rows in the input")
            self._selector.reset()
        elif journal and journal.path.exists() and not sinks[0].is_new:
            self._say(f"starting afresh, over an unfinished {self.request.output}")
        if journal:
            journal.forget()
        for sink in sinks:
            sink.rewind()
        sinks[0].write(self._writer.start())
        return self._inputs.blocks()

    def _resume(self, progress: Progress, sink: Sink, journal: Journal) -> Iterator[Block] | None:
        self._say(f"resuming after {progress.read:,} rows")
        skipped = Skipped(progress, self._inputs.blocks(), self._selector.pass_over)
        if self._selector.progress.piped != progress.piped:
            raise journal.changed_pipe()
        listing = sink.partial if "puzzle" in self._writer.names else None
        if skipped.agrees(listing, self.request.format.gzip):
            self._selector.progress = progress
            return skipped.rest
        if any(given.size is None for given in self._inputs.inputs):
            raise journal.changed_pipe()
        return None

    def _estimating(self, blocks: Iterator[Block]) -> Iterator[Block]:
        for block in blocks:
            self._expected_rows = block.expected_rows
            yield block

    def _grade(
        self,
        blocks: Iterator[Block],
        sinks: list[Sink],
        journal: Journal | None,
        report: Callable[[int, int | None], None],
    ) -> None:
        request, selector, skipped = self.request, self._selector, self._selector.progress.read
        if selector.is_full:
            return
        stream = graded(
            self._estimating(blocks),
            self._work,
            lambda done: report(skipped + done, self._expected_rows),
            request.cluster,
            request.threads,
        )
        with closing(stream):
            for rows, passing in stream:
                if chosen := selector.select(rows, passing):
                    sinks[0].write(self._writer.encode(chosen))
                    for sink in sinks[1:]:
                        sink.write(self._solve_paths(chosen))
                if journal:
                    journal.note(selector.progress)
                if selector.is_full:
                    return

    def _solve_paths(self, rows: Rows) -> bytes:
        from fastchain.report.explain import path_json

        texts, lines = rows.block.puzzles.texts(), rows.block.lines.tolist()
        paths = (
            {"file": rows.block.file, "line": lines[row]}
            | path_json(texts[row], self.request.ladder)
            for row in np.flatnonzero(~rows.results.faulty).tolist()
        )
        return "".join(json.dumps(path) + "\n" for path in paths).encode()

    def _finish(self, sinks: list[Sink], journal: Journal | None) -> None:
        """The main output takes its name last, so that it vouches for the other."""
        for sink in sinks:
            sink.finish()
        finished = [sinks[0].partial and self._writer.pack(sinks[0].partial)]
        finished += [sink.partial for sink in sinks[1:]]
        if journal:
            journal.suspend()  # its thread must not sync a file that is being closed
        for sink, file in reversed(list(zip(sinks, finished, strict=True))):
            if file:
                sink.publish(file)
        if journal:
            with suppress(PermissionError):  # a record without a partial file counts for nothing
                journal.forget()
