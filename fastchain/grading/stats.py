"""`stats`: how often each technique is needed, and how the ratings are spread."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, Self

import numpy as np

from fastchain.finders.catalogue import Names
from fastchain.grading.engine import Engine
from fastchain.grading.results import Results
from fastchain.scales.ladder import BANDS, Ladder
from fastchain.scales.layouts import MALFORMED, STATUSES
from fastchain.scales.loading import LadderSource, load
from fastchain.sudoku.arrays import as_puzzles
from fastchain.sudoku.puzzles import Puzzles

FORMAT = 1
_BLOCK = 1 << 14


@dataclass
class TechniqueStats:
    """`puzzles` use it, and in `hardest` it is the hardest; both count valid puzzles only.

    `removed` counts the candidates that left the grid in its `rounds`, those that a placement
    clears included. `example` is the first puzzle where it is the hardest, or else is used.
    """

    puzzles: int = 0
    hardest: int = 0
    rounds: int = 0
    removed: int | None = 0
    example: str = ""

    def add(self, later: "TechniqueStats") -> None:
        if not self.example or (later.hardest and not self.hardest):
            self.example = later.example
        self.puzzles += later.puzzles
        self.hardest += later.hardest
        self.rounds += later.rounds
        unknown = self.removed is None or later.removed is None
        self.removed = None if unknown else (self.removed or 0) + (later.removed or 0)


@dataclass
class Stats:
    """Counts over a collection of puzzles.

    `loop_lengths[technique][links]` counts rounds by their shortest loop. It and `removed` are
    None when the counts come from a graded file, which does not hold them. `whole` says that the
    scale has only whole ratings.
    """

    ladder: dict[str, Any] | None
    statuses: Counter[str] = field(default_factory=Counter)
    techniques: dict[str, TechniqueStats] = field(default_factory=dict)
    ratings: Counter[float] = field(default_factory=Counter)
    bands: Counter[str] = field(default_factory=Counter)
    loop_lengths: dict[str, Counter[int]] | None = field(default_factory=dict)
    whole: bool = field(default=False, compare=False, repr=False)

    @property
    def rows(self) -> int:
        return self.statuses.total()

    @property
    def valid(self) -> int:
        """The puzzles with exactly one solution, whether or not the ladder solved them."""
        return sum(self.statuses[status] for status in STATUSES[:MALFORMED])

    def __iadd__(self, later: "Stats") -> Self:
        """Add the counts of later puzzles."""
        self.whole = all(part.whole for part in (self, later) if part.ratings)
        self.statuses += later.statuses
        self.ratings += later.ratings
        self.bands += later.bands
        for name, counts in later.techniques.items():
            self.techniques.setdefault(name, TechniqueStats()).add(counts)
        if self.loop_lengths is None or later.loop_lengths is None:
            self.loop_lengths = None
            return self
        for name, lengths in later.loop_lengths.items():
            self.loop_lengths.setdefault(name, Counter()).update(lengths)
        return self

    def to_dict(self) -> dict[str, Any]:
        """What `fastchain stats --json` prints."""
        lengths = self.loop_lengths
        return {
            "format": FORMAT,
            "ladder": self.ladder,
            "rows": self.rows,
            "valid": self.valid,
            "statuses": {status: self.statuses[status] for status in STATUSES},
            "techniques": {name: asdict(counts) for name, counts in self.techniques.items()},
            "ratings": {f"{rating:.1f}": n for rating, n in sorted(self.ratings.items())},
            "bands": {band: self.bands[band] for band in BANDS},
            "loop_lengths": lengths
            and {
                name: {str(links): n for links, n in sorted(lengths[name].items())}
                for name in self.techniques
                if name in lengths
            },
        }


def count_values(values: np.ndarray) -> Counter:
    distinct, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def count_named(numbers: np.ndarray, names: tuple[str, ...]) -> Counter[str]:
    return +Counter(dict(zip(names, np.bincount(numbers).tolist(), strict=False)))


def count_technique(rounds: np.ndarray, hardest: np.ndarray) -> tuple[TechniqueStats, int | None]:
    """One technique's counts, and the row of its example."""
    counts = TechniqueStats(
        int(np.count_nonzero(rounds)), int(np.count_nonzero(hardest)), int(rounds.sum()), None
    )
    return counts, int(
        (hardest if counts.hardest else rounds > 0).argmax()
    ) if counts.puzzles else None


def of_results(results: Results) -> Stats:
    """The counts of one graded block."""
    records, names, solved = results.records, results.scale.names, results.solved
    stats = Stats(results.scale.describe(), count_named(records["status"], STATUSES))
    stats.ratings = count_values(results.score("rating")[solved])
    stats.whole = results.scale.scores["rating"].whole
    stats.bands = count_named(results.band_numbers[solved], BANDS)
    rounds, hardest = results.counts.T.copy(), results.hardest_numbers
    removed = records["removed"][:, : len(names)].sum(axis=0).tolist()
    for number, name in enumerate(names):
        counts, row = count_technique(rounds[number], hardest == number)
        counts.removed = removed[number]
        if row is not None:
            (counts.example,) = results.puzzles.take(np.array([row])).texts()
        stats.techniques[name] = counts
    if results.lengths is not None:
        stats.loop_lengths = {
            name: +Counter(dict(enumerate(lengths.tolist())))
            for name, lengths in zip(names, results.lengths, strict=False)
            if lengths.any()
        }
    return stats


def total_of(parts: Iterable[Stats]) -> Stats:
    """The sum of some counts. It names their ladder only if they all had the same."""
    total = Stats(None)
    for index, part in enumerate(parts):
        total.ladder = part.ladder if index == 0 or part.ladder == total.ladder else None
        total += part
    return total


def of_nothing(ladder: Ladder) -> Stats:
    """The counts of no puzzles, with a line for every technique."""
    return Stats(ladder.describe(), techniques={name: TechniqueStats() for name in ladder.names})


def count_block(engine: Engine, puzzles: Puzzles) -> tuple[Stats, dict[int, str]]:
    """Grade and count a block; also say what is wrong with each faulty row."""
    results = engine.grade(puzzles, lengths=True)
    return of_results(results), results.faults()


def in_blocks(puzzles: Any, candidates: Any = None) -> Iterable[Puzzles]:
    """What `grade` accepts, in pieces, so that an iterator of any length fits in memory."""
    if candidates is None and isinstance(puzzles, Iterator):
        return map(as_puzzles, iter(lambda: list(islice(puzzles, _BLOCK)), []))
    whole = as_puzzles(puzzles, candidates)
    starts = range(0, len(whole), _BLOCK)
    return (whole.take(np.arange(start, min(start + _BLOCK, len(whole)))) for start in starts)


def stats(
    puzzles: Any = None,
    ladder: LadderSource = "standard",
    only: Names | None = None,
    without: Names | None = None,
    max_links: int | None = None,
    max_rating: float | None = None,
    threads: int | None = None,
    *,
    candidates: Any = None,
) -> Stats:
    """Grade puzzles, given as for `grade`, and count techniques, ratings and loop lengths."""
    blocks = ((block, None) for block in in_blocks(puzzles, candidates))
    engine = Engine(load(ladder).narrowed(only, without, max_links, max_rating), threads)
    total = of_nothing(engine.scale)
    for results, _ in engine.stream(blocks, lengths=True):
        total += of_results(results)
    return total
