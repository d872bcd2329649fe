"""Reads ladder files. The built-in ladders that are climbed by rounds are such files too."""

import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError, naming, unknown
from fastchain.finders.catalogue import ALL_CLUSTERS, CATALOGUE, Technique, meant_by
from fastchain.finders.chains.graph import ONE_PASS
from fastchain.jit.sources import own_module
from fastchain.scales.bands import from_table, is_usual, usual_limits, whole_tenths
from fastchain.scales.ladder import Rung
from fastchain.scales.layouts import OWN_RUNGS
from fastchain.scales.rounds.scale import RoundsScale
from fastchain.system.decoding import read_toml

FORMAT = 1
_EXTENSIBLE = ("core", "standard", "full", "exotic")
_KEYS = ("format", "name", "version", "extends", "without", "bands", "finders", "rungs")

_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
COLUMNS = (
    *"file line puzzle clues status rating band hardest".split(),
    *"effort pearl diamond note solution canonical".split(),
)
_RESERVED = {"basics", "custom", *COLUMNS}
_BOUNDS = {
    "links": (2, 10_000),
    "reach": (1, 2),
    "size": (2, 4),
    "depth": (1, 81),
    "levels": (2, 3),
    "clusters": (2, ALL_CLUSTERS),
}


@cache
def built_in(name: str) -> RoundsScale:
    return read_ladder(Path(__file__).with_name("rounds") / f"{name}.toml")


def default_weight(rating: int) -> float:
    """Return the weight in the effort of a rung whose file gives none."""
    return (rating / 10) ** 4 / 100


def read_ladder(path: Path) -> RoundsScale:
    return read_toml(path, "the ladder", lambda data: _ladder(data, path))


def _ladder(data: dict[str, Any], path: Path) -> RoundsScale:
    if data.get("format", FORMAT) != FORMAT:
        raise FastchainError(f"format {data['format']!r} is not known; this release reads {FORMAT}")
    _table(data, "the file", _KEYS)
    name, version = data.get("name", path.stem), data.get("version", 1)
    if not isinstance(name, str) or type(version) is not int:
        raise FastchainError("name must be text and version a whole number")
    str(version)  # fails here if it is too long to print
    base = RoundsScale("", 0, ())
    if "extends" in data:
        if data["extends"] not in _EXTENSIBLE:
            raise FastchainError("extends: " + unknown("ladder", str(data["extends"]), _EXTENSIBLE))
        base = built_in(data["extends"])
    if "without" in data:
        names = data["without"]
        if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
            raise FastchainError(f"without must be a list of techniques, not {names!r}")
        base = base.narrowed(without=names)
    own = _finders(data.get("finders", {}), path.parent)
    for taken in filter(own.__contains__, base.names):
        raise FastchainError(f"finders: '{taken}' is already on the ladder that this extends")
    known = CATALOGUE | own
    listed = data.get("rungs", [])
    if not isinstance(listed, list) or not (listed or base.rungs):
        raise FastchainError('it needs rungs = [{ technique = "...", rating = ... }, ...]')
    if len(listed) > OWN_RUNGS:
        raise FastchainError(f"at most {OWN_RUNGS} rungs fit")
    rungs = list(base.rungs)
    for number, row in enumerate(listed, 1):
        with naming(f"rung {number}"):
            rungs.append(_rung(row, known))
    rungs.sort(key=lambda rung: rung.rating)
    if is_usual(bands := data.get("bands", {})):
        ladder = RoundsScale(name, version, tuple(rungs), usual_limits(bands))
    else:
        ladder = RoundsScale(name, version, tuple(rungs), own_bands=from_table(bands))
    ladder.check_size()
    return ladder


def _table(value: Any, what: str, keys: tuple[str, ...] | None = None) -> None:
    if not isinstance(value, dict):
        raise FastchainError(f"{what} must be a table, not {value!r}")
    for key in value:
        if keys and key not in keys:
            raise FastchainError(unknown("key", key, keys))


def _finders(table: Any, folder: Path) -> dict[str, Technique]:
    """Return the user's own techniques, each given as name = "file.py:function".

    On this ladder, such a name hides any built-in technique or family of the same name.
    """
    _table(table, "finders")
    techniques = {}
    for name, place in table.items():
        if name in _RESERVED or not _NAME.fullmatch(name):
            raise FastchainError(
                f"finders: '{name}' must be a new name, in lower case with hyphens"
            )
        file, _, function = str(place).rpartition(":")
        if not file.endswith(".py") or not function.isidentifier():
            raise FastchainError(f"finders: '{name}' must be given as \"file.py:function\"")
        if not (folder / file).is_file():
            raise FastchainError(f"finders: '{name}': there is no file {folder / file}")
        finder = f"{own_module(folder / file)}:{function}"
        techniques[name] = Technique(name, "custom", finder, unit="bound")
    return techniques


def _rung(row: Any, known: dict[str, Technique]) -> Rung:
    _table(row, "a rung", ("technique", "rating", "bound", "weight"))
    for key in ("technique", "rating"):
        if key not in row:
            raise FastchainError(f"it has no {key}")
    name = str(row["technique"])
    name = meant_by(name.lower(), [*known, *(t.family for t in known.values())]) or name
    if name not in known:
        if family := [t.name for t in known.values() if t.family == name]:
            raise FastchainError(f"'{name}' is a family; name one of {', '.join(family)}")
        raise FastchainError(unknown("technique", name, known))
    technique, rating = known[name], whole_tenths(row["rating"], f"the rating of {name}")
    bound, weight = row.get("bound", technique.bound), row.get("weight", default_weight(rating))
    least, most = _BOUNDS.get(technique.unit, (0, 1 << 31))
    if "bound" in row and not technique.unit:
        raise FastchainError(f"{name} takes no bound")
    if technique.unit == "levels" and type(bound) is int and bound >= ONE_PASS:
        least, most = (ONE_PASS + depth for depth in _BOUNDS["depth"])
    if type(bound) is not int or not least <= bound <= most:
        raise FastchainError(f"the bound of {name} must be from {least} to {most}, not {bound!r}")
    if type(weight) not in (int, float) or not 0 <= weight <= sys.float_info.max:
        raise FastchainError(f"the weight of {name} must be a number of 0 or more, not {weight!r}")
    return Rung(technique, rating, bound, float(weight))
