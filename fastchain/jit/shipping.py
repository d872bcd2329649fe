"""Compiles the machine code that a wheel carries, into this copy of the package.

`tools/wheel_backend.py` runs this in the unpacked wheel. `shipped.py` reads what it writes.
"""

import re
import sys
from collections.abc import Sequence
from functools import partial

from fastchain.errors import FastchainError, unknown
from fastchain.jit import shipped, sources, target
from fastchain.jit.cache import Built
from fastchain.jit.compile_workers import compile_each
from fastchain.jit.shipped import AVX_512, PLATFORMS
from fastchain.jit.target import Target
from fastchain.system.messages import say


def works_in_lanes(module: str) -> bool:
    """Return True if a module gains enough from AVX-512 to be shipped for it too.

    Such a module is made from one that has "lane" or "lanes" in its name, or that asks for
    `vector_bits`. The others would gain under 5%.
    """
    return any(
        re.search(r"[._]lanes?(_|$)", name) or b"vector_bits" in sources.text_of(name)
        for name in sources.sources_of(module)
        if not name.startswith("fastchain.jit.")
    )


def platforms_named(names: str) -> list[str]:
    """Return the tags in a list with commas, every tag for "all", and this machine's for ""."""
    if not names:
        own = shipped.platform_of(sys.platform, target.host().triple)
        return [own] if own else []
    if names == "all":
        return list(PLATFORMS)
    tags = list(dict.fromkeys(name.strip() for name in names.split(",")))
    for tag in tags:
        if tag not in PLATFORMS:
            raise FastchainError(unknown("platform", tag, ["all", *PLATFORMS]))
    return tags


def _write(targets: Sequence[Target], module: str, built: Built) -> None:
    for made_for, compiled in zip(targets, built.forms, strict=True):
        shipped.write(module, made_for, compiled)


def ship(modules: list[str], tags: Sequence[str]) -> None:
    """Compile modules for some platforms.

    numba's share of the work is done once for all targets whose vectors have the same width.
    """
    every = [each for tag in tags for each in PLATFORMS[tag].targets]
    narrow = [each for each in every if each.cpu != AVX_512]
    wide = [each for each in every if each.cpu == AVX_512]
    for chosen, targets in ((modules, narrow), (list(filter(works_in_lanes, modules)), wide)):
        if chosen and targets:
            names = ", ".join(f"{each.triple} ({each.cpu})" for each in targets)
            say(f"compiling {len(chosen)} modules for {names} ...")
            compile_each(chosen, partial(_write, targets), targets)


def main(names: str) -> None:
    """Ship every module for the platforms named, and print the platform tag of the wheel."""
    try:
        ship(sources.kernel_modules(), tags := platforms_named(names))
    except FastchainError as error:
        say(*error.args)
        sys.exit(2)
    print(tags[0] if len(tags) == 1 else "any")


if __name__ == "__main__":
    main(sys.argv[1])
