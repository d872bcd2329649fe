"""The disk cache of the modules that were compiled on this machine.

A file's name is a digest of the module's sources, the processor and the tools. Files are replaced
whole, so processes need no lock.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import platformdirs

from fastchain.jit import target
from fastchain.jit.compiled import Compiled, sealed, unsealed
from fastchain.jit.sources import is_own, key_of, sources_of
from fastchain.system.files import replace_content


class Outcome(NamedTuple):
    """Whether a module was stored, and what the user should know if the usual folder refused it."""

    is_stored: bool
    complaint: str = ""


class Built(NamedTuple):
    """A module's form for each target, and the outcome if it was to be cached."""

    forms: list[Compiled]
    outcome: Outcome | None


def digest_of(file: str) -> bytes:
    return hashlib.sha256(Path(file).read_bytes()).digest()


def file_name(module: str, key: bytes | None = None) -> str:
    """Return a module's name in the cache. Pass the key of its sources if that is known.

    `read` checks a user's own imports separately.
    """
    key = key or key_of(sources_of(module))
    if is_own(module):
        module, key = "own", key + os.fsencode(module)
    return f"{module}-{hashlib.sha256(key + target.description().encode()).hexdigest()[:24]}"


@cache
def _users_folder() -> Path:
    return platformdirs.user_cache_path("fastchain", appauthor=False)


@cache
def _temporary_folder() -> Path | None:
    import tempfile

    try:
        return Path(tempfile.gettempdir(), f"fastchain-{os.getuid()}")
    except OSError:  # no temporary folder can be written either
        return None


def _folders(create: bool = False) -> Iterator[Path]:
    """Yield the cache folders, best first. The last serves users whose home is read-only."""
    if chosen := os.environ.get("FASTCHAIN_CACHE_DIR"):
        yield Path(chosen)
        return
    yield _users_folder()
    if not hasattr(os, "getuid") or not (spare := _temporary_folder()):
        return
    try:
        if create:
            spare.mkdir(mode=0o700, exist_ok=True)
        status = spare.lstat()
    except OSError:
        return
    # The files are machine code, so the folder must be closed to all other users.
    if status.st_uid == os.getuid() and not status.st_mode & 0o077:
        yield spare


def read(name: str) -> Compiled | None:
    """Return a cached module, or None if it is missing, damaged or out of date."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            compiled: Compiled | None = unsealed((folder / name).read_bytes())
            if compiled and all(digest_of(file) == digest for file, digest in compiled.inputs):
                return compiled
    return None


def write(name: str, compiled: Compiled) -> Outcome:
    """Store a module in the first cache folder that can be written, if there is one."""
    refusal = ""
    for folder in _folders(create=True):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            draft = folder / f"{name}.{os.urandom(6).hex()}"
            replace_content(folder / name, sealed(compiled), draft)
        except OSError as error:
            refusal = refusal or f"cannot write the cache in {folder} ({error.strerror})"
        else:
            return Outcome(True, refusal and f"{refusal}, so {folder} is used")
    advice = "set FASTCHAIN_CACHE_DIR to a folder that can be written"
    return Outcome(False, f"{refusal}, so each run must compile again; {advice}")
