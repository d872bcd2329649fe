"""Reads bytes from files and pipes as they arrive, and turns them into UTF-8."""

import io
import os
import queue
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from xxhash import xxh3_128

from fastchain.errors import FastchainError
from fastchain.io.read import options
from fastchain.system.decoding import Decoder
from fastchain.system.interrupts import next_in

CHUNK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16
_PIECES_AHEAD = 16
PATIENCE = 0.2  # seconds after which a pipe's shape is judged from what has come


class WholeFile(io.FileIO):
    """A file that must not shrink while it is read, or its end would pass for the real one.

    `read_so_far` has the number of bytes read and their digest, while they are read in order.
    """

    def __init__(self, target: str | int, size: int = 0) -> None:
        super().__init__(target, closefd=target != 0)
        self._size, self._hash = size, xxh3_128()
        self.read_so_far: tuple[int, str] | None = (0, self._hash.hexdigest())
        self.check()

    def check(self) -> None:
        if stat.S_ISREG((status := os.fstat(self.fileno())).st_mode):
            if status.st_size < self._size:
                raise FastchainError(
                    f"it shrank from {self._size:,} to {status.st_size:,} bytes while it was read"
                )
            self._size = status.st_size

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self.check()
        if data and self.read_so_far:
            self._hash.update(data)
            self.read_so_far = (self.read_so_far[0] + len(data), self._hash.hexdigest())
        return data


class Pipe:
    """Reads on a thread of its own, as Windows cannot say whether a read would have to wait."""

    def __init__(self, file: Any) -> None:
        self._pieces: queue.Queue = queue.Queue(_PIECES_AHEAD)
        self._next: bytes | Exception | None = None
        threading.Thread(target=self._fetch, args=(file, self._pieces), daemon=True).start()

    @staticmethod
    def _fetch(file: Any, pieces: queue.Queue) -> None:
        try:
            while piece := file.read(_HEAD_BYTES):
                pieces.put(piece)
            pieces.put(b"")
        except Exception as error:
            pieces.put(error)

    def is_waiting(self, seconds: float) -> bool:
        if self._next is None:
            with suppress(queue.Empty):
                self._next = self._pieces.get(timeout=seconds)
        return self._next is None

    def read(self, size: int) -> bytes:
        piece = self._next = next_in(self._pieces) if self._next is None else self._next
        if isinstance(piece, Exception):
            raise piece
        if piece:  # the end stays for every later read
            self._next = piece[size:] or None
        return piece[:size]


@contextmanager
def unpacking(what: str = "it") -> Iterator[None]:
    """Turn the standard library's many errors for a damaged archive into one plain message."""
    try:
        yield
    except FastchainError:
        raise
    except Exception as error:
        raise FastchainError(f"cannot unpack {what}: {str(error) or 'it is cut short'}") from None


class Unpacked:
    """A file inside an archive or a compressed stream, whose damage gives a plain error."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        with unpacking():
            return self._file.read1(size)


class Stream(io.RawIOBase):
    """A binary file whose first bytes can be peeked at. A read returns what has arrived so far.

    `pipe` is the pipe that the bytes come from, perhaps packed, or None for any other origin.
    """

    def __init__(self, file: Any, pipe: Pipe | None = None) -> None:
        self.file, self.pipe = file, pipe
        self._read = getattr(file, "read1", file.read)
        self._ahead = b""

    def peek(self, size: int, patience: float | None = None) -> bytes:
        """Return at least `size` bytes, or fewer at the end or after `patience` seconds."""
        deadline = time.monotonic() + (patience or 0)
        while len(self._ahead) < size:
            left = max(0, deadline - time.monotonic())
            if patience is not None and self.pipe and self.pipe.is_waiting(left):
                break
            if not (more := self._read(_HEAD_BYTES)):
                break
            self._ahead += more
        return self._ahead

    def read(self, size: int = CHUNK_BYTES) -> bytes:
        if not self._ahead:
            return self._read(size)
        data, self._ahead = self._ahead[:size], self._ahead[size:]
        return data

    def is_waiting(self, seconds: float = 0) -> bool:
        """Return True if a read would have to wait for a producer."""
        return not self._ahead and self.pipe is not None and self.pipe.is_waiting(seconds)

    @property
    def path(self) -> str | None:
        """Return the file's path, or None if the content does not lie on disk as it is."""
        return os.fsdecode(self.file.name) if isinstance(self.file, io.FileIO) else None

    def read_elsewhere(self) -> None:
        """Note that the content is read by its path, or out of order."""
        if isinstance(self.file, WholeFile):
            self.file.read_so_far = None

    def save(self, path: str) -> None:
        """Write the rest of the content to a file."""
        with open(path, "wb") as file:
            file.writelines(_within_limit(iter(self.read, b"")))

    def random_access(self) -> Any:
        """Return the whole content as a file that can seek."""
        if self.path:
            self.read_elsewhere()
            self.file.seek(0)
            return self.file
        return io.BytesIO(read_whole(iter(self.read, b"")))


def standard_input() -> Any:
    if sys.stdin is None:
        raise FastchainError("standard input is closed")
    return nullcontext(sys.stdin.buffer)


@contextmanager
def opened(given: str, size: int | None) -> Iterator[Stream]:
    """Open a file of a known `size`, or a pipe if `size` is None. "-" is standard input."""
    if given == "-":
        standard_input()
    with WholeFile(0 if given == "-" else given, size or 0) as file:
        yield Stream(file) if size is not None else Stream(pipe := Pipe(file), pipe)


def _within_limit(chunks: Iterator[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        if (size := size + len(chunk)) > options.WHOLE_BYTES:
            raise FastchainError(options.TOO_BIG)
        yield chunk


def read_whole(chunks: Iterator[bytes]) -> bytes:
    return b"".join(_within_limit(chunks))


class Text:
    """A stream as chunks of UTF-8.

    `head` holds what `read_ahead` has read, to judge the shape by. `chunks` starts with it.
    """

    def __init__(self, stream: Stream, encoding: str | None) -> None:
        self._stream, self.decoder = stream, Decoder(stream.peek(4), encoding)
        self.head, self.ended, self.is_waiting = b"", False, stream.is_waiting

    def _read(self, size: int, line: Callable[[], int] | None = None) -> bytes:
        parts = [self._stream.read(size)]
        while parts[-1] and (size := size - len(parts[-1])) and not self._stream.is_waiting():
            parts.append(self._stream.read(size))
        data, self.ended = b"".join(parts), not parts[-1]
        return self.decoder.to_utf8(data, self.ended, line)

    def read_ahead(self) -> None:
        """Double the head, or add to it what a slow producer has so far."""
        goal = max(_HEAD_BYTES, 2 * len(self.head) + 1)
        self.head += self._read(goal - len(self.head))
        deadline = time.monotonic() + PATIENCE
        while not self.ended and len(self.head) < goal:
            left = deadline - time.monotonic()
            if left <= 0 or self._stream.is_waiting(left):
                return
            self.head += self._read(goal - len(self.head))

    @property
    def whole_lines(self) -> bytes:
        """Return the head without any unfinished last line."""
        return self.head if self.ended else self.head[: _past_last_line(self.head)]

    def chunks(self, line: Callable[[], int] | None = None) -> Iterator[tuple[bytes, bool]]:
        """Yield each chunk and whether it is the last. `line` says where the next chunk starts."""
        yield self.head, self.ended
        while not self.ended:
            yield self._read(CHUNK_BYTES, line), self.ended

    def lines(self, longest: int) -> Iterator[list[bytes]]:
        """Yield the lines in batches. A line of more than `longest` bytes is an error."""
        rest, count = b"", 0
        for chunk, final in self.chunks():
            text = rest + chunk
            end = len(text) if final else _past_last_line(text.removesuffix(b"\r"))
            lines, rest = text[:end].splitlines(), text[end:]
            if lines and len(lines[0]) > longest:
                raise FastchainError(f"line {count + 1} {options.longer_than(longest)}")
            count += len(lines)
            if len(rest) > longest:
                raise FastchainError(f"line {count + 1} {options.longer_than(longest)}")
            yield lines


def _past_last_line(text: bytes) -> int:
    return max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
