"""Looks up the scales, measures and techniques that a user names."""

import os
import pkgutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Unpack

from fastchain.errors import FastchainError, unknown
from fastchain.finders.catalogue import CATALOGUE, Technique
from fastchain.scales.ladder import LadderOptions
from fastchain.scales.ladder_files import COLUMNS, read_ladder
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.scale import Driven, Scale
from fastchain.scales.searches.table import MEASURES, ExtraColumn

LadderSource = str | os.PathLike[str] | Scale
LadderSources = LadderSource | Iterable[LadderSource]


def _built_in(name: str) -> Scale:
    return pkgutil.resolve_name(BUILT_IN[name])(name)


def load(source: LadderSource, **options: Unpack[LadderOptions]) -> Scale:
    """Return a built-in scale by name, or else the ladder in a TOML file, narrowed by `options`."""
    if isinstance(source, Scale):
        scale = source
    elif isinstance(source, str) and source in BUILT_IN:
        scale = _built_in(source)
    elif Path(source).exists() or Path(source).suffix == ".toml":
        scale = read_ladder(Path(source))
    else:
        raise FastchainError(unknown("ladder", str(source), BUILT_IN))
    return scale.narrowed(**options) if options else scale


def load_extra(main: Driven, source: LadderSource) -> ExtraColumn:
    """Return a measure by name, or else a scale."""
    is_measure = isinstance(source, str) and source in MEASURES
    return MEASURES[str(source)].beside(main) if is_measure else load(source)


def load_extras(main: Scale, sources: LadderSources | None) -> tuple[ExtraColumn, ...]:
    """Return the scales and measures of `also`, each once. Commas separate several in a string.

    Each gets a column under its name. Raise FastchainError if that name is taken.
    """
    listed = [sources] if isinstance(sources, str | os.PathLike | Scale) else sources
    scales: dict[str, ExtraColumn] = {}
    for given in () if listed is None else listed:
        words = map(str.strip, given.split(",")) if isinstance(given, str) else [given]
        for scale in (load_extra(main, word) for word in words if word):
            is_taken = scale.name in (*COLUMNS, *main.scores, *main.names)
            if is_taken or scales.setdefault(scale.name, scale).identity() != scale.identity():
                raise FastchainError(
                    f"also: another column is named '{scale.name}'; give the ladder another name"
                )
    return tuple(scales.values())


def built_in_scales() -> list[Scale]:
    return list(map(_built_in, BUILT_IN))


@cache
def built_in_techniques() -> dict[str, Technique]:
    """Return by name the techniques of every built-in scale. The catalogue's win a shared name."""
    scales = reversed(built_in_scales())
    return {each.name: each for scale in scales for each in scale.techniques} | CATALOGUE


def technique_named(name: str) -> Technique | None:
    return CATALOGUE.get(name) or built_in_techniques().get(name)


@cache
def findable() -> tuple[Technique, ...]:
    """Return the techniques that trace their own proofs, which `find` takes on any ladder."""
    every = (technique for scale in built_in_scales() for technique in scale.techniques)
    return tuple(each for each in every if each.traced and each.traced.tracer)
