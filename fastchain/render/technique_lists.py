"""The text that `techniques` prints, as an aligned table or as Markdown."""

from itertools import groupby
from typing import Any

from fastchain.errors import escaped
from fastchain.finders.catalogue import CATALOGUE
from fastchain.render.text_tables import aligned
from fastchain.scales.ladder import TechniqueInfo, ladder_title


def _rungs(technique: TechniqueInfo) -> str:
    if not technique.unit or (technique.unit == "bound" and len(technique.rungs) < 2):
        return ", ".join(f"{rating:.1f}" for rating, _ in technique.rungs) or "-"
    listed = ", ".join(f"{rating:.1f} ({bound})" for rating, bound in technique.rungs)
    return f"by {technique.unit}: {listed}" if listed else "-"


def techniques_text(ladder: dict[str, Any], techniques: list[TechniqueInfo]) -> str:
    rows = [(technique.name, technique.family, _rungs(technique)) for technique in techniques]
    table = aligned(("technique", "family", "rating (bound)"), rows, left=(0, 1, 2))
    title = f"The rungs of {ladder_title(ladder)}; - marks a technique that it lacks."
    return f"{title}\n\n{table}"


def techniques_markdown(ladder: str, techniques: list[TechniqueInfo]) -> str:
    order = {name: index for index, name in enumerate(CATALOGUE)}
    ordered = sorted(techniques, key=lambda technique: order.get(technique.name, len(order)))
    parts = [
        "# Techniques",
        f"Made by `fastchain techniques --ladder {escaped(ladder)} --markdown`. A family's name"
        " selects all its members, and `basics` selects singles, intersections and subsets. A"
        " number in brackets is a rung's bound.",
    ]
    for family in dict.fromkeys(technique.family for technique in ordered):
        parts.append(f"## {family}")
        members = [technique for technique in ordered if technique.family == family]
        members.sort(
            key=lambda one: [other.description for other in ordered].index(one.description)
        )
        for description, alike in groupby(members, lambda technique: technique.description):
            ratings = {f"`{technique.name}`": _rungs(technique) for technique in alike}
            parts += [
                f"### {', '.join(ratings)}",
                f"Rating {'; '.join(ratings.values())}",
                description,
            ]
    return "\n\n".join(parts)
