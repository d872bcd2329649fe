"""Completeness and scale on the reference collections."""

import pandas
import pytest

import fastchain
from checks.data import SHARED, table

NAMES = sorted(p.stem for p in (SHARED / "puzzles").glob("*.tsv") if "-cases" not in p.stem)


def spearman(name, column, measure):
    rows = table(name)
    ours = getattr(fastchain.grade(row["puzzle"] for row in rows), measure)
    theirs = [float(row[column]) for row in rows]
    correlation = pandas.Series(ours).rank().corr(pandas.Series(theirs).rank())
    print(f"Spearman of {measure} against {column} on {name}: {correlation:.3f}")
    return correlation


@pytest.mark.parametrize("ladder", ["core", "standard", "full"])
@pytest.mark.parametrize("name", NAMES)
def test_every_puzzle_is_solved(name, ladder):
    assert set(fastchain.grade([row["puzzle"] for row in table(name)], ladder).status) == {"solved"}


def test_ratings_follow_sudoku_explainer():
    assert spearman("random", "er", "rating") >= 0.93


def test_effort_follows_players_times():
    assert spearman("human-times", "time", "effort") >= 0.78


@pytest.mark.parametrize(
    ("name", "column", "least"), [("human-times", "time", 0.87), ("human-seconds", "seconds", 0.74)]
)
def test_seconds_follow_players_times(name, column, least):
    rows = pandas.DataFrame(table(name))
    ours = fastchain.grade(rows["puzzle"], also="seconds").to_pandas()["seconds"]
    theirs = rows[column].astype(float)
    correlation, error = ours.rank().corr(theirs.rank()), (ours / theirs - 1).abs().median()
    print(f"\n{name}: Spearman {correlation:.3f}")
    assert correlation >= least
    if column == "seconds":
        print(f"median error {error:.1%}")
        assert error <= 0.22
