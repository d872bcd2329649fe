"""The members of tar and zip archives, with every damage reported."""

import tarfile
import zipfile
from collections.abc import Iterator
from typing import Any

from fastchain.formats.read.streams import Stream, Unpacked, unpacking


def tar_members(stream: Stream) -> Iterator[tuple[str, Any]]:
    """The stream is read to its end, where a compressed one has its checksum."""
    is_closed = False  # whether the last block was one of the zeros that end an archive

    class Header(tarfile.TarInfo):
        """Left to itself, tarfile takes a damaged header for the end."""

        @classmethod
        def fromtarfile(cls, archive: Any) -> Any:
            nonlocal is_closed
            try:
                header = super().fromtarfile(archive)
            except tarfile.HeaderError as error:
                match type(error).__name__:
                    case "EOFHeaderError":
                        is_closed = True
                    case "InvalidHeaderError" if not is_closed:
                        raise tarfile.ReadError(f"a header is damaged: {error}") from None
                    case _ if not is_closed:
                        raise tarfile.ReadError("it is cut short") from None
                raise
            is_closed = False
            return header

    with unpacking():
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=Header, ignore_zeros=True) as archive:
            for member in archive:
                if member.isfile():
                    yield member.name, Unpacked(archive.extractfile(member))


def zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, Any]]:
    for member in archive.infolist():
        with unpacking(member.filename):
            if not member.is_dir():
                yield member.filename, Unpacked(archive.open(member))
