"""Counts solutions by search. It settles validity; no technique ever uses it.

A digit's candidates in a band (three rows) are one 27-bit word, bit 9 * row + column. The state
is 27 such words, index 3 * digit + band, followed by the unsolved cells of each band.
"""

from itertools import permutations

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, U8, U16, U32, View, array, record, table, vector
from fastchain.jit.vectors import bits_from, lowest, members, spread, where, which
from fastchain.jit.views import clear, copy, local, store, view_as
from fastchain.sudoku.geometry import Cells
from fastchain.sudoku.layouts import GRID_BAND, GRID_BANDS
from fastchain.sudoku.position import band_with
from fastchain.sudoku.tables import THIRDS_MET
from fastchain.sudoku.weights import may_have_solution

_BAND = (1 << 27) - 1
_COLUMN = 1 | 1 << 9 | 1 << 18
UNSOLVED = 27
STATE, STATE_WORDS = array(U32, 32), vector(U32, 32)
_DIGIT_WORDS = table(STATE_WORDS, [_BAND] * 27 + [0] * 5)
_UNSOLVED_WORDS = table(STATE_WORDS, [0] * 27 + [_BAND] * 3 + [0] * 2)
_IN_BAND = table(STATE_WORDS, [[_BAND * (i < 27 and i % 3 == b) for i in range(32)] for b in range(3)])
_SEARCH = record(states=array(STATE, 82), settled=array(STATE, 82), failed=array(I64, 81))
_PATIENCE = 300  # dead ends before the search starts to try the cells that failed last
_DOUBT = 5000  # dead ends before the search first calls `may_have_solution`
# Dead ends between such calls, while they refute nothing. A call costs thousands of dead ends: with
# one at every step, a valid position with 500 candidates took 47 s and not 0.2.
_PAUSE = 2000


def _usable(crossings: int) -> int:
    """Return the cells of the row-box crossings that fit a choice of one per row and box."""
    choices = [[3 * row + box for row, box in enumerate(p)] for p in permutations(range(3))]
    kept = {c for choice in choices if all(crossings >> c & 1 for c in choice) for c in choice}
    return sum(7 << 3 * crossing for crossing in kept)


def _thirds(mask: int) -> list[int]:
    return [mask & 7 << shift for shift in (0, 3, 6)]


_USABLE = table(U32, [_usable(crossings) for crossings in range(512)])
# [the columns in use in a band]: those that are alone in their box, in all three rows
_CLAIMED = table(
    U32, [_COLUMN * sum(t for t in _thirds(m) if t.bit_count() == 1) for m in range(512)]
)
_IF_ALONE = table(U16, [mask if mask.bit_count() == 1 else 0 for mask in range(512)])
BAND_PEERS = table(
    U32, [(0x1FF << c // 9 * 9 | _COLUMN * 7 << c % 9 // 3 * 3) & ~(1 << c) for c in range(27)]
)
_OTHER_BANDS = table(U8, [[i // 3 * 3 + (i + k) % 3 for k in (1, 2)] for i in range(27)])
_BAND_OF = table(U8, [index % 3 for index in range(27)])


@inline
def _settle(state: View, settled: View, index: int) -> bool:
    """Apply singles and intersections to one word. Return False if its digit cannot fit."""
    word = state[index]
    word &= _USABLE[
        THIRDS_MET[word & 0x1FF] | THIRDS_MET[word >> 9 & 0x1FF] << 3 | THIRDS_MET[word >> 18] << 6
    ]
    if not word:
        return False
    top, middle, bottom = word & 0x1FF, word >> 9 & 0x1FF, word >> 18
    free = ~_CLAIMED[top | middle | bottom]
    state[_OTHER_BANDS[index][0]] &= free
    state[_OTHER_BANDS[index][1]] &= free
    band = _BAND_OF[index]
    rest = ~(_IF_ALONE[top] | _IF_ALONE[middle] << 9 | _IF_ALONE[bottom] << 18)
    for other in range(10):  # every digit, then the unsolved cells
        state[3 * other + band] &= rest
    state[index] = settled[index] = word
    return True


@inline
def propagate(state: View, settled: View) -> int:
    """Run to a standstill. Return -1 on a contradiction, 81 when solved, or a cell to try."""
    while True:
        stale = which(view_as(state, STATE_WORDS) ^ view_as(settled, STATE_WORDS)) & _BAND
        for index in members(stale):
            if not _settle(state, settled, index):
                return -1
        if stale:
            continue
        choice, is_pair, moved = 81, False, False
        for band in range(3):
            one = two = three = 0
            for digit in range(9):
                word = state[3 * digit + band]
                three |= two & word
                two |= one & word
                one |= word
            if one != _BAND:
                return -1
            unsolved = state[UNSOLVED + band]
            if unsolved & ~two:
                moved = True
                for digit in range(9):
                    for cell in members(state[3 * digit + band] & unsolved & ~two):
                        state[3 * digit + band] &= ~BAND_PEERS[cell]
            elif unsolved and not is_pair:
                is_pair = two != three
                choice = 27 * band + lowest(two & ~three if is_pair else unsolved)
        if not moved:
            return choice


@kernel
def load_state(state: View, marks: View) -> None:
    """Set a STATE from pencil marks."""
    clear(state)
    for band in range(3):
        state[UNSOLVED + band] = _BAND
        for digit in range(9):
            state[3 * digit + band] = band_with(marks, band, digit)


@inline
def digit_cells(words: View, digits: View) -> None:
    """Set the words of a STATE to the cells that hold each digit, from 1, in a grid."""
    for band in range(3):
        cells = view_as(view_as(digits, GRID_BANDS)[band], GRID_BAND)
        for digit in range(9):
            words[3 * digit + band] = which(~where(cells ^ spread(cells, digit + 1)))


@inline
def load_cells(state: View, words: View, given: Cells) -> None:
    """Set a STATE from some cells of a grid whose `digit_cells` are in `words`."""
    cells = _UNSOLVED_WORDS
    for band in range(3):
        cells |= spread(cells, bits_from(given, 27 * band) & _BAND) & _IN_BAND[band]
    clues = view_as(words, STATE_WORDS) & cells & ~_UNSOLVED_WORDS
    free = ~cells & _DIGIT_WORDS
    for row in range(3):
        in_row = spread(clues, 0x1FF << 9 * row)
        free &= ~(where(clues & in_row) & in_row)
    store(state, clues | free | _UNSOLVED_WORDS)


@kernel
def load_givens(state: View, digits: View, given: Cells) -> None:
    """Set a STATE from some cells of a grid of digits from 1."""
    clear(state)
    digit_cells(state, digits)
    load_cells(state, state, given)


@inline
def forbid(state: View, cell: int, digit: int) -> None:
    """Take a digit, from 1, out of a cell of a STATE."""
    state[3 * digit - 3 + cell // 27] &= ~(1 << cell % 27)


@kernel
def _latest_culprit(state: View, failed: View, cell: int) -> int:
    """Return the unsolved cell whose choice failed most recently, or `cell` if none has.

    A sparse grid can hide a contradiction among a few cells, and a plain search would meet it
    again under every way of filling the others. Trying those cells first settles it at once.
    """
    for band in range(3):
        for offset in members(state[UNSOLVED + band]):
            if failed[27 * band + offset] > failed[cell]:
                cell = 27 * band + offset
    return cell


@kernel
def search(start: View, enough: int, solution: View) -> int:
    """Count the solutions of a STATE, up to `enough`. The first is written as digits from 1."""
    stack = local(_SEARCH)
    copy(stack.states[0], start)
    for index in range(32):
        stack.settled[0][index] = -1
    depth = solutions = dead_ends = tried = 0
    next_count = _DOUBT
    while depth >= 0 and solutions < enough:
        state = stack.states[depth]
        cell = propagate(state, stack.settled[depth])
        if dead_ends >= next_count and 0 <= cell < 81:
            if may_have_solution(state):
                next_count = dead_ends + _PAUSE
            else:
                cell = -1
        if cell == 81:
            solutions += 1
            for index in range(27 if solutions == 1 else 0):
                for offset in members(state[index]):
                    solution[27 * _BAND_OF[index] + offset] = index // 3 + 1
        elif cell < 0:
            dead_ends += 1
            if dead_ends == _PATIENCE:
                clear(stack.failed)
            stack.failed[tried] = dead_ends
        if cell == 81 or cell < 0:
            depth -= 1
            continue
        tried = cell = (
            _latest_culprit(state, stack.failed, cell) if dead_ends >= _PATIENCE else cell
        )
        index, offset = cell // 27, cell % 27
        while not state[index] >> offset & 1:
            index += 3
        stack.states[depth + 1], stack.settled[depth + 1] = state, stack.settled[depth]
        state[index] ^= 1 << offset
        depth += 1
        stack.states[depth][index] &= ~BAND_PEERS[offset]
    return solutions


@kernel
def count_solutions(marks: View, solution: View) -> int:
    """Return 0, 1, or 2 for several solutions, and write the first into `solution`."""
    state = local(STATE)
    load_state(state, marks)
    return search(state, 2, solution)
