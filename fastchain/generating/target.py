"""What a generated puzzle's grade must be, and how near a puzzle comes to it."""

import numpy as np

from fastchain.errors import FastchainError
from fastchain.grading.filters import Filter
from fastchain.grading.grader import Grader
from fastchain.grading.grades import Grades
from fastchain.scales.ladder import NO_LIMIT

_LONGEST_CHAIN = 20  # tenths that length may add to a rung's rating on the `se` ladder
_CONDITION = 15  # a condition that is not met counts as this many tenths of a rating


class Target:
    """A filter, with the range of ratings in which it can be met."""

    def __init__(self, grader: Grader, wanted: Filter) -> None:
        """Refuses a request that no rating on the ladder can meet."""
        ladder = grader.ladder
        self.grader, self.wanted = grader, wanted
        ratings = {rung.rating for rung in ladder.rungs}
        if not ladder.by_rounds and ratings:
            ratings = set(range(min(ratings), max(ratings) + _LONGEST_CHAIN))
        least, reason = wanted.least, f"a rating of {wanted.least / 10} or more"
        for numbers in wanted.used:
            techniques = [ladder.techniques[number] for number in numbers]
            cheapest = min(rung.rating for rung in ladder.rungs if rung.technique in techniques)
            if cheapest > least:
                least, reason = cheapest, f"{techniques[0].name}, rated {cheapest / 10} or more"
        allowed = [
            rating
            for rating in sorted(ratings)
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

    def distance(self, grades: Grades) -> np.ndarray:
        """0 for a puzzle that meets the request, and more the further it is from that."""
        results = grades._results
        distance = np.abs(results["rating"][:, None] - self._ratings).min(axis=1)
        for numbers in self.wanted.used:
            distance += _CONDITION * ~results["rounds"][:, numbers].any(axis=1)
        return distance + ~self.wanted.keep(grades) + 10 * _CONDITION * ~grades._solved
