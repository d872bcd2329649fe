"""Runs every benchmark in turn, and exits with 1 if any misses a target.

    python -m benchmarks PUZZLES PEERS

It takes about an hour and a half. docs/performance.md says what the two folders hold.
"""

import os
import subprocess
import sys

from benchmarks.arguments import folders_parser


def main() -> int:
    parser = folders_parser(__doc__)
    a, missed = parser.parse_args(), []
    random, hard, extreme, positions = (
        a.puzzles / f"{name}.tsv" for name in ("random", "top1465", "extreme", "pattern-cases")
    )
    benchmarks = {
        "scales": [a.puzzles, a.peers],
        "headline": [a.puzzles, a.peers],
        "targets": [random],
        "data_sets": [random],
        "studies": [random],
        "generating": [random],
        "apps": [random],
        "solving": [random],
        "exotic": [random, positions],
        "files": [],
        "release": [random, hard, extreme, "--pairs", "3"],
    }
    environment = os.environ | {"PATH": f"{a.peers}{os.pathsep}{os.environ['PATH']}"}
    for name, words in benchmarks.items():
        print(f"\n{name}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *words], env=environment):
            missed.append(name)
    print(f"\nMissed or failed: {', '.join(missed)}" if missed else "\nEvery target is met")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
