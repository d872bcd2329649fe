"""The fields that records in JSON and XML take over from the groups around them."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any

from fastchain.finders.catalogue import CATALOGUE
from fastchain.formats.read import limits
from fastchain.scales.ladder_files import COLUMNS
from fastchain.scales.measures import MEASURES
from fastchain.scales.registry import BUILT_IN

MOST_FIELDS, _LONGEST = 100, 200
# A column of such a name would change what a template means.
_RESERVED = {*COLUMNS, *CATALOGUE, *MEASURES, *BUILT_IN, "ladder", "version"}


def _free(name: str, taken: Collection[str]) -> str:
    while name in taken or name in _RESERVED:
        name = f"group.{name}"
    return name


def within(outer: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A group's short and plain fields, and after them those of the groups around it."""
    plain = (pair for pair in own.items() if isinstance(pair[1], str | int | float))
    fields = {key: value for key, value in plain if key and len(f"{key}{value}") <= _LONGEST}
    for key, value in islice(outer.items(), MOST_FIELDS):
        while key in fields:
            key = f"group.{key}"
        fields[key] = value
    return fields


def column_names(groups: Iterable[Mapping[str, Any]], taken: Collection[str]) -> dict[str, str]:
    """For each field of some groups, a name that the records' own columns leave free."""
    keys = dict.fromkeys(key for fields in groups for key in fields)
    names: dict[str, str] = {}
    for key in islice(keys, max(0, min(MOST_FIELDS, limits.COLUMNS - len(taken)))):
        name = key.encode(errors="replace").decode().strip() or "group"
        names[key] = _free(name, {*taken, *names.values()})
    return names
