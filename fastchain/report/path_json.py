"""A solve path as one line of JSON, as `explain --json` and `--paths` write it."""

import json
from collections import defaultdict
from itertools import groupby

import numpy as np

from fastchain.proofs.singles import Singles
from fastchain.report.as_json import FORMAT, step_record
from fastchain.scales.path import Path
from fastchain.sudoku.notation import Position, marks_text

_UNREAD = Position([0] * 81, 0, 0)  # a single's words do not depend on its position
_encode = json.JSONEncoder(check_circular=False).encode
_MARK_BYTES = np.array([marks_text([mask]) for mask in range(512)], "S9")
# A technique has at most 2,187 patterns of a single, and a file repeats them endlessly. This has
# the JSON before and after the number of the round. Without it `--paths` takes twice as long.
_worded: dict[tuple[str, float], dict[bytes, list[str]]] = defaultdict(dict)


def _singles(singles: Singles, notation: str) -> list[str]:
    texts, known = [], [_worded[each.technique.name, each.rating] for each in singles.searches]
    for index, (pattern, own) in enumerate(zip(singles.patterns, singles.rounds, strict=True)):
        number = str(singles.first + own)
        if pattern not in known[own]:
            text = _encode(step_record(singles.step(index, _UNREAD), notation))
            known[own][pattern] = text.split(number, 1)  # no digit comes before the round's
        texts.append(number.join(known[own][pattern]))
    return texts


def path_json(path: Path, notation: str) -> str:
    positions: list[str] = []
    steps: list[str] = []
    for stretch in path.stretches:
        if isinstance(stretch, Singles):
            rows = _MARK_BYTES.take(stretch.marks[:-1]).view("S729")
            positions.append(b'", "'.join(rows.ravel().tolist()).decode())
            steps += _singles(stretch, notation)
        else:
            positions += (next(own).position for _, own in groupby(stretch, lambda s: s.round))
            steps.append(_encode([step_record(step, notation) for step in stretch])[1:-1])
    head = {
        "format": FORMAT,
        "puzzle": path.puzzle,
        "ladder": path.ladder.describe(),
        "status": path.status,
        "rating": path.rating,
        "band": path.band,
        "hardest": path.hardest,
    }
    listed = ", ".join([f'"{text}"' for text in positions])
    note = f', "note": {_encode(path.note)}' if path.note else ""
    return (
        f'{_encode(head)[:-1]}, "positions": [{listed}], "end": "{path.end}",'
        f' "steps": [{", ".join(steps)}]{note}}}'
    )
