"""fastchain: a vectorised batch Sudoku grader that solves as people do."""

import importlib
from typing import TYPE_CHECKING, Any

from fastchain.errors import FastchainError, UnsoundStepError
from fastchain.version import VERSION as __version__

if TYPE_CHECKING:
    from fastchain.formats.read.puzzle_file import PuzzleFile, read
    from fastchain.grading.canonical import canonical_form
    from fastchain.grading.counting import stats
    from fastchain.grading.coverage import Coverage, coverage
    from fastchain.grading.grader import Grader, grade
    from fastchain.grading.grades import Grades
    from fastchain.grading.paths import Paths, paths
    from fastchain.grading.solutions import Solutions, solve
    from fastchain.grading.stats import Stats
    from fastchain.grading.techniques import techniques
    from fastchain.proofs.step import Step
    from fastchain.report.explain import explain
    from fastchain.report.find import find
    from fastchain.report.hint import Hint, hint
    from fastchain.report.plot import plot
    from fastchain.runs.generating import generate

# Loaded on first use, so that `fastchain --help` imports nothing heavy.
_HOMES = {
    "Coverage": "grading.coverage",
    "Stats": "grading.stats",
    "coverage": "grading.coverage",
    "generate": "runs.generating",
    "stats": "grading.counting",
    "techniques": "grading.techniques",
    "Grader": "grading.grader",
    "Grades": "grading.grades",
    "PuzzleFile": "formats.read.puzzle_file",
    "Step": "proofs.step",
    "Paths": "grading.paths",
    "paths": "grading.paths",
    "Solutions": "grading.solutions",
    "solve": "grading.solutions",
    "canonical_form": "grading.canonical",
    "explain": "report.explain",
    "find": "report.find",
    "grade": "grading.grader",
    "Hint": "report.hint",
    "hint": "report.hint",
    "plot": "report.plot",
    "read": "formats.read.puzzle_file",
}
__all__ = [
    "Coverage",
    "FastchainError",
    "Grader",
    "Grades",
    "Hint",
    "Paths",
    "PuzzleFile",
    "Solutions",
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
    "hint",
    "paths",
    "plot",
    "read",
    "solve",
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
