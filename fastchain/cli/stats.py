"""`fastchain stats`: technique frequencies and the rating distribution."""

import argparse
import json
from functools import partial
from typing import TYPE_CHECKING

from fastchain.cli import options, surveying
from fastchain.cli.progress import progress_bar

if TYPE_CHECKING:
    from fastchain.grading.stats import Stats


def configure(parser: argparse.ArgumentParser) -> None:
    surveying.configure(parser, svg="the rating histogram, as a picture")
    parser.epilog = (
        "A file from 'fastchain grade --counts' is counted as it stands,"
        " unless an option of the ladder asks for it to be graded again."
    )
    parser.set_defaults(ladder=None)


def _graded_again(given: str, a: argparse.Namespace, reader: surveying.Reader) -> "Stats":
    from fastchain.grading.engine import Engine
    from fastchain.grading.stats import count_block, of_nothing, of_results

    engine = Engine(options.ladder(a), threads=1 if a.cluster else a.threads)
    total, expected = of_nothing(engine.scale), None
    with progress_bar() as report:
        if a.cluster:
            from fastchain.runs.cluster import cluster_map

            blocks = reader.blocks(given, engine.scale.task_rows)
            parts = cluster_map(a.cluster, partial(count_block, engine), blocks, a.threads)
        else:
            stream = engine.stream(reader.blocks(given), lambda n: report(n, expected), True)
            parts = (((of_results(results), results.faults()), block) for results, block in stream)
        for (part, faults), block in parts:
            total += part
            reader.complain(block, faults)
            expected = block.expected_rows
            if a.cluster:
                report(total.rows, expected)
    return total


def _collect(given: str, a: argparse.Namespace, reader: surveying.Reader, again: bool) -> "Stats":
    from fastchain.formats.read.graded import read_graded
    from fastchain.grading.stats import total_of

    blocks = None if again else read_graded(given, a.encoding)
    if blocks is None:
        return _graded_again(given, a, reader)
    return total_of(block.stats() for block in blocks)


def run(arguments: argparse.Namespace) -> int:
    from fastchain.grading.stats import total_of
    from fastchain.report import tables

    a = arguments
    asked = (a.ladder, a.only, a.without, a.max_links, a.max_rating, a.column)
    again, a.ladder = any(option is not None for option in asked), a.ladder or "standard"
    reader = surveying.Reader(a)
    parts = [(given, _collect(given, a, reader, again)) for given in a.inputs]
    total = total_of(part for _, part in parts)
    if a.html:
        from fastchain.report.pages import stats_page

        text = stats_page(dict(parts))
    elif a.svg:
        from fastchain.report.charts import ratings

        text = ratings(dict(parts))
    else:
        text = json.dumps(total.to_dict(), indent=2) if a.json else tables.stats_text(total)
    options.write_output(a, text)
    return reader.finish() or int(total.valid < total.rows)
