"""pytest-benchmark cases: `pytest benchmarks`."""

import pytest

import fastchain
from fastchain.finders.catalogue import CATALOGUE
from tests.support import ROOT, corpus, run

FAMILIES = list(dict.fromkeys(technique.family for technique in CATALOGUE.values()))


@pytest.mark.benchmark(group="the basics and one family, 2,000 random puzzles")
@pytest.mark.parametrize("family", FAMILIES)
def test_family(benchmark, family):
    grader = fastchain.Grader("exotic", only=["basics", family], threads=1)
    grades = benchmark(grader, fastchain.read(ROOT / "corpora" / "random.txt"))
    assert any(n.any() for name, n in grades.counts.items() if CATALOGUE[name].family == family)


@pytest.mark.benchmark(group="a whole ladder")
@pytest.mark.parametrize("name", ["random.txt", "hard.txt"])
@pytest.mark.parametrize("ladder", ["core", "standard", "full", "exotic", "se"])
def test_ladder(benchmark, ladder, name):
    grades = benchmark(fastchain.Grader(ladder, threads=1), corpus(name))
    assert set(grades.status) == {"solved"}


@pytest.mark.benchmark(group="file to file, with start-up")
@pytest.mark.parametrize("command", ["grade", "stats"])
def test_command(benchmark, command, tmp_path):
    output = tmp_path / ("out.csv" if command == "grade" else "out.txt")
    words = (command, ROOT / "corpora" / "random.txt", "--threads", 1, "-o", output)
    assert benchmark(run, *words).returncode == 0
