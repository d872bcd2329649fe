"""The default number of threads fits the container, the cap on memory and numba's setting."""

import pytest

from fastchain.errors import FastchainError
from fastchain.system import resources
from fastchain.system.cpu_quota import cpu_quota
from tests.support import posix_only

V1 = "37 36 0:33 {top} {folder} rw,relatime shared:9 - cgroup cgroup rw,cpu,cpuacct\n"
V2 = "46 36 0:42 {top} {folder} rw,relatime - cgroup2 cgroup2 rw\n"
OTHER = "39 36 0:35 / {folder}/other rw - cgroup cgroup rw,cpuset\n"


def v1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": "100000"}


@posix_only
@pytest.mark.parametrize(
    ("groups", "mounts", "top", "files", "cores"),
    [
        ("0::/", V2, "/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", V2, "/", {"cpu.max": "1000 100000"}, 1),
        ("0::/", V2, "/", {"cpu.max": "max 100000"}, None),
        ("0::/a/b", V2, "/", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ("0::/a/b", V2, "/", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "100000 50000"}, 2),
        ("0::/a", V2, "/", {"b/cpu.max": "100000 100000"}, None),
        ("3:cpuset:/\n2:cpu,cpuacct:/a/b", OTHER + V1, "/", v1("a", "400000") | v1("a/b", "-1"), 4),
        ("2:cpu,cpuacct:/docker/7f", V1, "/docker/7f", v1(".", "200000"), 2),
        ("2:cpu,cpuacct:/docker/7f/job", V1, "/docker/7f", v1("job", "50000"), 1),
        ("2:cpu,cpuacct:/", V1, "/docker/7f", v1(".", "200000"), 2),
        ("2:cpu,cpuacct:/\n0::/", V1 + V2, "/", v1(".", "-1"), None),
    ],
)
def test_the_least_quota_of_a_group_and_those_around_it(
    tmp_path, groups, mounts, top, files, cores
):
    (tmp_path / "cgroup").write_text(groups + "\n")
    (tmp_path / "mountinfo").write_text(mounts.format(top=top, folder=tmp_path / "tree"))
    for name, text in files.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_text(text + "\n")
    assert cpu_quota(str(tmp_path)) == cores


def test_a_system_without_control_groups_has_no_quota(tmp_path):
    assert cpu_quota(str(tmp_path)) is None


@pytest.mark.parametrize(
    ("quota", "cap", "setting", "threads"),
    [
        (None, None, "", 64),
        (3, None, "", 3),
        (100, None, "", 64),
        (None, 1 << 30, "", 8),
        (None, 1 << 20, "", 1),
        (3, 1 << 30, "12", 12),
    ],
)
def test_the_default_number_of_threads(monkeypatch, quota, cap, setting, threads):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(64), raising=False)
    monkeypatch.setattr(resources, "cpu_quota", lambda: quota)
    monkeypatch.setattr(resources, "memory_cap", lambda: cap)
    monkeypatch.setenv("NUMBA_NUM_THREADS", setting)
    assert (resources.thread_count(None), resources.thread_count(5)) == (threads, 5)


@pytest.mark.parametrize("setting", ["0", "-1", "many"])
def test_a_senseless_number_of_threads_is_named(monkeypatch, setting):
    monkeypatch.setenv("NUMBA_NUM_THREADS", setting)
    with pytest.raises(FastchainError, match="NUMBA_NUM_THREADS must be a whole number"):
        resources.thread_count(None)
