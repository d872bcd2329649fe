"""Tables of plain text, with aligned columns."""

from collections.abc import Sequence


def aligned(
    header: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)
) -> str:
    """Lay out a table. Columns are flush right, but for those whose indices are in `left`."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    fields = [f"{{:{'<' if index in left else '>'}{width}}}" for index, width in enumerate(widths)]
    template = "  ".join(fields)
    return "\n".join(template.format(*row).rstrip() for row in (header, *rows))


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    shows_all: bool,
    left: Sequence[int] = (0,),
) -> str:
    """Lay out a table. The columns of intervals, headed 95%, are left out unless it `shows_all`."""
    kept = [
        at for at, title in enumerate(header) if shows_all or not at or not title.startswith("95%")
    ]
    header, *rows = ([row[at] for at in kept] for row in (header, *rows))
    return aligned(header, rows, [new for new, old in enumerate(kept) if old in left])
