"""What `explain`, `find` and `plot` share: they work on one puzzle or position."""

import argparse
import sys

from fastchain.cli.options import POSITION_HELP, add_encoding
from fastchain.machine.decoding import decode


def add_position(parser: argparse.ArgumentParser, name: str = "POSITION") -> None:
    parser.add_argument(
        "position", metavar=name, help=f"{POSITION_HELP}; - reads it from standard input"
    )
    add_encoding(parser)


def add_notation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--notation",
        choices=("nice-loop", "eureka"),
        default="nice-loop",
        help="how loops and chains are written (default: nice-loop)",
    )


def read(arguments: argparse.Namespace) -> str:
    given = arguments.position
    return decode(sys.stdin.buffer.read(), arguments.encoding) if given == "-" else given
