"""Each intrinsic against Python's integers."""

import operator
import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from fastchain import FastchainError
from fastchain.jit import native
from fastchain.jit.layout import I64, LANES, allocate, keywords_in, pack, unpack
from fastchain.jit.sources import own_module
from tests.jit.shapes import KEPT, MIXED, SQUARES, VECTORS, WORDS
from tests.support import ROOT

PROBES = Path(__file__).with_name("probes.py")


def probe(name):
    return native.function(f"{own_module(PROBES)}:{name}")


def numbers(width, how_many=60):
    """The extremes, and random numbers of every density."""
    chance = random.Random(width)
    made = [0, 1, 1 << width - 1, (1 << width) - 1]
    for density in np.linspace(0.02, 0.98, how_many).tolist():
        made.append(sum((chance.random() < density) << bit for bit in range(width)))
    return made


def signed(number, width=64):
    return (number + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def test_every_intrinsic_has_a_probe():
    source = "".join(file.read_text() for file in (ROOT / "fastchain").rglob("*.py"))
    names = re.findall(r"^@intrinsic.*\ndef (\w+)", source, re.M)
    assert len(names) >= 20
    assert [name for name in names if not re.search(rf"\b{name}\(", PROBES.read_text())] == []


@pytest.mark.parametrize("width", [64, 128, 256])
def test_sets_of_bits(width):
    for turn, bits in enumerate(numbers(width, width)):
        index, out = turn % width, np.full(5 + width, -1)
        probe(f"set_{width}")(np.frombuffer(bits.to_bytes(32, "little"), np.uint8), index, out)
        listed = [bit for bit in range(width) if bits >> bit & 1]
        ends = [min(listed, default=-1), max(listed, default=-1)]
        assert out[: 5 + len(listed)].tolist() == [len(listed), index in listed, *ends, *listed, -1]


@pytest.mark.parametrize("name", VECTORS)
def test_vectors(name):
    length, width = map(int, name[1:].split("x"))
    chance, pool, full = random.Random(name), numbers(width), (1 << width) - 1
    for turn in range(100):
        a, b = ([chance.choice([0, chance.choice(pool)]) for _ in range(length)] for _ in "ab")
        a = [0] * length if turn % 10 == 0 else a
        b = [*a[:-1], b[-1]] if turn % 3 == 0 else b
        index, number = turn % length, signed(chance.getrandbits(64))
        pair, made = np.array([a, b], f"u{width // 8}"), np.zeros((17, length), f"u{width // 8}")
        out = np.zeros(6, np.int64)
        probe(name)(pair.ravel().view(np.uint8), index, number, made.ravel().view(np.uint8), out)
        both = (operator.and_, operator.or_, operator.xor, operator.add, operator.sub)
        binary = [[symbol(x, y) & full for x, y in zip(a, b, strict=True)] for symbol in both]
        assert made.tolist() == [
            *binary[:3],
            [x ^ full for x in a],
            *binary[3:],
            [full if x else 0 for x in a],
            [x.bit_count() for x in a],
            [number & full] * length,
            *binary,
            [x << (index & 7) & full for x in a],
            [x >> (index & 7) for x in a],
            [full if x else 0 for x in b],
        ]
        nonzero = sum(1 << place for place, x in enumerate(a) if x)
        assert out.tolist() == [any(a), not any(a), a == b, a != b, nonzero, signed(a[index])]


def test_shifts():
    wides, words, out = numbers(256), numbers(64), np.zeros((1, 2), np.int64)
    for shift in range(256):
        wide, word = wides[shift % len(wides)], words[shift % len(words)]
        down = probe("shifts")(pack(wide, LANES)[None], shift, signed(word), shift // 2, out)
        assert (down, unpack(out)) == (signed(wide >> shift), (word << shift // 2) % (1 << 128))


def test_a_square_of_bits_is_transposed():
    rows, turned = numbers(256, 252), np.zeros((256, 4), np.int64)
    probe("turn_over")(np.array([pack(row, LANES) for row in rows]), turned)
    columns = [sum((row >> bit & 1) << at for at, row in enumerate(rows)) for bit in range(256)]
    assert list(map(unpack, turned)) == columns


def test_fields_are_cut_when_stored_and_widened_when_read():
    for number in map(signed, numbers(64)):
        mixed, out = allocate(MIXED), np.zeros(6, np.int64)
        probe("fields")(mixed, number, out)
        low = [
            number % 2**8,
            number % 2**16,
            signed(number, 16),
            number % 2**32,
            signed(number, 32),
        ]
        assert out.tolist() == [*low, low[1]]
        assert [mixed[name] for name in ("u8", "u16", "i16", "u32", "i32")] == low
        assert mixed["rows"].tolist() == [[0, 0, 0], [0, 0, low[1]]]


def test_records_are_copied_and_cleared_whole():
    size = MIXED.size
    memory = bytearray(before := random.Random(1).randbytes(4 * size))
    probe("moves")(np.frombuffer(memory, MIXED.dtype)[:3])
    assert memory == before[size : 2 * size] + before[:size] + bytes(size) + before[3 * size :]


def test_constants_and_a_stored_vector():
    for index, square in enumerate(SQUARES):
        nine = np.full(9, 99, np.uint16)
        assert probe("constants")(nine, index) == square + 1
        assert nine.tolist() == [*range(8), 99]


def test_additions_are_atomic():
    counters, add = np.array([5, 7, 9]), probe("add_often")
    assert add(counters, -3, 1) == 7
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: add(counters, 2, 500_000), range(4)))
    assert counters.tolist() == [5, 4 + 4_000_000, 9]


def test_a_kernel_calls_an_entry_by_its_address():
    entry, words = f"{own_module(PROBES)}:put", np.zeros(1, np.int64)
    probe("call_through")(native.entry_address(entry, (WORDS, I64)), words, -(2**40))
    assert words[0] == -(2**40)
    with pytest.raises(TypeError, match="does not take"):
        native.entry_address(entry, (MIXED, I64))


def test_keywords_are_kept_with_their_names():
    kept, sets = allocate(KEPT), numbers(128)[-3:]
    arguments = (np.array([pack(bits) for bits in sets]), -5)
    probe("keywords")(np.array([0]), *arguments)
    assert list(keywords_in(KEPT, kept.tobytes())) == []
    probe("keywords")(np.array([kept.ctypes.data]), *arguments)
    assert list(keywords_in(KEPT, kept.tobytes())) == [
        ("sets", "base", sets[0]),
        ("numbers", "size", -5),
        ("sets", "targets", sets[1]),
        ("numbers", "seven", 7),
        ("sets", "mirror", sets[2]),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("call(words[0], STORE, (words,))", "do not have the layouts"),
        ("_keep(words, a=1, b=2, c=3)", "no room for 'c'"),
    ],
)
def test_a_kernel_that_would_overrun_is_not_compiled(tmp_path, line, message):
    names = "from tests.jit.probes import STORE, WORDS, _keep, call, entry\n"
    (tmp_path / "bad.py").write_text(f"{names}@entry(WORDS)\ndef bad(words):\n    {line}\n")
    with pytest.raises(FastchainError, match=message):
        native.function(f"{own_module(tmp_path / 'bad.py')}:bad")
