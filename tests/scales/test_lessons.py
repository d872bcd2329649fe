"""`--teaches`: singles and one technique solve a puzzle, and the rungs below it do not."""

import pytest

import fastchain
from fastchain import FastchainError
from fastchain.finders.catalogue import CATALOGUE, select, split_names
from fastchain.proofs.board import Board
from fastchain.proofs.finder_steps import find_steps
from fastchain.scales.lessons import COVERS
from fastchain.scales.lookup import load
from tests.support import corpus, positions, removed_by


def lessons_among(listed, name, ladder="standard"):
    """Apply the definition through the options of `grade`."""
    names, taught = load(ladder).names, load(ladder).names_among(name)
    first = min(map(names.index, taught))
    enough = fastchain.grade(listed, ladder, only=name).status == "solved"
    too_little = fastchain.grade(listed, ladder, without=names[first:]).status != "solved"
    return [puzzle for puzzle, holds in zip(listed, enough & too_little, strict=True) if holds]


@pytest.mark.parametrize(
    ("ladder", "name"),
    [
        ("standard", "naked-single"),
        ("standard", "XY Wing"),
        ("standard", "unique-rectangle"),
        ("core", "nice-loop"),
        ("se", "naked-pair"),
    ],
)
def test_the_filter_follows_the_definition(tmp_path, ladder, name):
    listed = corpus("random.txt")
    (source := tmp_path / "in.txt").write_text("\n".join(listed))
    fastchain.grade_files(source, ladder, teaches=name, output=tmp_path / "out", format="{puzzle}")
    assert (tmp_path / "out").read_text().split() == lessons_among(listed, name, ladder) != []


@pytest.mark.parametrize("ladder", ["standard", "se"])
def test_every_puzzle_of_singles_teaches_the_first_rung(ladder):
    made = fastchain.generate(3, 1, ladder, teaches="singles")
    assert set(fastchain.grade(made, only="singles").status) == {"solved"}


@pytest.mark.parametrize("name", ["x-wing", "multi-colors", "nice-loop"])
def test_lessons_are_generated(name):
    made = fastchain.generate(2, 1, teaches=name, timeout=200)
    assert len(made) == 2 and lessons_among(made, name) == made


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"teaches": "template"}, "'template' is not among the rungs"),
        ({"teaches": "x-wing", "without": "fish"}, "'x-wing' is not among the rungs"),
        ({"teaches": "x-wing", "max_rating": 3}, "teaches x-wing .* over the limit of 3.0"),
        ({"teaches": "braid", "ladder": "braids"}, "braids ladder takes no --teaches"),
        ({"teaches": "x-wing", "band": "easy"}, "impossible: it asks for x-wing"),
        ({"teaches": "x-wing", "band": "hard"}, "teaches x-wing rates 3.2 at most"),
        ({"teaches": ""}, "needs the name"),
    ],
)
def test_a_lesson_that_cannot_exist_is_refused_by_name(options, message):
    with pytest.raises(FastchainError, match=message):
        fastchain.generate(**options)


def test_a_special_case_of_an_earlier_rung_teaches_nothing(ladder_file):
    file = ladder_file('extends = "core"\nrungs = [{ technique = "skyscraper", rating = 6.6 }]')
    with pytest.raises(FastchainError, match=r"teaches skyscraper .* discontinuous-x-cycle comes"):
        fastchain.generate(ladder=file, teaches="skyscraper")


@pytest.mark.parametrize(("covers", "bound", "covered"), COVERS)
def test_a_cover_removes_all_that_its_special_cases_do(covers, bound, covered):
    def removed(position, technique, bound):
        steps = find_steps(Board(position), technique, bound, position)
        return removed_by([step for step in steps if not step.placements])

    seen = 0
    for position in positions()[:12]:
        special = set().union(*(removed(position, t, t.bound) for t in select(covered)))
        for name in split_names(covers):
            assert special <= removed(position, CATALOGUE[name], bound)
        seen += len(special)
    assert seen
