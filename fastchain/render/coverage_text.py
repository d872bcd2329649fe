"""The text that `coverage` prints."""

import math
from collections.abc import Iterator

from fastchain.analysis.coverage import Coverage
from fastchain.analysis.facts import KINDS, Fact, Facts
from fastchain.errors import escaped
from fastchain.finders.catalogue import CATALOGUE
from fastchain.render.stats_text import group_name, interval, percent, report
from fastchain.render.text_tables import aligned, table

_MEASURES = {
    "cumulative": "solved by it and those above it",
    "alone": "solved by the base and it",
    "used": "it is on the path",
    "needed": "without it the rating rises, or the puzzle is stuck",
}
_SHOWN_BOUNDS = {"links": (4, 6, 8, 10, 12, 16, 20, 32), "clusters": (2, 3, 4, 5, 6, 8)}


def curve_unit(name: str) -> str:
    """Return what the bound counts on the curve of a technique or family."""
    return CATALOGUE[name].unit if name in CATALOGUE else "links"


def _short_of_all(fact: Fact) -> str:
    """Return a percentage that is rounded down, so that 100 means every one."""
    return f"{math.floor(1000 * fact.share + 1e-9) / 10:.1f}"


def _overlap(facts: Facts, shows_all: bool) -> Iterator[str]:
    shared, rows = facts.select("overlap").by("name", "measure"), []
    for name, own in shared.items():
        others = {other: fact for other, fact in own.items() if other != name}
        whole = [other for other, fact in others.items() if fact.hits == fact.total]
        rest = {other: fact for other, fact in others.items() if 0 < fact.hits < fact.total}
        nearest = max(rest, key=lambda other: rest[other].hits, default=None)
        partly = f"{nearest} {_short_of_all(rest[nearest])}%" if nearest else "-"
        removals = f"{own[name].total:,.0f}"
        rows.append((escaped(name), removals, escaped(partly), escaped(", ".join(whole)) or "-"))
    header = ("where the base stalls", "removals", "most of them made by", "all of them made by")
    yield aligned(header, rows, left=(0, 2, 3))
    if shows_all and shared:
        lines = [
            (f"{number:2} {escaped(name)}", *(_short_of_all(own[other]) for other in shared))
            for number, (name, own) in enumerate(shared.items(), 1)
        ]
        yield aligned(("% of its removals, made by", *map(str, range(1, len(shared) + 1))), lines)


def _greedy(facts: Facts, shows_all: bool) -> str:
    (before,) = facts.select("base")
    rows = [("the base", percent(before), "", interval(before))]
    for step in facts.select("greedy"):
        gain = f"{100 * (step.share - before.share):.2f}%"
        rows.append((f"{step.value:.0f} {escaped(step.name)}", percent(step), gain, interval(step)))
        before = step
    return table(("in greedy order", "solved", "gain", "95% interval"), rows, shows_all)


def _curves(every: dict[str, dict[int, Fact]], shows_all: bool) -> Iterator[str]:
    for unit, usual in _SHOWN_BOUNDS.items():
        loops = {name: curve for name, curve in every.items() if curve_unit(name) == unit}
        if not loops:
            continue
        longest = max(max(curve) for curve in loops.values())
        bounds = [bound for bound in usual if bound < longest] + [longest]
        forms = {f"solved alone, by most {unit}": percent}
        if shows_all:
            forms["95% intervals"] = interval
        for title, shown in forms.items():
            curves = [
                (escaped(name), *(shown(curve[n]) if n in curve else "" for n in bounds))
                for name, curve in loops.items()
            ]
            yield aligned((title, *map(str, bounds)), curves)


def _tables(coverage: Coverage, shows_all: bool) -> Iterator[str]:
    facts, hidden = coverage.facts(), set()
    if coverage.overlap is not None:
        yield from _overlap(facts, shows_all)
    if coverage.greedy is not None:
        yield _greedy(facts, shows_all)
    (base,) = facts.select("base")
    bounds = f" (95% interval {interval(base)})" if shows_all else ""
    yield f"The base solves {percent(base)}: {escaped(', '.join(coverage.base))}{bounds}"
    for kind in KINDS:
        rows = []
        for name, own in facts.select(kind, *_MEASURES).by("name", "measure").items():
            if shows_all or own["used"].hits:
                shares = own.values()
                rows.append((escaped(name), *map(percent, shares), *map(interval, shares)))
            else:
                hidden.add(name)
        header = (kind, *_MEASURES, *(f"95% {measure}" for measure in _MEASURES))
        yield table(header, rows, shows_all)
    yield "\n".join(f"{measure:12}{meaning}" for measure, meaning in _MEASURES.items())
    every = facts.select("loop").by("name", "value")
    yield from _curves({name: own for name, own in every.items() if name not in hidden}, shows_all)


def _groups(coverage: Coverage, by: str) -> str:
    """Return what each group has solved by the base, and by each family that adds to the whole."""
    families, most = [], coverage.base_solved
    for name, own in coverage.families.items():
        if own.cumulative > most:
            families.append(name)
            most = own.cumulative
    rows = []
    for label, group in (coverage.groups or {}).items():
        facts = group.facts()
        solved = facts.select("family", "cumulative").by("name")
        shares = [*facts.select("base"), *(solved[name] for name in families)]
        rows.append((escaped(group_name(label)), f"{group.rows:,}", *map(percent, shares)))
    header = [*map(escaped, (by, "weight" if coverage.weights else "rows", "base", *families))]
    return f"Solved by the base, and by each family with those before it:\n{aligned(header, rows)}"


def coverage_text(coverage: Coverage, by: str | None = None, shows_all: bool = False) -> str:
    """Write the report, which opens with the groups, the overlap and the greedy order, if any."""
    return report(coverage, by, shows_all, _tables, "" if by is None else _groups(coverage, by))
