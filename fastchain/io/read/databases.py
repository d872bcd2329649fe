"""Reads the tables of an SQLite database, without creating any file in its folder."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import PurePath
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from fastchain.errors import FastchainError
from fastchain.io.blocks import BLOCK_ROWS, Column, NoPuzzlesError, Source, UnreadError
from fastchain.io.read import options
from fastchain.io.read.columns import distinct_names, read_batches
from fastchain.io.read.fields import as_text, typed_column
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.parts import from_parts
from fastchain.io.read.solutions import without_parts_of_solutions
from fastchain.io.read.streams import Stream
from fastchain.io.read.unsupported import may_have_log
from fastchain.io.read.unused import has_cells

_TABLES = """SELECT name FROM sqlite_master
    WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*' ORDER BY rowid"""


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeError) as error:
        raise FastchainError(f"not a readable SQLite database: {error}") from None


def file_uri(path: PurePath) -> str:
    """Return a URI with no host, which SQLite would refuse. A Windows share is part of the path."""
    return "file:///" + quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")


def _sizes_and_times(paths: list[str]) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(os.stat, paths)]


@contextmanager
def _connected(stream: Stream) -> Iterator[sqlite3.Connection]:
    """Open a database without touching its folder. Raise if it changes while read without locks.

    SQLite creates files beside a database that has a log or journal, so such a database is copied
    first. It also creates them for one that could have a log, so that one is read without locks.
    Another thread fetches the rows, but never two threads at once.
    """
    path, files = os.path.realpath(stream.path or ""), []
    if stream.path:
        stream.read_elsewhere()
        files = list(filter(os.path.isfile, [path, f"{path}-wal", f"{path}-journal"]))
    before = _sizes_and_times(files)
    is_copied = not files or any(size for size, _ in before[1:])
    is_unlocked = may_have_log(stream.peek(20)) and not is_copied

    def check_unchanged() -> None:
        if _sizes_and_times(files) != before:
            raise FastchainError("it was changed while it was read; try again, or read a copy")

    with ExitStack() as stack:
        place = file_uri(PurePath(path)) + ("?immutable=1" if is_unlocked else "?mode=ro")
        if is_copied:
            copy = os.path.join(stack.enter_context(TemporaryDirectory()), "db")
            if not files:
                stream.save(copy)
            for file in files:
                shutil.copyfile(file, copy + file.removeprefix(path))
            check_unchanged()
            place = file_uri(PurePath(copy))
        with closing(sqlite3.connect(place, uri=True, check_same_thread=False)) as database:
            database.text_factory = as_text
            yield database
        if is_unlocked:
            check_unchanged()


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _is_long_blob(column: str) -> str:
    """Return an SQL condition that finds an overlong blob without loading it."""
    return (
        f"typeof({_quoted(column)}) = 'blob' AND length({_quoted(column)}) > {options.LINE_BYTES}"
    )


def _batches(database: sqlite3.Connection, table: str, names: list[str]) -> Iterator[list[Column]]:
    """Yield the rows in batches of about a mebibyte. A longer blob is replaced by its length."""
    fields = ", ".join(
        f"CASE WHEN {_is_long_blob(name)} THEN '<' || length({_quoted(name)}) || ' bytes of data>'"
        f" ELSE {_quoted(name)} END"
        for name in names
    )
    with _plain_errors():
        cursor = database.execute(f"SELECT {fields} FROM {_quoted(table)}")
        while True:
            rows: list[list[Any]] = []
            size = 0
            for row in cursor:
                rows.append([as_text(v) if isinstance(v, bytes) else v for v in row])
                size += sum(len(value) for value in rows[-1] if isinstance(value, str))
                if len(rows) == BLOCK_ROWS or size > options.MEBIBYTE:
                    break
            if not rows:
                return
            yield [typed_column(list(values)) for values in zip(*rows, strict=True)]


def _has_cells_in_long_blobs(database: sqlite3.Connection, table: str, column: str) -> bool:
    """Return True if an overlong blob starts with cells, or has no row id to open it by."""
    rows = f"FROM {_quoted(table)} WHERE {_is_long_blob(column)}"
    try:
        for (row,) in database.execute(f"SELECT _rowid_ {rows}"):
            with database.blobopen(table, column, row, readonly=True) as blob:
                if has_cells(blob.read(options.REACH).decode("latin-1")):
                    return True
    except sqlite3.OperationalError:
        return bool(database.execute(f"SELECT 1 {rows}").fetchone())
    return False


def _table(
    database: sqlite3.Connection, table: str, name: str, read_options: ReadOptions
) -> Iterator[Source]:
    fields = database.execute(f"SELECT * FROM {_quoted(table)} LIMIT 0").description
    stored_names = [field[0] for field in fields]
    names = distinct_names(stored_names)
    try:
        blocks = read_batches(
            names, lambda: _batches(database, table, stored_names), read_options.column, True
        )
    except NoPuzzlesError:
        if any(_has_cells_in_long_blobs(database, table, column) for column in stored_names):
            raise UnreadError(f"a blob that may hold puzzles {options.LONG_LINE}") from None
        raise
    yield Source(names, blocks, name=f"{name}:{table}")


def read_database(stream: Stream, name: str, read_options: ReadOptions) -> Iterator[Source]:
    """Yield a source for each table that has puzzles."""
    with _plain_errors(), _connected(stream) as database:
        tables = [table for (table,) in database.execute(_TABLES)]
        parts = ((table, _table(database, table, name, read_options)) for table in tables)
        yield from without_parts_of_solutions(from_parts(parts, f"{name}:", read_options))
