"""One run of `fastchain grade`: read, grade, select, write, and keep the record for --resume."""

import hashlib
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import Block
from fastchain.formats.read.inputs import STDIN, Inputs
from fastchain.formats.write.choosing import OutputFormat, make_writer
from fastchain.formats.write.rendering import Numbers, Piece, render
from fastchain.formats.write.sinks import Sink, is_stream, same_file
from fastchain.formats.write.table import ResultTable, Rows, puzzle_column
from fastchain.grading.canonical import MINIMISE, SeenForms, canonical_forms, has_form
from fastchain.grading.filters import Filter
from fastchain.grading.grader import Grader
from fastchain.machine import native
from fastchain.runs.chunks import Work, graded
from fastchain.runs.resuming import Journal, Tally, fingerprint
from fastchain.scales.ladder import BANDS, Ladder
from fastchain.scales.layouts import STATUSES

_KERNELS = ("fastchain.formats.read.scanning:split", "fastchain.formats.write.printing:print_rows")
_REPORTED_FAULTS = 100  # faults reported one by one when the output lists them anyway


@dataclass(frozen=True)
class Request:
    """The options of `fastchain grade`. `filters` are the keyword arguments of `Filter`."""

    inputs: list[str]
    ladder: Ladder
    column: str | None = None
    output: str | None = None
    to: str | None = None
    template: str | None = None
    paths: str | None = None
    counts: bool = False
    solution: bool = False
    canonical: bool = False
    unique: bool = False
    filters: dict[str, Any] = field(default_factory=dict)
    limit: int | None = None
    resume: bool = False
    cluster: str | None = None
    threads: int | None = None


def _check(request: Request, kind: str | None) -> None:
    to_file = request.output is not None and not is_stream(request.output)
    if request.resume and not (to_file and not is_stream(request.paths or "")):
        raise FastchainError("--resume needs output to files: give -o FILE")
    if kind == "parquet" and not to_file:
        raise FastchainError("Parquet needs a file: give -o FILE")
    if request.limit is not None and request.limit < 0:
        raise FastchainError(f"--limit must be 0 or more, not {request.limit}")
    used: list[str | int] = [0 if given == STDIN else given for given in request.inputs]
    for path in (request.output, request.paths):
        if path is None or is_stream(path):
            continue
        if not os.path.basename(path):
            raise FastchainError(f"'{path}' is not the name of a file")
        for name in (path, f"{path}.partial", f"{path}.resume", f"{path}.packing"):
            if any(same_file(other, name) for other in used):
                raise FastchainError(f"{name} would be overwritten, but this run needs it")
        used.append(path)


def _count(totals: dict[str, int], names: Iterable[str], numbers: np.ndarray) -> None:
    for name, count in zip(names, np.bincount(numbers).tolist(), strict=False):
        if count:
            totals[name] = totals.get(name, 0) + count


def _checksum(block: Block, before: int) -> int:
    parts: list[Piece | str] = [Piece(Numbers(block.lines.astype(np.int64)))]
    for column in (puzzle_column(block), *block.columns.values()):
        parts += ["\0", Piece(column)]
    return zlib.crc32(render(parts, len(block)), before)


class Batch:
    """Checks a request and learns the shape of its inputs. `run` then carries it out."""

    def __init__(self, request: Request, say: Callable[[str], None]) -> None:
        """`say` gets the messages: each faulty row, and where a resumed run goes on."""
        self.request, self._say = request, say
        self._format = OutputFormat.of(request.output, request.to)
        _check(request, self._format.kind)
        self._inputs = Inputs(request.inputs, request.column)
        native.load(_KERNELS)  # on a first run, these then compile side by side
        grader = Grader(request.ladder, threads=1 if request.cluster else request.threads)
        wanted = Filter(grader, **request.filters)
        asked = (request.counts, request.solution, request.canonical)
        table = ResultTable(request.ladder, self._inputs.survey(), *asked)
        self._writer = make_writer(table, self._format.kind, request.template)
        shows_forms = "canonical" in self._writer.names and "canonical" not in table.carried
        self._work = Work(grader, wanted, request.unique or shows_forms)
        if self._work.with_forms:
            native.load([MINIMISE])  # before the workers of a local cluster each compile it
        self._seen = SeenForms() if request.unique else None
        self._lists_faults = "note" in self._writer.names and not wanted
        self._checks_pipe = False
        self._faults = 0
        self._expected_rows: int | None = None
        self.tally = Tally()
        self.can_resume = False

    def _decisive(self) -> dict[str, Any]:
        """All that the output depends on. Threads and clusters may change between sittings."""
        request, ladder, inputs = self.request, self.request.ladder, self._inputs.inputs
        rungs = [(r.technique.name, r.rating, r.bound, r.weight) for r in ladder.rungs]
        digest = hashlib.sha256(json.dumps([rungs, ladder.band_limits]).encode()).hexdigest()
        named = "file" in self._writer.names or request.paths
        flags = {
            name: getattr(request, name)
            for name in ("column", "counts", "solution", "canonical", "unique", "limit")
        }
        flags |= request.filters | {"format": request.template, "paths": request.paths}
        return {
            "the ladder or its options": ladder.describe() | {"rungs": digest},
            **{f"--{name.replace('_', '-')}": value for name, value in flags.items()},
            "the output format": [self._format.kind or "csv", self._format.gzip],
            "the input": [[given.name if named else "", fingerprint(given)] for given in inputs],
            "the set of columns": self._writer.names,
        }

    def run(self, progress: Callable[[int, int | None], None]) -> Tally:
        """`progress` hears the rows read so far, and an estimate of them all."""
        request = self.request
        with ExitStack() as stack:
            sinks = []
            targets = [(request.output, self._format.gzip)]
            targets += [(request.paths, request.paths.endswith(".gz"))] if request.paths else []
            for path, gzip in targets:
                sinks.append(Sink(path, gzip))
                stack.callback(sinks[-1].close)
            journal = Journal(sinks, self._decisive()) if sinks[0].path else None
            blocks = self._begin(sinks, journal)
            if journal:
                stack.callback(journal.suspend)
                journal.note(self.tally)
                self.can_resume = True
            self._grade(blocks, sinks, journal, progress)
            self._finish(sinks, journal)
        return self.tally

    def _begin(self, sinks: list[Sink], journal: Journal | None) -> Iterator[Block]:
        """Start the outputs or take them up again, and return the rows that are still to do."""
        blocks = self._inputs.blocks()
        self._checks_pipe = bool(journal) and any(i.size is None for i in self._inputs.inputs)
        if journal and self.request.resume and (tally := journal.restore()):
            self.tally = tally
            self._say(f"resuming after {tally.read:,} rows")
            return self._skip(blocks, journal)
        if journal:
            if journal.path.exists() and not sinks[0].is_new:
                self._say(f"starting afresh, over an unfinished {self.request.output}")
            journal.forget()
        for sink in sinks:
            sink.rewind(sink.mark)
        sinks[0].write(self._writer.start())
        return blocks

    def _skip(self, blocks: Iterator[Block], journal: Journal) -> Iterator[Block]:
        """Read past the rows that are done, for their checksum and their canonical forms."""
        left, checksum, rest = self.tally.read, 0, []
        while left and (block := next(blocks, None)):
            if left < len(block):
                rest.append(block.take(np.arange(left, len(block))))
                block = block.take(np.arange(left))
            left -= len(block)
            if self._checks_pipe:
                checksum = _checksum(block, checksum)
            if self._seen:
                forms = canonical_forms(block.puzzles)
                self._seen.add(forms[has_form(block.puzzles, forms)])
        if left or checksum != self.tally.piped:
            raise journal.changed_pipe()
        return chain(rest, blocks)

    def _estimating(self, blocks: Iterator[Block]) -> Iterator[Block]:
        for block in blocks:
            self._expected_rows = block.expected_rows
            yield block

    def _grade(
        self,
        blocks: Iterator[Block],
        sinks: list[Sink],
        journal: Journal | None,
        progress: Callable[[int, int | None], None],
    ) -> None:
        request, tally, skipped = self.request, self.tally, self.tally.read
        if tally.written == request.limit:
            return
        stream = graded(
            self._estimating(blocks),
            self._work,
            lambda done: progress(skipped + done, self._expected_rows),
            request.cluster,
            request.threads,
        )
        with closing(stream):
            for rows, passing in stream:
                if chosen := self._select(rows, passing):
                    sinks[0].write(self._writer.encode(chosen))
                    for sink in sinks[1:]:
                        sink.write(self._solve_paths(chosen))
                if journal:
                    journal.note(tally)
                if tally.written == request.limit:
                    return

    def _select(self, rows: Rows, passing: np.ndarray) -> Rows:
        """The rows to write. All up to the one that reaches the limit are counted and reported."""
        tally, limit = self.tally, self.request.limit
        morphs = np.zeros(len(rows), bool)
        if self._seen and rows.forms is not None:
            plain = has_form(rows.block.puzzles, rows.forms)
            morphs[plain] = ~self._seen.add(rows.forms[plain])
            morphs &= ~rows.grades._faulty
        chosen = np.flatnonzero(passing & ~morphs)
        if limit is not None and tally.written + len(chosen) >= limit:
            chosen = chosen[: limit - tally.written]
            rows = rows.take(np.arange(chosen[-1] + 1))
        tally.read += len(rows)
        tally.written += len(chosen)
        tally.morphs += int(morphs[: len(rows)].sum())
        if self._checks_pipe:
            tally.piped = _checksum(rows.block, tally.piped)
        _count(tally.statuses, STATUSES, rows.grades._results["status"])
        _count(tally.bands, BANDS, (bands := rows.grades._band_numbers)[bands >= 0])
        self._report(rows)
        return rows.take(chosen)

    def _report(self, rows: Rows) -> None:
        if self._lists_faults and self._faults > _REPORTED_FAULTS:
            return
        for row, fault in rows.grades._faults().items():
            self._faults += 1
            if self._lists_faults and self._faults > _REPORTED_FAULTS:
                if self._faults == _REPORTED_FAULTS + 1:
                    self._say("further faulty rows are in the output only")
                return
            self._say(f"{rows.block.file}, line {rows.block.lines[row]}: {fault}")

    def _solve_paths(self, rows: Rows) -> bytes:
        from fastchain.report.explain import path_json

        texts, lines = rows.block.puzzles.texts(), rows.block.lines.tolist()
        paths = (
            {"file": rows.block.file, "line": lines[row]}
            | path_json(texts[row], self.request.ladder)
            for row in np.flatnonzero(~rows.grades._faulty).tolist()
        )
        return "".join(json.dumps(path) + "\n" for path in paths).encode()

    def _finish(self, sinks: list[Sink], journal: Journal | None) -> None:
        """The main output takes its name last, so that it vouches for the other."""
        for sink in sinks:
            sink.finish()
        finished = [sinks[0].partial and self._writer.pack(sinks[0].partial)]
        finished += [sink.partial for sink in sinks[1:]]
        for sink, file in reversed(list(zip(sinks, finished, strict=True))):
            if file:
                sink.publish(file)
        if journal:
            journal.forget()
