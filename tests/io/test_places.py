"""Puzzles where people keep them: in code, archives, folders, arrays, databases and sheets."""

import io
import json
import pickle
import sqlite3
import tarfile
import zipfile
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastchain
from fastchain import FastchainError
from fastchain.cli.main import main
from fastchain.io.read import options
from tests.io.test_any_bytes import zipped
from tests.io.test_reading import ABC, SAMPLES, SOLVED, A, B, C, digits, givens, rows_of
from tests.running import content
from tests.support import needs_calamine

AWKWARD, DAMAGED = SAMPLES / "awkward", SAMPLES / "damaged"
EXPECTED = dict(line.split("\t") for line in (AWKWARD / "expected.tsv").read_text().splitlines())
CELLS, FULL = (np.array(list(map(digits, some))) for some in (ABC, SOLVED.values()))
NULLS = ",\n".join(json.dumps([cell or None for cell in digits(row)]) for row in rows_of(A))


def shape(file):
    return [None if row in file.faults else text for row, text in enumerate(file)]


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_sample(name):
    assert givens(fastchain.read(AWKWARD / name)) == EXPECTED[name].split(",")


@pytest.mark.parametrize("name", ["bad_checksum.tgz", "cut_in_header.tar"])
def test_a_damaged_archive_is_refused(name, tmp_path, capsys):
    assert main(["grade", str(DAMAGED / name), "-o", str(tmp_path / "out.csv")]) == 2
    assert "cannot unpack" in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()


def test_a_faulty_first_row_is_no_title():
    grades = fastchain.grade(fastchain.read(DAMAGED / "faulty_first_row.txt"))
    assert grades.status.tolist() == ["malformed", "solved"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"{A[:30]}\n{A[:60]}\n{B}\n", [None, None, B]),
        (f"1,\n2,{B}\n3,{C}\n", [None, B, C]),
        (f"id,puzzle\n1,#N/A\n2,{B}\n", [None, B]),
        (f"{A}\n#VALUE!\n{B}\n", [A, None, B]),
        (f"# {A}\n{B}\n  // {C}\n", [B]),
        (f'/* old:\n"{A}"\n*/\nvar all = ["{B}"]; // "{C}"\n', [B]),
        (f'const level = ["{A}"];\n', [A]),
        (f"INSERT INTO t VALUES (1,'{A}'),(2,'{B}'),(3,'{C}');\n", ABC),
        (f"{A} {B} {C}\n", ABC),
        (json.dumps({"no solution yet": [A], "easy": [B, C]}), ABC),
        (json.dumps({"puzzles": ABC, "answers": list(SOLVED.values())}), ABC),
        (json.dumps({"a": A, "solutions": [SOLVED[A]]}), [A]),
        (
            json.dumps(
                {
                    "log": "The search starts from this grid:\n"
                    + "\n".join(map(" ".join, rows_of(B)))
                }
            ),
            [B],
        ),
        (f"{SOLVED[A]}.0,{A}\n{SOLVED[B]}.0,{B}\n", [A, B]),
        (
            f"CREATE TABLE t (\nid int, a int, b int\n);\nINSERT INTO t VALUES ('{A}'),('{B}');",
            [A, B],
        ),
        (f'a = [\n{NULLS.replace("null]", "null] ?!", 1)}\n];\nb = "{B}";', [None, B]),
    ],
    ids=range(16),
)
def test_rows_are_judged_by_content(read, text, rows):
    assert shape(read(text)) == rows


def test_code_with_all_its_puzzles_in_comments_is_refused(read):
    for comment in (f"/* Try\n * {A} here\n */", f"// Sudoku solver\n/*\na = [{NULLS}]\n*/"):
        with pytest.raises(FastchainError, match="no puzzles outside comments"):
            read(comment + "\nvoid solve() {\n  go();\n}\n")


def test_nine_dashes_are_a_row_or_a_rule_as_the_grid_needs(read):
    rows = rows_of(A.replace(".", "-"))
    assert rows[5] == "-" * 9 and shape(read("\n".join(rows))) == [A]
    assert shape(read("\n".join([*rows[:3], "-" * 9, *rows[3:6], "-" * 9, *rows[6:]]))) == [A]


def tarred(members):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data := text.encode() if isinstance(text, str) else text)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_no_member_is_passed_over_in_silence(read, pack):
    assert givens(read(pack({"README": A, "LICENSE": "Use them freely.\n", ".b": B}))) == [A, B]
    for member, cause in (
        (b"\x1f\x8b" + bytes(30), "cannot unpack"),
        (b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
        ("x" * (options.LINE_BYTES + 1) + f"\n{B}\n", "longer than the limit"),
        (f'[\n"{B}",\n"{C}"', "not valid JSON"),
    ):
        with pytest.raises(FastchainError, match=f"second: .*{cause}"):
            read(pack({"first": A, "second": member}))


def test_a_tar_archive_is_refused_wherever_it_is_cut(read):
    whole = tarred({"a": A, "b": B})
    for end in (600, 1024, 1100, 1536, 1600, 2048):
        with pytest.raises(FastchainError, match="cannot unpack"):
            read(whole[:end])


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"\x04\x22\x4d\x18", "LZ4"),
        (b"\x89HDF\r\n", "HDF5"),
        (b"FEA1", "Feather"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (pickle.dumps(ABC), "pickle"),
    ],
    ids=range(6),
)
def test_an_unread_format_is_named(read, start, name):
    with pytest.raises(FastchainError, match=name):
        read(start + bytes(100))


def saved(save, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


ARRAYS = {
    "rows": CELLS.astype(np.uint8),
    "grids": CELLS.reshape(-1, 9, 9).astype(">f4"),
    "by columns": np.asfortranarray(CELLS),
    "with solutions": np.stack([CELLS, FULL], axis=1),
    "strings": np.array(ABC),
    "records": np.array(list(enumerate(ABC)), [("id", "i4"), ("puzzle", "S81")]),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_numpy_arrays(read, name):
    whole = saved(np.save, ARRAYS[name])
    assert givens(read(whole)) == ABC
    assert givens(read(saved(np.savez, y=FULL, x=ARRAYS[name], ratings=np.ones(3)))) == ABC
    with pytest.raises(FastchainError, match="cut short"):
        read(whole[:-1])


def test_a_pickled_array_is_not_run(read):
    with pytest.raises(FastchainError, match="pickled"):
        read(saved(np.save, np.array(ABC, object)))


def test_each_table_of_a_database(tmp_path, read):
    with closing(sqlite3.connect(path := tmp_path / "levels.db")) as database, database:
        database.executescript('CREATE TABLE "a ""b" (id, grid); CREATE TABLE c (d, e);')
        database.execute("CREATE TABLE users (name)")
        database.executemany('INSERT INTO "a ""b" VALUES (?, ?)', [(1, A), (2, None), (3, B)])
        database.execute("INSERT INTO c VALUES (?, ?)", (SOLVED[C], C.encode()))
    for file in (fastchain.read(path), read(zipped({"packed": path.read_bytes()}))):
        assert shape(file) == [A, None, B, C]


def test_a_folder_is_its_files(tmp_path, capsys):
    (tmp_path / "in" / "more").mkdir(parents=True)
    for name, text in {"a": A, "more/b.csv": f"puzzle\n{B}", "z": C, "notes": "Enjoy."}.items():
        (tmp_path / "in" / name).write_text(text)
    assert givens(fastchain.read(tmp_path / "in")) == ABC
    assert main(["grade", str(tmp_path / "in"), "-o", str(tmp_path / "in" / "out.csv")]) == 2
    assert "is in the input" in capsys.readouterr().err


def test_a_folder_of_parquet_files_is_one_data_set(tmp_path):
    table = pa.table({"puzzle": ABC, "level": ["a", "b", "b"]})
    pq.write_to_dataset(table, tmp_path / "set", partition_cols=["level"])
    (tmp_path / "set" / "_SUCCESS").touch()
    file = fastchain.read(tmp_path / "set")
    assert (givens(file), file.columns["level"]) == (ABC, ["a", "b", "b"])


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_parquet_views_and_nested_dictionaries(tmp_path, output):
    tags = pa.array([["x"], ["y", "x"], []], pa.list_(pa.dictionary(pa.int32(), pa.string())))
    puzzles = pa.array([A, None, C], pa.string_view())
    try:
        pq.write_table(pa.table({"grid": puzzles, "tags": tags}), tmp_path / "in")
    except pa.ArrowNotImplementedError:
        pytest.skip("this release of pyarrow cannot write views")
    assert main(["grade", str(tmp_path / "in"), "-o", str(tmp_path / output)]) == 1
    rows = content(tmp_path / output)
    rows = list(map(json.loads, rows.splitlines())) if output.endswith("l") else rows
    assert [row["status"] for row in rows] == ["solved", "malformed", "solved"]
    assert rows[1]["tags"] == ["y", "x"]


def workbook(cells):
    """Return the sample workbook with other cells, each given as column, row, type and value.

    The value None stands for a formula with an empty value.
    """
    with zipfile.ZipFile(SAMPLES / "workbook.xlsx") as sample:
        parts = {name: sample.read(name) for name in sample.namelist()}
    rows = "".join(
        f'<row r="{row}"><c r="{column}{row}" t="{kind}">'
        + ("<f>B1</f><v/>" if value is None else f"<v>{value}</v>")
        + "</c></row>"
        for column, row, kind, value in cells
    )
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return zipped(parts | {"xl/worksheets/sheet1.xml": sheet})


@needs_calamine
def test_an_error_cell_is_a_faulty_row(read):
    file = read(workbook([("A", 1, "e", "#REF!"), ("A", 2, "str", A), ("A", 3, "e", "#N/A")]))
    assert shape(file) == [None, A, None]
    assert "#N/A" in file.faults[2]
    assert shape(fastchain.read(DAMAGED / "error_cells.xls")) == [A, None, None, B]


@needs_calamine
def test_a_sparse_sheet_keeps_its_row_numbers(read):
    file = read(workbook([("A", 1, "str", A), ("CA", 1_000_000, "str", B)]))
    assert (shape(file), file.lines.tolist()) == ([A, B], [1, 1_000_000])


@needs_calamine
def test_an_error_and_a_formula_without_its_result_in_an_ods(read):
    cell = '<table:table-row><table:table-cell office:value-type="string" {}><text:p>{}</text:p>'
    error = 'office:string-value="" calcext:value-type="error"'
    rows = [cell.format(*row) for row in (("", A), (error, "#N/A"), ("", B))]
    rows.append('<table:table-row><table:table-cell table:formula="of:=[.A1]">')
    body = "".join(f"{row}</table:table-cell></table:table-row>" for row in rows)
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<a><table:table table:name="one">{body}</table:table></a>',
    }
    assert shape(read(zipped(members))) == [A, None, B, None]


def test_a_wrong_answer_in_code_is_a_faulty_row(read):
    wrong = SOLVED[A][:-1] + SOLVED[A][-2]
    grades = fastchain.grade(read(f'a = "{A}";\nb = "{B}";\nx = "{wrong}";\ny = "{SOLVED[A]}";\n'))
    assert grades.status.tolist() == ["solved", "solved", "conflict"]
