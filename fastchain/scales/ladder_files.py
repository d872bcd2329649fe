"""Reads ladder files. The built-in ladders that are climbed by rounds are such files too."""

import math
import re
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from fastchain.errors import FastchainError, naming, unknown
from fastchain.finders.catalogue import ALL_CLUSTERS, CATALOGUE, Technique, meant_by
from fastchain.finders.chains.graph import ONE_PASS
from fastchain.jit.sources import own_module
from fastchain.scales.ladder import BAND_LIMITS, BANDS, Rung
from fastchain.scales.layouts import OWN_RUNGS
from fastchain.scales.plan import check_size
from fastchain.scales.rounds.scale import RoundsScale
from fastchain.system.decoding import decode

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
    try:
        return _ladder(tomllib.loads(decode(path.read_bytes(), str(path))), path)
    except OSError as error:
        raise FastchainError(f"cannot read the ladder {path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise FastchainError(f"{path}: not valid TOML: {error}") from None
    except FastchainError as error:
        raise FastchainError(f"{path}: {error}") from None
    except RecursionError:
        raise FastchainError(f"{path}: its lists or tables are nested too deeply") from None
    except ValueError:  # from Python's limit on digits
        raise FastchainError(f"{path}: a number has too many digits") from None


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
    ladder = RoundsScale(name, version, tuple(rungs), _bands(data.get("bands", {})))
    check_size(ladder)
    return ladder


def _table(value: Any, what: str, keys: tuple[str, ...] | None = None) -> None:
    if not isinstance(value, dict):
        raise FastchainError(f"{what} must be a table, not {value!r}")
    for key in value:
        if keys and key not in keys:
            raise FastchainError(unknown("key", key, keys))


def _tenths(rating: Any, what: str) -> int:
    if type(rating) not in (int, float) or not 0 < rating < 100:
        raise FastchainError(f"{what} must be a number from 0.1 to 99.9, not {rating!r}")
    if not math.isclose(10 * rating, round(10 * rating)):
        raise FastchainError(f"{what} must be in whole tenths, not {rating}")
    return round(10 * rating)


def _bands(table: Any) -> tuple[int, ...]:
    _table(table, "bands", BANDS[:-1])
    limits = [
        _tenths(table[band], f"bands.{band}") if band in table else usual
        for band, usual in zip(BANDS, BAND_LIMITS, strict=False)
    ]
    if limits != sorted(limits):
        listed = ", ".join(
            f"{band} {limit / 10}" for band, limit in zip(BANDS, limits, strict=False)
        )
        raise FastchainError(f"the band limits must rise, but they are {listed}")
    return tuple(limits)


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
    technique, rating = known[name], _tenths(row["rating"], f"the rating of {name}")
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
