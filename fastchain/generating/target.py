"""What a generated puzzle's grade must be, and how near a puzzle comes to it."""

import numpy as np

from fastchain.errors import FastchainError
from fastchain.grading.engine import Engine
from fastchain.grading.filters import Filter
from fastchain.grading.results import Results
from fastchain.scales.ladder import NO_LIMIT

_CONDITION = 15  # a condition that is not met counts as this many tenths of a rating


class Target:
    """A filter, with the range of ratings in which it can be met."""

    def __init__(self, engine: Engine, wanted: Filter) -> None:
        """Refuses a request that no rating on the ladder can meet."""
        ladder = engine.scale
        self.engine, self.wanted = engine, wanted
        least, reason = wanted.least, f"a rating of {wanted.least / 10} or more"
        for numbers in wanted.used:
            techniques = [ladder.techniques[number] for number in numbers]
            cheapest = min(rung.rating for rung in ladder.rungs if rung.technique in techniques)
            if cheapest > least:
                least, reason = cheapest, f"{techniques[0].name}, rated {cheapest / 10} or more"
        allowed = [
            rating
            for rating in sorted(ladder.possible_ratings)
            if rating <= ladder.limit
            and np.searchsorted(ladder.band_limits, rating) in wanted.bands
        ]
        if not allowed:
            limit = "" if ladder.limit == NO_LIMIT else f" up to {ladder.limit / 10}"
            raise FastchainError(f"impossible: no rung{limit} is in the bands asked for")
        if least > allowed[-1]:
            raise FastchainError(
                f"impossible: it asks for {reason}, but the ladder, the bands and the limit"
                f" allow at most {allowed[-1] / 10}"
            )
        self._ratings = np.array([rating for rating in allowed if rating >= least])

    def distance(self, results: Results) -> np.ndarray:
        """0 for a puzzle that meets the request, and more the further it is from that."""
        records = results.records
        distance = np.abs(records["rating"][:, None] - self._ratings).min(axis=1)
        for numbers in self.wanted.used:
            distance += _CONDITION * ~results.counts[:, numbers].any(axis=1)
        return distance + ~self.wanted.keep(results) + 10 * _CONDITION * ~results.solved
