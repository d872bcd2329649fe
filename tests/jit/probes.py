"""An entry for each intrinsic, which `test_intrinsics.py` compiles and calls."""

from fastchain.jit.bit_matrix import SQUARE, transpose
from fastchain.jit.decorators import entry, kernel
from fastchain.jit.keywords import keeping_keywords
from fastchain.jit.layout import BITS_128, I64, LANES, U8, U16, U32, array, table, vector
from fastchain.jit.vectors import (
    bits_at,
    bits_from,
    count,
    element,
    has,
    highest,
    lowest,
    members,
    sizes,
    spread,
    where,
    which,
    with_bits,
)
from fastchain.jit.views import address_of, call, clear, copy, fetch_add, local, store, view_as
from tests.jit.shapes import KEPT, MIXED, SQUARES, VECTORS, WORDS

BYTES = array(U8, 0)
STORE = (WORDS, I64)


def _set_probe(layout):
    @entry(BYTES, I64, WORDS)
    def probe(raw, index, out):
        bits = view_as(address_of(raw), layout)
        out[0], out[1] = count(bits), has(bits, index)
        out[2], out[3] = (lowest(bits), highest(bits)) if bits else (-1, -1)
        listed = 4
        for member in members(bits):
            out[listed] = member
            listed += 1

    return probe


set_64, set_128, set_256 = map(_set_probe, (I64, BITS_128, LANES))


def _vector_probe(layout):
    pair, several = array(layout, 2), array(layout, 17)

    @entry(BYTES, I64, I64, BYTES, WORDS)
    def probe(raw, index, number, raw_out, out):
        a, b = view_as(raw, pair)[0], view_as(raw, pair)[1]
        made = view_as(raw_out, several)
        made[0], made[1], made[2], made[3], made[4], made[5] = a & b, a | b, a ^ b, ~a, a + b, a - b
        made[6], made[7], made[8] = where(a), sizes(a), spread(a, number)
        for place in range(9, 14):
            made[place] = a
        made[9] &= b
        made[10] |= b
        made[11] ^= b
        made[12] += b
        made[13] -= b
        made[14], made[15] = a << spread(a, index & 7), a >> spread(a, index & 7)
        made[16] = with_bits(a, which(b))
        out[0], out[1], out[2], out[3] = bool(a), not a, a == b, a != b
        out[4], out[5] = which(a), element(a, index)

    return probe


globals().update({name: _vector_probe(layout) for name, layout in VECTORS.items()})


@entry(array(LANES, 1), I64, I64, I64, array(BITS_128, 1), result=I64)
def shifts(wide, down, word, up, out):
    out[0] = bits_at(word, up)
    return bits_from(wide[0], down)


@entry(SQUARE, SQUARE)
def turn_over(source, target):
    transpose(source, target)


@entry(MIXED, I64, WORDS)
def fields(mixed, number, out):
    mixed.u8 = mixed.u16 = mixed.i16 = mixed.u32 = mixed.i32 = mixed.rows[1][2] = number
    out[0], out[1], out[2], out[3], out[4] = mixed.u8, mixed.u16, mixed.i16, mixed.u32, mixed.i32
    out[5] = mixed.rows[1][2]


@entry(array(MIXED, 3))
def moves(three):
    kept = local(MIXED)
    copy(kept, three[0])
    three[0] = three[1]
    copy(three[1], kept)
    clear(three[2])


_SQUARES, _EIGHT = table(U32, SQUARES), table(vector(U16, 8), range(8))


@entry(array(U16, 9), I64, result=I64)
def constants(nine, index):
    store(nine, _EIGHT)
    room = local(I64, 2)
    room[0], room[1] = _SQUARES[index], 1
    return room[0] + room[1]


@entry(WORDS, I64, I64, result=I64)
def add_often(counters, amount, times):
    before = 0
    for _ in range(times):
        before = fetch_add(counters, 1, amount)
    return before


@entry(*STORE)
def put(words, number):
    words[0] = number


@entry(I64, WORDS, I64)
def call_through(address, words, number):
    call(address, STORE, (words, number))


@kernel
def _place(words):
    return words[0]


_keep = keeping_keywords(KEPT, lambda name, is_vector: "sets" if is_vector else "numbers", _place)


@entry(WORDS, array(BITS_128, 3), I64)
def keywords(words, sets, number):
    _keep(words, base=sets[0], size=number, targets=sets[1], seven=7, mirror=sets[2])
