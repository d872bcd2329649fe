"""The result of `coverage`: what each technique is worth."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from fastchain.analysis.coverage_runs import BASE, Finding, Surveyor
from fastchain.analysis.facts import KINDS, Fact, Facts, Tabled, as_json, with_sample
from fastchain.analysis.greedy import Beyond, greedy_order
from fastchain.analysis.groups import in_order
from fastchain.analysis.stats import Stats
from fastchain.analysis.weights import scaled
from fastchain.scales.layouts import STATUSES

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


class GreedyStep(NamedTuple):
    """A technique, and the share that the base, it and those before it solve."""

    technique: str
    solved: float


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
    # These two wait for `finished`. The first is `_counts` for each stratum of the weights.
    _strata: dict[int, Counter[Finding]] = field(default_factory=dict, repr=False, kw_only=True)
    _beyond: list[Beyond] | None = field(default=None, repr=False, kw_only=True)
    _asked: frozenset[str] = field(default=frozenset(), repr=False, kw_only=True)

    @property
    def weights(self) -> str | None:  # type: ignore[override]
        return self.stats.weights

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

    @property
    def overlap(self) -> dict[str, dict[str, float]] | None:
        """Return `[a][b]`: where the base stalls, the share of a's removals that b makes too.

        A technique that removes nothing there has no row.
        """
        shares = as_json(self.facts().select("overlap").by("name", "measure"), "share")
        return shares if "overlap" in self._asked else None

    @property
    def greedy(self) -> list[GreedyStep] | None:
        """Return the techniques in the order in which each, added to the base, solves the most."""
        steps = [GreedyStep(fact.name, fact.share) for fact in self.facts().select("greedy")]
        return steps if "greedy" in self._asked else None

    def finished(
        self, surveyor: Surveyor, weights: str | None, factors: Mapping[int, float] | None
    ) -> "Coverage":
        """Return the counts with what needs the whole sample: its weights, and the greedy order."""
        stats, counts = self.stats, self._counts.copy()
        if weights and factors is not None:
            stats, counts = stats.weighted(weights, factors), Counter(dict.fromkeys(counts, 0))
            for key, own in self._strata.items():
                counts.update(scaled(own, factors[key]))
        solved: Any = counts[BASE]
        order = greedy_order(surveyor, self._beyond, factors) if self._beyond else ()
        for step, (name, gain) in enumerate(order, 1):
            solved += gain if weights else round(gain)
            counts[Finding("greedy", name, "solved", step)] = solved
        groups = self.groups and {
            label: own.finished(surveyor, weights, factors) for label, own in self.groups.items()
        }
        return replace(self, stats=stats, _counts=counts, groups=groups, _strata={}, _beyond=None)

    def __iadd__(self, later: "Coverage") -> Self:
        """Add the counts of later puzzles."""
        self.stats += later.stats
        self.stuck += later.stuck
        self._counts.update(later._counts)
        self._asked |= later._asked
        for key, counts in later._strata.items():
            self._strata.setdefault(key, Counter()).update(counts)
        if later._beyond is not None:
            self._beyond = [*(self._beyond or ()), *later._beyond]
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
        valid, by_base = self.stats.valid_weight, self._counts[BASE]
        facts = Facts([Fact(BASE.kind, BASE.name, BASE.measure, by_base, valid)])
        for (kind, name, measure, links), puzzles in self._counts.items():
            if kind == "overlap":
                if removals := self._counts[Finding(kind, name, name)]:
                    sample = self._counts[Finding("stall", name, "positions")]
                    facts.append(Fact(kind, name, measure, puzzles, removals, sample=sample))
            elif kind != BASE.kind:
                facts.append(Fact(kind, name, measure, puzzles, valid, value=links))
            if kind in KINDS and measure == "alone":
                facts.append(Fact(kind, name, "gain", puzzles - by_base, valid, listed=False))
        efficiency = self.stats.efficiency()
        return Facts(with_sample(fact, efficiency) for fact in facts) if self.weights else facts

    def to_dict(self) -> dict[str, Any]:
        """Return what `fastchain coverage --json` prints."""
        facts = self.facts()
        (base,) = facts.select("base")
        loops = facts.select("loop").by("name", "value")
        whole: dict[str, Any] = {
            "format": FORMAT,
            "ladder": self.ladder,
            "base": self.base,
            "rows": self.rows,
            "valid": self.valid,
            **self.stats.weights_record(),
            "statuses": {status: self.statuses[status] for status in STATUSES},
            "base_solved": base.share,
            "techniques": _with_intervals(facts, "technique"),
            "loops": as_json(loops, "share"),
            "families": _with_intervals(facts, "family"),
            "intervals": {"base_solved": base.interval, "loops": as_json(loops, "interval")},
        }
        if "overlap" in self._asked:
            shared = facts.select("overlap").by("name", "measure")
            whole["overlap"] = as_json(shared, "share")
            whole["removals"] = {name: own[name].total for name, own in shared.items()}
            whole["intervals"]["overlap"] = as_json(shared, "interval")
        if "greedy" in self._asked:
            steps = facts.select("greedy")
            whole["greedy"] = [{"technique": step.name, "solved": step.share} for step in steps]
            whole["intervals"]["greedy"] = [step.interval for step in steps]
        if self.groups is not None:
            whole["groups"] = {label: group.to_dict() for label, group in self.groups.items()}
        return whole


def _with_intervals(facts: Facts, kind: str) -> dict[str, Any]:
    return {
        name: as_json(own, "share") | {"intervals": as_json(own, "interval")}
        for name, own in facts.select(kind, *_MEASURES).by("name", "measure").items()
    }
