"""Imports point one way, as docs/architecture.md describes."""

import re

from tests.support import ROOT

LAYERS = [
    "errors version",
    "core",
    "finders",
    "ladders",
    "steps",
    "canonical covering filters finding generating grader grades jobs kernels listing pool tally",
    "formats",
    "report",
    "batch chunks cluster explaining plotting reading resuming",
    "cli __init__ __main__",
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer.split()}


def test_no_module_imports_from_above():
    upward = [
        (file.name, imported)
        for file in (ROOT / "fastchain").rglob("*.py")
        for imported in re.findall(r"^from fastchain(?:\.| import )(\w+)", file.read_text(), re.M)
        if HEIGHT[imported] > HEIGHT[file.relative_to(ROOT).parts[1].removesuffix(".py")]
    ]
    assert upward == []
