"""A run maps no more than it needs, goes on under a cap on memory, and says so if it cannot."""

import sys

import numpy as np
import pytest

from fastchain.engine import workspaces
from fastchain.engine.workspaces import Lender
from fastchain.scales.layouts import JOB
from tests.support import EASY, ROOT, python, run

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs the limits of Linux")
GRADE = ["grade", str(ROOT / "corpora/random.txt"), "--unique"]
# The cap is what the process has mapped once its kernels are loaded, and so many MiB more.
CAPPED = """
import os, re, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from fastchain.cli.main import main
from fastchain.api import grade_files
from fastchain.scales import lookup, plan
from fastchain.system.memory import memory_cap
plan.load_kernels(lookup.load("standard"))
used = int(re.search(r"{field}:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
resource.setrlimit(resource.{limit}, (used + ({room} << 20),) * 2)
memory_cap.cache_clear()
print(main({words!r}), file=sys.stderr)
"""


def capped(room, words, limit="RLIMIT_AS"):
    field = "VmSize" if limit == "RLIMIT_AS" else "VmData"
    return python(CAPPED.format(field=field, limit=limit, room=room, words=words))


@pytest.fixture(scope="module")
def uncapped():
    return run(*GRADE).stdout


@on_linux
@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_sixteen_threads_take_turns_with_the_buffers_that_fit(uncapped, limit):
    done = capped(450, [*GRADE, "--threads", "16"], limit)
    assert done.stderr.endswith("\n0\n") and done.stdout == uncapped


@on_linux
def test_solving_maps_none_of_the_finders_buffers():
    script = f"""
import fastchain
from fastchain.engine.workspaces import _findings
from fastchain.finders.workspace import workspace
fastchain.solve({EASY!r})
print(sum(len(loan.memory) for loan in _findings._idle), "found" in vars(workspace))
"""
    size, has_whole_record = python(script).stdout.split()
    assert 0 < int(size) < 1 << 20 and has_whole_record == "False"


@on_linux
@pytest.mark.parametrize(("room", "threads"), [(50, "1"), (200, "1000")], ids=["buffer", "stacks"])
def test_running_out_is_one_line_that_names_the_cap(uncapped, room, threads):
    message, status = capped(room, [*GRADE, "--threads", threads]).stderr.splitlines()
    assert message.startswith("fastchain: out of memory: this process is limited") and status == "2"


@pytest.fixture
def lender_with_room_for_one(monkeypatch):
    def refuse(layout, count):
        raise MemoryError

    lender = Lender(len)
    lender.give_back(lender.borrow(100))
    monkeypatch.setattr(workspaces, "reserve", refuse)
    return lender


def test_a_thread_waits_for_a_buffer_only_while_it_has_work(lender_with_room_for_one):
    lender = lender_with_room_for_one
    first = lender.borrow(100)
    assert lender.borrow(100, lambda: False) is None
    assert lender.borrow(100, lambda: lender.give_back(first) or True) is first


def test_a_short_buffer_is_never_lent_or_waited_for(lender_with_room_for_one):
    with pytest.raises(MemoryError):
        lender_with_room_for_one.borrow(101)


@pytest.mark.parametrize("field", ["cursor", "cancelled"])
def test_a_driver_is_not_called_for_a_job_that_ended_meanwhile(
    monkeypatch, lender_with_room_for_one, field
):
    lender_with_room_for_one.borrow(100)
    monkeypatch.setattr(workspaces, "_findings", lender_with_room_for_one)
    job = np.zeros((), JOB.dtype)
    job["count"] = job[field] = 1
    workspaces.run_driver(lambda *arguments: pytest.fail("it had no workspace"), job)
