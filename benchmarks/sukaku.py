"""Times the ladder `sukaku` beside SukakuExplainer and `se`, and exits with 1 on a missed target.

    python -m benchmarks.sukaku FILE CLASSPATH [--sample N]

FILE holds random puzzles, and CLASSPATH is SukakuExplainer 1.18.1 as a jar or a folder. Figures are
puzzles per CPU second of a whole process, file to file, on one thread and one core. The Java
program rates an even sample of the file, and must agree; its start-up is taken off. fastchain's is
not: it rates the whole file once, and then the sample over and over for some seconds.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import fastchain
from benchmarks.peers import own_rate, repeated
from benchmarks.timing import timed

TIMES_JAVA, TIMES_SE = 1000, 0.5


def run_peer(classes: Path, puzzles: list[str], folder: Path) -> tuple[float, list[str]]:
    source, target = folder / "peer.txt", folder / "rated.txt"
    source.write_text("".join(f"{puzzle}\n" for puzzle in puzzles))
    words = ("diuf.sudoku.test.serate", f"--input={source}", f"--output={target}")
    return timed("java", "-cp", classes, *words).cpu, target.read_text().split()


def peer_rate(classes: Path, puzzles: list[str], folder: Path) -> float:
    seconds, ratings = run_peer(classes, puzzles, folder)
    grades = fastchain.grade(puzzles, "sukaku")
    ours = zip(grades.rating, grades.pearl, grades.diamond, strict=True)
    assert ratings == ["/".join(map(str, each)) for each in ours], "the ratings differ"
    return len(puzzles) / (seconds - run_peer(classes, [grades.solution[0]], folder)[0])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("classes", type=Path)
    parser.add_argument("--sample", type=int, default=1000, metavar="N")
    arguments = parser.parse_args()
    puzzles = list(fastchain.read(arguments.file))
    sample = puzzles[:: max(len(puzzles) // arguments.sample, 1)]
    fastchain.grade(puzzles[0], "sukaku", also="se")  # compile first
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as name:
        folder, rates = Path(name), {}
        java = peer_rate(arguments.classes, sample, folder)
        print(f"SukakuExplainer, {len(sample):,} puzzles: {java:.2f} a second", flush=True)
        for ladder in ("se", "sukaku", "sudoku-exchange"):
            once = own_rate(puzzles, ladder, folder)
            again = repeated(sample, own_rate(sample, ladder, folder), ladder, folder)[1]
            rates[ladder] = once, again
    missed = False
    for index, title in enumerate((f"{len(puzzles):,} puzzles, once", "the sample, repeated")):
        for ladder, both in rates.items():
            rate, se = both[index], rates["se"][index]
            beside = f"{rate / java:>8,.0f} x Java{rate / se:>7.2f} x se"
            print(f"{title:<24}{ladder:<17}{rate:>8,.0f}/s{beside}")
            missed |= ladder == "sukaku" and (rate < TIMES_JAVA * java or rate < TIMES_SE * se)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
