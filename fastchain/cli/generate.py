"""`fastchain generate`: new puzzles, one a line."""

import argparse
import os
from pathlib import Path

from fastchain.cli import options
from fastchain.cli.progress import progress_bar
from fastchain.machine.decoding import decode
from fastchain.machine.saying import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", type=int, default=1, help="how many puzzles (default 1)")
    parser.add_argument(
        "--seed", type=int, metavar="S", help="the same seed gives the same puzzles"
    )
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="stop then, with the puzzles found so far"
    )
    group = parser.add_argument_group("the clues (minimal, unless these need more)")
    group.add_argument(
        "--symmetry",
        metavar="NAME",
        help="none, rotate180, rotate90, mirror, flip, diagonal, anti-diagonal or dihedral",
    )
    group.add_argument("--clues", metavar="MIN..MAX", help="how many: 24, 22..26, 30.. or ..22")
    group.add_argument(
        "--pattern",
        metavar="CELLS|FILE",
        help="a fixed layout of 81 cells: . or 0 is empty, and a digit or letter is a clue",
    )
    options.add_encoding(group)
    options.add_output(parser, options.LIST_EXTENSIONS)
    options.add_ladder(parser)
    options.add_filters(parser)
    options.add_threads(parser)


def run(arguments: argparse.Namespace) -> int:
    from fastchain.cli.output import opened
    from fastchain.generating.generator import Search
    from fastchain.generating.shape import make_shape

    a, made = arguments, 0
    in_file = a.pattern and os.path.isfile(a.pattern)
    pattern = decode(Path(a.pattern).read_bytes(), a.encoding) if in_file else a.pattern
    shape = make_shape(a.symmetry, a.clues, pattern)
    filters = {name: getattr(a, name) for name in options.FILTERS}
    search = Search(options.ladder(a), filters, shape, a.seed, a.threads)
    with opened(a.output, [a.pattern] if in_file else []) as write, progress_bar(a.n) as report:

        def show() -> None:
            report(made, note=f"{search.tried:,} tried")

        for some in search.take(a.n, a.timeout, show):
            write("".join(f"{puzzle}\n" for puzzle in some))
            made += len(some)
    if made < a.n:
        outcome = f"{made:,} of {a.n:,} puzzles, from {search.tried:,} tried"
        say(f"the time ran out with {outcome}")
    return 0
