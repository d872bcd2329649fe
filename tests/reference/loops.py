"""Loops and chains, by breadth-first search over (node, on or off).

A node is a digit with a set of cells; a candidate is a node of one cell.
"""

from collections import defaultdict
from functools import cache
from itertools import combinations, permutations, product

from tests.reference.grid import BOXES, DIGITS, HOUSES, LINES, PEERS, seeing_all
from tests.reference.registry import reference

CROSSINGS = [box & line for box, line in product(BOXES, LINES) if box & line]


def node(candidate):
    return candidate[2], frozenset([candidate[:2]])


def conjugates(grid):
    pairs = [grid.among([digit], house) for digit, house in product(DIGITS, HOUSES)]
    return [tuple(map(node, pair)) for pair in pairs if len(pair) == 2]


def bivalues(grid):
    pairs = [grid.among(DIGITS, [cell]) for cell in grid.marks]
    return [tuple(map(node, pair)) for pair in pairs if len(pair) == 2]


def groups(grid):
    for digit, house in product(DIGITS, HOUSES):
        places = grid.places(digit, house)
        for size in range(1, min(4, len(places))):
            for side in map(frozenset, combinations(places, size)):
                if all(any(part <= c for c in CROSSINGS) for part in (side, places - side)):
                    yield (digit, side), (digit, places - side)


def almost_locked_sets(grid):
    return {
        frozenset(cells)
        for house in HOUSES
        for size in range(1, 9)
        for cells in combinations(grid.open(house), size)
        if len(grid.digits(cells)) == size + 1
    }


def sets(grid):
    for cells in almost_locked_sets(grid):
        yield from combinations([(d, grid.places(d, cells)) for d in grid.digits(cells)], 2)


class Graph:
    def __init__(self, grid, kinds, in_cells):
        self.grid, self.strong = grid, defaultdict(set)
        for kind in kinds:
            for a, b in kind(grid):
                self.strong[a].add(b)
                self.strong[b].add(a)
        by_digit = defaultdict(list)
        for one in {*self.strong, *map(node, grid.candidates)}:
            by_digit[one[0]].append(one)

        @cache
        def weak(one):
            digit, cells = one
            seen = seeing_all(cells)
            linked = {other for other in by_digit[digit] if other[1] <= seen}
            if in_cells and len(cells) == 1:
                linked |= {(other, cells) for other in grid.digits(cells) - {digit}}
            return linked

        self.weak = weak

    def implied(self, candidate, on, bound):
        """Every (node, on) that an assumption reaches within so many inferences."""
        reached = frontier = {(node(candidate), on)}
        for _ in range(bound):
            frontier = {
                (other, not state)
                for one, state in frontier
                for other in (self.weak(one) if state else self.strong.get(one, ()))
            } - reached
            reached = reached | frontier
        return reached

    def contradicted(self, on, bound):
        return {c for c in self.grid.candidates if (node(c), not on) in self.implied(c, on, bound)}


@reference("discontinuous-x-cycle", kinds=[conjugates], in_cells=False)
@reference("discontinuous-nice-loop", kinds=[conjugates, bivalues], in_cells=True)
def discontinuous(grid, kinds, in_cells, bound=24):
    graph = Graph(grid, kinds, in_cells)
    return graph.contradicted(True, bound), graph.contradicted(False, bound)


@reference("continuous-x-cycle", kinds=[conjugates], in_cells=False)
@reference("continuous-nice-loop", kinds=[conjugates, bivalues], in_cells=True)
def continuous(grid, kinds, in_cells, bound=24):
    graph, removed = Graph(grid, kinds, in_cells), set()
    for a in grid.candidates:
        reached = graph.implied(a, False, bound - 1)
        for digit, (cell,) in (b for b in graph.weak(node(a)) if (b, True) in reached):
            if cell == a[:2]:
                removed |= grid.among(set(DIGITS) - {digit, a[2]}, [cell])
            else:
                removed |= grid.among([digit], PEERS[cell] & PEERS[a[:2]])
    return removed


@reference("xy-chain", kinds=[bivalues], in_cells=False)
@reference("grouped-x-cycle", kinds=[groups], in_cells=False)
@reference("grouped-nice-loop", kinds=[groups, bivalues], in_cells=True)
@reference("als-nice-loop", kinds=[groups, sets], in_cells=True)
@reference("als-chain", kinds=[sets], in_cells=False)
@reference("als-xy-wing", kinds=[sets], in_cells=False, bound=7)
def chain(grid, kinds, in_cells, bound=24):
    return Graph(grid, kinds, in_cells).contradicted(True, bound)


@reference("als-xz")
def als_xz(grid):
    places = {
        cells: {digit: grid.places(digit, cells) for digit in grid.digits(cells)}
        for cells in almost_locked_sets(grid)
    }
    seen = cache(seeing_all)
    removed = set()
    for a, b in permutations(places.values(), 2):
        shared = a.keys() & b.keys()
        restricted = {x for x in shared if b[x] <= seen(a[x])}
        for z in shared:
            if restricted - {z}:
                removed |= grid.among([z], seen(a[z]) & seen(b[z]))
        for z in a:
            if len(restricted - {z}) >= 2:
                removed |= grid.among([z], seen(a[z]))
    return removed


@reference("death-blossom")
def death_blossom(grid):
    petals, removed = almost_locked_sets(grid), set()
    for stem, digits in grid.marks.items():
        outcomes = []
        for x in digits:
            outcomes.append(grid.among([x], PEERS[stem]))
            for petal in petals:
                if x in grid.digits(petal) and grid.places(x, petal) <= PEERS[stem]:
                    for z in grid.digits(petal) - {x}:
                        outcomes[-1] |= grid.among([z], seeing_all(grid.places(z, petal)))
        if len(outcomes) > 1:
            removed |= set.intersection(*outcomes)
    return removed
