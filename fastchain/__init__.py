"""fastchain: a vectorised batch Sudoku grader that solves as people do."""

import importlib
from typing import TYPE_CHECKING, Any

from fastchain.errors import FastchainError, UnsoundStepError
from fastchain.version import VERSION as __version__

if TYPE_CHECKING:
    from fastchain.canonical import canonical_form
    from fastchain.covering import Coverage, coverage
    from fastchain.explaining import explain
    from fastchain.finding import find
    from fastchain.generating.generator import generate
    from fastchain.grader import Grader, grade
    from fastchain.grades import Grades
    from fastchain.listing import techniques
    from fastchain.plotting import plot
    from fastchain.reading import PuzzleFile, read
    from fastchain.steps.step import Step
    from fastchain.tally import Stats, stats

# Loaded on first use, so that `fastchain --help` imports nothing heavy.
_HOMES = {
    "Coverage": "covering",
    "Stats": "tally",
    "coverage": "covering",
    "generate": "generating.generator",
    "stats": "tally",
    "techniques": "listing",
    "Grader": "grader",
    "Grades": "grades",
    "PuzzleFile": "reading",
    "Step": "steps.step",
    "canonical_form": "canonical",
    "explain": "explaining",
    "find": "finding",
    "grade": "grader",
    "plot": "plotting",
    "read": "reading",
}
__all__ = [
    "Coverage",
    "FastchainError",
    "Grader",
    "Grades",
    "PuzzleFile",
    "Stats",
    "Step",
    "UnsoundStepError",
    "__version__",
    "canonical_form",
    "coverage",
    "explain",
    "find",
    "generate",
    "grade",
    "plot",
    "read",
    "stats",
    "techniques",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fastchain' has no attribute '{name}'")
    globals()[name] = getattr(importlib.import_module(f"fastchain.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
