"""Recognises unsupported formats by their first bytes, and names them in an error."""

import os

from fastchain.errors import FastchainError
from fastchain.io.blocks import NoPuzzlesError

SQLITE = b"SQLite format 3\0"
SQLITE_LOG = (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83", b"\xd9\xd5\x05\xf9")  # or journal
_EXPORT = "save its puzzles as text, CSV or Parquet"
# These formats may hold puzzles, so such a file in an archive or a folder stops the run.
_DATA = {
    b"7z\xbc\xaf": "a 7z archive; unpack it first",
    b"Rar!": "a RAR archive; unpack it first",
    b"\x04\x22\x4d\x18": "compressed with LZ4; pipe it in through lz4cat",
    b"\x1f\x9d": "packed with compress; pipe it in through zcat",
    b"\x89HDF": f"an HDF5 file; {_EXPORT}",
    b"MATLAB ": f"a MATLAB file; {_EXPORT}",
    b"Obj\x01": f"an Avro file; {_EXPORT}",
    b"FEA1": f"a Feather file of version 1; {_EXPORT}",
    (b"ORC\n", b"ORC\x11"): f"an ORC file; {_EXPORT}",
    (b"X\n\0\0\0", b"RDX2\n", b"RDX3\n"): f"a data file of R; {_EXPORT}",
    b"\0\1\0\0Standard ": f"an Access database; {_EXPORT}",
    (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"): f"a pickle, which can run code; {_EXPORT}",
    b"version https://git-lfs": "a Git LFS pointer; get the file itself with git lfs pull",
}
_NO_DATA = {
    (b"%PDF",): "a PDF document, which is not supported",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "a picture, which is not supported",
    (b"\0\x05\x16\x07", b"\0\0\0\1Bud1"): "what macOS notes about other files",
    (b"\x18\xe2\x2d\0", b"\0\x2d\xe2\x18"): "the index of a write-ahead log of SQLite",
}


def may_have_log(start: bytes) -> bool:
    """Return True for an SQLite database that may keep committed rows in a write-ahead log."""
    return start.startswith(SQLITE) and start[18:19] == b"\2"


def refuse_unsupported(start: bytes, path: str | None = None) -> None:
    """Raise if a file starts like an unsupported format. `path` is its place on disk, if any."""
    if start.startswith(SQLITE_LOG):
        if path and path.endswith(("-wal", "-journal")) and os.path.isfile(path.rpartition("-")[0]):
            raise NoPuzzlesError("this is a log of SQLite, whose rows are read with its database")
        raise FastchainError("this is a log of SQLite; put it beside its database, unpacked")
    for magic, what in _DATA.items():
        if start.startswith(magic):  # type: ignore[arg-type]
            raise FastchainError(f"this is {what}")
    if start[8:12] == b"DUCK":
        raise FastchainError(f"this is a DuckDB database; {_EXPORT}")
    for magics, what in _NO_DATA.items():
        if start.startswith(magics):
            raise NoPuzzlesError(f"this is {what}")
