"""Charts of statistics and coverage. Each compares some collections, with 95% intervals.

A chart's function draws on a matplotlib figure, and returns False if it has nothing to show.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from fastchain.analysis.facts import Fact, Facts
from fastchain.analysis.stats import Stats
from fastchain.render import figures
from fastchain.render.coverage_text import curve_unit
from fastchain.render.figures import Series, as_percent, legend, name_rows, percent, short

_BAND_COLORS = ("#e3c93a", "#5ec962", "#21918c", "#3b528b", "#440154")  # from light to dark
_PANELS = 5  # side by side
_FREQUENCY_TITLES = {"puzzles": "On the path", "hardest": "The hardest"}
_WORTH_TITLES = {"gain": "Adds to the base", "used": "Used", "needed": "Needed"}
_NO_BAR = Fact("", "", "", 0, 1 << 30)  # has no height and no whisker, but gives a legend its style
_WHY_EMPTY = {
    "loop-lengths": "no loop was used, or the input is a graded file, which has no lengths",
    "also": "no puzzle is solved both by the ladder and by one of --also",
    "overlap": "no technique removes anything where the base stalls",
    "greedy": "the ladder solves no puzzle that the base does not",
    "loops": "the ladder has no loops beyond the base whose length can be bounded",
}

Collections = Mapping[str, Any]  # the Stats or Coverage of each input or group, by its label


def _selected(collections: Collections, kind: str, measure: str, *fields: str) -> dict[str, Any]:
    """Return each collection's facts of one kind and measure, keyed by some fields."""
    return {
        label: each.facts().select(kind, measure).by(*fields) for label, each in collections.items()
    }


def _by_name(figure: Any, panels: dict[str, dict[str, Series]], one_scale: bool = False) -> bool:
    """Draw a bar for each `panels[title][collection][name]`, but no row that is all zeros."""
    every = [own for panel in panels.values() for own in panel.values()]
    known = dict.fromkeys(name for own in every for name in own)
    names = [name for name in known if any(name in own and own[name].hits for own in every)]
    collections = next(iter(panels.values()))
    if not names:
        return False
    rows = math.ceil(len(panels) / _PANELS)
    columns = math.ceil(len(panels) / rows)
    figure.set_figheight(rows * (1.0 + len(names) * (0.07 + 0.14 * len(collections))))
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for spare in grid[len(panels) :]:
        spare.remove()
    for axes, (title, panel) in zip(grid, panels.items(), strict=False):
        series: list[Series] = [
            {i: own[name] for i, name in enumerate(names) if name in own and own[name].total}
            for own in panel.values()
        ]
        bars = figures.bars(axes, series, lying=True)
        for drawn, own in zip(bars, series, strict=True):
            labels = [percent(fact.share) if fact.hits else "" for fact in own.values()]
            axes.bar_label(drawn, labels, padding=3, fontsize=8)
        scaled = (fact for own in (every if one_scale else series) for fact in own.values())
        most = max(fact.interval[1] for fact in scaled if fact.total)
        axes.set(title=short(title), xlim=(0, (1.1 + 0.07 * columns) * most))
        axes.set_xticks([tick for tick in axes.get_xticks()[:-1] if tick <= 1])
        as_percent(axes.xaxis)
        name_rows(axes, names)
    legend(figure, bars, collections)
    return True


def _band_colors(count: int) -> np.ndarray:
    """Return so many colors, evenly spread along those of the usual bands."""
    usual = np.array([[*bytes.fromhex(color[1:])] for color in _BAND_COLORS]) / 255
    places = np.linspace(0, len(usual) - 1, count)
    return np.transpose([np.interp(places, range(len(usual)), part) for part in usual.T])


def _histogram(axes: Any, facts: Facts, width: float) -> None:
    """Draw a bar for each rating, and divide it among the bands."""
    series, below = facts.select("rating", "charted").by("rating"), Counter[float]()
    ratings, bands = list(series), facts.select("band", "charted")
    parts = facts.select("band", "by-rating").by("name", "rating")
    for band, color in zip(bands, _band_colors(len(bands)), strict=True):
        if own := parts.get(band.name):
            heights, bottoms = figures.values(own), [below[rating] for rating in own]
            # A label that starts with an underscore would be dropped, hence the space.
            label = f" {short(band.name)} {percent(band.share)}"
            axes.bar(list(own), heights, width, bottoms, color=color, label=label)
            below.update(dict(zip(own, heights, strict=True)))
    if series:
        reaches = figures.reaches(series)
        axes.errorbar(ratings, figures.values(series), reaches, fmt="none", **figures.WHISKERS)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=1)


def _rating_label(collections: Collections) -> str:
    ladders = {(s.ladder["name"], s.ladder["version"]) for s in collections.values() if s.ladder}
    on = [f" on the {short(name)} ladder, version {version}" for name, version in ladders]
    return f"rating{on[0] if len(on) == 1 else ''}"


def _ratings(collections: Collections, figure: Any) -> bool:
    """Draw a histogram for each collection, one above the other."""
    figure.set_figheight(1.2 + 2.0 * len(collections))
    column = figure.subplots(len(collections), sharex=True, squeeze=False)[:, 0]
    for axes, (name, stats) in zip(column, collections.items(), strict=True):
        _histogram(axes, stats.facts(), 0.85 if stats.whole else 0.085)
        axes.set(title=f"{short(name)}: {stats.valid:,} puzzles", ylabel="share of puzzles")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1, nbins=12)
        as_percent(axes.yaxis)
    column[-1].set_xlabel(_rating_label(collections))
    return True


def _bands(collections: Collections, figure: Any) -> bool:
    """Draw a panel for each band, with a row for each collection."""
    bands = _selected(collections, "band", "charted", "name").items()
    known = sorted(collections.values(), key=lambda stats: -len(stats.band_names))
    panels: dict[str, Any] = {
        name: {"": {label: own[name] for label, own in bands if name in own}}
        for stats in known
        for name in stats.band_names
    }
    return _by_name(figure, panels, one_scale=True)


def _measures(kind: str, titles: dict[str, str], collections: Collections, figure: Any) -> bool:
    """Draw a panel for each measure in `titles`, with a row for each technique or family."""
    panels = {title: _selected(collections, kind, m, "name") for m, title in titles.items()}
    return _by_name(figure, panels)


def _loop_lengths(collections: Collections, figure: Any) -> bool:
    known = _selected(collections, "loop", "rounds", "name", "value").values()
    techniques = dict.fromkeys(name for stats in collections.values() for name in stats.techniques)
    names = [name for name in techniques if any(name in lengths for lengths in known)]
    if not names:
        return False
    for name, axes in figures.panels(figure, names).items():
        series = [lengths.get(name, {}) for lengths in known]
        seen = sorted({links for own in series for links in own})
        figures.bars(axes, series, 1.6 if len({links % 2 for links in seen}) == 1 else 0.8)
        axes.set_xticks(seen[:: math.ceil(len(seen) / 11)])
        axes.set_xlim(seen[0] - 2, seen[-1] + 2)
        rounds = [sum(fact.hits for fact in own.values()) for own in series]
        listed = ", ".join(f"{n:,.0f}" for n in (rounds if len(rounds) < 4 else [sum(rounds)]))
        axes.set_xlabel(f"length (rounds: {listed})")
    legend(figure, figures.bars(axes, [{seen[0]: _NO_BAR} for _ in known]), collections)
    return True


def _also(collections: Collections, figure: Any) -> bool:
    """Draw a panel for each collection and further ladder, with a disc for each pair of ratings."""
    discs: dict[tuple[str, str], list[tuple[float, float, int]]] = {}
    for label, each in collections.items():
        for fact in each.facts().select("also", "puzzles"):
            if fact.rating is not None and fact.value is not None:
                discs.setdefault((label, fact.name), []).append(
                    (fact.rating, fact.value, fact.hits)
                )
    if not discs:
        return False
    correlations = _selected(collections, "also", "spearman", "name")
    columns = min(2, len(discs))
    rows = math.ceil(len(discs) / columns)
    figure.set_figheight(7.5 / columns * rows)
    for index, ((label, name), own) in enumerate(discs.items(), 1):
        axes = figure.add_subplot(rows, columns, index)
        first, second, puzzles = np.array(own).T
        areas = 3 + 500 / columns**2 * puzzles / puzzles.max()
        axes.scatter(first, second, areas, color="#0072b2", alpha=0.6, linewidths=0)
        rho = correlations[label][name].value
        rank = "" if rho is None else f", rank correlation {rho:.3f}"
        axes.set(title=f"{short(label)}: {puzzles.sum():,.0f} puzzles{rank}")
        axes.set(xlabel=_rating_label(collections), ylabel=short(name))
        axes.grid(True)
    return True


def _cumulative(kind: str, collections: Collections, figure: Any) -> bool:
    every = list(_selected(collections, kind, "cumulative", "name").values())
    names, axes = list(every[0]), figure.subplots()
    figure.set_figheight(1.0 + 0.2 * len(names))
    series: list[Series] = [
        {i: own[name] for i, name in enumerate(names) if own[name].total} for own in every
    ]
    legend(figure, figures.lines(axes, series, lying=True), collections)
    axes.set(xlim=(0, 1), xlabel=f"puzzles solved by this {kind} and those above it")
    axes.tick_params(labeltop=True)
    axes.yaxis.grid(True)
    as_percent(axes.xaxis)
    name_rows(axes, names)
    return bool(names)


def _loops(collections: Collections, figure: Any) -> bool:
    every = _selected(collections, "loop", "alone", "name", "value")
    curves: list[Any] = [every[label] if c.valid else {} for label, c in collections.items()]
    if not (names := list(dict.fromkeys(name for loops in curves for name in loops))):
        return False
    panels = figures.panels(figure, names)
    for name, axes in panels.items():
        axes.sharey(panels[names[0]])
        lines = figures.lines(axes, [loops.get(name, {}) for loops in curves])
        axes.set(xlabel=f"most {curve_unit(name)} allowed")
    legend(figure, lines, collections)
    return True


def _overlap(collections: Collections, figure: Any) -> bool:
    """Draw for each collection a square of shares, with a dot where a share is whole."""
    every = {k: c.facts().select("overlap").by("name", "measure") for k, c in collections.items()}
    if not (every := {label: shared for label, shared in every.items() if shared}):
        return False
    figure.set_figheight(sum(min(9.5, 2.6 + 0.4 * len(shared)) for shared in every.values()))
    column = figure.subplots(len(every), squeeze=False)[:, 0]
    for axes, (label, shared) in zip(column, every.items(), strict=True):
        names = list(shared)
        shares = np.array([[shared[name][other].share for other in names] for name in names])
        edges = np.arange(len(names) + 1) - 0.5
        mesh = axes.pcolormesh(
            edges, edges, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.5
        )
        rows, columns = np.nonzero((shares == 1) & ~np.eye(len(names), dtype=bool))
        axes.scatter(columns, rows, 14, color="white", linewidths=0)
        axes.set_xticks(range(len(names)), list(map(short, names)), rotation=90)
        axes.set(title=short(label), aspect=1, ylabel="the removals of this technique")
        axes.set_xlabel("are also made by this one (a dot: all of them)")
        axes.tick_params(length=0)
        name_rows(axes, names)
        bar = figure.colorbar(mesh, ax=axes, shrink=0.5, format=lambda share, _: f"{share:.0%}")
        bar.solids.set_rasterized(False)
    return True


def _greedy(collections: Collections, figure: Any) -> bool:
    """Draw a panel for each collection, since each has its own order."""
    every = {label: each.facts() for label, each in collections.items()}
    orders = {
        k: [*f.select("base"), *f.select("greedy")] for k, f in every.items() if f.select("greedy")
    }
    if not orders:
        return False
    heights = [1.0 + 0.24 * len(steps) for steps in orders.values()]
    figure.set_figheight(sum(heights))
    column = figure.subplots(len(orders), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (label, steps) in zip(column, orders.items(), strict=True):
        (bars,) = figures.bars(axes, [dict(enumerate(steps))], lying=True)
        axes.bar_label(bars, [percent(step.share) for step in steps], padding=3, fontsize=8)
        axes.set(title=short(label), xlim=(0, 1.08), xticks=np.linspace(0, 1, 6))
        as_percent(axes.xaxis)
        name_rows(axes, [step.name or "the base" for step in steps])
    column[-1].set_xlabel("puzzles solved by this technique and those above it")
    return True


_OF_STATS: dict[str, Callable[..., bool]] = {
    "ratings": _ratings,
    "bands": _bands,
    "frequencies": partial(_measures, "technique", _FREQUENCY_TITLES),
    "family-frequencies": partial(_measures, "family", _FREQUENCY_TITLES),
    "loop-lengths": _loop_lengths,
    "also": _also,
}
_OF_COVERAGE: dict[str, Callable[..., bool]] = {
    "cumulative": partial(_cumulative, "technique"),
    "worth": partial(_measures, "technique", _WORTH_TITLES),
    "family-cumulative": partial(_cumulative, "family"),
    "family-worth": partial(_measures, "family", _WORTH_TITLES),
    "loops": _loops,
    "overlap": _overlap,
    "greedy": _greedy,
}


def why_empty(name: str) -> str:
    return _WHY_EMPTY.get(name, "there is nothing to show")


def stats_of(collections: Collections) -> dict[str, Stats]:
    return {name: c if isinstance(c, Stats) else c.stats for name, c in collections.items()}


def draw(name: str, collections: Collections, form: str = "svg") -> bytes:
    """Return one chart as `svg` or `pdf`, or no bytes if it would be empty."""
    if name in _OF_STATS:
        return figures.saved(partial(_OF_STATS[name], stats_of(collections)), form)
    return figures.saved(partial(_OF_COVERAGE[name], collections), form)
