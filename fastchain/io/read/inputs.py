"""Reads a command's inputs, each a file, a folder, a puzzle or `-`, as one stream of blocks."""

import io
import os
import re
import stat
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from fastchain.errors import FastchainError, naming
from fastchain.io.blocks import Block, Chunk, Column, Source, as_chunks
from fastchain.io.read.containers import open_sources
from fastchain.io.read.fields import read_columns
from fastchain.io.read.folders import Folder
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.spellings import resembles_puzzle
from fastchain.io.read.streams import Stream, opened
from fastchain.io.read.texts import read_text
from fastchain.system.decoding import check_encoding
from fastchain.system.files import names_file

STDIN = "-"


class Input:
    """One input. `size` is None for a pipe, which can be read only once."""

    def __init__(self, given: str, read_options: ReadOptions) -> None:
        self.given, self._read_options = given, read_options
        self.is_puzzle = not names_file(given) and is_puzzle(given)
        self.name = given
        self.size: int | None = None
        self.folder: Folder | None = None
        self._file: Any = None
        if self.is_puzzle:
            self.name, self.size = "argument", len(given)
        elif given == STDIN:
            self.name = "stdin"
        elif stat.S_ISREG((found := os.stat(given)).st_mode):
            self.size = found.st_size
        elif stat.S_ISDIR(found.st_mode):
            self.folder = Folder(given, read_options)
            self.size = sum(self.folder.sizes.values())

    @property
    def is_file(self) -> bool:
        return self.size is not None and not self.is_puzzle and not self.folder

    @property
    def position(self) -> int:
        """Return the number of bytes read so far, or 0 for a pipe."""
        if self.folder:
            return self.folder.position
        return self._file.tell() if self.is_file else self.size or 0

    @property
    def read_so_far(self) -> tuple[int, str] | None:
        """Return the number and the digest of the bytes read, if this is a file read in order.

        That is known once the input has been surveyed.
        """
        return self._file.read_so_far if self.is_file else None

    def sources(self) -> Generator[Source, None, None]:
        with naming(self.name):
            if self.is_puzzle:
                yield read_argument(self.given, self.name)
            elif self.folder:
                yield from self.folder.sources()
            else:
                with opened(self.given, self.size) as stream:
                    self._file = stream.file
                    yield from open_sources(stream, self.name, self._read_options)
                    if self.is_file:
                        self._file.check()


def is_puzzle(given: str) -> bool:
    """Return True if an argument that names no file is a puzzle, or a text that holds one."""
    if given.startswith(":") or "\n" in given.strip() or re.search(r"[\d.]{81}(?!\w)", given):
        return True
    return resembles_puzzle(given) and not re.search(r"\.[a-wyz]\w*$", given, re.I)


def read_argument(text: str, name: str) -> Source:
    """Read an argument as one row or, if it is not a plain puzzle, as the content of a file."""
    block = read_columns([Column.of([text])], np.ones(1, np.int64))
    if block.puzzles.faults:
        with suppress(FastchainError):
            stream = Stream(io.BytesIO(text.encode(errors="replace")))
            source = read_text(stream, name, ReadOptions(encoding="utf-8"))
            blocks = list(source.blocks)
            if any(len(each) > len(each.puzzles.faults) for each in blocks):
                return replace(source, blocks=iter(blocks))
    return Source([], iter([block]), rows=1, name=name)


class Inputs:
    """Several inputs, to be read once."""

    def __init__(self, inputs: Sequence[str], read_options: ReadOptions) -> None:
        check_encoding(read_options.encoding)
        if list(inputs).count(STDIN) > 1:
            raise FastchainError("standard input can be read only once")
        # A file is opened twice, but each notice must be given once.
        read_options = read_options._replace(notify=cache(read_options.notify))
        self.inputs = [Input(os.fspath(given), read_options) for given in inputs]
        self._begun: dict[Input, Iterator[Source]] = {}

    def survey(self) -> list[Source]:
        """Return every source, with its rows unread. For a pipe, return only the first source."""
        shapes = []
        for given in self.inputs:
            sources = given.sources()
            first = next(sources)
            if given.size is None:
                self._begun[given] = chain([first], _with_same_columns(first, sources))
                shapes.append(first)
                continue
            if len(self.inputs) == 1 and first.name == given.name:  # no archive, so no more
                self._begun[given] = chain([first], sources)
                return [first]
            shapes += [replace(source, blocks=iter(())) for source in chain([first], sources)]
        return shapes

    def blocks(self) -> Generator[Block, None, None]:
        with closing(self.chunks()) as chunks:
            for chunk in chunks:
                yield from chunk.blocks()

    def chunks(self) -> Generator[Chunk, None, None]:
        """Yield all rows, with as few of them parsed as the formats allow."""
        sizes = [given.size for given in self.inputs]
        total = None if None in sizes else sum(filter(None, sizes))
        rows = bytes_done = 0
        for given in self.inputs:
            for source in self._begun.pop(given, None) or given.sources():
                rows_before = rows
                with naming(source.name):
                    for chunk in filter(len, as_chunks(source.blocks)):
                        rows += len(chunk)
                        chunk.file, chunk.metadata = source.name, source.metadata
                        if total and source.rows:
                            share = (bytes_done + (given.size or 0)) / total
                            chunk.expected_rows = round((rows_before + source.rows) / share)
                        elif total:
                            chunk.expected_rows = (
                                rows * total // max(1, bytes_done + given.position)
                            )
                        yield chunk
            bytes_done += given.size or 0


def _with_same_columns(first: Source, others: Iterator[Source]) -> Iterator[Source]:
    """Yield the later members of a piped archive. Raise if one adds a column to the first's."""
    for source in others:
        if not set(source.columns) <= set(first.columns):
            raise FastchainError(f"{source.name} has other columns; give the archive as a file")
        yield source


def read_blocks(inputs: Sequence[str], read_options: ReadOptions) -> Iterator[Block]:
    return Inputs(inputs, read_options).blocks()
