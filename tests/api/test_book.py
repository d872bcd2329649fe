"""`fastchain book`."""

import re

import pytest

import fastchain
from fastchain.cli.main import main
from fastchain.sudoku.notation import parse_position
from tests.support import EASY, EXPERT, HARD


@pytest.fixture
def book(tmp_path, capsys):
    def make(rows, *words, status=0):
        (tmp_path / "in.txt").write_text("\n".join(rows))
        assert main(["book", str(tmp_path / "in.txt"), *words]) == status
        return capsys.readouterr()

    return make


def figures(page):
    """Each grid's number, band and large digits."""
    for figure in re.findall("<figure>.*?</figure>", page, re.S):
        cells = ["."] * 81
        for x, y, digit in re.findall(r'<text x="(\d+)" y="(\d+)"(?: class="found")?>(\d)', figure):
            cells[int(y) // 30 * 9 + int(x) // 30] = digit
        number, band = re.search(r"<b>(\d+)</b><span>(\w*)", figure).groups()
        yield int(number), band, "".join(cells)


def test_it_has_each_puzzle_with_its_number_and_band_and_then_the_answers(book):
    rows = [EXPERT, EASY, HARD]
    grades, page = fastchain.grade(rows), book(rows, "--per-page", "2").out
    answers = zip((1, 2, 3), [""] * 3, grades.solution, strict=True)
    assert [*figures(page)] == [*zip((1, 2, 3), grades.band, rows, strict=True), *answers]
    assert [sheet.count("<figure>") for sheet in page.split("<section")[1:]] == [2, 1, 3]
    assert [grid for _, _, grid in figures(book(rows, "--sort").out)][:3] == [EASY, HARD, EXPERT]


def test_a_title_stays_text(book):
    page = book([EASY], "--title", "<script>A & B\x1b").out
    assert "<script>" not in page and "\x1b" not in page and "<h1>&lt;script&gt;A &amp; B" in page


def test_faulty_rows_are_named_and_odd_ones_are_kept(book):
    marks = parse_position(HARD)
    out, err = book([EASY[1:], EXPERT, marks], "--only", "singles", status=1)
    assert (
        "line 1: malformed" in err and [band for _, band, _ in figures(out)][:2] == ["unrated"] * 2
    )
    assert out.count('class="mark"') == sum(m.bit_count() for m in marks.marks if m & m - 1)


def test_what_cannot_be_printed_is_refused(book):
    assert "from 1 to 12" in book([EASY], "--per-page", "0", status=2).err
    assert "10,000 puzzles at most" in book([EASY] * 10_001, status=2).err
    assert "no valid puzzle" in book(["." + EXPERT[1:]], status=2).err


def test_a_caption_takes_columns_of_the_input_and_of_grade(book):
    rows = ["date,puzzle", f"<b>1 May,{HARD}", f"2 May,{'1' * 81}", f"3 May,{EASY}"]
    page = book(rows, "--sort", "--caption", r"{date}\n{band} {se} {pointing}", status=1).out
    grades = fastchain.grade(HARD, also="se")
    hard = f"&lt;b&gt;1 May\nhard {grades.also['se'][0]} {grades.counts['pointing'][0]}"
    assert re.findall(r"</b><span[^>]*>([^<]*)", page) == ["3 May\neasy 2.3 0", hard, "", ""]
    assert "--caption: unknown column 'day'" in book(rows, "--caption", "{day}", status=2).err
