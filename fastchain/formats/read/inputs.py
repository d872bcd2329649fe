"""The inputs of a command, each a file, a puzzle or `-`, as one stream of blocks."""

import os
import stat
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import Block, Column, Source
from fastchain.formats.read.containers import open_sources
from fastchain.formats.read.fields import read_columns, resembles_puzzle
from fastchain.formats.read.hints import Hints
from fastchain.formats.read.streams import Stream
from fastchain.machine.decoding import check_encoding

STDIN = "-"


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except FastchainError as error:
        raise FastchainError(f"{name}: {error}") from None


class Input:
    """One input. `size` is None for a pipe, which can be read only once."""

    def __init__(self, given: str, hints: Hints) -> None:
        self.given, self._hints = given, hints
        self.is_puzzle = not os.path.lexists(given) and _is_puzzle(given)
        self.name = "argument" if self.is_puzzle else "stdin" if given == STDIN else given
        self.size: int | None = len(given) if self.is_puzzle else None
        if (
            not self.is_puzzle
            and given != STDIN
            and stat.S_ISREG((found := os.stat(given)).st_mode)
        ):
            self.size = found.st_size
        self._file: Any = None

    @property
    def is_file(self) -> bool:
        return self.size is not None and not self.is_puzzle

    @property
    def position(self) -> int:
        """How many bytes of a file have been read."""
        return self._file.tell() if self.is_file else self.size or 0

    def sources(self) -> Generator[Source, None, None]:
        if self.is_puzzle:
            block = read_columns([Column.of([self.given])], np.ones(1, np.int64))
            yield Source([], iter([block]), rows=1, name=self.name)
            return
        # Unbuffered: a thread that waits on a buffered pipe would stop the interpreter's exit.
        target = 0 if self.given == STDIN else self.given
        with open(target, "rb", buffering=0, closefd=target != 0) as self._file, _naming(self.name):
            stream = Stream(self._file, None if self.is_file else self._file.fileno())
            yield from open_sources(stream, self.name, self._hints)


def _is_puzzle(given: str) -> bool:
    return given.startswith(":") or (resembles_puzzle(given) and not given[-1].isalpha())


class Inputs:
    """Several inputs, to be read once."""

    def __init__(self, inputs: Sequence[str], hints: Hints) -> None:
        check_encoding(hints.encoding)
        if list(inputs).count(STDIN) > 1:
            raise FastchainError("standard input can be read only once")
        self.inputs = [Input(os.fspath(given), hints) for given in inputs]
        self._begun: dict[Input, Iterator[Source]] = {}

    def survey(self) -> list[Source]:
        """The shape of every source, without its rows. Of a pipe, that is its first source."""
        shapes = []
        for given in self.inputs:
            sources = given.sources()
            first = next(sources)
            if given.size is None:
                self._begun[given] = chain([first], _alike(first, sources))
                shapes.append(first)
                continue
            if len(self.inputs) == 1 and first.name == given.name:  # no archive, so no more
                self._begun[given] = chain([first], sources)
                return [first]
            shapes += [replace(source, blocks=iter(())) for source in chain([first], sources)]
        return shapes

    def blocks(self) -> Generator[Block, None, None]:
        sizes = [given.size for given in self.inputs]
        total = None if None in sizes else sum(filter(None, sizes))
        rows = passed = 0
        for given in self.inputs:
            for source in self._begun.pop(given, None) or given.sources():
                rows_before = rows
                with _naming(source.name):
                    for block in filter(len, source.blocks):
                        rows += len(block)
                        block.file = source.name
                        if total and source.rows:
                            share = (passed + (given.size or 0)) / total
                            block.expected_rows = round((rows_before + source.rows) / share)
                        elif total:
                            block.expected_rows = rows * total // max(1, passed + given.position)
                        yield block
            passed += given.size or 0


def _alike(first: Source, others: Iterator[Source]) -> Iterator[Source]:
    """The later members of a piped archive, which come too late to add columns."""
    for source in others:
        if not set(source.columns) <= set(first.columns):
            raise FastchainError(f"{source.name} has other columns; give the archive as a file")
        yield source


def read_blocks(inputs: Sequence[str], hints: Hints) -> Iterator[Block]:
    """The rows of some inputs, in order."""
    return Inputs(inputs, hints).blocks()
