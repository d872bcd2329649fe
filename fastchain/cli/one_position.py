"""What `explain`, `find` and `plot` share: they work on one puzzle or position."""

import argparse
import sys

from fastchain.cli.options import POSITION_HELP


def add_position(parser: argparse.ArgumentParser, name: str = "POSITION") -> None:
    parser.add_argument(
        "position", metavar=name, help=f"{POSITION_HELP}; - reads it from standard input"
    )


def add_notation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--notation",
        choices=("nice-loop", "eureka"),
        default="nice-loop",
        help="how loops and chains are written (default: nice-loop)",
    )


def read(given: str) -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace") if given == "-" else given
