"""Reads the tables of an SQLite database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fastchain.errors import FastchainError
from fastchain.formats.blocks import BLOCK_ROWS, Column, NoPuzzlesError, Source
from fastchain.formats.read.fields import SAMPLE_ROWS, candidates, distinct_names, read_batches
from fastchain.formats.read.streams import Stream
from fastchain.formats.read.trees import as_text

_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 ORDER BY rowid"


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeError) as error:
        raise FastchainError(f"not a readable SQLite database: {error}") from None


def _text(value: bytes) -> str:
    return value.decode(errors="replace")


def _connect(stream: Stream) -> sqlite3.Connection:
    """Read-only. Rows are drawn on another thread than this, but never on two at once."""
    place = f"{Path(stream.path).resolve().as_uri()}?mode=ro" if stream.path else ":memory:"
    database = sqlite3.connect(place, uri=True, check_same_thread=False)
    if not stream.path:
        content = stream.random_access().getbuffer()
        content[18:20] = b"\1\1"  # with a write-ahead log, it would open only from a disk
        database.deserialize(content)
    database.text_factory = _text
    return database


def _batches(cursor: sqlite3.Cursor, size: int) -> Iterator[list[Column]]:
    with _clear_errors():
        while rows := cursor.fetchmany(size):
            columns = (
                [_text(v) if isinstance(v, bytes) else v for v in values]
                for values in zip(*rows, strict=True)
            )
            yield [Column.of(map(as_text, values), values) for values in columns]


def read_database(stream: Stream, name: str, column: str | None) -> Iterator[Source]:
    """A source for each table that has puzzles."""
    found = False
    with _clear_errors(), closing(_connect(stream)) as database:
        for (table,) in database.execute(_TABLES).fetchall():
            query = 'SELECT * FROM "{}"'.format(table.replace('"', '""'))
            samples = _batches(database.execute(query), SAMPLE_ROWS)
            if sample := next(filter(candidates, samples), None):
                cursor, found = database.execute(query), True
                names = distinct_names(field[0] for field in cursor.description)
                blocks = read_batches(names, _batches(cursor, BLOCK_ROWS), column, sample)
                yield Source(names, blocks, name=f"{name}:{table}")
    if not found:
        raise NoPuzzlesError("found no puzzles in any of its tables")
