"""The text that `techniques`, `stats` and `coverage` print, as aligned tables or Markdown."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from fastchain.analysis.facts import KINDS, Fact, Facts
from fastchain.analysis.stats import Stats
from fastchain.errors import escaped
from fastchain.finders.catalogue import CATALOGUE
from fastchain.scales.ladder import ladder_title
from fastchain.scales.layouts import STATUSES

if TYPE_CHECKING:
    from fastchain.analysis.coverage import Coverage
    from fastchain.scales.ladder import TechniqueInfo

_LONGEST_BAR = 40  # characters
_MEASURES = {
    "cumulative": "solved by it and those above it",
    "alone": "solved by the base and it",
    "used": "it is on the path",
    "needed": "without it the rating rises, or the puzzle is stuck",
}
_SHOWN_BOUNDS = {"links": (4, 6, 8, 10, 12, 16, 20, 32), "clusters": (2, 3, 4, 5, 6, 8)}


def aligned(
    header: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)
) -> str:
    """Lay out a table. Columns are flush right, but for those whose indices are in `left`."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    fields = [f"{{:{'<' if index in left else '>'}{width}}}" for index, width in enumerate(widths)]
    template = "  ".join(fields)
    return "\n".join(template.format(*row).rstrip() for row in (header, *rows))


def _rungs(technique: "TechniqueInfo") -> str:
    if not technique.unit or (technique.unit == "bound" and len(technique.rungs) < 2):
        return ", ".join(f"{rating:.1f}" for rating, _ in technique.rungs) or "-"
    listed = ", ".join(f"{rating:.1f} ({bound})" for rating, bound in technique.rungs)
    return f"by {technique.unit}: {listed}" if listed else "-"


def techniques_text(ladder: dict[str, Any], techniques: list["TechniqueInfo"]) -> str:
    rows = [(technique.name, technique.family, _rungs(technique)) for technique in techniques]
    table = aligned(("technique", "family", "rating (bound)"), rows, left=(0, 1, 2))
    title = f"The rungs of {ladder_title(ladder)}; - marks a technique that it lacks."
    return f"{title}\n\n{table}"


def techniques_markdown(ladder: str, techniques: list["TechniqueInfo"]) -> str:
    order = {name: index for index, name in enumerate(CATALOGUE)}
    ordered = sorted(techniques, key=lambda technique: order.get(technique.name, len(order)))
    parts = [
        "# Techniques",
        f"Made by `fastchain techniques --ladder {escaped(ladder)} --markdown`. A family's name"
        " selects all its members, and `basics` selects singles, intersections and subsets. A"
        " number in brackets is a rung's bound.",
    ]
    for family in dict.fromkeys(technique.family for technique in ordered):
        parts.append(f"## {family}")
        members = [technique for technique in ordered if technique.family == family]
        members.sort(
            key=lambda one: [other.description for other in ordered].index(one.description)
        )
        for description, alike in groupby(members, lambda technique: technique.description):
            ratings = {f"`{technique.name}`": _rungs(technique) for technique in alike}
            parts += [
                f"### {', '.join(ratings)}",
                f"Rating {'; '.join(ratings.values())}",
                description,
            ]
    return "\n\n".join(parts)


def curve_unit(name: str) -> str:
    """Return what the bound counts on the curve of a technique or family."""
    return CATALOGUE[name].unit if name in CATALOGUE else "links"


def group_name(label: str) -> str:
    return label or "(none)"


def _percent(fact: Fact) -> str:
    return f"{100 * fact.share:.2f}%"


def _interval(fact: Fact) -> str:
    low, high = fact.interval
    return f"{100 * low:.2f}-{100 * high:.2f}"


def _figures(fact: Fact) -> tuple[str, str, str]:
    return f"{fact.hits:,}", _percent(fact), _interval(fact)


def _heading(ladder: dict[str, Any] | None, statuses: Counter[str]) -> str:
    counts = ", ".join(f"{statuses[name]:,} {name}" for name in STATUSES if statuses[name])
    rows = f"{statuses.total():,} {'row' if statuses.total() == 1 else 'rows'}"
    return f"{rows} {f'on {ladder_title(ladder)}' if ladder else 'as graded'}: {counts or 'none'}"


def _histogram(title: str, counted: str, facts: dict[Any, Fact], name_format: str = "") -> str:
    most = max((fact.hits for fact in facts.values()), default=0) or 1
    rows = [
        (
            escaped(format(name, name_format)),
            *_figures(fact),
            "#" * round(_LONGEST_BAR * fact.hits / most),
        )
        for name, fact in facts.items()
    ]
    return aligned((title, counted, "share", "95% interval", ""), rows, left=(0, 4))


def _frequencies(facts: Facts, kind: str) -> str:
    rows = []
    for name, own in facts.select(kind).by("name", "measure").items():
        puzzles, share, interval = _figures(own["puzzles"])
        hardest, rounds, removed = own["hardest"].hits, own["rounds"].hits, own["removed"].hits
        removed = "" if removed is None else f"{removed:,}"
        rows.append(
            (escaped(name), puzzles, share, f"{hardest:,}", f"{rounds:,}", removed, interval)
        )
    header = (kind, "puzzles", "share", "hardest", "rounds", "removed", "95% interval of share")
    return aligned(header, rows)


def _comparisons(facts: Facts) -> Iterator[str]:
    """Yield a table for each ladder of `--also`, under its rank correlation."""
    for name, own in facts.select("also", "rated", "spearman").by("name", "measure").items():
        rank = own["spearman"].value
        rows = [
            (
                *("-" if r is None else f"{r:.1f}" for r in (fact.rating, fact.value)),
                *_figures(fact),
            )
            for fact in facts.select("also", "puzzles")
            if fact.name == name
        ]
        yield (
            f"Spearman's rank correlation with {escaped(name)}, over"
            f" {own['rated'].hits:,} puzzles: {'none' if rank is None else f'{rank:.4f}'}"
            f"\n{aligned(('rating', escaped(name), 'puzzles', 'share', '95% interval'), rows)}"
        )


def _stats_tables(stats: Stats) -> Iterator[str]:
    facts = stats.facts()
    for kind in KINDS:
        yield _frequencies(facts, kind)
    ratings = facts.select("rating", "puzzles").by("rating")
    yield _histogram("rating", "puzzles", ratings, ".0f" if stats.whole else ".1f")
    yield _histogram("band", "puzzles", facts.select("band", "puzzles").by("name"))
    if lengths := facts.select("any-loop").by("value"):
        yield _histogram("loop length", "rounds", lengths)
    yield from _comparisons(facts)


def band_rows(groups: Mapping[str, Stats], names: Sequence[str]) -> Iterator[tuple[str, list[int]]]:
    """Yield each group's label with its numbers of rows: in all, in each band, and in no band."""
    for label, stats in groups.items():
        bands = [stats.bands[band] for band in names]
        yield label, [stats.rows, *bands, stats.rows - sum(bands)]


def _report(whole: Any, by: str | None, tables: Callable[[Any], Iterable[str]]) -> str:
    """Write the tables of the whole, and then those of each group."""
    parts = [_heading(whole.ladder, whole.statuses), *tables(whole)]
    for label, group in (whole.groups or {}).items():
        title = escaped(f"{by} {group_name(label)}")
        parts += [f"== {title}: {_heading(group.ladder, group.statuses)}", *tables(group)]
    return "\n\n".join(parts)


def stats_text(stats: Stats, by: str | None = None) -> str:
    """Write the report. The table of groups against bands is last, so a terminal still shows it."""
    text = _report(stats, by, _stats_tables)
    if by is None:
        return text
    rows = [
        (escaped(group_name(label)), *(f"{n:,}" for n in counts))
        for label, counts in band_rows(stats.groups or {}, stats.band_names)
    ]
    header = [*map(escaped, (by, "rows", *stats.band_names, "unrated"))]
    return f"{text}\n\n{aligned(header, rows)}"


def _coverage_tables(coverage: "Coverage") -> Iterator[str]:
    facts = coverage.facts()
    (base,) = facts.select("base")
    names = escaped(", ".join(coverage.base))
    yield f"The base solves {_percent(base)}: {names} (95% interval {_interval(base)})"
    for kind in KINDS:
        rows = [
            (escaped(name), *map(_percent, own.values()), *map(_interval, own.values()))
            for name, own in facts.select(kind, *_MEASURES).by("name", "measure").items()
        ]
        yield aligned((kind, *_MEASURES, *(f"95% {measure}" for measure in _MEASURES)), rows)
    yield "\n".join(f"{measure:12}{meaning}" for measure, meaning in _MEASURES.items())
    every = facts.select("loop").by("name", "value")
    for unit, usual in _SHOWN_BOUNDS.items():
        loops = {name: curve for name, curve in every.items() if curve_unit(name) == unit}
        if not loops:
            continue
        longest = max(max(curve) for curve in loops.values())
        bounds = [bound for bound in usual if bound < longest] + [longest]
        for title, shown in (
            (f"solved alone, by most {unit}", _percent),
            ("95% intervals", _interval),
        ):
            curves = [
                (escaped(name), *(shown(curve[n]) if n in curve else "" for n in bounds))
                for name, curve in loops.items()
            ]
            yield aligned((title, *map(str, bounds)), curves)


def coverage_text(coverage: "Coverage", by: str | None = None) -> str:
    return _report(coverage, by, _coverage_tables)
