"""What `stats` and `coverage` share: they read every row, and name the faulty ones."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fastchain.cli import inputs, options
from fastchain.machine.saying import say

if TYPE_CHECKING:
    from fastchain.formats.blocks import Block
    from fastchain.sudoku.puzzles import Puzzles

_MOST_FAULTS = 100


def configure(parser: argparse.ArgumentParser, **forms: str) -> None:
    inputs.add_inputs(parser)
    options.add_output(
        parser,
        json="JSON instead of tables",
        html="one self-contained page of charts, with several inputs side by side",
        **forms,
    )
    options.add_ladder(parser)
    options.add_threads(parser)
    inputs.add_cluster(parser)


class Reader:
    """Reads the inputs one at a time, and reports the first few faulty rows."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        from fastchain.cli.output import check_not_input
        from fastchain.formats.read.hints import Hints
        from fastchain.formats.read.inputs import Inputs
        from fastchain.formats.read.splitting import SPLIT
        from fastchain.scales.plan import load_kernels

        check_not_input(arguments.output, arguments.inputs)
        self._hints = Hints(arguments.column, arguments.encoding)
        Inputs(arguments.inputs, self._hints)  # a missing file is named before any work is done
        load_kernels(options.ladder(arguments), others=[SPLIT])
        self.faults = 0

    def blocks(self, given: str, rows: int | None = None) -> Iterator[tuple["Puzzles", "Block"]]:
        import numpy as np

        from fastchain.formats.read.inputs import read_blocks

        for block in read_blocks([given], self._hints):
            for start in range(0, len(block), rows or len(block)):
                part = block.take(np.arange(len(block))[start : start + rows]) if rows else block
                yield part.puzzles, part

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
