"""Refusals and notices that no other test meets. Each names its cause."""

import json
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import pytest

from fastchain.cli.main import main
from tests.support import EASY, HARD


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graded = "line,puzzle,clues,status,rating,band,hardest,effort,note,full-house,hidden-single\n"
    files = {
        "in.txt": f"{EASY}\n{HARD}\n",
        "long.json": '[{"id": ' + "1" * 5000 + f', "puzzle": "{EASY}"}}]',
        "rating.csv": f"{graded}1,{EASY},24,solved,high,easy,hidden-single,1.0,,1,1\n",
        "status.csv": f"{graded}1,{EASY},24,done,1.2,easy,hidden-single,1.0,,1,1\n",
        "levels.jsonl": json.dumps({"puzzle": EASY, "a": {"level": 1}, "b": {"level": 2}}) + "\n",
        "named.toml": 'name = 1\nextends = "core"',
        "finder.toml": 'extends = "core"\nfinders = { mine = "mine" }',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "duck.db").write_bytes(b"\1" * 8 + b"DUCK" + bytes(100))
    with zipfile.ZipFile("notes.zip", "w") as archive:
        archive.writestr("notes.txt", "no puzzle here")
    with closing(sqlite3.connect("empty.db")) as database:
        database.executescript("create table t (a); insert into t values ('no puzzle')")
    return tmp_path


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "usage: fastchain COMMAND"),
        ("grade long.json", "a number has too many digits"),
        ("grade duck.db", "this is a DuckDB database"),
        ("grade notes.zip", "found no puzzles in any part of it"),
        ("grade empty.db", "found no puzzles in any part of it"),
        ("grade in.txt -o out.parquet.gz", "Parquet is compressed already"),
        ("grade in.txt -o new/", "is not the name of a file"),
        ("grade - --exclude -", "standard input can be read only once"),
        ("grade in.txt --ladder named.toml", "name must be text"),
        ("grade in.txt --ladder finder.toml", 'must be given as "file.py:function"'),
        ("stats rating.csv", "rating.csv:2: rating is 'high', not a number"),
        ("stats status.csv", "status.csv:2: 'done' is not a status"),
        ("stats levels.jsonl --by level", "'level' could be a.level or b.level"),
        ("generate --timeout 0", "the timeout must be more than 0 seconds"),
        (f"generate --pattern {'x' * 9 + '.' * 72}", "the pattern has 9 clues"),
        (f"generate --pattern {EASY} --clues 30..", "the pattern has 23 clues, not 30 to"),
    ],
)
def test_a_refusal(capsys, command, message):
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err


def test_an_empty_file_of_stuck_positions_is_explained(folder, capsys):
    assert main("coverage in.txt --ladder core --stuck stuck.txt".split()) == 0
    assert "stuck.txt is empty, as the ladder solved every puzzle" in capsys.readouterr().err
    assert (folder / "stuck.txt").read_text() == ""


def test_the_text_of_stats_compares_two_ladders(capsys):
    assert main("stats in.txt --also se".split()) == 0
    title, _, _, *rows = capsys.readouterr().out.splitlines()[2:7]
    assert title.endswith("with se, over 2 puzzles: 1.0000")
    assert [row.split()[:3] for row in rows] == [["2.3", "2.3", "1"], ["5.5", "6.6", "1"]]


def test_a_folder_serves_serate_and_a_run_with_an_output(folder, capsys):
    (folder / "set").mkdir()
    np.save(folder / "set" / "cells.npy", np.array([list(EASY), list(HARD)]))
    assert main(["serate", "--input", "set"]) == 0
    assert capsys.readouterr().out.split() == ["2.3/1.2/1.2", "6.6/1.2/1.2"]
    assert main(["grade", "set", "--format", "{puzzle}", "-o", "out.txt", "--resume"]) == 0
    assert (folder / "out.txt").read_text().split() == [EASY, HARD]
