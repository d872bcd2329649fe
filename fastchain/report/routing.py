"""Bends links so that they miss the digits, the labels and one another.

The picture is a raster of costs. A link tries a fan of curves, takes the cheapest, and adds its
own cost for the links that follow. Points are complex numbers.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

_GRAIN = 2  # pixels to a square of the raster
_BORDER = 40  # squares beyond the picture, so that no index falls outside
_OFFSETS = (0, 7, -7, 14, -14, 22, -22, 32, -32, 44, -44, 60, -60)
# A control point: how far it is from its end, as a share of the way, and how many pixels it stands
# aside. One level with its end makes a hook, which gets round the candidate next to it.
_HANDLES = [(1 / 3, aside) for aside in _OFFSETS] + [(0.02, aside) for aside in (28, -28, 50, -50)]
_PAIRS = np.array([(a, b) for a, b in product(_HANDLES, repeat=2) if a[1] * b[1] >= -200])
_ALONG, _BENDS = _PAIRS[..., 0], _PAIRS[..., 1]
_BEND_COSTS = (0.3 * abs(_BENDS) + 12 * (_ALONG < 0.1)).sum(axis=1) + 0.25 * np.ptp(_BENDS, axis=1)
_LINE_COST, _LINE_WIDTH = 4.0, 6


class Curve(NamedTuple):
    """A cubic Bezier curve, and points along it."""

    controls: list[complex]
    points: np.ndarray


@cache
def _disc(radius: float) -> np.ndarray:
    reach = np.arange(-int(radius // _GRAIN), int(radius // _GRAIN) + 1) * _GRAIN
    square = (reach[:, None] + 1j * reach).ravel()
    return square[abs(square) <= radius]


def _part(controls: np.ndarray, start: float, end: float) -> list[complex]:
    """The control points of a stretch of a curve, by de Casteljau's construction."""
    part = []
    for ends in range(4):
        points = controls
        for t in [start] * (3 - ends) + [end] * ends:
            points = points[:-1] * (1 - t) + points[1:] * t
        part.append(complex(points[0]))
    return part


class Router:
    """Routes links inside a square from 0 to `size`."""

    def __init__(self, size: int) -> None:
        self._side = size // _GRAIN + 2 * _BORDER
        costs = np.full((self._side, self._side), 20, np.float32)
        costs[_BORDER:-_BORDER, _BORDER:-_BORDER] = 0
        self._costs = costs.ravel()

    def _squares(self, points: np.ndarray) -> np.ndarray:
        x, y = ((part / _GRAIN + _BORDER + 0.5).astype(int) for part in (points.real, points.imag))
        return y * self._side + x

    def avoid(self, points: np.ndarray, radius: float, cost: float) -> None:
        """Make each pixel of a line cost more when it is near any of some points."""
        self._costs[self._squares(points[:, None] + _disc(radius))] += cost

    def route(self, start: complex, end: complex, clearance: float) -> Curve:
        """The cheapest curve between two points, stopping short of each by `clearance`."""
        span = end - start
        aside = 1j * span / abs(span) * min(1, abs(span) / 110)
        controls = np.tile([start, start, end, end], (len(_BENDS), 1))
        controls[:, 1:3] += _ALONG * [span, -span] + _BENDS * aside
        t = np.linspace(0, 1, int(abs(span) / 2.5) + 16)
        weights = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
        points = np.einsum("ij,jk", controls, weights)
        clear = np.minimum(abs(points - start), abs(points - end)) >= min(clearance, abs(span) / 3)
        strides = abs(np.gradient(points, axis=1))
        costs = (self._costs[self._squares(points)] * clear * strides).sum(axis=1)
        best = int(np.argmin(costs + _BEND_COSTS))
        kept = t[clear[best]]
        self.avoid(points[best], _LINE_WIDTH, _LINE_COST)
        return Curve(_part(controls[best], kept[0], kept[-1]), points[best][clear[best]])

    def label_point(self, curve: Curve, radius: float) -> complex:
        """The freest place for a label on a curve, near its middle. Later links avoid it."""
        crowding = self._costs[self._squares(curve.points[:, None] + _disc(radius))].mean(axis=1)
        off_center = abs(np.linspace(-1, 1, len(crowding)))
        point = curve.points[np.argmin(crowding + 0.5 * off_center**2)]
        self.avoid(np.array([point]), radius + 2, 30)
        return complex(point)
