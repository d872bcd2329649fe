"""Unwraps a file by its first bytes, whatever its name: compression, archives, workbooks."""

import importlib
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import Block, NoPuzzlesError, Source
from fastchain.formats.read import limits
from fastchain.formats.read.hints import Hints
from fastchain.formats.read.streams import Stream
from fastchain.formats.read.texts import read_text

_COMPRESSED = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zX": "lzma"}
_UNREADABLE = {
    b"7z\xbc\xaf": "a 7z archive; unpack it first",
    b"Rar!": "a RAR archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard; pipe it in through zstdcat",
    b"%PDF": "a PDF document, which is not supported",
    b"\x93NUM": "a NumPy file; pass numpy.load() of it to fastchain.grade",
}
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^/.])|(^|/)(readme|licen[cs]e)[^/]*$", re.I)


@contextmanager
def _unpacking() -> Iterator[None]:
    """Word the many ways in which the standard library reports a damaged archive."""
    try:
        yield
    except FastchainError:
        raise
    except Exception as error:
        raise FastchainError(f"cannot unpack it: {error or 'it is cut short'}") from None


class _Unpacked:
    """A file inside a wrapping."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        with _unpacking():
            return self._file.read1(size)


def open_sources(stream: Stream, name: str, hints: Hints, depth: int = 0) -> Iterator[Source]:
    """The sources in a stream. Each must be read, if at all, before the next is drawn."""
    if depth > limits.WRAPPINGS:
        raise FastchainError(f"packed more often than the limit of {limits.WRAPPINGS} times")
    start = stream.peek(4)
    for magic, what in _UNREADABLE.items():
        if start.startswith(magic):
            raise NoPuzzlesError(f"this is {what}")
    for magic, module in _COMPRESSED.items():
        if start.startswith(magic):
            inner = Stream(_Unpacked(importlib.import_module(module).open(stream)), stream.pipe)
            yield from open_sources(inner, name, hints, depth + 1)
            return
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield from _from_zip(stream.random_access(), name, hints, depth)
    elif start[257:262] == b"ustar":
        yield from _from_parts(_tar_members(stream), name, hints, depth)
    elif start.startswith(_OLD_EXCEL):
        yield from _from_workbook(stream.random_access(), name, hints)
    else:
        if start.startswith(b"PAR1"):
            from fastchain.formats.read.parquet import read_parquet

            source = read_parquet(stream.random_access(), hints.column)
        else:
            source = read_text(stream, hints)
        source.name = name
        yield source


def _from_parts(
    parts: Iterable[tuple[str, Any]], name: str, hints: Hints, depth: int
) -> Iterator[Source]:
    """The sources in the members or sheets that have puzzles."""
    found = False
    for part, file in parts:
        try:
            for source in open_sources(Stream(file), f"{name}:{part}", hints, depth + 1):
                found = True
                yield source
        except NoPuzzlesError:
            continue
    if not found:
        raise NoPuzzlesError("found no puzzles in any part of it")


def _tar_members(stream: Stream) -> Iterator[tuple[str, Any]]:
    import tarfile

    with _unpacking(), tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and not _HIDDEN.search(member.name):
                yield member.name, _Unpacked(archive.extractfile(member))


def _zip_members(archive: Any) -> Iterator[tuple[str, Any]]:
    for member in archive.infolist():
        with _unpacking():
            if not member.is_dir() and not _HIDDEN.search(member.filename):
                yield member.filename, _Unpacked(archive.open(member))


def _from_zip(file: Any, name: str, hints: Hints, depth: int) -> Iterator[Source]:
    import zipfile

    from fastchain.formats.read import workbooks

    with _unpacking():
        archive = zipfile.ZipFile(file)
        if is_workbook := workbooks.is_workbook(archive):
            workbooks.check_size(archive)
    if is_workbook:
        return _from_workbook(file, name, hints)
    return _from_parts(_zip_members(archive), name, hints, depth)


def _from_workbook(file: Any, name: str, hints: Hints) -> Iterator[Source]:
    from fastchain.formats.read.workbooks import sheets

    row_starts: list[int] = []

    def parts() -> Iterator[tuple[str, Any]]:
        for sheet, text, row_starts[:] in sheets(file):
            if text.strip():
                yield sheet, io.BytesIO(text)

    def by_rows(blocks: Iterator[Block], starts: np.ndarray) -> Iterator[Block]:
        for block in blocks:
            block.lines = starts.searchsorted(block.lines, "right")
            yield block

    for source in _from_parts(parts(), name, Hints(hints.column, "utf-8"), 0):
        source.blocks = by_rows(source.blocks, np.array(row_starts))
        yield source
