"""A new scale is a subclass, a driver and a row. Nothing above `scales/` needs to know of it."""

import json
import re
from pathlib import Path
from typing import ClassVar

import numpy as np
import pyarrow.parquet as pq
import pytest

import fastchain
from fastchain.cli.main import main
from fastchain.finders.catalogue import CATALOGUE
from fastchain.jit.layout import I16
from fastchain.jit.sources import own_module
from fastchain.scales.ladder import Rung
from fastchain.scales.layouts import STUCK, result_with
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.scale import Driver, Scale, in_tenths
from tests.running import table
from tests.support import EASY, EXPERT, HARD
from tests.test_layers import PAIRS


class OpenCells(Scale):
    """Rates a puzzle by its open cells, up to 57. `top` counts those of the first row."""

    driver = Driver(
        f"{own_module(Path(__file__).with_name('open_cells.py'))}:count_open", result_with(top=I16)
    )
    scores: ClassVar = {name: in_tenths(name, whole=True) for name in ("rating", "top")}
    refused: ClassVar = {"only": "has no techniques to choose from"}

    def paths(self, climbs):
        return ([] for _ in climbs)

    def notes(self, results):
        return dict.fromkeys(np.flatnonzero(results["status"] == STUCK).tolist(), "too open")


def built_in(name):
    return OpenCells(name, 1, (Rung(CATALOGUE["full-house"], 10, 0),))


@pytest.fixture
def printed(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(BUILT_IN, "open-cells", f"{__name__}:built_in")
    monkeypatch.chdir(tmp_path)

    def run_here(command, *words, status=0):
        assert main([command, EASY, HARD, EXPERT, *words]) == status
        return capsys.readouterr()[bool(status)]

    return run_here


@pytest.mark.slow
def test_it_has_its_own_columns_notes_and_options(printed):
    rows = table(printed("grade", "--ladder", "open-cells", "--also", "core"))
    assert list(rows[0])[4:] == ["status", "rating", "band", "hardest", "top", "core", "note"]
    assert [(row["rating"], row["top"], row["note"]) for row in rows] == [
        ("", "", "too open"),
        ("55", "7", ""),
        ("56", "5", ""),
    ]
    assert [float(row["core"]) for row in rows] == list(
        fastchain.grade([EASY, HARD, EXPERT], "core").rating
    )
    assert "no techniques" in printed("grade", "--ladder", "open-cells", "--only", "bug", status=2)
    assert fastchain.grade(HARD, "open-cells").to_pandas()["top"][0] == 7


def test_it_serves_in_also_filters_and_statistics(printed):
    printed("grade", "--also", "open-cells", "-o", "o.parquet")
    column = pq.read_table("o.parquet")["open-cells"]
    assert (column.to_pylist(), column.type) == ([None, 55, 56], "int64")
    words = ("--ladder", "open-cells", "--min-rating", "56", "--format", "{puzzle}")
    assert printed("grade", *words).split() == [EXPERT]
    stats = json.loads(printed("stats", "--ladder", "open-cells", "--json"))
    assert (stats["ratings"], stats["statuses"]["stuck"]) == ({"55.0": 1, "56.0": 1}, 1)


def test_only_what_belongs_to_one_scale_reaches_into_its_folder():
    inside = re.compile(r"fastchain\.scales\.(rounds|explainer|berthier)\.")
    outsiders = {a for a, b in PAIRS if inside.match(b) and not a.startswith("fastchain.scales.")}
    assert {name.removeprefix("fastchain.") for name in outsiders} == {
        "analysis.variants",
        "api.corrections",
        "api.plot",
        "api.serate",
        "generator.target",
        "render.serate_format",
    }
