"""Writes bytes. A file is written under another name, and takes its own only when complete."""

import errno
import os
import struct
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh3_64

from fastchain.errors import FastchainError, escaped
from fastchain.system.files import Lock, publish, remove
from fastchain.system.messages import silence

_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_GZIP_LEVEL = 2
_LAST_BLOCK = b"\x03\x00"  # of deflate, with nothing in it
_START = {"bytes": 0, "crc": 0, "unpacked": 0}
_CHUNK_BYTES = 1 << 20
BESIDE = (".partial", ".partial-lock", ".resume", ".packing")  # added to the name of an output


class ReaderLeft(Exception):
    """Whoever read standard output has all that they want."""


@contextmanager
def one_of_several() -> Iterator[None]:
    """Make it an error that the reader of standard output leaves, as another output is due."""
    try:
        yield
    except ReaderLeft:
        raise BrokenPipeError(
            "standard output was closed, so the other output is missing"
        ) from None


class Packed(NamedTuple):
    """Bytes for a sink and, if it packs by gzip, the deflate blocks that hold them."""

    data: bytes
    deflated: bytes | None


def packed(data: Any, gzip: bool) -> Packed:
    """Prepare bytes for a sink, on any thread. Their deflate blocks refer to no earlier ones."""
    if not gzip:
        return Packed(bytes(data), None)
    deflate = zlib.compressobj(_GZIP_LEVEL, wbits=-15)
    return Packed(bytes(data), deflate.compress(data) + deflate.flush(zlib.Z_SYNC_FLUSH))


class Sink:
    """A file, or standard output if `path` is None.

    `mark` says how far it has got, in a form that `rewind` takes: the number of `bytes` in the file
    and their `checksum`, and for gzip the `crc` and length of what they hold. gzip is one deflate
    stream that is flushed at each write, so that it can go on from any mark.
    """

    def __init__(self, path: str | None, gzip: bool, in_place: bool = False) -> None:
        self.name = path or "standard output"
        self._gzip = gzip
        self.mark = dict(_START)
        self._hash = xxh3_64()  # zlib's CRC-32 would add 7% to a run of easy rows
        self.path = self.partial = self._lock = None
        self.is_new = False  # whether the partial file was made just now, and is not yet in use
        self._is_own, self._is_stdout = bool(path), not path or same_file(1, path)
        if not path:
            if sys.stdout is None:
                raise FastchainError("standard output is closed; give -o FILE")
            self._file: Any = sys.stdout.buffer
        elif is_stream(path) or in_place:
            self._file = open(path, "ab" if is_stream(path) else "wb", buffering=0)
        else:
            self.path = Path(os.path.realpath(path))
            self.partial = self.path.with_name(f"{self.path.name}.partial")
            with self._naming():
                self._lock = Lock(Path(f"{self.partial}-lock"), self.name)
                self.is_new = not self.partial.exists()
                try:
                    self._file = open(self.partial, "ab", buffering=0)
                except OSError:
                    self._lock.release()
                    raise
        self._is_terminal = not gzip and self._file.isatty()

    @contextmanager
    def _naming(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Windows has EINVAL for a pipe that nobody reads.
            if error.errno in (errno.EPIPE, errno.EINVAL) and self._is_stdout and not self.path:
                silence(sys.stdout)
                raise ReaderLeft from None
            if not self._is_own:
                silence(sys.stdout)
            error.filename = self.name
            raise

    def checksum(self, size: int) -> int | None:
        """Return the checksum of the partial file's first bytes, or None if it has fewer."""
        assert self.partial
        self._hash.reset()
        with open(self.partial, "rb") as file:
            while size and (data := file.read(min(size, _CHUNK_BYTES))):
                self._hash.update(data)
                size -= len(data)
        return None if size else self._hash.intdigest()

    def opens_with(self, rows: bytes) -> bool:
        """Return whether the partial file starts with some rows, after any header."""
        assert self.partial
        with open(self.partial, "rb") as file:
            start = file.read(len(rows) + _CHUNK_BYTES)
        try:
            return rows in (zlib.decompressobj(31).decompress(start) if self._gzip else start)
        except zlib.error:
            return False

    def rewind(self, mark: dict[str, int] = _START) -> None:
        """Drop all that an earlier run wrote, or what follows the bytes given to `checksum`."""
        if not mark["bytes"]:
            self._hash.reset()
        self.mark, self.is_new = mark | {"checksum": self._hash.intdigest()}, False
        if self.partial:
            self._file.truncate(mark["bytes"])

    def _put(self, data: Any) -> None:
        rest = memoryview(data)
        with self._naming():
            while rest:
                rest = rest[self._file.write(rest) or 0 :]
            self._file.flush()
        self.mark["bytes"] += len(data)
        if self.partial:
            self._hash.update(data)
            self.mark["checksum"] = self._hash.intdigest()

    def write(self, data: Any) -> None:
        self.write_packed(packed(data, self._gzip))

    def write_packed(self, ready: Packed) -> None:
        data = ready.data
        if self._is_terminal:
            data = escaped(str(data, "utf-8", "replace"), keep="\t\n").encode()
        elif ready.deflated:
            self.mark["crc"] = zlib.crc32(data, self.mark["crc"])
            self.mark["unpacked"] += len(data)
            data = (b"" if self.mark["bytes"] else _GZIP_HEADER) + ready.deflated
        self._put(data)

    def sync(self) -> None:
        if self.partial:
            with self._naming():
                os.fsync(self._file.fileno())

    def finish(self) -> None:
        if self._gzip:
            self.write(b"")
            trailer = struct.pack("<II", self.mark["crc"], self.mark["unpacked"] % 2**32)
            self._put(_LAST_BLOCK + trailer)
        self.sync()

    def publish(self, finished: Path) -> None:
        """Give the finished file, which is the partial one or was made from it, its name."""
        assert self.path and self.partial
        self._file.close()  # Windows cannot rename or remove an open file
        try:
            publish(finished, self.path)
        except OSError as error:
            if finished != self.partial:
                finished.unlink(missing_ok=True)
            reason = f"cannot replace it: {error.strerror}"
            if isinstance(error, PermissionError):
                reason += "; is it open in another program?"
            raise OSError(error.errno, reason, self.name) from None
        if finished != self.partial:
            with suppress(PermissionError):
                remove(self.partial)

    def close(self, discard: bool = False) -> None:
        """Close the file. With `discard`, keep nothing unfinished for a later run."""
        if self._is_own:
            self._file.close()
        if self.partial and self._lock:
            if discard or self.is_new:
                with suppress(PermissionError):
                    remove(self.partial)
            self._lock.release()


def is_stream(path: str) -> bool:
    """Return whether a name is a device, a pipe or an open descriptor, to be written in place."""
    is_descriptor = path.startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def same_file(one: str | int, other: str) -> bool:
    """Return whether a name or a descriptor is the file that `other` names or would create."""
    try:
        return os.path.samestat(os.stat(one), os.stat(other))
    except OSError:
        return isinstance(one, str) and os.path.realpath(one) == os.path.realpath(other)


def check_outside(path: str, inputs: Iterable[str]) -> None:
    """Refuse an output in a folder that is read, of which it would become a part."""
    for folder in filter(os.path.isdir, inputs):
        if any(same_file(folder, str(parent)) for parent in Path(os.path.realpath(path)).parents):
            raise FastchainError(f"{path} is in the input {folder}; write it somewhere else")
