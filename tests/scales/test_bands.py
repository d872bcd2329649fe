"""A user's own bands, in everything that shows or selects a band."""

import json
import pickle
from collections import Counter

import pytest

import fastchain
from fastchain import FastchainError
from fastchain.cli.main import main
from fastchain.scales.lookup import load
from tests.running import table
from tests.support import EASY, EXPERT, HARD, puzzles

FILE = """[bands]
Quick = { rating = 2.3, seconds = 450 }
"+" = 2.3
"<b>Très, très</b>" = { rating = 6.9, effort = 300 }
_long = { seconds = 1500 }
"""
NAMES = ["Quick", "+", "<b>Très, très</b>", "_long", "extreme"]


@pytest.fixture
def levels(tmp_path, monkeypatch):
    """Writes `levels.toml` and `in.txt` into the working folder, and gives each puzzle's band."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "levels.toml").write_text(FILE, encoding="utf-8")
    (tmp_path / "in.txt").write_text("\n".join(puzzles()))
    grades, found = fastchain.grade(puzzles(), also="seconds"), []
    for r, e, s in zip(grades.rating, grades.effort, grades.also["seconds"], strict=True):
        holding = [r <= 2.3 and s <= 450, r <= 2.3, r <= 6.9 and e <= 300, s <= 1500, True]
        found.append(NAMES[holding.index(True)])
    assert set(found) == set(NAMES)
    return found


def test_a_puzzle_gets_the_first_band_whose_limits_all_hold(levels):
    grades = fastchain.grade([*puzzles(), "x"], bands="levels.toml")
    assert grades.band.tolist() == [*levels, ""] and not grades.also
    grader = pickle.loads(pickle.dumps(fastchain.Grader(bands="levels.toml")))
    assert [grader(puzzle).band[0] for puzzle in puzzles()[:20]] == levels[:20]
    assert fastchain.paths(puzzles(), bands="levels.toml").grades.band.tolist() == levels
    assert fastchain.explain(puzzles()[0], bands="levels.toml").to_dict()["band"] == levels[0]


@pytest.mark.parametrize(
    ("ladder", "bands", "expected"),
    [
        ("standard", {"easy": 2.3, "hard": 6.9}, ["easy", "hard", "extreme"]),
        ("standard", {1: 2.3, 2: 6.9, 3: {}}, ["1", "2", "3"]),
        ("standard", {"Extreme": 2.3, "worse": 6.9}, ["Extreme", "worse", "Extreme"]),
        ("braids", {"none": 0, "some": {}}, ["none", "some", "some"]),
        ("se", {"short": {"seconds": 700}, "long": {}}, ["short", "long", "long"]),
    ],
)
def test_any_names_work_on_any_ladder(ladder, bands, expected):
    assert fastchain.grade([EASY, HARD, EXPERT], ladder, bands=bands).band.tolist() == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("hard = 5.0\neasy = 1.5", "easy medium hard expert extreme"),
        ("easy = 1.5\nhard = 5.0\nextreme = {}", "easy hard extreme"),
        ("easy = { seconds = 300 }", "easy extreme"),
        ("easy = 1.5\nevil = {}", "easy evil"),
    ],
)
def test_a_ladder_file_keeps_the_usual_bands_unless_it_has_its_own(ladder_file, text, names):
    file = ladder_file(f'extends = "core"\n[bands]\n{text}')
    assert load(file).bands.names == load("se", bands=file).bands.names == tuple(names.split())
    assert load(file, bands={"all": {}}).bands.names == ("all",)


@pytest.mark.parametrize(
    ("bands", "message"),
    [
        ({}, "must be a table"),
        ({"hard": 6, "easy": 2}, "band 'easy': 'hard' takes all its puzzles"),
        ({"all": {}, "more": {"seconds": 9}}, "'all' takes all"),
        ({"a": 2, " A ": 3}, "has the name of 'a'"),
        ({"a": {"second": 2}}, "the nearest is 'seconds'"),
        ({"a": "2.3"}, "must be a number"),
        ({"a": float("nan")}, "must be a number"),
        ({" ": 2}, "cannot be a name"),
        ({"a\x1b": 2}, "cannot be a name"),
        ({"a": {"effort": 9}}, "the se ladder gives no effort"),
        ("absent.toml", "cannot read the bands"),
    ],
)
def test_bad_bands_are_refused(bands, message):
    with pytest.raises(FastchainError, match=message):
        fastchain.grade(EASY, "se", bands=bands)


def test_the_filter_takes_their_names_in_any_case(levels, capsys):
    words = ["grade", "in.txt", "--bands", "levels.toml", "--format", "{band}"]
    assert main([*words, "--band", "QUICK, +", "--band", NAMES[2]]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines() == [band for band in levels if band in NAMES[:3]]
    assert ", ".join(f"{levels.count(name)} {name}" for name in NAMES) in err
    assert main([*words, "--band", "easy"]) == 2


@pytest.mark.parametrize("band", NAMES)
def test_puzzles_are_generated_in_each(levels, band):
    made = fastchain.generate(3, 1, bands="levels.toml", band=band, timeout=120)
    assert fastchain.grade(made, bands="levels.toml").band.tolist() == [band] * 3


def test_statistics_count_them_in_their_order(levels):
    stats = fastchain.stats(puzzles(), bands="levels.toml", by="band")
    assert list(stats.to_dict()["bands"].items()) == [(n, levels.count(n)) for n in NAMES]
    assert list(stats.groups) == NAMES
    assert stats.rated == Counter(zip(levels, fastchain.grade(puzzles()).rating, strict=True))
    coverage = fastchain.coverage(puzzles()[:20], "core", bands={"a": 2.3, "b": {}}, by="band")
    assert list(coverage.groups) == ["a", "b"]


@pytest.mark.parametrize("name", ["graded.csv", "graded.parquet"])
def test_a_graded_file_reads_back_and_is_not_added_to_other_bands(levels, name):
    fastchain.grade_files("in.txt", bands="levels.toml", counts=True, output=name)
    assert list(fastchain.stats_files(name).to_dict()["bands"].items()) == [
        (band, levels.count(band)) for band in NAMES
    ]
    with pytest.raises(FastchainError, match="cannot be added up"):
        fastchain.stats_files([name, "in.txt"])


def test_pages_show_their_names_as_text(levels, capsys):
    for words in (["stats", "--by", "band", "--html"], ["book"]):
        assert main([*words, "in.txt", "--bands", "levels.toml"]) == 0
        page = capsys.readouterr().out
        assert "&lt;b&gt;Très, très" in page and "<b>Très" not in page and "_long" in page


def test_a_stopped_run_does_not_resume_with_other_bands():
    limits = ({"a": 2, "b": {}}, {"a": 3, "b": {}}, {"a": 2, "c": {}}, None)
    assert len({load("core", bands=bands).identity()["rungs"] for bands in limits}) == 4


def test_mislabelled_rows_are_those_whose_band_differs(tmp_path, capsys):
    labels = [" EASY ", "easy", "", "Expert", "hard", ""]
    rows = zip([EASY, HARD, HARD, EXPERT, "1" * 81, "1" * 81], labels, strict=True)
    file = tmp_path / "in.csv"
    file.write_text("grid,Level\n" + "".join(f"{puzzle},{label}\n" for puzzle, label in rows))
    assert main(["grade", str(file), "--mislabelled", "level"]) == 1
    assert [row["line"] for row in table(capsys.readouterr().out)] == ["3", "4", "6"]
    assert main(["grade", str(file), "--mislabelled", "level", "--band", "hard"]) == 1
    assert [row["line"] for row in table(capsys.readouterr().out)] == ["3", "4"]
    assert main(["grade", str(file), "--mislabelled", "grade"]) == 2
    out, err = capsys.readouterr()
    assert not out and "has no column 'grade'; give one of grid, Level" in err


def test_a_graded_file_is_not_mislabelled_and_numbers_are_labels(levels, tmp_path):
    fastchain.grade_files("in.txt", bands="levels.toml", output="graded.csv")
    again = {"bands": "levels.toml", "mislabelled": "band", "output": "wrong.csv"}
    assert fastchain.grade_files("graded.csv", **again).written == 0
    records = [{"puzzle": EASY, "band": 1}, {"puzzle": HARD, "band": 1}, {"puzzle": EASY}]
    (tmp_path / "in.json").write_text(json.dumps(records))
    fastchain.grade_files("in.json", **again | {"bands": {1: 2.3, 2: {}}})
    assert [row["line"] for row in table((tmp_path / "wrong.csv").read_text())] == ["2", "3"]
