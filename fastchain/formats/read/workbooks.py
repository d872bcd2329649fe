"""Turns the sheets of a workbook into CSV, which the text readers then take."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from fastchain.errors import FastchainError
from fastchain.formats.read import limits
from fastchain.machine.extras import require

_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"')


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()))


def check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one far cell costs as much as all before it."""
    if sum(member.file_size for member in archive.infolist()) > limits.WHOLE_BYTES:
        raise FastchainError(limits.TOO_BIG)
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            rows, last = 0, b"A"
            for address in _ADDRESS.finditer(archive.read(name)):
                rows, last = max(rows, int(address[2])), max(last, address[1].rjust(3), key=_rank)
            if rows * _rank(last) > limits.SHEET_CELLS:
                raise FastchainError(
                    f"a sheet spans more than the limit of {limits.SHEET_CELLS:,} cells"
                )


def _rank(letters: bytes) -> int:
    """A column's number from its letters."""
    return sum((letter & 31) * 26**place for place, letter in enumerate(reversed(letters)))


def _field(value: Any) -> str:
    if isinstance(value, float) and abs(value) < 1e15 and value.is_integer():
        return str(int(value))
    return str(value)


def sheets(file: Any) -> Iterator[tuple[str, bytes, list[int]]]:
    """Each sheet's name, its CSV, and the line of the CSV at which each of its rows starts."""
    calamine = require("python_calamine", "reading a workbook", "python-calamine")
    try:
        file.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            text, starts, line = io.StringIO(), [], 1
            writer = csv.writer(text)
            for row in workbook.get_sheet_by_name(name).to_python(skip_empty_area=False):
                fields = list(map(_field, row))
                writer.writerow(fields)
                starts.append(line)
                line += len((",".join(fields) + "\n").encode().splitlines()) or 1
            yield name, text.getvalue().encode(), starts
    except BaseException as error:
        # A damaged file can make the library panic, and that exception has no importable class.
        if not isinstance(error, calamine.CalamineError) and "Panic" not in type(error).__name__:
            raise
        raise FastchainError(f"not a readable workbook: {error}") from None
