"""Finds the sources that a module's machine code is made from, without importing any of them.

Those are the module's own, and all that it and the compiler import from fastchain. `errors.py`,
`version.py` and `system/` shape no machine code, and are left out.
"""

import contextlib
import hashlib
import importlib.util
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
_TOOLS = ("fastchain.jit.compiler", "fastchain.jit.compile_workers")
_NOT_COMPILED = ("fastchain.errors", "fastchain.version", "fastchain.system")
_FROM = r"from[\s\\]+([\w.]+)[\s\\]+import\b\s*(\((?:#.*|[^)])*\)|(?:\\\r?\n|.)*)"
_DOTTED = r"fastchain(?:\.\w+)+"
_DECLARES_ENTRY = rb"(?m)^@(\w+\.)*(entry|finder)\b"


def own_module(file: Path) -> str:
    """Return the module name of a user's file. The name changes whenever the text does."""
    return f"{hashlib.sha256(file.read_bytes()).hexdigest()[:12]}@{file.resolve()}"


def is_own(module: str) -> bool:
    return "@" in module


def _path(module: str) -> str:
    if is_own(module):
        return module.partition("@")[2]
    path = os.path.join(ROOT, *module.split("."))
    return os.path.join(path, "__init__.py") if os.path.isdir(path) else f"{path}.py"


def source_file(module: str) -> Path:
    return Path(_path(module))


@cache
def _exists(module: str) -> bool:
    return module.partition(".")[0] == "fastchain" and os.path.isfile(_path(module))


def are_present() -> bool:
    """Return False in a frozen application that holds fastchain as bytecode alone."""
    return _exists(__name__)


@cache
def text_of(module: str) -> bytes:
    """Return a module's source, with the same line endings on every system."""
    with open(_path(module), "rb") as file:
        text = file.read()
    return text.replace(b"\r\n", b"\n") if b"\r" in text else text


@cache
def _package(module: str) -> str:
    return module if _path(module).endswith("__init__.py") else module.rpartition(".")[0]


def modules_named(text: str, package: str) -> set[str]:
    """Return every fastchain module that a source text in `package` may import, and perhaps more.

    One too many costs only a needless compilation. Parsing would be exact, but slows each start.
    """
    names = set(re.findall(_DOTTED, text))
    for base, listed in re.findall(_FROM, text):
        with contextlib.suppress(ImportError):  # dots in prose may lead out of the package
            names.add(base := importlib.util.resolve_name(base, package))
        if _exists(base) and _package(base) == base:
            names |= {f"{base}.{name}" for name in re.findall(r"\w+", listed)}
    return set(filter(_exists, names))


@cache
def _imports(module: str) -> set[str]:
    named = modules_named(text_of(module).decode(), _package(module))
    return {name for name in named if not name.startswith(_NOT_COMPILED)}


def sources_of(module: str) -> list[str]:
    """Return the modules whose texts shape a module's code. A user's own files are not listed."""
    found, fresh = set(), {*_TOOLS, "fastchain.kernels" if is_own(module) else module}
    while fresh:
        found |= fresh
        fresh = {other for name in fresh for other in _imports(name)} - found
    return sorted(found)


@cache
def _digest(module: str) -> bytes:
    return hashlib.sha256(text_of(module)).digest()


def key_of(sources: Iterable[str]) -> bytes:
    """Return a digest of the texts of some modules."""
    return hashlib.sha256(b"".join(map(_digest, sources))).digest()


def kernel_modules() -> list[str]:
    """Return the modules that have entries: functions under `@entry` or `@finder`."""
    files = (file.relative_to(ROOT) for file in (ROOT / "fastchain").rglob("*.py"))
    names = (".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files)
    return sorted(name for name in names if re.search(_DECLARES_ENTRY, text_of(name)))
