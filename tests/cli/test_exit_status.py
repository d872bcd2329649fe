"""The exit status tells the truth, and an output is what its name says."""

import gzip
import json
import os
import subprocess
import sys
import threading

import pytest

from fastchain.cli.main import main
from fastchain.io.write.sinks import Sink
from fastchain.system import files
from tests.running import database, size, started, table, wait_until
from tests.support import EASY, HARD, ROOT, on_windows, posix_only, puzzles, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_run_goes_on_when_nobody_reads_its_messages(folder):
    (folder / "in").write_text(f"{EASY}\n{EASY[1:]}\n" * 3000)
    with started("in", "-o", "out.csv", "--band", "easy") as process:
        process.stderr.readline()
        process.stderr.close()
        assert process.wait() == 1
    assert len(table((folder / "out.csv").read_text())) == 3000


def test_the_reader_of_one_output_cannot_end_a_run_with_two_quietly(folder):
    (folder / "in").write_text("\n".join(puzzles() * 5))
    with started("in", "--paths", "paths.jsonl", "--max-rating", 1.5) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait() == 2
    assert os.listdir(folder) == ["in"]


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    "words", [["grade", EASY], ["serate", EASY], ["techniques"], ["explain", EASY], ["grade", "-"]]
)
def test_a_closed_standard_stream(words):
    result = run(*words, preexec_fn=lambda: os.close(0 if "-" in words else 1))
    assert (result.returncode, "is closed" in result.stderr) == (2, True)


@posix_only
def test_without_standard_error_no_message_strays_into_the_output():
    result = run("grade", EASY, EASY[1:], preexec_fn=lambda: os.close(2))
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 3)


def test_an_input_that_shrinks_is_not_published(folder, monkeypatch, capsys):
    (folder / "in").write_text(f"{EASY}\n" * 200_000)
    write = Sink.write_packed

    def cutting(*arguments):
        os.truncate(folder / "in", 82 * 100_000)
        return write(*arguments)

    monkeypatch.setattr(Sink, "write_packed", cutting)
    assert main(["grade", "in", "-o", "out.csv", "--threads", "1"]) == 2
    assert "shrank" in capsys.readouterr().err
    assert not (folder / "out.csv").exists()


COMMANDS = {
    "grade": ([EASY], ""),
    "stats": ([EASY], ".html .svg .json"),
    "coverage": ([EASY, "--ladder", "core"], ".html .json"),
    "explain": ([EASY], ".html .json"),
    "find": (["hidden-single", EASY], ".svg .json"),
    "plot": ([EASY], ".html .svg"),
    "generate": (["-n", "1", "--seed", "1"], ".parquet"),
    "book": ([EASY], ".html"),
    "hint": ([EASY], ".json"),
    "techniques": ([], ".json"),
    "serate": ([EASY], ""),
}
FITS = {
    ".html": lambda data: data.lower().startswith(b"<!doctype html"),
    ".svg": lambda data: b"<svg" in data[:400] and b"<html" not in data,
    ".json": json.loads,
    ".parquet": lambda data: data.startswith(b"PAR1"),
    ".gz": gzip.decompress,
}


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_an_extension_is_followed_or_refused(folder, capsys, command):
    words, followed = COMMANDS[command]
    for suffix, fits in FITS.items():
        if main([command, *words, "-o", f"out{suffix}"]) == 0:
            assert fits((folder / f"out{suffix}").read_bytes()), suffix
        else:
            assert suffix not in (*followed.split(), ".gz")
            assert f"cannot write {suffix}" in capsys.readouterr().err
            assert not (folder / f"out{suffix}").exists()


@pytest.mark.parametrize("other", [["grade", HARD], ["generate", "-n", "1"]])
def test_two_runs_cannot_write_one_output(folder, other):
    with started("-", "-o", "out.csv") as process:
        process.stdin.write(f"{EASY}\n".encode())
        wait_until(lambda: size(folder / "out.csv.partial") > 100, process)
        second = run(*other, "-o", "out.csv")
        assert (second.returncode, "another run is writing" in second.stderr) == (2, True)
        process.stdin.close()
        assert process.wait() == 0
    assert [row["puzzle"] for row in table((folder / "out.csv").read_text())] == [EASY]
    assert os.listdir(folder) == ["out.csv"]


def test_a_program_may_hold_the_record_open(folder):
    text = database(1000).encode()
    with started("-", "-o", "out.csv") as process:
        process.stdin.write(text[:20_000])
        wait_until((folder / "out.csv.resume").exists, process)
        with open(folder / "out.csv.resume", "rb"):
            process.communicate(text[20_000:])
        assert process.returncode == 1
    assert len(table((folder / "out.csv").read_text())) == 1000


def test_an_output_that_is_open_for_a_moment_is_replaced(folder):
    (folder / "out.csv").write_text("old")
    with open(folder / "out.csv") as file:
        (closing := threading.Timer(1, file.close)).start()
        assert main(["grade", EASY, "-o", "out.csv"]) == 0
        closing.join()
    assert EASY in (folder / "out.csv").read_text()


def test_an_output_that_stays_open_can_be_finished_later(folder, monkeypatch, capsys):
    def refuse(draft, target):
        if target.name == "out.csv":
            raise PermissionError(13, "Access is denied")
        os.replace(draft, target)

    (folder / "out.csv").write_text("old")
    with open(folder / "out.csv"), monkeypatch.context() as patch:
        patch.setattr(files, "PATIENCE", 0.1)
        if not on_windows:
            patch.setattr(type(folder), "replace", refuse)
        assert main(["grade", EASY, "-o", "out.csv"]) == 2
    assert "is it open in another program?" in capsys.readouterr().err
    assert main(["grade", EASY, "-o", "out.csv", "--resume"]) == 0
    assert "resuming after 1 rows" in capsys.readouterr().err
    assert EASY in (folder / "out.csv").read_text()


def test_a_command_that_fails_leaves_the_old_output_alone(folder):
    from fastchain.io.write.outputs import opened

    (folder / "out.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), opened("out.txt") as write:
        write("new")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"out.txt": "old"}


def test_wildcards_that_the_shell_has_left(folder, capsys):
    for name, puzzle in {"b.txt": HARD, "a.txt": EASY, "[a].sdm": HARD, "a.sdm": EASY}.items():
        (folder / name).write_text(puzzle)
    assert main(["grade", "*.txt", "[a].sdm", "--format", "{file}"]) == 0
    assert capsys.readouterr().out.split() == ["a.txt", "b.txt", "[a].sdm"]
    assert main(["grade", "*.csv"]) == 2


def test_the_empty_grid_is_no_folder(folder, capsys):
    if not on_windows:  # where the name means the present folder
        (folder / ("." * 81)).mkdir()
    assert main(["grade", "." * 81, "--format", "{status}"]) == 1
    assert capsys.readouterr().out == "many-solutions\n"


def test_a_pipe_is_not_judged_from_its_first_fragment():
    script = "import sys\nfor line in sys.argv[1:]: print(line, flush=True)"
    lines = ["Book 1", "id,puzzle", f"1,{EASY}", f"2,{HARD}"]
    with subprocess.Popen([sys.executable, "-c", script, *lines], stdout=subprocess.PIPE) as source:
        with started("-", "--format", "{id} {puzzle}", stdin=source.stdout, cwd=ROOT) as process:
            assert process.stdout.read().decode().split() == ["1", EASY, "2", HARD]
