"""The ways in which programs spell one puzzle in a field, and what passes for a damaged one."""

import re

from fastchain.errors import FastchainError

SOLO = r"3x3\w{0,6}(?::|%3A)[a-z\d_,]{17,}"  # a game ID of Simon Tatham's Solo
SHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?])"
ZERO_FRACTION = re.compile(r"(?<=\d)\.0+\b")
_NUMBER = re.compile(r"\s*\d([.,]\d*)?[eE]\+?[4-8]\d\s*")  # what a spreadsheet makes of a puzzle
_GAPS = str.maketrans("", "", " \t\r\n,;|/[]\"'")
_NOT_CELLS = str.maketrans("", "", "0123456789.-_*+")
_SPACED = re.compile(r"(?=.*\d)[1-9 ]{78,84}")
_OPENSUDOKU = re.compile(r"(?:version: \d+\s+)?((?:\d\|[^|]*\|[01]\|){81}).*", re.S)
_LINK = re.compile(
    rf"\s*(?:\w+://\S*?[/=#?])?({SOLO})\s*|\s*\w+://\S*?[/=#?]([\d.]{{70,}})(?:[&#/]\S*)?\s*"
)
_CLASSIC = re.compile(r"3x3(?:a|[rm]d?\d|d[a-z])*(?::|%3A)([a-z\d_]+)")


def _without_nulls(array: str) -> str:
    array = re.sub(r'"[1-9 ]{9}"', lambda row: row[0].replace(" ", "."), array)
    return re.sub(r"""null|None|" ?"|' ?'""", ".", array)


def resembles_puzzle(text: str) -> bool:
    """Whether a field was meant as a puzzle, though it may be damaged."""
    if len(text) < 20:
        return bool(_NUMBER.fullmatch(text))
    cells = (_without_nulls(text) if text[0] == "[" else text).translate(_GAPS)
    others = cells.translate(_NOT_CELLS)
    if len(cells) >= 40 and cells.strip("-_*+"):  # else a ruled line
        has_odd_blanks = 75 <= len(cells) <= 87 and len(set(others)) < 3
        if 10 * len(others) <= len(cells) or (has_odd_blanks and len(cells) - len(others) > 15):
            return True
    return any(form.fullmatch(text) for form in (_NUMBER, _SPACED, _OPENSUDOKU, _LINK))


def _solo_cells(game: str) -> str:
    """A letter is a run of blanks: `a` one, `b` two."""
    if not (classic := _CLASSIC.fullmatch(game)):
        raise FastchainError("a game of Solo that is not classic Sudoku")
    return re.sub("[a-z]", lambda run: "." * (ord(run[0]) - 96), classic[1]).replace("_", "")


def plain(text: str) -> str:
    """A field as bare cells. Of a game in progress only the givens stay."""
    if re.fullmatch(SHEET_ERROR, text):
        raise FastchainError(f"the spreadsheet's error {text}, not a puzzle")
    if saved := _OPENSUDOKU.fullmatch(text):
        parts = saved[1].split("|")
        cells = zip(parts[:-1:3], parts[2::3], strict=True)
        return "".join(digit if editable == "0" else "." for digit, editable in cells)
    if link := _LINK.fullmatch(text):
        return link[2] or _solo_cells(link[1])
    if _SPACED.fullmatch(text):
        return text
    text = text.strip()
    if text.startswith("["):
        text = text if '"' in text else ZERO_FRACTION.sub("", text)
        return _without_nulls(text).translate(_GAPS)
    if text.startswith('="') and text.endswith('"'):  # how a CSV tells Excel to keep the digits
        return text[2:-1]
    text = text.removeprefix("'") if len(text) != 81 else text
    unplayed = re.sub(r"\+[1-9]", ".", text)
    return unplayed if len(unplayed) == 81 else text
