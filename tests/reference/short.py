"""Checks a short path slowly: singles on sets, and every other step by the list of `find`."""

import copy

from fastchain.proofs.board import Board, to_step
from fastchain.scales.lookup import load
from fastchain.sudoku.notation import Position, parse_position
from tests.reference.grid import CELLS, HOUSES, PEERS, Grid


class Game:
    """A position that steps change. `rungs` are those up to a rating, singles among them."""

    def __init__(self, position, ladder, rating):
        self.start = parse_position(str(position))
        self.grid = Grid(self.start)
        self.rungs = [rung for rung in load(ladder).rungs if rung.rating <= round(10 * rating)]

    def position(self):
        digits = self.grid.marks | {cell: {digit} for cell, digit in self.grid.placed.items()}
        marks = [sum(1 << digit - 1 for digit in digits[cell]) for cell in CELLS]
        placed = sum(1 << index for index, cell in enumerate(CELLS) if cell in self.grid.placed)
        return Position(marks, placed, self.start.given, self.start.from_candidates)

    def copy(self):
        other = copy.copy(self)
        other.grid = Grid(self.position())
        return other

    def apply(self, eliminations, placements):
        marks = self.grid.marks
        for row, column, digit in placements:
            if marks.pop((row, column), None):
                self.grid.placed[row, column] = digit
                eliminations = [*eliminations, *((*peer, digit) for peer in PEERS[row, column])]
        for row, column, digit in eliminations:
            if (row, column) in marks:
                marks[row, column] -= {digit}

    def singles(self):
        """Every naked and hidden single, whatever the rungs are."""
        marks = self.grid.marks
        found = [(*cell, *digits) for cell, digits in marks.items() if len(digits) == 1]
        for house in HOUSES:
            for digit in self.grid.digits(house):
                if len(places := self.grid.places(digit, house)) == 1:
                    found.append((*next(iter(places)), digit))
        return found

    def fill(self):
        """Apply singles to a standstill, and return whether they solve it."""
        while found := self.singles():
            self.apply([], found)
        return not self.grid.marks

    def offers(self, name=None):
        """The eliminations and placements of each step that is no single, or of one technique's."""
        position, found = self.position(), []
        for technique, bound in dict.fromkeys((rung.technique, rung.bound) for rung in self.rungs):
            if technique.family == "singles" or name not in (None, technique.name):
                continue
            for pattern in Board(position).patterns(technique, bound):
                step = to_step(technique, pattern.tobytes(), position)
                if technique.traced:
                    found += [([each], []) for each in step.eliminations]
                    found += [([], [each]) for each in step.placements]
                else:
                    found.append((step.eliminations, step.placements))
        return found


def beyond_singles(steps):
    return [step for step in steps if not step.technique.endswith(("-single", "full-house"))]


def solves(game, steps):
    """Whether singles and some steps solve a game.

    A step does as much of its effect as any one pattern of its technique still proves, if any does.
    """
    if game.fill() or not steps:
        return not game.grid.marks
    step, choices = steps[0], []
    for removed, placed in game.offers(step.technique):
        part = ({*removed} & {*step.eliminations}, {*placed} & {*step.placements})
        if any(part) and part not in choices:
            choices.append(part)
    for choice in choices or [([], [])]:
        later = game.copy()
        later.apply(*choice)
        if solves(later, steps[1:]):
            return True
    return False


def droppable(puzzle, steps, rating, ladder="standard"):
    """The steps beyond singles without each of which the others still solve the puzzle."""
    hard = beyond_singles(steps)
    return [
        step
        for index, step in enumerate(hard)
        if solves(Game(puzzle, ladder, rating), hard[:index] + hard[index + 1 :])
    ]


def one_step_is_enough(puzzle, rating, ladder="standard"):
    stalled = Game(puzzle, ladder, rating)
    stalled.fill()
    for offer in stalled.offers():
        game = stalled.copy()
        game.apply(*offer)
        if game.fill():
            return True
    return False


def check_valid(puzzle, steps, rating, ladder="standard"):
    """Check that each step holds at the position that those before lead to. Return the end."""
    game, number = Game(puzzle, ladder, rating), None
    for step in steps:
        if step.round is None or step.round != number:
            here, number = game.copy(), step.round
        assert step.position == here.position() and step.rating <= rating
        if beyond_singles([step]):
            assert (step.eliminations, step.placements) in here.offers(step.technique)
        else:
            assert step.placements[0] in here.singles()
        game.apply(step.eliminations, step.placements)
    return game
