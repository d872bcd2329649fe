"""`--columns` chooses what is written."""

import json

import pyarrow.parquet as pq
import pytest

import fastchain
from fastchain.cli.main import main
from tests.support import EASY, HARD


@pytest.fixture(autouse=True)
def given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(f"id,grid,rating\na,{EASY},9\nb,{HARD},8\nc,{EASY[1:]},7\n")


def test_any_column_comes_without_its_option(capsys):
    names = "id,se,pointing,solution,expand,input_rating,band,pearl"
    assert main(["grade", "in.csv", "--columns", names, "--to", "jsonl"]) == 1
    out, err = capsys.readouterr()
    rows, grades = [*map(json.loads, out.splitlines())], fastchain.grade(HARD, also="se,expand")
    assert list(rows[1]) == names.split(",")
    own = (grades.also["se"], grades.counts["pointing"], grades.solution, grades.also["expand"])
    assert list(rows[1].values()) == ["b", *(each[0] for each in own), "8", "hard", None]
    assert "line 4: malformed" in err
    assert main(["grade", "in.csv", "--columns", names, "-o", "out.parquet"]) == 1
    assert pq.read_table("out.parquet").to_pylist() == rows


def test_solve_and_generate_take_it_too(capsys):
    assert main(["solve", "in.csv", "--columns", "status", "--columns", "clues, id"]) == 1
    assert capsys.readouterr().out == "status,clues,id\nsolved,23,a\nsolved,26,b\nmalformed,,c\n"
    assert main(["generate", "--seed", "1", "--columns", "canonical,puzzle"]) == 0
    made = fastchain.generate(1, 1)[0]
    assert (
        capsys.readouterr().out == f"canonical,puzzle\n{fastchain.canonical_form(made)[0]},{made}\n"
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--columns", "ratin"], "rating"),
        (["--columns", ","], "names no column"),
        (["--columns", "id", "--format", "{id}"], "either"),
        (["--to", "arrow"], "Arrow needs a file"),
    ],
)
def test_a_bad_choice_is_refused(capsys, words, message):
    assert main(["grade", "in.csv", *words]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("name", ["some.parquet", "some.arrow"])
def test_some_of_the_counts_are_not_taken_for_all(capsys, name):
    columns = "puzzle,status,rating,band,hardest,naked-single"
    assert main(["grade", EASY, "--columns", columns, "-o", name]) == 0
    assert main(["stats", name]) == 2
    assert "lacks the column full-house" in capsys.readouterr().err
