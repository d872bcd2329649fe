"""Finds the records in a tree of lists and mappings, as JSON and XML give, and makes them rows."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.formats.blocks import BLOCK_ROWS, Block, Column, Source
from fastchain.formats.read import limits
from fastchain.formats.read.fields import (
    SAMPLE_ROWS,
    candidates,
    choose,
    distinct_names,
    names_puzzles,
    read_columns,
    resembles_puzzle,
)

_BARE = ""  # the key of a puzzle that stands alone, and so is no column
_CELLS = re.compile(r"[\d.]{1,9}")
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


@dataclass(slots=True)
class Record:
    """A row. If it could not be parsed, `fault` says why and `fields` holds its text."""

    line: int
    fields: dict[str, Any]
    fault: str | None = None

    @classmethod
    def broken(cls, line: int, text: str, fault: str) -> "Record":
        return cls(line, {_BARE: text}, fault)


def as_text(value: Any) -> str | None:
    """A value as a field of a table."""
    if value is None or isinstance(value, str):
        return value
    return _compact(value) if isinstance(value, bool | list | dict) else str(value)


def check_depth(tree: Any) -> None:
    level = [tree]
    for _ in range(limits.DEPTH + 1):
        nested = [node for node in level if isinstance(node, list | dict)]
        if not nested:
            return
        level = [v for node in nested for v in (node.values() if isinstance(node, dict) else node)]
    raise FastchainError(limits.TOO_DEEP)


def _is_index(items: list) -> bool:
    """Whether a list is of rising numbers, too many to be the rows of a grid."""
    are_numbers = len(items) > 9 and all(isinstance(item, int) for item in items)
    return are_numbers and all(a < b for a, b in pairwise(items))


def _resembles(value: Any) -> bool:
    if isinstance(value, list):
        if not 8 <= len(value) <= 90 or _is_index(value):
            return False
        value = _compact(value).replace("null", "0").replace('""', "0")
    return isinstance(value, str | int) and resembles_puzzle(str(value))


def _has_puzzles(node: Any) -> bool:
    """Whether a value is a puzzle, or has one at any depth."""
    if isinstance(node, dict):
        inside = any(map(_has_puzzles, node.values()))
        return inside or _is_split_puzzle(flattened(node).values()) or bool(_by_columns(node))
    return (isinstance(node, list) and any(map(_has_puzzles, node))) or _resembles(node)


def _is_puzzle(value: Any) -> bool:
    """Whether a value was meant as one puzzle: as text, as cells, or as rows of cells."""
    return _resembles(value) and not (isinstance(value, list) and any(map(_has_puzzles, value)))


def _is_unsolved(value: Any) -> bool:
    return _is_puzzle(value) and bool(re.search(r'[.0]|null|""', _compact(value)))


def _is_row(value: Any) -> bool:
    """Whether a value is a list of the fields of one record, as a table's row is."""
    if not isinstance(value, list) or len(value) < 2 or _is_puzzle(value):
        return False
    return sum(map(_is_unsolved, value)) == 1 and not any(isinstance(v, dict) for v in value)


def _is_split_puzzle(values: Iterable[Any]) -> bool:
    """Whether there is a field for each cell, each third of a row, or each row."""
    plain = (str(value) for value in values if isinstance(value, str | int))
    sizes = [len(text) for text in plain if _CELLS.fullmatch(text)]
    return any(size * sizes.count(size) >= 81 for size in (1, 3, 9))


def _has_split_puzzles(columns: list[list]) -> bool:
    """Whether most rows across the columns are lawful grids. By chance, a few may be."""
    if len(columns) > limits.COLUMNS or not _is_split_puzzle(c[0] for c in columns if c):
        return False
    found = candidates([Column.of(map(as_text, values), values) for values in columns])
    return any(2 * candidate.open.sum() > len(columns[0]) for candidate in found)


def _by_columns(node: dict) -> list[dict] | None:
    """The records of a table that is stored column by column, if a mapping is one."""
    columns = [list(v.values()) if isinstance(v, dict) else v for v in node.values()]
    if len(columns) < 2 or not all(isinstance(column, list) for column in columns):
        return None
    shapes = {tuple(v) if isinstance(v, dict) else len(v) for v in node.values()}
    if len(shapes) > 1:
        return None
    sample = [column[:SAMPLE_ROWS] for column in columns]
    if sum(any(map(_is_unsolved, c)) for c in sample) != 1 and not _has_split_puzzles(sample):
        return None
    return [dict(zip(node, fields, strict=True)) for fields in zip(*columns, strict=True)]


def flattened(value: Any, prefix: str = "") -> dict[str, Any]:
    """A record's fields, with nested keys joined by dots."""
    if _is_row(value):
        return {f"column_{number}": field for number, field in enumerate(value, 1)}
    if not isinstance(value, dict):
        return {_BARE: value}
    fields: dict[str, Any] = {}
    for key, inner in value.items():
        if isinstance(inner, dict) and inner:
            fields |= flattened(inner, f"{prefix}{key}.")
        else:
            fields[prefix + key] = inner
    return fields


def is_record(value: Any) -> bool:
    """Whether a value holds a puzzle, and no list of further ones."""
    values = flattened(value).values()
    lists = (inner for inner in values if isinstance(inner, list) and not _is_puzzle(inner))
    has_puzzle = any(map(_is_puzzle, values)) or _is_split_puzzle(values)
    return has_puzzle and not any(map(_has_puzzles, lists))


def _is_keyed(node: dict) -> bool:
    """Whether a mapping is from names to records, rather than one record."""
    if any(map(names_puzzles, node)) or len(node) < 2:
        return False
    values = node.values()
    if all(isinstance(value, dict) for value in values):
        return sum(map(is_record, values)) > 1
    return len(node) > 2 and all(map(_is_puzzle, values))


def collections(node: Any, path: str = "") -> Iterator[tuple[str, list]]:
    """Each list of records in a tree, with its path. Faulty records stay among the others."""
    if isinstance(node, dict):
        if records := _by_columns(node):
            yield path, records
        elif _is_keyed(node):
            yield path, [{"key": key} | flattened(value) for key, value in node.items()]
        elif any(map(_is_puzzle, node.values())) and is_record(node):
            yield path, [node]
        else:
            for key, value in node.items():
                yield from collections(value, f"{path}.{key}" if path else key)
    elif _is_puzzle(node):
        yield path, [node]
    elif isinstance(node, list):
        nested = (item for item in node[:SAMPLE_ROWS] if not is_record(item))
        if any(map(is_record, node)) and not any(map(_has_puzzles, nested)):
            yield path, node
        else:
            for item in node:
                yield from collections(item, path)


def read_tree(tree: Any, column: str | None) -> Source:
    """The records of a whole document, numbered from 1. `group` tells several lists apart."""
    check_depth(tree)
    found = list(collections(tree))
    found = [(path, items) for path, items in found if "solution" not in path.lower()] or found
    grouped = len({path for path, _ in found}) > 1
    rows = (
        {"group": path} | flattened(item) if grouped else flattened(item)
        for path, items in found
        for item in items
    )
    records = [Record(number, fields) for number, fields in enumerate(rows, 1)]
    if tree == []:
        return Source([], iter(()))
    source = read_records(records, [records], column)
    source.rows = len(records)
    return source


def _column(records: Sequence[Record], key: str) -> Column:
    values = [None if record.fault else record.fields.get(key) for record in records]
    return Column.of(map(as_text, values), values)


def read_records(
    known: Sequence[Record], batches: Iterable[Sequence[Record]], column: str | None
) -> Source:
    """Rows from records. The columns are the keys that the `known` records have."""
    sound = [record for record in known if not record.fault]
    keys = list(dict.fromkeys(key for record in sound for key in record.fields))
    names = distinct_names(keys)
    found = candidates([_column(sound[:SAMPLE_ROWS], key) for key in keys])
    puzzle_keys = keys[choose(found, names, column)]
    kept = {key: name for key, name in zip(keys, names, strict=True) if key != _BARE}
    blocks = (
        _block(batch[start : start + BLOCK_ROWS], puzzle_keys, kept)
        for batch in batches
        for start in range(0, len(batch), BLOCK_ROWS)
    )
    return Source(list(kept.values()), blocks)


def _block(records: Sequence[Record], puzzle_keys: list[str], kept: dict[str, str]) -> Block:
    columns = {key: _column(records, key) for key in {*kept, *puzzle_keys}}
    lines = np.array([record.line for record in records], np.int64)
    block = read_columns([columns[key] for key in puzzle_keys], lines)
    block.columns = {name: columns[key] for key, name in kept.items()}
    for row, record in enumerate(records):
        if record.fault:
            block.puzzles.faults[row], block.originals[row] = record.fault, record.fields[_BARE]
        elif not record.fields.keys() <= columns.keys():
            extra = {key: value for key, value in record.fields.items() if key not in columns}
            block.leftovers[row] = _compact(extra)
    return block
