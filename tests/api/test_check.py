"""`Paths.position` and `check`, against `explain` and `find`."""

import itertools

import numpy as np
import pytest

import fastchain
from fastchain import FastchainError
from fastchain.proofs.board import Board
from fastchain.proofs.finder_steps import find_steps
from fastchain.scales.lookup import load
from fastchain.sudoku.notation import parse_position
from tests.support import EASY, EXPERT, HARD, after_a_removal, effects, puzzles

EVERY_MOVE = list(itertools.product(range(1, 10), range(1, 10), range(1, 10), (0, 1)))


def moves_of(paths):
    return np.column_stack([paths.row, paths.column, paths.digit, paths.placed])


@pytest.mark.parametrize("ladder", ["standard", "se", "sukaku", "whips"])
def test_a_rounds_position_is_that_of_its_steps(ladder):
    some = [HARD, "x", after_a_removal(EXPERT), after_a_removal(EXPERT).replace("0", "."), EASY]
    paths = fastchain.paths(some, ladder)
    for index in (0, 2, 3, 4):
        own = paths.index == index
        explained = {}
        for step in fastchain.explain(some[index], ladder):
            explained.setdefault(step.round, step.position)
        assert dict(zip(paths.round[own].tolist(), paths.position[own], strict=True)) == explained


@pytest.mark.parametrize("ladder", ["core", "full", "exotic"])
def test_every_move_of_a_path_is_confirmed_in_any_order(ladder):
    paths = fastchain.paths(puzzles()[:60], ladder)
    for order in (np.arange(len(paths)), np.random.default_rng(1).permutation(len(paths))[:500]):
        checks = fastchain.check(paths.position[order], moves_of(paths)[order], ladder)
        assert checks.true.all()
        assert checks.technique.tolist() == paths.technique[order].tolist()
        assert checks.rating.tolist() == paths.rating[order].tolist()


def test_each_move_gets_the_cheapest_rung_that_finds_it():
    """The rungs run here without the solution, and also where singles are still to be had."""
    scale, made = load("standard", max_rating=8), set()
    paths = fastchain.paths(puzzles()[:12])
    for text in list(dict.fromkeys(paths.position))[::23]:
        position, expected = parse_position(text), {}
        for rung in (rung for rung in reversed(scale.rungs) if rung.rating <= 80):
            steps = find_steps(Board(position), rung.technique, rung.bound, position)
            for placed, candidates in enumerate(effects(fastchain.api.step.public_steps(steps))):
                expected |= {
                    (*c, placed): (rung.technique.name, rung.rating / 10) for c in candidates
                }
        checks = fastchain.check(text, EVERY_MOVE, max_rating=8)
        found = zip(EVERY_MOVE, checks.technique, checks.rating, strict=True)
        assert {move: (name, rating) for move, name, rating in found if name} == expected
        solution = fastchain.solve(text).solution[0]
        truths = [(solution[9 * r + c - 10] == str(d)) == placed for r, c, d, placed in EVERY_MOVE]
        assert checks.true.tolist() == truths
        made |= {*checks.technique}
    assert len(made) > 20


def test_a_position_without_one_solution_has_no_true_move():
    checks = fastchain.check([EASY, "." * 81, "11" + EASY[2:], "x", EASY], [1, 1, 3, 0])
    assert checks.true.tolist() == [True, False, False, False, True]
    notes = ["", "empty grid, so several solutions", "two 1s in row 1", "1 cells, not 81", ""]
    assert checks.note.tolist() == notes


def test_a_hodoku_line_is_the_game_as_it_stands():
    solution = fastchain.solve(HARD).solution[0]
    struck = " ".join(f"{digit}11" for digit in "123456789" if digit != solution[0])
    checks = fastchain.check([HARD, f":0000:x:{HARD}:{struck}::"], [1, 1, int(solution[0]), 1])
    assert checks.technique.tolist() == ["", "naked-single"]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([[1, 1, 1, 1], [0, 1, 1, 1]], "index 1: row is 0, not from 1 to 9"),
        ([[1, 1, 1.5, 1]] * 2, "index 0: digit is 1.5"),
        ([[1, 1, 1, np.nan]] * 2, "placed is nan"),
        ([[1, 1, 1]] * 2, r"\(n, 4\)"),
        ([[1, 1, 1, 1]] * 3, "2 positions for 3 moves"),
        (None, r"\(n, 4\)"),
    ],
)
def test_bad_moves_are_refused(moves, message):
    with pytest.raises(FastchainError, match=message):
        fastchain.check([EASY, HARD], moves)


def test_no_moves_and_other_scales():
    assert len(fastchain.check([], [])) == len(fastchain.check(EASY, [])) == 0
    with pytest.raises(FastchainError, match="checks no moves"):
        fastchain.check(EASY, [1, 1, 1, 1], "se")
