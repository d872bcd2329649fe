"""Names the formats that are not read, by their first bytes."""

from fastchain.errors import FastchainError
from fastchain.formats.blocks import NoPuzzlesError

_EXPORT = "save its puzzles as text, CSV or Parquet"
# These may well hold puzzles, so one in an archive or a folder stops the run.
_DATA = {
    b"7z\xbc\xaf": "a 7z archive; unpack it first",
    b"Rar!": "a RAR archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard; pipe it in through zstdcat",
    b"\x04\x22\x4d\x18": "compressed with LZ4; pipe it in through lz4cat",
    b"\x1f\x9d": "packed with compress; pipe it in through zcat",
    b"\x89HDF": f"an HDF5 file; {_EXPORT}",
    b"MATLAB ": f"a MATLAB file; {_EXPORT}",
    b"Obj\x01": f"an Avro file; {_EXPORT}",
    b"ARROW1": f"an Arrow or Feather file; {_EXPORT}",
    b"\xff\xff\xff\xff": f"an Arrow stream; {_EXPORT}",
    (b"ORC\n", b"ORC\x11"): f"an ORC file; {_EXPORT}",
    (b"X\n\0\0\0", b"RDX2\n", b"RDX3\n"): f"a data file of R; {_EXPORT}",
    b"\0\1\0\0Standard ": f"an Access database; {_EXPORT}",
    (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"): f"a pickle, which can run code; {_EXPORT}",
    b"version https://git-lfs": "a Git LFS pointer; get the file itself with git lfs pull",
}
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_MAC_NOTES = (b"\0\x05\x16\x07", b"\0\0\0\1Bud1")


class DocumentError(NoPuzzlesError):
    """A document for people to read. In an archive or a folder it is skipped, with a notice."""


def refuse_unread(start: bytes) -> None:
    for magic, what in _DATA.items():
        if start.startswith(magic):  # type: ignore[arg-type]
            raise FastchainError(f"this is {what}")
    if start[8:12] == b"DUCK":
        raise FastchainError(f"this is a DuckDB database; {_EXPORT}")
    if start.startswith(b"%PDF"):
        raise DocumentError("this is a PDF document, which is not supported")
    if start.startswith(_PICTURES):
        raise NoPuzzlesError("this is a picture (PNG, JPEG or GIF), which is not supported")
    if start.startswith(_MAC_NOTES):
        raise NoPuzzlesError("this is what macOS notes about other files")
