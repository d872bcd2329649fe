"""`stats` and `coverage`, against what plain grading gives."""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import fastchain
from fastchain.scales.loading import load
from fastchain.sudoku.notation import parse_position
from tests.reference.grid import Grid
from tests.support import EASY, ROOT, corpus, puzzles, run

RANDOM = ROOT / "corpora" / "random.txt"


def solved(some, ladder, **options):
    return (fastchain.grade(some, ladder, **options).status == "solved").mean()


def test_stats_count_what_grade_gives():
    rows = [*puzzles(), "bad", "." * 81]
    stats, grades = fastchain.stats(iter(rows)), fastchain.grade(rows)
    assert (stats.rows, stats.valid, stats.statuses) == (402, 400, Counter(grades.status.tolist()))
    assert stats.ratings == Counter(grades.rating[:400].tolist())
    assert stats.bands == Counter(grades.band[:400].tolist())
    for name, rounds in grades.counts.items():
        counts = stats.techniques[name]
        expected = (rounds > 0).sum(), (grades.hardest == name).sum(), rounds.sum()
        assert (counts.puzzles, counts.hardest, counts.rounds) == expected
        assert not counts.puzzles or rounds[rows.index(counts.example)]
    assert all(n.total() == stats.techniques[t].rounds for t, n in stats.loop_lengths.items())
    assert all(links % 2 == 0 for links in stats.loop_lengths["continuous-nice-loop"])
    assert all(links % 2 == 1 for links in stats.loop_lengths["discontinuous-nice-loop"])


def test_every_false_candidate_is_removed_once():
    grids = [Grid(parse_position(puzzle)) for puzzle in puzzles()]
    removed = sum(counts.removed for counts in fastchain.stats(puzzles()).techniques.values())
    assert removed == sum(len(grid.candidates) - len(grid.marks) for grid in grids)


def test_the_four_core_techniques_show_on_the_standard_ladder():
    used = fastchain.stats(corpus("random.txt")).techniques
    names = ["discontinuous-x-cycle", "continuous-nice-loop", "multi-colors", "almost-locked-pair"]
    assert all(used[name].puzzles for name in [*names, "almost-locked-triple"])


def test_the_stats_command(tmp_path):
    result = run("stats", RANDOM, "-", "--json", "--ladder", "core", stdin=f"{EASY}\n{EASY[1:]}\n")
    expected = fastchain.stats([*corpus("random.txt"), EASY, EASY[1:]], "core").to_dict()
    assert json.loads(result.stdout) == expected
    assert result.returncode == 1 and "stdin, line 2: malformed: 80 cells" in result.stderr
    text = run("stats", RANDOM).stdout
    assert all(part in text for part in ("2,000 solved", "multi-colors", "loop length", "expert"))


def test_stats_of_a_graded_file_come_from_its_columns(tmp_path):
    run("grade", RANDOM, "--ladder", "core", "--counts", "-o", tmp_path / "graded.csv")
    read, fresh = (
        json.loads(run("stats", tmp_path / "graded.csv", "--json").stdout),
        fastchain.stats(corpus("random.txt"), "core").to_dict(),
    )
    assert read["ratings"] == fresh["ratings"] and read["loop_lengths"] is None
    assert read["techniques"] == {
        name: c | {"removed": None} for name, c in fresh["techniques"].items()
    }
    again = run("stats", tmp_path / "graded.csv", "--json", "--ladder", "core")
    assert json.loads(again.stdout) == fresh


@pytest.mark.parametrize("words", [("stats", "-"), ("serate",)])
def test_output_never_replaces_a_redirected_input(tmp_path, words):
    (tmp_path / "in.txt").write_text(EASY)
    with open(tmp_path / "in.txt") as file:
        command = [sys.executable, "-m", "fastchain", *words, "-o", tmp_path / "in.txt"]
        assert subprocess.run(command, stdin=file, capture_output=True, cwd=ROOT).returncode == 2
    assert (tmp_path / "in.txt").read_text() == EASY


def test_output_never_replaces_an_input(tmp_path):
    (tmp_path / "in.txt").write_text(EASY)
    for words in (("stats", "-o"), ("coverage", "--stuck")):
        assert run(*words, tmp_path / "in.txt", tmp_path / "in.txt").returncode == 2
    assert (tmp_path / "in.txt").read_text() == EASY


@pytest.mark.parametrize("ladder", ["standard", "se"])
def test_coverage_equals_grading_again(ladder):
    some = puzzles()[:: 1 if ladder == "standard" else 16]
    result, grades, whole = (
        fastchain.coverage([*some, "bad"], ladder),
        fastchain.grade(some, ladder),
        load(ladder),
    )
    assert result.base_solved == solved(some, ladder, only="basics")
    for name, shares in result.techniques.items():
        last = max(i for i, rung in enumerate(whole.rungs) if rung.technique.name == name)
        prefix = replace(whole, rungs=whole.rungs[: last + 1])
        assert shares.cumulative == solved(some, prefix), name
        assert shares.used == (grades.counts[name] > 0).mean(), name
        without = np.nan_to_num(fastchain.grade(some, ladder, without=name).rating, nan=99)
        assert shares.needed == (without > grades.rating).mean(), name
        if "nested" not in name or name == "nested-chain":
            assert shares.alone == solved(some, ladder, only=["basics", name]), name
    for name, curve in result.loops.items():
        for links in (6, 9, 24):
            assert curve[links] == solved(some, ladder, only=["basics", name], max_links=links)


def test_coverage_keeps_to_the_limit():
    result = fastchain.coverage(puzzles(), "core", max_rating=7.1)
    assert result.techniques["forcing-net"].alone == result.base_solved
    assert max(result.loops["nice-loop"]) == 8


def test_another_base():
    result = fastchain.coverage(puzzles(), only="xy-wing", base="singles")
    assert result.base == ["full-house", "hidden-single", "naked-single"]
    assert result.techniques["xy-wing"].alone == solved(puzzles(), "standard", only="xy-wing")


def test_stuck_positions_read_back(tmp_path):
    stuck = tmp_path / "stuck.txt"
    result = run("coverage", RANDOM, "--only", "basics", "--stuck", stuck, "--json")
    positions = stuck.read_text().split()
    assert len(positions) == json.loads(result.stdout)["statuses"]["stuck"] > 0
    assert not any(fastchain.find(position, "basics") for position in positions[:50])
    assert set(fastchain.grade(fastchain.read(stuck)).status) == {"solved"}
    assert "solved alone" in run("coverage", RANDOM, "--ladder", "core").stdout


def test_a_table_graded_on_se_keeps_its_last_techniques(tmp_path):
    hard = ROOT / "corpora" / "hard.txt"
    run("grade", hard, "--ladder", "se", "--counts", "-o", tmp_path / "graded.csv")
    read = json.loads(run("stats", tmp_path / "graded.csv", "--json").stdout)["techniques"]
    fresh = fastchain.stats(corpus("hard.txt"), "se").techniques
    assert {name: c["rounds"] for name, c in read.items()} == {
        n: c.rounds for n, c in fresh.items()
    }
    assert read["dynamic-chain"]["rounds"] > 0
