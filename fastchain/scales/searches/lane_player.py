"""A simulated person who fills in singles. Each lane of a vector is one play of the same stretch.

A *stretch* is a run of singles. It fills the same cells in any order, so all plays take the same
number of steps. A step takes as long as the open cells divided by the weight of the singles on
offer, and the player then fills one of those, drawn by its weight. People see a hidden single
sooner than a naked one, and they stay with the digit that they have just placed.

The solution only names the digit that each single has. Whether a cell is a single follows from the
false candidates that are left in it and in its houses.
"""

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import F64, I64, U16, Masks, View, array, record, table, vector
from fastchain.jit.vectors import count, members, spread, where
from fastchain.jit.views import clear, local, view_as
from fastchain.sudoku.geometry import BOXES, COLUMNS, HOUSE_AT, Cells
from fastchain.sudoku.layouts import STILL_OPEN, Position

PLAYS = 32
# A naked single weighs 1. A cell weighs 2 ** _HIDDEN more for each house where it is a hidden
# single, and the whole is 2 ** _SAME_DIGIT times as much if its digit was the last one placed.
_HIDDEN, _SAME_DIGIT = 3, 2
_MOST_WEIGHT = (1 + (3 << _HIDDEN)) * (72 + (9 << _SAME_DIGIT))  # of all cells together
_TIME = table(F64, [2**_HIDDEN / max(1, weight) for weight in range(_MOST_WEIGHT + 1)])
# Knuth's linear congruential generator, modulo 2 ** 64.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407

_MASKS, _BY_LANE = vector(U16, PLAYS), array(U16, PLAYS)
_TOTALS = array(_BY_LANE, 81)
_NONE = table(_MASKS, [0] * PLAYS)
# A cell that the stretch fills. `move` has four bits each for its row, column, box and digit.
_SINGLE = record(cell=I64, row=I64, column=I64, box=I64, digit=U16, move=U16)
_GAME = record(
    wrong=array(_MASKS, 81),  # [cell]: its false candidates, with the flag STILL_OPEN
    placed=array(_MASKS, 27),  # [house]: the digits that the play has put there
    barred=array(_MASKS, 27),  # [house]: those, and the digits with a false candidate there
    running=array(_MASKS, 81),  # [single]: the sum of the weights up to it and including it
    random=array(I64, PLAYS),
)


@inline
def _list_singles(singles: View, filled: Cells, solution: View) -> None:
    index = 0
    for cell in members(filled):
        own, houses, digit = singles[index], HOUSE_AT[cell], solution[cell] - 1
        own.cell, own.row, own.column, own.box = cell, houses[0], houses[1], houses[2]
        own.digit = 1 << digit
        own.move = own.row | own.column - COLUMNS << 4 | own.box - BOXES << 8 | digit << 12
        index += 1


@inline
def _strike(game: View) -> None:
    """Take the placed digits from their peers, and note what each house has left.

    Going through all 81 cells box by box keeps the houses in registers. A list of the open cells
    is shorter, but took a quarter longer.
    """
    placed, barred, columns = game.placed, game.barred, local(_MASKS, 3)
    for house in range(27):
        barred[house] = placed[house]
    for band in range(3):
        for stack in range(3):
            box = BOXES + 3 * band + stack
            columns[0] = columns[1] = columns[2] = _NONE
            for down in range(3):
                row, in_row = 3 * band + down, _NONE
                gone = placed[box] | placed[row]
                for across in range(3):
                    column = 3 * stack + across
                    wrong = game.wrong[9 * row + column] & ~(gone | placed[COLUMNS + column])
                    game.wrong[9 * row + column] = wrong
                    columns[across] |= wrong
                    in_row |= wrong
                barred[row] |= in_row
            for across in range(3):
                barred[COLUMNS + 3 * stack + across] |= columns[across]
            barred[box] |= columns[0] | columns[1] | columns[2]


@inline
def _equal(masks: Masks, value: int) -> Masks:
    return ~where(masks ^ spread(_NONE, value))


@inline
def _weigh(game: View, singles: View, steps: int, last: Masks) -> None:
    """Add up the weights of the singles on offer. `last` is the digit just placed."""
    total, barred = _NONE, game.barred
    for index in range(steps):
        own = singles[index]
        digit = spread(_NONE, own.digit)
        # A comparison gives -1 where it holds, so these are the negatives of counts and weights.
        hidden = _equal(barred[own.row] & digit, 0)
        hidden += _equal(barred[own.column] & digit, 0)
        hidden += _equal(barred[own.box] & digit, 0)
        weight = (hidden << spread(_NONE, _HIDDEN)) + _equal(game.wrong[own.cell], STILL_OPEN)
        is_same = _equal(last, own.digit)
        total -= weight & ~is_same | weight << spread(_NONE, _SAME_DIGIT) & is_same
        game.running[index] = total


@inline
def _draw(game: View, totals: View) -> Masks:
    """Return for each play a random number below its total weight."""
    drawn = local(_BY_LANE)
    for lane in range(PLAYS):
        state = game.random[lane] = game.random[lane] * _MULTIPLIER + _INCREMENT
        drawn[lane] = (state >> 32 & 0xFFFFFFFF) * totals[lane] >> 32
    return view_as(drawn, _MASKS)


@inline
def _fill(game: View, singles: View, steps: int, drawn: Masks) -> Masks:
    """Fill the first single whose running weight exceeds `drawn`, and return its digit."""
    move = before = _NONE
    for index in range(steps):
        own = singles[index]
        exceeds = where(drawn - game.running[index] & spread(_NONE, 1 << 15))  # by its sign
        chosen, before = exceeds ^ before, exceeds
        game.wrong[own.cell] &= ~chosen
        move |= chosen & spread(_NONE, own.move)
    digit = spread(_NONE, 1) << (move >> spread(_NONE, 12))
    for kind in range(3):
        house = move >> spread(_NONE, 4 * kind) & spread(_NONE, 15)
        for number in range(9):
            game.placed[9 * kind + number] |= digit & _equal(house, number)
    return digit


@inline
def _deal_random(game: View, state: int, steps: int) -> int:
    """Start each play's numbers where those of the play before will end. Return the last end."""
    multiplier, increment = 1, 0
    for _ in range(steps):
        multiplier, increment = multiplier * _MULTIPLIER, increment * _MULTIPLIER + _INCREMENT
    for lane in range(PLAYS):
        game.random[lane], state = state, state * multiplier + increment
    return state


@kernel
def play(start: Position, filled: Cells, solution: View, state: int) -> tuple[float, int]:
    """Return the mean cost of a stretch that fills some cells, and the next random state."""
    game, singles, times = local(_GAME), local(_SINGLE, 81), local(F64, PLAYS)
    steps, cells, cost = count(filled), count(start.open), 0.0
    _list_singles(singles, filled, solution)
    state, last = _deal_random(game, state, steps), _NONE
    clear(times)
    clear(game.wrong)
    clear(game.placed)
    for cell in members(start.open):
        wrong = start.cells[cell] & ~(1 << solution[cell] - 1)
        game.wrong[cell] = spread(_NONE, wrong | STILL_OPEN)
    for step in range(steps):
        _strike(game)
        _weigh(game, singles, steps, last)
        totals = view_as(game.running, _TOTALS)[steps - 1]
        for lane in range(PLAYS):
            times[lane] += (cells - step) * _TIME[totals[lane]]
        last = _fill(game, singles, steps, _draw(game, totals))
    for lane in range(PLAYS):
        cost += times[lane]
    return cost / PLAYS, state
