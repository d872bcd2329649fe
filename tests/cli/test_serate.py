"""`fastchain serate`. Expected ratings are what Sudoku Explainer 1.2.1.3 prints."""

import re

import pytest

from fastchain.cli.main import main
from tests.support import DATA, NOT_FOUND, run

ROWS = [line.split() for line in (DATA / "triples.tsv").read_text().splitlines()[1:]]
PLAIN = "..6..37...57...82..82.5.639...9.........2.36.....1......5.31.9......5...9..67..8."
HARDER_LATER = ".23....1..579.12831.8.23...7.2....6.38...............7579612..8246389.7.831475692"
PEARL = "...725..15378162491289437568..3.2......6........18..9..15468..778.531...364279518"
DIAMOND = ".1...6745.....4918..4..16323..417289198325467247698351...1..5.4..1.438264.....1.3"


@pytest.fixture
def serate(capsys):
    def call(*words):
        status = main(["serate", *map(str, words)])
        return status, *capsys.readouterr()

    return call


def test_reads_stdin_and_keeps_the_order():
    done = run("serate", "--threads=2", stdin="".join(f"{row[0]}\n" for row in ROWS))
    assert (done.returncode, done.stdout.split()) == (0, ["/".join(row[1:]) for row in ROWS])


def test_reads_and_writes_files_as_sudoku_explainer_does(serate, tmp_path):
    odd = PLAIN.replace(".", "x", 1).replace(".", "0", 1).encode() + b" caf\xe9"
    (tmp_path / "in").write_bytes(b"\xef\xbb\xbf" + odd + b"\r\nshort\n\n" + PEARL.encode())
    words = f"--input={tmp_path / 'in'}", "-o", tmp_path / "out", "--format=%n %r %g"
    assert serate(*words) == (0, "", "")
    assert (tmp_path / "out").read_bytes() == b"1 1.5 " + odd + f"\n2 7.2 {PEARL}\n".encode()


def test_every_format_letter(serate):
    _, out, _ = serate("-f", "%n%t%g%l%i %r %p %d %R %P %D 100%% %e", HARDER_LATER + "!")
    names = "discontinuous-nice-loop naked-pair pointing"
    text = f"1\t{HARDER_LATER}!\n{HARDER_LATER} 7.1 3.0 2.6 {names} 100% "
    assert re.fullmatch(re.escape(text) + r"\d+\.\d\ds\n", out)


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("--pearl", "20.0/1.2/1.2 20.0/3.0/2.6 7.2/7.2/2.8 2.6/2.6/2.6"),
        ("--diamond", "20.0/1.2/1.2 20.0/0.0/2.6 20.0/0.0/2.8 2.6/2.6/2.6"),
    ],
)
def test_stops_early_on_other_puzzles(serate, flag, expected):
    assert serate(flag, PLAIN, HARDER_LATER, PEARL, DIAMOND)[1].split() == expected.split()


def test_an_invalid_puzzle_gives_zeros_and_a_reason(serate):
    status, out, err = serate("11" + PLAIN[2:], PLAIN, PLAIN[:40] + "." * 41)
    assert (status, out.split()) == (1, ["0.0/0.0/0.0", "1.5/1.2/1.2", "0.0/0.0/0.0"])
    assert "puzzle 1: two 1s in row 1" in err
    assert "puzzle 3: several solutions" in err


@pytest.mark.parametrize("flag", ["--html", "--man", "--revisedRating=1", "-N"])
def test_other_flags_are_refused_by_name(flag):
    done = run("serate", flag, PLAIN)
    assert (done.returncode, done.stdout) == (2, "")
    assert flag in done.stderr


def test_mistakes_are_named(serate, tmp_path):
    (file := tmp_path / "in").write_text(PLAIN)
    for words, complaint in (
        (["-f", "%r %s", PLAIN], "%s is not supported"),
        (["puzzles.txt"], "use --input"),
        (["-i", file, PLAIN], "not both"),
        (["-i", file, "-o", file], "is the input"),
        (["-i", tmp_path / "missing"], NOT_FOUND),
    ):
        status, out, err = serate(*words)
        assert (status, out) == (2, "")
        assert complaint in err
    assert file.read_text() == PLAIN
