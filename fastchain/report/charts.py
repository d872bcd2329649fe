"""Charts of statistics and coverage, as SVG. Several collections are compared in each."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate, cycle
from typing import Any

from fastchain.grading.coverage import Coverage
from fastchain.grading.stats import Stats
from fastchain.machine.extras import require
from fastchain.scales.ladder import BANDS

_WIDTH = 10.0  # inches
# Okabe and Ito's colors, with a hatch and a marker each, so that color is never the only clue.
_COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")
_HATCHES, _MARKERS = ("", "////", "....", "xxxx", "\\\\\\\\"), "os^Dv"
_BAND_COLORS = ("#e3c93a", "#5ec962", "#21918c", "#3b528b", "#440154")  # from light to dark
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "fastchain",
    "text.parse_math": False,  # a file's name may hold dollar signs
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a929b",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "grid.color": "#e4e7eb",
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
}


def printable(name: str) -> str:
    """A user's text, less what XML or UTF-8 cannot hold."""
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in name)


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _short(name: str) -> str:
    return printable(name if len(name) <= 40 else f"\N{HORIZONTAL ELLIPSIS}{name[-39:]}")


@contextmanager
def _figure(height: float) -> Iterator[Any]:
    figures, styles = (
        require(f"matplotlib.{module}", "a chart", "jinja2 matplotlib")
        for module in ("figure", "style")
    )
    with styles.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the viewer's fonts draw the text, not ours
        yield figures.Figure(figsize=(_WIDTH, height))


def _svg(figure: Any) -> str:
    buffer = io.StringIO()
    blank = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(buffer, format="svg", metadata=blank)
    return buffer.getvalue()[buffer.getvalue().index("<svg") :]


def _as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 4):g}%")
    axis.grid(True)


def _legend(figure: Any, handles: list[Any], names: Mapping[str, Any]) -> None:
    if len(names) > 1:
        # A label that starts with an underscore would be dropped, hence the space.
        labels = [f" {_short(name)}" for name in names]
        figure.legend(handles, labels, loc="outside upper left", ncols=3, handletextpad=0.4)


def _bars(draw: Any, series: list[dict[int, float]], room: float = 0.8) -> list[Any]:
    """Bars side by side, one of each series at each place. `draw` is `bar` or `barh`."""
    width, bars = room / len(series), []
    for index, (values, color, hatch) in enumerate(zip(series, cycle(_COLORS), cycle(_HATCHES))):
        places = [place + (index + 0.5) * width - room / 2 for place in values]
        style = {"color": color, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
        bars.append(draw(places, list(values.values()), width, **style))
    return bars


def _line_styles() -> Iterator[dict[str, Any]]:
    for color, marker in zip(cycle(_COLORS), cycle(_MARKERS)):
        yield {"color": color, "marker": marker, "markersize": 4, "clip_on": False}


def _name_rows(axes: Any, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(printable, names)))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def _by_technique(panels: dict[str, dict[str, dict[str, float]]]) -> str:
    """Bars of shares, given by panel, collection and technique. Rows of zeros are left out."""
    every = [shares for panel in panels.values() for shares in panel.values()]
    known = dict.fromkeys(name for shares in every for name in shares)
    names = [name for name in known if any(shares.get(name) for shares in every)]
    collections = next(iter(panels.values()))
    if not names:
        return ""
    with _figure(1.0 + len(names) * (0.07 + 0.14 * len(collections))) as figure:
        row = figure.subplots(1, len(panels), sharey=True)
        for axes, (title, panel) in zip(row, panels.items(), strict=True):
            series = [{i: s.get(name, 0) for i, name in enumerate(names)} for s in panel.values()]
            bars = _bars(axes.barh, series)
            for drawn, shares in zip(bars, series, strict=True):
                labels = [percent(share) if share else "" for share in shares.values()]
                axes.bar_label(drawn, labels, padding=3, fontsize=8)
            axes.set(title=title, xlim=(0, 1.2 * max(max(s.values()) for s in series) or 1))
            axes.set_xticks([tick for tick in axes.get_xticks()[:-1] if tick <= 1])
            _as_percent(axes.xaxis)
            _name_rows(axes, names)
        _legend(figure, bars, collections)
        return _svg(figure)


@contextmanager
def _panels(names: list[str]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """A small chart for each name, three abreast."""
    columns = min(3, len(names))
    rows = math.ceil(len(names) / columns)
    with _figure(0.5 + 2.1 * rows) as figure:
        panels = {n: figure.add_subplot(rows, columns, i + 1) for i, n in enumerate(names)}
        for name, axes in panels.items():
            axes.set_title(printable(name))
            axes.locator_params(axis="x", integer=True, min_n_ticks=1, steps=[1, 2, 4, 10])
            _as_percent(axes.yaxis)
        yield figure, panels


def _histogram(axes: Any, stats: Stats) -> None:
    """Bands are runs of ratings, so their counts tell where each ends."""
    ends, below = list(accumulate(stats.bands[band] for band in BANDS)), 0
    shares: dict[int, dict[float, float]] = {}
    for rating, puzzles in sorted(stats.ratings.items()):
        band = min(sum(end <= below for end in ends), len(BANDS) - 1)
        shares.setdefault(band, {})[rating] = puzzles / stats.valid
        below += puzzles
    for band, bars in shares.items():
        label = f"{BANDS[band]} {percent(sum(bars.values()))}"
        width = 0.85 if stats.whole else 0.085
        axes.bar(list(bars), list(bars.values()), width, color=_BAND_COLORS[band], label=label)
    if shares:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=1)


def ratings(collections: Mapping[str, Stats]) -> str:
    """A histogram for each collection, one above the other."""
    with _figure(1.2 + 2.0 * len(collections)) as figure:
        column = figure.subplots(len(collections), sharex=True, squeeze=False)[:, 0]
        for axes, (name, stats) in zip(column, collections.items(), strict=True):
            _histogram(axes, stats)
            axes.set(title=f"{_short(name)}: {stats.valid:,} puzzles", ylabel="share of puzzles")
            axes.locator_params(axis="x", integer=True, min_n_ticks=1, nbins=12)
            _as_percent(axes.yaxis)
        ladders = {
            (s.ladder["name"], s.ladder["version"]) for s in collections.values() if s.ladder
        }
        on = [f" on the {_short(name)} ladder, version {version}" for name, version in ladders]
        column[-1].set_xlabel(f"rating{on[0] if len(on) == 1 else ''}")
        return _svg(figure)


def frequencies(collections: Mapping[str, Stats]) -> str:
    def shares(count: str) -> dict[str, dict[str, float]]:
        return {
            name: {t: getattr(n, count) / max(stats.valid, 1) for t, n in stats.techniques.items()}
            for name, stats in collections.items()
        }

    return _by_technique({"On the path": shares("puzzles"), "The hardest": shares("hardest")})


def loop_lengths(collections: Mapping[str, Stats]) -> str:
    known = [stats.loop_lengths or {} for stats in collections.values()]
    techniques = dict.fromkeys(name for stats in collections.values() for name in stats.techniques)
    names = [name for name in techniques if any(name in lengths for lengths in known)]
    if not names:
        return ""
    with _panels(names) as (figure, panels):
        for name, axes in panels.items():
            counts: list[Mapping[int, int]] = [lengths.get(name, {}) for lengths in known]
            series = [{links: n / sum(c.values()) for links, n in c.items()} for c in counts]
            seen = sorted({links for c in counts for links in c})
            _bars(axes.bar, series, 1.6 if len({links % 2 for links in seen}) == 1 else 0.8)
            axes.set_xticks(seen[:: math.ceil(len(seen) / 11)])
            axes.set_xlim(seen[0] - 2, seen[-1] + 2)
            rounds = ", ".join(f"{sum(c.values()):,}" for c in counts)
            axes.set_xlabel(f"length (rounds: {rounds})")
        _legend(figure, _bars(axes.bar, [{seen[0]: 0} for _ in known]), collections)
        return _svg(figure)


def cumulative(collections: Mapping[str, Coverage]) -> str:
    names = list(next(iter(collections.values())).techniques)
    with _figure(1.0 + 0.2 * len(names)) as figure:
        axes, lines = figure.subplots(), []
        for coverage, style in zip(collections.values(), _line_styles(), strict=False):
            shares = [technique.cumulative for technique in coverage.techniques.values()]
            lines += axes.plot(shares, range(len(shares)), **style)
        axes.set(xlim=(0, 1), xlabel="puzzles solved by the ladder down to this technique")
        axes.tick_params(labeltop=True)
        axes.yaxis.grid(True)
        _as_percent(axes.xaxis)
        _name_rows(axes, names)
        _legend(figure, lines, collections)
        return _svg(figure)


def worth(collections: Mapping[str, Coverage]) -> str:
    def shares(measure: str, less_base: bool = False) -> dict[str, dict[str, float]]:
        return {
            name: {
                technique: max(0, getattr(measures, measure) - less_base * coverage.base_solved)
                for technique, measures in coverage.techniques.items()
            }
            for name, coverage in collections.items()
        }

    alone = shares("alone", less_base=True)
    return _by_technique(
        {"Adds to the base": alone, "Used": shares("used"), "Needed": shares("needed")}
    )


def loop_curves(collections: Mapping[str, Coverage]) -> str:
    curves = [coverage.loops for coverage in collections.values()]
    names = list(dict.fromkeys(name for loops in curves for name in loops))
    if not names:
        return ""
    with _panels(names) as (figure, panels):
        for name, axes in panels.items():
            lines = []
            for loops, style in zip(curves, _line_styles(), strict=False):
                curve = loops.get(name, {})
                lines += axes.plot(list(curve), list(curve.values()), **style | {"markersize": 3})
            axes.set(xlabel="longest loop allowed")
            axes.sharey(panels[names[0]])
        _legend(figure, lines, collections)
        return _svg(figure)
