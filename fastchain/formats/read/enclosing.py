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


def apart(fields: Mapping[str, Any], nearer: Collection[str]) -> dict[str, Any]:
    """Some fields, with `group.` before each name that something nearer to the puzzle has."""
    renamed: dict[str, Any] = {}
    for key, value in islice(fields.items(), MOST_FIELDS):
        while key in nearer or key in renamed:
            key = f"group.{key}"
        renamed[key] = value
    return renamed


def within(outer: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A group's short and plain fields, and after them those of the groups around it."""
    plain = (pair for pair in own.items() if isinstance(pair[1], str | int | float))
    fields = {key: value for key, value in plain if key and len(f"{key}{value}") <= _LONGEST}
    return fields | apart(outer, fields)


def column_names(groups: Iterable[Mapping[str, Any]], own: Mapping[str, str]) -> dict[str, str]:
    """Names for the fields of some groups, given those for the records' `own` keys.

    The two may share a key, as a group with just one puzzle is itself the record.
    """
    keys = dict.fromkeys(key for fields in groups for key in fields)
    names = {key: own[key] for key in keys if key in own}
    room = max(0, min(MOST_FIELDS, limits.COLUMNS - len(own)))
    for key in islice((key for key in keys if key not in own), room):
        name = key.encode(errors="replace").decode().strip() or "group"
        (names[key],) = apart({name: None}, {*_RESERVED, *own.values(), *names.values()})
    return names
