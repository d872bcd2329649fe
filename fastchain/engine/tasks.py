"""Tasks: work on one block, in stages that any number of threads can share."""

from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

from fastchain.system.interrupts import checkpoint, interruptible

Result = TypeVar("Result")
Later = TypeVar("Later")


class Task(Generic[Result]):
    """Work on one block. Any number of threads may `run` it at once, each claiming rows."""

    def run(self) -> None:
        """Work until no row is left to claim."""

    def advance(self) -> bool:
        """Move on once every `run` has returned. Return True if there is a further stage to run."""
        return False

    def cancel(self) -> None:
        """Make every `run` return soon."""

    @property
    def claimed(self) -> int:
        """The number of rows that are done or under way."""
        return 0

    def result(self) -> Result:
        """Return the outcome, after the last stage."""
        raise NotImplementedError


class Stages(Task[Result]):
    """The task of a generator, which yields tasks, is sent their results, and returns its own.

    Threads share the tasks that it yields. Its own code runs on whichever thread is the last to
    leave one of them.
    """

    def __init__(self, stages: Generator[Task, Any, Result]) -> None:
        self._stages = stages
        self._task: Task = Call(lambda: None)
        self._rows, self._is_cancelled = 0, False

    def run(self) -> None:
        self._task.run()

    def advance(self) -> bool:
        if self._is_cancelled:
            return False
        if self._task.advance():
            return True
        self._rows = self.claimed
        try:
            self._task = self._stages.send(self._task.result())
        except StopIteration as end:
            self._result = end.value
            return False
        return not self._is_cancelled  # asked last, since `cancel` may just have missed the task

    def cancel(self) -> None:
        self._is_cancelled = True
        self._task.cancel()

    @property
    def claimed(self) -> int:
        """The most rows that any one stage has taken up."""
        return max(self._rows, self._task.claimed)

    def result(self) -> Result:
        return self._result


def then(task: Task[Result], function: Callable[[Result], Later]) -> Task[Later]:
    """Return a task whose result passes through a function, on a thread that ran it."""

    def stages() -> Generator[Task, Any, Later]:
        return function((yield task))

    return Stages(stages())


class Call(Task[Result]):
    """A plain call, which no threads share. It is made when its result is wanted."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self._function, self._arguments = function, arguments

    def result(self) -> Result:
        return self._function(*self._arguments)


@interruptible
def _run_stages(task: Task) -> None:
    checkpoint(task.cancel)
    task.run()
    while task.advance():
        task.run()
    checkpoint(task.cancel)


def run_alone(task: Task[Result]) -> Result:
    """Do a whole task on one thread, and return its result."""
    _run_stages(task)
    return task.result()
