"""Keeps two processes from writing one file."""

from contextlib import suppress
from pathlib import Path

import locket  # loads in 2 ms; filelock and portalocker each add 47 ms to a start of 330

from fastchain.errors import FastchainError


class Lock:
    """Held from its making until `release`, or until the process ends in any way.

    It is a file of its own, since Windows cannot rename a file that is open.
    """

    def __init__(self, path: Path, guarded: str) -> None:
        self._path, self._lock = path, None
        while not self._lock:
            path.touch()
            lock = locket.lock_file(str(path), timeout=0)
            try:
                lock.acquire()
            except locket.LockError:
                raise FastchainError(f"another run is writing {guarded}") from None
            except OSError:  # a file system without locks
                return
            if path.exists():
                self._lock = lock
            else:  # its last holder has just removed it
                lock.release()

    def release(self) -> None:
        if self._lock:
            with suppress(OSError):  # Windows removes it only once it is closed
                self._path.unlink()
                self._lock.release()
                return
            self._lock.release()
        with suppress(OSError):
            self._path.unlink()
