"""Counts the results of grading, block by block."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fastchain.analysis.comparable import check_one_scale
from fastchain.analysis.facts import count_pairs, count_values
from fastchain.analysis.groups import Labels, group_rows
from fastchain.analysis.stats import Stats, TechniqueStats
from fastchain.analysis.weights import Weights, by_stratum, of_rows
from fastchain.engine.engine import Engine
from fastchain.engine.results import Results, count_named
from fastchain.engine.tasks import Task, then
from fastchain.scales.layouts import STATUSES
from fastchain.sudoku.puzzles import Puzzles, from_texts


def count_grades(
    stats: Stats,
    ratings: np.ndarray,
    bands: np.ndarray,
    names: Sequence[str],
    weights: np.ndarray | None,
) -> None:
    """Fill in the ratings and bands of some solved puzzles. `bands` are indices into `names`."""
    stats.ratings = count_values(ratings, weights)
    for number, puzzles in count_values(bands, weights).items():
        stats.bands[names[number]], own = puzzles, bands == number
        for rating, alike in count_values(ratings[own], of_rows(weights, own)).items():
            stats.rated[names[number], rating] = alike


def _total(counts: np.ndarray, weights: np.ndarray | None) -> Any:
    """Return the sum of some counts over their rows, as Python's numbers."""
    return (counts.sum(axis=0) if weights is None else weights @ counts).tolist()


def count_techniques(
    stats: Stats,
    families: dict[str, str | None],
    rounds: np.ndarray,
    hardest: np.ndarray,
    removed: Sequence[float] | None,
    text_of: Callable[[int], str],
    weights: np.ndarray | None,
) -> None:
    """Fill in techniques and families. The techniques are numbered as the keys of `families`.

    `rounds` is [technique][row], and `hardest` has a number or -1 for each row.
    """

    def counted(numbers: list[int]) -> TechniqueStats:
        own, tops = rounds[numbers].sum(axis=0), (hardest == np.c_[numbers]).any(axis=0)
        puzzles, topped = _total(own > 0, weights), _total(tops, weights)
        example = text_of(int((tops if topped else own > 0).argmax())) if puzzles else ""
        gone = None if removed is None else sum(removed[number] for number in numbers)
        return TechniqueStats(puzzles, topped, _total(own, weights), gone, example)

    members: dict[str, list[int]] = {}
    for number, (name, family) in enumerate(families.items()):
        stats.techniques[name] = counted([number])
        if family:
            members.setdefault(family, []).append(number)
    stats.families = {family: counted(numbers) for family, numbers in members.items()}


def _loop_lengths(results: Results, weights: np.ndarray | None) -> dict[str, Counter[int]]:
    scale, lengths = results.scale, dict[str, Counter[int]]()
    if results.lengths is not None:
        for name, tally in zip(scale.names, results.lengths, strict=False):
            if tally.any():
                lengths[name] = +Counter(dict(enumerate(tally.tolist())))
    elif results.log:
        rounds = results.log.round_starts()
        loops = rounds[rounds["length"] > 0]
        keys = 256 * loops["rung"].astype(int) + loops["length"]
        for key, count in count_values(keys, of_rows(weights, loops["row"])).items():
            name = scale.rungs[key // 256].technique.name
            lengths.setdefault(name, Counter())[key % 256] += count
    return lengths


def _counted(results: Results, weights: np.ndarray | None) -> Stats:
    records, scale, solved = results.records, results.scale, results.solved
    stats, ratings = Stats(scale.describe()), results.score("rating")
    stats.statuses = count_named(records["status"], STATUSES, weights)
    if weights is not None:
        stats.squares = count_named(records["status"], STATUSES, weights**2)
    stats.whole, bands = scale.scores["rating"].whole, results.band_numbers[solved]
    count_grades(stats, ratings[solved], bands, scale.bands.names, of_rows(weights, solved))
    count_techniques(
        stats,
        {technique.name: technique.family for technique in scale.techniques},
        results.counts.T.copy(),
        results.hardest_numbers,
        _total(records["removed"][:, : len(scale.names)], weights),
        lambda row: results.puzzles.take(np.array([row])).texts()[0],
        weights,
    )
    stats.loop_lengths, valid = _loop_lengths(results, weights), ~results.faulty
    for name, others in results.also.items():
        stats.also[name] = count_pairs(ratings[valid], others[valid], of_rows(weights, valid))
    return stats


def of_results(results: Results, labels: Labels = None, weights: Weights = None) -> Stats:
    """Count one graded block. Groups and strata have loop lengths only if it has a log."""
    stats = _counted(results, None)
    if weights is not None:
        strata = by_stratum(weights, results.puzzles.givens, ~results.faulty)
        stats.strata = {key: _counted(results.take(rows), own) for key, rows, own in strata}
    if labels is not None:
        stats.groups = {
            label: of_results(results.take(rows), None, of_rows(weights, rows))
            for label, rows in group_rows(labels, results).items()
        }
    return stats


def total_of(parts: Iterable[tuple[str, Stats]]) -> Stats:
    """Add up the counts of some named inputs. Raise FastchainError if their scales differ.

    The sum names a ladder only if all that have rows name the same.
    """
    check_one_scale(parts := list(parts))
    counted = [stats for _, stats in parts if stats.rows] or [stats for _, stats in parts]
    total = Stats(counted[0].ladder if counted else None)
    for stats in counted:
        total.ladder = total.ladder if stats.ladder == total.ladder else None
        total += stats
    return total


class Counted(NamedTuple):
    """A block's counts, and what is wrong with each of its faulty rows."""

    stats: Stats
    faults: dict[int, str]


def count_task(engine: Engine, block: tuple[Puzzles, Labels, Weights]) -> Task[Counted]:
    """Return the task of grading and counting a block. Labels and weights need an engine's log."""
    puzzles, labels, weights = block
    job = engine.job(puzzles, lengths=True)
    return then(
        job, lambda results: Counted(of_results(results, labels, weights), results.faults())
    )


def of_no_puzzles(engine: Engine, is_grouped: bool) -> Stats:
    """Return counts of zero, with an entry for every technique of the ladder."""
    return of_results(engine.grade(from_texts([]), lengths=True), [] if is_grouped else None)
