"""Finds the reference data: the folder named by FASTCHAIN_SHARED, or `../shared`."""

import csv
import os
from pathlib import Path

SHARED = Path(os.environ.get("FASTCHAIN_SHARED", Path(__file__).parents[2] / "shared"))


def table(name):
    """The rows of `puzzles/NAME.tsv`, as dictionaries."""
    with open(SHARED / "puzzles" / f"{name}.tsv", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
