"""Self-contained HTML pages: a solve path, statistics, and coverage."""

from pathlib import Path as File
from typing import Any

from fastchain.grading.coverage import Coverage
from fastchain.grading.stats import Stats, total_of
from fastchain.machine.extras import require
from fastchain.report import charts
from fastchain.report.describing import describe, joined
from fastchain.report.names import rating_name
from fastchain.report.paths import verdict
from fastchain.report.pictures import picture
from fastchain.scales.path import Path
from fastchain.version import VERSION


def _render(template: str, **values: Any) -> str:
    """Every value is escaped, but for the pictures, which the templates mark as safe."""
    jinja = require("jinja2", "an HTML page", "jinja2 matplotlib")
    environment = jinja.Environment(
        loader=jinja.FileSystemLoader(File(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": charts.percent,
        "printable": charts.printable,
        "rating": rating_name,
    }
    return str(environment.get_template(template).render(version=VERSION, **values))


def path_page(path: Path, notation: str = "nice-loop") -> str:
    frames = []
    for step in joined(path.steps):
        account = describe(step, notation)
        drawn = picture(step.position, (step, account), step.technique)
        frames.append({"step": step, "account": account, "picture": drawn})
    return _render(
        "path.html",
        path=path,
        ladder=path.ladder.describe(),
        verdict=verdict(path),
        frames=frames,
        end=picture(path.end, None, "The end of the path"),
    )


def _distributions(collections: dict[str, Stats]) -> dict[str, str]:
    return {
        "ratings": charts.ratings(collections),
        "frequencies": charts.frequencies(collections),
        "loop_lengths": charts.loop_lengths(collections),
    }


def stats_page(collections: dict[str, Stats]) -> str:
    """The collections side by side, each under the name of its input."""
    techniques = total_of(collections.values()).techniques
    return _render(
        "stats.html",
        collections=collections,
        techniques=list(techniques),
        examples={name: counts.example for name, counts in techniques.items()},
        **_distributions(collections),
    )


def coverage_page(collections: dict[str, Coverage], examples: dict[str, str]) -> str:
    """The collections side by side. `examples` has a puzzle for each technique that was used."""
    return _render(
        "coverage.html",
        collections=collections,
        shares={name: coverage.techniques for name, coverage in collections.items()},
        examples=examples,
        cumulative=charts.cumulative(collections),
        worth=charts.worth(collections),
        loop_curves=charts.loop_curves(collections),
        **_distributions({name: coverage.stats for name, coverage in collections.items()}),
    )
