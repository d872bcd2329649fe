"""Replaces a file so that a reader, or a crash, finds the old content or the new, and no part."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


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
    draft.replace(target)


def replace_content(target: Path, content: bytes, draft: Path) -> None:
    with drafting(draft) as file:
        file.write(content)
    publish(draft, target)
