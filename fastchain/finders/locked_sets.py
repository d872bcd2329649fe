"""The search behind subsets and basic fish: k of nine masks that have k bits between them.

It runs on up to 32 matrices at once, one in each lane: all the houses, or all the digits by rows
and by columns. Trying every choice in every lane is three times as fast as pruning lane by lane.
"""

from itertools import combinations

from fastchain.core.geometry import HOUSE_MASKS
from fastchain.core.jit import inline, kernel
from fastchain.core.layout import U8, U16, U32, View, array, record, table
from fastchain.core.vectors import element, members, sizes, spread, where, which
from fastchain.core.views import local

MATRICES = array(HOUSE_MASKS, 9)  # [item], with a lane for each matrix
MATRIX_CELLS = array(U16, 9, 32)  # the same memory, as [item][lane]
LOCKED_SETS = array(record(lane=U8, items=U16, bits=U16), 32 * 126)

_CHOICES = [list(combinations(range(9), size)) for size in range(5)]
_CHOICE_COUNT = table(U8, [len(choices) for choices in _CHOICES])
# [size][index]: four items, of which the first is repeated in a smaller choice
_CHOSEN = table(
    U8, [[(*c, *c, 0, 0, 0, 0)[:4] for c in (choices * 126)[:126]] for choices in _CHOICES]
)
_HIT = record(lanes=U32, choice=U8)


@kernel
def locked_sets(masks: View, size: int, sets: View) -> int:
    """List each choice of `size` (2 to 4) masks, none a single bit, with `size` bits in all.

    Only those count whose bits some other mask has too, so that something can go.
    Returns how many were written to `sets`.
    """
    usable, none = local(MATRICES), spread(masks[0], 0)
    for item in range(9):
        usable[item] = masks[item] | ~where(masks[item] & (masks[item] - spread(none, 1)))
    hits, listed = local(_HIT, 127), 0
    for index in range(_CHOICE_COUNT[size]):
        chosen = _CHOSEN[size][index]
        bits = usable[chosen[0]] | usable[chosen[1]] | usable[chosen[2]] | usable[chosen[3]]
        lanes = ~which(sizes(bits) ^ spread(none, size)) & 0xFFFFFFFF
        hits[listed].lanes, hits[listed].choice = lanes, index
        listed += lanes != 0
    found = 0
    for index in range(listed):
        chosen = _CHOSEN[size][hits[index].choice]
        items = 1 << chosen[0] | 1 << chosen[1] | 1 << chosen[2] | 1 << chosen[3]
        bits = masks[chosen[0]] | masks[chosen[1]] | masks[chosen[2]] | masks[chosen[3]]
        others = none
        for item in members(0x1FF ^ items):
            others |= masks[item]
        for lane in members(hits[index].lanes & which(bits & others)):
            sets[found].lane, sets[found].items, sets[found].bits = lane, items, element(bits, lane)
            found += 1
    return found


@inline
def union(masks: View, items: int) -> int:
    """The bits that some of nine plain masks have between them."""
    bits = 0
    for item in members(items):
        bits |= masks[item]
    return bits
