"""The disk cache of compiled modules.

A file is named by a digest of the module's source, the sources of all the fastchain modules that
it imports, and the target. Files are written whole and then renamed, so processes need no lock.
"""

import contextlib
import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import platformdirs

ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (fastchain[\w.]*) import (\w*)", re.MULTILINE)


def own_module(file: Path) -> str:
    """The name of a user's file as a module. It changes with the text, so edits are noticed."""
    return f"{hashlib.sha256(file.read_bytes()).hexdigest()[:12]}@{file.resolve()}"


def is_own(module: str) -> bool:
    return "@" in module


def source_file(module: str) -> Path:
    if is_own(module):
        return Path(module.partition("@")[2])
    return ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """The digest of a module's text, and the fastchain modules that it imports."""
    text = source_file(module).read_bytes()
    named = [(package.decode(), name.decode()) for package, name in _IMPORT.findall(text)]
    imports = [
        package if source_file(package).exists() else f"{package}.{name}" for package, name in named
    ]
    return hashlib.sha256(text).digest(), imports


def file_name(module: str, target: str) -> str:
    """The name under which a module's object file is kept."""
    closure = [module]
    for name in closure:
        closure += [other for other in dict.fromkeys(_source(name)[1]) if other not in closure]
    texts = [_source(name)[0] for name in (*closure, "fastchain.machine.compiler")]
    return f"{module}-{hashlib.sha256(b''.join(texts) + target.encode()).hexdigest()[:24]}.o"


def _folders() -> Iterator[Path]:
    """Where to keep files, best first. The last serves users whose home is read-only."""
    if chosen := os.environ.get("FASTCHAIN_CACHE_DIR"):
        yield Path(chosen)
        return
    yield platformdirs.user_cache_path("fastchain", appauthor=False)
    if not hasattr(os, "getuid"):
        return
    try:
        spare = Path(tempfile.gettempdir(), f"fastchain-{os.getuid()}")
        spare.mkdir(mode=0o700, exist_ok=True)
        status = spare.lstat()
    except OSError:
        return
    # The files are machine code, so nobody else may be able to put them there.
    if status.st_uid == os.getuid() and not status.st_mode & 0o077:
        yield spare


def read(name: str) -> bytes | None:
    """A cached object file, unless it is missing or damaged."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            stored = (folder / name).read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                return stored[32:]
    return None


def write(name: str, code: bytes) -> None:
    """Keep an object file if any folder will take it."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            partial = folder / f"{name}.{os.urandom(6).hex()}"
            partial.write_bytes(hashlib.sha256(code).digest() + code)
            partial.replace(folder / name)
            return
