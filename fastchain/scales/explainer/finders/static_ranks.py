"""The ranks of static cycles and chains.

A step is identified by its rank, from which it can be traced again. The lowest rank wins:

    | rating | complexity | link set | start | which: a cycle's number, FROM_ON or FROM_OFF |
"""

from fastchain.jit.decorators import inline
from fastchain.jit.layout import U8, table
from fastchain.scales.explainer.finders.graph import length_extra
from fastchain.scales.explainer.layouts import (
    CHAIN,
    CYCLE,
    STATIC_RATINGS,
    X_CHAIN,
    X_CYCLE,
    Y_CYCLE,
)

FROM_ON, FROM_OFF = 0xFFFE, 0xFFFF
_NO_KIND = 5
_RATING = table(U8, [*STATIC_RATINGS, 0])
CYCLE_KIND = table(U8, [X_CYCLE, Y_CYCLE, CYCLE])  # [link set]
CHAIN_KIND = table(U8, [X_CHAIN, _NO_KIND, CHAIN])


@inline
def least_rank(kind: int, complexity: int, link_set: int) -> int:
    """Return the lowest rank that a step of this kind, complexity and link set can have."""
    return (_RATING[kind] + length_extra(complexity) << 12 | complexity) << 28 | link_set << 26


@inline
def literal_count(rank: int) -> int:
    return rank >> 28 & 0xFFF


@inline
def rank_parts(rank: int) -> tuple[int, int, int]:
    """Return a rank's link set, start and `which`."""
    return rank >> 26 & 3, rank >> 16 & 0x3FF, rank & 0xFFFF


@inline
def is_cycle(rank: int) -> bool:
    return rank_parts(rank)[2] < FROM_ON


@inline
def kind_of(rank: int) -> int:
    return (CYCLE_KIND if is_cycle(rank) else CHAIN_KIND)[rank_parts(rank)[0]]
