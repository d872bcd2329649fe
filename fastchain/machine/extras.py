"""Packages that only some features need."""

import importlib
from typing import Any

from fastchain.errors import FastchainError


def require(module: str, purpose: str, package: str) -> Any:
    """Import a module, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise FastchainError(f"{purpose} needs another package: pip install {package}") from None
