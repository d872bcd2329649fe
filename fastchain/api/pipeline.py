"""The pipeline of every run over files: cut the input into blocks, and map them in order."""

import inspect
import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import wraps
from operator import attrgetter
from typing import Any, TypeVar, cast

import numpy as np

from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import Pool, ordered_map
from fastchain.engine.tasks import Task
from fastchain.io.blocks import BLOCK_ROWS, Block, Chunk
from fastchain.system.memory import keep_freed_pages
from fastchain.system.messages import progress_bar
from fastchain.system.resources import thread_count

Result = TypeVar("Result")
Part = TypeVar("Part", bound=Chunk)
Function = TypeVar("Function", bound=Callable[..., Any])

_SECONDS = 0.25  # that a block should take
LEAST_ROWS = 16
_NAMES = ("output", "paths", "steps", "stuck", "needed", "near", "pattern")  # options for files


def uses_files(call: Function) -> Function:
    """Mark a public call as one that reads or writes files, which `serve` then does not offer."""
    vars(call)["uses_files"] = True
    return call


def takes_paths(call: Function) -> Function:
    """Let a call over files take path objects for names, and one file in place of a list."""
    signature = inspect.signature(call)

    def as_text(name: str, value: Any) -> Any:
        if name in ("inputs", "exclude") and value is not None:
            listed = [value] if isinstance(value, str | os.PathLike) else value
            return [os.fspath(each) for each in listed]
        if name == "options":
            return {key: as_text(key, each) for key, each in value.items()}
        return os.fspath(value) if isinstance(value, os.PathLike) and name in _NAMES else value

    @wraps(call)
    def converting(*arguments: Any, **keywords: Any) -> Any:
        bound = signature.bind(*arguments, **keywords)
        bound.arguments = {name: as_text(name, value) for name, value in bound.arguments.items()}
        return call(*bound.args, **bound.kwargs)

    return uses_files(cast(Function, converting))


class Pace:
    """Cuts blocks down to what takes a moment, so that slow rows too are soon written and safe.

    A block has `first` rows until the speed is known, and always from `least` to `most`.
    """

    def __init__(self, first: int, least: int = LEAST_ROWS, most: int = BLOCK_ROWS) -> None:
        self._size, self._least, self._most = first, least, most
        self._rows = self._seconds = 0.0
        self._done, self._last = 0, time.monotonic()
        self.expected_rows: int | None = None  # the reader's estimate for the whole input

    @classmethod
    def fixed(cls, rows: int = BLOCK_ROWS) -> "Pace":
        return cls(rows, rows, rows)

    def cut(self, chunks: Iterable[Part]) -> Iterator[Part | Block]:
        """Yield each chunk as it is if it is small enough, and otherwise parsed and cut up."""
        for chunk in chunks:
            self.expected_rows = chunk.expected_rows
            if 0 < len(chunk) <= self._size:
                yield chunk
                continue
            for block in chunk.blocks():
                start = 0
                while start < len(block):
                    end = min(start + self._size, len(block))
                    yield block.take(np.arange(start, end))
                    start = end

    def adjust(self, done: int) -> None:
        """Fit the size of blocks to the recent speed, given the rows taken up so far."""
        seconds, rows = time.monotonic() - self._last, done - self._done
        self._last, self._done = self._last + seconds, done
        kept = 0.5**seconds
        self._rows, self._seconds = kept * self._rows + rows, kept * self._seconds + seconds
        fitting = int(_SECONDS * self._rows / max(self._seconds, 1e-6))
        self._size = max(self._least, min(fitting, 2 * self._size, self._most))


def choose_pool(
    engine: Engine, threads: int | None, cluster: str | None, holds_gil: bool = False
) -> Pool:
    """Return where a run's tasks go. For other processes, the engine should have one thread."""
    if cluster is not None:
        from fastchain.engine.cluster import Cluster

        return Cluster(cluster, thread_count(threads))
    if holds_gil and thread_count(threads) > 1:
        from fastchain.engine.processes import Processes

        return Processes(thread_count(threads))
    return engine.pool()


def map_blocks(
    start: Callable[[Any], Task[Result]],
    blocks: Iterable[Part],
    pool: Pool,
    pace: Pace,
    argument: Callable[[Any], Any] = attrgetter("puzzles"),
    rows_before: int = 0,
) -> Generator[tuple[Result, Part | Block], None, None]:
    """Yield each chunk with the result of its task, in order, and show the progress on a terminal.

    `start` makes the task from `argument(block)`, which is all that another process gets.
    `rows_before` are those that a resumed run has done already.
    """
    keep_freed_pages()
    done, items = 0, ((argument(block), block) for block in pace.cut(blocks))
    with progress_bar() as report:

        def progress() -> None:
            pace.adjust(rows := max(done, pool.claimed))
            report(rows_before + rows, pace.expected_rows)

        with closing(ordered_map(start, items, pool, progress)) as results:
            for result, block in results:
                done += len(block)
                yield result, block


def place_of(block: Block, row: int) -> str:
    """Return the file and line of a row, for a message."""
    return f"{block.file}, line {block.lines[row]}"
