"""What `explain`, `find` and `plot` share: they work on one puzzle or position."""

import argparse

from fastchain.cli.options import add_encoding


def add_position(parser: argparse.ArgumentParser, name: str = "POSITION") -> None:
    parser.add_argument(
        "position",
        metavar=name,
        help="one puzzle or grid of pencil marks in any form that grade reads, or GRID:STRUCK;"
        " the name of a file that has one; or - for standard input",
    )
    parser.usage = f"%(prog)s {name} [options]"
    add_encoding(parser.add_argument_group("reading"))


def add_notation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--notation",
        choices=("nice-loop", "eureka"),
        default="nice-loop",
        help="how loops and chains are written (default: nice-loop)",
    )


def read(arguments: argparse.Namespace) -> str:
    from fastchain.cli.output import check_not_input
    from fastchain.formats.read.positions import from_argument

    check_not_input(arguments.output, [arguments.position])
    return from_argument(arguments.position, arguments.encoding)
