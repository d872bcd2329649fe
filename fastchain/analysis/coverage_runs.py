"""Asks of each puzzle every question that `coverage` counts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fastchain.analysis.path_reuse import Guide, Variant
from fastchain.analysis.variants import stronger_than, with_rungs
from fastchain.engine.engine import Engine
from fastchain.engine.ordered_map import run_tasks
from fastchain.engine.results import Results
from fastchain.finders.catalogue import Names
from fastchain.scales.ladder import Rung
from fastchain.scales.scale import Scale
from fastchain.sudoku.puzzles import Puzzles

_SHORTEST, _FINEST = 4, 48  # curves have a point for each length between these, and the bound
_MOST_CLUSTERS = 12  # on the curve of Multi-Colors, which is as far as 24 links reach
_LOOP_FAMILIES = ("x-cycle", "nice-loop")
_ABOVE_ALL = 1000  # a rating, in tenths, that no ladder file can give

Members = frozenset[str]  # the names of some techniques


class Finding(NamedTuple):
    """What may hold of a puzzle. `kind` is base, technique, family, or loop, which has `links`.

    Counts that are no masks have the kinds overlap, stall and greedy.
    """

    kind: str
    name: str
    measure: str
    links: int | None = None


BASE = Finding("base", "", "solved")


def _in_order(scale: Scale, kind: str) -> dict[str, Members]:
    """Return each technique or family with its members.

    A technique stands at its last rung, and a family at its first. At its last, `subsets` would
    follow `wings` for the sake of quads, and wings would be credited with the gain of naked pairs.
    """
    groups: dict[str, Members] = {}
    for technique in (rung.technique for rung in scale.rungs):
        if kind == "family":
            groups[technique.family] = groups.get(technique.family, frozenset()) | {technique.name}
        else:
            groups.pop(technique.name, None)
            groups[technique.name] = frozenset([technique.name])
    return groups


class Surveyor:
    """Grades a block on the ladder and on the base, and then follows those paths with variants."""

    def __init__(self, whole: Scale, scale: Scale, base: Names, threads: int | None) -> None:
        """The base comes from the `whole` ladder, so that `only` does not thin it out."""
        scale.check_option("coverage")
        options: Any = scale.options | {"only": base}
        self.scale, self.base, self.whole = scale, whole.narrowed(**options), whole
        self.engine = Engine(scale, threads, logged=True)
        self._base_engine = Engine(replace(self.base, own_bands=None), logged=True)
        self._asked: dict[Finding, Members] = {}
        for kind in ("technique", "family"):
            so_far: Members = frozenset()
            for name, members in _in_order(scale, kind).items():
                so_far |= members
                self._asked[Finding(kind, name, "cumulative")] = so_far
                self._asked[Finding(kind, name, "alone")] = self.beyond_base(members)
                self._asked[Finding(kind, name, "used")] = members
                self._asked[Finding(kind, name, "needed")] = members
        self._only = {kept: self._keeping(kept) for kept in self._sets("cumulative")}
        self._without = {
            gone: self._keeping({*scale.names} - gone) for gone in self._sets("needed")
        }
        self._curves = dict(self._loops())
        added = filter(None, [*self._sets("alone"), *self._curves.values()])
        self._alone = {members: self.adding(self.rungs_of(members), self.base) for members in added}
        self._by_length = {members: self._lengthening(members) for members in self._curves.values()}
        self._weaker: dict[Members, list[Members]] = {members: [] for members in self._alone}
        self._find_weaker()

    def _find_weaker(self) -> None:
        """List for each addition the faster ones on whose solved rows it need not be tried."""
        narrowed = replace(self.whole, limit=self.scale.limit)
        for name, stronger in reversed(list(stronger_than(narrowed, self.base).items())):
            weak = frozenset([name])
            spared = [
                members for members in self._alone if members & {*stronger} and members != weak
            ]
            if spared and weak not in self._alone and name not in (*stronger, *self.base.names):
                rungs = [rung for rung in self.whole.rungs if rung.technique.name == name]
                self._alone[weak], self._weaker[weak] = self.adding(rungs, self.base), []
            for members in spared if weak in self._alone else ():
                self._weaker[members].append(weak)

    def _sets(self, measure: str) -> Iterable[Members]:
        return dict.fromkeys(s for asked, s in self._asked.items() if asked.measure == measure)

    def rungs_of(self, names: Members) -> list[Rung]:
        rungs, limit = self.scale.rungs, self.scale.limit
        return [rung for rung in rungs if rung.technique.name in names and rung.rating <= limit]

    def beyond_base(self, names: Members) -> Members:
        return frozenset(rung.technique.name for rung in self.rungs_of(names - {*self.base.names}))

    def _keeping(self, names: Members | set[str]) -> Variant:
        rungs = tuple(rung for rung in self.scale.rungs if rung.technique.name in names)
        return Variant(replace(self.scale, rungs=rungs), self.scale)

    def adding(self, rungs: list[Rung], base: Scale) -> Variant:
        """Return a base with some more rungs, as a variant that follows the base's paths."""
        if all(rung.technique.unit == "links" for rung in rungs):
            # Whether loops solve does not depend on their order, so the longest go at once.
            longest = {rung.technique: rung.bound for rung in sorted(rungs, key=lambda r: r.bound)}
            rungs = [Rung(technique, _ABOVE_ALL, links) for technique, links in longest.items()]
        return Variant(with_rungs(base, rungs, self.whole), base)

    def _loops(self) -> Iterator[tuple[str, Members]]:
        """Yield the techniques and families that get a curve."""
        loops = [each for each in self.scale.techniques if each.unit in ("links", "clusters")]
        groups = {technique.name: [technique] for technique in loops}
        groups |= {family: [t for t in loops if t.family == family] for family in _LOOP_FAMILIES}
        for name, techniques in groups.items():
            if members := self.beyond_base(frozenset(each.name for each in techniques)):
                yield name, members

    def _is_by_clusters(self, members: Members) -> bool:
        return self.rungs_of(members)[0].technique.unit == "clusters"

    def _bounds(self, members: Members) -> list[int]:
        most = max(rung.bound for rung in self.rungs_of(members))
        if self._is_by_clusters(members):
            return sorted({*range(2, _MOST_CLUSTERS + 1), most})
        return [*range(_SHORTEST, min(most, _FINEST)), most]

    def _lengthening(self, members: Members) -> Variant:
        """Return the base with a rung for each length, whose rating tells which was needed."""
        techniques = [each for each in self.scale.techniques if each.name in members]
        rungs = [Rung(t, _ABOVE_ALL + n, n) for n in self._bounds(members) for t in techniques]
        return Variant(with_rungs(self.base, rungs, self.whole), self.base)

    def _ask(
        self, guide: Guide, variants: dict[Members, Variant], among: dict[Members, np.ndarray]
    ) -> dict[Members, np.ndarray]:
        questions = (guide.ask(variants[members], rows) for members, rows in among.items())
        return dict(zip(among, run_tasks(questions, self.engine.threads), strict=True))

    def _solved_alone(self, guide: Guide, beyond: np.ndarray) -> dict[Members, np.ndarray]:
        """Return the rows beyond the base that each addition solves. Weaker ones go first."""
        solved: dict[Members, np.ndarray] = {}
        while in_doubt := {
            members: np.all([beyond, *(~solved[weak] for weak in weaker)], axis=0)
            for members, weaker in self._weaker.items()
            if members not in solved and solved.keys() >= {*weaker}
        }:
            for members, ratings in self._ask(guide, self._alone, in_doubt).items():
                solved[members] = beyond & (~in_doubt[members] | (ratings >= 0))
        return solved

    def survey(self, puzzles: Puzzles) -> tuple[Results, Results, dict[Finding, np.ndarray]]:
        """Return the ladder's results, the base's, and a mask of the rows for each finding."""
        first = [self.engine.job(puzzles, lengths=True), self._base_engine.job(puzzles)]
        results, based = run_tasks(first, self.engine.threads)
        valid, solved, by_base = ~results.faulty, results.solved, based.solved
        from_base = Guide(based)
        alone = self._solved_alone(from_base, valid & ~by_base)
        # The curve of clusters goes past the ladder's own bound, so it may solve further rows.
        solvable = {
            members: valid & ~by_base if self._is_by_clusters(members) else alone[members]
            for members in self._by_length
        }
        lengths = self._ask(from_base, self._by_length, solvable)
        only = self._ask(Guide(results), self._only, dict.fromkeys(self._only, valid))
        capped = Guide(results, capped=True)
        without = self._ask(capped, self._without, dict.fromkeys(self._without, solved))
        used = dict(zip(self.scale.names, results.counts.T > 0, strict=True))
        found = {BASE: by_base}
        for finding, members in self._asked.items():
            match finding.measure:
                case "cumulative":
                    found[finding] = only[members] >= 0
                case "alone":
                    found[finding] = by_base | alone.get(members, False)
                case "used":
                    found[finding] = np.any([used[name] for name in members], axis=0)
                case "needed":
                    found[finding] = solved & (without[members] < 0)
        for name, members in self._curves.items():
            for links in self._bounds(members):
                within = (lengths[members] >= 0) & (lengths[members] <= _ABOVE_ALL + links)
                found[Finding("loop", name, "alone", links)] = by_base | within
        return results, based, found
