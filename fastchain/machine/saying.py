"""Messages on standard error."""

import os
import sys
from typing import TextIO

from fastchain.errors import escaped


def is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def silence(stream: TextIO) -> None:
    """Discard what a stream holds, and all that follows. Python's exit would fail on it."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def say(message: str, *details: str) -> None:
    """One line, and any others indented below it. The work goes on if nobody reads them."""
    if sys.stderr is None:
        return
    erase_bar = "\r\x1b[K" if is_terminal() and os.name == "posix" else ""
    text = "\n  ".join(map(escaped, [message, *details]))
    try:
        print(f"{erase_bar}fastchain: {text}", file=sys.stderr, flush=True)
    except OSError:
        silence(sys.stderr)
