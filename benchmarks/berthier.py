"""Times Berthier's scales beside SHC, and exits with 1 if a target is missed.

    python -m benchmarks.berthier PUZZLES SHC.jar

PUZZLES is the folder with berthier-wb.tsv, berthier-bxb.tsv and berthier-bxbb.tsv. Times are CPU
time of a whole process, file to file, with fastchain on one thread and both on one core. The two
rate the same sample and must agree. fastchain rates it over and over until the run lasts some
seconds, as its start-up would otherwise be most of the time; SHC's is taken off.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import fastchain
from benchmarks.peers import own_rate, repeated
from benchmarks.timing import timed

WHIPS_TO_BRAIDS = 4  # W may take so many times as long as B


class Case(NamedTuple):
    title: str
    ladder: str
    puzzles: list[str]
    peer: str = ""  # SHC's name for the rating
    target: int = 0  # times its speed


def cases(folder: Path) -> Iterator[Case]:
    random, deep, deepest = (
        fastchain.read(folder / f"berthier-{name}.tsv") for name in ("wb", "bxb", "bxbb")
    )
    levels = list(zip(deep, map(int, deep.columns["bxb"]), strict=True))
    low, high = ([p for p, x in levels if x in wanted] for wanted in (range(2, 5), range(5, 15)))
    yield Case("depth, random", "te-depth", list(random)[:20_000], "TE-depth", 30)
    yield Case("depth 2", "te-depth", list(deep), "TE-depth", 10)
    yield Case("depth 3", "te-depth", list(deepest)[::3], "TE-depth", 10)
    yield Case("B, random", "braids", list(random)[:3000], "B", 50)
    yield Case("BxB 2 to 4", "bxb", low[::10], "BxB", 100)
    yield Case("BxB 5 and up", "bxb", high[::25], "BxB", 100)
    yield Case("BxBB", "bxbb", list(deepest)[::6], "BxBB", 50)
    for title, ladder in (("W", "whips"), ("gB", "g-braids"), ("gW", "g-whips")):
        yield Case(f"{title}, random", ladder, list(random)[:3000])


def run_peer(jar: Path, rating: str, puzzles: list[str], folder: Path) -> tuple[float, list[int]]:
    source, target = folder / "peer.txt", folder / "rated.txt"
    source.write_text("".join(f"{puzzle}\n" for puzzle in puzzles))
    target.unlink(missing_ok=True)
    words = (rating, "-input", source, "-output", target)
    longest = ("-max-length", 20) if rating != "TE-depth" else ()
    seconds = timed("java", "-jar", jar.resolve(), *words, *longest, cwd=folder).cpu
    return seconds, [int(line) for line in target.read_text().splitlines() if "*" not in line]


def peer_time(jar: Path, case: Case, folder: Path) -> float:
    """Seconds a puzzle, less those that SHC takes for a file with one full grid."""
    seconds, ratings = run_peer(jar, case.peer, case.puzzles, folder)
    grades = fastchain.grade(case.puzzles, case.ladder)
    assert ratings == grades.rating.tolist(), f"{case.title}: the ratings differ"
    return (seconds - run_peer(jar, "TE-depth", [grades.solution[0]], folder)[0]) / len(ratings)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("puzzles", type=Path)
    parser.add_argument("jar", type=Path)
    arguments, own, missed = parser.parse_args(), {}, False
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"{'':<14}{'puzzles':>8}{'ms each':>10}{'SHC':>10}{'times':>8}{'target':>8}")
    with tempfile.TemporaryDirectory() as name:
        for case in cases(arguments.puzzles):
            folder = Path(name)
            fastchain.grade(case.puzzles[0], case.ladder)  # compile first
            rate = own_rate(case.puzzles, case.ladder, folder)
            seconds = own[case.ladder] = 1 / repeated(case.puzzles, rate, case.ladder, folder)[1]
            line = f"{case.title:<14}{len(case.puzzles):>8,}{1000 * seconds:>10.3g}"
            if case.peer:
                theirs = peer_time(arguments.jar, case, folder)
                line += f"{1000 * theirs:>10.4g}{theirs / seconds:>8.0f}{case.target:>8}"
                missed |= theirs / seconds < case.target
            print(line, flush=True)
    ratio = own["whips"] / own["braids"]
    print(f"W takes {ratio:.1f} times as long as B; the target is at most {WHIPS_TO_BRAIDS}")
    return int(missed or ratio > WHIPS_TO_BRAIDS)


if __name__ == "__main__":
    sys.exit(main())
