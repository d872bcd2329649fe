"""fastchain: a vectorised batch Sudoku grader that solves as people do."""

import importlib
from typing import TYPE_CHECKING, Any

from fastchain.errors import FastchainError, UnsoundStepError
from fastchain.version import VERSION as __version__

if TYPE_CHECKING:
    from fastchain.canonical import canonical_form
    from fastchain.finding import find
    from fastchain.grader import Grader, grade
    from fastchain.grades import Grades
    from fastchain.reading import PuzzleFile, read
    from fastchain.steps.step import Step

# Loaded on first use, so that `fastchain --help` imports nothing heavy.
_HOMES = {
    "Grader": "grader",
    "Grades": "grades",
    "PuzzleFile": "reading",
    "Step": "steps.step",
    "canonical_form": "canonical",
    "find": "finding",
    "grade": "grader",
    "read": "reading",
}
__all__ = [
    "FastchainError",
    "Grader",
    "Grades",
    "PuzzleFile",
    "Step",
    "UnsoundStepError",
    "__version__",
    "canonical_form",
    "find",
    "grade",
    "read",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fastchain' has no attribute '{name}'")
    globals()[name] = getattr(importlib.import_module(f"fastchain.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
