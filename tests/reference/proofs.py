"""Reads printed proofs and checks them against a position, with nothing from the package.

A node is a set of cells. A claim is (digit, node, on): the digit is in one of them, or in none.
"""

import re
from collections import namedtuple
from functools import cache
from itertools import combinations, pairwise, product

from tests.reference.exotic import tridagons
from tests.reference.grid import BOXES, COLUMNS, DIGITS, HOUSES, PEERS, ROWS, seeing_all

NODE = r"\[([rc\d|]+)\]"
LINK = r"([-=])(\d)(?:\|(\d))?([-=])"
Link = namedtuple("Link", "start end strong first second")  # its digits at the start and the end


def cells(text):
    """r1c23,r4c5 as a set."""
    parts = [re.fullmatch(r"r(\d+)c(\d+)", part).groups() for part in re.split("[,|]", text)]
    return frozenset((int(r), int(c)) for rows, columns in parts for r in rows for c in columns)


def conclusions(text):
    """r1c2=3, r4c5<>6 as a set of (row, column, digit, placed)."""
    parts = [re.fullmatch(r"r(\d)c(\d)(=|<>)(\d)", part).groups() for part in text.split(", ")]
    return {(int(r), int(c), int(digit), sign == "=") for r, c, sign, digit in parts}


def is_almost_locked(grid, group):
    return any(group <= house for house in HOUSES) and len(grid.digits(group)) == len(group) + 1


def is_strong(grid, a, start, b, end):
    """Whether a in `start` and b in `end` cannot both be false."""
    if a == b:
        return not start & end and any(grid.places(a, house) == start | end for house in HOUSES)
    return any(
        is_almost_locked(grid, group := start | end | frozenset(more))
        and (grid.places(a, group), grid.places(b, group)) == (start, end)
        for house in HOUSES
        if start | end <= house
        for size in range(8)
        for more in combinations(grid.open(house - start - end), size)
    )


def is_weak(a, start, b, end):
    """Whether a in `start` and b in `end` cannot both be true."""
    return end <= seeing_all(start) if a == b else start == end and len(start) == 1


def check_claims(grid, claims):
    """Each claim follows from the one before, by a strong and a weak inference in turn."""
    for digit, node, _ in claims:
        assert grid.places(digit, node) == node, "not a candidate"
    for (a, start, was_on), (b, end, on) in pairwise(claims):
        assert on != was_on, "the inferences do not alternate"
        assert is_strong(grid, a, start, b, end) if on else is_weak(a, start, b, end), "no link"


def _links(grid, body):
    assert re.fullmatch(f"{NODE}(?:{LINK}{NODE})+", body), "not the notation"
    nodes, links = [cells(node) for node in re.findall(NODE, body)], []
    for (start, end), (sign, a, b, again) in zip(
        pairwise(nodes), re.findall(LINK, body), strict=True
    ):
        link = Link(start, end, sign == "=", int(a), int(b or a))
        assert sign == again and (link.strong or not b), "not the notation"
        check_claims(grid, [(link.first, start, not link.strong), (link.second, end, link.strong)])
        links.append(link)
    return links


def _propagates(grid, before, after):
    same = before.second == after.first
    if before.strong != after.strong:
        return same
    if same or len(before.end) > 1:
        return False
    return before.strong or len(grid.digits(before.end)) == 2


def _by_theorems_1_and_2(grid, links):
    allowed = {1: set(), 2: set()}
    for before, after in pairwise([links[-1], *links]):
        if before.strong and after.strong:
            allowed[1] |= grid.among(set(DIGITS) - {before.second, after.first}, before.end)
        if not after.strong:
            allowed[2] |= grid.among([after.first], seeing_all(after.start | after.end))
    return {theorem: {(*c, False) for c in removed} for theorem, removed in allowed.items()}


def _either_way_round(grid, links):
    """Sudoku Explainer also removes what conflicts with each of a loop's two solutions."""
    ways = [set(), set()]
    for link in links:
        ways[link.strong] |= grid.among([link.first], seeing_all(link.start))
        ways[not link.strong] |= grid.among([link.second], seeing_all(link.end))
    return {(*candidate, False) for candidate in ways[0] & ways[1]}


def _at_the_discontinuity(grid, links):
    first, last = links[0], links[-1]
    (cell,) = first.start
    if first.strong and last.strong and first.first != last.second:  # weak links inside the cell
        others = grid.marks[cell] - {first.first, last.second}
        return {4: {(*cell, digit, False) for digit in others}}
    if first.strong == last.strong:
        assert first.first == last.second, "the labels differ"
        return {3 if first.strong else 4: {(*cell, first.first, first.strong)}}
    assert first.first != last.second, "the loop is continuous"
    return {5: {(*cell, last.second if first.strong else first.first, False)}}


def check_loop(grid, text, remark):
    """Check a loop in nice loop notation, and the theorem and kind in its remark.

    Returns its last conclusions.
    """
    loop, *stages = text.split(" => ")
    continuous = loop[0] != "["
    links = _links(grid, loop[1:-1] if continuous else loop)
    assert links[0].start == links[-1].end, "the loop is open"
    assert all(_propagates(grid, *pair) for pair in pairwise(links)), "a rule is broken"
    if continuous:
        assert _propagates(grid, links[-1], links[0]), "a rule is broken where the loop closes"
        assert (loop[0] == "=", loop[-1] == "=") == (links[-1].strong, links[0].strong)
    allowed = (
        _by_theorems_1_and_2(grid, links) if continuous else _at_the_discontinuity(grid, links)
    )
    stated = conclusions(stages[0])
    theorems = {int(number) for number in re.findall(r"Theorem (\d)", remark)}
    assert theorems == {number for number in allowed if allowed[number] & stated}, "wrong theorem"
    if continuous and "one way round or the other" in remark:
        allowed[None] = _either_way_round(grid, links)
    assert stated <= set().union(*allowed.values()), "the theorem does not give that"

    signs, labels = {link.strong for link in links}, {d for link in links for d in link[3:]}
    kind = "alternating" if len(labels) == 1 else "mixed"
    kind = kind if len(signs) == 2 else "strong" if links[0].strong else "weak"
    assert remark.startswith(f"{'Continuous' if continuous else 'Discontinuous'} {kind} inference")

    for stage in stages[1:]:  # a placed digit clears its cell, and a bivalue cell takes the other
        ((*cell, digit, placed),), ((*same, other, now),) = stated, conclusions(stage)
        assert cell == same and other != digit and placed != now
        assert placed or grid.marks[tuple(cell)] == {digit, other}
    return conclusions(stages[-1])


def check_eureka(grid, text):
    """Check an AIC in Eureka notation, and return its conclusions."""
    chain, effect = text.split(" => ")
    words, claims = chain.removesuffix(" - loop").split(), []
    for before, word in zip(["-", *words[1::2]], words[::2], strict=True):
        a, sign, b, where = re.fullmatch(r"\((\d)(?:([-=])(\d))?\)(\S+)", word).groups()
        assert sign != "=" or is_almost_locked(grid, cells(where))
        for digit, link in [(a, before), (b, sign)][: 1 + bool(sign)]:
            claims.append((int(digit), grid.places(int(digit), cells(where)), link == "="))
    assert claims[-1][2] and all(node for _, node, _ in claims)
    closed = chain.endswith("loop")
    check_claims(grid, claims + claims[:closed])
    # One of each of these pairs is true: in a loop, either all odd claims hold or all even ones.
    pairs = list(product(claims[::2], claims[1::2])) if closed else [(claims[0], claims[-1])]
    for *cell, digit, placed in conclusions(effect):
        own = (digit, frozenset([tuple(cell)]))
        assert any(
            all(end[:2] == own if placed else is_weak(*own, *end[:2]) for end in pair)
            for pair in pairs
        ), "the chain does not give that"
    return conclusions(effect)


def _following(grid, one_digit):
    @cache
    def follow(row, column, digit, on):
        houses = [house for house in HOUSES if (row, column) in house]
        groups = [grid.among([digit], house) for house in houses]
        groups += [] if one_digit else [grid.among(DIGITS, [(row, column)])]
        linked = (other for group in groups if on or len(group) == 2 for other in group)
        return {(*other, not on) for other in linked if other != (row, column, digit)}

    return follow


def nice_loops(grid, conclusion, length):
    """Every chain of some length from a conclusion's opposite to itself."""
    follow, chains = _following(grid, False), [[(*conclusion[:3], not conclusion[3])]]
    for _ in range(length):
        chains = [[*c, claim] for c in chains for claim in follow(*c[-1]) if claim not in c]
    return [chain for chain in chains if chain[-1] == conclusion]


def shortest_loop(grid, conclusion, one_digit):
    """The fewest inferences from a conclusion's opposite to itself, by breadth-first search."""
    (*start, placed), follow = conclusion, _following(grid, one_digit)
    layer, length = {(*start, not placed)}, 0
    seen = set(layer)
    while conclusion not in layer:
        assert layer, "there is no loop"
        layer = set().union(*(follow(*claim) for claim in layer)) - seen
        seen, length = seen | layer, length + 1
    return length


def claim_of(literal):
    """A literal of the JSON format as a claim."""
    return literal["digit"], cells(",".join(literal["cells"])), literal["on"]


def _group(record):
    if "cell" in record:
        return set(product(cells(record["cell"]), DIGITS))
    kind, number = record["house"].split()
    house = {"row": ROWS, "column": COLUMNS, "box": BOXES}[kind][int(number) - 1]
    return set(product(house, [record["digit"]]))


def check_net(alive, net):
    """Play a net of the JSON format on a set of (cell, digit), placed digits included."""
    alive = set(alive)
    for move in [net["assumption"], *net["moves"]]:
        digit, (cell,), on = claim_of(move)
        assert (cell, digit) in alive
        if not on:
            assert claim_of(move["net"]["assumption"]) == (digit, {cell}, True)
            check_net(alive, move["net"])
            alive.remove((cell, digit))
            continue
        if move is not net["assumption"]:
            assert _group(move["last_of"]) & alive == {(cell, digit)}, "not a single"
        alive -= {*product(PEERS[cell], [digit]), *product([cell], set(DIGITS) - {digit})}
    if "tridagon" in net:
        twelve = cells(",".join(net["tridagon"]["cells"]))
        assert any(tridagons(twelve)) and len(twelve) == 12, "not a tridagon"
        left = {digit for cell, digit in alive if cell in twelve}
        assert left <= set(net["tridagon"]["digits"]) and len(net["tridagon"]["digits"]) == 3
        return
    assert not _group(net["emptied"]) & alive, "nothing is emptied"
