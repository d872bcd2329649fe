"""However a run ends, --resume finishes it with no row lost or doubled, and nothing is damaged."""

import hashlib
import json
import os
import random
import re
import shutil
import signal
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fastchain import read
from fastchain.cli.main import main
from tests.running import content, database, size, started, wait_until
from tests.support import DATA, EASY, EXPERT, posix_only, puzzles, run

pytestmark = pytest.mark.slow
TEXT = database(3000)
OLD = b"an earlier result"
BAD = {"malformed": 1}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(TEXT)
    return tmp_path


def unbroken(folder, name, *words):
    """The output of a run that nothing disturbs. It also fills the cache of kernels."""
    assert main(["grade", "in.csv", "-o", f"whole-{name}", *words]) == 1
    return content(folder / f"whole-{name}")


def run_out_of_room(room, *words, **options):
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = run("grade", *words, preexec_fn=limit, **options)
    assert result.returncode == 2
    assert "File too large" in result.stderr and "--resume carries on" in result.stderr


def resumed_rows(messages):
    return int(re.search(r"resuming after ([\d,]+) rows", messages)[1].replace(",", ""))


def leftovers(folder):
    return [name for name in os.listdir(folder) if re.search("partial|resume|packing", name)]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl.gz", "out.parquet"])
def test_killed_at_random_moments(folder, capsys, name):
    expected, output = unbroken(folder, name, "--counts"), folder / name
    output.write_bytes(OLD)
    chance, partial = random.Random(name), folder / f"{name}.partial"
    words = ("in.csv", "-o", name, "--counts", "--resume", "--threads", 1)
    for _ in range(4):
        goal = size(partial) + chance.randrange(1, 40_000)
        with started(*words, stderr=None) as process:
            record = folder / f"{name}.resume"
            wait_until(lambda goal=goal, r=record: size(partial) >= goal and r.exists(), process)
            time.sleep(chance.uniform(0, 0.2))
        assert output.read_bytes() == OLD or content(output) == expected
        if partial.exists():
            recorded = json.loads((folder / f"{name}.resume").read_text())["tally"]["read"]
        else:
            recorded = None  # it came to its end first
    capsys.readouterr()
    assert main(["grade", *map(str, words[:-2])]) == 1
    messages = capsys.readouterr().err
    assert "afresh" not in messages
    assert recorded is None or resumed_rows(messages) == recorded
    assert content(output) == expected
    assert not leftovers(folder)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("out.tsv", "--also se,core"),
        ("out.csv", "--ladder braids --counts --also bxb"),
        ("out.csv.gz", "--canonical"),
        ("out.parquet", "--solution"),
        ("out.csv", "--unique --solution"),
        ("out.jsonl", "--min-rating 2 --limit 900 --also se"),
    ],
)
def test_a_full_disk(folder, capsys, name, words):
    expected = unbroken(folder, name, *words.split())
    summary = capsys.readouterr().err.split(" s on ")[1]
    (folder / name).write_bytes(OLD)
    words = ["in.csv", "-o", name, *words.split(), "--resume"]
    for share in (0.5, 0.9):
        run_out_of_room(int(share * size(folder / f"whole-{name}")), *words)
        assert (folder / name).read_bytes() == OLD
    assert main(["grade", *words]) == 1
    messages = capsys.readouterr().err
    assert resumed_rows(messages) > 0
    assert messages.endswith(summary)
    assert content(folder / name) == expected
    assert not leftovers(folder)


def test_paths_are_resumed_too(folder):
    words = ["--band", "easy", "--limit", "40", "--paths"]
    expected = unbroken(folder, "out.csv", *words, "whole.jsonl")
    words = ["in.csv", "-o", "out.csv", *words, "paths.jsonl", "--resume"]
    run_out_of_room(size(folder / "whole.jsonl") - 100, *words)
    assert not (folder / "paths.jsonl").exists()
    assert main(["grade", *words]) == 1
    assert content(folder / "out.csv") == expected
    assert content(folder / "paths.jsonl") == content(folder / "whole.jsonl")


@pytest.mark.parametrize("name", ["steps.csv", "steps.parquet"])
def test_steps_are_resumed_too(folder, capsys, name):
    (folder / "test.txt").write_text(puzzles()[1])
    words = ["--limit", "600", "--exclude", "test.txt", "--steps"]
    expected = unbroken(folder, "out.csv", *words, f"whole-{name}")
    words = ["in.csv", "-o", "out.csv", *words, name, "--resume"]
    run_out_of_room(800_000, *words)
    (folder / "test.txt").write_text(EXPERT)
    assert main(["grade", *words]) == 2 and "--exclude has changed" in capsys.readouterr().err
    (folder / "test.txt").write_text(puzzles()[1])
    assert main(["grade", *words]) == 1 and resumed_rows(capsys.readouterr().err) > 0
    assert content(folder / "out.csv") == expected
    assert content(folder / name) == content(folder / f"whole-{name}")


@posix_only
def test_ctrl_c_on_a_pipe(folder):
    expected = unbroken(folder, "out.csv")
    words = ("-", "-o", "out.csv", "--resume")

    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with started(*words, preexec_fn=interruptible) as process:
        process.stdin.write(TEXT[:60_000].encode())
        wait_until(lambda: size(folder / "out.csv.partial") > 50_000, process)
        assert "another run is writing" in run("grade", EASY, "-o", "out.csv").stderr
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert b"Traceback" not in process.stderr.read()
    assert not (folder / "out.csv").exists()
    for other in (TEXT.replace("=d", "=e", 1), TEXT[:1000]):
        assert "the input has changed" in run("grade", *words, stdin=other).stderr
    assert resumed_rows(run("grade", *words, stdin=TEXT).stderr) > 0
    assert content(folder / "out.csv") == expected


def test_a_changed_input_or_option_is_refused(folder, capsys):
    expected, words = unbroken(folder, "out.csv"), ["in.csv", "-o", "out.csv", "--resume"]
    run_out_of_room(200_000, *words)
    state = {name: (folder / name).read_bytes() for name in leftovers(folder)}

    def refusal(*more):
        assert main(["grade", *words, *more]) == 2
        assert state == {name: (folder / name).read_bytes() for name in leftovers(folder)}
        return capsys.readouterr().err

    assert "the ladder or its options has changed" in refusal("--max-rating", "5")
    assert "--counts has changed" in refusal("--counts")
    assert "--also has changed" in refusal("--also", "se")
    assert "--encoding has changed" in refusal("--encoding", "cp1251")
    assert "--band has changed" in refusal("--band", "easy")
    assert "the output format has changed" in refusal("--to", "tsv")
    assert "--paths has changed" in refusal("--paths", "paths.jsonl")
    (folder / "in.csv").write_text(TEXT[:-2] + "e\n")
    assert "the input has changed" in refusal()
    (folder / "in.csv").write_text(TEXT)
    assert main(["grade", *words, "--threads", "3"]) == 1
    assert resumed_rows(capsys.readouterr().err) > 0
    assert content(folder / "out.csv") == expected


def test_only_the_bytes_that_were_read_must_be_the_same(folder, capsys):
    """The rows that are done hold whatever follows them, and the rest come from the new text."""
    text, words = f"{EASY}\n" * 300_000, ["in.csv", "-o", "out.csv", "--resume", "--threads", "1"]
    (folder / "in.csv").write_text(text)
    run_out_of_room(200_000, *words)
    for changed in (text.replace(EASY, EXPERT, 1), text + EASY):
        (folder / "in.csv").write_text(changed)
        assert main(["grade", *words]) == 2 and "the input has changed" in capsys.readouterr().err
    (folder / "in.csv").write_text(text[:-82] + f"{EXPERT}\n")
    assert main(["grade", *words]) == 0 and resumed_rows(capsys.readouterr().err) > 0
    assert main(["grade", "in.csv", "-o", "whole.csv"]) == 0
    assert content(folder / "out.csv") == content(folder / "whole.csv")


@pytest.mark.parametrize("name", ["in.zip", "in.db", "in.parquet"])
def test_a_file_that_is_read_out_of_order_must_be_the_same_throughout(folder, capsys, name):
    def save(label):
        rows = [(EASY, label if row == 3000 else "a") for row in range(9000)]
        (folder / name).unlink(missing_ok=True)
        if name == "in.zip":
            with zipfile.ZipFile(name, "w") as archive:
                archive.writestr("in.csv", "\n".join(map(",".join, [("puzzle", "id"), *rows])))
        elif name == "in.db":
            with closing(sqlite3.connect(name)) as connection, connection:
                connection.execute("create table t (puzzle, id)")
                connection.executemany("insert into t values (?, ?)", rows)
        else:
            table = pa.table(list(zip(*rows, strict=True)), ["puzzle", "id"])
            pq.write_table(table, name, compression=None, use_dictionary=False)

    words = [name, "-o", "out.csv", "--resume"]
    save("b")
    run_out_of_room(600_000, *words)
    save("c")
    assert main(["grade", *words]) == 2 and "the input has changed" in capsys.readouterr().err


def test_an_input_that_breaks_off_leaves_the_old_output(folder, capsys):
    (folder / "out.csv").write_bytes(OLD)
    (folder / "in.csv").write_text(f"{EASY}\n" * 2000 + "x" * (2 << 20))
    assert main(["grade", "in.csv", "-o", "out.csv"]) == 2
    assert "line 2001" in capsys.readouterr().err
    assert (folder / "out.csv").read_bytes() == OLD


@posix_only
def test_a_replaced_output_keeps_its_link_and_permissions(folder):
    (folder / "real.csv").touch(0o600)
    (folder / "link.csv").symlink_to("real.csv")
    assert main(["grade", EASY, "-o", "link.csv"]) == 0
    assert EASY in (folder / "real.csv").read_text()
    assert (folder / "real.csv").stat().st_mode & 0o777 == 0o600


def stored_run(folder, name, line=65):
    """A stopped run. Records have had the `line` of their last row since 0.2.0."""
    for file in (DATA / "stored" / "resume-1").iterdir():
        shutil.copyfile(file, folder / file.name)
    if line:
        edit_record(folder, lambda record: record["tally"].update(line=line), name)
    return ["grade", "puzzles.csv", "--ladder", str(DATA / "stored" / "ladder.toml"), "-o", name]


@pytest.mark.parametrize("name", ["out.csv", "out.csv.gz", "out.parquet"])
@pytest.mark.parametrize("line", [65, None])
def test_a_stored_run_resumes_if_its_rows_can_be_checked(folder, capsys, name, line):
    words = stored_run(folder, name, line)
    assert main([*words, "--resume"]) == 0
    messages = capsys.readouterr().err
    assert resumed_rows(messages) == 64 and ("starting afresh" in messages) == (line is None)
    assert main([*words[:-1], f"whole-{name}"]) == 0
    resumed, whole = (read(path).columns for path in (name, f"whole-{name}"))
    assert list(resumed) == list(whole)
    assert all(resumed[key] == whole[key] for key in ("line", "puzzle", "status", "rating", "id"))


def edit_record(folder, edit, name="out.csv"):
    record = json.loads((folder / f"{name}.resume").read_text())
    edit(record)
    (folder / f"{name}.resume").write_text(json.dumps(record))


def as_in_0_2_0(record):
    del record["run"]["a database's write-ahead log"], record["read"]
    file = Path("in.txt" if os.path.exists("in.txt") else "in.csv")
    record["run"]["the input"][0][1] = hashlib.sha256(file.read_bytes()).hexdigest()
    for mark in record["marks"]:
        del mark["checksum"]


@pytest.mark.parametrize("steps", ["steps.csv", "steps.csv.gz", "steps.parquet"])
@pytest.mark.parametrize("edit", [dict, as_in_0_2_0])
def test_two_stopped_runs_that_share_their_steps(folder, capsys, steps, edit):
    """The second run's steps are the longer, so their length alone would pass for the first's."""
    room = 60_000 if steps.endswith("gz") else 1_000_000
    (folder / "other.txt").write_text("\n".join(puzzles()[::-1] * 2))
    expected = unbroken(folder, "out.csv", "--limit", "800", "--steps", f"whole-{steps}")
    first = ["in.csv", "-o", "out.csv", "--limit", "800", "--steps", steps, "--resume"]
    run_out_of_room(room, *first)
    edit_record(folder, edit)
    run_out_of_room(room * 3 // 2, "other.txt", "-o", "other.csv", "--steps", steps)
    assert main(["grade", *first]) == 1
    assert "starting afresh" in capsys.readouterr().err
    assert content(folder / "out.csv") == expected
    assert content(folder / steps) == content(folder / f"whole-{steps}")


@pytest.mark.parametrize("steps", ["steps.csv.gz", "steps.parquet"])
def test_a_run_without_checksums_resumes_if_its_files_are_its_own(folder, capsys, steps):
    unbroken(folder, "out.csv", "--limit", "800", "--steps", f"whole-{steps}")
    words = ["in.csv", "-o", "out.csv", "--limit", "800", "--steps", steps, "--resume"]
    # A gzip file's size varies a little with the blocks, which are cut by the clock.
    run_out_of_room(size(folder / f"whole-{steps}") * 9 // 10 if "gz" in steps else 10**6, *words)
    edit_record(folder, as_in_0_2_0)
    assert main(["grade", *words]) == 1
    messages = capsys.readouterr().err
    assert resumed_rows(messages) > 0 and "afresh" not in messages
    assert content(folder / steps) == content(folder / f"whole-{steps}")


def test_a_run_starts_afresh_if_a_byte_of_its_partial_file_has_changed(folder, capsys):
    words = ["in.csv", "-o", "out.csv", "--resume"]
    expected, partial = unbroken(folder, "out.csv"), folder / "out.csv.partial"
    run_out_of_room(500_000, *words)
    partial.write_bytes(partial.read_bytes().replace(b"\n100,", b"\n101,"))
    assert main(["grade", *words]) == 1
    assert "out.csv.partial is not as the stopped run left it" in capsys.readouterr().err
    assert content(folder / "out.csv") == expected


def test_a_run_starts_afresh_if_its_release_found_other_columns(folder, capsys):
    words = stored_run(folder, "out.csv")
    edit_record(folder, lambda record: record["run"]["the set of columns"].pop())
    assert main([*words, "--resume"]) == 0
    assert "starting afresh, since this release finds other rows" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["out.csv", "out.csv.gz", "out.parquet"])
@pytest.mark.parametrize("change", [{"read": 63}, {"read": 65}, {"line": 7}, {"statuses": BAD}])
def test_a_run_starts_afresh_if_its_release_counted_other_rows(folder, capsys, name, change):
    words, tally = stored_run(folder, name), change | {"written": change.get("read", 64)}
    edit_record(folder, lambda record: record["tally"].update(tally), name)
    assert main([*words, "--resume"]) == 0
    assert "finds other rows" in capsys.readouterr().err
    assert main([*words[:-1], f"whole-{name}"]) == 0
    assert content(folder / name) == content(folder / f"whole-{name}")


@pytest.mark.parametrize(
    ("record", "message"), [("{", "is damaged"), (json.dumps({"format": 2}), "a later fastchain")]
)
def test_a_record_that_cannot_be_read_is_refused(folder, capsys, record, message):
    words = stored_run(folder, "out.csv")
    (folder / "out.csv.resume").write_text(record)
    assert main([*words, "--resume"]) == 2
    assert message in capsys.readouterr().err
    assert main(words) == 0
