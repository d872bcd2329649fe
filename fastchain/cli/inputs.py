"""Options for the commands that read many puzzles."""

import argparse
import glob
import os
import re
from typing import Any

from fastchain.cli import options


class _Expanding(argparse.Action):
    """Expands the wildcards that the shell has left, as those of Windows leave them all."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: str | None = None) -> None:
        setattr(namespace, self.dest, [name for given in values for name in _matches(given)])


def _matches(given: str) -> list[str]:
    if os.path.lexists(given) or not re.search("[*?[]", given) or len(given.splitlines()) > 1:
        return [given]
    is_puzzle = re.search(r"[\d.*?_-]{40}|(\d\W+){9}", given)
    return [given] if is_puzzle else sorted(glob.glob(given, recursive=True)) or [given]


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        action=_Expanding,
        help="a file of puzzles in any usual shape, a folder, one puzzle, or - for standard input",
    )
    parser.usage = "%(prog)s INPUT [INPUT ...] [options]"
    add_reading(parser.add_argument_group("reading"))


def add_reading(parser: options.Options) -> None:
    parser.add_argument(
        "--column",
        metavar="NAME",
        help="the column that holds the puzzles, by name or by number from 1, if several could",
    )
    options.add_encoding(parser)
