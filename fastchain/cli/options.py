"""Options that mean the same in every command.

The common ones go on the parser itself, which `--help` lists first. Groups follow as they are made.
"""

import argparse
import glob
import os
import re
from collections.abc import Sequence
from typing import Any

from fastchain.errors import escaped
from fastchain.io.write.formats import form_of
from fastchain.scales.registry import BUILT_IN
from fastchain.system.messages import say

_TABLES = ("csv", "tsv", "jsonl", "parquet", "arrow", "csv.gz", "tsv.gz", "jsonl.gz")
Options = argparse.ArgumentParser | argparse._ArgumentGroup  # noqa: SLF001


class LastLadder(argparse.Action):
    """Takes the last `--ladder`, and says so if that drops another."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        if (earlier := getattr(namespace, "_ladder", values)) != values:
            advice = "for ladders side by side, use --also with grade or stats"
            say(escaped(f"--ladder {earlier} is dropped for the later {values}; {advice}"))
        vars(namespace).update(ladder=values, _ladder=values)


def add_max_links(parser: Options) -> None:
    parser.add_argument(
        "--max-links",
        type=int,
        metavar="N",
        help="the longest loop or chain (default 24); in find, also whip or braid (default 8)",
    )


def add_ladder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ladder",
        action=LastLadder,
        default="standard",
        metavar="NAME|FILE",
        help=f"{', '.join(BUILT_IN)}, or a TOML file (default: standard)",
    )
    group = parser.add_argument_group("narrowing the ladder")
    group.add_argument(
        "--only",
        action="append",
        metavar="NAMES",
        help="keep the singles and these techniques or families, separated by commas",
    )
    group.add_argument(
        "--without", action="append", metavar="NAMES", help="leave out these; wins over --only"
    )
    add_max_links(group)
    group.add_argument(
        "--max-rating", type=float, metavar="R", help="give up on a puzzle once it is over R"
    )
    parser.add_argument(
        "--bands",
        metavar="FILE",
        help="your own levels, by rating, effort and seconds: the table [bands] of a TOML file",
    )


def add_encoding(parser: Options) -> None:
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="of the text that is read, such as cp1251 (default: Unicode, or else a guess)",
    )


def add_threads(parser: argparse.ArgumentParser, cluster: bool = False) -> None:
    add = parser.add_argument_group("where it runs").add_argument
    add("--threads", type=int, metavar="N", help="default: one for each core that may be used")
    if cluster:
        text = "work on the Dask scheduler at ADDRESS; 'local' starts one on this machine"
        add("--cluster", metavar="ADDRESS", help=text)


def add_filters(parser: argparse.ArgumentParser) -> Options:
    group = parser.add_argument_group("filters (only puzzles that pass them all are written)")
    group.add_argument("--min-rating", type=float, metavar="R", help="rated R or more")
    group.add_argument(
        "--band",
        action="append",
        metavar="BANDS",
        help="in one of these: easy, medium, hard, expert, extreme, or those of --bands",
    )
    group.add_argument(
        "--uses", action="append", metavar="NAMES", help="each technique or family is on the path"
    )
    group.add_argument(
        "--needs",
        action="append",
        metavar="NAMES",
        help="without each, the rating rises or the puzzle is stuck",
    )
    group.add_argument(
        "--hardest", action="append", metavar="NAMES", help="the hardest technique is one of these"
    )
    group.add_argument(
        "--teaches",
        action="append",
        metavar="NAME",
        help="singles and this technique or family solve it, and the rungs below it do not",
    )
    group.add_argument("--seconds", metavar="MIN..MAX", help="a person needs so long, as 300..600")
    group.add_argument("--effort", metavar="MIN..MAX", help="such as 200..900, 5000.. or ..100")
    group.add_argument("--minimal", action="store_const", const=True, help="no clue can go")
    for score, letters in (("pearl", "EP"), ("diamond", "ED")):
        text = f"{letters} is R or more, on a ladder such as se; stops work on those that fail"
        group.add_argument(f"--min-{score}", type=float, metavar="R", help=text)
    return group


def add_output(parser: argparse.ArgumentParser, usual: Sequence[str] = (), **forms: str) -> None:
    """Add `-o FILE`, and a flag for each other form of output, given as name=help.

    `usual` has the extensions of formats that the output fits without a flag.
    """
    text = "write to FILE, not standard output"
    if forms:
        text += "; its extension chooses the form"
    parser.add_argument("-o", "--output", metavar="FILE", help=text)
    choice = parser.add_mutually_exclusive_group() if forms else parser
    for name, text in forms.items():
        choice.add_argument(f"--{name}", action="store_const", const=name, dest="form", help=text)
    parser.set_defaults(_forms=tuple(forms), _usual=tuple(usual))


def as_keywords(parsed: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments of a command's call. A flag for the form wins over a name."""
    given = vars(parsed)
    keywords = {name: value for name, value in given.items() if not name.startswith("_")}
    if "_forms" in given and not given.get("form"):
        form = form_of(parsed.output, given["_forms"], given["_usual"])
        if given["_forms"]:
            keywords["form"] = form
    return keywords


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


def add_reading(parser: Options) -> None:
    parser.add_argument(
        "--column",
        metavar="NAME",
        help="the column that holds the puzzles, by name or by number from 1, if several could",
    )
    add_encoding(parser)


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


def add_format(group: Options) -> None:
    group.add_argument("--to", choices=_TABLES, metavar="FORMAT", help=", ".join(_TABLES))
    group.add_argument(
        "--columns",
        action="append",
        metavar="NAMES",
        help="write only these, in this order, separated by commas: puzzle,rating,solution",
    )


def add_columns(group: Options) -> None:
    """Add the options for the columns that a table of grades has on request."""
    group.add_argument(
        "--also",
        action="append",
        metavar="NAMES",
        help="add a column with the rating on each of these whole ladders, separated by commas;"
        " or with a measure: open (the cells left), minimal (1 or 0), backdoor (the fewest true"
        " placements after which singles finish), seconds (how long a person will need), steps"
        " (those of the short path that are not singles), expand (the puzzle with its singles"
        " filled in)",
    )
    for flag, text in (
        ("--counts", "add a column for each technique, with its rounds"),
        ("--solution", "add the solution"),
    ):
        group.add_argument(flag, action="store_true", help=text)


def add_row_output(parser: argparse.ArgumentParser, template: str) -> Options:
    """Add the options of `grade` and `solve`, and return the group of the less common ones."""
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write to FILE, in the format of its extension (default: CSV on standard output)",
    )
    add_format(parser)
    parser.add_argument(
        "--format", metavar="TEMPLATE", help=f"write each row as a line like '{template}'"
    )
    group = parser.add_argument_group("large runs and data sets")
    for flag, text in (
        ("--resume", "carry on from where the same command stopped; needs -o"),
        ("--canonical", "add the minimal lexicographic form, which all morphs share"),
        ("--unique", "drop morphs of earlier rows"),
    ):
        group.add_argument(flag, action="store_true", help=text)
    group.add_argument(
        "--exclude",
        action="append",
        metavar="FILE",
        help="drop the puzzles of FILE and all their morphs; may be repeated",
    )
    group.add_argument(
        "--same",
        choices=("puzzle", "expand", "solution"),
        help="what must be a morph, for those three options (default: puzzle)",
    )
    group.add_argument("--limit", type=int, metavar="N", help="stop once N rows are written")
    return group


def add_report(parser: argparse.ArgumentParser, charts: Sequence[str]) -> None:
    add_ladder(parser)
    add_output(
        parser,
        json="JSON instead of tables",
        csv="one tidy table, with a row for each count",
        html="one self-contained page of charts, with several inputs or groups side by side",
        svg="one chart, as SVG",
        pdf="one chart, as PDF",
    )
    parser.add_argument(
        "--chart",
        choices=charts,
        metavar="NAME",
        help=f"which chart: {', '.join(charts)} (default: the first)",
    )
    parser.add_argument(
        "--by", metavar="NAME", help="also count by clues, band, file or a column of the input"
    )
    parser.add_argument(
        "--weights",
        metavar="COLUMN|minimal",
        help="weight each puzzle by a column, or by its clues so as to stand for all minimal ones",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        help="in the text, also unused techniques, the intervals, and each group's details",
    )
    add_inputs(parser)
    add_threads(parser, cluster=True)
