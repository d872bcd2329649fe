"""`--unique` and `--exclude` on pencil marks."""

import numpy as np
import pytest

import fastchain
from fastchain.cli.main import main
from fastchain.engine.morphs import canonical_forms
from fastchain.engine.sameness import SeenRows, keys_of
from fastchain.sudoku.notation import parse_position
from fastchain.sudoku.puzzles import from_texts
from tests.reference.grid import PEERS, Grid
from tests.running import table
from tests.support import EASY, EXPERT, Morph, after_a_removal, corpus

SPELLINGS = {
    "ours": lambda puzzle: str(parse_position(puzzle)),
    "dots": lambda puzzle: parse_position(puzzle).replace("0", "."),
    "zeros": lambda puzzle: parse_position(puzzle).replace(".", "0"),
    "nothing struck": lambda puzzle: "".join(
        "123456789" if given == "." else given.ljust(9, ".") for given in puzzle
    ),
}


@pytest.fixture
def written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(rows, *words, excluded=()):
        (tmp_path / "in").write_text("\n".join(rows))
        (tmp_path / "test").write_text("\n".join(excluded))
        assert main(["solve", "in", *words]) == 0
        out, err = capsys.readouterr()
        return [int(row["line"]) for row in table(out)], err

    return call


def with_a_hidden_given():
    """A puzzle, and the same with a clue more, which changes none of its candidates."""
    for puzzle in corpus("random.txt"):
        grid = Grid(parse_position(puzzle))
        for (row, column), digits in grid.marks.items():
            if len(digits) == 1 and not digits & grid.digits(PEERS[row, column]):
                cell = 9 * row + column - 10
                return puzzle, f"{puzzle[:cell]}{min(digits)}{puzzle[cell + 1 :]}"


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_candidates_of_some_givens_are_that_puzzle(written, spelling):
    plain = [with_a_hidden_given()[0], EASY, *corpus("hard.txt")[:30]]
    marks = [SPELLINGS[spelling](Morph(seed).puzzle(each)) for seed, each in enumerate(plain)]
    for first, second in ((plain, marks), (marks, plain)):
        lines, messages = written([EXPERT, *first], "--exclude", "test", excluded=second)
        assert lines == [1] and "pencil marks" not in messages
        assert written([*first, *second], "--unique")[0] == list(range(1, len(plain) + 1))
    assert fastchain.canonical_form(marks[1]) == fastchain.canonical_form(EASY)


def test_two_puzzles_with_the_same_candidates_stay_apart(written):
    fewer, more = with_a_hidden_given()
    assert written([fewer, more, SPELLINGS["dots"](fewer)], "--unique")[0] == [1, 2]
    assert written([fewer], "--exclude", "test", excluded=[more])[0] == [1]


def test_other_marks_are_compared_as_written_and_counted(written):
    late = after_a_removal(EXPERT)
    morph = Morph(1).position(late)
    lines, messages = written([late, morph, late, EXPERT], "--unique")
    assert lines == [1, 2, 4] and "2 rows of pencil marks are not just" in messages
    lines, messages = written([late, EASY], "--exclude", "test", excluded=[late])
    assert lines == [2] and "in test, 1 row of pencil marks is not just" in messages


def test_the_size_of_blocks_does_not_matter():
    fewer, more = with_a_hidden_given()
    marks = SPELLINGS["dots"](fewer)
    for rows, expected in (
        ([fewer, more, marks, fewer], [0, 0, 1, 1]),
        ([marks, fewer, more, EASY], [0, 1, 1, 0]),
    ):
        for size in (1, 2, 4):
            seen, blocks = SeenRows(), [from_texts(rows[n : n + size]) for n in range(0, 4, size)]
            repeats = [seen.add(keys_of(block, canonical_forms(block))) for block in blocks]
            assert np.concatenate(repeats).tolist() == expected
