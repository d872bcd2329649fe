"""The memory in which finders work: one FINDINGS record for each thread, allocated once."""

import threading
from typing import Any

from fastchain.core.layout import allocate
from fastchain.core.records import FINDINGS


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.found: Any = allocate(FINDINGS)  # pages that are never touched cost nothing
        self.address: int = self.found.ctypes.data


workspace = _Workspace()
