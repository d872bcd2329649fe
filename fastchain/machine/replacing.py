"""Replaces a file so that a reader, or a crash, finds the old content or the new, and no part."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PATIENCE = 3.0  # seconds


def patiently(change: Callable[[], object]) -> None:
    """Rename or remove a file. Windows refuses while a program, such as a scanner, has it open."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            change()
            return
        time.sleep(0.05)
    change()


def remove(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


@contextmanager
def drafting(draft: Path) -> Iterator[BinaryIO]:
    """A new file that is afterwards wholly on the disk or, after any error, gone."""
    try:
        with open(draft, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def publish(draft: Path, target: Path) -> None:
    """Give a finished file its name, and the permissions of any that it replaces."""
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)
    patiently(lambda: draft.replace(target))


def replace_content(target: Path, content: bytes, draft: Path) -> None:
    with drafting(draft) as file:
        file.write(content)
    try:
        publish(draft, target)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
