"""Measures the headline speeds, file to file, beside the last release and beside Schoku.

    python -m benchmarks.headline PUZZLES PEERS [--only PATTERN] [--pairs N]

The two commands of a pair share one core at once, and a figure is the median ratio of their CPU
times. docs/performance.md says what the two folders hold. It needs Linux, and exits with 1 on a
miss.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import fastchain
from benchmarks.peers import EASY
from benchmarks.release import RELEASE, ROOT, Version, exported
from benchmarks.timing import FASTCHAIN, Usage, timed, timed_apart

MILLION = 1_000_000
SOLVED = (
    ("random", MILLION),
    ("seventeen-clue", MILLION),
    ("top1465", 146_500),
    ("extreme", 20_000),
)
GRADED = (  # the file, its rows, the ladder, and the least gain on the release
    ("easy", MILLION, "standard", 1.25),
    ("random", 213_750, "standard", 1.12),
    ("random", 106_875, "se", 1.15),
    ("top1465", 7325, "se", 1.12),
    ("extreme", 200, "se", 1.15),
)
OTHER_LADDERS = "core full exotic se-batch sukaku sudoku-exchange braids whips g-braids g-whips"
MAIN_THREAD = """
import sys, time
from fastchain.cli.main import main
main(sys.argv[1:])
print(time.thread_time(), time.process_time())
"""

Line = tuple[str, Callable[[], tuple[float, str]], float]  # a title, its figure and note, the least


class Bench:
    def __init__(self, puzzles: Path, peers: Path, folder: Path, pairs: int) -> None:
        self.puzzles, self.schoku, self.folder, self.pairs = (
            puzzles,
            peers / "schoku",
            folder,
            pairs,
        )
        self.old = Version(exported(RELEASE, folder / "release"), folder / "old")
        self.new = Version(ROOT, folder / "new")

    def file(self, name: str, rows: int) -> Path:
        """Return a list of so many rows, which repeats the puzzles of a table."""
        table = fastchain.read(self.puzzles / f"{name.replace('easy', 'random')}.tsv")
        some = list(table)
        if name == "easy":
            some = [p for p, er in zip(some, table.columns["er"], strict=True) if float(er) <= EASY]
        path = self.folder / f"{name}-{rows}.txt"
        path.write_text("".join(f"{some[row % len(some)]}\n" for row in range(rows)))
        return path

    def ratio(self, theirs: Callable[[], Usage], ours: Callable[[], Usage]) -> tuple[float, str]:
        theirs(), ours()  # compiles
        core = {max(os.sched_getaffinity(0))}
        with ThreadPoolExecutor(2, initializer=os.sched_setaffinity, initargs=(0, core)) as pinned:
            runs = ([pinned.submit(run) for run in (theirs, ours)] for _ in range(self.pairs))
            times = [[run.result().cpu for run in pair] for pair in runs]
        ratios = [before / after for before, after in times]
        before, after = map(median, zip(*times, strict=True))
        return median(
            ratios
        ), f"{min(ratios):.2f} to {max(ratios):.2f}; {before:.2f} s, {after:.2f} s"

    def beside_release(
        self, words: Callable[[], tuple], name: str = "out.csv"
    ) -> tuple[float, str]:
        command = (*FASTCHAIN, *words(), "--threads", 1, "-o", name)
        figure = self.ratio(partial(self.old.run, command), partial(self.new.run, command))
        old, new = ((each.folder / name).read_bytes() for each in (self.old, self.new))
        return figure[0], figure[1] + ("" if old == new else "; the outputs differ")

    def beside_schoku(self, name: str, rows: int) -> tuple[float, str]:
        source, theirs = self.file(name, rows), self.folder / "schoku.csv"
        ours = (*FASTCHAIN, "solve", source, "--threads", 1, "-o", "out.csv")
        figure = self.ratio(
            partial(timed, self.schoku, "-t1", "-rM", source, theirs), partial(self.new.run, ours)
        )
        solutions = fastchain.read(self.new.folder / "out.csv", column="puzzle").columns["solution"]
        assert [line[82:] for line in theirs.read_text().split()] == list(solutions)
        return figure

    def _work(self, command: str, name: str, rows: int) -> tuple:
        return command, self.file(name, rows), "-o", self.folder / "out.csv"

    def _fresh(self, words: tuple) -> tuple:
        """Remove the output first, as freeing the pages of an old one is no part of a run."""
        (self.folder / "out.csv").unlink(missing_ok=True)
        return words

    def off_main_thread(self, command: str, name: str) -> tuple[float, str]:
        """Return the share of the CPU time that other threads take, start-up aside."""

        def times(words: tuple) -> list[float]:
            script = (sys.executable, "-c", MAIN_THREAD, *words, "--threads", 1)
            runs = (
                subprocess.check_output([*map(str, self._fresh(script))], stderr=subprocess.DEVNULL)
                for _ in range(5)
            )
            return [*map(median, zip(*([*map(float, run.split())] for run in runs), strict=True))]

        (main, whole), start = (times(self._work(command, name, rows)) for rows in (MILLION, 1))
        share = (main - start[0]) / (whole - start[1])
        return 1 - share, f"{1 - main / whole:.2f} with start-up"

    def two_threads(self, command: str, name: str, rows: int) -> tuple[float, str]:
        words = (*FASTCHAIN, *self._work(command, name, rows), "--threads")
        pairs = [
            [timed(*self._fresh(words), n).wall for n in (1, 2)] for _ in range(self.pairs + 2)
        ]
        one, two = map(median, zip(*pairs, strict=True))
        return median(one / two for one, two in pairs), f"{one:.2f} s, {two:.2f} s by the clock"

    def flat_memory(self, command: str, name: str) -> tuple[float, str]:
        sizes = (MILLION, 10 * MILLION)
        small, large = (
            timed_apart(*FASTCHAIN, *self._work(command, name, n)).megabytes for n in sizes
        )
        return small / large, f"{small:.0f} MB, {large:.0f} MB"

    def lines(self) -> Iterator[Line]:
        def release(command: str, name: str, rows: int, *more: object) -> Callable:
            return partial(self.beside_release, lambda: (command, self.file(name, rows), *more))

        for name, rows in SOLVED if self.schoku.exists() else ():
            yield f"solve, {rows:,} {name}, Schoku", partial(self.beside_schoku, name, rows), 1.3
        yield "solve, a million random, release", release("solve", "random", MILLION), 2
        for name, rows, ladder, least in GRADED:
            figure = release("grade", name, rows, "--ladder", ladder)
            yield f"{ladder}, {rows:,} {name}, release", figure, least
        for ladder in OTHER_LADDERS.split():
            figure = release("grade", "random", 42_750, "--ladder", ladder)
            yield f"other ladder: {ladder}, release", figure, 0.98
        for ladder, name, rows in (
            ("te-depth", "random", 213_750),
            ("bxb", "berthier-bxb", 619),
            ("bxbb", "berthier-bxbb", 294),
        ):
            figure = release("grade", name, rows, "--ladder", ladder)
            yield f"other ladder: {ladder}, release", figure, 0.98
        minimal = ("generate", "-n", 30_000, "--seed", 1)
        yield (
            "generate, 30,000 minimal, release",
            partial(self.beside_release, lambda: minimal, "out.txt"),
            1.5,
        )
        near = partial(
            self.beside_release, lambda: ("generate", "--near", self.file("random", 500)), "out.txt"
        )
        yield "generate, {-1+1} of 500 random, release", near, 1.5
        for work in (("grade", "easy"), ("solve", "random")):
            title = ", ".join(work)
            yield f"{title}: share off the main thread", partial(self.off_main_thread, *work), 0.9
            for rows in (MILLION, 10 * MILLION):
                yield (
                    f"{title}: two threads on {rows:,}",
                    partial(self.two_threads, *work, rows),
                    1.7,
                )
            yield f"{title}: memory, 1 over 10 million", partial(self.flat_memory, *work), 0.85


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    for name in ("puzzles", "peers"):
        parser.add_argument(name, type=lambda given: Path(given).resolve())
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
