"""Counts the results of grading, block by block."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fastchain.analysis.comparable import check_one_scale
from fastchain.analysis.facts import count_pairs
from fastchain.analysis.groups import Labels, group_rows
from fastchain.analysis.stats import Stats, TechniqueStats
from fastchain.engine.engine import Engine
from fastchain.engine.results import Results, count_named
from fastchain.engine.tasks import Task, then
from fastchain.scales.layouts import STATUSES
from fastchain.sudoku.puzzles import Puzzles, from_texts


def count_values(values: np.ndarray) -> Counter:
    distinct, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def count_grades(
    stats: Stats, ratings: np.ndarray, bands: np.ndarray, names: Sequence[str]
) -> None:
    """Fill in the ratings and bands of some solved puzzles. `bands` are indices into `names`."""
    stats.ratings = count_values(ratings)
    for number, puzzles in count_values(bands).items():
        stats.bands[names[number]] = puzzles
        for rating, alike in count_values(ratings[bands == number]).items():
            stats.rated[names[number], rating] = alike


def count_techniques(
    stats: Stats,
    families: dict[str, str | None],
    rounds: np.ndarray,
    hardest: np.ndarray,
    removed: Sequence[int] | None,
    text_of: Callable[[int], str],
) -> None:
    """Fill in techniques and families. The techniques are numbered as the keys of `families`.

    `rounds` is [technique][row], and `hardest` has a number or -1 for each row.
    """

    def counted(numbers: list[int]) -> TechniqueStats:
        own, tops = rounds[numbers].sum(axis=0), (hardest == np.c_[numbers]).any(axis=0)
        puzzles, topped = int(np.count_nonzero(own)), int(np.count_nonzero(tops))
        example = text_of(int((tops if topped else own > 0).argmax())) if puzzles else ""
        gone = None if removed is None else sum(removed[number] for number in numbers)
        return TechniqueStats(puzzles, topped, int(own.sum()), gone, example)

    members: dict[str, list[int]] = {}
    for number, (name, family) in enumerate(families.items()):
        stats.techniques[name] = counted([number])
        if family:
            members.setdefault(family, []).append(number)
    stats.families = {family: counted(numbers) for family, numbers in members.items()}


def _loop_lengths(results: Results) -> dict[str, Counter[int]]:
    scale, lengths = results.scale, dict[str, Counter[int]]()
    if results.lengths is not None:
        for name, tally in zip(scale.names, results.lengths, strict=False):
            if tally.any():
                lengths[name] = +Counter(dict(enumerate(tally.tolist())))
    elif results.log:
        rounds = results.log.round_starts()
        loops = rounds[rounds["length"] > 0]
        for key, count in count_values(256 * loops["rung"].astype(int) + loops["length"]).items():
            name = scale.rungs[key // 256].technique.name
            lengths.setdefault(name, Counter())[key % 256] += count
    return lengths


def of_results(results: Results, labels: Labels = None) -> Stats:
    """Count one graded block. Groups have loop lengths only if it has a log."""
    records, scale, solved = results.records, results.scale, results.solved
    stats, ratings = (
        Stats(scale.describe(), count_named(records["status"], STATUSES)),
        results.score("rating"),
    )
    stats.whole = scale.scores["rating"].whole
    count_grades(stats, ratings[solved], results.band_numbers[solved], scale.bands.names)
    count_techniques(
        stats,
        {technique.name: technique.family for technique in scale.techniques},
        results.counts.T.copy(),
        results.hardest_numbers,
        records["removed"][:, : len(scale.names)].sum(axis=0).tolist(),
        lambda row: results.puzzles.take(np.array([row])).texts()[0],
    )
    stats.loop_lengths, valid = _loop_lengths(results), ~results.faulty
    stats.also = {name: count_pairs(ratings[valid], o[valid]) for name, o in results.also.items()}
    if labels is not None:
        groups = group_rows(labels, results).items()
        stats.groups = {label: of_results(results.take(rows)) for label, rows in groups}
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


def count_task(engine: Engine, block: tuple[Puzzles, Labels]) -> Task[Counted]:
    """Return the task of grading and counting a block. With labels, the engine must keep a log."""
    puzzles, labels = block
    job = engine.job(puzzles, lengths=True)
    return then(job, lambda results: Counted(of_results(results, labels), results.faults()))


def of_no_puzzles(engine: Engine) -> Stats:
    """Return counts of zero, with an entry for every technique of the ladder."""
    return of_results(engine.grade(from_texts([]), lengths=True), [] if engine.logged else None)
