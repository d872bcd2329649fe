"""The result of `coverage`: what each technique is worth, and the counting of one block."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np

from fastchain.analysis.counts import of_results
from fastchain.analysis.coverage_runs import BASE, Finding, Surveyor
from fastchain.analysis.facts import KINDS, Fact, Facts, Tabled, as_json
from fastchain.analysis.groups import Labels, group_rows, in_order
from fastchain.analysis.stats import Stats
from fastchain.engine.results import Results
from fastchain.scales.layouts import STATUSES
from fastchain.sudoku.notation import marks_text
from fastchain.sudoku.puzzles import Puzzles, from_texts

FORMAT = 1
_MEASURES = ("cumulative", "alone", "used", "needed")


@dataclass(frozen=True)
class TechniqueCoverage:
    """The worth of one technique or family, as shares of the valid puzzles from 0 to 1.

    `cumulative` is solved by it and those before it, and `alone` by the base and it. `used` has it
    on the path. `needed` gets a higher rating, or gets stuck, without it.
    """

    cumulative: float
    alone: float
    used: float
    needed: float


@dataclass
class Coverage(Tabled):
    """What each technique is worth on a collection of puzzles.

    If they were asked for, `groups` has a Coverage for each group, and `needed` has each puzzle's
    needed techniques.
    """

    ladder: dict[str, Any]
    base: list[str]
    stuck: list[str] = field(default_factory=list, repr=False)  # where the ladder ran out
    stats: Stats = field(default_factory=lambda: Stats(None), repr=False)
    _counts: Counter[Finding] = field(default_factory=Counter, repr=False)
    groups: "dict[str, Coverage] | None" = field(default=None, repr=False, kw_only=True)
    needed: list[tuple[str, ...]] | None = field(default=None, repr=False, kw_only=True)

    @property
    def statuses(self) -> Counter[str]:
        return self.stats.statuses

    @property
    def rows(self) -> int:
        return self.stats.rows

    @property
    def valid(self) -> int:
        return self.stats.valid

    @property
    def examples(self) -> dict[str, str]:
        """Return a puzzle for each technique that is used."""
        return {name: c.example for name, c in self.stats.techniques.items() if c.example}

    @property
    def base_solved(self) -> float:
        """Return the share that the base solves by itself."""
        return self.facts().select("base")[0].share

    @property
    def techniques(self) -> dict[str, TechniqueCoverage]:
        """Return each technique's shares, in the order of the techniques' last rungs."""
        return self._worth("technique")

    @property
    def families(self) -> dict[str, TechniqueCoverage]:
        """Return each family's shares, in the order of the families' first rungs."""
        return self._worth("family")

    def _worth(self, kind: str) -> dict[str, TechniqueCoverage]:
        shares = as_json(self.facts().select(kind, *_MEASURES).by("name", "measure"), "share")
        return {name: TechniqueCoverage(**own) for name, own in shares.items()}

    @property
    def loops(self) -> dict[str, dict[int, float]]:
        """Return the share that the base and each loop technique or family solve, by bound.

        The bound counts links, or for `multi-colors` clusters.
        """
        curves = self.facts().select("loop").by("name", "value")
        return {name: {n: fact.share for n, fact in own.items()} for name, own in curves.items()}

    def __iadd__(self, later: "Coverage") -> Self:
        """Add the counts of later puzzles."""
        self.stats += later.stats
        self.stuck += later.stuck
        self._counts.update(later._counts)
        if later.needed is not None:
            self.needed = self.needed or []
            self.needed += later.needed
        if later.groups is not None:
            groups = self.groups or {}
            for label, group in later.groups.items():
                groups.setdefault(label, Coverage(self.ladder, self.base, stats=Stats(self.ladder)))
                groups[label] += group
            self.groups = in_order(groups, self.stats.band_names)
        return self

    def facts(self) -> Facts:
        valid, by_base = self.valid, self._counts[BASE]
        facts = Facts([Fact(BASE.kind, BASE.name, BASE.measure, by_base, valid)])
        for (kind, name, measure, links), puzzles in self._counts.items():
            if kind != BASE.kind:
                facts.append(Fact(kind, name, measure, puzzles, valid, value=links))
            if kind in KINDS and measure == "alone":
                facts.append(Fact(kind, name, "gain", puzzles - by_base, valid, listed=False))
        return facts

    def to_dict(self) -> dict[str, Any]:
        """Return what `fastchain coverage --json` prints."""
        facts = self.facts()
        (base,) = facts.select("base")
        loops = facts.select("loop").by("name", "value")
        whole = {
            "format": FORMAT,
            "ladder": self.ladder,
            "base": self.base,
            "rows": self.rows,
            "valid": self.valid,
            "statuses": {status: self.statuses[status] for status in STATUSES},
            "base_solved": base.share,
            "techniques": _with_intervals(facts, "technique"),
            "loops": as_json(loops, "share"),
            "families": _with_intervals(facts, "family"),
            "intervals": {"base_solved": base.interval, "loops": as_json(loops, "interval")},
        }
        if self.groups is not None:
            whole["groups"] = {label: group.to_dict() for label, group in self.groups.items()}
        return whole


def _with_intervals(facts: Facts, kind: str) -> dict[str, Any]:
    return {
        name: as_json(own, "share") | {"intervals": as_json(own, "interval")}
        for name, own in facts.select(kind, *_MEASURES).by("name", "measure").items()
    }


def _needed(found: dict[Finding, np.ndarray]) -> list[tuple[str, ...]]:
    """Return the names of the techniques that each row needs."""
    masks = {f.name: m for f, m in found.items() if (f.kind, f.measure) == ("technique", "needed")}
    flags = np.array([*masks.values(), found[BASE]]).T.tolist()  # the last gives rows to no masks
    return [tuple(compress(masks, row)) for row in flags]


class Covered(NamedTuple):
    """A block's counts, its rows' statuses, and what is wrong with each faulty one."""

    coverage: Coverage
    statuses: list[str]
    faults: dict[int, str]


def cover_block(surveyor: Surveyor, needed: bool, block: tuple[Puzzles, Labels]) -> Covered:
    results, found = surveyor.survey(block[0])
    masks = np.array(list(found.values()))

    def counted(some: Results, their_masks: np.ndarray) -> Coverage:
        counts = Counter(dict(zip(found, their_masks.sum(axis=1).tolist(), strict=True)))
        ladder, base = surveyor.scale.describe(), list(surveyor.base.names)
        return Coverage(ladder, base, [], of_results(some), counts)

    whole = counted(results, masks)
    assert results.ends is not None
    whole.stuck = list(map(marks_text, results.ends[~results.solved & ~results.faulty].tolist()))
    whole.needed = _needed(found) if needed else None
    if block[1] is not None:
        groups = group_rows(block[1], results).items()
        whole.groups = {name: counted(results.take(rows), masks[:, rows]) for name, rows in groups}
    statuses = [STATUSES[status] for status in results.records["status"].tolist()]
    return Covered(whole, statuses, results.faults())


def of_no_puzzles(surveyor: Surveyor, needed: bool, is_grouped: bool) -> Coverage:
    """Return a Coverage whose counts are all zero, so that every technique is listed."""
    return cover_block(surveyor, needed, (from_texts([]), [] if is_grouped else None)).coverage
