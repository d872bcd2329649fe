"""The solver that settles validity, against a plain one."""

import numpy as np

import fastchain
from fastchain.sudoku.notation import parse_position
from tests.reference.solver import solutions
from tests.support import DATA, Morph, corpus, puzzles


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
