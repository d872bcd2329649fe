"""Every reference, by the name of its technique."""

import importlib
import pkgutil
from functools import partial

import tests.reference

_REFERENCES = {}


def reference(name, **arguments):
    """Register `function(grid, **arguments)`.

    It returns the set of candidates to remove, or else a pair: those and the ones to place.
    """

    def register(function):
        _REFERENCES[name] = partial(function, **arguments)
        return function

    return register


def deductions(name, grid, **options):
    """(eliminations, placements) of a technique, by its reference."""
    for module in pkgutil.iter_modules(tests.reference.__path__):
        importlib.import_module(f"tests.reference.{module.name}")
    result = _REFERENCES[name](grid, **options)
    return result if isinstance(result, tuple) else (result, set())
