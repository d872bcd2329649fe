"""The numbers: against the references, for every morph, and with and without each shortcut."""

import numpy as np
import pytest

import fastchain
from fastchain.engine.jobs import Job, LoadedDriver
from fastchain.errors import UnsoundStepError
from fastchain.io.read.in_memory import as_puzzles
from fastchain.scales.lookup import load
from fastchain.sudoku.notation import parse_position
from tests.reference import berthier as reference
from tests.scales.berthier.samples import BY_BXB, CHAIN_SCALES, DEPTH_THREE, NO_WHIPS, SCALES, rated
from tests.scales.test_pruning import assert_pruning_changes_nothing, graded, pencil_marks
from tests.support import DATA, EASY, HARD, Morph, corpus, puzzles

DEEP = [*BY_BXB.values(), DEPTH_THREE]
# 500 candidates, which is more than the screen has lanes for.
WIDE = (DATA / "formats" / "damaged" / "candidates_very_hard.txt").read_text().strip()


@pytest.mark.slow
@pytest.mark.parametrize("ladder", [*CHAIN_SCALES, "te-depth"])
def test_against_the_reference(ladder):
    some = [puzzle for rating in range(4) for puzzle in rated(rating)[: 1 if rating == 3 else 2]]
    expected = [reference.rating(parse_position(puzzle), ladder) for puzzle in some]
    assert fastchain.grade(some, ladder).rating.tolist() == expected


@pytest.mark.slow
def test_trials_with_braids_against_the_reference():
    assert reference.rating(parse_position(BY_BXB[1]), "bxb") == 1
    assert fastchain.grade(BY_BXB[1], "bxb").rating[0] == 1


def test_deep_positions():
    grades = fastchain.grade([EASY, HARD, *DEEP], "te-depth", also="bxb,bxbb")
    assert grades.rating.tolist() == [0, 1, 2, 2, 2, 2, 2, 3]
    np.testing.assert_equal(grades.also["bxb"], [0, 0, *BY_BXB, np.nan])
    assert grades.also["bxbb"].tolist() == [0] * 7 + [1]


@pytest.mark.slow
def test_the_ratings_bound_one_another():
    grades = fastchain.grade(puzzles() + corpus("hard.txt"), "braids", also=SCALES[1:])
    b, w, gb, gw = grades.rating, *(grades.also[name] for name in CHAIN_SCALES[1:])
    assert ((gb <= b) & (b <= w) & (gb <= gw)).all()
    assert (gb < b).any() and (b < w).any()
    assert (grades.also["te-depth"] == (b > 0)).all()


@pytest.mark.parametrize("ladder", SCALES)
def test_morphs_agree_down_to_the_counts(ladder):
    some = [*puzzles()[:150], *corpus("hard.txt")[:10]]
    morphs = [Morph(seed).puzzle(puzzle) for seed, puzzle in enumerate(some)]
    morphs += [str(Morph(1).position(parse_position(position))) for position in DEEP[1:]]
    one, other = (graded(load(ladder), each).records for each in (some + DEEP[1:], morphs))
    for field in ("status", "rating", "hardest", "depth", "rounds", "removed"):
        assert (one[field] == other[field]).all(), field


@pytest.mark.parametrize("limit", [None, 2])
@pytest.mark.parametrize("ladder", SCALES)
def test_neither_pruning_nor_going_without_counts_changes_anything(ladder, limit):
    scale = load(ladder).narrowed(max_rating=limit)
    some = [*puzzles()[:200], *pencil_marks()[:100], *DEEP[1:3], DEPTH_THREE, NO_WHIPS]
    counted, quick = assert_pruning_changes_nothing(scale, some), graded(scale, some, counted=False)
    for field in ("status", "rating", "hardest", "depth"):
        assert (counted.records[field] == quick.records[field]).all(), field


@pytest.mark.parametrize(
    ("ladder", "position", "note"),
    [
        ("braids", BY_BXB[1], "T&E depth 2: no finite B"),
        ("whips", DEPTH_THREE, "T&E depth 3: no finite W"),
        ("whips", NO_WHIPS, "T&E depth 1: no finite W"),
        ("g-braids", BY_BXB[2], "T&E depth 2: no finite gB"),
        ("g-whips", BY_BXB[2], "T&E depth 2: no finite gW"),
        ("bxb", DEPTH_THREE, "T&E depth 3: no finite BxB"),
    ],
    ids=lambda value: value[:12],
)
def test_with_no_finite_rating_it_is_stuck_and_says_its_depth(ladder, position, note):
    grades = fastchain.grade([position, EASY], ladder)
    assert (grades.status.tolist(), grades.note.tolist()) == (["stuck", "solved"], [note, ""])


def test_g_braids_solve_what_locked_candidates_in_trials_do():
    assert fastchain.grade(BY_BXB[1], "g-braids").status[0] == "solved"


@pytest.mark.parametrize("limit", [0, 1, 2.5, 3])
@pytest.mark.parametrize("ladder", SCALES)
def test_a_limit_stops_just_the_puzzles_over_it(ladder, limit):
    some = [*puzzles()[:100], *DEEP[1:]]
    whole, cut = fastchain.grade(some, ladder), fastchain.grade(some, ladder, max_rating=limit)
    assert (cut.status == np.where(whole.rating > limit, "over-limit", whole.status)).all()
    np.testing.assert_equal(cut.rating, np.where(whole.rating > limit, np.nan, whole.rating))


def test_zero_is_a_rating_and_a_full_grid_has_no_hardest_technique():
    full = fastchain.grade(EASY).solution[0]
    grades = fastchain.grade([EASY, full, "." + full[1:], "11" + EASY[2:]], "whips")
    np.testing.assert_equal(grades.rating, [0, 0, 0, np.nan])
    assert grades.hardest.tolist() == [fastchain.grade(EASY).hardest[0], "", "full-house", ""]
    assert grades.band.tolist() == ["easy", "easy", "easy", ""]


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("ladder", SCALES)
def test_a_removal_against_the_solution_is_an_error(ladder, counted):
    """The driver is told a wrong solution, so that right removals contradict it."""
    wrong = fastchain.grade(HARD).solution[0].translate(str.maketrans("35", "53"))
    driver = LoadedDriver(load(ladder), counted, thorough=True)
    job = Job(driver, as_puzzles([HARD]), known={"solution": [list(map(int, wrong))]})
    job.run()
    with pytest.raises(UnsoundStepError, match="contradicts the solution"):
        job.result()


def test_targets_without_a_lane_are_tried_too():
    """In each morph other candidates lack a lane, and yet the trials must remove as many."""
    morphs = [str(Morph(seed).position(parse_position(WIDE))) for seed in range(3)]
    removed = graded(load("bxb").narrowed(max_rating=4), morphs).records["removed"][:, 3]
    assert removed.min() == removed.max() > 0
