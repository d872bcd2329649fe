"""The result of `stats`: how often each technique is used, and how the ratings are spread."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from fastchain.analysis.facts import (
    KINDS,
    Fact,
    Facts,
    Pairs,
    Tabled,
    as_json,
    rising,
    spearman,
    with_sample,
)
from fastchain.analysis.groups import in_order
from fastchain.analysis.weights import factors_of, scaled
from fastchain.scales.bands import BANDS
from fastchain.scales.layouts import MALFORMED, STATUSES

FORMAT = 1
_VALID = STATUSES[:MALFORMED]


@dataclass
class TechniqueStats:
    """The use of one technique or family on the valid puzzles.

    `puzzles` counts those that use it, and `hardest` those where it is the hardest. `removed`
    counts the candidates that left the grid in its `rounds`, including those that a placement
    clears. `example` is the first puzzle where it is the hardest, or else where it is used.
    """

    puzzles: float = 0
    hardest: float = 0
    rounds: float = 0
    removed: float | None = 0
    example: str = ""

    def scaled(self, factor: float) -> "TechniqueStats":
        counts = (self.puzzles * factor, self.hardest * factor, self.rounds * factor)
        return TechniqueStats(*counts, self.removed and self.removed * factor, self.example)

    def add(self, later: "TechniqueStats") -> None:
        if not self.example or (later.hardest and not self.hardest):
            self.example = later.example
        self.puzzles += later.puzzles
        self.hardest += later.hardest
        self.rounds += later.rounds
        unknown = self.removed is None or later.removed is None
        self.removed = None if unknown else (self.removed or 0) + (later.removed or 0)


@dataclass
class Stats(Tabled):
    """Counts over a collection of puzzles.

    `loop_lengths[technique][links]` counts rounds by their shortest loop. It and `removed` are
    None when the counts come from a graded file, which does not hold them. `whole` says that the
    scale has only whole ratings. `also[ladder][rating, its rating]` counts valid puzzles, with
    None for no rating. `groups` has the same counts for each group, if they were asked for.

    Counts are whole numbers unless they have `weights`. Then each is a sum of weights, which are
    scaled so that the valid puzzles of the whole collection add up to their number.
    """

    ladder: dict[str, Any] | None
    statuses: Counter[str] = field(default_factory=Counter)
    techniques: dict[str, TechniqueStats] = field(default_factory=dict)
    ratings: Counter[float] = field(default_factory=Counter)
    bands: Counter[str] = field(default_factory=Counter)
    loop_lengths: dict[str, Counter[int]] | None = field(default_factory=dict)
    whole: bool = field(default=False, compare=False, repr=False)
    families: dict[str, TechniqueStats] = field(default_factory=dict, repr=False)
    also: dict[str, Pairs] = field(default_factory=dict, repr=False)
    groups: "dict[str, Stats] | None" = field(default=None, repr=False)
    rated: Counter[tuple[str, float]] = field(default_factory=Counter, repr=False)  # [band, rating]
    # A graded file keeps a puzzle for some ratings and bands, by which its scale is recognised.
    samples: dict[tuple[float, str], str] = field(default_factory=dict, compare=False, repr=False)

    weights: str | None = field(default=None, repr=False)
    squares: Counter[str] = field(default_factory=Counter, repr=False)  # of the weights, by status
    strata: "dict[int, Stats]" = field(default_factory=dict, repr=False)  # until `weighted`

    @property
    def rows(self) -> int:
        return round(self.statuses.total())

    @property
    def valid_weight(self) -> float:
        return sum(self.statuses[status] for status in _VALID)

    @property
    def valid(self) -> int:
        """Count the puzzles with exactly one solution, whether or not the ladder solved them."""
        return round(self.valid_weight)

    def efficiency(self, statuses: Sequence[str] = _VALID) -> float:
        """Return the effective size of the sample, by Kish's formula, for each unit of weight."""
        squares = sum(self.squares[status] for status in statuses)
        return sum(self.statuses[status] for status in statuses) / squares if squares else 1

    @property
    def effective(self) -> float:
        """Return how many puzzles without weights would be as good a sample as the valid ones."""
        return self.valid_weight * self.efficiency()

    def factors(self) -> dict[int, float]:
        """Return the factor of each stratum. Raise FastchainError if there are none to be had."""
        return factors_of({key: own.valid_weight for key, own in self.strata.items()}, self.valid)

    def _scaled(self, factor: float) -> "Stats":
        counts = ("statuses", "ratings", "bands", "rated")
        changes: dict[str, Any] = {name: scaled(getattr(self, name), factor) for name in counts}
        for name in ("techniques", "families"):
            changes[name] = {key: own.scaled(factor) for key, own in getattr(self, name).items()}
        for name in ("loop_lengths", "also"):
            if (tables := getattr(self, name)) is not None:
                changes[name] = {key: scaled(own, factor) for key, own in tables.items()}
        squares = scaled(self.squares, factor**2)
        return replace(self, **changes, squares=squares, strata={}, groups=None)

    def weighted(self, name: str, factors: Mapping[int, float]) -> "Stats":
        """Return the sum of the strata, each times its factor. Faulty rows count 1 each."""
        total = self._scaled(0)
        for key, stratum in self.strata.items():
            total += stratum._scaled(factors[key])  # noqa: SLF001
        weights: Any = {status: round(weight, 9) for status, weight in total.statuses.items()}
        total.statuses = Counter(
            weights | {s: n for s, n in self.statuses.items() if s not in _VALID}
        )
        total.weights, total.whole = name, self.whole
        if self.groups is not None:
            total.groups = {key: own.weighted(name, factors) for key, own in self.groups.items()}
        return total

    @property
    def band_names(self) -> tuple[str, ...]:
        """Return the bands, easiest first.

        A graded file of text does not record a user's own, so those are ordered by mean rating.
        """
        if self.ladder:
            return tuple(self.ladder.get("bands", BANDS))
        if self.bands.keys() <= {*BANDS}:
            return BANDS
        means = dict.fromkeys(sorted(self.bands), 0.0)
        for (band, rating), puzzles in sorted(self.rated.items()):
            means[band] += rating * (puzzles / self.bands[band])
        return tuple(sorted(means, key=means.__getitem__))

    @property
    def correlations(self) -> dict[str, float | None]:
        """Return Spearman's correlation with each ladder of `also`, over the puzzles both solve."""
        return {name: spearman(pairs) for name, pairs in self.also.items()}

    def __iadd__(self, later: "Stats") -> Self:
        """Add the counts of later puzzles."""
        self.whole = all(part.whole for part in (self, later) if part.ratings)
        self.samples = later.samples | self.samples
        self.statuses += later.statuses
        self.squares += later.squares
        for key, stratum in later.strata.items():
            self.strata.setdefault(key, Stats(stratum.ladder))
            self.strata[key] += stratum
        self.ratings += later.ratings
        self.bands += later.bands
        self.rated += later.rated
        for own, added in ((self.techniques, later.techniques), (self.families, later.families)):
            for name, counts in added.items():
                own.setdefault(name, TechniqueStats()).add(counts)
        for name, pairs in later.also.items():
            self.also.setdefault(name, Counter()).update(pairs)
        if later.groups is not None:
            groups = self.groups or {}
            for label, group in later.groups.items():
                total = groups.setdefault(label, Stats(group.ladder))
                total.ladder = total.ladder if total.ladder == group.ladder else None
                total += group
            self.groups = in_order(groups, self.band_names)
        if self.loop_lengths is None or later.loop_lengths is None:
            self.loop_lengths = None
            return self
        for name, lengths in later.loop_lengths.items():
            self.loop_lengths.setdefault(name, Counter()).update(lengths)
        return self

    def _of_kind(self, kind: str) -> dict[str, TechniqueStats]:
        return self.families if kind == "family" else self.techniques

    def facts(self) -> Facts:
        rows, valid, solved = self.statuses.total(), self.valid_weight, self.statuses["solved"]
        facts = Facts(Fact("status", name, "rows", self.statuses[name], rows) for name in STATUSES)
        add = facts.append
        for kind in KINDS:
            for name, counts in self._of_kind(kind).items():
                add(Fact(kind, name, "puzzles", counts.puzzles, valid))
                add(Fact(kind, name, "hardest", counts.hardest, valid))
                add(Fact(kind, name, "rounds", counts.rounds))
                add(Fact(kind, name, "removed", counts.removed))
        # Ratings and bands are shares of the solved puzzles, but in charts of the valid ones.
        for rating, puzzles in sorted(self.ratings.items()):
            add(Fact("rating", "", "puzzles", puzzles, solved, rating))
            add(Fact("rating", "", "charted", puzzles, valid, rating, listed=False))
        for band in self.band_names:
            add(Fact("band", band, "puzzles", self.bands[band], solved))
            add(Fact("band", band, "charted", self.bands[band], valid, listed=False))
        for (band, rating), puzzles in sorted(self.rated.items()):
            add(Fact("band", band, "by-rating", puzzles, valid, rating, listed=False))
        facts += self._loop_facts(self.loop_lengths or {})
        for name, pairs in self.also.items():
            rated = sum(puzzles for pair, puzzles in pairs.items() if None not in pair)
            add(Fact("also", name, "rated", rated, listed=False))
            add(Fact("also", name, "spearman", None, value=spearman(pairs)))
            for own, other, puzzles in rising(pairs):
                add(Fact("also", name, "puzzles", puzzles, valid, own, other))
        if not self.weights:
            return facts
        of_valid, of_solved = self.efficiency(), self.efficiency(["solved"])
        return Facts(with_sample(f, of_solved if f.total == solved else of_valid) for f in facts)

    def weights_record(self) -> dict[str, Any]:
        """Return what JSON says of the weights, if there are any."""
        return (
            {"weights": {"by": self.weights, "effective": self.effective}} if self.weights else {}
        )

    def _loop_facts(self, lengths: dict[str, Counter[int]]) -> Iterator[Fact]:
        """Yield the rounds of each length: for each loop technique, and then for all together."""
        users = {name: own.puzzles for name, own in self.techniques.items() if name in lengths}
        for name, sample in users.items():
            total = lengths[name].total()
            for links, rounds in sorted(lengths[name].items()):
                yield Fact("loop", name, "rounds", rounds, total, value=links, sample=sample)
        together = sum(lengths.values(), Counter[int]())
        total = together.total()
        sample = max(users.values(), default=0)  # at least this many puzzles have some loop
        for links, rounds in sorted(together.items()):
            yield Fact("any-loop", "", "rounds", rounds, total, None, links, sample, listed=False)

    def _with_examples(self, facts: Facts, kind: str) -> dict[str, Any]:
        counts = as_json(facts.select(kind).by("name", "measure"), "hits")
        for name, own in self._of_kind(kind).items():
            counts[name]["example"] = own.example
        return counts

    def to_dict(self) -> dict[str, Any]:
        """Return what `fastchain stats --json` prints."""
        facts = self.facts()
        shares = {
            "techniques": facts.select("technique", "puzzles", "hardest").by("name", "measure"),
            "families": facts.select("family", "puzzles", "hardest").by("name", "measure"),
            "ratings": facts.select("rating", "puzzles").by("rating"),
            "bands": facts.select("band", "puzzles").by("name"),
            "loop_lengths": facts.select("loop").by("name", "value"),
        }
        whole: dict[str, Any] = {
            "format": FORMAT,
            "ladder": self.ladder,
            "rows": self.rows,
            "valid": self.valid,
            **self.weights_record(),
            "statuses": as_json(facts.select("status").by("name"), "hits"),
            "techniques": self._with_examples(facts, "technique"),
            "ratings": as_json(shares["ratings"], "hits"),
            "bands": as_json(shares["bands"], "hits"),
            "loop_lengths": as_json(shares["loop_lengths"], "hits"),
            "families": self._with_examples(facts, "family"),
            "intervals": as_json(shares, "interval"),
        }
        if self.loop_lengths is None:
            whole["loop_lengths"] = whole["intervals"]["loop_lengths"] = None
        tables = facts.select("also", "puzzles").by("name", "rating", "value")
        for name, own in facts.select("also", "rated", "spearman").by("name", "measure").items():
            whole.setdefault("also", {})[name] = {
                "rated": own["rated"].hits,
                "spearman": own["spearman"].value,
                "table": as_json(tables.get(name, {}), "hits"),
            }
        if self.groups is not None:
            whole["groups"] = {label: group.to_dict() for label, group in self.groups.items()}
        return whole
