"""`hint`."""

import json
import random
from collections import Counter

import numpy as np
import pytest

import fastchain
from fastchain.cli.main import main
from fastchain.sudoku.notation import marks_text, parse_position
from tests.reference.short import Game, beyond_singles, check_valid
from tests.support import EASY, EXPERT, HARD, puzzles

SOLUTION = "765249318391865472482173695917452836236918754548736921123694587854327169679581243"


def put(grid, **cells):
    """A grid with some cells changed, named as in r1c2="5"."""
    changed = {9 * int(name[1]) + int(name[3]) - 10: text for name, text in cells.items()}
    return [changed.get(cell, grid[cell]) for cell in range(81)]


def entered(**cells):
    return "".join(put("." * 81, **cells))


def test_mistakes_are_named_and_no_step_is_given():
    entries = entered(r1c1="1", r1c2=SOLUTION[1], r1c3="7", r9c9=SOLUTION[80])
    marks = put([""] * 81, r1c2="9", r2c1="19", r2c2=SOLUTION[10], r1c4="5")
    hint = fastchain.hint(EXPERT, entries, marks)
    assert hint.mistakes == [(1, 1, 1), (1, 3, 7), (2, 1, int(SOLUTION[9]))]
    assert (hint.step, hint.solved, hint.erased) == (None, False, hint.mistakes[2:])
    assert str(hint).splitlines()[0] == "r1c1: the entry 1 is wrong"


def test_none_is_a_blank():
    entries = [[None, 3, *[None] * 7], *[[None] * 9] * 8]
    hint = fastchain.hint(EXPERT, entries, [None, None, [1, 2], *[0] * 78])
    assert hint.mistakes == [(1, 2, 3), (1, 3, 5)]


def test_a_finished_game_has_neither():
    hint = fastchain.hint(EXPERT, SOLUTION)
    assert (hint.mistakes, hint.step, hint.solved) == ([], None, True)


def stalled(puzzle):
    """The entries and masks at the first step of a path that is no single, and that step."""
    step = next(step for step in fastchain.explain(puzzle) if step.eliminations)
    marks = step.position.marks
    return "".join(str(m.bit_length()) if m.bit_count() == 1 else "." for m in marks), marks, step


def test_one_mark_is_a_naked_single_and_no_marks_are_all():
    entries, masks, _ = stalled(HARD)
    assert fastchain.hint(HARD, entries) == fastchain.hint(HARD, entries, masks)
    cell, solution = entries.index("."), fastchain.solve(HARD).solution[0]
    marks = [solution[at] * (at == cell) for at in range(81)]
    single = fastchain.hint(HARD, entries, marks, without="hidden-single").step
    assert single.placements == [(cell // 9 + 1, cell % 9 + 1, int(solution[cell]))]
    assert single.technique == "naked-single" and not single.position.placed >> cell & 1


def test_marks_come_in_every_form():
    entries, masks, _ = stalled(HARD)
    masks = [mask * (mask.bit_count() > 1) for mask in masks]
    sets = [{digit for digit in range(1, 10) if mask >> digit - 1 & 1} for mask in masks]
    nested = [[sorted(cell) for cell in sets[row : row + 9]] for row in range(0, 81, 9)]
    forms = (masks, np.reshape(masks, (9, 9)), marks_text(masks), sets, nested, [0] * 81, "." * 729)
    assert len({str(fastchain.hint(HARD, entries, marks)) for marks in forms}) == 1


@pytest.mark.parametrize("ladder", ["standard", "se", "braids"])
def test_following_the_hints_solves_a_puzzle_from_any_sound_board(ladder):
    chance = random.Random(1)
    for puzzle in [EXPERT, *chance.sample(puzzles(), 3)]:
        grades, entries, ratings = fastchain.grade(puzzle, ladder), [0] * 81, []
        masks = list(parse_position(puzzle).marks)
        if puzzle != EXPERT:  # a player who has erased false marks at random
            for cell in chance.sample(range(81), 20):
                masks[cell] &= chance.getrandbits(9) | 1 << int(grades.solution[0][cell]) - 1
        while step := (hint := fastchain.hint(puzzle, entries, masks, ladder=ladder)).step:
            ratings.append(step.rating)
            for row, column, digit in step.placements:
                entries[9 * row + column - 10] = digit
            for row, column, digit in step.eliminations:
                masks[9 * row + column - 10] ^= 1 << digit - 1
        assert hint.solved and (puzzle != EXPERT or max(ratings) == grades.rating[0])


def played(puzzle, ladder="standard"):
    """Yield each hint that a player gets who follows them and keeps no pencil marks."""
    entries = [0] * 81
    while not (hint := fastchain.hint(puzzle, entries, ladder=ladder)).solved:
        yield hint
        ((row, column, digit),) = hint.steps[-1].placements
        entries[9 * row + column - 10] = digit


@pytest.mark.parametrize("ladder", ["standard", "se", "whips"])
def test_hints_alone_finish_a_puzzle_with_no_pencil_marks(ladder):
    hints = list(played(EXPERT, ladder))
    assert len(hints) == EXPERT.count(".") and any(len(hint.steps) > 1 for hint in hints)
    assert not any(step.placements for hint in hints for step in hint.steps[:-1])


def leaves_a_single(game, steps):
    """Whether so many steps, or fewer, can place a digit or leave a single."""
    for offer in game.offers() if steps else ():
        later = game.copy()
        later.apply(*offer)
        if offer[1] or later.singles() or leaves_a_single(later, steps - 1):
            return True
    return False


def test_a_hint_has_few_steps_of_the_easiest_techniques_that_place_a_digit():
    sizes = Counter()
    for puzzle in puzzles()[::50]:
        for hint in (hint for hint in played(puzzle) if beyond_singles(hint.steps)):
            position, hard = hint.step.position, beyond_singles(hint.steps)
            rating = max(step.rating for step in hard)
            check_valid(position, hint.steps, rating)
            easier = fastchain.explain(position, max_rating=rating - 0.1)
            assert not any(step.placements for step in easier)
            assert not leaves_a_single(Game(position, "standard", rating), min(len(hard) - 1, 2))
            sizes[min(len(hard), 3)] += 1
    assert sizes.keys() == {1, 2, 3}


def test_a_ladder_that_cannot_place_a_digit_gives_no_steps():
    end = fastchain.explain(EXPERT, only="basics").to_dict()["end"]
    entries = parse_position(end).digits(parse_position(end).placed)
    hint = fastchain.hint(EXPERT, entries, only="basics")
    assert (hint.steps, hint.step, str(hint)) == ([], None, "These techniques lead to no digit.")


def test_a_step_has_a_title_and_a_region():
    found = {s.technique: s for puzzle in puzzles()[::4] for s in fastchain.explain(puzzle)}
    titles = {"x-wing": "X-Wing", "xy-chain": "XY-Chain", "als-xz": "ALS-XZ"}
    titles |= {"naked-pair": "Naked Pair", "finned-x-wing": "Finned X-Wing"}
    assert {name: found[name].title for name in titles} == titles
    assert found["x-wing"].region == found["x-wing"].to_dict()["pattern"]["base"]
    ((row, column, _),) = found["naked-single"].placements
    assert found["naked-single"].region == [f"box {(row - 1) // 3 * 3 + (column + 2) // 3}"]
    assert all(step.region == step.to_dict()["region"] != [] for step in found.values())


def test_the_players_entries_are_not_givens():
    puzzle = fastchain.generate(seed=3, ladder="full", uses="avoidable-rectangle", related=True)[0]
    path = fastchain.explain(puzzle, "full")
    position = next(step for step in path if step.technique == "avoidable-rectangle").position
    entries = [m.bit_length() * (position.placed >> c & 1) for c, m in enumerate(position.marks)]
    hint = fastchain.hint(puzzle, entries, position.marks, ladder="full")
    assert hint.step.technique == "avoidable-rectangle"


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (("." + EXPERT[1:],), "the givens: several solutions"),
        (("77" + EXPERT[2:],), "the givens: two 7s in row 1"),
        ((f":0000:x:+{EXPERT}::",), "the givens: .* give those apart"),
        (([EASY, HARD],), "the givens: 2 grids"),
        ((EASY, EASY[1:]), "the entries: 80 cells"),
        ((EASY, None, ["x"] * 81), "the marks: 'x' at r1c1"),
        ((EASY, None, [512] * 81), "the marks: 512 at r1c1"),
    ],
)
def test_a_fault_names_its_part(parts, message):
    with pytest.raises(fastchain.FastchainError, match=message):
        fastchain.hint(*parts)


def test_the_command(tmp_path, capsys):
    assert main(["hint", EXPERT]) == 0
    assert capsys.readouterr().out == "hidden-single (1.2)\n  box 7 has one place for 1 => r7c1=1\n"
    (tmp_path / "marks.txt").write_text(marks_text(put([0] * 81, r7c1=0b10000000)) + "\n")
    words = ["hint", EXPERT, "--entries", entered(r1c2="7"), "--marks", str(tmp_path / "marks.txt")]
    assert main([*words, "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["mistakes"], record["step"]) == ([[1, 2, 7], [7, 1, 1]], None)
