"""What the benchmarks measure with."""

import sys

from benchmarks.timing import timed_apart
from tests.support import posix_only


@posix_only
def test_peak_memory_is_the_commands_own():
    held = b"x" * 300_000_000
    usage = timed_apart(sys.executable, "-c", "b'x' * 100_000_000")
    assert 100 < usage.megabytes < 200 < len(held) / 1e6
