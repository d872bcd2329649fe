"""SIMD values and bit sets for kernels. LLVM picks the instructions for the machine at hand.

The operators `& | ^ ~ == !=` and the truth value act on a vector as a whole, and `+ - << >>`
act element by element. `count`, `lowest`, `has` and `members` treat an integer or a whole
vector as a set of bits. A scalar is always an int64, so integer types cannot drift.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from fastchain.jit.layout import BITS_128, Layout

WORD = ir.IntType(64)


class Vector(types.Type):
    """The numba type of a vector layout."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.element = ir.IntType(8 * layout.dtype.base.itemsize)
        self.llvm = ir.VectorType(self.element, layout.length)
        super().__init__(f"v{layout.length}x{layout.dtype.base.name}")


class Members(types.SimpleIteratorType):
    """An iterator over the bits of a set, lowest first."""

    def __init__(self, width: int) -> None:
        self.llvm = ir.IntType(width).as_pointer()
        super().__init__(f"members{width}", types.int64)


class LlvmModel(models.PrimitiveModel):
    """Represents a numba type by the LLVM type that it names."""

    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.llvm)


register_model(Vector)(LlvmModel)
register_model(Members)(LlvmModel)


def _whole(builder: Any, value: Any) -> Any:
    """Reinterpret a vector as one wide integer. An integer stays as it is."""
    if isinstance(value.type, ir.VectorType):
        return builder.bitcast(value, ir.IntType(value.type.count * value.type.element.width))
    return value


def _resize(builder: Any, value: Any, target: Any) -> Any:
    """Cut or zero-extend an integer."""
    return (builder.trunc if value.type.width > target.width else builder.zext)(value, target)


def _is_set(builder: Any, value: Any, relation: str = "!=") -> Any:
    whole = _whole(builder, value)
    return builder.icmp_unsigned(relation, whole, whole.type(0))


def _invert(builder: Any, value: Any) -> Any:
    return builder.xor(value, value.type([-1] * value.type.count))


def _operator(symbol: Any, arity: int, emit: Callable[..., Any], result: Any = None) -> None:
    def unary(a: Any) -> Any:
        return (result or a) if isinstance(a, Vector) else None

    def binary(a: Any, b: Any) -> Any:
        return unary(a) if a == b else None

    type_callable(symbol)(lambda context: unary if arity == 1 else binary)
    lower_builtin(symbol, *[Vector] * arity)(lambda _, builder, sig, args: emit(builder, *args))


for _name in ("and_", "or_", "xor", "add", "sub"):
    for _symbol in (_name, "i" + _name.rstrip("_")):
        _operator(getattr(operator, _symbol), 2, getattr(ir.IRBuilder, _name))
_operator(operator.lshift, 2, ir.IRBuilder.shl)
_operator(operator.rshift, 2, ir.IRBuilder.lshr)
_operator(operator.invert, 1, _invert)
_operator(bool, 1, _is_set, types.boolean)
_operator(operator.not_, 1, lambda b, x: _is_set(b, x, "=="), types.boolean)
_operator(operator.ne, 2, lambda b, x, y: _is_set(b, b.xor(x, y)), types.boolean)
_operator(operator.eq, 2, lambda b, x, y: _is_set(b, b.xor(x, y), "=="), types.boolean)


def primitive(signature: Any, emit: Callable[..., Any]) -> Any:
    """Return the pair that `@intrinsic` expects, given `emit(builder, *arguments)`."""
    return signature, lambda context, builder, sig, args: emit(builder, *args)


def _set_type(bits: Any) -> Any:
    return bits if isinstance(bits, Vector) else types.int64


def _lowest(builder: Any, whole: Any) -> Any:
    return _resize(builder, builder.cttz(whole, cgutils.true_bit), WORD)


@intrinsic
def count(context: Any, bits: Any) -> Any:
    """Return the size of a set."""
    return primitive(
        types.int64(_set_type(bits)), lambda b, x: _resize(b, b.ctpop(_whole(b, x)), WORD)
    )


@intrinsic
def lowest(context: Any, bits: Any) -> Any:
    """Return the first member of a set, which must not be empty."""
    return primitive(types.int64(_set_type(bits)), lambda b, x: _lowest(b, _whole(b, x)))


@intrinsic
def highest(context: Any, bits: Any) -> Any:
    """Return the last member of a set, which must not be empty."""

    def emit(builder: Any, value: Any) -> Any:
        whole = _whole(builder, value)
        zeros = _resize(builder, builder.ctlz(whole, cgutils.true_bit), WORD)
        return builder.sub(WORD(whole.type.width - 1), zeros)

    return primitive(types.int64(_set_type(bits)), emit)


@intrinsic
def has(context: Any, bits: Any, member: Any) -> Any:
    """Return True if a set holds a member."""

    def emit(builder: Any, value: Any, index: Any) -> Any:
        if isinstance(value.type, ir.VectorType):
            words = builder.bitcast(value, ir.VectorType(WORD, bits.layout.size // 8))
            value = builder.extract_element(words, builder.lshr(index, WORD(6)))
        return builder.trunc(builder.lshr(value, builder.and_(index, WORD(63))), ir.IntType(1))

    return primitive(types.boolean(_set_type(bits), types.int64), emit)


@intrinsic
def members(context: Any, bits: Any) -> Any:
    """Iterate over a set: `for cell in members(cells)`."""
    width = 8 * bits.layout.size if isinstance(bits, Vector) else 64
    return primitive(
        Members(width)(_set_type(bits)), lambda b, x: cgutils.alloca_once_value(b, _whole(b, x))
    )


@lower_builtin("iternext", Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    rest = builder.load(args[0])
    result.set_valid(_is_set(builder, rest))
    result.yield_(_lowest(builder, rest))
    builder.store(builder.and_(rest, builder.sub(rest, rest.type(1))), args[0])


@intrinsic
def element(context: Any, value: Any, index: Any) -> Any:
    """Return one element of a vector, read as unsigned."""
    return primitive(
        types.int64(value, types.int64), lambda b, x, i: _resize(b, b.extract_element(x, i), WORD)
    )


@intrinsic
def spread(context: Any, like: Any, number: Any) -> Any:
    """Return a vector of the same type as `like`, with `number` in every element."""

    def emit(builder: Any, _: Any, value: Any) -> Any:
        index = ir.IntType(32)
        first = builder.insert_element(
            like.llvm(None), _resize(builder, value, like.element), index(0)
        )
        return builder.shuffle_vector(first, first, ir.VectorType(index, like.llvm.count)(None))

    return primitive(like(like, types.int64), emit)


def _nonzero(builder: Any, value: Any) -> Any:
    return builder.icmp_unsigned("!=", value, value.type(None))


@intrinsic
def where(context: Any, value: Any) -> Any:
    """Return a vector with all ones in each element where `value` is not zero."""
    return primitive(value(value), lambda b, x: b.sext(_nonzero(b, x), x.type))


@intrinsic
def which(context: Any, value: Any) -> Any:
    """Return the set of the indices whose elements are not zero."""
    return primitive(types.int64(value), lambda b, x: _resize(b, _whole(b, _nonzero(b, x)), WORD))


@intrinsic
def with_bits(context: Any, like: Any, bits: Any) -> Any:
    """Return a vector of the type of `like`, with all ones at the indices in a set."""

    def emit(builder: Any, _: Any, value: Any) -> Any:
        flags = ir.VectorType(ir.IntType(1), like.llvm.count)
        chosen = builder.bitcast(_resize(builder, value, ir.IntType(flags.count)), flags)
        return builder.sext(chosen, like.llvm)

    return primitive(like(like, types.int64), emit)


@intrinsic
def sizes(context: Any, value: Any) -> Any:
    """Return a vector with the number of set bits in each element."""

    def emit(builder: Any, masks: Any) -> Any:
        name = f"llvm.ctpop.v{value.llvm.count}i{value.element.width}"
        shape = ir.FunctionType(value.llvm, [value.llvm])
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [masks])

    return primitive(value(value), emit)


@intrinsic
def bits_at(context: Any, bits: Any, shift: Any) -> Any:
    """Return a 64-bit word shifted left by `shift`, as a set of 128 bits."""
    result, wide = Vector(BITS_128), ir.IntType(8 * BITS_128.size)

    def emit(builder: Any, value: Any, by: Any) -> Any:
        moved = builder.shl(builder.zext(value, wide), builder.zext(by, wide))
        return builder.bitcast(moved, result.llvm)

    return primitive(result(types.int64, types.int64), emit)


@intrinsic
def bits_from(context: Any, value: Any, shift: Any) -> Any:
    """Return the 64 bits of a vector that start at bit `shift`."""

    def emit(builder: Any, bits: Any, by: Any) -> Any:
        whole = _whole(builder, bits)
        return builder.trunc(builder.lshr(whole, builder.zext(by, whole.type)), WORD)

    return primitive(types.int64(value, types.int64), emit)
