"""Results and puzzles as Arrow streams, in pyarrow, polars, DuckDB and pandas; and IPC files."""

import json
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pytest

import fastchain
from fastchain import FastchainError
from fastchain.engine import slim
from fastchain.io.read.in_memory import as_puzzles
from tests.support import EASY, EXPERT, HARD, after_a_removal, puzzles

ODD = [EASY, None, "", "word", EASY.replace(".", "0"), f" {HARD}\n", "11" + EASY[2:], "é" * 81]
needs_polars = pytest.mark.skipif(not pl.__version__, reason="polars does not load under Wine")


def rows_of(result):
    return pa.table(result).to_pylist()


@needs_polars
def test_a_stuck_puzzle_has_no_rating_in_any_library():
    grades = fastchain.grade([EASY, HARD, EXPERT, "x"], only="basics")
    assert grades.status.tolist() == ["solved", "stuck", "stuck", "malformed"]
    assert pl.DataFrame(grades).filter(pl.col("rating") >= 1)["line"].to_list() == [1]
    assert duckdb.sql("select line from grades where rating >= 1").fetchall() == [(1,)]
    assert duckdb.sql("select count(*), count(band) from grades").fetchall() == [(4, 1)]
    table = pa.table(grades)
    assert table.to_pandas()["hardest"].dtype == "category"
    assert all(pa.types.is_dictionary(table[name].type) for name in ("status", "band", "hardest"))
    table.validate(full=True)


@pytest.mark.parametrize("ladder", ["standard", "se", "braids"])
def test_the_table_has_the_rows_of_json_lines(ladder):
    grades = fastchain.grade([*ODD, after_a_removal(EXPERT)], ladder, also="core,expand,minimal")
    assert rows_of(grades) == grades.to_rows()
    assert grades.to_arrow(True, True).to_pylist() == grades.to_rows(True, True)


@needs_polars
def test_the_other_results_are_streams_too():
    solutions, paths = fastchain.solve(ODD), fastchain.paths([EASY, "x", HARD])
    assert rows_of(solutions) == solutions.to_rows()
    assert pa.table(paths).to_pydict() | {"grades": paths.grades.to_rows()} == paths.to_dict()
    checks = fastchain.check([EASY, "x"], [1, 1, 1, 0])
    assert pl.DataFrame(checks).to_dict(as_series=False) == checks.to_dict()
    for counts in (fastchain.stats(ODD, by="clues"), fastchain.coverage(ODD, "core", overlap=True)):
        assert pa.table(counts).to_pydict() == counts.tidy()


def test_no_puzzles_give_an_empty_table():
    for call in (fastchain.grade, fastchain.solve, fastchain.paths):
        table = pa.table(call(pa.array([], pa.string())))
        assert (len(table), table.schema) == (0, pa.table(call(EASY)).schema)


@pytest.mark.parametrize(
    "convert",
    [
        pa.array,
        lambda texts: pa.array(["x", *texts], pa.large_string())[1:],
        lambda texts: pa.chunked_array([texts[:3], [], texts[3:]]),
        lambda texts: pa.array(texts).dictionary_encode(),
        lambda texts: pa.table({"id": [*map(str, texts)], "puzzle": texts}),
        lambda texts: pa.table({"quizzes": texts}).to_reader(2),
        pytest.param(pl.Series, marks=needs_polars),
        pytest.param(lambda texts: pl.Series(texts, dtype=pl.Categorical), marks=needs_polars),
        pytest.param(
            lambda texts: pl.DataFrame({"puzzle": texts, "n": range(len(texts))}),
            marks=needs_polars,
        ),
        lambda texts: duckdb.from_arrow(pa.table({"p": texts})),
        lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
        lambda texts: pd.DataFrame({"puzzle": texts, "n": 1}),
    ],
)
def test_arrow_strings_give_what_a_list_gives(convert):
    texts = [*ODD, str(after_a_removal(EXPERT)), f":0000:x:{EASY}:::", "." * 729, "5" * 729]
    assert fastchain.grade(convert(texts)).to_rows() == fastchain.grade(texts).to_rows()


def test_the_kernel_reads_flags_as_python_does():
    random, base = np.random.default_rng(1), after_a_removal(EXPERT)
    texts = [str(base), base.replace(".", "0"), base.replace("0", "."), base.replace(".", "-")]
    for at, symbol in zip(random.integers(729, size=300), "0.5*x" * 60, strict=True):
        texts.append(base[:at] + symbol + base[at + 1 :])
    together = as_puzzles(texts).texts()
    assert together == [as_puzzles(text).texts()[0] for text in texts]
    assert together[:4] == [base, *[base.replace("0", ".")] * 3]


@needs_polars
def test_a_table_with_no_clear_column_is_refused():
    with pytest.raises(FastchainError, match="give the one column"):
        fastchain.grade(pl.DataFrame({"a": [EASY], "b": [HARD]}))
    digits = as_puzzles([EASY, HARD]).givens
    assert fastchain.grade(pl.DataFrame(digits)).puzzle.tolist() == [EASY, HARD]


def test_counts_take_a_reader_and_columns_of_arrow():
    table = pa.table({"puzzle": [EASY, HARD, EXPERT], "level": ["a", None, "a"], "w": [1, 2, 3]})
    stats = fastchain.stats(table.to_reader(2), by=table["level"], weights=table["w"])
    assert {label: own.valid_weight for label, own in stats.groups.items()} == {"a": 2, "": 1}


def test_a_files_columns_keep_their_types(tmp_path):
    given = pa.table({"id": [7, None], "p": [EASY, "x"], "rating": [1.5, 2.5], "tags": [[1], []]})
    pa.feather.write_feather(given, tmp_path / "in.feather")
    file = fastchain.read(tmp_path / "in.feather")
    assert pa.table(file).select(given.column_names) == given
    graded = pa.table(fastchain.grade(file))
    assert graded.select(["id", "input_rating", "line"]).to_pydict() == {
        "id": [7, None],
        "input_rating": [1.5, 2.5],
        "line": [1, 2],
    }
    assert "columns" not in vars(file) and file.columns["tags"] == [[1], []]


@pytest.mark.parametrize("ladder", ["standard", "se"])
def test_a_large_batch_gives_what_a_small_one_does(monkeypatch, ladder):
    texts = [*puzzles()[:40], *ODD, after_a_removal(EXPERT), *puzzles()[40:60]]
    options = {"also": "open,expand,seconds", "max_rating": 7}
    options["bands"] = {"quick": {"seconds": 400}, "slow": {}}
    whole = fastchain.grade(texts, ladder, **options)
    monkeypatch.setattr(slim, "_FEW_ROWS", 10)
    monkeypatch.setattr(slim, "_BLOCK_ROWS", 16)
    grades = fastchain.grade(texts, ladder, **options)
    assert "solution" not in grades._results.records.dtype.names
    assert grades.to_arrow(True, True).to_pylist() == whole.to_rows(True, True)
    assert grades.to_pandas(True, True).equals(whole.to_pandas(True, True))


def test_arrow_does_not_load_pandas():
    script = f"import fastchain, sys; fastchain.grade('{EASY}').to_arrow()\n"
    script += "print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize("name", ["out.arrow", "out.feather", "out.ipc"])
def test_an_ipc_file_is_written_and_read_back(tmp_path, name):
    (tmp_path / "in.txt").write_text("\n".join(puzzles()[:30]))
    for output in (name, "out.jsonl"):
        fastchain.grade_files(tmp_path / "in.txt", output=tmp_path / output, counts=True)
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert pa.feather.read_table(tmp_path / name).to_pylist() == rows
    assert list(fastchain.read(tmp_path / name)) == puzzles()[:30]
    stats = fastchain.stats_files(tmp_path / name)
    assert (stats.ladder["name"], stats.loop_lengths) == ("standard", None)


def streamed(table):
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as writer:
        writer.write_table(table, 2)
    return sink.getvalue().to_pybytes()


def test_no_row_of_a_stream_is_lost(tmp_path):
    data, path = streamed(pa.table({"puzzle": puzzles()[:5]})), tmp_path / "in"
    path.write_bytes(data + data)
    assert list(fastchain.read(path)) == puzzles()[:5] * 2
    other = streamed(pa.table({"p": [EASY]}))
    for damaged in [
        data + other,
        data + EASY.encode(),
        *(data[:n] for n in range(8, len(data), 8)),
    ]:
        path.write_bytes(damaged)
        with pytest.raises(FastchainError, match="Arrow"):
            fastchain.read(path)


@needs_polars
def test_polars_writes_files_that_are_read(tmp_path):
    frame = pl.DataFrame(
        {"puzzle": [EASY, HARD], "kind": pl.Series(["a", None], dtype=pl.Categorical)}
    )
    frame.write_ipc(tmp_path / "file", compression="zstd")
    frame.write_ipc_stream(tmp_path / "stream")
    for name in ("file", "stream"):
        file = fastchain.read(tmp_path / name)
        assert (list(file), file.columns["kind"]) == ([EASY, HARD], ["a", None])


@pytest.mark.parametrize("write", [pl.DataFrame.write_ipc, pl.DataFrame.write_parquet])
@needs_polars
def test_files_end_to_end_are_refused(tmp_path, write):
    write(pl.DataFrame({"puzzle": [EASY]}), tmp_path / "one")
    (tmp_path / "two").write_bytes((tmp_path / "one").read_bytes() * 2)
    with pytest.raises(FastchainError, match="end to end"):
        fastchain.read(tmp_path / "two")
