"""Unwraps a file by its first bytes, whatever its name: compression, archives, workbooks."""

from collections.abc import Iterable, Iterator
from typing import Any

from fastchain.errors import FastchainError
from fastchain.io.blocks import Source
from fastchain.io.read import options
from fastchain.io.read.compression import COMPRESSED, decompressed
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.parts import from_parts
from fastchain.io.read.solutions import without_parts_of_solutions
from fastchain.io.read.streams import PATIENCE, Stream, Unpacked, unpacking
from fastchain.io.read.texts import read_text
from fastchain.io.read.unsupported import SQLITE, refuse_unsupported

PARQUET = b"PAR1"
_OLD_EXCEL, _NUMPY = b"\xd0\xcf\x11\xe0", b"\x93NUMPY"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ARROW_FILE, _ARROW_STREAM = b"ARROW1", b"\xff\xff\xff\xff"
_ARROW = (_ARROW_FILE, _ARROW_STREAM)
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TAR_MARK = slice(257, 262)


def is_text(start: bytes) -> bool:
    """Return True if a file that starts so is read as text. Raise if its format is unsupported."""
    if start[_TAR_MARK] == b"ustar":
        return False
    refuse_unsupported(start)
    return not start.startswith((*COMPRESSED, *_ZIP, *_ARROW, _OLD_EXCEL, SQLITE, PARQUET, _NUMPY))


def open_sources(
    stream: Stream, name: str, read_options: ReadOptions, depth: int = 0, is_part: bool = False
) -> Iterator[Source]:
    """Yield the sources in a stream. Read each one, if at all, before asking for the next."""
    if depth > options.WRAPPINGS:
        raise FastchainError(f"packed more often than the limit of {options.WRAPPINGS} times")
    start = stream.peek(4)
    if b"\n" not in start or b"\0" in start:  # a slow producer's first line is enough
        start = stream.peek(_TAR_MARK.stop, PATIENCE)
    if start[_TAR_MARK] == b"ustar":
        from fastchain.io.read.archives import tar_members, with_sqlite_logs

        members = with_sqlite_logs(tar_members(stream, name, read_options))
        yield from from_members(members, f"{name}:", read_options, depth)
        return
    refuse_unsupported(start, stream.path)
    if start.startswith(COMPRESSED):
        inner = Stream(Unpacked(decompressed(stream)), stream.pipe)
        yield from open_sources(inner, name, read_options, depth + 1, is_part)
    elif start.startswith(_ZIP):
        yield from _from_zip(stream.random_access(), name, read_options, depth)
    elif start.startswith(_OLD_EXCEL):
        from fastchain.io.read.workbooks import read_workbook

        yield from read_workbook(stream.random_access(), name, read_options, is_zip=False)
    elif start.startswith(SQLITE):
        from fastchain.io.read.databases import read_database

        yield from read_database(stream, name, read_options)
    elif start.startswith(PARQUET):
        from fastchain.io.read.parquet import read_parquet

        yield read_parquet(stream.random_access(), name, read_options.column)
    elif start.startswith(_ARROW):
        from fastchain.io.read.arrow_files import read_arrow

        is_file = start.startswith(_ARROW_FILE)
        yield read_arrow(stream.random_access(), is_file, name, read_options.column)
    elif start.startswith(_NUMPY):
        from fastchain.io.read.arrays import read_array

        yield read_array(stream, name, read_options.column)
    else:
        yield read_text(stream, name, read_options, is_part)


def from_members(
    members: Iterable[tuple[str, Stream]], prefix: str, read_options: ReadOptions, depth: int
) -> Iterator[Source]:
    parts = (
        (n, open_sources(file, prefix + n, read_options, depth + 1, True)) for n, file in members
    )
    return from_parts(parts, prefix, read_options)


def _from_zip(file: Any, name: str, read_options: ReadOptions, depth: int) -> Iterator[Source]:
    import zipfile

    from fastchain.io.read.archives import with_sqlite_logs, zip_members
    from fastchain.io.read.workbooks import read_workbook

    with unpacking():
        archive = zipfile.ZipFile(file)
    if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
        return read_workbook(file, name, read_options, is_zip=True)
    sources = from_members(with_sqlite_logs(zip_members(archive)), f"{name}:", read_options, depth)
    is_npz = all(member.endswith(".npy") for member in archive.namelist())
    return without_parts_of_solutions(sources) if is_npz else sources
