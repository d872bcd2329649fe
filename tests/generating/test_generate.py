"""`generate`."""

import numpy as np
import pytest

import fastchain
from fastchain.generating.shape import SYMMETRIES
from tests.reference.solver import solutions
from tests.support import HARD, corpus, run


def layout(puzzle):
    return np.array([symbol != "." for symbol in puzzle]).reshape(9, 9)


def generate(n, **request):
    made = fastchain.generate(n, seed=7, **request)
    assert len(set(fastchain.canonical_form(made))) == n
    assert all(len(solutions(puzzle)) == 1 for puzzle in made[:4])
    return made


def test_puzzles_are_minimal():
    for puzzle in generate(50):
        fewer = [puzzle[:i] + "." + puzzle[i + 1 :] for i in range(81) if puzzle[i] != "."]
        assert set(fastchain.grade(fewer).status) == {"many-solutions"}


@pytest.mark.parametrize("request_", [{}, {"min_rating": 8.8}, {"clues": "..21"}])
def test_output_depends_on_the_seed_alone(request_):
    made = fastchain.generate(12, seed=5, threads=1, **request_)
    assert fastchain.generate(20, seed=5, threads=3, **request_)[:12] == made
    assert not set(fastchain.generate(12, seed=6, **request_)) & set(made)


def test_the_corpora_are_what_their_commands_give():
    assert run("generate", "-n", 2000, "--seed", 1).stdout.split() == corpus("random.txt")
    assert fastchain.generate(20, seed=2, min_rating=8.8) == corpus("hard.txt")[:20]
    names = [technique.name for technique in fastchain.techniques("full") for _ in range(2)]
    counts = fastchain.grade(corpus("techniques.csv"), "full").counts
    assert all(counts[name][row] for row, name in enumerate(names))


def test_filters_are_met():
    assert set(fastchain.grade(generate(20, band="medium,expert")).band) == {"medium", "expert"}
    ratings = fastchain.grade(
        generate(10, ladder="se", min_rating=7.0, max_rating=7.2), "se"
    ).rating
    assert ((ratings >= 7.0) & (ratings <= 7.2)).all()
    counts = fastchain.grade(generate(5, uses=["x-wing", "w-wing"])).counts
    assert counts["x-wing"].all() and counts["w-wing"].all()
    assert set(fastchain.grade(generate(20, only="pointing"), only="pointing").status) == {"solved"}
    needy = generate(3, needs="almost-locked-triple")
    without = fastchain.grade(needy, without="almost-locked-triple")
    assert (without.rating > fastchain.grade(needy).rating).all()


IMAGES = {
    "none": lambda cells: [cells],
    "rotate180": lambda cells: [cells[::-1, ::-1]],
    "rotate90": lambda cells: [np.rot90(cells)],
    "mirror": lambda cells: [cells[:, ::-1]],
    "flip": lambda cells: [cells[::-1]],
    "diagonal": lambda cells: [cells.T],
    "anti-diagonal": lambda cells: [cells[::-1, ::-1].T],
    "dihedral": lambda cells: [cells.T, cells[::-1]],
}


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_symmetry(symmetry):
    for cells in map(layout, generate(5, symmetry=symmetry, clues=(28, 33))):
        assert all((image == cells).all() for image in IMAGES[symmetry](cells))
        assert 28 <= cells.sum() <= 33


@pytest.mark.parametrize(
    ("clues", "counts"), [(21, {21}), ("40..42", {40, 41, 42}), ("80..", {80})]
)
def test_clues(clues, counts):
    assert {layout(puzzle).sum() for puzzle in generate(15, clues=clues)} == counts


def test_pattern(tmp_path):
    made = generate(6, pattern=HARD, band="hard")
    assert all((layout(puzzle) == layout(HARD)).all() for puzzle in made)
    drawn = "\n".join(" ".join("X" if given else "." for given in row) for row in layout(HARD))
    (tmp_path / "pattern.txt").write_text(drawn)
    result = run(
        "generate", "-n", 6, "--seed", 7, "--band", "hard", "--pattern", tmp_path / "pattern.txt"
    )
    assert result.stdout.split() == made


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"clues": "10..16"}, "fewer than 17"),
        ({"clues": "30..20"}, "from 30 to 20"),
        ({"clues": "many"}, "MIN..MAX"),
        ({"clues": "22..23", "symmetry": "rotate90"}, "no layout"),
        ({"symmetry": "miror"}, "nearest is 'mirror'"),
        ({"pattern": "x" * 80}, "80 cells"),
        ({"pattern": "." * 18 + "x" * 63}, "row 1 and row 2"),
        ({"pattern": HARD, "symmetry": "flip"}, "does not have flip"),
        ({"min_rating": 5, "max_rating": 4}, "impossible"),
        ({"min_rating": 12}, "impossible"),
        ({"band": "easy", "uses": "x-wing"}, "impossible.*x-wing"),
        ({"band": "extreme", "only": "basics"}, "impossible"),
        ({"uses": "medusa", "ladder": "core"}, "core ladder"),
        ({"band": "hardd"}, "nearest is 'hard'"),
        ({"seed": -1}, "seed"),
    ],
)
def test_an_impossible_request_is_refused(request_, message):
    with pytest.raises(fastchain.FastchainError, match=message):
        fastchain.generate(1, **request_)


def test_a_timeout_ends_the_search_with_what_it_has():
    result = run("generate", "-n", 5, "--clues", 17, "--band", "extreme", "--timeout", 0.3)
    assert (result.returncode, result.stdout) == (0, "") and "0 of 5" in result.stderr
