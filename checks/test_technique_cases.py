"""Each case gives a position, a technique, and candidates that it must remove there."""

import pytest

import fastchain
from checks.data import table
from tests.support import removed_by

CASES = table("technique-cases")


@pytest.mark.parametrize(
    "case", CASES, ids=[f"{case['technique']}-{line}" for line, case in enumerate(CASES, 2)]
)
def test_case(case):
    removed = removed_by(fastchain.find(case["position"], case["technique"]))
    assert set(case["removes"].split()) <= {f"r{r}c{c}<>{d}" for r, c, d in removed}
