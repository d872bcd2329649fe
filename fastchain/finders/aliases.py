"""Other names that people have for techniques and families."""

import re
from collections.abc import Collection

_OTHER_NAMES = {
    "full-house": "last-digit",
    "pointing": "pointing-pair pointing-triple",
    "claiming": "box-line-reduction",
    "intersections": "locked-candidates",
    "naked-triple": "naked-triplet",
    "hidden-triple": "hidden-triplet",
    "finned-x-wing": "sashimi-x-wing",
    "two-string-kite": "kite 2-string-kite",
    "xy-wing": "y-wing",
    "unique-rectangle": "ur",
    "linked-rectangle": "hidden-rectangle-2 hidden-rectangle-2b",
    "extended-rectangle": "extended-unique-rectangle",
    "bug": "bug+1",
    "coloring": "colouring",
    "simple-colors": "simple-coloring simple-colouring singles-chain",
    "multi-colors": "multi-coloring multi-colouring",
    "medusa": "3d-medusa",
    "discontinuous-x-cycle": "x-chain",
    "nice-loop": "aic alternating-inference-chain",
    "discontinuous-nice-loop": "m-wing s-wing l-wing h-wing",
    "grouped-nice-loop": "grouped-aic",
    "als-nice-loop": "als-aic",
    "template": "pattern-overlay pom",
    "bivalue-oddagon": "oddagon",
    "tridagon": "trivalue-oddagon thors-hammer",
    "junior-exocet": "exocet",
    "msls": "multi-sector-locked-set",
}


def _plain(name: str) -> str:
    return re.sub(r"[\s_'-]", "", name).removesuffix("s")


def meant_by(word: str, names: Collection[str]) -> str | None:
    """The one of some names that a word in lower case means.

    If it is none of them, then spaces, hyphens and a plural do not count, and other names serve.
    """
    if word in names:
        return word
    others = ((other, name) for name, text in _OTHER_NAMES.items() for other in text.split())
    spellings = {_plain(name): name for name in names} | {_plain(o): name for o, name in others}
    return spellings.get(_plain(word))
