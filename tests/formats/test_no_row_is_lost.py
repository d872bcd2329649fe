"""Whatever looks like a puzzle is graded, reported as faulty, or refused with its place."""

import random

import pytest

import fastchain
from tests.formats.planting import SHAPES, as_bytes
from tests.support import puzzles

SEEDS = 40


def planted(shape, seed, damaged):
    """A file, the sound puzzles in it, and how many damaged ones it has."""
    chance = random.Random(f"{shape.__name__} {seed}")
    spare, *chosen = chance.sample(puzzles(), chance.choice([2, 3, 4, 6, 10, 13]))
    written = list(chosen)
    if damaged:
        sound = chosen.pop(row := chance.choice([0, chance.randrange(len(chosen))]))
        written[row] = chance.choice([sound[:-1], sound + "1", sound[:40] + "O" + sound[41:]])
    return as_bytes(shape(written, spare, chance)), chosen


@pytest.mark.parametrize("damaged", [False, True], ids=["sound", "one damaged"])
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.__name__)
def test_planted_puzzles_are_counted_out_again(tmp_path, shape, damaged):
    for seed in range(SEEDS):
        content, expected = planted(shape, seed, damaged)
        (tmp_path / "input").write_bytes(content)
        file = fastchain.read(tmp_path / "input")
        sound = [text for row, text in enumerate(file) if row not in file.faults]
        assert (sorted(sound), len(file.faults)) == (sorted(expected), damaged), seed
