"""`fastchain plot`: the bilocation/bivalue plot of a position, as SVG."""

import argparse

from fastchain.cli import one_position, options


def configure(parser: argparse.ArgumentParser) -> None:
    one_position.add_position(parser)
    parser.add_argument("--digits", metavar="DIGITS", help="draw only their lines, such as 147")
    parser.add_argument(
        "--after",
        action="append",
        metavar="NAMES",
        help="first apply the singles and these techniques, such as basics, as far as they go",
    )
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    from fastchain.report.plot import plot

    position = one_position.read(arguments)
    options.write_output(arguments, plot(position, arguments.digits, arguments.after))
    return 0
