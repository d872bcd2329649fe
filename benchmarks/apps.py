"""Measures what an app needs against its targets: solving times, lessons and `serve`.

    python -m benchmarks.apps [FILE]

FILE holds random puzzles; 20,000 are generated if it is left out. Exits with 1 on a miss.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import fastchain
from benchmarks.targets import Measure, run
from benchmarks.timing import FASTCHAIN, timed

TAUGHT = ("x-wing", "almost-locked-pair", "multi-colors", "x-cycle", "nice-loop")
_RUNS = 5


def _in_memory(puzzles: list[str], **options) -> float:
    grader, started = fastchain.Grader(threads=1, **options), time.process_time()
    grader.grade(puzzles)
    return time.process_time() - started


def solving_times(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    (file := folder / "random.txt").write_text("\n".join(puzzles))
    grade = (*FASTCHAIN, "grade", file, "--threads", 1, "-o", folder / "graded.csv")
    ratios = [timed(*grade, "--also", "seconds").cpu / timed(*grade).cpu for _ in range(_RUNS)]
    yield "--also seconds against a plain run, file to file", median(ratios), "at most", 3
    ratios = [_in_memory(puzzles, also="seconds") / _in_memory(puzzles) for _ in range(_RUNS)]
    yield "  in memory, with no start-up", median(ratios), "at most", 3


def lessons(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    generate = (*FASTCHAIN, "generate", "-n", 10, "--threads", 1)
    totals = [
        sum(timed(*generate, "--seed", seed, "--teaches", name).wall for name in TAUGHT)
        for seed in range(1, 4)
    ]
    each = ", ".join(f"{seconds:.0f}" for seconds in totals)
    yield f"10 lessons on each of five techniques, worst s ({each})", max(totals), "at most", 30


def _round_trips(method: str, calls: list[dict]) -> list[float]:
    """Return the milliseconds of each call but the first, with the client's own work on JSON."""
    times, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*FASTCHAIN, "serve"], **pipes) as server:
        for number, params in enumerate(calls):
            started = time.perf_counter()
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            server.stdin.write(f"{json.dumps(request)}\n".encode())
            server.stdin.flush()
            assert "result" in json.loads(server.stdout.readline())
            times.append(1000 * (time.perf_counter() - started))
    return times[1:]


def serving(puzzles: list[str], folder: Path) -> Iterator[Measure]:
    times = _round_trips("grade", [{"puzzles": puzzle} for puzzle in puzzles])
    yield "serve grades one puzzle, median ms", median(times), "at most", 0.3
    yield "  mean ms", mean(times), "at most", 0.3


if __name__ == "__main__":
    sys.exit(run(solving_times, lessons, serving))
