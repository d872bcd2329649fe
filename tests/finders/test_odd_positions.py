"""No position, however senseless, makes a finder or a driver crash or hang."""

import numpy as np
import pytest

import fastchain
from fastchain.finders.catalogue import CATALOGUE
from fastchain.proofs.board import Board
from fastchain.sudoku.notation import from_marks
from tests.support import corpus


def random_marks(seed, density):
    bits = np.random.default_rng(seed).random((81, 9)) < density
    return (bits @ (1 << np.arange(9))).tolist()


def all_sets_almost_locked():
    """Each cell has digit 9 and one other, nearly all different within a house."""
    return [1 << 8 | 1 << (3 * (cell // 9) + cell // 27 + cell) % 9 for cell in range(81)]


ODD = [[511] * 81, [0] * 81, [3] * 81, [m | m >> 8 for m in all_sets_almost_locked()]]
ODD += [random_marks(seed, density) for seed, density in enumerate((0.2, 0.3, 0.4, 0.6))]


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_finder_reports_only_live_candidates(name):
    technique = CATALOGUE[name]
    for marks in ODD:
        board = Board(from_marks(marks))
        patterns = board.patterns(technique, 2 if name == "nested-net" else technique.bound)
        assert not ((patterns["remove"] | patterns["place"]) & ~board.record["places"]).any()


@pytest.mark.parametrize("ladder", ["exotic", "se"])
def test_pencil_marks_around_a_solution_are_graded_soundly(ladder):
    solutions = fastchain.grade(corpus("random.txt")[:300]).solution
    true = np.array([[1 << int(digit) - 1 for digit in solution] for solution in solutions])
    marks = true | np.array([random_marks(seed, 0.2 + seed / 1500) for seed in range(len(true))])
    grades = fastchain.grade(candidates=np.vstack([marks, ODD]), ladder=ladder)
    solved = grades.status[:300] == "solved"
    assert solved.sum() > 30 and (grades.solution[:300][solved] == solutions[solved]).all()
    assert set(grades.status[:300]) == {"solved", "many-solutions"}
    assert "solved" not in grades.status[300:]
