"""The solver that settles validity, against a plain one."""

import itertools

import numpy as np

import fastchain
from fastchain.sudoku.notation import parse_position
from tests.reference.solver import solutions
from tests.support import DATA, EASY, Morph, corpus, puzzles


def test_solutions_agree_with_a_plain_solver():
    some = puzzles()[:30]
    assert [[one] for one in fastchain.grade(some).solution] == [solutions(p) for p in some]


def test_statuses_of_damaged_puzzles_agree_with_a_plain_solver():
    chance, damaged = np.random.default_rng(1), []
    for puzzle in corpus("random.txt")[:60]:
        cell = chance.integers(81)
        damaged.append(puzzle[:cell] + chance.choice(list("....123456789")) + puzzle[cell + 1 :])
    counts = {"conflict": 0, "no-solution": 0, "solved": 1, "many-solutions": 2}
    statuses = fastchain.grade(damaged).status
    assert [counts[status] for status in statuses] == [len(solutions(p)) for p in damaged]
    assert set(statuses) == set(counts)


def test_a_contradiction_hidden_in_a_sparse_grid_is_found():
    """A search that learns nothing from its dead ends takes many seconds over such a grid."""
    grids = [
        ".......2..6...........................1.6......6.....94.52.3...9.......61.......5",
        "14.....3...97......3....4.1...................7................................9.",
    ]
    morphs = [Morph(seed).puzzle(grid) for seed in range(200) for grid in grids]
    assert set(fastchain.grade(morphs).status) == {"no-solution"}


def test_candidates_that_fail_by_counting():
    """Seven rows have their 8s in six columns. Search alone takes minutes to see that."""
    position = parse_position(
        (DATA / "formats/damaged/candidates_without_solution.txt").read_text()
    )
    morphs = [str(Morph(seed).position(position)) for seed in range(10)]
    assert set(fastchain.grade(morphs).status) == {"no-solution"}


def test_many_candidates_that_counting_cannot_refute():
    """Counting at every step of the search took most of a minute over each of these."""
    position = parse_position((DATA / "formats/damaged/candidates_very_hard.txt").read_text())
    morphs = [str(Morph(seed).position(position)) for seed in range(3)]
    assert fastchain.grade(morphs, max_rating=1).status.tolist() == ["over-limit"] * 3


def _damaged(count, seed):
    """Puzzles with a few clues dropped or changed, so that every status comes up."""
    chance = np.random.default_rng(seed)
    for puzzle in corpus("random.txt")[:count]:
        cells = list(puzzle)
        for cell in chance.integers(81, size=chance.integers(3)):
            cells[cell] = chance.choice(list("......123456789"))
        yield "".join(cells)


def test_lanes_agree_with_a_plain_solver_whatever_shares_them():
    some = [*_damaged(90, 2), "." * 81, solutions(EASY)[0], "11" + "." * 79]
    expected = [solutions(puzzle) for puzzle in some]
    for order in (range(len(some)), np.random.default_rng(3).permutation(len(some))):
        solved = fastchain.solve([some[row] for row in order], threads=2)
        for row, status, solution in zip(order, solved.status, solved.solution, strict=True):
            assert {"solved": 1, "many-solutions": 2}.get(status, 0) == len(expected[row])
            assert solution == (expected[row][0] if status == "solved" else "")


def test_a_full_grid_with_two_cells_swapped_has_no_solution():
    """Such a grid has one digit in every cell from the start, and is still no solution."""
    grid, swapped = solutions(EASY)[0], []
    for one, other in itertools.combinations(range(81), 2):
        if grid[one] != grid[other]:
            cells = list(grid)
            cells[one], cells[other] = cells[other], cells[one]
            swapped.append("".join(cells))
    assert set(fastchain.solve(swapped).status) == {"conflict"}


def test_searches_that_are_handed_over_keep_their_rows():
    """The sparse grids are too deep or too long for a lane, and the pencil marks too long."""
    sparse = "14.....3...97......3....4.1...................7................................9."
    marks = (DATA / "formats/damaged/candidates_very_hard.txt").read_text().strip()
    solved = fastchain.solve([EASY, sparse, "." * 81, str(parse_position(marks)), EASY] * 2)
    statuses = ["solved", "no-solution", "many-solutions", "solved", "solved"]
    assert solved.status.tolist() == statuses * 2
    assert solved.solution[4] == solutions(EASY)[0]
    assert solutions(solved.solution[3]) == [solved.solution[3]]
    allowed = [str(parse_position(marks))[9 * cell : 9 * cell + 9] for cell in range(81)]
    assert all(map(str.__contains__, allowed, solved.solution[3]))
