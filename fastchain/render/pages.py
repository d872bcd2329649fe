"""Self-contained HTML pages: a solve path, statistics, coverage, and a book of puzzles."""

from collections.abc import Sequence
from pathlib import Path as File
from typing import Any, NamedTuple

from fastchain.analysis.coverage import Coverage
from fastchain.analysis.stats import Stats
from fastchain.errors import FastchainError
from fastchain.render import charts, figures
from fastchain.render.names import rating_name, title_of
from fastchain.render.pictures import picture
from fastchain.render.stats_text import band_rows
from fastchain.render.step_text import describe, joined, verdict
from fastchain.scales.path import Path
from fastchain.sudoku.geometry import bit_list
from fastchain.sudoku.notation import parse_position
from fastchain.system.resources import require
from fastchain.version import __version__

MOST_PUZZLES, _MOST_PER_PAGE, _ANSWERS_PER_PAGE = 10_000, 12, 12
# In millimetres: the room for grids on a book's sheet, a caption's height, and the least gap.
_WIDTH, _HEIGHT, _CAPTION, _GAP = 180, 226, 7, 8


def render(template: str, **values: Any) -> str:
    """Fill in a template. Every value is escaped, but for pictures that the template marks safe."""
    jinja = require("jinja2", "an HTML page", "jinja2 matplotlib")
    environment = jinja.Environment(
        loader=jinja.FileSystemLoader(File(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": figures.percent,
        "printable": figures.printable,
        "rating": rating_name,
    }
    return str(environment.get_template(template).render(version=__version__, **values))


def path_page(path: Path, notation: str = "nice-loop") -> str:
    frames = []
    for number, step in enumerate(joined(path.steps), 1):
        explanation, title = describe(step, notation), title_of(step.technique)
        drawn = picture(step.position, (step, explanation), title)
        words = {"number": number, "title": title, "explanation": explanation}
        frames.append({"step": step, "picture": drawn, **words})
    end = picture(path.end, None, "The end of the path")
    return render("path.html", path=path, verdict=verdict(path, True), frames=frames, end=end)


def _survey_page(
    template: str, collections: dict[str, Any], stats: Stats, groups: dict[str, Any]
) -> str:
    def drawn(name: str) -> tuple[str, str]:
        """Return a chart as SVG, and the sentence to show if that is empty."""
        shown = (name == "bands" and groups) or collections
        return charts.draw(name, shown).decode(), charts.why_empty(name).capitalize() + "."

    return render(
        template,
        collections=collections,
        stats=stats,
        drawn=drawn,
        facts={label: each.facts() for label, each in collections.items()},
        bands=stats.band_names,
        band_rows=list(band_rows(charts.stats_of(groups), stats.band_names)),
    )


def stats_page(collections: dict[str, Stats], total: Stats, groups: dict[str, Stats]) -> str:
    """Write a page with the collections side by side, and all `groups` set against the bands."""
    return _survey_page("stats.html", collections, total, groups)


def coverage_page(
    collections: dict[str, Coverage], total: Coverage, groups: dict[str, Coverage]
) -> str:
    return _survey_page("coverage.html", collections, total.stats, groups)


class Entry(NamedTuple):
    """One puzzle of a book. `puzzle` has 81 or 729 characters; `caption` may have two lines."""

    puzzle: str
    solution: str
    caption: str


class _Sheets(NamedTuple):
    per_page: int
    columns: int
    side: int  # of a grid, in millimetres


def sheets_of(per_page: int) -> _Sheets:
    """Choose the layout with the largest grids. Raise FastchainError for a bad `per_page`."""
    if not 1 <= per_page <= _MOST_PER_PAGE:
        raise FastchainError(f"--per-page must be from 1 to {_MOST_PER_PAGE}, not {per_page}")

    def side(columns: int) -> int:
        rows = -(-per_page // columns)
        return min((_WIDTH + _GAP) // columns, (_HEIGHT + _GAP) // rows - _CAPTION) - _GAP

    columns = max(range(1, per_page + 1), key=side)
    return _Sheets(per_page, columns, side(columns))


def _cells(entry: Entry) -> list[tuple[str, bool]]:
    """Return each cell's digits, with True for a placed digit and False for pencil marks."""
    if len(entry.puzzle) == 81:
        return [(symbol.strip("."), symbol != ".") for symbol in entry.puzzle]
    position = parse_position(entry.puzzle)
    return [
        ("".join(str(digit + 1) for digit in bit_list(mask)), bool(position.placed >> cell & 1))
        for cell, mask in enumerate(position.marks)
    ]


def book_page(entries: Sequence[Entry], title: str, sheets: _Sheets) -> str:
    puzzles = [
        {"number": number, "cells": _cells(entry), **entry._asdict()}
        for number, entry in enumerate(entries, 1)
    ]
    parts = [("", sheets), ("Answers", sheets_of(_ANSWERS_PER_PAGE))]
    return render("book.html", title=title, puzzles=puzzles, parts=parts)
