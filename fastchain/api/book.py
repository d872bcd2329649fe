"""`book`: pages to print, with an answer key."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np

from fastchain.api.grade import Grades
from fastchain.api.pipeline import Pace, map_blocks, place_of, takes_paths
from fastchain.engine.engine import Engine
from fastchain.engine.morphs import canonical_forms
from fastchain.errors import FastchainError, naming
from fastchain.io.blocks import Block
from fastchain.io.read.inputs import Inputs
from fastchain.io.read.options import ReadOptions
from fastchain.io.read.text_records import SPLIT
from fastchain.io.write.outputs import check_not_input, write_output
from fastchain.io.write.text_rows import PRINT_ROWS
from fastchain.io.write.writers import Template
from fastchain.render.pages import MOST_PUZZLES, Entry, book_page, sheets_of
from fastchain.render.result_tables import ResultTable, Rows
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.lookup import LadderSource, load
from fastchain.scales.plan import load_kernels
from fastchain.system.messages import say


def _whole(reader: Inputs) -> list[Block]:
    """Return all the blocks of the inputs. Raise FastchainError once they have too many rows."""
    blocks = []
    for block in reader.blocks():
        blocks.append(block)
        if sum(map(len, blocks)) > MOST_PUZZLES:
            advice = "choose some with grade --limit"
            raise FastchainError(f"a book holds {MOST_PUZZLES:,} puzzles at most; {advice}")
    return blocks


@takes_paths
def write_book(
    inputs: Sequence[str],
    ladder: LadderSource = "standard",
    *,
    output: str | None = None,
    title: str = "Sudoku",
    caption: str | None = None,
    per_page: int = 4,
    sort: bool = False,
    column: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    **options: Unpack[LadderOptions],
) -> int:
    """Write the page that `fastchain book` does, and return the number of faulty rows left out."""
    scale, sheets = load(ladder, **options), sheets_of(per_page)
    check_not_input(output, inputs)
    reader = Inputs(inputs, ReadOptions(column, encoding))
    load_kernels(scale, others=[SPLIT, PRINT_ROWS])
    table = ResultTable(scale, reader.survey() if caption else [])
    with naming("--caption"):
        template = Template(table, caption or "", table.possible_names)
    blocks = _whole(reader)
    counted = not {*template.names}.isdisjoint(scale.names)
    engine, keyed, faults = Engine(scale, threads, table.extras(template.names), counted), [], 0
    for results, block in map_blocks(engine.job, blocks, engine.pool(), Pace.fixed()):
        for row, fault in results.faults().items():
            say(f"{place_of(block, row)}: {fault}; left out")
            faults += 1
        grades, solved, bands = Grades(results), results.solved, results.band_numbers
        within = np.nan_to_num(grades.effort if "effort" in scale.scores else grades.rating)
        forms = canonical_forms(block.puzzles) if "canonical" in template.names else None
        rows = Rows(block, results, forms)
        for row in np.flatnonzero(~results.faulty).tolist():
            text = grades.band[row] or "unrated"
            if caption is not None:
                text = str(template.encode(rows.take(np.array([row]))), "utf-8")[:-1]
            key = (not solved[row], bands[row], within[row])
            keyed.append((key, Entry(grades.puzzle[row], grades.solution[row], text)))
    if not keyed:
        raise FastchainError("there is no valid puzzle to print")
    if sort:
        keyed.sort(key=lambda pair: pair[0])
    write_output(output, book_page([entry for _, entry in keyed], title, sheets), inputs)
    return faults
