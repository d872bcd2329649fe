"""From what a user names to the scales and techniques that are meant."""

import os
import pkgutil
from collections.abc import Iterable
from pathlib import Path

from fastchain.errors import FastchainError, unknown
from fastchain.finders.catalogue import CATALOGUE, Technique
from fastchain.scales.ladder_files import COLUMNS, read_ladder
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.scale import Scale

LadderSource = str | os.PathLike[str] | Scale
LadderSources = LadderSource | Iterable[LadderSource]


def load(source: LadderSource) -> Scale:
    """A built-in scale by name, or the ladder in a TOML file."""
    if isinstance(source, Scale):
        return source
    if isinstance(source, str) and source in BUILT_IN:
        return pkgutil.resolve_name(BUILT_IN[source])(source)
    path = Path(source)
    if not path.exists() and path.suffix != ".toml":
        raise FastchainError(unknown("ladder", str(source), BUILT_IN))
    return read_ladder(path)


def load_beside(main: Scale, sources: LadderSources | None) -> tuple[Scale, ...]:
    """The scales of `also`, each once. A string may name several, separated by commas.

    Each gets a column under its name, so that must not be taken already.
    """
    listed = [sources] if isinstance(sources, str | os.PathLike | Scale) else sources
    scales: dict[str, Scale] = {}
    for given in () if listed is None else listed:
        words = map(str.strip, given.split(",")) if isinstance(given, str) else [given]
        for scale in map(load, filter(None, words)):
            is_taken = scale.name in (*COLUMNS, *main.scores, *main.names)
            if is_taken or scales.setdefault(scale.name, scale) != scale:
                raise FastchainError(
                    f"also: another column is named '{scale.name}'; give the ladder another name"
                )
    return tuple(scales.values())


def technique_named(name: str) -> Technique | None:
    """A technique of the catalogue or of any built-in scale."""
    own = (t for scale in BUILT_IN for t in load(scale).techniques if t.name == name)
    return CATALOGUE.get(name) or next(own, None)
