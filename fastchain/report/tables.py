"""Plain-text tables for `stats`, `coverage` and `techniques`."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from fastchain.errors import escaped
from fastchain.finders.catalogue import CATALOGUE
from fastchain.scales.ladder import BANDS, ladder_title
from fastchain.scales.layouts import STATUSES

if TYPE_CHECKING:
    from fastchain.grading.coverage import Coverage
    from fastchain.grading.stats import Stats
    from fastchain.grading.techniques import TechniqueInfo

_BAR = 40


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "  ".join(
            text.ljust(width) if index in left else text.rjust(width)
            for index, (text, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in (header, *rows)
    )


def _percent(part: float, whole: float = 1) -> str:
    return f"{100 * part / max(whole, 1):.2f}%"


def _heading(ladder: dict[str, Any] | None, statuses: Counter[str]) -> str:
    counts = ", ".join(f"{statuses[name]:,} {name}" for name in STATUSES if statuses[name])
    rows = f"{statuses.total():,} {'row' if statuses.total() == 1 else 'rows'}"
    return f"{rows} {f'on {ladder_title(ladder)}' if ladder else 'as graded'}: {counts or 'none'}"


def _histogram(title: str, counted: str, counts: dict[str, int]) -> str:
    total, most = sum(counts.values()), max(counts.values(), default=0) or 1
    rows = [
        (name, f"{n:,}", _percent(n, total), "#" * round(_BAR * n / most))
        for name, n in counts.items()
    ]
    return _table((title, counted, "share", ""), rows, left=(0, 3))


def stats_text(stats: "Stats") -> str:
    rows = [
        (
            escaped(name),
            f"{counts.puzzles:,}",
            _percent(counts.puzzles, stats.valid),
            f"{counts.hardest:,}",
            f"{counts.rounds:,}",
            "" if counts.removed is None else f"{counts.removed:,}",
        )
        for name, counts in stats.techniques.items()
    ]
    ratings = {f"{r:.{0 if stats.whole else 1}f}": n for r, n in sorted(stats.ratings.items())}
    parts = [
        _heading(stats.ladder, stats.statuses),
        _table(("technique", "puzzles", "share", "hardest", "rounds", "removed"), rows),
        _histogram("rating", "puzzles", ratings),
        _histogram("band", "puzzles", {band: stats.bands[band] for band in BANDS}),
    ]
    if stats.loop_lengths:
        lengths = sorted(sum(stats.loop_lengths.values(), Counter()).items())
        parts.append(_histogram("loop length", "rounds", {str(links): n for links, n in lengths}))
    return "\n\n".join(parts)


def coverage_text(coverage: "Coverage") -> str:
    rows = [(name, *map(_percent, vars(s).values())) for name, s in coverage.techniques.items()]
    parts = [
        _heading(coverage.ladder, coverage.statuses),
        f"The base solves {_percent(coverage.base_solved)}: {', '.join(coverage.base)}",
        _table(("technique", "cumulative", "alone", "used", "needed"), rows),
        "cumulative  solved by the ladder up to and including its last rung\n"
        "alone       solved by the base and this technique\n"
        "used        it is on the path\n"
        "needed      without it the rating rises, or the puzzle is stuck",
    ]
    if loops := coverage.loops:
        longest = max(max(curve) for curve in loops.values())
        bounds = [links for links in (4, 6, 8, 10, 12, 16, 20, 32) if links < longest] + [longest]
        curves = [
            (name, *(_percent(curve[n]) if n in curve else "" for n in bounds))
            for name, curve in loops.items()
        ]
        parts.append(_table(("solved alone, by most links", *map(str, bounds)), curves))
    return "\n\n".join(parts)


def _rungs(technique: "TechniqueInfo") -> str:
    if len(technique.rungs) < 2 and technique.unit in ("", "bound"):
        return "".join(f"{rating:.1f}" for rating, _ in technique.rungs) or "-"
    listed = ", ".join(f"{rating:.1f} ({bound})" for rating, bound in technique.rungs)
    return f"by {technique.unit}: {listed}" if listed else "-"


def techniques_text(ladder: dict[str, Any], techniques: list["TechniqueInfo"]) -> str:
    rows = [(technique.name, technique.family, _rungs(technique)) for technique in techniques]
    table = _table(("technique", "family", "rating (bound)"), rows, left=(0, 1, 2))
    title = f"The rungs of {ladder_title(ladder)}; - marks a technique that it lacks."
    more = " For more, add --ladder exotic." * (not CATALOGUE.keys() <= {row[0] for row in rows})
    return f"{title}{more}\n\n{table}"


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
