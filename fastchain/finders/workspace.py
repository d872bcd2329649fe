"""The memory of the finders that Python calls: a thread's FINDINGS record, made on first use.

Drivers work in the smaller records of `engine/workspaces.py`.
"""

import threading
from functools import cached_property
from typing import Any

import numpy as np

from fastchain.errors import FastchainError
from fastchain.finders.layouts import FINDINGS
from fastchain.jit.layout import Layout, reserve
from fastchain.system.interrupts import checkpoint


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.views: dict[Layout, Any] = {}

    @cached_property
    def found(self) -> Any:
        return reserve(FINDINGS).reshape(())


workspace = _Workspace()


def scratch_as(layout: Layout) -> Any:
    """Return the start of this thread's `found.scratch` as a record of this layout."""
    if layout not in workspace.views:
        memory = workspace.found["scratch"].reshape(-1).view(np.uint8)
        workspace.views[layout] = memory[: layout.size].view(layout.dtype)[0]
    return workspace.views[layout]


def before_search(found: Any) -> None:
    """Clear `overflow`, and have Ctrl-C set it, which makes long searches give up."""
    found["overflow"] = 0
    checkpoint(lambda: found["overflow"].fill(1))


def overflow_error(technique: str, puzzle: str) -> FastchainError:
    """Return the error for a search that overflowed, and so may have missed a deduction."""
    return FastchainError(f"{technique} needs more room than its search has, on {puzzle}")
