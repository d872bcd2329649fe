"""The examples in the manual run as they stand, and print what it says.

An example's output stands in its comments, or in a `text` block after it. In bash those are the
lines that start with `#`; in Python, the comment after each `print`. `...` stands for any text.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, on_windows

pytestmark = pytest.mark.slow
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAVED = ("toml", "js")
BLOCK = re.compile(r"^```(sh|python|toml|js)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)


def run_examples(page, tree, folder):
    """Run a page's blocks in order, and yield each with its output.

    A block of TOML or JavaScript is saved first, under the name in its first line. A block that
    runs Node is left out where that is not installed.
    """
    for name in ("corpora", "docs"):
        shutil.copytree(tree / name, folder / name)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    blocks = BLOCK.findall(page.read_text("utf-8"))
    for language, code, shown in sorted(blocks, key=lambda block: block[0] not in SAVED):
        if language in SAVED:
            (folder / code.split()[1]).write_text(code)
            continue
        if code.startswith("node ") and not shutil.which("node"):
            continue
        program = [sys.executable, "-c"] if language == "python" else ["bash", "-ec"]
        result = subprocess.run(
            [*program, code],
            cwd=folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, code + result.stderr
        yield language, code, shown, result.stdout


def is_shown(lines, output):
    """Whether the output has these lines, in this order."""
    rest = iter(output.splitlines())
    patterns = (".*".join(map(re.escape, re.split(r"(?<!\S)\.\.\.(?!\S)", x))) for x in lines)
    return all(any(re.fullmatch(each, line) for line in rest) for each in patterns)


@pytest.mark.skipif(on_windows, reason="the examples are for bash")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_print_what_the_page_says(page, tmp_path):
    for language, code, shown, output in run_examples(page, ROOT, tmp_path):
        if language == "python":
            assert output.splitlines() == re.findall(r"(?m)^print\(.*\)  # (.*)", code)
        else:
            lines = re.findall(r"(?m)^# ?(.*)", code) + shown.splitlines()
            assert is_shown(lines, output), output
    plot = "docs/images/plot.svg"
    assert (tmp_path / plot).read_text("utf-8") == (ROOT / plot).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.name)
def test_a_page_opens_with_its_command_and_is_in_the_readme(page):
    opening = "\n".join(page.read_text("utf-8").splitlines()[:9]).partition("\n## ")[0]
    assert re.search(r"```(sh|bash|console|python)\n|`fastchain \w+ --", opening)
    assert f"(docs/{page.name})" in PAGES[0].read_text("utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {"", *(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)
