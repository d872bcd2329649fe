"""The b/b plot and the pictures of steps, read back from their SVG."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import fastchain
from fastchain.render.step_text import describe
from tests.reference.grid import DIGITS, HOUSES, PEERS, Grid
from tests.support import EXPERT, positions

SVG = "{http://www.w3.org/2000/svg}"


def curves(root):
    """Return points along each link, and whether the link is solid."""
    t = np.linspace(0, 1, 200)
    weights = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
    for path in root.iter(f"{SVG}path"):
        if "C" in path.get("d"):
            pairs = re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d"))
            controls = np.array([complex(float(x), float(y)) for x, y in pairs])
            yield controls @ weights, path.get("stroke-dasharray") is None


def texts(root):
    for text in root.iter(f"{SVG}text"):
        yield text.text, complex(float(text.get("x")), float(text.get("y")) - 5), text.attrib


def marked(root):
    """Return the candidates in bold, by where they stand."""
    across = sorted(at.real for words, at, _ in texts(root) if re.fullmatch(r"c\d", words))
    cell = across[1] - across[0]
    return {
        at: (int(at.imag // cell) + 1, int(at.real // cell) + 1, int(words))
        for words, at, attributes in texts(root)
        if words.isdigit() and "font-weight" in attributes
    }


def lines(root):
    """Return the two candidates at each link's ends, and whether the link is solid."""
    nodes = marked(root)

    def nearest(point):
        return nodes[min(nodes, key=lambda at: abs(at - point))]

    return [(frozenset(map(nearest, points[[0, -1]])), solid) for points, solid in curves(root)]


def by_the_procedure(grid):
    solid, broken = set(), set()
    for digit in DIGITS:
        pairs = {pair for house in HOUSES if len(pair := grid.places(digit, house)) == 2}
        ends = set().union(*pairs)
        bivalue = {cell for cell in grid.places(digit) if len(grid.marks[cell]) == 2}
        for these, those in ((bivalue, bivalue), (ends, ends), (ends, bivalue)):
            seeing = {frozenset((a, b)) for a in these for b in those & PEERS[a]}
            broken |= {frozenset(grid.among([digit], pair)) for pair in seeing - pairs}
        solid |= {frozenset(grid.among([digit], pair)) for pair in pairs}
    return {(pair, True) for pair in solid} | {(pair, False) for pair in broken}


@pytest.mark.parametrize("index", range(8))
def test_the_plot_follows_the_procedure_and_is_legible(index):
    position = positions()[index]
    root = ElementTree.fromstring(fastchain.plot(position))
    drawn = lines(root)
    assert len(drawn) == len(set(drawn)) and set(drawn) == by_the_procedure(Grid(position))

    labels = [(w, at) for w, at, _ in texts(root) if re.fullmatch("[+\N{MINUS SIGN}][1-9]", w)]
    assert len(labels) == len(drawn)
    for (points, solid), (ends, _) in zip(curves(root), drawn, strict=True):
        wanted = ("+" if solid else "\N{MINUS SIGN}") + str(min(ends)[2])
        assert any(words == wanted and abs(points - at).min() < 3 for words, at in labels)
    for (_, a), (_, b) in combinations(labels, 2):
        assert abs(a.real - b.real) > 20 or abs(a.imag - b.imag) > 14, "labels overlap"
    for (a, _), (b, _) in combinations(curves(root), 2):
        assert (abs(a[::5, None] - b).min(axis=1) < 2.5).mean() < 0.4, "one line lies on another"


def test_plot_options():
    root = ElementTree.fromstring(fastchain.plot(EXPERT, "4,8", after="basics")._repr_svg_())
    stall = next(
        step.position
        for step in fastchain.explain(EXPERT, "core", only="basics,forcing-net")
        if step.net
    )
    expected = {line for line in by_the_procedure(Grid(stall)) if min(line[0])[2] in (4, 8)}
    assert set(lines(root)) == expected
    assert not lines(ElementTree.fromstring(fastchain.plot("." * 81)))
    for options in ({"digits": [10]}, {"digits": ""}, {"after": "basics"}):
        with pytest.raises(fastchain.FastchainError):
            fastchain.plot("." * 81, **options)


def test_a_picture_shows_the_loop_that_is_printed():
    steps = [step for p in positions()[:4] for step in fastchain.find(p, "nice-loop")[::4]]
    assert steps
    for step in steps:
        root = ElementTree.fromstring(step._repr_svg_())
        written = re.findall(r"r(\d)c(\d)\]([-=])(\d)[-=]\[(?=r(\d)c(\d))", str(step))
        assert set(lines(root)) == {
            (frozenset({(int(a), int(b), int(digit)), (int(c), int(d), int(digit))}), sign == "=")
            for a, b, sign, digit, c, d in written
        }
        assert {*step.eliminations, *step.placements} <= set(marked(root).values())


def test_a_hidden_single_shows_the_digits_that_block_the_other_cells():
    puzzle = ".4..23.9.1......6...564...1...4..3...2..6..4...8..9...2...947...7......9.9.87..1."
    step = fastchain.hint(puzzle).step
    assert (step.region, step.placements) == (["box 2"], [(1, 4, 1)])
    assert {start for start, _ in describe(step).rays} == {9, 26}  # r2c1 and r3c9
    assert sorted(end for _, end in describe(step).rays) == [12, 13, 14, 23]
    assert step.to_svg().count('stroke-width="30"') == 4 and "a 1 that blocks" in step.to_svg()
