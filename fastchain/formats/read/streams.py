"""Bytes as they arrive, unpacked and turned into UTF-8."""

import codecs
import io
import os
import re
import select
import time
from collections.abc import Iterator
from typing import Any

from fastchain.errors import FastchainError
from fastchain.formats.read import limits

CHUNK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16
_PATIENCE = 0.2  # seconds after which a pipe's shape is judged from what has come
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DECLARED = re.compile(rb"<\?xml[^>]*encoding=[\"']((?:iso-8859|windows)-\d+)", re.I)


def _as_utf8(text: str) -> bytes:
    """Encode a text, reading as Windows-1252 the bytes that its decoder had to escape."""
    while True:
        try:
            return text.encode()
        except UnicodeEncodeError as error:
            escape = text[error.start]
            text = text.replace(escape, bytes([ord(escape) & 255]).decode("cp1252", "replace"))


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


def _encoding(start: bytes) -> str:
    for mark, name in _MARKS.items():
        if start.startswith(mark):
            return name
    for name, high_bytes in (("utf-16-le", start[1:64:2]), ("utf-16-be", start[:64:2])):
        if 2 * high_bytes.count(0) > len(high_bytes):
            return name
    if declared := _DECLARED.match(start):
        try:
            return codecs.lookup(declared[1].decode()).name
        except LookupError:
            pass
    return "utf-8"


class Text:
    """A stream as chunks of UTF-8. Bytes that are not UTF-8 are taken as Windows-1252.

    `head` holds what `read_ahead` has read, to judge the shape by. `chunks` starts with it.
    """

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        encoding = _encoding(stream.peek(4))
        self._is_utf8 = encoding == "utf-8"
        errors = "surrogateescape" if self._is_utf8 else "replace"
        self._decoder = codecs.getincrementaldecoder(encoding)(errors)
        self.head, self.ended = b"", False

    def _read(self, size: int) -> bytes:
        parts = [self._stream.read(size)]
        while parts[-1] and (size := size - len(parts[-1])) and not self._stream.is_waiting():
            parts.append(self._stream.read(size))
        data, self.ended = b"".join(parts), not parts[-1]
        if self._is_utf8 and data.isascii() and not self._decoder.getstate()[0]:
            return data
        # Files joined end to end have byte-order marks in the middle.
        text = self._decoder.decode(data, self.ended).replace("\n\ufeff", "\n")
        return _as_utf8(text.removeprefix("\ufeff"))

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
