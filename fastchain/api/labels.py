"""Cuts puzzles into blocks, and gives each row the label by which `by` groups it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from fastchain.analysis.groups import COMPUTED, Labels
from fastchain.engine.results import Results
from fastchain.errors import FastchainError, escaped
from fastchain.io.blocks import Block, unguarded
from fastchain.io.read.in_memory import as_puzzles
from fastchain.scales.bands import label_key
from fastchain.sudoku.puzzles import Puzzles

_BLOCK = 1 << 14
By = str | Iterable[Any] | None

OWN = (*COMPUTED, "file")


def label_column(by: str, columns: Iterable[str], source: str, own: Sequence[str] = OWN) -> str:
    """Return the column that a user means, case and parents aside, or raise FastchainError.

    An input's own column with a name of OWN is `input_band` and so on, as `grade` writes it. `own`
    are the further names that the error offers.
    """
    names, word = list(dict.fromkeys(columns)), by.strip().lower()
    words = {word, *(name for name in OWN if word == f"input_{name}")}
    for meant in (
        [name for name in names if name == by],
        [name for name in names if name.lower() in words],
        [name for name in names if name.lower().rpartition(".")[2] in words],
    ):
        if len(meant) == 1:
            return meant[0]
        if meant:
            raise FastchainError(escaped(f"{source}: '{by}' could be {' or '.join(meant)}"))
    choices = ", ".join(dict.fromkeys([*own, *names[:30]]))
    advice = f"; {'group by' if own else 'give'} one of {choices}" if choices else ""
    raise FastchainError(escaped(f"{source} has no column '{by}'{advice}"))


def block_labels(block: Block, column: str | None) -> list[str]:
    """Return a column's fields, or blanks if the block lacks it. None means the file's name."""
    if column in block.columns:
        return block.columns[column].texts()
    return [block.file if column is None else ""] * len(block)


def mislabelled(block: Block, results: Results, column: str) -> np.ndarray:
    """Return a mask of the rows whose band differs from a column. Having none counts as ""."""
    bands = {label_key(name): number for number, name in enumerate(results.scale.bands.names)}
    bands[""], labels = -1, block_labels(block, column)
    numbers = {label: bands.get(label_key(unguarded(label)), -2) for label in set(labels)}
    return results.band_numbers != np.fromiter(map(numbers.__getitem__, labels), np.intp)


def in_blocks(puzzles: Any, candidates: Any = None) -> Iterable[Puzzles]:
    """Cut what `grade` accepts into pieces, so that an iterator of any length fits in memory."""
    is_lazy = isinstance(puzzles, Iterator) and not hasattr(puzzles, "__arrow_c_stream__")
    if candidates is None and is_lazy:
        return map(as_puzzles, iter(lambda: list(islice(puzzles, _BLOCK)), []))
    whole = as_puzzles(puzzles, candidates)
    starts = range(0, len(whole), _BLOCK)
    return (whole.take(np.arange(start, min(start + _BLOCK, len(whole)))) for start in starts)


def _text(label: Any) -> str:
    label = label.as_py() if hasattr(label, "as_py") else label  # from Arrow
    try:
        return "" if label is None or label != label else str(label)
    except TypeError:  # pandas' missing value has no truth
        return ""


def labelled_blocks(puzzles: Any, candidates: Any, by: By) -> Iterator[tuple[Puzzles, Labels]]:
    """Yield blocks with labels. `by` is in OWN, a column of a file from `read`, or a label each."""
    if by is None or (isinstance(by, str) and by in COMPUTED):
        yield from ((block, by) for block in in_blocks(puzzles, candidates))
        return
    if isinstance(by, str):
        if not hasattr(puzzles, "texts_of"):
            raise FastchainError(
                f"by='{by}' needs a file from fastchain.read; or give clues, band, or a label each"
            )
        by = puzzles.texts_of(by)
    if not isinstance(by, Iterable):
        raise FastchainError(f"by must be a name or a label for each puzzle, not {by!r}")
    labels = map(_text, by)
    for block in in_blocks(puzzles, candidates):
        if len(taken := list(islice(labels, len(block)))) < len(block):
            raise FastchainError("by has fewer labels than there are puzzles")
        yield block, taken
    if next(labels, None) is not None:
        raise FastchainError("by has more labels than there are puzzles")
