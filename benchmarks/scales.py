"""Sets every scale beside the program that defined it: their speeds, and how far they agree.

    python -m benchmarks.scales PUZZLES PEERS [--only PATTERN]

docs/performance.md says what the two folders hold, and has the method. A program that is not in
PEERS is left out. Exits with 1 if a target is missed.
"""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import fastchain
from benchmarks import published
from benchmarks.arguments import folders_parser
from benchmarks.peers import own_rate, times_to_last
from benchmarks.programs import Forge, Program, Serate, Shc, Skfr, Skmpp2, SudoRules

# A scale, another that rates the same sample, and how many times as long as that it may take
PAIRED = (("whips", "braids", 4), ("sukaku", "se", 2))


class Case(NamedTuple):
    ladder: str
    sample: str
    puzzles: list[str]
    program: Program
    target: int = 1  # times its speed


def cases(folder: Path) -> Iterator[Case]:
    files = ("random", "top1465", "extreme", "berthier-wb", "berthier-bxb", "berthier-bxbb")
    random, hard, extreme, chains, deep, deepest = (
        fastchain.read(folder / f"{name}.tsv") for name in files
    )

    def rated(file: fastchain.PuzzleFile, column: str, least: int, most: int) -> list[str]:
        pairs = zip(file, file.columns[column], strict=True)
        return [puzzle for puzzle, rating in pairs if rating and least <= int(rating) <= most]

    first, spread = list(random), list(random)[::30]
    for ladder in ("standard", "se"):
        yield Case(ladder, "random", first[::5], Skmpp2())
        yield Case(ladder, "top1465", list(hard)[::5], Skmpp2())
    yield Case("se", "random", first[::5], Forge())
    yield Case("se", "top1465", list(hard)[::5], Forge())
    yield Case("se", "extreme", list(extreme)[::25], Forge())
    yield Case("se-batch", "extreme", list(extreme)[::8], Skfr())
    yield Case("se", "random", spread, Serate("SudokuExplainer-1.2.1"))
    yield Case("sukaku", "random", spread, Serate("SukakuExplainer-1.18.1"), 1000)
    yield Case("sudoku-exchange", "random", spread, Serate("SukakuExplainer-1.15.10"))
    yield Case("braids", "random", first[:2000], Shc("B"), 50)
    yield Case("whips", "random", first[:30], SudoRules("Whips"))
    yield Case("g-braids", "gB up to 3", rated(chains, "gb", 0, 3)[:20], SudoRules("G-Braids"))
    yield Case("g-whips", "gW up to 4", rated(chains, "gw", 0, 4)[:20], SudoRules("G-Whips"))
    yield Case("te-depth", "random", first[:20_000], Shc("TE-depth"), 30)
    yield Case("te-depth", "depth 2", list(deep), Shc("TE-depth"), 10)
    yield Case("te-depth", "depth 3", list(deepest)[::3], Shc("TE-depth"), 10)
    yield Case("bxb", "BxB 2 to 4", rated(deep, "bxb", 2, 4)[::12], Shc("BxB"), 100)
    yield Case("bxb", "BxB from 5", rated(deep, "bxb", 5, 14)[::50], Shc("BxB"), 100)
    yield Case("bxbb", "depth 3", list(deepest)[::6], Shc("BxBB"), 50)


def own_seconds(puzzles: list[str], ladder: str, folder: Path) -> float:
    return 1 / own_rate(puzzles * times_to_last(puzzles, ladder), ladder, folder)


def their_seconds(case: Case, peers: Path, folder: Path) -> float:
    """For each puzzle, less the time for a file with one easy puzzle. Approximations may differ."""
    seconds, ratings = case.program(peers, case.puzzles, folder)
    grades = fastchain.grade(case.puzzles, case.ladder)
    assert len(ratings) == len(grades), f"{case.program} lost a puzzle"
    is_three = isinstance(case.program, Serate)
    ours = (
        zip(grades.rating, grades.pearl, grades.diamond, strict=True) if is_three else grades.rating
    )
    assert isinstance(case.program, Skfr | Skmpp2 | Forge) or ratings == list(ours), case[:2]
    return (seconds - case.program(peers, ["." + grades.solution[0][1:]], folder)[0]) / len(grades)


def speeds(puzzles: Path, peers: Path, only: str, folder: Path) -> Iterator[tuple[str, bool]]:
    """Lines of a table, each with whether it meets its target."""
    yield f"{'':<17}{'sample':<18}{'ms each':>9}  {'beside':<24}{'ms each':>9}{'times':>8}", True
    for case in cases(puzzles):
        if re.search(only, case.ladder) and (peers / case.program.file).exists():
            ours = own_seconds(case.puzzles, case.ladder, folder)
            theirs = their_seconds(case, peers, folder)
            line = (
                f"{case.ladder:<17}{f'{len(case.puzzles):,} {case.sample}':<18}{1e3 * ours:>9.3g}"
            )
            line += f"  {case.program.file:<24}{1e3 * theirs:>9.4g}{theirs / ours:>8,.0f}"
            yield line, theirs / ours >= case.target
    random = list(fastchain.read(puzzles / "random.tsv"))
    for ladder, other, most in PAIRED:
        if re.search(only, ladder):
            ratio = own_seconds(random, ladder, folder) / own_seconds(random, other, folder)
            yield f"{ladder} takes {ratio:.2f} times as long as {other}", ratio <= most


def main() -> int:
    parser = folders_parser(__doc__)
    parser.add_argument("--only", default="", metavar="PATTERN", help="scales whose names match")
    a, missed = parser.parse_args(), False
    whole = a.peers / "controlled-bias"
    for ladder in filter(re.compile(a.only).search, (*published.TABLES, "te-depth")):
        if whole.exists() and ladder in published.CONTROLLED_BIAS:
            ratings = published.in_controlled_bias(whole, ladder)
        else:
            ratings = published.in_table(a.puzzles, ladder)
        print(f"{ladder:<17}equal on {published.agreement(ladder, ratings)}", flush=True)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as folder:
        for line, met in speeds(a.puzzles, a.peers, a.only, Path(folder)):
            print(line + "  MISSED" * (not met), flush=True)
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
