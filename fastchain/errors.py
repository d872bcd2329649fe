"""The errors that fastchain raises on purpose."""

import difflib
from collections.abc import Iterable


class FastchainError(ValueError):
    """A request that cannot be carried out. The message is meant for the user."""


class UnsoundStepError(RuntimeError):
    """A technique contradicted the solution: a bug in its finder, never a grade."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Word the complaint about a misspelt name, with the nearest valid one."""
    nearest = difflib.get_close_matches(name, list(valid), n=1, cutoff=0)
    return f"unknown {kind} '{name}'" + (f"; the nearest is '{nearest[0]}'" if nearest else "")
