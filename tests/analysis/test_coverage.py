"""`coverage`, against what plain grading gives."""

import json

import numpy as np
import pytest

import fastchain
from fastchain.analysis.facts import Fact
from fastchain.cli.main import main
from fastchain.scales.lookup import load
from tests.running import content, table
from tests.support import ROOT, corpus, puzzles, run

RANDOM = ROOT / "corpora" / "random.txt"


def solved(some, ladder, **options):
    return (fastchain.grade(some, ladder, **options).status == "solved").mean()


def compare_with_grading(some, ladder, **options):
    """Work out every measure of every technique and family by grading on narrowed ladders."""
    result = fastchain.coverage([*some, "bad"], ladder, **options)
    grades, whole = fastchain.grade(some, ladder, **options), load(ladder).narrowed(**options)
    assert result.base_solved == solved(some, whole, only="basics")
    for every in (result.techniques, result.families):
        for index, (name, shares) in enumerate(every.items()):
            members, later = whole.names_among(name), list(every)[index + 1 :]
            assert shares.cumulative == solved(some, whole, without=later), name
            assert shares.used == (sum(grades.counts[each] for each in members) > 0).mean(), name
            if name != "singles":  # without them, and with no limit, the nets would take hours
                without = np.nan_to_num(fastchain.grade(some, whole, without=name).rating, nan=99)
                assert shares.needed == (without > grades.rating).mean(), name
            if "nested" not in name or name == "nested-chain":
                assert shares.alone == solved(some, whole, only=["basics", name]), name
    return result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ladder", "every", "options"),
    [
        ("standard", 1, {}),
        ("se", 16, {}),
        ("core", 3, {"max_rating": 7.1}),
        ("se", 8, {"max_rating": 7.1}),
    ],
)
def test_coverage_equals_grading_again(ladder, every, options):
    some = puzzles()[::every]
    result = compare_with_grading(some, ladder, **options)
    assert result.families["singles"].needed == solved(some, ladder, **options)
    for name, curve in {} if options else result.loops.items():
        for links in () if name == "multi-colors" else (6, 9, 24):
            assert curve[links] == solved(some, ladder, only=["basics", name], max_links=links)


def test_cumulative_credits_the_loops_that_solve():
    shares = fastchain.coverage(corpus("random.txt")[:500], "core").techniques
    names = ("discontinuous-x-cycle", "continuous-nice-loop", "discontinuous-nice-loop")
    continuous, discontinuous = np.diff([shares[name].cumulative for name in names])
    assert continuous < 0.05 and discontinuous > 0.15


def test_a_family_stands_at_its_first_rung():
    some = corpus("random.txt")[:500]
    families = fastchain.coverage(some).families
    assert list(families)[:6] == "singles intersections subsets fish single-digit wings".split()
    assert families["subsets"].cumulative == solved(some, "standard", only="basics")


def test_the_curve_of_multi_colors(ladder_file, capsys):
    some = corpus("random.txt")[:600]
    curve = fastchain.coverage(some).loops["multi-colors"]
    assert list(curve) == list(range(2, 13)) and curve[2] < curve[3]
    for clusters in (2, 3, 4, 12):
        ladder = ladder_file(
            'extends = "core"\nwithout = ["multi-colors"]\n'
            f'rungs = [{{ technique = "multi-colors", rating = 6.0, bound = {clusters} }}]'
        )
        assert curve[clusters] == solved(some, ladder, only="basics,multi-colors")
    assert main(["coverage", some[0], "--ladder", "core", "--all"]) == 0
    assert "solved alone, by most clusters" in capsys.readouterr().out


def test_every_share_has_its_interval():
    record = fastchain.coverage(puzzles()[:50], "core").to_dict()
    for shares in (*record["techniques"].values(), *record["families"].values()):
        intervals = shares.pop("intervals")
        facts = {k: Fact("", "", k, round(50 * share), 50) for k, share in shares.items()}
        assert intervals == {k: fact.interval for k, fact in facts.items()}
    low, high = record["intervals"]["loops"]["nice-loop"]["8"]
    assert low < record["loops"]["nice-loop"]["8"] < high


def test_each_puzzles_needed_techniques(tmp_path, capsys):
    some = [*puzzles()[::8], "1" * 80]
    needed = fastchain.coverage(some, "core", needed=True).needed
    ratings = fastchain.grade(some, "core").rating
    for name in ("pointing", "discontinuous-nice-loop"):
        without = np.nan_to_num(fastchain.grade(some, "core", without=name).rating, nan=99)
        assert [name in names for names in needed] == (without > ratings).tolist()
    (tmp_path / "in.txt").write_text("\n".join(some))
    words = ["coverage", str(tmp_path / "in.txt"), "--ladder", "core", "--needed"]
    for name in ("n.csv", "n.parquet"):
        assert main([*words, str(tmp_path / name)]) == 1
    for rows in (table((tmp_path / "n.csv").read_text()), content(tmp_path / "n.parquet")):
        assert [tuple(row["needed"].split()) for row in rows] == needed
        assert (int(rows[-1]["line"]), rows[-1]["status"]) == (51, "malformed")
    assert main([*words, str(tmp_path / "in.txt")]) == 2
    assert main([*words, str(tmp_path / "n.csv"), "-o", str(tmp_path / "n.csv")]) == 2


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
