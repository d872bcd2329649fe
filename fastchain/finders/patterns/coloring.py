"""Simple Colors and Multi-Colors: the clusters of one digit's conjugate pairs."""

from fastchain.finders.layouts import TRAP, WRAP
from fastchain.finders.patterns.clusters import COLORS, PARTNERS, conjugate_pairs, paint
from fastchain.finders.reporting import conclude, eliminate, finder
from fastchain.finders.templates import promising_digits
from fastchain.machine.layout import View
from fastchain.machine.vectors import members
from fastchain.machine.views import local


@finder
def simple_colors(position: View, found: View, bound: int) -> None:
    """Color a cluster of one digit's conjugate pairs in two colors, opposite across each pair.

    One color is true throughout and the other false. A candidate outside the cluster that sees
    both colors goes (a trap). A color with two cells in one house is the false one (a wrap).

    Pattern: `color` and `opposite`. The `rule` is TRAP, or WRAP, where `color` is the false one.
    """
    partners, colors = local(PARTNERS), local(COLORS)
    for digit in members(promising_digits(position, found)):
        for index in range(paint(conjugate_pairs(position, digit, partners), partners, colors)):
            color, opposite = colors[index], colors[index ^ 1]
            if index & 1:
                outside = ~(color.cells | opposite.cells)
                eliminate(position, found, digit, color.sees & opposite.sees & outside)
                conclude(
                    found, digits=1 << digit, color=opposite.cells, opposite=color.cells, rule=TRAP
                )
            if color.cells & color.sees:
                eliminate(position, found, digit, color.cells)
                conclude(
                    found, digits=1 << digit, color=color.cells, opposite=opposite.cells, rule=WRAP
                )


@finder
def multi_colors(position: View, found: View, bound: int) -> None:
    """Color two clusters of one digit's conjugate pairs, each in two colors of its own.

    Two colors that see each other form a bridge: they are not both true, so one of their
    opposites is, and a candidate that sees both opposites goes. A color that sees both colors of
    the other cluster sees a true one, so it is false throughout.

    Pattern: the bridge joins `color` to `bridged`, of the other cluster. The `rule` is TRAP when
    what sees both their opposites goes, and WRAP when `color` is false because it sees the opposite
    of `bridged` as well.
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
                    conclude(
                        found,
                        digits=1 << digit,
                        color=color.cells,
                        bridged=colors[other].cells,
                        rule=TRAP,
                    )
                if other & 1 and color.sees & colors[other ^ 1].cells:
                    eliminate(position, found, digit, color.cells)
                    conclude(
                        found,
                        digits=1 << digit,
                        color=color.cells,
                        bridged=colors[other].cells,
                        rule=WRAP,
                    )
