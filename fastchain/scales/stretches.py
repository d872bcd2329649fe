"""Cuts the rounds of a path into stretches: runs of singles, and each other round by itself."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fastchain.proofs.board import Board
from fastchain.proofs.singles import Search, Singles, is_single
from fastchain.scales.ladder import Rung


def runs(rungs: Sequence[Rung]) -> Iterator[tuple[bool, list[int]]]:
    """For each stretch, whether it is of singles, and the indices of its rounds."""
    for are_singles, run in groupby(range(len(rungs)), lambda i: is_single(rungs[i].technique)):
        indices = list(run)
        yield from [(True, indices)] if are_singles else ((False, [index]) for index in indices)


def singles_of(board: Board, rungs: Sequence[Rung], run: list[int]) -> Singles:
    own = rungs[run[0] : run[-1] + 1]
    return Singles(board, [Search(r.technique, r.bound, r.rating / 10) for r in own], run[0] + 1)
