"""A progress bar on stderr, shown only on a terminal and only once a run has taken a while."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastchain.machine.saying import is_terminal


@contextmanager
def progress_bar(total: int | None = None) -> Iterator[Callable[..., None]]:
    """Yields `report(done, total=None, note=None)`; the total may be an estimate that changes."""
    if not is_terminal():
        yield lambda done, total=None, note=None: None
        return
    from tqdm import tqdm

    with tqdm(
        total=total, unit=" puzzles", delay=0.5, miniters=0, leave=False, dynamic_ncols=True
    ) as bar:

        def report(done: int, total: int | None = None, note: str | None = None) -> None:
            bar.total = bar.total if total is None else max(total, done)
            if note is not None:
                bar.set_postfix_str(note, refresh=False)
            bar.update(done - bar.n)

        yield report
