"""Reads the CPU quota that Linux's control groups, and so a container, give this process.

loky has such a function, but it looks only at the root group, and so misses a nested one.
"""

import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath


def _lines(file: Path) -> list[str]:
    try:
        return os.fsdecode(file.read_bytes()).splitlines()
    except OSError:
        return []


def _groups(process: Path) -> Iterator[Path]:
    """Yield the folders of a process's groups for the CPU, and of the groups around those."""
    places = {}  # by the type of their file system, which is cgroup2 for version 2
    for line in _lines(process / "cgroup"):
        _, controllers, place = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            places["cgroup" if controllers else "cgroup2"] = PurePosixPath(place)
    for line in _lines(process / "mountinfo"):
        mount, _, system = line.partition(" - ")
        kind, options = system.partition(" ")[0], system.rpartition(" ")[2].split(",")
        if kind in places and (kind == "cgroup2" or "cpu" in options):
            # A container may see only a part of the tree, whose top is the group `top`.
            top, folder = mount.split()[3:5]
            own = places[kind]
            parts = own.relative_to(top).parts if own.is_relative_to(top) else ()
            yield from (Path(folder, *parts[:depth]) for depth in range(len(parts) + 1))


def _quota(group: Path) -> int | None:
    """Return the cores that one group allows, rounded up. "max" and -1 stand for no limit."""
    files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    words = [word for name in files for line in _lines(group / name) for word in line.split()]
    if len(words) == 2 and all(word.isdecimal() and int(word) for word in words):
        return math.ceil(int(words[0]) / int(words[1]))
    return None


@cache
def cpu_quota(process: str = "/proc/self") -> int | None:
    """Return the least of the quotas that hold for a process, in cores, or None if it has none."""
    return min(filter(None, map(_quota, _groups(Path(process)))), default=None)
