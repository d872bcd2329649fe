"""Turns the sheets of a workbook into CSV, which the text readers then take."""

import csv
import io
import zipfile
from collections.abc import Iterator
from typing import Any

from fastchain.errors import FastchainError
from fastchain.formats.read.worksheets import prepared
from fastchain.machine.extras import require


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()))


def _field(value: Any) -> str:
    if isinstance(value, float) and abs(value) < 1e15 and value.is_integer():
        return str(int(value))
    return "#ERROR!" if value != value else str(value)


def sheets(file: Any) -> Iterator[tuple[str, bytes, list[int], list[int]]]:
    """Each sheet's name and CSV; and for each row, the line at which it starts and its number."""
    file, numbers = prepared(file)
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
            yield (
                name,
                text.getvalue().encode(),
                starts,
                numbers[: len(starts)] or [*range(1, line)],
            )
    except BaseException as error:
        # A damaged file can make the library panic, and that exception has no importable class.
        if not isinstance(error, calamine.CalamineError) and "Panic" not in type(error).__name__:
            raise
        raise FastchainError(f"not a readable workbook: {error}") from None
