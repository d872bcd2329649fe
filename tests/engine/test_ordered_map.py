"""The ordered map, on threads and on processes."""

import itertools
import os
import threading
import time
from contextlib import closing
from functools import partial

import pytest

from fastchain.engine.ordered_map import Threads, ordered_map
from fastchain.engine.processes import Processes
from fastchain.engine.tasks import Call, Stages, Task
from fastchain.errors import FastchainError


def run_in_order(tasks, threads, overtaking=0):
    items = ((task, None) for task in tasks)
    with closing(ordered_map(lambda task: task, items, Threads(threads, overtaking))) as finished:
        yield from (task for task, _ in finished)


def test_other_threads_overtake_a_slow_puzzle_within_a_bound():
    release = threading.Event()

    class Job(Task):
        claimed = 10

        def __init__(self, number):
            self.number, self.taken = number, threading.Lock()

        def run(self):
            if self.number == 0 and self.taken.acquire(blocking=False):
                assert release.wait(120)
            if self.number == 39:
                release.set()

        def result(self):
            return self

    numbers = itertools.count()
    with closing(run_in_order(map(Job, numbers), 2, overtaking=400)) as finished:
        assert next(finished).number == 0
        assert next(numbers) <= 42


class Staged(Task):
    """Notes how many runs were under way at the end of each of its three stages."""

    claimed = 1

    def __init__(self, failing_stage=None):
        self.running, self.ends, self.failing_stage = [], [], failing_stage

    def run(self):
        self.running.append(None)
        time.sleep(0.0005)  # lets other threads join
        self.running.pop()

    def advance(self):
        if len(self.ends) == self.failing_stage:
            raise KeyError("in advance")
        self.ends.append(len(self.running))
        return len(self.ends) < 3

    def result(self):
        return self


@pytest.mark.parametrize("threads", [1, 5])
def test_a_stage_begins_when_every_thread_has_left_the_one_before(threads):
    jobs = [Staged() for _ in range(50)]
    assert list(run_in_order(jobs, threads)) == jobs
    assert {tuple(job.ends) for job in jobs} == {(0, 0, 0)}


def test_a_generator_runs_between_its_tasks_on_the_workers():
    def stages(number):
        doubled = yield Call(lambda: 2 * number)
        shared = yield Staged()
        return doubled, shared.ends, threading.current_thread() is threading.main_thread()

    done = list(run_in_order((Stages(stages(number)) for number in range(9)), 3))
    assert done == [(2 * number, [0, 0, 0], False) for number in range(9)]


def test_errors_come_after_the_jobs_before_them():
    def produce():
        yield Staged()
        raise OSError("in the producer")

    for jobs, error in (([Staged(), Staged(1), Staged()], KeyError), (produce(), OSError)):
        finished = run_in_order(jobs, 3)
        assert len(next(finished).ends) == 3
        with pytest.raises(error):
            next(finished)


def test_processes_keep_the_order_and_only_the_first_task_is_done_here():
    items = [("__import__('os').getpid()", number) for number in range(9)]
    done = list(ordered_map(partial(Call, eval), items, Processes(2)))
    assert [tag for _, tag in done] == list(range(9))
    assert [process == os.getpid() for process, _ in done] == [True] + [False] * 8


def test_a_worker_process_that_dies_is_named():
    items = [("0", 0), ("__import__('os')._exit(1)", 1)]
    with pytest.raises(FastchainError, match="a worker process was ended"):
        list(ordered_map(partial(Call, eval), items, Processes(2)))
