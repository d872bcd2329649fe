"""Chooses the reader for a text by looking at its start."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fastchain.errors import FastchainError
from fastchain.io.blocks import Chunk, NoPuzzlesError, ParsedChunks, Source, UnreadError, as_chunks
from fastchain.io.read import options
from fastchain.io.read.columns import AmbiguityError
from fastchain.io.read.comments import is_comment
from fastchain.io.read.dialect import Sample, best_sample, header_line, judge
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.streams import Stream, Text
from fastchain.io.read.tables import free_text, read_table
from fastchain.io.read.unused import has_cells

_GRID_LINES = 200  # looked at for grids in a text that also has puzzles on single lines
_MOST_COLUMNS_OF_PUZZLES = 9  # without a header, more than this is a list on one line
_CODE = re.compile(  # a line of a program, of SQL or of YAML
    r"""[\[{(]\s*$|[\])}];\s*$|[\w\]] *:?= *[\["'({]|\w\([^"']{0,200}["']"""
    r"""|^\s*(?:[\])}<]|/\*|\*/|--? |insert |\w+ = |[\w-]+: *(?:["'\[]|[\d.]{40}))""",
    re.I,
)
_ROW_OF_CODE = re.compile(r"""['(]|\w *= *[\["{]|[\[{]\s*"|^\s*(?:[\[{]|--|- |[\w-]+: )""")


def read_text(
    stream: Stream, name: str, read_options: ReadOptions, is_part: bool = False
) -> Source:
    """Read ahead to the first puzzle, and return the text as a source. Raise if there is none."""
    text, source = Text(stream, read_options.encoding), None
    text_options = read_options._replace(
        notify=lambda message: read_options.notify(f"{name}, {message}")
    )
    while not source:
        text.read_ahead()
        source = _reader(text)(text, text_options)
        if not source and len(text.head) > options.LINE_BYTES:
            source = _past_limit(text, is_part)
        elif not source and text.ended:
            source = _without_rows(text, text_options)

    def noting_guess(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        code_page = None
        for chunk in chunks:
            if not code_page and (code_page := text.decoder.guessed):
                read_options.note_guess(name, code_page)
            yield chunk

    return replace(source, name=name, blocks=ParsedChunks(noting_guess(as_chunks(source.blocks))))


def _reader(text: Text) -> Any:
    if re.match(rb"\s*[\[{<#/`]", text.head):
        from fastchain.io.read import documents

        if documents.is_json(text.head):
            return documents.read_json
        if documents.is_xml(text.head):
            return documents.read_xml
    return _as_lines


def _past_limit(text: Text, is_part: bool) -> Source:
    """Read a list on one long line, and refuse any other text that has had no puzzle so far.

    A part of another input may be left out only if it has no cells anywhere.
    """
    number, line = max(enumerate(text.head.splitlines(), 1), key=lambda pair: len(pair[1]))
    if len(line) <= options.LINE_BYTES:
        why = f"found no puzzles within the limit of the first {options.LINE_BYTES >> 20} MiB"
    elif free_text().count_puzzles(line[: options.REACH].decode(errors="ignore").encode()) > 1:
        return free_text().read_free_text(text, True)
    else:
        why = f"line {number} {options.LONG_LINE}"
    if is_part and not any(has_cells(chunk.decode()) for chunk, _ in text.chunks()):
        raise NoPuzzlesError(why)
    raise FastchainError(why)


def _has_code(lines: list[str]) -> bool:
    return any(_CODE.search(line) for line in lines if not is_comment(line))


def _is_code(sample: Sample, header: str) -> bool:
    """Return True if the lines up to the first puzzle look like a program, SQL or YAML."""
    lines = [line for line in sample.records.whole.texts()[: sample.rows[0] + 1] if line.strip()]
    *above, first = lines
    if header and sample.separator not in " :":
        is_literal = _ROW_OF_CODE.search(first) and re.search(r"""["'][\w.]{70}|\[\d""", first)
        return bool(is_literal) and _has_code(above[above.index(header) :])
    if any(line.lstrip().startswith(("/*", "<!--")) for line in above):
        return True
    if re.match(r"[\d.]{81}", first):
        return _has_code(above[-1:]) or sum(_has_code([line]) for line in above) > 2
    return _has_code(above) or (_has_code([first]) and bool(_ROW_OF_CODE.search(first)))


def _is_mostly_grids(text: Text, sample: Sample) -> bool:
    if len(sample.records) - sample.strength[0] <= 8 or sample.records.rows_of_several_lines(81):
        return False
    start = b"\n".join(text.whole_lines.splitlines()[:_GRID_LINES]).decode()
    return 9 * sum(find.height == 9 for find in free_text().scan(start)) >= len(sample.rows)


def _as_table(text: Text, sample: Sample, read_options: ReadOptions) -> Source | None:
    """Read a text as a table, or return None if the sample's puzzles stand in free text."""
    header = header_line(sample)
    has_rows = sample.strength[0] or (header and sample.separator not in " :")
    if not has_rows and not free_text().count_puzzles(text.whole_lines):
        return None
    is_list = not header and len(sample.found) > _MOST_COLUMNS_OF_PUZZLES
    if read_options.column is None and (is_list or _is_code(sample, header)):
        return None
    if _is_mostly_grids(text, sample):
        return None
    try:
        return read_table(text, judge(sample, read_options.column), read_options.notify)
    except AmbiguityError:
        if header or sum(c.rows.sum() == len(sample.rows) > 1 for c in sample.found) > 1:
            raise
        return None  # no columns, just lines of several puzzles


def _as_lines(text: Text, read_options: ReadOptions) -> Source | None:
    """Return a table or free text, or None if the head has no puzzle."""
    sample = best_sample(head := text.whole_lines)
    if sample and sample.found and (table := _as_table(text, sample, read_options)):
        return table
    if free_text().count_puzzles(head):
        return free_text().read_free_text(text, _has_code(head.decode().splitlines()))
    return None


def _without_rows(text: Text, read_options: ReadOptions) -> Source:
    """Return a source for a blank text, or a header with no sound rows. Refuse any other text."""
    content = text.head.decode()
    if not content.strip():
        return Source([], iter(()))
    if sample := best_sample(text.head):
        widths = sample.records.counts[sample.records.whole.lengths > 0]
        first = sample.records.whole[0].strip()
        is_header = first.lower() == "puzzle" or (sample.separator in ",;\t|" and widths[0] > 1)
        if sample.found or is_comment(first) or has_cells(first):
            is_header = False
        is_table = (widths == widths[0]).mean() > 0.7 and (len(widths) > 1 or ", " not in first)
        if is_header and is_table:
            with suppress(FastchainError):
                return read_table(text, judge(sample, read_options.column), read_options.notify)
    if found := free_text().scan(content, 1, _has_code(content.splitlines())):
        find = found[0]
        cause = find.fault or f"line {find.first} is no puzzle: {find.text[:90]}"
        raise UnreadError(f"found no 9 x 9 puzzles; {cause}")
    if has_cells(content):
        raise NoPuzzlesError("found no puzzles outside comments")
    if "\0" in content:
        raise NoPuzzlesError("found no puzzles; it is not text")
    raise NoPuzzlesError("found no puzzles")
