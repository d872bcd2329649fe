"""Paths, short paths and hints lead to the solution, on whole public collections."""

import pytest

import fastchain
from checks.data import table
from tests.api.test_hint import played
from tests.api.test_paths import check_replay
from tests.reference.short import check_valid
from tests.scales.test_short import check_short


@pytest.mark.parametrize("name", ["random", "top1465"])
@pytest.mark.parametrize("ladder", ["standard", "exotic", "se", "sukaku", "braids"])
def test_every_path_replays(name, ladder):
    puzzles = [row["puzzle"] for row in table(name)]
    statuses = check_replay(puzzles, ladder).grades.status
    assert (statuses == "solved").all() or (ladder, name) == ("braids", "top1465")  # some need more


@pytest.mark.parametrize("first", range(2))
def test_no_step_of_a_short_path_can_be_dropped(first):
    puzzles = [row["puzzle"] for row in table("random")][first::10]
    assert sum(len(check_short(puzzle)) for puzzle in puzzles) > len(puzzles)


@pytest.mark.parametrize(("name", "ladder"), [("random", "standard"), ("every-rating", "exotic")])
def test_every_short_path_replays_to_the_solution(name, ladder):
    grades = fastchain.grade([row["puzzle"] for row in table(name)], ladder)
    for puzzle, rating, solution in zip(grades.puzzle, grades.rating, grades.solution, strict=True):
        steps = fastchain.explain(puzzle, ladder, short=True)
        placed = check_valid(puzzle, steps, rating, ladder).grid.placed
        assert "".join(str(digit) for _, digit in sorted(placed.items())) == solution


def test_hints_alone_finish_every_puzzle():
    for row in table("every-rating"):
        assert len(list(played(row["puzzle"]))) == row["puzzle"].count(".")
