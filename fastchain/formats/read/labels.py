"""The labels by which the rows of a file are grouped."""

from collections.abc import Iterable

from fastchain.errors import FastchainError, escaped
from fastchain.formats.blocks import Block
from fastchain.grading.grouping import COMPUTED

OWN = (*COMPUTED, "file")


def label_column(by: str, columns: Iterable[str], source: str) -> str:
    """The column that a user means: case aside, and without the names of what encloses it.

    An input's own column with a name of OWN is `input_band` and so on, as `grade` writes it.
    """
    names, word = list(dict.fromkeys(columns)), by.strip().lower()
    words = {word, *(own for own in OWN if word == f"input_{own}")}
    for meant in (
        [name for name in names if name == by],
        [name for name in names if name.lower() in words],
        [name for name in names if name.lower().rpartition(".")[2] in words],
    ):
        if len(meant) == 1:
            return meant[0]
        if meant:
            raise FastchainError(escaped(f"{source}: '{by}' could be {' or '.join(meant)}"))
    choices = ", ".join(dict.fromkeys([*OWN, *names[:30]]))
    raise FastchainError(escaped(f"{source} has no column '{by}'; group by one of {choices}"))


def block_labels(block: Block, column: str | None) -> list[str]:
    """A column's fields, which are empty in a source that lacks it; for None, the file's name."""
    if column in block.columns:
        return block.columns[column].texts()
    return [block.file if column is None else ""] * len(block)
