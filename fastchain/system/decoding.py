"""Turns bytes into text, for everything that any command reads."""

import codecs
import re
import tomllib
from collections.abc import Callable
from encodings.aliases import aliases
from pathlib import Path
from typing import Any, TypeVar

from fastchain.errors import FastchainError, unknown
from fastchain.system.messages import say

Made = TypeVar("Made")

_UNICODE = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()
_CODE_PAGES = "cp1250 cp1251 cp1252 cp1253 cp932 cp949 gb18030".split()
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.I)
_ASCII = re.compile(rb"[\1-\x7f]{4}|[\1-\x7f]*\Z")
_WORD = re.compile(rb"[@-\xff]+")
_ENOUGH_TO_GUESS = re.compile(rb"[\0\x80-\xff](?:[^\r\n]{4096}|[^\r\n]*+[\r\n])")


def _guess(data: bytes, encodings: list[str], is_narrow: bool) -> str | None:
    """Return the likeliest of some encodings, or None if the bytes are not text.

    chardet sees each word once and no digits, because rows of cells mislead it. This cut its
    errors on 144 small tables in seven code pages from 50 to 12. A text that may be UTF-16 or
    UTF-32 cannot be cut into words; `is_narrow` says that the text is neither.
    """
    import chardet

    if is_narrow or b"\0" not in data:
        data = b" ".join(dict.fromkeys([b"", *_WORD.findall(data)]))
    return chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=encodings,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]


def check_encoding(name: str | None) -> None:
    try:
        "0".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise FastchainError(unknown("encoding", str(name), aliases.values())) from None


class Decoder:
    """Decodes a text piece by piece, without its byte-order marks.

    Unless an encoding is named, it is guessed at the first piece that is not ASCII. If that guess
    is a code page, `guessed` has its name. A byte that does not fit the encoding is an error.
    """

    def __init__(self, start: bytes, encoding: str | None = None, exact: bool = False) -> None:
        """Prepare for a text whose first bytes are `start`. Pass those bytes to `decode` too.

        With `exact`, no code page is guessed. Bytes that do not fit UTF-8 become escapes, which the
        error handler "surrogateescape" writes back as they were.
        """
        if not encoding and (declared := _XML_ENCODING.match(start)):
            encoding = declared[1].decode()
        check_encoding(encoding)
        self.guessed: str | None = None
        self._name, self._exact, self._line = encoding, exact, 1
        self._decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
        self._is_ascii = self._starts_as_ascii = not encoding and bool(_ASCII.match(start))
        self._held = b""  # bytes kept back until there are enough for a guess

    def _choose_decoder(self, data: bytes) -> codecs.IncrementalDecoder:
        if self._exact:
            found = _guess(data, _UNICODE, self._starts_as_ascii)
            self._name = found if found in _UNICODE else "utf-8"
            return codecs.getincrementaldecoder(self._name)("surrogateescape")
        self._name = _guess(data, _UNICODE + _CODE_PAGES, self._starts_as_ascii) or "latin-1"
        if self._name not in _UNICODE and not data.isascii():
            self.guessed = self._name
        return codecs.getincrementaldecoder(self._name)()

    def to_utf8(
        self, data: bytes, final: bool = False, line: Callable[[], int] | None = None
    ) -> bytes:
        """Return the next piece of the text as UTF-8.

        `line` returns the number of the piece's first line. Without it the lines are counted here,
        which takes 14% of the time for reading.
        """
        if self._is_ascii and data.isascii():
            if not line:
                self._line += data.count(b"\n")
            return data
        if self._is_ascii and line:
            self._line = line()
        return self.decode(data, final).encode(errors="replace")

    def decode(self, data: bytes, final: bool = False) -> str:
        if self._is_ascii and data.isascii():
            return self.to_utf8(data).decode()
        self._is_ascii = False
        if not self._decoder:
            data = self._held = self._held + data
            if not final and not _ENOUGH_TO_GUESS.search(data):
                return ""
            self._decoder = self._choose_decoder(data)
        try:
            text = self._decoder.decode(data, final)
        except UnicodeDecodeError as error:
            line = self._line + error.object.count(b"\n", 0, error.start)
            raise FastchainError(
                f"line {line} is not in {self._name}: {error.reason}; see --encoding"
            ) from None
        except UnicodeError as error:
            raise FastchainError(f"it is not in {self._name}: {error}") from None
        self._line += text.count("\n")
        # Files joined end to end have byte-order marks in the middle.
        return text.replace("\n\ufeff", "\n").removeprefix("\ufeff")


def guess_notice(name: str, code_page: str) -> str:
    return f"{name} is read as {code_page}, which is a guess; --encoding names another"


def say_guess(name: str, code_page: str) -> None:
    say(guess_notice(name, code_page))


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode the whole content of a file, and say so if its code page is a guess."""
    decoder = Decoder(data, encoding)
    text = decoder.decode(data, final=True)
    if decoder.guessed:
        say_guess(name, decoder.guessed)
    return text


def read_toml(path: Path, what: str, make: Callable[[dict[str, Any]], Made]) -> Made:
    """Return what `make` makes of a TOML file. Any error names the file."""
    try:
        return make(tomllib.loads(decode(path.read_bytes(), str(path))))
    except OSError as error:
        raise FastchainError(f"cannot read {what} {path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise FastchainError(f"{path}: not valid TOML: {error}") from None
    except FastchainError as error:
        raise FastchainError(f"{path}: {error}") from None
    except RecursionError:
        raise FastchainError(f"{path}: its lists or tables are nested too deeply") from None
    except ValueError:  # from Python's limit on digits
        raise FastchainError(f"{path}: a number has too many digits") from None
