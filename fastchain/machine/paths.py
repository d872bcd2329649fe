"""Tells the name of a file from an argument that may be a puzzle."""

import os
import re


def names_file(given: str) -> bool:
    """Windows drops a name's last dots, and so takes the empty grid for the present folder."""
    return os.path.lexists(given) and not re.fullmatch(r"[. ]{9,}", given)
