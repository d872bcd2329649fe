"""Several scales in one pass."""

import json
import pickle

import numpy as np
import pyarrow.parquet as pq
import pytest

import fastchain
from fastchain.cli.main import main
from fastchain.engine.engine import Engine
from fastchain.engine.tasks import run_alone
from fastchain.io.read.in_memory import as_puzzles
from fastchain.scales.lookup import load
from fastchain.sudoku.notation import parse_position
from tests.running import content, table
from tests.support import DATA, EASY, EXPERT, HARD, puzzles

FAULTY = [EASY[1:], "4" + EASY[1:], "." * 81]
SHORT = DATA / "ladder-format-1.toml"


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("ladder", ["standard", "se"])
def test_each_rating_is_that_of_a_run_of_its_own(ladder, threads):
    rows = [*FAULTY, *puzzles(), str(parse_position(HARD)), fastchain.grade(EASY).solution[0]]
    grades = fastchain.grade(rows, ladder, threads=threads, also=["se, core", SHORT, "se"])
    assert list(grades.also) == ["se", "core", "short"]
    for name, source in zip(grades.also, ("se", "core", SHORT), strict=True):
        np.testing.assert_equal(grades.also[name], fastchain.grade(rows, source).rating)
    alone = fastchain.grade(rows, ladder)
    assert alone.also == {}
    frame = grades.to_pandas(counts=True, solution=True)
    assert frame.drop(columns=list(grades.also)).equals(alone.to_pandas(True, True))


def test_options_narrow_only_the_main_ladder():
    grader = fastchain.Grader(only="basics", max_rating=3, max_links=4, also="se,standard")
    for grades in (grader(EXPERT), pickle.loads(pickle.dumps(grader))(EXPERT)):
        assert grades.status[0] == "over-limit"
        for name, ratings in grades.also.items():
            assert ratings[0] == fastchain.grade(EXPERT, name).rating[0] > 3
    assert grader([]).also["se"].shape == (0,)


@pytest.mark.parametrize("ladder", ["core", "se"])
def test_a_later_scale_takes_over_the_solution(ladder):
    """Given another puzzle's, it finds its steps unsound: it has not solved the puzzle again."""
    solved = Engine(load("core")).grade(as_puzzles([EXPERT, HARD]))
    engine = Engine(load(ladder))
    assert engine.grade_again(solved).solved.all()
    solved.records["solution"] = solved.records["solution"][::-1].copy()
    with pytest.raises(fastchain.UnsoundStepError):
        engine.grade_again(solved)


def test_rows_that_a_filter_drops_are_not_rated_further():
    engine = Engine(load("core"), also=[load("se")])
    results = run_alone(
        engine.job(as_puzzles([EASY, EXPERT]), screen=lambda r: r.score("rating") > 5)
    )
    assert np.isnan(results.also["se"]).tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "also", "message"),
    [
        ("", "sse", "unknown ladder 'sse'; the nearest is 'se'"),
        ('name = "rating"', "FILE", "another column is named 'rating'"),
        ('name = "x-wing"', "FILE", "another column is named 'x-wing'"),
        ('name = "se"', "se,FILE", "another column is named 'se'"),
    ],
)
def test_a_name_that_cannot_be_a_column_is_refused(ladder_file, text, also, message):
    path = ladder_file(f'{text}\nextends = "core"')
    with pytest.raises(fastchain.FastchainError, match=message):
        fastchain.grade(EASY, also=also.replace("FILE", str(path)))


@pytest.fixture
def listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [*puzzles()[:100], *FAULTY]
    (tmp_path / "in").write_text("puzzle,se\n" + "".join(f"{row},theirs\n" for row in rows))
    return rows


@pytest.mark.parametrize("name", ["o.csv", "o.tsv.gz", "o.jsonl", "o.parquet"])
def test_every_format_has_the_columns(listed, tmp_path, capsys, name):
    assert main(["grade", "in", "--also", "se", "--also", "core", "--counts", "-o", name]) == 1
    assert "also on se (version 1)" in capsys.readouterr().err
    rows = content(tmp_path / name)
    if "jsonl" in name:
        rows = list(map(json.loads, rows.splitlines()))
    elif "parquet" not in name:
        rows = table(rows.decode(), "\t" if "tsv" in name else ",")
    assert list(rows[0])[7:11] == ["effort", "se", "core", "note"]
    assert rows[0]["input_se"] == "theirs"
    for ladder in ("se", "core"):
        written = [float(row[ladder] or "nan") for row in rows]
        np.testing.assert_equal(written, fastchain.grade(listed, ladder).rating)
    assert main(["stats", name, "--json"]) == 1
    counted = json.loads(capsys.readouterr().out)
    assert list(counted["techniques"]) == list(load("standard").names)


def test_parquet_records_the_further_ladders(listed):
    assert main(["grade", "in", "--also", "se", "-o", "o.parquet"]) == 1
    recorded = json.loads(pq.read_schema("o.parquet").metadata[b"fastchain"])
    assert recorded["also"] == [{"name": "se", "version": 1, "options": {}}]


def test_filters_and_templates(listed, capsys):
    ours, full = (fastchain.grade(listed, name).rating for name in ("standard", "full"))
    without = fastchain.grade(listed, without="subsets").rating
    assert main(["grade", "in", "--needs", "subsets", "--format", "{line} {se} {full}"]) == 1
    expected = [f"{row + 2} theirs {full[row]}" for row in np.flatnonzero(without > ours)]
    assert capsys.readouterr().out.splitlines() == expected != []
