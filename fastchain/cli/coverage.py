"""`fastchain coverage`: what each technique adds."""

import argparse
import json
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING

from fastchain.cli import options, surveying
from fastchain.cli.progress import progress_bar
from fastchain.formats.write.extensions import check_extension
from fastchain.machine.saying import say

if TYPE_CHECKING:
    from fastchain.grading.coverage import Coverage, Surveyor


def configure(parser: argparse.ArgumentParser) -> None:
    surveying.configure(parser)
    group = parser.add_argument_group("coverage")
    group.add_argument(
        "--base",
        default="basics",
        metavar="NAMES",
        help="what each technique is added to, besides the singles (default: basics)",
    )
    group.add_argument(
        "--stuck",
        metavar="FILE",
        help="write the positions where the ladder, as narrowed by --only or --without, ran out",
    )


def _survey(
    given: str,
    surveyor: "Surveyor",
    a: argparse.Namespace,
    reader: surveying.Reader,
    write_stuck: Callable[[str], None],
) -> "Coverage":
    total = surveyor.empty()
    blocks = reader.blocks(given, surveyor.scale.task_rows)
    if a.cluster:
        from fastchain.runs.cluster import cluster_map

        parts = cluster_map(a.cluster, surveyor.survey, blocks, a.threads)
    else:
        parts = ((surveyor.survey(puzzles), block) for puzzles, block in blocks)
    with progress_bar() as report:
        for (part, faults), block in parts:
            write_stuck("".join(f"{position}\n" for position in part.stuck))
            part.stuck.clear()
            total += part
            reader.complain(block, faults)
            report(total.rows, block.expected_rows)
    return total


def run(arguments: argparse.Namespace) -> int:
    from fastchain.cli.output import opened
    from fastchain.formats.write.sinks import one_of_several
    from fastchain.grading.coverage import Surveyor
    from fastchain.report import tables
    from fastchain.scales.loading import load

    a = arguments
    check_extension(a.stuck, options.LIST_EXTENSIONS, "--stuck writes one position a line")
    reader = surveying.Reader(a)
    surveyor = Surveyor(load(a.ladder), options.ladder(a), a.base, 1 if a.cluster else a.threads)
    stuck = opened(a.stuck, a.inputs) if a.stuck else nullcontext(lambda text: None)
    with one_of_several() if a.output else nullcontext(), stuck as write_stuck:
        parts = [(given, _survey(given, surveyor, a, reader, write_stuck)) for given in a.inputs]
    total = surveyor.empty()
    for _, part in parts:
        total += part
    if a.stuck and total.statuses["solved"] == total.valid:
        hint = "the ladder solved every puzzle; narrow it with --only or --without"
        say(f"{a.stuck} is empty, as {hint}")
    if a.html:
        from fastchain.report.pages import coverage_page

        text = coverage_page(dict(parts), total.examples)
    else:
        text = json.dumps(total.to_dict(), indent=2) if a.json else tables.coverage_text(total)
    options.write_output(a, text)
    return reader.finish()
