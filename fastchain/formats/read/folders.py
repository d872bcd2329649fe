"""A folder as an input: its files at any depth, or one Parquet data set."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastchain.formats.blocks import Source
from fastchain.formats.read.containers import from_parts
from fastchain.formats.read.hints import Hints
from fastchain.formats.read.streams import WholeFile

_BOOKKEEPING = (b"crc\0",)  # Hadoop's checksums


def _raise(error: OSError) -> None:
    raise error


class Folder:
    """`sizes` has each file that is not empty, by its path from the folder, in order of names."""

    def __init__(self, name: str) -> None:
        self._name, self._passed = name, 0
        self._file: WholeFile | None = None
        found, seen = [], set()
        for place, folders, files in os.walk(name, onerror=_raise, followlinks=True):
            if (real := os.path.realpath(place)) in seen:  # a link that leads back
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(set(folders) - {".git"})
            found += [Path(place, file) for file in files]
        sizes = ((path, path.stat().st_size) for path in sorted(found, key=lambda path: path.parts))
        self.sizes = {path.relative_to(name).as_posix(): size for path, size in sizes if size}

    def path(self, name: str) -> str:
        return os.path.join(self._name, name)

    @property
    def position(self) -> int:
        return self._passed + (self._file.tell() if self._file else 0)

    def _files(self) -> Iterator[tuple[str, Any]]:
        self._passed = 0
        for name, size in self.sizes.items():
            with WholeFile(self.path(name), size) as file:
                self._file = file
                yield name, file
            self._passed, self._file = self._passed + size, None

    def _parquet_files(self) -> list[str]:
        """Its files, if they are all Parquet but for the notes that writers leave beside those."""
        files = []
        for name, file in self._files():
            start = file.read(4)
            if start == b"PAR1" and not name.endswith("_metadata"):
                files.append(Path(self.path(name)).as_posix())
            elif start not in (b"PAR1", *_BOOKKEEPING):
                return []
        return files

    def sources(self, hints: Hints) -> Iterator[Source]:
        if files := self._parquet_files():
            from fastchain.formats.read.parquet import read_data_set

            if source := read_data_set(Path(self._name).as_posix(), files, hints.column):
                source.name = self._name
                yield source
                return
        yield from from_parts(self._files(), self._name.rstrip("/" + os.sep) + "/", hints, -1)
