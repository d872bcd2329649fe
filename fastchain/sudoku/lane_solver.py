"""Counts the solutions of many positions, with a search of its own in each lane of a vector.

All lanes take each sweep of `lane_sweep.py` together. A lane that stands still guesses, and keeps
the other choice on its stack. A lane that fails or finds a solution goes back to that choice. When
it has none left, the caller hears of it and gives the lane its next position:

    idle = begin(solver)
    while idle:
        for lane in members(idle):
            ...  # call `pose` if there is work left
        idle = run(solver)
        for lane in members(idle):
            ...  # read `solver.searches[lane]`

Positions come and go as the STATE of `solver.py`. That solver learns from its dead ends, so it
takes over any search that grows long or deep here.
"""

from typing import TypeAlias

from fastchain.jit.decorators import inline, kernel
from fastchain.jit.layout import I64, U8, U32, View, array, record, table, vector
from fastchain.jit.vectors import count, lowest, members, spread, with_bits
from fastchain.jit.views import clear, copy, local, store, view_as
from fastchain.sudoku.geometry import PEERS_OF
from fastchain.sudoku.lane_sweep import LANE_COUNT, POSITIONS, sweep
from fastchain.sudoku.layouts import GRID, GRID_BANDS
from fastchain.sudoku.solver import STATE, STATE_WORDS, digit_cells, search

# A search that reaches either limit is handed over. An extreme puzzle takes about 80 guesses.
_DEEPEST, _MOST_GUESSES = 32, 4000
_SEARCH = record(
    start=STATE,
    once=STATE,  # the candidates of the solutions that were seen
    twice=STATE,  # those of two or more
    solutions=I64,
    enough=I64,
    handed_over=I64,  # 1 if `solver.py` did the counting; then only one solution was seen
    guesses=I64,
    depth=I64,
    stack=array(U32, _DEEPEST, 27),
)
SOLVER = record(positions=POSITIONS, searches=array(_SEARCH, LANE_COUNT), busy=I64)
Solver: TypeAlias = View  # the name of a SOLVER in the annotations of kernels

_BY_LANE, _BYTES = array(U32, 0, LANE_COUNT), vector(U8, 32)
_NO_BYTES = table(_BYTES, [0] * 32)


def _word_of(cells: set[int], band: int) -> int:
    return sum(1 << 10 * (cell // 9 % 3) + cell % 9 for cell in cells if cell // 27 == band)


def _peer_words(place: int) -> list[int]:
    """Return the peers of the cell at `32 * band + bit`, packed as `_best_cell` packs its sets."""
    band, (row, column) = place >> 5, divmod(place & 31, 10)
    peers = set(PEERS_OF[27 * band + 9 * row + column]) if row < 3 and column < 9 else set()
    top, middle, bottom = (_word_of(peers, each) for each in range(3))
    return [top | middle << 32, bottom | bottom << 32]


_PEER_WORDS = table(I64, [_peer_words(place) for place in range(96)])
_OUTSIDE_ROW = table(U32, [~(0x1FF << bit // 10 * 10) & 0xFFFFFFFF | 1 << bit for bit in range(30)])


@inline
def begin(solver: Solver) -> int:
    """Make every lane idle, and return the set of them."""
    clear(solver.positions)
    solver.busy = 0
    return (1 << LANE_COUNT) - 1


@inline
def _load(solver: Solver, lane: int, words: View) -> None:
    for index in range(27):
        view_as(solver.positions.words, _BY_LANE)[index][lane] = words[index]
    view_as(solver.positions.open, _BY_LANE)[0][lane] = -1  # so that the next sweep is a move


@inline
def _unload(solver: Solver, lane: int, words: View) -> None:
    for index in range(27):
        words[index] = view_as(solver.positions.words, _BY_LANE)[index][lane]


@kernel
def pose(solver: Solver, lane: int, state: View, enough: int) -> None:
    """Have an idle lane count the solutions of a STATE, up to `enough`."""
    own, guarded, words = solver.searches[lane], local(STATE), view_as(state, STATE_WORDS)
    copy(own.start, state)
    clear(own.once)
    clear(own.twice)
    own.enough = enough
    own.solutions = own.handed_over = own.guesses = own.depth = 0
    words += words & ~spread(words, 0x1FF)  # moves the lower two rows up by a bit
    store(guarded, words + (words & ~spread(words, 0x7FFFF)))
    _load(solver, lane, guarded)
    solver.busy |= 1 << lane


@inline
def _note_solution(solver: Solver, lane: int) -> None:
    own, guarded = solver.searches[lane], local(STATE)
    clear(guarded)
    _unload(solver, lane, guarded)
    words = view_as(guarded, STATE_WORDS)
    one = spread(words, 1)
    words -= (words & ~spread(words, 0x7FFFF)) >> one
    words -= (words & ~spread(words, 0x1FF)) >> one
    once = view_as(own.once, STATE_WORDS)
    store(own.twice, view_as(own.twice, STATE_WORDS) | once & words)
    store(own.once, once | words)
    own.solutions += 1


@inline
def _fewest_candidates(words: View, choices: View) -> None:
    """Narrow the `choices` of each band to its cells with three candidates, if any band has one."""
    triples = local(I64, 3)
    for band in range(3):
        one = two = three = four = 0
        for digit in range(9):
            word = words[3 * digit + band]
            four |= three & word
            three |= two & word
            two |= one & word
            one |= word
        triples[band] = three & ~four
    if triples[0] | triples[1] | triples[2]:
        copy(choices, triples)


@inline
def _best_cell(open_cells: View, pairs: View, choices: View) -> int:
    """Return, as `32 * band + bit`, the choice with the most open peers. A pair counts twice.

    Against taking the first choice, this saves 44% of the sweeps on top1465, and 12% on random.
    """
    upper_open, upper_pairs = open_cells[0] | open_cells[1] << 32, pairs[0] | pairs[1] << 32
    lower, best = open_cells[2] | pairs[2] << 32, 0
    for half in range(2):
        for bit in members(choices[2] if half else choices[0] | choices[1] << 32):
            peers = _PEER_WORDS[64 * half + bit]
            score = count(peers[0] & upper_open) + count(peers[0] & upper_pairs)
            best = max(best, score + count(peers[1] & lower) << 7 | 64 * half + bit)
    return best & 127


@inline
def _guess(solver: Solver, lane: int, open_cells: View) -> None:
    """Place the lowest candidate of a well-chosen cell, and stack the position without it."""
    own, words = solver.searches[lane], view_as(solver.positions.words, _BY_LANE)
    other, pairs, choices = own.stack[own.depth], local(I64, 3), local(I64, 3)
    own.depth += 1
    own.guesses += 1
    _unload(solver, lane, other)
    for band in range(3):
        choices[band] = pairs[band] = view_as(solver.positions.pairs, _BY_LANE)[band][lane]
    if not pairs[0] | pairs[1] | pairs[2]:
        copy(choices, open_cells)
        _fewest_candidates(other, choices)
    place = _best_cell(open_cells, pairs, choices)
    band, bit, digits = place >> 5, place & 31, 0
    for digit in range(9):
        digits |= (other[3 * digit + band] >> bit & 1) << digit
    first, digits = 3 * lowest(digits) + band, digits & digits - 1
    words[first][lane] &= _OUTSIDE_ROW[bit]
    other[first] ^= 1 << bit
    if not digits & digits - 1:  # placing the last candidate now saves a sweep in twenty
        other[3 * lowest(digits) + band] &= _OUTSIDE_ROW[bit]


@kernel
def _hand_over(own: View) -> None:
    solution = local(GRID)
    own.solutions, own.handed_over = search(own.start, own.enough, solution), True
    clear(own.once)
    clear(own.twice)
    if own.solutions:
        digit_cells(own.once, solution)


@inline
def _go_back(solver: Solver, lane: int) -> bool:
    """Take up a lane's latest other choice. Return False if its search is over."""
    own = solver.searches[lane]
    if not own.depth or own.solutions == own.enough:
        return False
    own.depth -= 1
    _load(solver, lane, own.stack[own.depth])
    return True


@inline
def _go_on(solver: Solver, lane: int) -> bool:
    """Guess in a lane that stands still, or count its solution. Return False if that ends it."""
    own, open_cells = solver.searches[lane], local(I64, 3)
    for band in range(3):
        open_cells[band] = view_as(solver.positions.open, _BY_LANE)[band][lane]
    if not open_cells[0] | open_cells[1] | open_cells[2]:
        _note_solution(solver, lane)
        return _go_back(solver, lane)
    if own.depth == _DEEPEST or own.guesses == _MOST_GUESSES:
        _hand_over(own)
        return False
    _guess(solver, lane, open_cells)
    return True


@kernel
def run(solver: Solver) -> int:
    """Search until some lanes have their answers, and return those. Return 0 if all are idle."""
    busy, ended = solver.busy, 0
    while busy and not ended:
        failed, moved = sweep(solver.positions)
        for lane in members(busy & failed):
            ended |= (not _go_back(solver, lane)) << lane
        for lane in members(busy & ~failed & ~moved):
            ended |= (not _go_on(solver, lane)) << lane
    solver.busy = busy & ~ended
    return ended


@kernel
def write_solution(solver: Solver, lane: int, solution: View) -> None:
    """Write a lane's solution as digits from 1. They mean nothing unless it has found just one."""
    words, cells = solver.searches[lane].once, local(U8, 96)
    for band in range(3):
        digits = _NO_BYTES
        for bit in range(4):
            having = 0
            for digit in range(9):
                having |= words[3 * digit + band] if digit + 1 >> bit & 1 else 0
            digits |= with_bits(digits, having) & spread(digits, 1 << bit)
        store(view_as(cells, GRID_BANDS)[band], digits)  # the next band overwrites the excess
    copy(solution, view_as(cells, GRID))
