"""Options for the commands that read many puzzles."""

import argparse

from fastchain.cli import options


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a file of puzzles in any usual shape, one puzzle, or - for standard input",
    )
    parser.add_argument(
        "--column",
        metavar="NAME",
        help="the column that holds the puzzles, by name or by number from 1, if several could",
    )
    options.add_encoding(parser)


def add_cluster(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="work on the Dask scheduler at ADDRESS; 'local' starts one on this machine",
    )
