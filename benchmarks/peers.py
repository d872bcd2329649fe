"""Times fastchain beside whichever of skfr and qqwing are on PATH.

    python -m benchmarks.peers [FILE ...] [--ladders standard,se]

Figures are puzzles per CPU second of a whole process, on one thread, file to file. fastchain is
timed twice: on the file as it is, where start-up counts heavily, and on the file repeated until
the run lasts some seconds. A file with an `er` column is timed on its easy rows too.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from statistics import median

import fastchain
from benchmarks.programs import Skfr
from benchmarks.timing import FASTCHAIN, timed

SECONDS = 3  # that a repeated file lasts at least
EASY = 1.5


def collections(files: list[Path]) -> Iterator[tuple[str, list[str]]]:
    for file in files:
        puzzles = fastchain.read(file)
        yield file.name, list(puzzles)
        ratings = puzzles.columns.get("er", [])
        if easy := [p for p, er in zip(puzzles, ratings, strict=False) if float(er) <= EASY]:
            yield f"{file.name}, ER up to {EASY}", easy


def skfr_rate(puzzles: list[str], folder: Path) -> float:
    seconds, ratings = Skfr()(Path(shutil.which("skfr")).parent, puzzles, folder)
    assert len(ratings) == len(puzzles)
    return len(puzzles) / seconds


def peer_rates(puzzles: list[str], folder: Path) -> dict[str, float]:
    (folder / "peer.txt").write_text("\n".join(puzzles) + "\n")
    rates = {"skfr": skfr_rate(puzzles, folder)} if shutil.which("skfr") else {}
    if shutil.which("qqwing"):
        with open(folder / "peer.txt") as file:
            rates["qqwing"] = len(puzzles) / timed("qqwing", "--solve", "--stats", stdin=file).cpu
    return rates


def times_to_last(puzzles: list[str], ladder: str) -> int:
    """How often one thread grades the puzzles in SECONDS, or at least once."""
    grader = fastchain.Grader(ladder, threads=1)
    started = time.process_time()
    grader(puzzles)
    return ceil(SECONDS / (time.process_time() - started))


def own_rate(puzzles: list[str], ladder: str, folder: Path) -> float:
    """The median of three runs."""
    (folder / "own.txt").write_text("\n".join(puzzles) + "\n")
    words = (
        "grade",
        folder / "own.txt",
        "--ladder",
        ladder,
        "--threads",
        1,
        "-o",
        folder / "own.csv",
    )
    return len(puzzles) / median(timed(*FASTCHAIN, *words).cpu for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        default=[Path(__file__).parents[1] / "corpora" / "random.txt"],
    )
    parser.add_argument("--ladders", default="core,standard,full,se")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, puzzles in collections(arguments.files):
            print(f"\n{title} ({len(puzzles):,} puzzles)")
            peers = peer_rates(puzzles, folder)
            for peer, rate in peers.items():
                print(f"  {peer:<22}{rate:>10,.0f}/s", flush=True)
            for ladder in arguments.ladders.split(","):
                rates = {ladder: own_rate(puzzles, ladder, folder)}
                if (times := times_to_last(puzzles, ladder)) > 1:
                    rates[f"{ladder}, file x {times}"] = own_rate(puzzles * times, ladder, folder)
                for label, rate in rates.items():
                    ratios = "".join(
                        f"{rate / other:>8.1f} x {peer}" for peer, other in peers.items()
                    )
                    print(f"  {label:<22}{rate:>10,.0f}/s{ratios}", flush=True)


if __name__ == "__main__":
    main()
