"""What `stats` and `coverage` share over files: reading with labels, and writing the report."""

import json
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastchain.analysis.groups import Labels
from fastchain.analysis.weights import MINIMAL, Weights
from fastchain.api.labels import OWN, block_labels, label_column
from fastchain.api.pipeline import Pace, map_blocks, place_of
from fastchain.api.weights import as_weights, weight_column
from fastchain.engine.ordered_map import Pool
from fastchain.engine.tasks import Task
from fastchain.errors import FastchainError
from fastchain.io.blocks import Block
from fastchain.io.read.inputs import Inputs
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.text_records import SPLIT
from fastchain.io.write.formats import form_of
from fastchain.io.write.outputs import check_not_input, write_output
from fastchain.io.write.text_rows import PRINT_ROWS
from fastchain.scales.plan import load_kernels
from fastchain.scales.scale import Driven
from fastchain.system.messages import say

_MOST_FAULTS = 100  # that are named one by one
_MOST_COMPARED = 12  # groups that a chart can show side by side


class LabelledInputs:
    """Reads some inputs one at a time, labels and weighs their rows, and names the faulty ones."""

    def __init__(
        self, inputs: Sequence[str], options: ReadOptions, by: str | None, weights: str | None
    ) -> None:
        """Raise an error for a missing file, before any work is done."""
        self._options, self._by, self._column, self._faults = options, by, "", 0
        self._weights, self._weight_column = weights, ""
        self._listed = Inputs(inputs, options).inputs

    def prepare(self, scales: Sequence[Driven], prints_rows: bool) -> None:
        """Load the kernels in one wait, and check that the later files have the named columns."""
        load_kernels(*scales, others=[SPLIT, PRINT_ROWS] if prints_rows else [SPLIT])
        quiet = self._options._replace(notify=lambda _: None)
        for later in self._listed[1:]:
            if later.size is not None:
                self._find_columns(Inputs([later.given], quiet))

    def _find_columns(self, one: Inputs) -> tuple[str, str]:
        """Return the columns of labels and of weights, each "" if none is needed."""
        by, weights = None if self._by in OWN else self._by, self._weights
        weights = None if weights == MINIMAL else weights
        if by is None and weights is None:
            return "", ""
        names = [name for source in one.survey() for name in source.columns]
        return (
            "" if by is None else label_column(by, names, one.inputs[0].name),
            "" if weights is None else weight_column(weights, names, one.inputs[0].name),
        )

    def blocks(self, given: str) -> Iterator[Block]:
        """Yield the blocks of one input, to which `labels` then applies."""
        one = Inputs([given], self._options)
        self._column, self._weight_column = self._find_columns(one)
        yield from one.blocks()

    def labels(self, block: Block) -> Labels:
        if self._column or self._by == "file":
            return block_labels(block, self._column or None)
        return self._by

    def weights(self, block: Block) -> Weights:
        if not self._weight_column:
            return self._weights
        texts = block_labels(block, self._weight_column)
        return as_weights(texts, block.puzzles, partial(place_of, block))

    def map(
        self, start: Callable[[Any], Task], blocks: Iterable[Block], pool: Pool, pace: Pace
    ) -> Generator[tuple[Any, Block], None, None]:
        """Map blocks with their labels and weights, and name the `faults` of each result."""
        for result, block in map_blocks(
            start,
            blocks,
            pool,
            pace,
            lambda own: (own.puzzles, self.labels(own), self.weights(own)),
        ):
            yield result, block
            for row, fault in result.faults.items():
                self._faults += 1
                if self._faults <= _MOST_FAULTS:
                    say(f"{place_of(block, row)}: {fault}")

    def finish(self) -> None:
        if self._faults > _MOST_FAULTS:
            say(f"and {self._faults - _MOST_FAULTS:,} more faulty rows; grade lists all")


@dataclass
class Report:
    """Where and how the counts are written. Nothing is, without an output, a form or a chart.

    `form` is text, json, csv, html, svg or pdf. An `output` of None or "-" is standard output.
    """

    command: str
    inputs: Sequence[str]
    output: str | None
    form: str | None
    chart: str | None
    by: str | None
    shows_all: bool  # whether the text has every detail

    def __post_init__(self) -> None:
        if self.output and not self.form:
            self.form = form_of(self.output, ("json", "csv", "html", "svg", "pdf"))
        check_not_input(self.output, self.inputs)
        if self.chart and self.form in ("json", "csv", "html"):
            raise FastchainError("--chart gives one chart alone, as --svg or --pdf")
        if self.form == "pdf" and self.output in (None, "-") and sys.stdout and sys.stdout.isatty():
            raise FastchainError("a terminal cannot show PDF: give -o FILE")

    def write(self, parts: dict[str, Any], total: Any, finish: Callable[[Any], Any]) -> Any:
        """Write and return the Stats or Coverage of all inputs. `parts` has those of each.

        `finish` makes counts ready to be shown.
        """
        total = finish(total)
        if not (self.form or self.chart):
            return total
        content: str | bytes
        if self.chart or self.form in ("html", "svg", "pdf"):
            ready = {name: finish(own) if len(parts) > 1 else total for name, own in parts.items()}
            content = self._drawn(ready, total)
        elif self.form == "json":
            content = json.dumps(total.to_dict(), indent=2)
        elif self.form == "csv":
            from fastchain.render.side_tables import tidy_csv

            content = tidy_csv(total.tidy())
        else:
            from fastchain.render.coverage_text import coverage_text
            from fastchain.render.stats_text import stats_text

            text: Any = stats_text if self.command == "stats" else coverage_text
            content = text(total, self.by, self.shows_all)
        write_output(self.output, content, self.inputs)
        return total

    def _drawn(self, parts: dict[str, Any], total: Any) -> bytes:
        from fastchain.render import charts, pages
        from fastchain.render.stats_text import group_name

        groups = {f"{self.by} {group_name(k)}": part for k, part in (total.groups or {}).items()}
        asked = (name for name in ("overlap", "greedy") if getattr(total, name, None) is not None)
        name = self.chart or next(asked, "ratings" if self.command == "stats" else "cumulative")
        compared = groups if 0 < len(groups) <= _MOST_COMPARED else parts
        if len(groups) > _MOST_COMPARED and (self.form == "html" or name != "bands"):
            say(f"only the chart of bands shows more than {_MOST_COMPARED} groups side by side")
        if self.form == "html":
            page: Any = pages.stats_page if self.command == "stats" else pages.coverage_page
            return str(page(compared, total, groups)).encode(errors="replace")
        if name == "bands" and groups:
            compared = groups
        if not (drawn := charts.draw(name, compared, "pdf" if self.form == "pdf" else "svg")):
            raise FastchainError(f"the chart '{name}' would be empty: {charts.why_empty(name)}")
        return drawn
