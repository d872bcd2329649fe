"""Measures the headline speeds, file to file, beside the last release and beside Schoku.

    python -m benchmarks.headline PUZZLES PEERS [--only PATTERN] [--pairs N]

The two commands of a pair share one core at once, and a figure is the median ratio of their CPU
times. docs/performance.md says what the two folders hold. It needs Linux, and exits with 1 on a
miss.
"""

import filecmp
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np

import fastchain
from benchmarks.arguments import folders_parser
from benchmarks.peers import EASY
from benchmarks.release import RELEASE, ROOT, Version, exported
from benchmarks.timing import FASTCHAIN, Usage, last_core, on_one_core, timed, timed_apart

MILLION = 1_000_000
SOLVED = {"random": MILLION, "seventeen-clue": MILLION, "top1465": 146_500, "extreme": 20_000}
LEVEL = 0.98  # no slower, but for noise
ON_RANDOM = "core full exotic se-batch sukaku sudoku-exchange braids whips g-braids g-whips"
GRADED = (  # the ladder, the table, how many rows, and the least gain on the release
    ("standard", "easy", MILLION, 1.25),
    ("standard", "random", 213_750, 1.12),
    ("se", "random", 106_875, 1.15),
    ("se", "top1465", 7325, 1.12),
    ("se", "extreme", 0, 1.15),
    *((ladder, "random", 64_125, LEVEL) for ladder in ON_RANDOM.split()),
    ("te-depth", "random", 213_750, LEVEL),
    ("bxb", "berthier-bxb", 0, LEVEL),
    ("bxbb", "berthier-bxbb", 0, LEVEL),
)
MAIN_THREAD = """
import sys, time
from fastchain.cli.main import main
main(sys.argv[1:])
print(time.thread_time(), time.process_time())
"""

Figure = tuple[float, str]  # with a note
Line = tuple[str, Callable[[], Figure], float]  # a title, how to measure it, and the least allowed


class Bench:
    """Makes the files and runs the commands, in a temporary folder."""

    def __init__(self, puzzles: Path, peers: Path, folder: Path, pairs: int) -> None:
        self.puzzles, self.folder, self.pairs = puzzles, folder, pairs
        self.schoku = peers / "schoku"
        self.old = Version(exported(RELEASE, folder / "release"), folder / "old")
        self.new = Version(ROOT, folder / "new")

    def file(self, name: str, rows: int) -> Path:
        """Return a list that repeats a table's puzzles to so many rows, or with 0 has each once."""
        table = fastchain.read(self.puzzles / f"{name.replace('easy', 'random')}.tsv")
        some = list(table)
        if name == "easy":
            some = [p for p, er in zip(some, table.columns["er"], strict=True) if float(er) <= EASY]
        path = self.folder / f"{name}-{rows}.txt"
        with open(path, "w") as file:
            file.writelines(f"{puzzle}\n" for puzzle in islice(cycle(some), rows or len(some)))
            os.fsync(file)
        return path

    def ratio(self, theirs: Callable[[], Usage], ours: Callable[[], Usage]) -> Figure:
        theirs(), ours()  # compiles
        with on_one_core() as pinned:
            runs = ([pinned.submit(run) for run in (theirs, ours)] for _ in range(self.pairs))
            times = [[run.result().cpu for run in pair] for pair in runs]
        ratios = [before / after for before, after in times]
        before, after = map(median, zip(*times, strict=True))
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        return median(ratios), f"{spread}; {before:.2f} s and {after:.2f} s"

    def beside_release(self, *words: object, output: str = "out.csv") -> Figure:
        """A word that is a tuple stands for the `file` of those arguments."""
        given = (self.file(*word) if isinstance(word, tuple) else word for word in words)
        command = (*FASTCHAIN, *given, "--threads", 1, "-o", output)
        figure, note = self.ratio(partial(self.old.run, command), partial(self.new.run, command))
        same = filecmp.cmp(self.old.folder / output, self.new.folder / output, shallow=False)
        return figure, note if same else f"{note}; the outputs differ"

    def beside_schoku(self, name: str, rows: int) -> Figure:
        source, theirs = self.file(name, rows), self.folder / "schoku.csv"
        ours = (*FASTCHAIN, "solve", source, "--threads", 1, "-o", "out.csv")
        figure = self.ratio(
            partial(timed, self.schoku, "-t1", "-rM", source, theirs), partial(self.new.run, ours)
        )
        solutions = fastchain.read(self.new.folder / "out.csv").columns["solution"]
        assert [line[82:] for line in theirs.read_text().split()] == list(solutions)
        return figure

    def _words(self, command: str, source: Path, threads: int) -> list[str]:
        """Remove the output first, as freeing the pages of an old one is no part of a run."""
        (output := self.folder / "out.csv").unlink(missing_ok=True)
        return [*map(str, (command, source, "-o", output, "--threads", threads))]

    def off_main_thread(self, command: str, name: str) -> Figure:
        """Return the share of the CPU time that other threads take, start-up aside."""

        def times(source: Path) -> list[float]:
            script = (sys.executable, "-c", MAIN_THREAD, *self._words(command, source, 1))
            return [*map(float, subprocess.check_output(script, stderr=subprocess.DEVNULL).split())]

        (main, whole), start = (
            np.median([times(source) for _ in range(5)], axis=0)
            for source in (self.file(name, MILLION), self.file(name, 1))
        )
        return 1 - (main - start[0]) / (whole - start[1]), f"{1 - main / whole:.2f} with start-up"

    def two_threads(self, command: str, name: str, rows: int) -> Figure:
        """One thread gets one core, as its reading and writing would otherwise use the second."""
        source, pin = self.file(name, rows), partial(os.sched_setaffinity, 0, last_core())

        def wall(threads: int, **options: object) -> float:
            return timed(*FASTCHAIN, *self._words(command, source, threads), **options).wall

        runs = np.array([(wall(1, preexec_fn=pin), wall(1), wall(2)) for _ in range(self.pairs)])
        pinned, free, _ = np.median(runs / runs[:, 2:], axis=0)
        return pinned, f"{np.median(runs[:, 2]):.2f} s; {free:.2f} if one thread has both cores"

    def flat_memory(self, command: str, name: str) -> Figure:
        small, large = (
            timed_apart(*FASTCHAIN, *self._words(command, self.file(name, rows), 2)).megabytes
            for rows in (MILLION, 10 * MILLION)
        )
        return small / large, f"{small:.0f} MB and {large:.0f} MB"

    def lines(self) -> Iterator[Line]:
        for name, rows in SOLVED.items() if self.schoku.exists() else ():
            yield f"solve, {name}, beside Schoku", partial(self.beside_schoku, name, rows), 1.3
        yield "solve, random", partial(self.beside_release, "solve", ("random", MILLION)), 2
        for ladder, name, rows, least in GRADED:
            words = ("grade", (name, rows), "--ladder", ladder)
            yield f"{ladder}, {name}", partial(self.beside_release, *words), least
        generate = partial(self.beside_release, "generate", output="out.txt")
        yield "generate, minimal", partial(generate, "-n", 30_000, "--seed", 1), 1.5
        yield "generate, {-1+1}", partial(generate, "--near", ("random", 500)), 1.5
        for work in (("grade", "easy"), ("solve", "random")):
            title = ", ".join(work)
            yield f"{title}: share off the main thread", partial(self.off_main_thread, *work), 0.9
            for rows in (MILLION, 10 * MILLION):
                measure = partial(self.two_threads, *work, rows)
                yield f"{title}: two threads on {rows:,}", measure, 1.7
            yield f"{title}: memory, 1 over 10 million", partial(self.flat_memory, *work), 0.85


def main() -> int:
    parser = folders_parser(__doc__)
    parser.add_argument("--only", default="", metavar="PATTERN", help="lines whose titles match")
    parser.add_argument("--pairs", type=int, default=3)
    arguments, missed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.puzzles, arguments.peers, Path(folder), arguments.pairs)
        for title, measure, least in bench.lines():
            if re.search(arguments.only, title):
                figure, note = measure()
                verdict = "  MISSED" if figure < least else ""
                print(f"{title:<50}{figure:>6.2f}  at least {least} ({note}){verdict}", flush=True)
                missed |= figure < least
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
