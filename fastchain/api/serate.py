"""`serate`: rates lines of text as Sudoku Explainer and SukakuExplainer do."""

import os
import time
from contextlib import closing
from dataclasses import replace
from typing import Literal

from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import Threads, ordered_map
from fastchain.engine.results import Results
from fastchain.engine.tasks import Task
from fastchain.io.read.serate_lines import cut, from_file, from_operands
from fastchain.io.write.outputs import check_not_input, in_place
from fastchain.render.serate_format import Format, duration
from fastchain.scales.explainer.scale import built_in
from fastchain.system.decoding import check_encoding
from fastchain.system.messages import say

_BLOCK_LINES = 256


class _Timed(Task[tuple[Results, float]]):
    """A job whose results come with the seconds that it took."""

    def __init__(self, job: Task[Results]) -> None:
        self._job, self._times = job, list[float]()  # a time for each thread that joined in

    def run(self) -> None:
        started = time.perf_counter()
        self._job.run()
        self._times.append(time.perf_counter() - started)

    def cancel(self) -> None:
        self._job.cancel()

    def result(self) -> tuple[Results, float]:
        return self._job.result(), max(self._times)


def _print(line: str) -> None:
    with in_place(None) as write:
        write(f"{line}\n".encode(errors="surrogateescape"))


def serate(
    puzzles: list[str],
    ladder: str,
    *,
    parts: list[str],
    source: str | None,
    output: str | None,
    encoding: str | None,
    stop: Literal["pearl", "diamond"] | None,
    java_names: bool,
    threads: int | None,
    heading: str | None,
    total_time: bool,
) -> int:
    """Write a line for each puzzle, or else for each line of `source`. Return the number of faults.

    `parts` is the format, in which plain text and letters alternate.
    """
    started, first, faults = time.perf_counter(), 1, 0
    check_encoding(encoding)
    if not puzzles and output != "-":
        check_not_input(output, [source or "-"])
    if heading:
        _print(heading)

    def complain(message: str) -> None:
        nonlocal faults
        say(message)
        faults += 1

    form = Format(parts, replace(built_in(ladder), stop_above=stop), java_names)
    batches = from_operands(puzzles) if puzzles else from_file(source or "-", encoding, complain)
    if source and source != "-":
        os.stat(source)  # a missing file is named before the output is touched
    engine = Engine(form.scale, threads, counted=False)
    size = 1 if "e" in parts[1::2] else _BLOCK_LINES  # only a whole block can be timed
    items = ((block, lines) for lines, block in cut(batches, size))
    rated = ordered_map(lambda block: _Timed(engine.job(block)), items, Threads(engine.threads))
    with in_place(output) as write, closing(rated):
        for (results, seconds), lines in rated:
            write(form.render(lines, results, first, seconds).encode(errors="surrogateescape"))
            for row, note in results.notes().items():
                complain(f"puzzle {first + row}: {note}")
            first += len(lines)
    if total_time:
        _print(f"totalTime: {duration(time.perf_counter() - started)}")
    return faults
