"""Short paths and the measure `steps`, against a slow reference."""

import json

import numpy as np
import pytest

import fastchain
from fastchain.cli.main import main
from fastchain.engine.jobs import LoadedDriver
from fastchain.engine.relay import later_job
from fastchain.engine.tasks import run_alone
from fastchain.scales.lookup import load
from tests.reference.short import beyond_singles, check_valid, droppable, one_step_is_enough
from tests.support import EASY, EXPERT, HARD, ROOT, after_a_removal, corpus, puzzles

PADDED = ".4..23.9.1......6...564...1...4..3...2..6..4...8..9...2...947...7......9.9.87..1."
# Each of its two rectangles spoils the other, and nothing else at its rating will do.
TWO_RECTANGLES = "2...6...3.71.......9.....253.4..9.......2...4..9..75...37..8.5.5.....18......6..2"


def counted(listed, *ladder, **options):
    return fastchain.grade(listed, *ladder, also="steps", **options).also["steps"]


def check_short(puzzle, ladder="standard"):
    """Check all that is promised of a puzzle's short path, and return its steps beyond singles."""
    rating = fastchain.grade(puzzle, ladder).rating[0]
    steps = fastchain.explain(puzzle, ladder, short=True)
    hard = beyond_singles(steps)
    assert not check_valid(puzzle, steps, rating, ladder).grid.marks
    assert len(hard) == counted(puzzle, ladder)[0]
    assert not droppable(puzzle, steps, rating, ladder)
    assert len(hard) < 2 or not one_step_is_enough(puzzle, rating, ladder)
    assert all(step.pattern.parts or step.chains or step.net for step in steps)
    return hard


@pytest.mark.parametrize(("ladder", "first"), [("standard", 0), ("core", 1), ("exotic", 2)])
def test_a_short_path_is_valid_and_has_no_step_to_drop(ladder, first):
    some = puzzles()[first::12]
    quick = [p for p, steps in zip(some, counted(some, ladder), strict=True) if steps < 8]
    assert sum(len(check_short(puzzle, ladder)) for puzzle in quick) > 30


def test_every_technique_keeps_its_proof():
    seen = set()
    for puzzle in corpus("techniques.csv")[::2]:
        if (rating := fastchain.grade(puzzle, "full").rating[0]) < 8:
            steps = fastchain.explain(puzzle, "full", short=True)
            assert not check_valid(puzzle, steps, rating, "full").grid.marks
            seen |= {step.technique for step in steps if "=>" in str(step) and step.region}
    assert len(seen) > 30


def test_a_padded_path_of_thirteen_steps_needs_two():
    assert len(beyond_singles(fastchain.explain(PADDED))) == 13 and len(check_short(PADDED)) == 2


def test_steps_that_spoil_each_other_share_their_position():
    first, second = check_short(TWO_RECTANGLES)
    assert (first.round, first.position) == (second.round, second.position)


def test_pencil_marks_have_a_short_path():
    assert check_short(str(after_a_removal(EXPERT)))


def test_a_ladder_may_rate_a_single_above_other_techniques(ladder_file):
    rungs = 'rungs = [{ technique = "naked-single", rating = 4.6 }]'
    file = ladder_file(f'extends = "standard"\nwithout = ["naked-single"]\n{rungs}')
    some = puzzles()[::4]
    ratings = fastchain.grade(some, file).rating
    for puzzle, rating, count in zip(some, ratings, counted(some, file), strict=True):
        steps = fastchain.explain(puzzle, file, short=True)
        assert not check_valid(puzzle, steps, rating, file).grid.marks
        assert len(beyond_singles(steps)) == count


def test_a_finder_of_your_own_takes_part():
    ladder = ROOT / "docs/examples/aligned_pair.toml"
    (puzzle,) = fastchain.generate(1, 1, ladder, needs="aligned-pair")
    assert "aligned-pair" in {step.technique for step in check_short(puzzle, ladder)}


def test_the_count_needs_no_pruning_and_no_one_thread():
    results = fastchain.grade(puzzles())._results
    job = later_job(LoadedDriver(load("standard").shortener, thorough=True), results)
    assert run_alone(job).score("rating").tolist() == counted(puzzles(), threads=3).tolist()


def test_an_unsolved_puzzle_has_no_count_and_its_path_goes_as_far_as_the_rounds():
    found = counted(["x", EASY, EXPERT], max_rating=4)
    assert np.isnan(found[[0, 2]]).all() and found[1] == 0
    whole, short = (fastchain.explain(EXPERT, only="basics", short=s) for s in (False, True))
    assert {p for s in short for p in s.placements} == {p for s in whole for p in s.placements}


def test_the_commands_write_the_same_path(tmp_path, capsys):
    file = tmp_path / "paths.jsonl"
    assert main(["grade", HARD, "--short", "--paths", str(file), "--format", "{steps}"]) == 0
    assert main(["explain", HARD, "--short", "--json"]) == main(["explain", HARD, "--short"]) == 0
    count, printed, *_, verdict, _ = capsys.readouterr().out.splitlines()
    steps = fastchain.explain(HARD, short=True)
    assert json.loads(file.read_text())["steps"] == [step.to_dict() for step in steps]
    assert json.loads(printed) == steps.to_dict() and int(count) == len(beyond_singles(steps))
    assert verdict.startswith(f"Solved in {len(steps)} steps ({count} beyond singles)")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("explain --short --ladder se", "the se ladder has no short paths"),
        ("grade --also steps --ladder braids", "the braids ladder has no short paths"),
        ("grade --short", "--short needs --paths"),
    ],
)
def test_where_there_is_no_short_path_it_is_refused(capsys, words, message):
    assert main([*words.split(), HARD]) == 2 and message in capsys.readouterr().err
