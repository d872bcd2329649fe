"""Five scales against Denis Berthier's whole controlled-bias collection.

FASTCHAIN_CONTROLLED_BIAS names a copy of his Controlled-bias_Sudoku_generator_and_collection.
"""

import os
from pathlib import Path

import pytest

from benchmarks.published import CONTROLLED_BIAS, agreement, in_controlled_bias

COPY = os.environ.get("FASTCHAIN_CONTROLLED_BIAS")


@pytest.mark.skipif(not COPY, reason="FASTCHAIN_CONTROLLED_BIAS is not set")
@pytest.mark.parametrize("ladder", CONTROLLED_BIAS)
def test_every_published_rating(ladder):
    found = agreement(ladder, in_controlled_bias(Path(COPY), ladder))
    print(f"\n{ladder}: {found}")
    assert found.equal >= (0.9995 if "whips" in ladder else 1) * sum(found) > 0
