"""Bytes into text, for everything that any command reads."""

import codecs
from encodings.aliases import aliases
from typing import Any

from fastchain.errors import FastchainError, unknown

_SAMPLE = 256  # bytes
_ORDERS = ["utf_16_le", "utf_16_be"]
_WINDOWS = "fastchain.windows"


def _as_windows(error: Any) -> tuple[str, int]:
    """For a file that stops being UTF-8 after megabytes, or is joined from files of both kinds."""
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS, _as_windows)


def _guess(start: bytes) -> str:
    """What charset-normalizer finds at the start of a text: a mark, UTF-16, or a declaration.

    Its ranking is made for prose. Beside puzzles it takes French for Czech, and now and then one
    byte order for the other. So it is not asked about code pages, and the order with ASCII wins.
    """
    is_xml, is_wide = start.startswith(b"<?xml"), 4 * start.count(0) > len(start)
    if start.isascii() and not is_xml and not is_wide:
        return "utf-8"  # without 60 ms of loading
    from charset_normalizer import from_bytes, utils

    if marked := utils.identify_sig_or_bom(start)[0]:
        return marked
    if is_wide and (orders := from_bytes(start, cp_isolation=_ORDERS, threshold=100)):
        return max(orders, key=lambda text: len(str(text).encode("ascii", "ignore"))).encoding
    declared = is_xml and utils.any_specified_encoding(start)
    return declared if declared and not declared.startswith(("utf", "ascii")) else "utf-8"


def check_encoding(name: str | None) -> None:
    try:
        "0".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise FastchainError(unknown("encoding", str(name), aliases.values())) from None


class Decoder:
    """Decodes a text piece by piece, without its byte-order marks."""

    def __init__(self, start: bytes, encoding: str | None = None, exact: bool = False) -> None:
        """`start` is the first few bytes, which `decode` must be given too.

        Bytes that do not fit a named `encoding` are an error. With `exact`, those that do not fit
        UTF-8 become escapes, which the error handler "surrogateescape" writes back as they were.
        """
        check_encoding(encoding)
        self._name, self._line = encoding or _guess(start[: min(len(start) & ~1, _SAMPLE)]), 1
        self._is_lenient_utf8 = not encoding and codecs.lookup(self._name).name == "utf-8"
        errors = "strict" if encoding else "replace"
        if self._is_lenient_utf8:
            errors = "surrogateescape" if exact else _WINDOWS
        self._decoder = codecs.getincrementaldecoder(self._name)(errors)

    def decode(self, data: bytes, final: bool = False) -> str:
        try:
            text = self._decoder.decode(data, final)
        except UnicodeDecodeError as error:
            line = self._line + error.object.count(b"\n", 0, error.start)
            raise FastchainError(f"line {line} is not in {self._name}: {error.reason}") from None
        except UnicodeError as error:
            raise FastchainError(f"it is not in {self._name}: {error}") from None
        self._line += text.count("\n")
        # Files joined end to end have byte-order marks in the middle.
        return text.replace("\n\ufeff", "\n").removeprefix("\ufeff")

    def to_utf8(self, data: bytes, final: bool = False) -> bytes:
        if self._is_lenient_utf8 and data.isascii() and not self._decoder.getstate()[0]:
            return data
        return self.decode(data, final).encode(errors="replace")


def decode(data: bytes, encoding: str | None = None) -> str:
    """A whole text."""
    return Decoder(data, encoding).decode(data, final=True)
