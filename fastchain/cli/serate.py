"""`fastchain serate`: the flags and output of Sudoku Explainer's rater, for existing scripts."""

import argparse
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fastchain.cli import options
from fastchain.cli.output import check_not_input
from fastchain.errors import FastchainError
from fastchain.formats.read.streams import Stream
from fastchain.machine.decoding import Decoder, check_encoding

if TYPE_CHECKING:
    from fastchain.grading.engine import Engine
    from fastchain.grading.results import Results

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
_NOT_A_GIVEN = re.compile(r"[^1-9]")
_UNRATED = 200  # Sudoku Explainer's rating for a puzzle that it leaves unsolved
_READ_BYTES, _BLOCK_LINES = 1 << 16, 256


def configure(parser: argparse.ArgumentParser) -> None:
    letters = "; ".join(f"%{letter} {meaning}" for letter, meaning in _LETTERS.items())
    parser.add_argument(
        "puzzles", nargs="*", metavar="PUZZLE", help="81 characters; without any, read stdin"
    )
    parser.add_argument("-i", "--input", metavar="FILE", help="read puzzles from FILE, one a line")
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE instead of stdout")
    parser.add_argument(
        "-f",
        "--format",
        default="%r/%p/%d",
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


def _lines(file: Any, encoding: str | None) -> Iterator[list[str]]:
    """Whole lines in batches, as soon as they arrive. `%g` gives back bytes that are not UTF-8."""
    stream, rest = Stream(file), ""
    decoder = Decoder(stream.peek(4), encoding, exact=True)
    while chunk := stream.read(_READ_BYTES):
        *lines, rest = (rest + decoder.decode(chunk)).replace("\r", "\n").split("\n")
        yield lines
    yield [rest + decoder.decode(b"", final=True)]


class _Block:
    """Some lines and their job, which it times."""

    def __init__(self, engine: "Engine", lines: list[str]) -> None:
        from fastchain.sudoku.puzzles import from_texts

        puzzles = from_texts([_NOT_A_GIVEN.sub(".", line[:81]) for line in lines])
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


def _blocks(engine: "Engine", batches: Iterable[list[str]], size: int) -> Iterator[_Block]:
    """As in Sudoku Explainer, a short line is skipped, and anything but 1-9 is an empty cell."""
    for batch in batches:
        lines = [line for line in batch if len(line) >= 81]
        for start in range(0, len(lines), size):
            yield _Block(engine, lines[start : start + size])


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
    for puzzle in a.puzzles:
        if len(puzzle) < 81:
            raise FastchainError(f"'{puzzle}' is not a puzzle of 81 cells; for a file, use --input")
    if not a.puzzles and a.output != "-":
        check_not_input(a.output, [a.input or "-"])


def run(arguments: argparse.Namespace) -> int:
    from fastchain.grading.engine import Engine
    from fastchain.grading.pool import run_in_order
    from fastchain.scales.explainer.ladder import LADDER

    a, parts = arguments, _CONVERSION.split(arguments.format)
    _check(a, parts)
    scale = replace(LADDER, stop_above="diamond" if a.diamond else "pearl" if a.pearl else None)
    with ExitStack() as stack:
        batches: Iterable[list[str]] = [a.puzzles]
        if not a.puzzles:
            # Unbuffered: a thread that waits on a buffered pipe would stop the interpreter's exit.
            name = sys.stdin.fileno() if a.input in (None, "-") else a.input
            source = stack.enter_context(open(name, "rb", buffering=0, closefd=name == a.input))
            batches = _lines(source, a.encoding)
        engine = Engine(scale, a.threads, counted=False)
        to_file = a.output not in (None, "-")
        output = stack.enter_context(open(a.output, "wb")) if to_file else sys.stdout.buffer
        size = 1 if "e" in parts[1::2] else _BLOCK_LINES  # only a whole block can be timed
        blocks = _blocks(engine, batches, size)
        first, status = 1, 0
        for block in stack.enter_context(closing(run_in_order(blocks, engine.threads))):
            results = block.job.results()
            output.write(_render(parts, block, results, first).encode(errors="surrogateescape"))
            output.flush()
            for row, note in results.notes().items():
                print(f"fastchain: puzzle {first + row}: {note}", file=sys.stderr)
                status = 1
            first += len(block.lines)
    return status
