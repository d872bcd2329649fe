"""The text that `stats` prints, and what that of `coverage` shares with it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from fastchain.analysis.facts import KINDS, Fact, Facts
from fastchain.analysis.stats import Stats
from fastchain.errors import escaped
from fastchain.render.text_tables import aligned, table
from fastchain.scales.ladder import ladder_title
from fastchain.scales.layouts import STATUSES

_LONGEST_BAR = 40  # characters


def group_name(label: str) -> str:
    return label or "(none)"


def percent(fact: Fact) -> str:
    return f"{100 * fact.share:.2f}%"


def interval(fact: Fact) -> str:
    low, high = fact.interval
    return f"{100 * low:.2f}-{100 * high:.2f}"


def _figures(fact: Fact) -> tuple[str, str, str]:
    return f"{fact.hits:,.0f}", percent(fact), interval(fact)


def _heading(stats: Stats, ladder: dict[str, Any] | None) -> str:
    statuses = stats.statuses
    counts = ", ".join(f"{statuses[name]:,.0f} {name}" for name in STATUSES if statuses[name])
    rows = f"{stats.rows:,} {'row' if stats.rows == 1 else 'rows'}"
    text = f"{rows} {f'on {ladder_title(ladder)}' if ladder else 'as graded'}: {counts or 'none'}"
    if stats.weights:
        text += (
            f"\nweighted by {escaped(stats.weights)}: an effective sample of {stats.effective:,.0f}"
        )
    return text


def report(
    whole: Any,
    by: str | None,
    shows_all: bool,
    tables: Callable[[Any, bool], Iterable[str]],
    groups: str,
) -> str:
    """Write the table of `groups`, if any, and those of the whole. Each group's own may follow."""
    parts = [
        _heading(getattr(whole, "stats", whole), whole.ladder),
        groups,
        *tables(whole, shows_all),
    ]
    if not shows_all:
        details = ", and these tables for each group" if by else ""
        parts.append(f"--all adds the 95% intervals and the unused techniques{details}.")
    for label, group in (whole.groups or {}).items() if shows_all else ():
        title = escaped(f"{by} {group_name(label)}")
        parts.append(f"== {title}: {_heading(getattr(group, 'stats', group), group.ladder)}")
        parts += tables(group, shows_all)
    return "\n\n".join(filter(None, parts))


def _histogram(
    title: str, counted: str, facts: dict[Any, Fact], shows_all: bool, name_format: str = ""
) -> str:
    most = max((fact.hits for fact in facts.values()), default=0) or 1
    rows = [
        (
            escaped(format(name, name_format)),
            *_figures(fact),
            "#" * round(_LONGEST_BAR * fact.hits / most),
        )
        for name, fact in facts.items()
    ]
    return table((title, counted, "share", "95% interval", ""), rows, shows_all, left=(0, 4))


def _frequencies(facts: Facts, kind: str, shows_all: bool) -> str:
    rows = []
    for name, own in facts.select(kind).by("name", "measure").items():
        if shows_all or own["puzzles"].hits:
            puzzles, share, bounds = _figures(own["puzzles"])
            counts = (own[measure].hits for measure in ("hardest", "rounds", "removed"))
            shown = ("" if count is None else f"{count:,.0f}" for count in counts)
            rows.append((escaped(name), puzzles, share, *shown, bounds))
    header = (kind, "puzzles", "share", "hardest", "rounds", "removed", "95% interval of share")
    return table(header, rows, shows_all)


def _comparisons(facts: Facts, shows_all: bool) -> Iterator[str]:
    """Yield the rank correlation with each ladder of `--also`, and then the table of each."""
    names = facts.select("also", "rated", "spearman").by("name", "measure")
    yield "\n".join(
        f"Spearman's rank correlation with {escaped(name)}, over {own['rated'].hits:,.0f} puzzles:"
        f" {'none' if (rank := own['spearman'].value) is None else f'{rank:.4f}'}"
        for name, own in names.items()
    )
    for name in names:
        rows = [
            (
                *("-" if r is None else f"{r:.1f}" for r in (fact.rating, fact.value)),
                *_figures(fact),
            )
            for fact in facts.select("also", "puzzles")
            if fact.name == name
        ]
        yield table(("rating", escaped(name), "puzzles", "share", "95% interval"), rows, shows_all)


def _tables(stats: Stats, shows_all: bool) -> Iterator[str]:
    facts = stats.facts()
    yield from _comparisons(facts, shows_all)
    for kind in KINDS:
        yield _frequencies(facts, kind, shows_all)
    ratings = facts.select("rating", "puzzles").by("rating")
    yield _histogram("rating", "puzzles", ratings, shows_all, ".0f" if stats.whole else ".1f")
    yield _histogram("band", "puzzles", facts.select("band", "puzzles").by("name"), shows_all)
    if lengths := facts.select("any-loop").by("value"):
        yield _histogram("loop length", "rounds", lengths, shows_all)


def band_rows(groups: Mapping[str, Stats], names: Sequence[str]) -> Iterator[tuple[str, list[int]]]:
    """Yield each group's label with its numbers of rows: in all, in each band, and in no band."""
    for label, stats in groups.items():
        bands = [stats.bands[band] for band in names]
        yield label, [stats.rows, *map(round, bands), round(stats.statuses.total() - sum(bands))]


def stats_text(stats: Stats, by: str | None = None, shows_all: bool = False) -> str:
    """Write the report, which opens with the groups against the bands, if there are groups."""
    rows = [
        (escaped(group_name(label)), *(f"{n:,}" for n in counts))
        for label, counts in band_rows(stats.groups or {}, stats.band_names)
    ]
    header = [
        *map(
            escaped, (by or "", "weight" if stats.weights else "rows", *stats.band_names, "unrated")
        )
    ]
    return report(stats, by, shows_all, _tables, "" if by is None else aligned(header, rows))
