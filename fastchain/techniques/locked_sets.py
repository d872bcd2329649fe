"""The search behind subsets and basic fish: k of nine masks that have k bits between them."""

from fastchain.core.jit import inline, kernel
from fastchain.core.layout import U16, View, array
from fastchain.core.vectors import count, members

SETS = array(U16, 128)  # room for every choice of four from nine


@inline
def _above(items: int, item: int) -> int:
    return items & -2 << item


@kernel
def locked_sets(masks: View, items: int, size: int, sets: View) -> int:
    """List each choice of `size` (2 to 4) of the `items` whose masks have `size` bits in all.

    A choice is a set of indices into `masks`. Returns how many were written to `sets`.
    """
    found = 0
    for a in members(items):
        for b in members(_above(items, a)):
            two, pair = masks[a] | masks[b], 1 << a | 1 << b
            if size == 2 or count(two) > size:
                sets[found] = pair
                found += count(two) == size
                continue
            for c in members(_above(items, b)):
                three = two | masks[c]
                if size == 3 or count(three) > size:
                    sets[found] = pair | 1 << c
                    found += count(three) == size
                    continue
                for d in members(_above(items, c)):
                    sets[found] = pair | 1 << c | 1 << d
                    found += count(three | masks[d]) == size
    return found


@inline
def small_items(masks: View, size: int) -> tuple[int, int]:
    """Which of nine masks have from 2 to `size` bits, and how many masks are not empty."""
    items = live = 0
    for item in range(9):
        bits = count(masks[item])
        items |= ((bits >= 2) & (bits <= size)) << item
        live += bits != 0
    return items, live


@inline
def union(masks: View, items: int) -> int:
    bits = 0
    for item in members(items):
        bits |= masks[item]
    return bits
