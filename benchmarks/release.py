"""Times this checkout beside a released commit, which it takes from git.

    python -m benchmarks.release [FILE ...] [--commit COMMIT] [--pairs N]

A figure is this checkout's speed as a multiple of the release's: the median over pairs of runs.
For CPU time, the two runs of a pair share one core at once, so that whatever slows the machine
slows both. For time by the clock they take turns, in more pairs. It needs Linux, and exits with 1
if a figure is lower than noise explains.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from statistics import median
from typing import NamedTuple

import fastchain
from benchmarks.timing import FASTCHAIN, Usage, timed

ROOT = Path(__file__).parents[1]
RELEASE = "ab7b9aa"
LADDERS = ("core", "standard", "full", "se")
SECONDS = 2  # that a file is repeated to last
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
    """A tree of sources, and a folder of its own for the cache and the output."""

    tree: Path
    folder: Path

    def run(self, words: tuple) -> Usage:
        self.folder.mkdir(exist_ok=True)
        names = {"PYTHONPATH": str(self.tree), "FASTCHAIN_CACHE_DIR": str(self.folder / "cache")}
        environment = os.environ | names
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        return timed(*words, cwd=self.folder, env=environment)


class Case(NamedTuple):
    title: str
    words: tuple
    by_clock: bool = False


def exported(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit, "fastchain"], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    return folder


def write_lasting(puzzles: list[str], ladder: str, file: Path) -> None:
    """Write the puzzles as often as one thread grades them in SECONDS, or at least once."""
    grader = fastchain.Grader(ladder, threads=1)
    started = os.times().user
    grader(puzzles)
    times = ceil(SECONDS / max(os.times().user - started, 0.01))
    file.write_text("\n".join(puzzles * times))


def cases(files: list[Path], many: Path) -> Iterator[Case]:
    """Each case is timed before the next is made, so all can read the file `many`."""
    grade = (*FASTCHAIN, "grade", many, "-o", "out.csv")
    for file in files:
        for ladder in LADDERS:
            write_lasting(list(fastchain.read(file)), ladder, many)
            yield Case(f"{file.name}, {ladder}", (*grade, "--ladder", ladder, "--threads", 1))
    puzzles = list(fastchain.read(files[0]))
    write_lasting(puzzles * 2, "standard", many)
    yield Case("two threads", (*grade, "--threads", 2), by_clock=True)
    grades = fastchain.grade(puzzles)
    write_lasting(grades.puzzle[grades.band == "easy"].tolist(), "standard", many)
    yield Case("easy puzzles, where reading and writing count", (*grade, "--threads", 1))
    yield Case("single calls on those", (sys.executable, "-c", SINGLE_CALLS, many))
    yield Case("start-up", (*FASTCHAIN, "grade", puzzles[0]), by_clock=True)
    many.write_text("\n".join(puzzles[:2000]))
    yield Case("coverage", (*FASTCHAIN, "coverage", many, "--threads", 1))
    yield Case("solve paths with their proofs", (sys.executable, "-c", PATHS, many))
    yield Case("generate", (*FASTCHAIN, "generate", "-n", 10_000, "--seed", 1, "--threads", 1))


def speeds(case: Case, old: Version, new: Version, pairs: int) -> Iterator[float]:
    old.run(case.words), new.run(case.words)  # compiles
    core = {max(os.sched_getaffinity(0))}
    with ThreadPoolExecutor(2, initializer=os.sched_setaffinity, initargs=(0, core)) as pinned:
        for pair in range(pairs * (4 if case.by_clock else 1)):
            order = ((old, new), (new, old))[pair % 2]
            if case.by_clock:
                seconds = {version: version.run(case.words).wall for version in order}
            else:
                runs = {version: pinned.submit(version.run, case.words) for version in order}
                seconds = {version: run.result().cpu for version, run in runs.items()}
            yield seconds[old] / seconds[new]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, default=[ROOT / "corpora" / "random.txt"])
    parser.add_argument("--commit", default=RELEASE)
    parser.add_argument("--pairs", type=int, default=6)
    arguments = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        old = Version(exported(arguments.commit, folder / "release"), folder / "old")
        new = Version(ROOT, folder / "new")
        for case in cases(arguments.files, folder / "many.txt"):
            ratios = list(speeds(case, old, new, arguments.pairs))
            is_slower = median(ratios) < 1 - (CLOCK_NOISE if case.by_clock else CPU_NOISE)
            spread = f"({min(ratios):.2f} to {max(ratios):.2f}){'  SLOWER' * is_slower}"
            print(f"{case.title:<48}{median(ratios):>6.3f}  {spread}", flush=True)
            missed |= is_slower
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
