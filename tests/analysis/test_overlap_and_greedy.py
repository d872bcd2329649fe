"""`--overlap` against `find`, `--greedy` against grading again, and the text that shows them."""

import json
from collections import Counter

import pytest

import fastchain
from fastchain import FastchainError
from fastchain.cli.main import main
from fastchain.sudoku.notation import parse_position
from tests.support import EASY, effects, puzzles

SOME = puzzles()[::5]


def removals(position, technique):
    """What a technique removes, with all that its placements clear."""
    removed, placed = effects(fastchain.find(position, technique))
    marks = parse_position(position).marks
    for r, c, d in ((r, c, d) for r in range(1, 10) for c in range(1, 10) for d in range(1, 10)):
        for row, column, digit in placed if marks[9 * r + c - 10] >> d - 1 & 1 else ():
            is_boxed = ((r - 1) // 3, (c - 1) // 3) == ((row - 1) // 3, (column - 1) // 3)
            is_peer = r == row or c == column or is_boxed
            if (d != digit) if (r, c) == (row, column) else (is_peer and d == digit):
                removed.add((r, c, d))
    return removed


def test_overlap_counts_what_find_removes():
    names = "x-wing,xy-wing,almost-locked-pair,als-xz,discontinuous-x-cycle,discontinuous-nice-loop"
    coverage = fastchain.coverage([*SOME, "x"], only=f"basics,{names}", overlap=True)
    shared = Counter()
    for position in fastchain.coverage(SOME, only="basics").stuck:
        found = {name: removals(position, name) for name in names.split(",")}
        shared.update({(a, b): len(found[a] & found[b]) for a in found for b in found})
    expected = {(a, b): n / shared[a, a] for (a, b), n in shared.items() if shared[a, a]}
    assert {(a, b): v for a, own in coverage.overlap.items() for b, v in own.items()} == expected
    assert coverage.overlap["almost-locked-pair"]["als-xz"] == 1
    assert coverage.to_dict()["removals"]["xy-wing"] == shared["xy-wing", "xy-wing"]


@pytest.mark.parametrize(("ladder", "limit"), [("standard", 6.0), ("core", 7.5), ("se", 6.6)])
def test_each_greedy_step_solves_the_most(ladder, limit):
    def solved(names):
        grades = fastchain.grade(SOME, ladder, only=["basics", *names], max_rating=limit)
        return (grades.status == "solved").mean()

    coverage, chosen = fastchain.coverage(SOME, ladder, max_rating=limit, greedy=True), []
    for name, share in coverage.greedy:
        assert share == solved([*chosen, name])
        assert share == max(solved([*chosen, other]) for other in coverage.techniques)
        chosen.append(name)
    assert chosen and share == coverage.statuses["solved"] / len(SOME)


def test_each_group_has_its_own_order():
    options = {"max_rating": 6, "greedy": True, "overlap": True}
    groups = fastchain.coverage(SOME, by=["a", "b"] * 40, **options).groups
    assert groups["b"].to_dict() == fastchain.coverage(SOME[1::2], **options).to_dict()


def test_nothing_beyond_the_base_and_nothing_asked():
    coverage = fastchain.coverage(EASY, overlap=True, greedy=True)
    assert (coverage.overlap, coverage.greedy) == ({}, [])
    coverage = fastchain.coverage(SOME[:3])
    assert (coverage.overlap, coverage.greedy) == (None, None)
    with pytest.raises(FastchainError, match="no --overlap"):
        fastchain.coverage(EASY, "se", overlap=True)


@pytest.fixture
def printed(tmp_path, capsys):
    rows = (f"{puzzle},L{row % 2}\n" for row, puzzle in enumerate(SOME))
    (tmp_path / "in.csv").write_text("puzzle,level\n" + "".join(rows))

    def run(command, *words):
        assert main([command, str(tmp_path / "in.csv"), "--max-rating", "7", *words]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("words", "opening"),
    [
        (["stats", "--by", "level"], "level  rows"),
        (["stats", "--also", "se"], "Spearman"),
        (["coverage", "--by", "level"], "Solved by the base"),
        (["coverage", "--overlap"], "where the base stalls"),
        (["coverage", "--greedy"], "in greedy order"),
    ],
)
def test_the_text_opens_with_what_was_asked(printed, words, opening):
    brief, whole = printed(*words), printed(*words, "--all")
    assert brief.splitlines()[2].startswith(opening) and whole.splitlines()[2].startswith(opening)
    for detail in ("\nhidden-quad ", "  95% ", *(["== level L1"] if "--by" in words else [])):
        assert detail in whole and detail not in brief
    assert printed(*words, "--json") == printed(*words, "--json", "--all")


def test_json_and_charts(printed):
    record = json.loads(printed("coverage", "--overlap", "--greedy", "--json"))
    assert record["overlap"]["simple-colors"]["discontinuous-x-cycle"] == 1
    assert list(record["greedy"][0]) == ["technique", "solved"]
    assert "a dot: all of them" in printed("coverage", "--overlap", "--svg")
    assert record["greedy"][0]["technique"] in printed(
        "coverage", "--chart", "greedy", "--by", "level"
    )
    page = printed("coverage", "--overlap", "--greedy", "--html")
    assert "Which technique subsumes which" in page and "The order in which to learn" in page
