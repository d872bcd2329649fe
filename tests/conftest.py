import os

import pytest

import fastchain


def pytest_sessionstart(session):
    """Compile the big ladders once and side by side, before any test process needs them."""
    if "PYTEST_XDIST_WORKER" not in os.environ and session.config.getoption("numprocesses", 0):
        fastchain.Grader("full")
        fastchain.Grader("se", also="braids")


@pytest.fixture
def ladder_file(tmp_path):
    """Writes a ladder file, and returns its path."""

    def write(text):
        (tmp_path / "mine.toml").write_text(text)
        return tmp_path / "mine.toml"

    return write
