"""The arguments of each command but `serate`. They become the keywords of one call of `api/`."""

from argparse import ArgumentParser

from fastchain.cli import options
from fastchain.io.write.formats import KINDS

_CHARTS = ("ratings", "bands", "frequencies", "family-frequencies", "loop-lengths")
_COVERAGE_CHARTS = ("cumulative", "worth", "family-cumulative", "family-worth", "loops")


def grade(parser: ArgumentParser) -> None:
    options.add_ladder(parser)
    options.add_filters(parser).add_argument(
        "--mislabelled",
        metavar="COLUMN",
        help="its band is not the label in this column",
    )
    group = options.add_row_output(parser, "{puzzle} ED={rating}/{pearl}/{diamond}")
    options.add_columns(parser)
    for flag, text in (
        ("--steps", "also write every placement and elimination, as CSV, Parquet or Arrow"),
        ("--paths", "also write each solve path with its proofs, as JSON Lines; far slower"),
    ):
        group.add_argument(flag, metavar="FILE", help=text)
    group.add_argument("--short", action="store_true", help="with --paths: as in explain --short")
    options.add_inputs(parser)
    options.add_threads(parser, cluster=True)


def solve(parser: ArgumentParser) -> None:
    options.add_row_output(parser, "{puzzle},{solution}")
    options.add_inputs(parser)
    options.add_threads(parser, cluster=True)


def stats(parser: ArgumentParser) -> None:
    options.add_report(parser, (*_CHARTS, "also"))
    parser.add_argument(
        "--also",
        action="append",
        metavar="NAMES",
        help="set the ratings on each of these whole ladders against those on --ladder",
    )
    parser.epilog = (
        "A file from 'fastchain grade --counts' is counted as it stands,"
        " unless --also or an option of the ladder asks for it to be graded again."
    )
    parser.set_defaults(ladder=None)


def coverage(parser: ArgumentParser) -> None:
    options.add_report(parser, (*_COVERAGE_CHARTS, "overlap", "greedy", *_CHARTS))
    parser.add_argument(
        "--base",
        default="basics",
        metavar="NAMES",
        help="what each technique is added to, besides the singles (default: basics)",
    )
    for flag, text in (
        ("--overlap", "where the base stalls, how many of each technique's removals another makes"),
        ("--greedy", "the order in which to learn techniques: each time, the one that solves most"),
    ):
        parser.add_argument(flag, action="store_true", help=text)
    parser.add_argument(
        "--stuck",
        metavar="FILE",
        help="write the positions where the ladder, as narrowed by --only or --without, ran out",
    )
    parser.add_argument(
        "--needed",
        metavar="FILE",
        help="write each puzzle's needed techniques, as .csv, .tsv, .jsonl, .parquet or .arrow",
    )


def explain(parser: ArgumentParser) -> None:
    options.add_ladder(parser)
    options.add_output(
        parser,
        json="JSON instead of text",
        html="one self-contained page that draws each step, with keys to move along the path",
    )
    options.add_notation(parser)
    parser.add_argument(
        "--short", action="store_true", help="a path from which no step can be dropped"
    )
    options.add_position(parser, "PUZZLE")


def find(parser: ArgumentParser) -> None:
    parser.add_argument(
        "technique", metavar="TECHNIQUE", help="techniques or families, separated by commas"
    )
    options.add_position(parser)
    parser.usage = "%(prog)s TECHNIQUE POSITION [options]"
    parser.add_argument(
        "--ladder",
        action=options.LastLadder,
        default="full",
        metavar="NAME|FILE",
        help="also take the techniques of this built-in ladder or TOML file, as it defines them",
    )
    options.add_max_links(parser)
    options.add_notation(parser)
    parser.add_argument(
        "--step", type=int, metavar="N", help="only the Nth of the steps as they are listed"
    )
    options.add_output(
        parser, json="JSON instead of text", svg="each step drawn on the pencil-mark grid"
    )


def hint(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("givens", metavar="GIVENS", help="the puzzle as it was set, a file with it, or -")
    add("--entries", metavar="GRID", help="the digits that the player has entered, likewise")
    add(
        "--marks",
        metavar="GRID",
        help="their pencil marks, as 729 characters or a grid; a cell with none has them all",
    )
    parser.usage = "%(prog)s GIVENS [options]"
    options.add_ladder(parser)
    options.add_output(parser, json="JSON instead of text")
    options.add_notation(parser)
    options.add_encoding(parser.add_argument_group("reading"))


def plot(parser: ArgumentParser) -> None:
    options.add_position(parser)
    parser.add_argument("--digits", metavar="DIGITS", help="draw only their lines, such as 147")
    parser.add_argument(
        "--after",
        action="append",
        metavar="NAMES",
        help="first apply the singles and these techniques, such as basics, as far as they go",
    )
    options.add_output(parser, (".svg", ".xml", ".html"))


def generate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", type=int, help="how many puzzles (default 1; with --near, all that there are)")
    add("--seed", type=int, metavar="S", help="the same seed gives the same puzzles")
    options.add_filters(parser)
    options.add_ladder(parser)
    options.add_output(parser, list(KINDS))
    add = parser.add_argument_group("the search").add_argument
    add("--timeout", type=float, metavar="SECONDS", help="stop then, with the puzzles found so far")
    add("--spread", action="store_true", help="equal numbers of each rating that is allowed")
    add("--related", action="store_true", help="allow puzzles that share most clues; far faster")
    group = parser.add_argument_group("the clues (minimal, unless these or --seconds need more)")
    group.add_argument(
        "--symmetry",
        metavar="NAME",
        help="none, rotate180, rotate90, mirror, flip, diagonal, anti-diagonal or dihedral",
    )
    group.add_argument("--clues", metavar="MIN..MAX", help="how many: 24, 22..26, 30.. or ..22")
    group.add_argument(
        "--pattern",
        nargs="?",
        const=True,
        metavar="CELLS|FILE",
        help="a fixed layout of 81 cells: . or 0 is empty, and a digit or letter is a clue;"
        " with --near and no value, that of each puzzle there",
    )
    group = parser.add_argument_group("a vicinity")
    group.add_argument(
        "--near", metavar="FILE", help="every puzzle that differs in a few clues from one of these"
    )
    group.add_argument("--changes", type=int, metavar="N", help="1 for {-1+1} (the default), or 2")
    options.add_reading(group)
    group = parser.add_argument_group("a table with the columns of grade")
    options.add_format(group)
    options.add_columns(group)
    options.add_threads(parser)


def book(parser: ArgumentParser) -> None:
    options.add_output(parser, (".html", ".htm"))
    add = parser.add_argument
    add("--title", default="Sudoku", metavar="TEXT", help="at the top of each page")
    add(
        "--caption",
        metavar="TEMPLATE",
        help="above each puzzle, in place of its band, with columns of grade and of the input:"
        " '{date}, {band}'",
    )
    add("--per-page", type=int, default=4, metavar="N", help="puzzles, from 1 to 12 (default 4)")
    add("--sort", action="store_true", help="the easiest first: by band, then effort or rating")
    options.add_ladder(parser)
    options.add_inputs(parser)
    options.add_threads(parser)


def techniques(parser: ArgumentParser) -> None:
    options.add_ladder(parser)
    options.add_output(
        parser, json="JSON, with descriptions", markdown="a manual page, with descriptions"
    )


def serve(parser: ArgumentParser) -> None:
    for flag, metavar, text in (
        ("--ladder", "NAME|FILE", "a ladder that requests may choose by its name"),
        ("--bands", "FILE", "bands that requests may choose by the file's name without .toml"),
    ):
        text += "; may be repeated, and the last is the default"
        parser.add_argument(flag, action="append", metavar=metavar, help=text)
    options.add_threads(parser)
    parser.epilog = (
        'A request is one line, such as {"jsonrpc": "2.0", "id": 1, "method": "generate",'
        ' "params": {"band": "hard"}}. Its method is a function of the Python package.'
    )


def compile_kernels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--ladder",
        action="append",
        metavar="FILE",
        help="also compile your own finders that this TOML file names; may be repeated",
    )
    options.add_threads(parser)
