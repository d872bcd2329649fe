"""The HTML pages, in headless Chromium with no network."""

import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import fastchain
from fastchain.cli.main import main
from tests.support import EASY, EXPERT, on_windows, puzzles

pytestmark = pytest.mark.slow
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --enable-logging=stderr --dump-dom"
)
MARKUP = "<img src=x onerror=alert(1)>"
SIGNS = "$x^$" if on_windows else f"{MARKUP} $\\frac$"  # Windows allows fewer in a file's name
ODD_NAME = f"_{SIGNS} & \N{CJK UNIFIED IDEOGRAPH-6570}.txt"


def browse(page, script):
    """Open a page and evaluate an expression there. Return its value and the console's lines."""
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    probe = page.with_name("probe.html")
    ending = f"<script>document.body.dataset.result = JSON.stringify({script})</script></body>"
    probe.write_text(page.read_text("utf-8").replace("</body>", ending), "utf-8")
    flags = [*FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    done = subprocess.run(
        [CHROMIUM, *flags, f"--user-data-dir={page.with_name('profile')}", probe.as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=True,
    )
    result = html.unescape(re.search(r'data-result="([^"]*)"', done.stdout)[1])
    return json.loads(result), [line for line in done.stderr.splitlines() if ":CONSOLE" in line]


def made(folder, *words):
    page = folder / "page.html"
    assert main([*map(str, words), "--html", "-o", str(page)]) == 0
    text = page.read_text("utf-8")
    assert "<img" not in text and not re.search(r'(href="|url\()(?!#|data:)|src="', text)
    return page


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.txt").write_text("\n".join(puzzles()[:30]))
    (tmp_path / ODD_NAME).write_text("\n".join(puzzles()[30:50]))
    return ["plain.txt", ODD_NAME]


def test_console_errors_would_be_noticed(tmp_path):
    (tmp_path / "page.html").write_text("<body><script>missing()</script></body>")
    assert "missing" in browse(tmp_path / "page.html", "0")[1][0]


def test_the_path_page_speaks_of_steps(tmp_path):
    script = """["ArrowRight", "End"].map((key) => {
        document.dispatchEvent(new KeyboardEvent("keydown", {key}));
        const places = ["#place", "section:not([hidden]) h2", "[aria-current] span"];
        return places.map((place) => document.querySelector(place).textContent);
    })"""
    steps = fastchain.explain(EASY)
    second, end = browse(page := made(tmp_path, "explain", EASY), script)[0]
    first_round = f"Steps 1\N{EN DASH}{sum(step.round == 1 for step in steps)}"
    assert second == [f"Step 2 of {len(steps)}", "Step 2: Hidden Single 1.2", first_round]
    assert not re.search("ladder|rung|Round ", page.read_text("utf-8"))
    assert end == ["The end", "The end", ""]


def test_the_path_page_steps_by_keyboard(tmp_path):
    keys = ["ArrowLeft", "ArrowRight", "h", "ArrowDown", "ArrowUp", "End", "ArrowRight", "Home"]
    script = f"""{keys}.map((key) => {{
        document.dispatchEvent(new KeyboardEvent("keydown", {{key}}));
        const shown = [...document.querySelectorAll("section")].filter((s) => !s.hidden);
        return [shown.length, shown[0].querySelector("svg").clientWidth, shown[0].textContent];
    }})"""
    seen, console = browse(made(tmp_path, "explain", EXPERT), script)
    assert not console
    steps = fastchain.explain(EXPERT)
    hardest = max(steps, key=lambda step: step.rating)
    after = next(step for step in steps if step.round == hardest.round + 1)
    first, second, top, below = (s.to_dict()["text"] for s in (*steps[:2], hardest, after))
    expected = [first, second, top, below, top, "The end", "The end", first]
    for (frames, width, text), words in zip(seen, expected, strict=True):
        assert frames == 1 and width > 300 and words in text


@pytest.mark.parametrize("command", ["stats", "coverage"])
def test_a_report_compares_files_and_keeps_their_names_as_text(command, files, tmp_path):
    ladder = tmp_path / "ladder.toml"
    ladder.write_text(f'format = 1\nname = "{MARKUP}"\nversion = 7\nextends = "core"\nrungs = []')
    script = """[
        [...document.querySelectorAll(".chart svg")].map((svg) => svg.textContent),
        document.querySelector("table").textContent,
        [...document.querySelectorAll(".puzzle")].map(
            (code) => [code.closest("tr").firstChild.textContent, code.textContent]),
    ]"""
    page = made(tmp_path, command, *files, "--ladder", ladder)
    (charts, summary, examples), console = browse(page, script)
    assert not console
    assert len(charts) == (4 if command == "stats" else 9)
    assert all("plain.txt" in c and ODD_NAME[-39:] in c for c in charts)
    assert ODD_NAME in summary and f"{MARKUP}, version 7" in summary
    counts = fastchain.grade(puzzles()[:50], "core").counts
    assert {name for name, _ in examples} == {name for name, n in counts.items() if n.any()}
    assert all(counts[name][puzzles().index(puzzle)] for name, puzzle in examples)


def test_pages_with_little_to_show(files, tmp_path):
    assert main(["grade", files[0], "--counts", "-o", "graded.csv"]) == 0
    assert "which has no lengths" in made(tmp_path, "stats", "graded.csv").read_text("utf-8")
    solution = fastchain.grade(EXPERT).solution[0]
    assert "Solved already" in made(tmp_path, "explain", solution).read_text("utf-8")
    for command in ("stats", "coverage"):
        page = made(tmp_path, command, solution, "--only", "singles")
        assert "standard, version" in page.read_text("utf-8")


def test_the_histogram_as_a_picture(files, capsys):
    assert main(["stats", files[0], "--svg"]) == 0
    words = "".join(ElementTree.fromstring(capsys.readouterr().out).itertext())
    bands = fastchain.grade(puzzles()[:30]).band.tolist()
    assert all(f"{band} {bands.count(band) / 30:.1%}" in words for band in bands)


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("stats --chart bands --by clues", "clues 24"),
        ("stats --chart also --also se", "rank correlation 0.9"),
        ("coverage --ladder core --chart family-cumulative", "solved by this family"),
    ],
)
def test_a_chart_alone(files, capsys, words, shown):
    assert main([*words.split(), files[0]]) == 0
    assert shown in "".join(ElementTree.fromstring(capsys.readouterr().out).itertext())


def test_a_chart_as_pdf_or_the_reason_for_none(files, tmp_path, capsys):
    assert main(["stats", files[0], "-o", "chart.pdf"]) == 0
    assert (tmp_path / "chart.pdf").read_bytes().startswith(b"%PDF")
    assert main(["stats", files[1], "-o", "none.pdf"]) == 2
    assert "SVG can" in capsys.readouterr().err
    assert main(["stats", files[0], "--chart", "also", "-o", "none.svg"]) == 2
    assert "--also" in capsys.readouterr().err and not list(tmp_path.glob("none*"))
    assert main(["stats", files[0], "--chart", "bands", "--json"]) == 2


def test_the_names_of_groups_stay_text_in_a_page(files, tmp_path):
    (tmp_path / "in.csv").write_text(f"puzzle,level\n{EXPERT},{MARKUP}\n", "utf-8")
    page = made(tmp_path, "stats", "in.csv", "--by", "level")
    assert html.escape(f"level {MARKUP}") in page.read_text("utf-8")
