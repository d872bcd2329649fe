"""Steps drawn on the pencil-mark grid."""

import cmath
import re

from fastchain.proofs.candidates import members, union
from fastchain.proofs.step import Step, conclusions
from fastchain.render.canvas import (
    BLUE,
    GREEN,
    INK,
    MARGIN,
    MONO,
    VERMILION,
    Canvas,
    Svg,
    curve_path,
    document,
    legend,
    line_sample,
    polygon,
    swatch,
    tag,
    text,
)
from fastchain.render.explanations.explanation import Explanation
from fastchain.render.names import houses_name, rating_name, title_of
from fastchain.render.step_text import describe, joined
from fastchain.sudoku.geometry import CELLS_OF
from fastchain.sudoku.notation import Position

_CELL, _PITCH = 68, 21
_WIDTH = 9 * _CELL + MARGIN + 12
_CAPTION_WIDTH, _CAPTION_LINES, _COLUMNS = 80, 14, 2
_RED, _HOUSE_FILL, _COVER = "#c4001a", "#eceff3", "#8e4a7d"
_AREA_FILLS = ("#fdf3b8", "#d5ecfa", "#f5dcea", "#cfeee3", "#fbe0c2", "#e2ddf7")
# Each mark's fill and corners: a circle, a square, a diamond (-4) and a hexagon.
_MARKS = (("#8ccdf2", 0), ("#f6bd4f", 4), ("#e6a9cc", -4), ("#f4ec78", 6))

Legend = list[tuple[str, str]]


def _mark(style: int, at: complex = 0j) -> str:
    fill, corners = _MARKS[style % len(_MARKS)]
    outline = {"fill": fill, "stroke": INK, "stroke_width": 0.7}
    if not corners:
        return tag("circle", cx=at.real, cy=at.imag, r=9.5, **outline)
    radius, turn = {4: (12, 0.5), -4: (12, 0), 6: (10.5, 0)}[corners]
    angles = (2 * cmath.pi * (index + turn) / abs(corners) for index in range(abs(corners)))
    return polygon((at + cmath.rect(radius, angle) for angle in angles), **outline)


def _placed(at: complex = 0j) -> str:
    ring = tag("circle", cx=at.real, cy=at.imag, r=12, fill="#fff", stroke=GREEN, stroke_width=1.3)
    return ring + tag("circle", cx=at.real, cy=at.imag, r=9.8, fill=GREEN)


def _removed(at: complex = 0j, fill: str = "#ffe9e9") -> str:
    """Draw the mark of a removal. Its cross lies behind the ring, to leave the digit legible."""
    ring = tag("circle", cx=at.real, cy=at.imag, r=8.8, fill=fill, stroke=_RED, stroke_width=2)
    cross = f"M{at.real - 10.5:g} {at.imag + 10.5:g}l21-21m0 21l-21-21"
    return tag("path", d=cross, stroke=_RED, stroke_width=2.6) + ring


def _shade(canvas: Canvas, explanation: Explanation) -> Legend:
    """Draw an explanation's houses and areas, and return their entries in the legend."""
    entries, outline = [], {"fill": "none", "stroke": _COVER, "stroke_width": 1.6, "rx": 6}
    for house in members(explanation.houses):
        canvas.shading.append(canvas.box(CELLS_OF[house][0], CELLS_OF[house][8], fill=_HOUSE_FILL))
    if explanation.houses:
        entries.append((swatch(fill=_HOUSE_FILL, stroke="#aab"), houses_name(explanation.houses)))
    areas, covered = {label: cells for label, cells in explanation.areas.items() if cells}, 0
    for index, (label, cells) in enumerate(areas.items()):
        fill, letter = _AREA_FILLS[index % len(_AREA_FILLS)], ""
        if len(areas) > 2 or label.startswith("set "):  # tints alone would be hard to tell apart
            letter = label[4:] if label.startswith("set ") else label[0]
        for cell in members(cells):
            at, shared = canvas.corner(cell), covered >> cell & 1
            half = (at + _CELL, at + _CELL * (1 + 1j), at + _CELL * 1j)
            canvas.shading.append(polygon(half if shared else (at, *half), fill=fill))
            if letter:
                corner = at + (complex(_CELL - 4, _CELL - 2) if shared else 5 + 9j)
                canvas.labels.append(text(letter, corner, font_size=9, font_weight="bold"))
        covered |= cells
        sample = swatch(fill=fill, stroke="#aab")
        if letter:
            sample += text(letter, 3.5j, font_size=10, font_weight="bold", text_anchor="middle")
        entries.append((sample, label))
    for ends in explanation.rays:
        start, end = (canvas.corner(cell) + _CELL * (0.5 + 0.5j) for cell in ends)
        line = f"M{start.real:g} {start.imag:g}L{end.real:g} {end.imag:g}"
        style = {"stroke": _AREA_FILLS[0], "stroke_width": 30, "stroke_linecap": "round"}
        canvas.shading.append(tag("path", d=line, **style))
    for house in members(explanation.covers):
        canvas.shading.append(canvas.box(CELLS_OF[house][0], CELLS_OF[house][8], 2.5, **outline))
    if explanation.covers:
        entries.append((swatch(fill="none", stroke=_COVER, rx=4), houses_name(explanation.covers)))
    return entries


def _highlight(canvas: Canvas, explanation: Explanation, step: Step) -> Legend:
    """Mark the candidates of a step, and return their entries in the legend."""
    placed = union(literal.codes for literal in conclusions(step) if literal.on)
    removed = union(literal.codes for literal in conclusions(step) if not literal.on)
    entries: Legend = []
    styles: dict[int, int] = {}
    for style, (label, codes) in enumerate(explanation.marks.items()):
        if codes & canvas.live & ~placed:
            entries.append((_mark(style), label))
            styles = dict.fromkeys(members(codes & canvas.live), style) | styles
    for code in members(union(1 << code for code in styles) | placed | removed):
        at, canvas.inks[code] = canvas.point(code), "#fff" if placed >> code & 1 else INK
        if placed >> code & 1:
            canvas.shapes.append(_placed(at))
        elif not removed >> code & 1:
            canvas.shapes.append(_mark(styles[code], at))
        elif code in styles and not (step.chains or step.net):  # a false color keeps its fill
            canvas.shapes.append(_removed(at, _MARKS[styles[code] % len(_MARKS)][0]))
        else:
            canvas.shapes.append(_removed(at))
    for turn, code in enumerate(explanation.numbered[1:], 1):
        at = canvas.point(code) + 11 - 9j
        canvas.labels.append(tag("circle", cx=at.real, cy=at.imag, r=6.5, fill=INK))
        canvas.labels.append(text(str(turn), at + 3.2j, font_size=9, fill="#fff"))
    if placed:
        entries.append((_placed(), "placed"))
    if removed:
        entries.append((_removed(), "removed"))
    return entries


def _link(canvas: Canvas, explanation: Explanation) -> Legend:
    """Draw an explanation's links, and return their entries in the legend."""
    if not explanation.links:
        return []
    nodes = dict.fromkeys(end for link in explanation.links for end in link[:2])
    wide_nodes = [node for node in nodes if node.bit_count() > 1]
    for node in wide_nodes:
        band = " ".join(f"{p.real:g},{p.imag:g}" for p in map(canvas.point, members(node)))
        style = {"stroke_linecap": "round", "stroke_linejoin": "round", "opacity": 0.2}
        canvas.shading.append(
            tag("polyline", points=band, fill="none", stroke=BLUE, stroke_width=24, **style)
        )
    router = canvas.router()
    for link, start, end in canvas.shortest_first(explanation.links):
        curve = router.route(start, end, 11)
        canvas.links.append(curve_path(curve, link.strong))
        if link.arrow:
            tip, way = curve.controls[3], curve.controls[3] - curve.controls[2]
            head = (tip + corner * way / abs(way) for corner in (1.5, -8 + 4j, -8 - 4j))
            canvas.links.append(polygon(head, fill=BLUE if link.strong else VERMILION))
    kinds = sorted({link.strong for link in explanation.links}, reverse=True)
    entries = [(line_sample(strong), "strong link" if strong else "weak link") for strong in kinds]
    if wide_nodes:
        entries.append((swatch(fill=BLUE, opacity=0.2, rx=8), "one node"))
    return entries


def _drawing(position: Position, shown: tuple[Step, Explanation] | None) -> tuple[str, int]:
    """Draw the grid and its legend. Return the SVG and its height."""
    canvas, entries = Canvas(position, _CELL, _PITCH), []
    if shown:
        step, explanation = shown
        shaded = _shade(canvas, explanation)
        entries = _highlight(canvas, explanation, step) + _link(canvas, explanation) + shaded
    key, bottom = legend(entries, MARGIN + canvas.size, _WIDTH)
    return canvas.drawn() + key, bottom


def picture(position: Position, shown: tuple[Step, Explanation] | None, title: str) -> Svg:
    """Draw a position with no caption, and a step on it if one is given."""
    content, height = _drawing(position, shown)
    return document(content, _WIDTH, height, title)


def _wrapped(line: str) -> list[str]:
    """Wrap a line at spaces outside braces, or between the nodes of a loop."""
    rows = [""]
    for piece in re.split(r"(?<= )(?![^{]*})|(?=\[)", line):
        if rows[-1] and len((rows[-1] + piece).rstrip()) > _CAPTION_WIDTH:
            rows.append("")
        rows[-1] += piece
    return [row.rstrip() for row in rows]


def _panel(step: Step, notation: str) -> tuple[str, int]:
    """Draw a step above its caption. Return the SVG and its height."""
    explanation = describe(step, notation)
    content, y = _drawing(step.position, (step, explanation))
    rated = "" if step.rating is None else f" ({rating_name(step.rating)})"
    heading = title_of(step.technique) + rated
    content += text(heading, complex(MARGIN, y + 18), font_size=15, font_weight="bold")
    said = (explanation.proof, explanation.reason, *explanation.lines)
    rows = [row for line in said if line for row in _wrapped(line)]
    if len(rows) > _CAPTION_LINES:
        rows[_CAPTION_LINES - 1 :] = [f"... and {len(rows) - _CAPTION_LINES + 1} more lines"]
    caption = "".join(text(row, complex(MARGIN, y + 38 + 17 * i)) for i, row in enumerate(rows))
    return content + tag("g", caption, font_family=MONO, font_size=12.5), y + 36 + 17 * len(rows)


def sheet(position: Position, steps: list[Step], notation: str) -> Svg:
    """Draw steps side by side with their captions, or the bare position if there are none."""
    if not steps:
        return picture(position, None, "A position with no such step")
    panels = [_panel(step, notation) for step in joined(steps)]
    pieces, top = [], 0
    for start in range(0, len(panels), _COLUMNS):
        row = panels[start : start + _COLUMNS]
        for column, (content, _) in enumerate(row):
            pieces.append(tag("g", content, transform=f"translate({column * _WIDTH} {top})"))
        top += max(height for _, height in row)
    title = ", ".join(dict.fromkeys(step.technique for step in steps))
    return document("".join(pieces), _WIDTH * min(len(panels), _COLUMNS), top, title)
