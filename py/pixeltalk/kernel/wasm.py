"""An encoder for the subset of WebAssembly's binary format that the kernel uses."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

PAGE_BYTES = 65536


def encode_leb128(value: int) -> bytes:
    code = bytearray()
    while value >= 128:
        code.append(value & 127 | 128)
        value >>= 7
    code.append(value)
    return bytes(code)


def _simd(opcode: int) -> bytes:
    return b"\xfd" + encode_leb128(opcode)


I32_ADD, I32_MUL, I32_SHR_U, I32_LT_U = b"\x6a", b"\x6c", b"\x76", b"\x49"
I32_LOAD, I32_STORE = b"\x28", b"\x36"
F32_LOAD, F32_STORE, F32_SUB, F32_MUL = b"\x2a", b"\x38", b"\x93", b"\x94"
MEMORY_COPY = b"\xfc\x0a\x00\x00"
LOAD, LOAD_SPLAT, STORE = _simd(0x00), _simd(0x09), _simd(0x0B)
SHUFFLE, STORE_32_LANE, STORE_64_LANE = _simd(0x0D), _simd(0x5A), _simd(0x5B)
CONSTANT = _simd(0x0C)
ADD, SUB, MUL, DIV = _simd(0xE4), _simd(0xE5), _simd(0xE6), _simd(0xE7)
SQRT, NEAREST = _simd(0xE3), _simd(0x6A)
MIN, MAX = _simd(0xEA), _simd(0xEB)  # the "pseudo" ones: they keep the first operand over a NaN
TO_INT, TO_FLOAT = _simd(0xF8), _simd(0xFA)
ABS, XOR, SWIZZLE = _simd(0xE0), _simd(0x51), _simd(0x0E)
INT_MUL, INT_SHR_U = _simd(0xB5), _simd(0xAD)
INT_ADD, DOT_16 = _simd(0xAE), _simd(0xBA)
NARROW_TO_16, NARROW_TO_8, NARROW_TO_UNSIGNED_8 = _simd(0x85), _simd(0x65), _simd(0x66)
RELAXED_DOT_8, RELAXED_DOT_8_ADD, RELAXED_MUL_ADD = _simd(0x112), _simd(0x113), _simd(0x105)


def i32_const(value: int) -> bytes:
    """Push a non-negative `value`. Signed LEB128 needs a clear sign bit in its last byte."""
    code = encode_leb128(value)
    return b"\x41" + (code[:-1] + bytes([code[-1] | 128, 0]) if code[-1] & 64 else code)


@cache
def get_local(local: int) -> bytes:
    return b"\x20" + encode_leb128(local)


@cache
def set_local(local: int) -> bytes:
    return b"\x21" + encode_leb128(local)


def call(function: int) -> bytes:
    return b"\x10" + encode_leb128(function)


def memory_op(opcode: bytes, offset: int) -> bytes:
    """Encode a load or store at `offset` bytes past the address on the stack."""
    return opcode + b"\x00" + encode_leb128(offset)


def load(local: int, offset: int = 0, opcode: bytes = LOAD) -> bytes:
    """Push the value at `offset` bytes past the address in `local`."""
    return get_local(local) + memory_op(opcode, offset)


def shuffle(*lanes: int) -> bytes:
    """Pop two vectors, and push the four `lanes` selected from their eight 32-bit lanes."""
    return SHUFFLE + bytes(4 * lane + byte for lane in lanes for byte in range(4))


def copy_floats(target: bytes, source: bytes, count: int) -> bytes:
    """Copy `count` floats. `target` and `source` are code that pushes an address."""
    return target + source + i32_const(4 * count) + MEMORY_COPY


def increment_local(local: int, step: int) -> bytes:
    return get_local(local) + i32_const(step) + I32_ADD + set_local(local)


def build_loop(body: bytes, counter: int, step: int, limit: bytes) -> bytes:
    """Encode `do { body; counter += step } while (counter < limit)`; `counter` is a local."""
    branch = increment_local(counter, step) + get_local(counter) + limit + I32_LT_U + b"\x0d\x00"
    return b"\x03\x40" + body + branch + b"\x0b"


class Function(NamedTuple):
    """A function without results. Its locals are the i32 parameters, other i32s, then v128s."""

    code: bytes
    parameter_count: int = 0
    i32_count: int = 0
    v128_count: int = 0


def _prefix_length(content: bytes) -> bytes:
    return encode_leb128(len(content)) + content


def _encode_section(section_id: int, entries: Sequence[bytes]) -> bytes:
    return bytes([section_id]) + _prefix_length(encode_leb128(len(entries)) + b"".join(entries))


def encode_module(functions: Sequence[Function], memory_bytes: int) -> bytes:
    """Encode a module that exports a fixed-size `memory`, and its last function as `run`."""
    pages = encode_leb128(memory_bytes // PAGE_BYTES + 1)
    types = [b"\x60" + _prefix_length(b"\x7f" * f.parameter_count) + b"\x00" for f in functions]
    entry_index = encode_leb128(len(functions) - 1)
    exports = [b"\x06memory\x02\x00", b"\x03run\x00" + entry_index]  # name, kind, index
    body_parts = [(*map(encode_leb128, (f.i32_count, f.v128_count)), f.code) for f in functions]
    bodies = [_prefix_length(b"\x02%b\x7f%b\x7b%b\x0b" % parts) for parts in body_parts]
    return (
        b"\0asm\x01\0\0\0"
        + _encode_section(1, types)
        + _encode_section(3, [encode_leb128(index) for index in range(len(functions))])
        + _encode_section(5, [b"\x01" + pages + pages])
        + _encode_section(7, exports)
        + _encode_section(10, bodies)
    )
