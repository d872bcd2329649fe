"""`--by` and `by=`: each group has the figures that it would have alone."""

import json

import numpy as np
import pandas as pd
import pytest

import fastchain
from fastchain.cli.main import main
from tests.support import EASY, EXPERT, HARD, puzzles

SOME = puzzles()[::7]
LEVELS = ["Fiendish", " Gentle", "", "=1+1"]
LABELS = [LEVELS[row % 4] for row in range(len(SOME))]


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{p},{label},x\n" for p, label in zip(SOME, LABELS, strict=True))
    (tmp_path / "in.csv").write_text(f"puzzle,Level,band\n{rows}")

    def run_here(*words, status=0):
        assert main(words) == status
        return capsys.readouterr()[status == 2]

    return run_here


@pytest.mark.parametrize("command", ["stats", "coverage"])
def test_a_group_is_as_if_it_were_alone(printed, command):
    count = getattr(fastchain, command)
    record = json.loads(printed(command, "in.csv", "--by", "level", "--ladder", "core", "--json"))
    assert record == count(fastchain.read("in.csv"), "core", by="level").to_dict()
    groups = record.pop("groups")
    assert record == count(SOME, "core").to_dict()
    assert list(groups) == ["Fiendish", "Gentle", "=1+1", ""]
    for index, level in enumerate(LEVELS):
        assert groups[level.strip()] == count(SOME[index::4], "core").to_dict()


@pytest.mark.parametrize("by", ["clues", "band"])
def test_rows_with_no_value_are_a_group_too(by):
    rows = [*SOME, "bad"]
    groups = fastchain.stats(iter(rows), max_rating=7.1, by=by).groups
    values = getattr(fastchain.grade(SOME, max_rating=7.1), by).astype(str).tolist()
    assert {k: group.rows for k, group in groups.items()} == {
        value: [*values, ""].count(value) for value in [*values, ""]
    }
    order = ["easy", "medium", "hard", "expert"] if by == "band" else sorted({*values})
    assert list(groups) == [*order, ""]


def test_labels_from_python():
    labels = pd.Series([10, None, 9], dtype="Int64")
    assert list(fastchain.stats([EASY, HARD, EXPERT], by=labels).groups) == ["9", "10", ""]
    assert list(fastchain.stats([EASY, HARD], by=np.array([np.nan, 1.5])).groups) == ["1.5", ""]
    assert list(fastchain.stats([EASY, HARD], by=["\xe9", "e\u0301 "]).groups) == ["\xe9"]
    assert fastchain.stats([], by="band").to_dict()["groups"] == {}
    for by, message in (([1], "fewer"), ([1, 2, 3], "more"), ("level", "fastchain.read"), (3, "3")):
        with pytest.raises(fastchain.FastchainError, match=message):
            fastchain.stats([EASY, HARD], by=by)
    with pytest.raises(fastchain.FastchainError, match="1,000 groups"):
        fastchain.stats([EASY] * 1001, by=range(1001))


def test_old_labels_against_the_bands(printed):
    header, *rows = printed("stats", "in.csv", "--by", "level").split("\n\n")[1].splitlines()
    assert header.split() == "level rows easy medium hard expert extreme unrated".split()
    bands = fastchain.grade(SOME[::4]).band.tolist()
    counts = [len(bands), *map(bands.count, header.split()[2:])]
    assert rows[0].split() == ["Fiendish", *map(str, counts)]
    assert rows[-1].startswith("(none)")
    assert ",'=1+1," in printed("stats", "in.csv", "--by", "level", "--csv")


def test_files_and_columns_with_the_names_of_fastchains_own(printed, tmp_path):
    (tmp_path / "one.txt").write_text(EASY)

    def sizes(*words):
        groups = json.loads(printed("stats", "--json", *words))["groups"]
        return {label: group["rows"] for label, group in groups.items()}

    assert sizes("in.csv", "one.txt", "--by", "file") == {"in.csv": len(SOME), "one.txt": 1}
    assert list(fastchain.stats(fastchain.read("one.txt"), by="file").groups) == ["one.txt"]
    assert "easy" in sizes("in.csv", "--by", "band")
    assert sizes("in.csv", "--by", "input_band") == {"x": len(SOME)}
    message = printed("coverage", "in.csv", "one.txt", "--by", "level", status=2)
    assert "one.txt has no column 'level'; group by one of clues, band, file" in message
    printed("grade", "in.csv", "--counts", "-o", "graded.jsonl")
    for by in ("level", "band", "clues", "input_band"):
        assert sizes("graded.jsonl", "--by", by) == sizes("in.csv", "--by", by)
