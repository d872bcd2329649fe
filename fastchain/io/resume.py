"""The record that lets a run go on where it stopped: `OUTPUT.resume`, beside `OUTPUT.partial`.

The record is replaced whole, and only after the bytes that it counts are on the disk. Whenever a
run ends, then, cutting the partial files back to its marks gives the state after some row.
"""

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.io.blocks import Block, Chunk
from fastchain.io.read.inputs import Input
from fastchain.io.read.streams import CHUNK_BYTES, WholeFile
from fastchain.io.write.sinks import Sink
from fastchain.io.write.text_rows import Numbers, Piece, puzzle_column, render
from fastchain.scales.layouts import MALFORMED, STATUSES
from fastchain.system.files import remove, replace_content

FORMAT = 1
# Keys of a record's `run`.
INPUT, COLUMNS, LOGS = "the input", "the set of columns", "a database's write-ahead log"
LADDER, ALSO, MARKS = "the ladder or its options", "--also", "the pencil marks of --exclude"
OTHER_ROWS = "this release finds other rows in the input"
_INTERVAL = 0.25  # seconds between records


@dataclass
class Progress:
    """How far a run has got. `piped` is a checksum of the rows read, if any came from a pipe.

    `line` is that of the last row read.
    `contradicted` counts the rows that came with a wrong solution, and `inexact` the pencil marks
    that were compared only as they are written.
    """

    read: int = 0
    written: int = 0
    morphs: int = 0
    piped: int = 0
    statuses: dict[str, int] = field(default_factory=dict)
    bands: dict[str, int] = field(default_factory=dict)
    line: int | None = None
    excluded: int = 0
    contradicted: int = 0
    inexact: int = 0

    def add(self, later: "Progress") -> None:
        """Count further rows. Their checksum is not carried on."""
        for name in ("read", "written", "morphs", "excluded", "contradicted", "inexact"):
            setattr(self, name, getattr(self, name) + getattr(later, name))
        for totals, counts in ((self.statuses, later.statuses), (self.bands, later.bands)):
            totals |= {name: totals.get(name, 0) + count for name, count in counts.items()}
        self.line = later.line

    @property
    def faulty(self) -> int:
        return sum(self.statuses.get(status, 0) for status in STATUSES[MALFORMED:])


def as_checked(block: Block) -> bytes:
    """Return the bytes that a block adds to the checksum of a pipe's rows."""
    parts: list[Piece | str] = [Piece(Numbers(block.lines.astype(np.int64)))]
    for column in (puzzle_column(block.puzzles, block.originals), *block.columns.values()):
        parts += ["\0", Piece(column)]
    return bytes(render(parts, len(block)))


def fingerprint(given: Input, whole: bool = False) -> str:
    """Return a digest of an input's content. A pipe is checked row by row instead.

    A file that is read in order is hashed on the way, so unless `whole`, its size is enough here.
    """
    if given.folder:
        files = [[name, _digest(given.folder.path(name))] for name in given.folder.sizes]
        return hashlib.sha256(json.dumps(files).encode()).hexdigest()
    if not given.is_file:
        return given.given if given.is_puzzle else "pipe"
    return f"{given.size} bytes" if given.read_so_far and not whole else _digest(given.given)


def _starts_as_before(given: Input, size: int, digest: str) -> bool:
    with WholeFile(given.given) as file:
        while size and (data := file.read(min(size, CHUNK_BYTES))):
            size -= len(data)
        return bool(file.read_so_far and file.read_so_far[1] == digest)


def log_fingerprint(given: Input) -> str | None:
    """Return a digest of the rows that SQLite keeps beside an input, or None if there are none."""
    log = f"{os.path.realpath(given.given)}-wal"
    return _digest(log) if given.is_file and os.path.isfile(log) and os.path.getsize(log) else None


def _digest(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _other_versions(stored: Any, current: Any) -> list[dict[str, Any]]:
    """Return the stored ladders that have changed, if all have kept their names and options."""
    old, new = ([each] if isinstance(each, dict) else each or [] for each in (stored, current))
    asked = [[(each["name"], each.get("options")) for each in listed] for listed in (old, new)]
    return [ladder for ladder in old if ladder not in new] if asked[0] == asked[1] else []


class CannotResume(Exception):
    """What a stopped run wrote is of no use, so the run must start afresh. The text says why."""


class Journal:
    """Keeps the record of a run whose first sink is a file.

    `run` holds all that decides the output, under the names by which a message should call it.
    """

    def __init__(self, sinks: Sequence[Sink], inputs: Sequence[Input], run: dict[str, Any]) -> None:
        assert sinks[0].path
        self._sinks, self._inputs, self._run = sinks, inputs, json.loads(json.dumps(run))
        self.path = Path(f"{sinks[0].path}.resume")
        self._draft = Path(f"{self.path}-new")
        self._latest: dict[str, Any] = {}
        self._due = 0.0
        self._saving = threading.Lock()
        self._failure: OSError | None = None
        self.is_verified = False  # whether the restored record had a checksum for each sink
        self.older_ladders: list[dict[str, Any]] = []  # those of that record that have changed

    def refusal(self, why: str) -> FastchainError:
        name = self._sinks[0].name
        return FastchainError(f"cannot resume {name}: {why}; leave out --resume to start afresh")

    def changed_input(self) -> FastchainError:
        return self.refusal(f"{INPUT} has changed")

    def _check_run(self, record: dict[str, Any]) -> None:
        stored, current = record["run"], dict(self._run)
        if "read" not in record:  # 0.2.0 hashed each whole file beforehand
            pairs = zip(current[INPUT], self._inputs, strict=True)
            current[INPUT] = [[name, fingerprint(given, True)] for (name, _), given in pairs]
        for name, value in current.items():
            if stored.get(name) == value:
                continue
            if name == COLUMNS:  # the input and the options, which come before it, are the same
                raise CannotResume(OTHER_ROWS)
            if name in (LOGS, MARKS) and name not in stored:
                raise CannotResume(f"the stopped run kept no record of {name}")
            if name in (LADDER, ALSO) and not self.is_verified:
                if older := _other_versions(stored.get(name), value):
                    self.older_ladders += older
                    continue
            raise self.refusal(f"{name} has changed")
        for given, read in zip(self._inputs, record.get("read", ()), strict=False):
            if read and not _starts_as_before(given, *read):
                raise self.changed_input()

    def _check_content(self, sink: Sink, mark: dict[str, int]) -> None:
        checksum = sink.checksum(mark["bytes"])
        if checksum is None or checksum != mark.get("checksum", checksum):
            raise CannotResume(f"{sink.name}.partial is not as the stopped run left it")

    def restore(self) -> Progress | None:
        """Put the sinks back as recorded. Return None if there is nothing to resume."""
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["format"] != FORMAT:
                raise self.refusal(f"its format {stored['format']} needs a later fastchain")
            if self._sinks[0].is_new:
                return None
            self.is_verified = all("checksum" in mark for mark in stored["marks"])
            self._check_run(stored)
            progress = Progress(**stored["tally"])
            pairs = list(zip(self._sinks, stored["marks"], strict=True))
            for sink, mark in pairs:
                self._check_content(sink, mark)
        except FileNotFoundError:
            return None
        except FastchainError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            raise self.refusal(f"{self.path} is damaged") from None
        for sink, mark in pairs:
            sink.rewind(mark)
        return progress

    def _save(self) -> None:
        with self._saving:
            if not (record := self._latest):
                return
            try:
                for sink in self._sinks:
                    sink.sync()
                replace_content(self.path, f"{json.dumps(record)}\n".encode(), self._draft)
            except PermissionError:
                pass  # another program has the record open, and the older one still holds
            except OSError as error:
                self._failure = error

    def note(self, progress: Progress) -> None:
        """Note how far the sinks have got. Now and then a thread puts that on record."""
        if self._failure:
            raise self._failure
        self._latest = {
            "format": FORMAT,
            "run": self._run,
            "read": [given.read_so_far for given in self._inputs],
            "tally": {name: copy(value) for name, value in vars(progress).items()},
            "marks": [dict(sink.mark) for sink in self._sinks],
        }
        if time.monotonic() >= self._due and not self._saving.locked():
            self._due = time.monotonic() + _INTERVAL
            threading.Thread(target=self._save).start()

    def suspend(self) -> None:
        """Record the latest progress, if the disk allows, and nothing after it."""
        self._save()
        with self._saving:
            self._latest = {}

    def forget(self) -> None:
        with self._saving:
            self._latest = {}
            remove(self._draft)
            remove(self.path)


class Skipped:
    """Reads past the rows that a stopped run has done, and checks that they are the same rows.

    An unchanged file is not enough: a release with a corrected reader may find other rows in it.
    `each` sees every skipped block, and `first` is the first. `rest` has the rows still to do.
    """

    def __init__(
        self, progress: Progress, chunks: Iterator[Chunk], each: Callable[[Block], None]
    ) -> None:
        self._progress, self._left, self._malformed = progress, progress.read, 0
        self.first: Block | None = None
        self._last: Block | None = None
        parsed: list[Block] = []
        later = filter(None, (chunk.blocks() for chunk in chunks))
        while self._left and (parsed := parsed or next(later, [])):
            block = parsed.pop(0)
            if self._left < len(block):
                parsed.insert(0, block.take(np.arange(self._left, len(block))))
                block = block.take(np.arange(self._left))
            self._left -= len(block)
            self._malformed += len(block.puzzles.faults)
            self.first, self._last = self.first or block, block
            each(block)
        self.rest: Iterator[Chunk] = chain(parsed, chunks)

    def agrees(self) -> bool:
        """Return whether the skipped rows are as many as recorded, and end on the same line."""
        progress = self._progress
        if self._left or self._malformed != progress.statuses.get("malformed", 0):
            return False
        return self._last is None or bool(self._last.lines[-1] == progress.line)
