"""Weighted counts, against the same puzzles repeated."""

import json

import numpy as np
import pytest

import fastchain
from fastchain import FastchainError
from fastchain.analysis.facts import Fact
from fastchain.cli.main import main
from tests.support import corpus, puzzles

SOME = puzzles()[:60]
WEIGHTS = np.random.default_rng(1).integers(4, size=len(SOME))
LABELS = np.array(["a", "b", "c"] * 20)


def shares(counts):
    tidy = counts.tidy()
    keys = zip(
        *(tidy[name] for name in ("group", "kind", "name", "measure", "rating")), strict=True
    )
    values = [value and round(value, 6) for value in tidy["value"]]
    rows = zip(keys, values, tidy["share"], strict=True)
    return {(*key, value): share for key, value, share in rows if share}


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (fastchain.stats, {"also": "se"}),
        (fastchain.coverage, {"ladder": "core", "overlap": True, "greedy": True}),
    ],
)
def test_a_weight_counts_as_repeating_the_puzzle(call, options):
    weighted = call(SOME, by=LABELS, weights=WEIGHTS * 0.37, max_rating=7, **options)
    repeated = call(np.repeat(SOME, WEIGHTS), by=LABELS.repeat(WEIGHTS), max_rating=7, **options)
    assert shares(weighted) == pytest.approx(shares(repeated), abs=1e-5)
    assert (weighted.rows, weighted.valid) == (60, 60)


def test_intervals_come_from_the_effective_size():
    stats = fastchain.stats([*SOME, "x"], weights=[*WEIGHTS, None])
    size = WEIGHTS.sum() ** 2 / (WEIGHTS**2).sum()
    share = WEIGHTS[fastchain.grade(SOME).band == "expert"].sum() / WEIGHTS.sum()
    record = stats.to_dict()
    assert record["weights"] == {"by": "given", "effective": pytest.approx(size)}
    assert record["statuses"]["malformed"] == 1
    expected = Fact("", "", "", share * size, size).interval
    assert record["intervals"]["bands"]["expert"] == pytest.approx(expected)


def test_minimal_gives_each_number_of_clues_its_share():
    stats = fastchain.stats(corpus("random.txt"), weights="minimal", by="clues")
    found = [stats.groups[clues].valid_weight / stats.valid for clues in ("21", "24", "26", "27")]
    assert found == pytest.approx([0, 0.02293, 0.32058, 0.32883], abs=1e-4)
    with pytest.raises(FastchainError, match=r"no puzzle with 28, 29 clues.* 19\.5% of all"):
        fastchain.stats([p for p in corpus("random.txt") if p.count(".") > 53], weights="minimal")


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lines = (f"{puzzle},{weight}\n" for puzzle, weight in zip(SOME, WEIGHTS, strict=True))
    (tmp_path / "in.csv").write_text("puzzle,minimal\n" + "".join(lines))

    def run(*words, status=0):
        assert main(words) == status
        return capsys.readouterr()

    return run


def test_a_column_weights_a_plain_or_a_graded_file(printed):
    expected = fastchain.stats(SOME, weights=WEIGHTS).to_dict()["bands"]
    printed("grade", "in.csv", "--counts", "-o", "graded.csv")
    for name in ("in.csv", "graded.csv"):
        out = printed("stats", name, "--weights", "input_minimal", "--json").out
        assert json.loads(out)["bands"] == pytest.approx(expected)
        stats = fastchain.stats(fastchain.read(name), weights="input_minimal", by="band")
        assert stats.to_dict()["bands"] == pytest.approx(expected)
    for command in ("stats", "coverage"):
        words = (command, "in.csv", "--ladder", "core", "--weights", "input_minimal")
        assert "weighted by input_minimal: an effective" in printed(*words).out.splitlines()[1]
        assert "Every figure is weighted" in printed(*words, "--html").out


@pytest.mark.parametrize("weight", ["", "-1", "nan", "inf", "heavy"])
def test_a_bad_weight_is_named_with_its_row(printed, tmp_path, weight):
    (tmp_path / "bad.csv").write_text(f"puzzle,w\n{SOME[0]},1\n{SOME[1]},{weight}\n")
    assert (
        f"line 3: the weight is '{weight}'"
        in printed("stats", "bad.csv", "--weights", "w", status=2).err
    )


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1], "fewer"), ([1] * 3, "more"), ([0, 0], "weight 0"), ("w", "a column of a file")],
)
def test_weights_that_do_not_fit_are_refused(weights, message):
    with pytest.raises(FastchainError, match=message):
        fastchain.stats(SOME[:2], weights=weights)
