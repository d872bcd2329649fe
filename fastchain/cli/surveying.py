"""What `stats` and `coverage` share: they read every row, name the faulty ones, and report."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from fastchain.cli import inputs, options
from fastchain.errors import FastchainError
from fastchain.machine.saying import say

if TYPE_CHECKING:
    from fastchain.formats.blocks import Block
    from fastchain.formats.read.inputs import Inputs
    from fastchain.grading.grouping import Labels
    from fastchain.scales.scale import Scale
    from fastchain.sudoku.puzzles import Puzzles

_MOST_FAULTS = 100
_MOST_COMPARED = 12  # groups that a chart can show side by side


def configure(parser: argparse.ArgumentParser, charts: Sequence[str]) -> None:
    inputs.add_inputs(parser)
    group = options.add_output(
        parser,
        json="JSON instead of tables",
        csv="one tidy table, with a row for each count",
        html="one self-contained page of charts, with several inputs or groups side by side",
        svg="one chart, as SVG",
        pdf="one chart, as PDF",
    )
    group.add_argument(
        "--chart",
        choices=charts,
        metavar="NAME",
        help=f"which chart: {', '.join(charts)} (default: the first)",
    )
    group.add_argument(
        "--by", metavar="NAME", help="also count by clues, band, file or a column of the input"
    )
    parser.set_defaults(charts=charts)
    options.add_ladder(parser)
    options.add_threads(parser)
    inputs.add_cluster(parser)


class Reader:
    """Reads the inputs one at a time, and reports the first few faulty rows."""

    def __init__(
        self, a: argparse.Namespace, scales: Sequence["Scale"], writes_rows: bool = False
    ) -> None:
        from fastchain.cli.output import check_not_input
        from fastchain.formats.read.hints import Hints
        from fastchain.formats.read.inputs import Inputs
        from fastchain.formats.read.labels import OWN
        from fastchain.formats.read.splitting import SPLIT
        from fastchain.formats.write.rendering import PRINT_ROWS
        from fastchain.scales.plan import load_kernels

        check_not_input(a.output, a.inputs)
        if a.chart and (a.json or a.csv or a.html):
            raise FastchainError("--chart gives one chart alone, as --svg or --pdf")
        if a.pdf and a.output in (None, "-") and sys.stdout and sys.stdout.isatty():
            raise FastchainError("a terminal cannot show PDF: give -o FILE")
        self._hints, self._by = Hints(a.column, a.encoding), a.by
        self._is_by_column = a.by not in (None, *OWN)
        listed = Inputs(a.inputs, self._hints).inputs  # a missing file is named before any work
        load_kernels(*scales, others=[SPLIT, *[PRINT_ROWS] * (writes_rows or a.csv)])
        for later in listed[1:] if self._is_by_column else ():
            if later.size is not None:
                self._column(Inputs([later.given], self._hints._replace(notify=lambda _: None)))
        self.faults = 0

    def _column(self, one: "Inputs") -> str:
        from fastchain.formats.read.labels import label_column

        names = (name for source in one.survey() for name in source.columns)
        return label_column(self._by, names, one.inputs[0].name)

    def blocks(
        self, given: str, rows: int | None = None
    ) -> Iterator[tuple[tuple["Puzzles", "Labels"], "Block"]]:
        import numpy as np

        from fastchain.formats.read.inputs import Inputs
        from fastchain.formats.read.labels import block_labels

        one = Inputs([given], self._hints)
        column = self._column(one) if self._is_by_column else None
        is_read = self._is_by_column or self._by == "file"
        for block in one.blocks():
            for start in range(0, len(block), rows or len(block)):
                part = block.take(np.arange(len(block))[start : start + rows]) if rows else block
                yield (part.puzzles, block_labels(part, column) if is_read else self._by), part

    def complain(self, block: "Block", faults: dict[int, str]) -> None:
        for row, note in faults.items():
            self.faults += 1
            if self.faults <= _MOST_FAULTS:
                say(f"{block.file}, line {block.lines[row]}: {note}")

    def finish(self) -> int:
        """The exit status."""
        if self.faults > _MOST_FAULTS:
            more = self.faults - _MOST_FAULTS
            say(f"and {more:,} more faulty rows; grade lists all")
        return int(self.faults > 0)


def _drawn(a: argparse.Namespace, inputs: dict[str, Any], total: Any, page: str) -> bytes:
    from fastchain.report import charts, pages
    from fastchain.report.summaries import group_name

    groups = {f"{a.by} {group_name(label)}": part for label, part in (total.groups or {}).items()}
    name = a.chart or a.charts[0]
    compared = groups if 0 < len(groups) <= _MOST_COMPARED else inputs
    if len(groups) > _MOST_COMPARED and (a.html or name != "bands"):
        say(f"only the chart of bands shows more than {_MOST_COMPARED} groups side by side")
    if a.html:
        return str(getattr(pages, page)(compared, total, groups)).encode(errors="replace")
    drawn = charts.draw(name, (name == "bands" and groups) or compared, "pdf" if a.pdf else "svg")
    if not drawn:
        raise FastchainError(f"the chart '{name}' would be empty: {charts.why_empty(name)}")
    return drawn


def write_report(
    a: argparse.Namespace, inputs: dict[str, Any], total: Any, tables: Callable[..., str], page: str
) -> None:
    """`total` is the Stats or Coverage of all `inputs`, and `page` names a function of `pages`."""
    from fastchain.cli.output import opened_for_bytes
    from fastchain.formats.write.findings import tidy_csv

    if a.html or a.svg or a.pdf or a.chart:
        with opened_for_bytes(a.output, a.inputs) as write:
            write(_drawn(a, inputs, total, page))
    elif a.json:
        options.write_output(a, json.dumps(total.to_dict(), indent=2))
    else:
        options.write_output(a, tidy_csv(total.tidy()) if a.csv else tables(total, a.by))
