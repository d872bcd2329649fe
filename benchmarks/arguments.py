"""The arguments of the benchmarks that need the two folders of docs/performance.md."""

import argparse
from pathlib import Path


def folders_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser that takes the folders `puzzles` and `peers`, as absolute paths."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    for name in ("puzzles", "peers"):
        parser.add_argument(name, type=lambda given: Path(given).resolve())
    return parser
