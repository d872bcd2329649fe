"""Text output for the commands that do not write a table of grades."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from fastchain.errors import FastchainError
from fastchain.formats.write.extensions import is_gzip
from fastchain.formats.write.sinks import Sink, check_outside, same_file


def check_not_input(path: str | None, inputs: Sequence[str]) -> None:
    if not path or path == "-":
        return
    check_outside(path, inputs)
    for given in inputs if os.path.isfile(path) else ():
        if same_file(0 if given == "-" else given, path):
            raise FastchainError(f"{path} is the input, and writing would destroy it")


@contextmanager
def opened(path: str | None, inputs: Sequence[str] = ()) -> Iterator[Callable[[str], None]]:
    """Yields `write(text)`, to a file that takes its name once complete, or to standard output."""
    check_not_input(path, inputs)
    sink = Sink(None if path == "-" else path, is_gzip(path))
    try:
        sink.rewind()
        yield lambda text: sink.write(text.encode(errors="replace"))
        sink.finish()
        if sink.partial:
            sink.publish(sink.partial)
    finally:
        sink.close(discard=True)


@contextmanager
def in_place(path: str | None) -> Iterator[Callable[[bytes], None]]:
    """Like `opened`, but the file grows under its own name, for a script that watches it."""
    sink = Sink(None if path == "-" else path, is_gzip(path), in_place=True)
    try:
        yield sink.write
        sink.finish()
    finally:
        sink.close()
