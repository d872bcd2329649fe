"""Results in memory as one Arrow table, with the columns that the commands write."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fastchain.api.read import PuzzleFile
from fastchain.engine.results import Results
from fastchain.io.blocks import BLOCK_ROWS, Block, Source
from fastchain.io.write.tables import arrow_table
from fastchain.render.result_tables import ResultTable, Rows
from fastchain.scales.searches.table import ExtraColumn


def _numbered(results: Results) -> Iterator[Rows]:
    """Yield blocks of rows that came from no file. Their lines count from 1."""
    originals = results.puzzles.originals
    for start in range(0, len(results), BLOCK_ROWS):
        rows = np.arange(start, min(start + BLOCK_ROWS, len(results)))
        own = results.take(rows)
        written: Any = {row: originals.get(start + row) for row in own.puzzles.faults}
        yield Rows(Block(own.puzzles, rows + 1, originals=written), own)


def result_table(
    results: Results, also: Sequence[ExtraColumn] = (), counts: bool = False, solution: bool = False
) -> Any:
    sources, rows = list[Source](), _numbered(results)
    if isinstance(results.puzzles, PuzzleFile):
        sources, blocks = results.puzzles.sources, results.puzzles.blocks
        rows = (Rows(block, results.take(np.arange(at.start, at.stop))) for block, at in blocks)
    return arrow_table(ResultTable(results.scale, sources, counts, solution, also=also), rows)
