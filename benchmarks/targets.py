"""Measures start-up, threads, `--also` and Ctrl-C against their targets.

    python -m benchmarks.targets [FILE]

FILE holds random puzzles; 20,000 are generated if it is left out. Exits with 1 on a miss.
"""

import filecmp
import os
import signal
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import fastchain
from benchmarks.timing import FASTCHAIN, timed

Measure = tuple[str, float, str, float]  # what, the figure, "at most" or "at least", the target
VERY_HARD = Path(__file__).parents[1] / "tests/data/formats/damaged/candidates_very_hard.txt"
SEARCHING = ("grade", "stats", "explain")


def start_up(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    for ladder, most in (("standard", 60), ("se", 90)):
        cold = os.environ | {"FASTCHAIN_CACHE_DIR": str(folder / ladder)}
        times = [
            timed(*FASTCHAIN, "grade", puzzles[0], "--ladder", ladder, env=cold) for _ in range(6)
        ]
        yield f"first run of {ladder}, s ({times[0].cpu:.0f} CPU s)", times[0].wall, "at most", most
        yield f"later start of {ladder}, s", median(t.wall for t in times[1:]), "at most", 1.5


def threads(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    (folder / "many.txt").write_text("\n".join(puzzles * (400_000 // len(puzzles) + 1)))
    outputs = [folder / "one.csv", folder / "two.csv"]

    def wall(n: int) -> float:
        return timed(
            *FASTCHAIN, "grade", folder / "many.txt", "--threads", n, "-o", outputs[n - 1]
        ).wall

    ratios = [wall(1) / wall(2) for _ in range(7)]
    assert filecmp.cmp(*outputs, shallow=False)
    title = f"two threads against one, same output ({min(ratios):.2f} to {max(ratios):.2f})"
    yield title, median(ratios), "at least", 1.8


def also(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    """On the file, and on so many rows that start-up is a small part."""
    grade = (*FASTCHAIN, "grade", folder / "some.txt", "--threads", 1, "-o", folder / "out.csv")
    for rows in (puzzles, puzzles * (100_000 // len(puzzles) + 1)):
        (folder / "some.txt").write_text("\n".join(rows))
        ratios = [
            timed(*grade, "--also", "se").cpu
            / (timed(*grade).cpu + timed(*grade, "--ladder", "se").cpu)
            for _ in range(7)
        ]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        title = f"--also se against two runs, {len(rows):,} rows ({spread})"
        yield title, median(ratios), "at most", 1


def one_call(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    grader = fastchain.Grader()
    easy = [p for p, rating in zip(puzzles, grader(puzzles).rating, strict=True) if rating <= 2.3]
    seconds = median(timeit.repeat(lambda: [grader(p).rating[0] for p in easy], number=1, repeat=5))
    yield (
        "one call on one easy puzzle, with its rating, µs",
        1e6 * seconds / len(easy),
        "at most",
        50,
    )


def interrupts(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    """From the signal to the end of the process, in the middle of one long search."""
    position = VERY_HARD.read_text().strip()
    call = "import fastchain; fastchain.{}({!r}, 'se')".format
    commands = {name: (*FASTCHAIN, name, position, "--ladder", "se") for name in SEARCHING}
    commands |= {f"{f}()": (sys.executable, "-c", call(f, position)) for f in ("grade", "explain")}
    commands["serate"] = (*FASTCHAIN, "serate", position)
    commands["grade on bxb"] = (*FASTCHAIN, "grade", position, "--ladder", "bxb")
    for name, words in commands.items():
        timed(*(word.replace(position, puzzles[0]) for word in words))
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            time.sleep(2)
            assert run.poll() is None
            sent = time.perf_counter()
            run.send_signal(signal.SIGINT)
        yield f"Ctrl-C in {name}, s", time.perf_counter() - sent, "at most", 1


def run(*every: Callable[[list[str], Path], Iterator[Measure]]) -> int:
    """Print each measure beside its target. Returns the exit status."""
    puzzles = list(fastchain.read(sys.argv[1])) if sys.argv[1:] else fastchain.generate(20_000, 1)
    fastchain.generate(1, ladder="se", min_rating=1)  # so that nothing timed has to compile
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for measures in every:
            for what, figure, relation, target in measures(puzzles, Path(folder)):
                met = figure <= target if relation == "at most" else figure >= target
                print(
                    f"{what:<62}{figure:>8.2f}  {relation} {target}{'' if met else '  MISSED'}",
                    flush=True,
                )
                missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(run(start_up, one_call, threads, also, interrupts))
