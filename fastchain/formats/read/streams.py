"""Bytes as they arrive, unpacked and turned into UTF-8."""

import io
import os
import select
import time
from collections.abc import Iterator
from typing import Any

from fastchain.errors import FastchainError
from fastchain.formats.read import limits
from fastchain.machine.decoding import Decoder

CHUNK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16
_PATIENCE = 0.2  # seconds after which a pipe's shape is judged from what has come


class Stream(io.RawIOBase):
    """A binary file whose first bytes can be looked at. A read returns what is there already."""

    def __init__(self, file: Any, pipe: int | None = None) -> None:
        self.file, self.pipe = file, pipe
        self._read = getattr(file, "read1", file.read)
        self._ahead = b""

    def peek(self, size: int) -> bytes:
        while len(self._ahead) < size and (more := self._read(_HEAD_BYTES)):
            self._ahead += more
        return self._ahead

    def read(self, size: int = CHUNK_BYTES) -> bytes:
        if not self._ahead:
            return self._read(size)
        data, self._ahead = self._ahead[:size], self._ahead[size:]
        return data

    def is_waiting(self, seconds: float = 0) -> bool:
        """Whether a read would have to wait for a producer."""
        if self.pipe is None or self._ahead:
            return False
        return os.name != "posix" or not select.select([self.pipe], [], [], seconds)[0]

    def random_access(self) -> Any:
        """The whole content as a file that can seek."""
        if isinstance(self.file, io.FileIO) and self.pipe is None:
            self.file.seek(0)
            return self.file
        return io.BytesIO(read_whole(iter(self.read, b"")))


def read_whole(chunks: Iterator[bytes]) -> bytes:
    parts, size = [], 0
    for chunk in chunks:
        parts.append(chunk)
        size += len(chunk)
        if size > limits.WHOLE_BYTES:
            raise FastchainError(limits.TOO_BIG)
    return b"".join(parts)


class Text:
    """A stream as chunks of UTF-8.

    `head` holds what `read_ahead` has read, to judge the shape by. `chunks` starts with it.
    """

    def __init__(self, stream: Stream, encoding: str | None) -> None:
        self._stream, self._decoder = stream, Decoder(stream.peek(4), encoding)
        self.head, self.ended = b"", False

    def _read(self, size: int) -> bytes:
        parts = [self._stream.read(size)]
        while parts[-1] and (size := size - len(parts[-1])) and not self._stream.is_waiting():
            parts.append(self._stream.read(size))
        data, self.ended = b"".join(parts), not parts[-1]
        return self._decoder.to_utf8(data, self.ended)

    def read_ahead(self) -> None:
        """Double the head, or add to it what a slow producer has so far."""
        goal = max(_HEAD_BYTES, 2 * len(self.head) + 1)
        self.head += self._read(goal - len(self.head))
        deadline = time.monotonic() + _PATIENCE
        while not self.ended and len(self.head) < goal:
            left = deadline - time.monotonic()
            if left <= 0 or self._stream.is_waiting(left):
                return
            self.head += self._read(goal - len(self.head))

    @property
    def whole_lines(self) -> bytes:
        """The head, without a line that is unfinished."""
        return self.head if self.ended else self.head[: _past_last_line(self.head)]

    def chunks(self) -> Iterator[tuple[bytes, bool]]:
        """Each chunk, and whether it is the last."""
        yield self.head, self.ended
        while not self.ended:
            yield self._read(CHUNK_BYTES), self.ended

    def lines(self) -> Iterator[list[bytes]]:
        """The lines, in batches."""
        rest, count = b"", 0
        for chunk, final in self.chunks():
            text = rest + chunk
            end = len(text) if final else _past_last_line(text.removesuffix(b"\r"))
            lines, rest = text[:end].splitlines(), text[end:]
            for number, line in enumerate([*lines[:1], rest]):
                if len(line) > limits.LINE_BYTES:
                    place = count + 1 + (len(lines) if number else 0)
                    raise FastchainError(f"line {place} {limits.LONG_LINE}")
            count += len(lines)
            yield lines


def _past_last_line(text: bytes) -> int:
    return max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
