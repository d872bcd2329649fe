"""`fastchain serve`: its replies, its errors, and the files that a request cannot reach."""

import io
import json
import shutil
import subprocess
import sys

import pytest

import fastchain
from fastchain.api import serve
from fastchain.cli.main import main
from fastchain.io import json_rpc
from fastchain.sudoku.notation import parse_position
from tests.support import EASY, EXPERT, HARD, ROOT, corpus, puzzles, python, run


def request(method, identifier=1, **params):
    return {"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}


def exchange(*lines, ladders=(), bands=()):
    data = b"\n".join(x if isinstance(x, bytes) else json.dumps(x).encode() for x in lines)
    server = serve.Server(ladders, bands, None)
    return [json.loads(reply) for reply in json_rpc.replies(io.BytesIO(data), server.method)]


def result(method, **params):
    (reply,) = exchange(request(method, **params))
    return reply["result"]


@pytest.mark.parametrize(
    ("method", "params", "words"),
    [
        ("grade", {}, ""),
        ("grade", {"counts": True, "solution": True}, "--counts --solution"),
        ("grade", {"also": ["se", "seconds,braids"]}, "--also se,seconds,braids"),
        ("grade", {"ladder": "se", "max_rating": 4}, "--ladder se --max-rating 4"),
        ("grade", {"ladder": "braids"}, "--ladder braids"),
        ("solve", {}, ""),
    ],
)
def test_rows_are_those_of_json_lines(tmp_path, capsys, method, params, words):
    full = fastchain.solve(EASY).solution[0]
    faulty = [EASY[:80], "11" + "." * 79, "." * 81]
    listed = [*puzzles()[:30], str(parse_position(HARD)), full, *faulty]
    (file := tmp_path / "in.txt").write_text("\n".join(listed))
    assert main([method, str(file), "--to", "jsonl", *words.split()]) == 1
    served = map(json.dumps, result(method, puzzles=listed, **params))
    assert list(served) == capsys.readouterr().out.splitlines()


@pytest.mark.parametrize(
    ("method", "params", "words"),
    [
        ("hint", {"givens": EXPERT}, EXPERT),
        ("explain", {"puzzle": EXPERT, "notation": "eureka"}, f"{EXPERT} --notation eureka"),
        ("find", {"position": EASY, "technique": "singles"}, f"singles {EASY}"),
        ("stats", {"puzzles": [HARD], "by": "band"}, f"{HARD} --by band"),
        ("coverage", {"puzzles": HARD, "ladder": "core"}, f"{HARD} --ladder core"),
        ("techniques", {"only": "fish"}, "--only fish"),
    ],
)
def test_other_results_are_what_the_command_prints(capsys, method, params, words):
    assert main([method, *words.split(), "--json"]) == 0
    assert result(method, **params) == json.loads(capsys.readouterr().out)


def test_the_rest_are_what_python_returns():
    assert result("generate", n=2, seed=1, seconds=[300, None]) == fastchain.generate(2, 1)
    assert result("generate", near=EASY) == fastchain.generate(near=EASY)
    assert result("canonical_form", puzzles=[EASY]) == fastchain.canonical_form(EASY).tolist()
    assert result("plot", position=HARD) == fastchain.plot(HARD)
    paths = result("paths", puzzles=["x", EASY])
    assert paths["digit"] == fastchain.paths(EASY).digit.tolist()
    assert [row["status"] for row in paths["grades"]] == ["malformed", "solved"]


BAD = [
    (b"{", None, -32700),
    (b'{"a": "\xff"}', None, -32700),
    (b'{"id": NaN}', None, -32700),
    (b"[" * 100_000, None, -32700),
    (b"9" * 5000, None, -32700),
    (b"7", None, -32600),
    (b"[]", None, -32600),
    (b'{"jsonrpc": "2.0", "id": 1e999, "method": "grade"}', None, -32600),
    (request("grade", [1]), None, -32600),
    ({"id": "a", "method": "grade"}, "a", -32600),
    (request(None, 2), 2, -32600),
    *((request(name), 1, -32601) for name in ("Grader", "read", "grade_files", "__class__")),
    (request("grade") | {"params": [EASY]}, 1, -32602),
    (request("grade", None), None, -32602),
    (request("grade", puzle=EASY), 1, -32602),
    (request("grade", puzzles=EASY, also=7), 1, -32602),
    (request("grade", puzzles=EASY, ladder=[]), 1, -32602),
    (request("hint"), 1, -32602),
    (request("hint", givens="\ud800"), 1, -32602),
    (request("generate", counts=True), 1, -32602),
    (request("generate", clues=16), 1, -32602),
]


def test_each_bad_request_gets_one_error_and_the_next_is_answered():
    good = request("solve", 1.5, puzzles=EASY)
    replies = exchange(*(line for bad, _, _ in BAD for line in (bad, good)))
    assert [(r["id"], r["error"]["code"]) for r in replies[::2]] == [bad[1:] for bad in BAD]
    assert [(r["id"], len(r["result"])) for r in replies[1::2]] == [(1.5, 1)] * len(BAD)


def test_batches_notifications_and_untidy_lines():
    silent, good = {"jsonrpc": "2.0", "method": "generate"}, request("solve", puzzles=EASY)
    marked = b"\xef\xbb\xbf" + json.dumps(good).encode() + b"\r"
    one, batch = exchange(silent, b" \r", marked, [silent], [good, silent, 7])
    assert batch[0] == one and [reply["id"] for reply in batch] == [1, None]


def test_a_line_over_the_limit_gets_one_error(monkeypatch):
    monkeypatch.setattr(json_rpc, "MOST_BYTES", 200)
    long, short = exchange(request("solve", puzzles=[EASY] * 9), request("solve", puzzles=EASY))
    assert long["error"]["code"] == -32600 and short["result"][0]["status"] == "solved"


def test_a_search_without_end_gets_a_reply(monkeypatch):
    monkeypatch.setattr(serve, "_PATIENCE", 0.2)
    endless, timed = (request("generate", effort="..0.01", timeout=t) for t in (None, 0.1))
    error, empty = exchange(endless, timed)
    assert "did not finish" in error["error"]["message"] and empty["result"] == []


def test_files_are_given_at_the_start_and_chosen_by_name(tmp_path, ladder_file):
    rungs = '[{ technique = "forcing-net", rating = 9.9 }]'
    ladder = ladder_file(f'name = "own"\nextends = "core"\nwithout = ["forcing"]\nrungs = {rungs}')
    for name in "ab":
        (tmp_path / f"{name}.toml").write_text(f"[bands]\n{name} = {{}}")
    asked = [{}, {"ladder": "core", "bands": "a"}, {"ladder": "own", "bands": None}]
    asked += [{"ladder": None, "bands": {"c": {}}}]
    replies = exchange(
        *(request("grade", puzzles=corpus("hard.txt")[0], **params) for params in asked),
        ladders=[str(ladder)],
        bands=[str(tmp_path / "a.toml"), str(tmp_path / "b.toml")],
    )
    rows = [(reply["result"][0]["rating"], reply["result"][0]["band"]) for reply in replies]
    assert rows == [(9.9, "b"), (8.8, "a"), (9.9, "extreme"), (9.9, "c")]


NAMING = """
import io, json, os, sys
from fastchain.api.serve import Server, methods, parameters_of
from fastchain.io.json_rpc import replies

touched, calls = [], 0
def audit(event, words):
    touched.extend([event] if event == "open" and "unreached" in str(words[0]) else [])
sys.addaudithook(audit)
for name in ("stat", "lstat"):
    def spy(path, *rest, real=getattr(os, name), **options):
        touched.extend([path] if "unreached" in str(path) else [])
        return real(path, *rest, **options)
    setattr(os, name, spy)
server = Server([], [], 1)
for method, function in methods().items():
    usual = {"puzzles": EASY, "puzzle": EASY, "position": EASY, "givens": EASY, "technique": "bug"}
    usual = {name: value for name, value in usual.items() if name in parameters_of(function)}
    for name in parameters_of(function):
        for value in (FILE, [FILE], {FILE: 1}):
            line = {"jsonrpc": "2.0", "id": 1, "method": method, "params": usual | {name: value}}
            calls += len(list(replies(io.BytesIO(json.dumps(line).encode()), server.method)))
            assert not touched, (method, name, value)
print(calls)
"""


def test_no_argument_of_any_method_reaches_a_file(tmp_path):
    (file := tmp_path / "unreached.toml").write_text('extends = "core"\n[bands]\nall = {}')
    assert int(python(f"EASY, FILE = {EASY!r}, {str(file)!r}\n{NAMING}").stdout) > 200


def test_the_command_answers_until_its_input_ends():
    done = run("serve", stdin=f"x\n{json.dumps(request('solve', 'é', puzzles=EASY))}")
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [None, "é"]
    assert (done.returncode, run("serve", "--bands", "absent.toml", stdin="").returncode) == (0, 2)


# It sends each request only after the reply to the one before, so none may wait in a buffer.
CLIENT = """
const [python, ...puzzles] = process.argv.slice(1);
const server = require("child_process").spawn(python, ["-m", "fastchain", "serve"]);
const lines = require("readline").createInterface({ input: server.stdout })[Symbol.asyncIterator]();
(async () => {
  for (const [id, puzzle] of [...puzzles, "\\u2028\\n"].entries()) {
    const message = { jsonrpc: "2.0", id, method: "grade", params: { puzzles: puzzle } };
    server.stdin.write(JSON.stringify(message) + "\\n");
    const reply = JSON.parse((await lines.next()).value);
    console.log(reply.id, reply.result[0].band);
  }
  server.stdin.end();
})();
"""


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_a_client_in_node_gets_each_reply_at_once():
    words = ["node", "-e", CLIENT, sys.executable, EASY, HARD]
    out = subprocess.check_output(words, cwd=ROOT, text=True, timeout=300)
    assert out.splitlines() == ["0 easy", "1 hard", "2 null"]
