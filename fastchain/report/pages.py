"""Self-contained HTML pages: a solve path, statistics, and coverage."""

from pathlib import Path as File
from typing import Any

from fastchain.grading.coverage import Coverage
from fastchain.grading.stats import Stats
from fastchain.machine.extras import require
from fastchain.report import charts, figures
from fastchain.report.describing import describe, joined
from fastchain.report.names import rating_name
from fastchain.report.paths import verdict
from fastchain.report.pictures import picture
from fastchain.report.summaries import band_rows
from fastchain.scales.ladder import BANDS
from fastchain.scales.path import Path
from fastchain.version import VERSION


def render(template: str, **values: Any) -> str:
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
        "percent": figures.percent,
        "printable": figures.printable,
        "rating": rating_name,
    }
    return str(environment.get_template(template).render(version=VERSION, **values))


def path_page(path: Path, notation: str = "nice-loop") -> str:
    frames = []
    for step in joined(path.steps):
        account = describe(step, notation)
        drawn = picture(step.position, (step, account), step.technique)
        frames.append({"step": step, "account": account, "picture": drawn})
    return render(
        "path.html",
        path=path,
        ladder=path.ladder.describe(),
        verdict=verdict(path),
        frames=frames,
        end=picture(path.end, None, "The end of the path"),
    )


def _survey_page(
    template: str, collections: dict[str, Any], stats: Stats, groups: dict[str, Any]
) -> str:
    def drawn(name: str) -> tuple[str, str]:
        shown = (name == "bands" and groups) or collections
        return charts.draw(name, shown).decode(), charts.why_empty(name).capitalize() + "."

    return render(
        template,
        collections=collections,
        stats=stats,
        drawn=drawn,
        shares_of=lambda kind: [each.shares(kind) for each in collections.values()],
        bands=BANDS,
        band_rows=list(band_rows(charts.stats_of(groups))),
    )


def stats_page(collections: dict[str, Stats], total: Stats, groups: dict[str, Stats]) -> str:
    """The collections side by side, each under its name. All `groups` are set against the bands."""
    return _survey_page("stats.html", collections, total, groups)


def coverage_page(
    collections: dict[str, Coverage], total: Coverage, groups: dict[str, Coverage]
) -> str:
    return _survey_page("coverage.html", collections, total.stats, groups)
