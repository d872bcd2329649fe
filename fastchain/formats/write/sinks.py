"""Where bytes go. A file is written under another name, and takes its own only when complete."""

import os
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError
from fastchain.machine.replacing import publish

_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_GZIP_LEVEL = 2


class Sink:
    """A file, or standard output if `path` is None.

    `mark` says how far it has got, in a form that `rewind` takes. gzip is one deflate stream that
    is flushed at each write, so that it can go on from any mark and has no trailer until the end.
    """

    def __init__(self, path: str | None, gzip: bool) -> None:
        self.name = path or "standard output"
        self._deflate = zlib.compressobj(_GZIP_LEVEL, wbits=-15) if gzip else None
        self.mark = {"bytes": 0, "crc": 0, "unpacked": 0}
        self.path = self.partial = None
        self.is_new = False  # whether the partial file was made just now, and is not yet in use
        self._file: Any = sys.stdout.buffer
        if path and is_stream(path):
            self._file = open(path, "ab", buffering=0)
        elif path:
            self.path = Path(os.path.realpath(path))
            self.partial = self.path.with_name(f"{self.path.name}.partial")
            self.is_new = not self.partial.exists()
            with self._naming():
                self._file = open(self.partial, "ab", buffering=0)
            self._lock()

    def _lock(self) -> None:
        with suppress(ImportError):
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise FastchainError(f"another run is writing {self.name}") from None
            except OSError:
                pass  # a file system without locks

    @contextmanager
    def _naming(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            error.filename = self.name
            raise

    @property
    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def rewind(self, mark: dict[str, int]) -> None:
        """Drop what an earlier run wrote after a mark."""
        self.mark, self.is_new = dict(mark), False
        if self.partial:
            self._file.truncate(mark["bytes"])

    def _put(self, data: Any) -> None:
        rest = memoryview(data)
        with self._naming():
            while rest:
                rest = rest[self._file.write(rest) or 0 :]
            self._file.flush()
        self.mark["bytes"] += len(data)

    def write(self, data: Any) -> None:
        if self._deflate:
            self.mark["crc"] = zlib.crc32(data, self.mark["crc"])
            self.mark["unpacked"] += len(data)
            header = b"" if self.mark["bytes"] else _GZIP_HEADER
            data = header + self._deflate.compress(data) + self._deflate.flush(zlib.Z_SYNC_FLUSH)
        self._put(data)

    def sync(self) -> None:
        if self.partial:
            with self._naming():
                os.fsync(self._file.fileno())

    def finish(self) -> None:
        if self._deflate:
            self.write(b"")
            trailer = struct.pack("<II", self.mark["crc"], self.mark["unpacked"] % 2**32)
            self._put(self._deflate.flush() + trailer)
        self.sync()

    def publish(self, finished: Path) -> None:
        """Give the finished file, which is the partial one or was made from it, its name."""
        assert self.path and self.partial
        if os.name != "posix":  # where an open file cannot be renamed
            self.close()
        publish(finished, self.path)
        if finished != self.partial:
            self.partial.unlink()

    def close(self) -> None:
        if self._file is not sys.stdout.buffer and not self._file.closed:
            self._file.close()
            if self.partial and self.is_new:
                self.partial.unlink(missing_ok=True)


def is_stream(path: str) -> bool:
    """Whether a name is a device, a pipe or an open descriptor, which is written in place."""
    is_descriptor = path.startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def same_file(one: str | int, other: str) -> bool:
    """Whether a name or an open descriptor is the file that `other` names, or would create."""
    try:
        return os.path.samestat(os.stat(one), os.stat(other))
    except OSError:
        return isinstance(one, str) and os.path.realpath(one) == os.path.realpath(other)
