"""`morph`, expands, and what `--same` compares."""

import itertools
from collections import Counter

import numpy as np
import pytest

import fastchain
from fastchain import FastchainError
from fastchain.cli.main import main
from fastchain.io.read.in_memory import as_puzzles
from tests.running import table
from tests.support import EASY, EXPERT, HARD, Morph, after_a_removal, puzzles

SOME = puzzles()[:50]
# Its rows are shifts of each other, so 54 morphs or more give its minimal form.
REGULAR = "".join(str((3 * r + r // 3 + c) % 9 + 1) for r in range(9) for c in range(9))


def test_solutions_and_positions_follow_their_puzzles():
    morphs, solutions = fastchain.morph(SOME, 5), fastchain.solve(SOME).solution
    assert (fastchain.canonical_form(morphs) == fastchain.canonical_form(SOME)).all()
    assert (fastchain.morph(solutions, 5) == fastchain.solve(morphs).solution).all()
    starts = [fastchain.explain(puzzle)[0].position for puzzle in SOME]
    assert fastchain.morph(starts, 5).tolist() == [fastchain.explain(p)[0].position for p in morphs]
    assert fastchain.morph(["x", None, *SOME[2:9]], 5).tolist() == ["x", "", *morphs[2:9]]
    assert not (fastchain.morph(SOME, 6) == morphs).any()
    assert not (fastchain.morph(SOME) == fastchain.morph(SOME)).any()


def test_numbers_come_back_as_numbers():
    digits = as_puzzles(SOME).givens.reshape(-1, 9, 9)
    morphs = fastchain.morph(digits, 2**70)
    assert morphs.shape == digits.shape
    assert as_puzzles(morphs).texts() == fastchain.morph(SOME, 2**70).tolist()
    masks = np.where(digits, 1 << digits.astype(int) >> 1, 511)
    expected = np.where(morphs, 1 << morphs.astype(int) >> 1, 511)
    assert (fastchain.morph(candidates=masks, seed=2**70) == expected).all()
    with pytest.raises(FastchainError, match="index 1: 10 at r1c1"):
        fastchain.morph([[0] * 81, [10] * 81], 1)
    with pytest.raises(FastchainError, match="seed"):
        fastchain.morph(SOME, -1)


def test_every_morph_is_as_likely():
    grids = np.zeros((162_000, 81), np.uint8)
    grids[:, :2] = 1, 2
    morphs = fastchain.morph(grids, 1)
    cells = np.nonzero(morphs)[1].reshape(-1, 2)
    for pairs, kinds in ((cells, 162), (morphs[morphs > 0].reshape(-1, 2), 72)):
        counts = Counter(map(tuple, pairs.tolist()))
        assert len(counts) == kinds
        assert all(abs(count * kinds / len(grids) - 1) < 0.15 for count in counts.values())


def test_a_seed_gives_the_same_morph_on_every_machine():
    expected = "6....19....283.6....84.7..............3.9....7.1...23..14..3..7.3....12.........."
    assert fastchain.morph(EASY, 1).tolist() == [expected]


def test_the_expand_is_where_singles_stall():
    some = [*SOME, after_a_removal(EXPERT), "x", "." * 81]
    expands = fastchain.grade(some, also="expand").also["expand"].tolist()
    stuck = iter(fastchain.coverage(some, only="singles").stuck)
    singles = fastchain.grade(some, only="singles")
    for row, expand in enumerate(expands[:-2]):
        if singles.status[row] == "solved":
            assert expand == singles.solution[row]
        elif len(expand) == 729:
            assert expand == next(stuck).replace("0", ".")
        else:
            assert expand == as_puzzles(next(stuck).replace("0", ".")).givens.tobytes().hex()[
                1::2
            ].replace("0", ".")
    assert (len(expands[-3]), expands[-2:]) == (729, ["", ""])
    with pytest.raises(FastchainError, match="no number"):
        fastchain.stats(SOME, also="expand")


def least_with_minimal_solution(puzzle, solution):
    """Try every first row and order of the columns; the order of the other rows is then plain."""
    thirds = list(itertools.permutations(range(3)))
    orders = [
        [3 * stack + column for stack, own in zip(stacks, inner, strict=True) for column in own]
        for stacks, *inner in itertools.product(thirds, repeat=4)
    ]
    grids = as_puzzles([solution, puzzle]).givens.reshape(2, 9, 9)
    best = []
    for both, first in itertools.product((grids, grids.transpose(0, 2, 1)), range(9)):
        for full, part in both[:, :, orders].transpose(2, 0, 1, 3):
            labels = np.argsort([0, *full[first]])
            rows = list(zip(labels[full].tolist(), labels[part].tolist(), strict=True))
            ordered = [
                row for band in sorted(sorted(rows[n : n + 3]) for n in (0, 3, 6)) for row in band
            ]
            best.append(tuple(zip(*ordered, strict=True)))
    return ["".join(str(d or ".") for row in rows for d in row) for rows in min(best)]


@pytest.mark.parametrize("puzzle", [HARD, "." * 3 + REGULAR[3:40] + "." * 4 + REGULAR[44:]])
def test_the_form_by_solution_is_the_least(puzzle):
    solution = fastchain.solve(puzzle).solution[0]
    grid, form = least_with_minimal_solution(puzzle, solution)
    assert set(fastchain.canonical_form(fastchain.morph([puzzle] * 200, 1), "solution")) == {form}
    assert set(fastchain.canonical_form(fastchain.morph([solution] * 200, 1))) == {grid}


def test_a_faulty_puzzle_has_no_form_by_solution_or_expand():
    for same in ("solution", "expand"):
        assert fastchain.canonical_form(["x", EASY[:60] + "." * 21], same).tolist() == ["", ""]
    with pytest.raises(FastchainError, match="solution"):
        fastchain.canonical_form(EASY, "solutions")


@pytest.fixture
def related(tmp_path, monkeypatch):
    """A puzzle, a morph, its expand, one with a further clue, pencil marks, and a stranger."""
    monkeypatch.chdir(tmp_path)
    grades = fastchain.grade(HARD, also="expand")
    expand, solution = grades.also["expand"][0], grades.solution[0]
    cell = expand.index(".")
    eased = HARD[:cell] + solution[cell] + HARD[cell + 1 :]
    rows = [HARD, *(Morph(n).puzzle(p) for n, p in enumerate((HARD, expand, eased)))]
    (tmp_path / "in").write_text("\n".join([*rows, after_a_removal(HARD), EXPERT, "." * 81]))
    (tmp_path / "test").write_text(HARD)


@pytest.mark.parametrize("command", ["grade", "solve"])
@pytest.mark.parametrize(
    ("same", "kept"), [("puzzle", "34567"), ("expand", "4567"), ("solution", "67")]
)
def test_same_says_what_is_dropped(related, capsys, command, same, kept):
    for option, first in ((["--unique"], "1"), (["--exclude", "test"], "")):
        assert main([command, "in", "--same", same, "--canonical", *option]) == 1
        rows = table(capsys.readouterr().out)
        assert "".join(row["line"] for row in rows) == first + kept
        forms = fastchain.canonical_form([row["puzzle"] for row in rows], same)
        assert [row["canonical"] for row in rows] == forms.tolist()


def test_same_alone_is_refused(related, capsys):
    assert main(["grade", "in", "--same", "solution"]) == 2
    assert "--same needs" in capsys.readouterr().err
