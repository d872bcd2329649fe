"""`fastchain grade`: one row out for each row in."""

import argparse
import time
from typing import TYPE_CHECKING

from fastchain.cli import inputs, options
from fastchain.cli.progress import progress_bar
from fastchain.machine.saying import say
from fastchain.scales.registry import BUILT_IN

if TYPE_CHECKING:
    from fastchain.runs.request import Request
    from fastchain.runs.resuming import Progress

FORMATS = ("csv", "tsv", "jsonl", "parquet", "csv.gz", "tsv.gz", "jsonl.gz")


def _add_output(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write to FILE, in the format of its extension (default: CSV on standard output)",
    )
    group.add_argument("--to", choices=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    group.add_argument(
        "--format",
        metavar="TEMPLATE",
        help="write each row as a line like '{puzzle} ED={rating}/{pearl}/{diamond}'",
    )
    group.add_argument(
        "--also",
        action="append",
        metavar="NAMES",
        help=f"add a column with the rating on each of these whole ladders: {', '.join(BUILT_IN)},"
        " or TOML files, separated by commas",
    )
    for flag, text in (
        ("--counts", "add a column for each technique, with its rounds"),
        ("--solution", "add the solution"),
        ("--canonical", "add the minimal lexicographic form, which all morphs share"),
        ("--unique", "drop morphs of earlier rows"),
        ("--resume", "carry on from where the same command stopped; needs -o"),
    ):
        group.add_argument(flag, action="store_true", help=text)
    group.add_argument("--paths", metavar="FILE", help="also write each solve path, as JSON Lines")


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_inputs(parser)
    _add_output(parser)
    options.add_ladder(parser)
    options.add_filters(parser).add_argument(
        "--limit", type=int, metavar="N", help="stop once N rows are written"
    )
    options.add_threads(parser)
    inputs.add_cluster(parser)


def _request(a: argparse.Namespace) -> "Request":
    from fastchain.runs.request import Request
    from fastchain.scales.loading import load_beside

    ladder = options.ladder(a)
    shared = ("column", "to", "paths", "counts", "solution", "canonical", "unique", "limit")
    return Request(
        a.inputs,
        ladder,
        load_beside(ladder, a.also),
        output=None if a.output == "-" else a.output,
        template=a.format,
        filters={name: getattr(a, name) for name in options.FILTERS},
        **{
            name: getattr(a, name) for name in (*shared, "encoding", "resume", "cluster", "threads")
        },
    )


def _summary(request: "Request", progress: "Progress", seconds: float) -> list[str]:
    from fastchain.scales.ladder import BANDS, ladder_title
    from fastchain.scales.layouts import STATUSES

    def listed(counts: dict[str, int], order: tuple[str, ...]) -> str:
        return ", ".join(f"{counts[name]:,} {name}" for name in order if name in counts)

    rows = f"{progress.read:,} {'row' if progress.read == 1 else 'rows'}"
    lines = [f"graded {rows} in {seconds:.1f} s on {ladder_title(request.ladder.describe())}"]
    lines += [f"also on {ladder_title(scale.describe())}" for scale in request.also]
    lines += [listed(progress.statuses, STATUSES), listed(progress.bands, BANDS)]
    if progress.written != progress.read:
        morphs = f", {progress.morphs:,} dropped as morphs" if request.unique else ""
        lines.append(f"{progress.written:,} written{morphs}")
    return list(filter(None, lines))


def run(arguments: argparse.Namespace) -> int:
    from fastchain.runs.batch import Batch
    from fastchain.scales.layouts import MALFORMED, STATUSES

    request = _request(arguments)
    batch = Batch(request, say)
    started = time.perf_counter()
    try:
        with progress_bar() as report:
            progress = batch.run(report)
    except (KeyboardInterrupt, OSError):
        if batch.can_resume:
            say(f"{request.output} is unfinished; the same command with --resume carries on")
        raise
    say(*_summary(request, progress, time.perf_counter() - started))
    return int(any(status in progress.statuses for status in STATUSES[MALFORMED:]))
