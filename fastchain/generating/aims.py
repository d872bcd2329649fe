"""What a search is after: any rating that the request allows, or equal numbers of each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from fastchain.generating.elite import Elite

# A rating is too rare once each of its puzzles has cost more tries than this, and also more than
# so many times what those of the commonest rating have. It starts with the credit of a few.
_ALLOWANCE, _TIMES, _CREDIT = 6000, 8, 2


@dataclass(eq=False)
class Aim:
    """Some ratings in tenths, and the state of the search for them."""

    ratings: np.ndarray
    elite: Elite = field(default_factory=Elite)
    found: int = 0
    fresh_hits: int = 0
    spent: int = 0  # tries
    idle: int = 0  # those since the last find

    @property
    def least(self) -> int:
        return int(self.ratings[0])

    def gaps(self, ratings: np.ndarray) -> np.ndarray:
        return np.abs(ratings[:, None] - self.ratings).min(axis=1)


class Aims:
    """They take turns: none gets another puzzle until all the `live` ones have as many."""

    def __init__(self, ratings: np.ndarray, spread: bool) -> None:
        self.live = [*map(Aim, ratings[:, None] if spread else [ratings])]
        self._all = self.live

    @property
    def due(self) -> list[Aim]:
        least = min(aim.found for aim in self.live)
        return [aim for aim in self.live if aim.found == least]

    def deal(self, hits: dict[Aim, np.ndarray], families: np.ndarray) -> list[int]:
        """Choose among the rows that meet each aim, and take no two of one family."""
        queues = {aim: iter(rows.tolist()) for aim, rows in hits.items()}
        family, chosen, turns = families.tolist(), dict[int, int](), self.due
        while turns:
            waiting = len(chosen) + len(turns)
            for aim in reversed(turns):  # a family goes to the highest rating that it has reached
                for row in queues[aim]:
                    if family[row] not in chosen:
                        chosen[family[row]], aim.found, aim.idle = row, aim.found + 1, 0
                        break
            turns = self.live if len(chosen) == waiting else []
        return list(chosen.values())

    def review(self, aim: Aim) -> None:
        """Give up on an aim that is too rare. If none above it was ever met, on those too."""
        costs = [each.spent / each.found for each in self.live if each.found]
        if costs and aim.spent > max(_ALLOWANCE, _TIMES * min(costs)) * (aim.found + _CREDIT):
            rest = self.live[self.live.index(aim) :]
            lost = [aim] if any(each.found for each in rest) else rest
            self.live = [each for each in self.live if each not in lost]

    def too_rare(self, name: Callable[[int], str]) -> str:
        """The ratings that were given up, in words. A long run of unmet ones shows its ends."""
        words = []
        for (is_live, found), group in groupby(
            self._all, lambda aim: (aim in self.live, aim.found)
        ):
            names = [name(aim.least) + f" (only {found})" * bool(found) for aim in group]
            is_long = len(names) > 6 and not found
            words += [] if is_live else [f"{names[0]} to {names[-1]}"] if is_long else names
        return ", ".join(words)
