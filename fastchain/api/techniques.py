"""`techniques`: the catalogue, and where a ladder puts each technique."""

import ast
import json
from functools import cache, partial
from typing import Any, Unpack

from fastchain.api.listed import Listed
from fastchain.finders.catalogue import CATALOGUE, Technique
from fastchain.io.write.outputs import write_output
from fastchain.jit.sources import source_file
from fastchain.render.technique_lists import techniques_markdown, techniques_text
from fastchain.scales.ladder import Ladder, LadderOptions, TechniqueInfo
from fastchain.scales.lookup import LadderSource, load


@cache
def _docstrings(module: str) -> dict[str, str]:
    """Return the docstrings in a module's source. Importing a finder would import numba."""
    tree = ast.parse(source_file(module).read_bytes())
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    return {function.name: ast.get_docstring(function) or "" for function in functions}


def _description(technique: Technique) -> str:
    module, _, function = technique.finder.rpartition(":")
    return _docstrings(module).get(function, "").partition("\n\nPattern:")[0]


def _record(ladder: Ladder, listed: list[TechniqueInfo]) -> dict[str, Any]:
    return {"format": 1, "ladder": ladder.describe(), "techniques": list(map(vars, listed))}


def techniques(
    ladder: LadderSource = "standard",
    **options: Unpack[LadderOptions],
) -> list[TechniqueInfo]:
    """List a ladder's techniques in the order of their first rungs, and then all the others."""
    chosen = load(ladder, **options)
    rest = [technique for name, technique in CATALOGUE.items() if name not in chosen.names]
    listed = [
        TechniqueInfo(
            technique.name,
            technique.family,
            [
                (rung.rating / 10, rung.bound if technique.unit else None)
                for rung in chosen.rungs
                if rung.technique == technique and rung.rating <= chosen.limit
            ],
            technique.unit,
            _description(technique),
        )
        for technique in (*chosen.techniques, *rest)
    ]
    return Listed(listed, partial(_record, chosen, listed))


def write_techniques(
    ladder: LadderSource, *, output: str | None, form: str, **options: Unpack[LadderOptions]
) -> None:
    """Write the list as `fastchain techniques` does: as text, json or markdown."""
    scale = load(ladder, **options)
    listed = techniques(scale)
    if form == "json":
        write_output(output, json.dumps(_record(scale, listed), indent=2))
    elif form == "markdown":
        write_output(output, techniques_markdown(scale.name, listed))
    else:
        write_output(output, techniques_text(scale.describe(), listed))
