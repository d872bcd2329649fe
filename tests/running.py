"""Helpers for tests that run `fastchain grade` and watch it."""

import csv
import gzip
import io
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pyarrow.parquet as pq

from tests.support import ROOT, Morph, puzzles


@contextmanager
def started(*words, **options):
    """A `fastchain grade` process, which does not outlive the block."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "fastchain", "grade", *map(str, words)],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        **pipes | {"bufsize": 0} | options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process):
    """Wait for a condition, or for the process to end."""
    deadline = time.monotonic() + 300
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.002)


def size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return -1


def table(text, separator=","):
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))


def content(path):
    """The bytes of a file; the rows, where the bytes may differ."""
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def database(rows):
    """A CSV of puzzles of all kinds, with morphs of earlier rows, faults and quoted fields."""
    lines = ["id,puzzle,remark\n"]
    for row in range(rows):
        puzzle = Morph(row // 400).puzzle(puzzles()[row % 400])
        if row % 3 == 0:  # no longer a morph, and now and then unsolvable or malformed
            cell = row % 82
            puzzle = puzzle[:cell] + str(row % 9 + 1) + puzzle[cell + 1 :]
        lines.append(f'{row},{puzzle},"a ""b"",\nc"\n' if row % 7 == 0 else f"{row},{puzzle},=d\n")
    return "".join(lines)
