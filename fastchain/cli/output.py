"""Text output for the commands that do not write a table of grades."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from fastchain.errors import FastchainError
from fastchain.formats.write.sinks import Sink, same_file


def check_not_input(path: str | None, inputs: Iterable[str]) -> None:
    for given in inputs if path and os.path.isfile(path) else ():
        if same_file(0 if given == "-" else given, str(path)):
            raise FastchainError(f"{path} is the input, and writing would destroy it")


@contextmanager
def opened(path: str | None, inputs: Iterable[str] = ()) -> Iterator[Callable[[str], None]]:
    """Yields `write(text)`, to a file that takes its name once complete, or to standard output."""
    check_not_input(path, inputs)
    with closing(Sink(None if path == "-" else path, (path or "").endswith(".gz"))) as sink:
        try:
            sink.rewind(sink.mark)
            yield lambda text: sink.write(text.encode(errors="replace"))
            sink.finish()
            if sink.partial:
                sink.publish(sink.partial)
        except BaseException:
            if sink.partial:
                sink.partial.unlink(missing_ok=True)
            raise
