"""Times this checkout beside a released commit, which it takes from git, and beside skfr.

    python -m benchmarks.release [FILE ...] [--only PATTERN] [--commit COMMIT] [--pairs N]

A figure is this checkout's speed as a multiple of the release's: the median over pairs of runs.
For CPU time, the two runs of a pair share one core at once, so that whatever slows the machine
slows both. For time by the clock they take turns. A file is graded as it is, and repeated until
start-up counts for little. If skfr is on PATH, it rates every fifth puzzle.

It needs Linux, and exits with 1 if this checkout is slower by more than noise explains.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import fastchain
from benchmarks.peers import collections, skfr_rate, times_to_last
from benchmarks.timing import FASTCHAIN, Usage, on_one_core, timed

ROOT = Path(__file__).parents[1]
RELEASE = "87897b3"
LADDERS = ("core", "standard", "full", "se")
CPU_NOISE, CLOCK_NOISE = 0.02, 0.05
SINGLE_CALLS = """
import sys, fastchain
grader, puzzles = fastchain.Grader(), list(fastchain.read(sys.argv[1]))[:2000]
for puzzle in puzzles * (20_000 // len(puzzles)):
    grader(puzzle).rating
"""
PATHS = """
import sys, fastchain
for puzzle in list(fastchain.read(sys.argv[1]))[:100]:
    [step.to_dict() for step in fastchain.explain(puzzle)]
"""


@dataclass(frozen=True)
class Version:
    """A tree of sources, and a folder of its own for the output."""

    tree: Path
    folder: Path

    def run(self, words: tuple, cold: bool = False) -> Usage:
        self.folder.mkdir(exist_ok=True)
        environment = os.environ | {"PYTHONPATH": str(self.tree)}
        if cold:
            environment["FASTCHAIN_CACHE_DIR"] = tempfile.mkdtemp(dir=self.folder)
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        return timed(*words, cwd=self.folder, env=environment)


class Case(NamedTuple):
    title: str
    words: tuple
    by_clock: bool = False
    cold: bool = False  # with nothing compiled yet
    puzzles: tuple[str, ...] = ()  # and how often the run grades them
    times: int = 1


def exported(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    return folder


def cases(files: list[Path], many: Path) -> Iterator[Case]:
    """Each case is timed before the next is made, so all can read the file `many`."""
    grade = (*FASTCHAIN, "grade", many, "-o", "out.csv")
    for name, puzzles in collections(files):
        for ladder in LADDERS:
            for times in sorted({1, times_to_last(puzzles, ladder)}):
                many.write_text("\n".join(puzzles * times))
                title = f"{name}, {ladder}{', repeated' * (times > 1)}"
                words = (*grade, "--ladder", ladder, "--threads", 1)
                yield Case(title, words, puzzles=tuple(puzzles), times=times)
    puzzles = list(fastchain.read(files[0]))
    many.write_text("\n".join(puzzles * times_to_last(puzzles, "standard")))
    yield Case("two threads", (*grade, "--threads", 2), by_clock=True)
    many.write_text("\n".join(puzzles))
    yield Case("se with counts", (*grade, "--ladder", "se", "--counts", "--threads", 1))
    grades = fastchain.grade(puzzles)
    many.write_text("\n".join(grades.puzzle[grades.band == "easy"]))
    yield Case("single calls on easy puzzles", (sys.executable, "-c", SINGLE_CALLS, many))
    yield Case("start-up", (*FASTCHAIN, "grade", puzzles[0]), by_clock=True)
    many.write_text("\n".join(puzzles[:2000]))
    for ladder in ("standard", "se"):
        yield Case(f"first run, {ladder}", (*grade, "--ladder", ladder), by_clock=True, cold=True)
    yield Case("coverage", (*FASTCHAIN, "coverage", many, "--threads", 1))
    for ladder in ("standard", "se"):
        words = (*grade, "--ladder", ladder, "--threads", 1, "--paths", "paths.jsonl")
        yield Case(f"--paths, {ladder}", words)
    yield Case("solve paths with their proofs", (sys.executable, "-c", PATHS, many))
    yield Case("start-up of explain", (*FASTCHAIN, "explain", puzzles[0]), by_clock=True)
    yield Case("start-up of generate", (*FASTCHAIN, "generate"), by_clock=True)
    words = (*grade, "--threads", 2, "--paths", "paths.jsonl")
    yield Case("--paths on two processes", words, by_clock=True)
    many.write_text("\n".join(puzzles * 3))
    yield Case("stats", (*FASTCHAIN, "stats", many, "--threads", 1))
    yield Case("generate", (*FASTCHAIN, "generate", "-n", 10_000, "--seed", 1, "--threads", 1))


def seconds(case: Case, old: Version, new: Version, pairs: int) -> Iterator[tuple[float, float]]:
    """For each pair of runs, the release's time and this checkout's."""
    if not case.cold:
        old.run(case.words), new.run(case.words)  # compiles
    with on_one_core() as pinned:
        for pair in range(pairs * (4 if case.by_clock and not case.cold else 1)):
            order = ((old, new), (new, old))[pair % 2]
            if case.by_clock:
                taken = {version: version.run(case.words, case.cold).wall for version in order}
            else:
                runs = {version: pinned.submit(version.run, case.words) for version in order}
                taken = {version: run.result().cpu for version, run in runs.items()}
            yield taken[old], taken[new]


@cache
def _skfr_rate(puzzles: tuple[str, ...], folder: Path) -> float:
    return skfr_rate(list(puzzles[::5]), folder)


def rate_in_words(case: Case, taken: float, folder: Path) -> str:
    if not case.puzzles:
        return f"{taken:>11.2f} s"
    rate = len(case.puzzles) * case.times / taken
    beside = (
        f"{rate / _skfr_rate(case.puzzles, folder):>7.1f} x skfr" if shutil.which("skfr") else ""
    )
    return f"{rate:>11,.0f}/s{beside}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, default=[ROOT / "corpora" / "random.txt"])
    parser.add_argument("--only", default="", metavar="PATTERN", help="cases whose titles match")
    parser.add_argument("--commit", default=RELEASE)
    parser.add_argument("--pairs", type=int, default=6)
    arguments = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        old = Version(exported(arguments.commit, folder / "release"), folder / "old")
        new = Version(ROOT, folder / "new")
        for case in cases(arguments.files, folder / "many.txt"):
            if not re.search(arguments.only, case.title):
                continue
            pairs = list(seconds(case, old, new, arguments.pairs))
            ratios = [before / after for before, after in pairs]
            noise = CLOCK_NOISE if case.by_clock else CPU_NOISE
            misses = median(ratios) < 1 - noise
            figures = f"{median(ratios):>6.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            rate = rate_in_words(case, median(after for _, after in pairs), folder)
            print(f"{case.title:<46}{figures}{rate}{'  SLOWER' if misses else ''}", flush=True)
            missed |= misses
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
