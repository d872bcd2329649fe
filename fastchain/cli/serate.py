"""`fastchain serate`: the flags and output of Sudoku Explainer's rater, for existing scripts."""

import argparse
import os
import re
import time
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from fastchain.cli import options
from fastchain.cli.output import check_not_input, in_place
from fastchain.errors import FastchainError
from fastchain.formats.write.extensions import ANY_TEXT, check_extension
from fastchain.machine.decoding import check_encoding
from fastchain.machine.saying import say

if TYPE_CHECKING:
    from fastchain.grading.engine import Engine
    from fastchain.grading.results import Results
    from fastchain.sudoku.puzzles import Puzzles

_LETTERS = {
    "r": "the rating",
    "p": "the pearl rating",
    "d": "the diamond rating",
    "R": "the technique of the rating",
    "P": "that of the pearl rating",
    "D": "that of the diamond rating",
    "g": "the input line",
    "i": "its first 81 characters",
    "n": "the puzzle's number, from 1",
    "e": "the time taken",
    "t": "a tab",
    "l": "a newline",
    "%": "a percent sign",
}
_CONVERSION = re.compile(r"%(.?)", re.DOTALL)
_USUAL_FORMAT = "%r/%p/%d"
_UNRATED = 200  # Sudoku Explainer's rating for a puzzle that it leaves unsolved
_BLOCK_LINES = 256


def configure(parser: argparse.ArgumentParser) -> None:
    letters = "; ".join(f"%{letter} {meaning}" for letter, meaning in _LETTERS.items())
    parser.add_argument(
        "puzzles", nargs="*", metavar="PUZZLE", help="in any form; without any, read stdin"
    )
    parser.add_argument(
        "-i", "--input", metavar="FILE", help="read puzzles from FILE, as grade does"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE instead of stdout")
    parser.add_argument(
        "-f",
        "--format",
        default=_USUAL_FORMAT,
        help=f"a line for each puzzle (default %r/%p/%d): {letters}".replace("%", "%%"),
    )
    parser.add_argument(
        "-p", "--pearl", action="store_true", help="give 20.0 once the rating passes the pearl's"
    )
    parser.add_argument(
        "-d", "--diamond", action="store_true", help="give 20.0 once it passes the first step's"
    )
    options.add_encoding(parser)
    options.add_threads(parser)


class _Block:
    """Some lines and their job, which it times."""

    def __init__(self, engine: "Engine", lines: list[str], puzzles: "Puzzles") -> None:
        self.lines, self.job = lines, engine.job(puzzles)
        self.times: list[float] = []  # for each thread that joined in

    def run(self) -> None:
        started = time.perf_counter()
        self.job.run()
        self.times.append(time.perf_counter() - started)

    def advance(self) -> bool:
        return self.job.advance()

    def cancel(self) -> None:
        self.job.cancel()

    @property
    def claimed(self) -> int:
        return self.job.claimed


def _ratings(results: "Results") -> dict[str, list[str]]:
    """For each letter that gives a rating or its technique, a word for each puzzle."""
    import numpy as np

    from fastchain.scales.explainer.ladder import LADDER

    names, words = np.array([*LADDER.names, ""]), {}
    is_unfinished = ~results.solved & ~results.faulty
    for letter, (tenths, technique) in zip("rpd", LADDER.reached(results.records), strict=True):
        if letter == "r":
            tenths = np.where(is_unfinished, _UNRATED, tenths)
        words[letter] = [f"{value // 10}.{value % 10}" for value in tenths.tolist()]
        is_named = (tenths > 0) & (tenths != _UNRATED)
        words[letter.upper()] = names[np.where(is_named, technique.astype(int), -1)].tolist()
    return words


def _render(parts: list[str], block: _Block, results: "Results", first: int) -> str:
    """`parts` alternates plain text and letters."""
    lines, seconds = block.lines, max(block.times)
    fixed = {"e": f"{seconds:.2f}s", "t": "\t", "l": "\n", "%": "%", "": "%"}
    columns = _ratings(results) | {letter: [text] * len(lines) for letter, text in fixed.items()}
    columns |= {"g": lines, "i": [line[:81] for line in lines]}
    columns["n"] = [str(number) for number in range(first, first + len(lines))]
    cells = [columns[part] if odd % 2 else [part] * len(lines) for odd, part in enumerate(parts)]
    return "".join(["".join(row) + "\n" for row in zip(*cells, strict=True)])


def _check(a: argparse.Namespace, parts: list[str]) -> None:
    check_encoding(a.encoding)
    for letter in parts[1::2]:
        if letter and letter not in _LETTERS:
            known = " ".join(f"%{letter}" for letter in _LETTERS)
            raise FastchainError(f"--format: %{letter} is not supported; these are: {known}")
    if a.input is not None and a.puzzles:
        raise FastchainError("give puzzles as operands or with --input, not both")
    fitting = options.LIST_EXTENSIONS if a.format == _USUAL_FORMAT else ANY_TEXT
    check_extension(a.output, fitting, "serate writes lines of text")
    if not a.puzzles and a.output != "-":
        check_not_input(a.output, [a.input or "-"])


def run(arguments: argparse.Namespace) -> int:
    from fastchain.cli.serate_input import cut, from_file, from_operands
    from fastchain.grading.engine import Engine
    from fastchain.grading.pool import run_in_order
    from fastchain.scales.explainer.ladder import LADDER

    a, parts = arguments, _CONVERSION.split(arguments.format)
    _check(a, parts)
    scale = replace(LADDER, stop_above="diamond" if a.diamond else "pearl" if a.pearl else None)
    batches = from_operands(a.puzzles) if a.puzzles else from_file(a.input or "-", a.encoding)
    if a.input not in (None, "-"):
        os.stat(a.input)  # a missing file is named before the output is touched
    engine = Engine(scale, a.threads, counted=False)
    size = 1 if "e" in parts[1::2] else _BLOCK_LINES  # only a whole block can be timed
    blocks = (_Block(engine, lines, puzzles) for lines, puzzles in cut(batches, size))
    first, status = 1, 0
    with in_place(a.output) as write, closing(run_in_order(blocks, engine.threads)) as finished:
        for block in finished:
            results = block.job.results()
            write(_render(parts, block, results, first).encode(errors="surrogateescape"))
            for row, note in results.notes().items():
                say(f"puzzle {first + row}: {note}")
                status = 1
            first += len(block.lines)
    return status
