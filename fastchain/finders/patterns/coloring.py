"""Simple Colors and Multi-Colors: the clusters of one digit's conjugate pairs."""

from fastchain.finders.patterns.clusters import COLORS, PARTNERS, conjugate_pairs, paint
from fastchain.finders.reporting import conclude, eliminate, finder
from fastchain.finders.templates import promising_digits
from fastchain.machine.layout import View
from fastchain.machine.vectors import members
from fastchain.machine.views import local

TRAP, WRAP = 1, 2


@finder
def simple_colors(position: View, found: View, bound: int) -> None:
    """Color a cluster of one digit's conjugate pairs in two colors, opposite across each pair.

    One color is true throughout and the other false. A candidate outside the cluster that sees
    both colors goes (a trap). A color with two cells in one house is the false one (a wrap).

    Pattern: `digits` is the digit; `cells` and `others` are the two colors. `variant` is 1 for a
    trap, and 2 for a wrap, where `cells` is the false color.
    """
    partners, colors = local(PARTNERS), local(COLORS)
    for digit in members(promising_digits(position, found)):
        for index in range(paint(conjugate_pairs(position, digit, partners), partners, colors)):
            color, opposite = colors[index], colors[index ^ 1]
            if index & 1:
                outside = ~(color.cells | opposite.cells)
                eliminate(position, found, digit, color.sees & opposite.sees & outside)
                conclude(found, 1 << digit, opposite.cells, color.cells, 0, 0, TRAP)
            if color.cells & color.sees:
                eliminate(position, found, digit, color.cells)
                conclude(found, 1 << digit, color.cells, opposite.cells, 0, 0, WRAP)


@finder
def multi_colors(position: View, found: View, bound: int) -> None:
    """Color two clusters of one digit's conjugate pairs, each in two colors of its own.

    Two colors that see each other form a bridge: they are not both true, so one of their
    opposites is, and a candidate that sees both opposites goes. A color that sees both colors of
    the other cluster sees a true one, so it is false throughout.

    Pattern: `digits` is the digit; `cells` and `others` are the two colors that the bridge joins,
    one of each cluster. `variant` is 1 when what sees both their opposites goes, and 2 when
    `cells` is false because it sees the opposite of `others` as well.
    """
    partners, colors = local(PARTNERS), local(COLORS)
    for digit in members(promising_digits(position, found)):
        used = paint(conjugate_pairs(position, digit, partners), partners, colors)
        for index in range(used):
            color = colors[index]
            for other in range(used):
                if other >> 1 == index >> 1 or not color.sees & colors[other].cells:
                    continue
                if index < other:
                    trapped = colors[index ^ 1].sees & colors[other ^ 1].sees
                    eliminate(position, found, digit, trapped)
                    conclude(found, 1 << digit, color.cells, colors[other].cells, 0, 0, TRAP)
                if other & 1 and color.sees & colors[other ^ 1].cells:
                    eliminate(position, found, digit, color.cells)
                    conclude(found, 1 << digit, color.cells, colors[other].cells, 0, 0, WRAP)
