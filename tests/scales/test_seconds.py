"""The measure `seconds`, and the filter on it."""

import numpy as np
import pytest

import fastchain
from fastchain.engine.engine import Engine
from fastchain.scales.lookup import load
from fastchain.scales.searches.table import SECONDS
from fastchain.sudoku.notation import parse_position
from fastchain.sudoku.puzzles import from_texts
from tests.reference.player import cost_of
from tests.support import EASY, EXPERT, HARD, TWO_DEEP, Morph, after_a_removal, puzzles


def seconds(listed, *ladder, **options):
    return fastchain.grade(listed, *ladder, also="seconds", **options).also["seconds"]


def kernel_cost(puzzle):
    graded = Engine(load("standard")).grade(from_texts([puzzle]))
    return Engine(SECONDS.search).grade_again(graded).records["cost"][0]


@pytest.mark.parametrize("puzzle", [EASY, HARD, EXPERT, TWO_DEEP])
def test_the_lanes_play_as_the_reference_does(puzzle):
    cost = cost_of(str(fastchain.canonical_form(puzzle)[0]))
    assert kernel_cost(puzzle) == pytest.approx(cost, rel=1e-12)
    assert seconds(puzzle)[0] == round(44.4 * cost**0.421)


def test_pencil_marks_are_played_as_given_unless_they_are_a_puzzles_candidates():
    position = after_a_removal(EXPERT)
    assert kernel_cost(str(position)) == pytest.approx(cost_of(position), rel=1e-12)
    assert seconds([str(parse_position(HARD)), str(position)])[0] == seconds(HARD)[0]


def test_neither_a_morph_nor_the_main_ladder_nor_the_threads_change_it():
    expected = seconds(puzzles(), threads=1).tolist()
    assert seconds([Morph(n).puzzle(p) for n, p in enumerate(puzzles())]).tolist() == expected
    assert seconds(puzzles(), "core", threads=3).tolist() == expected
    assert seconds(puzzles(), max_rating=3).tolist() == expected
    assert seconds(puzzles()[:50], "se").tolist() == expected[:50]


def test_a_faulty_row_has_none_and_a_full_grid_takes_no_time():
    full = fastchain.solve(EASY).solution[0]
    found = seconds(["x", "11" + "." * 79, "." * 81, full, "." + full[1:]])
    assert np.isnan(found[:3]).all() and found[3:].tolist() == [0, 27]


def test_the_filter_keeps_the_rows_in_its_range(tmp_path):
    (source := tmp_path / "in.txt").write_text("\n".join(puzzles()))
    options = {"output": tmp_path / "out.txt", "format": "{line} {seconds}"}
    fastchain.grade_files(source, seconds="500..900", **options)
    within = [f"{n} {s:.0f}" for n, s in enumerate(seconds(puzzles()), 1) if 500 <= s <= 900]
    assert (tmp_path / "out.txt").read_text().splitlines() == within and len(within) > 20


@pytest.mark.parametrize(("least", "most"), [(100, 120), (200, 260), (700, 720), (3000, 9000)])
def test_generated_puzzles_take_as_long_as_was_asked(least, most):
    made = fastchain.generate(4, 1, seconds=(least, most), timeout=120)
    assert len(made) == 4 and all(least <= each <= most for each in seconds(made))


@pytest.mark.parametrize(
    ("asked", "message"), [("..20", "impossible"), ("9..3", "no puzzle has"), ("5m", "MIN..MAX")]
)
def test_a_range_that_nothing_meets_is_refused(asked, message):
    with pytest.raises(fastchain.FastchainError, match=message):
        fastchain.generate(seconds=asked)
