"""Workers parse and print their own chunks, and the rows are those of a plain reading."""

import gzip
import pickle
import threading

import pytest

import fastchain
from fastchain.io.blocks import Block, Column
from fastchain.io.read import streams, tables
from fastchain.io.read.inputs import Inputs
from fastchain.io.read.options import ReadOptions
from fastchain.io.write.writers import Delimited
from tests.running import database
from tests.support import EASY, corpus


def described(blocks):
    return [
        (block.file, line, text, [column[row] for column in block.columns.values()])
        for block in blocks
        for row, (line, text) in enumerate(zip(block.lines, block.puzzles.texts(), strict=True))
    ]


def chunks_of(path):
    return list(Inputs([str(path)], ReadOptions()).chunks())


def test_a_worker_parses_and_prints(tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text(f"{EASY}\n" * 150_000)
    seen = {}

    def watch(owner, name):
        function = getattr(owner, name)

        def watched(*arguments):
            seen.setdefault(name, []).append(threading.current_thread().name)
            return function(*arguments)

        monkeypatch.setattr(owner, name, watched)

    watch(tables._Unparsed, "blocks")
    watch(Delimited, "encode")
    fastchain.solve_files(tmp_path / "in.txt", output=tmp_path / "out.csv", threads=2)
    assert all("_work" in name for name in seen["encode"])
    assert "_work" in seen["blocks"][-1]  # the first chunks are cut up, until the speed is known


@pytest.mark.parametrize("size", [4100, 4182, 5003])
def test_a_solution_is_dropped_if_its_puzzle_ends_the_chunk_before(tmp_path, monkeypatch, size):
    monkeypatch.setattr(streams, "CHUNK_BYTES", size)
    puzzles = corpus("random.txt")[:1000]
    pairs = zip(puzzles, fastchain.solve(puzzles).solution, strict=True)
    (tmp_path / "in.txt").write_text("".join(f"{one}\n{other}\n" for one, other in pairs))
    chunks = chunks_of(tmp_path / "in.txt")
    assert sum(not isinstance(chunk, Block) for chunk in chunks) > 10
    parsed = [chunk.blocks() for chunk in reversed(chunks)][::-1]
    assert [row[2] for blocks in parsed for row in described(blocks)] == list(puzzles)


def test_a_chunk_travels_with_its_own_text_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 30_000)
    (tmp_path / "in.csv").write_text(text := database(1500))
    chunks = chunks_of(tmp_path / "in.csv")
    blocks = [block for chunk in chunks for block in chunk.blocks()]
    for parts in (chunks, blocks):
        copies = [pickle.loads(pickle.dumps(part)) for part in parts]
        assert described(block for each in copies for block in each.blocks()) == described(blocks)
        assert sum(len(pickle.dumps(part)) for part in parts) < 2.5 * len(text)


def test_a_pickled_column_keeps_missing_and_empty_fields_apart():
    fields = ["a", None, "", "é,\n", None]
    assert pickle.loads(pickle.dumps(Column.of(fields))).values() == fields
    assert pickle.loads(pickle.dumps(Column.repeated("xy", 3))).values() == ["xy"] * 3


def test_blocks_that_workers_pack_make_one_gzip_stream(tmp_path):
    (tmp_path / "in.csv").write_text(database(1500))
    for name in ("out.csv", "out.csv.gz"):
        fastchain.solve_files(tmp_path / "in.csv", output=tmp_path / name, threads=2)
    unpacked = gzip.decompress((tmp_path / "out.csv.gz").read_bytes())
    assert unpacked == (tmp_path / "out.csv").read_bytes()
