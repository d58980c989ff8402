"""Python's values as the bytes of a kernel's by-value parameters."""

import math
import numbers
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._dtypes import NUMBER_STRUCTS, SCALARS, DType, KernelType, check_elements, dtype_of
from ._errors import ArgumentTypeError, ArgumentValueError


def _bfloat16_bytes(value: float) -> bytes:
    """Rounds once, to the nearest and ties to even."""
    if math.isfinite(value) and value != 0:
        exponent = max(math.frexp(value)[1] - 8, -133)
        value = math.copysign(math.ldexp(round(math.ldexp(value, -exponent)), exponent), value)
    if abs(value) >= 2.0**128:
        value = math.copysign(math.inf, value)
    return struct.pack("<f", value)[2:]


def _as_number(value: object, spelling: str) -> int | float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    cure = "; tensor.item() gives a tensor's" if hasattr(value, "__dlpack__") else ""
    raise ArgumentTypeError(
        f"it was given a {type(value).__name__}, but {spelling} takes a number{cure}"
    )


def _pack_number(value: object, scalar: DType, spelling: str) -> bytes:
    number = _as_number(value, spelling)
    if isinstance(number, float) and scalar.kind != "f":
        raise ArgumentTypeError(f"it was given the float {number}; pass an integer")
    try:
        with np.errstate(over="ignore"):
            packed = np.array(number).astype(scalar)
    except OverflowError:
        packed = None
    if packed is None or (isinstance(number, int) and packed.item() != number):
        raise ArgumentValueError(f"{number} does not fit {spelling} exactly")
    return packed.tobytes()


def _items_of(value: object, count: int, spelling: str) -> Sequence[Any]:
    if isinstance(value, np.ndarray) and value.ndim > 0:
        value = list(value)
    if not isinstance(value, tuple | list):
        raise ArgumentTypeError(
            f"it was given a {type(value).__name__}, but {spelling} takes a tuple of {count}"
        )
    if len(value) != count:
        raise ArgumentValueError(f"it was given {len(value)} values, but {spelling} has {count}")
    return value


def _pack_array(value: object, member: KernelType, extents: list[int], name: str) -> bytes:
    if not extents:
        return pack(value, member, name)
    items = _items_of(value, extents[0], f"the array of {member['name']}")
    return b"".join(_pack_array(item, member, extents[1:], name) for item in items)


def _pack_record(value: object, wanted: KernelType, name: str) -> bytes:
    if wanted["name"] == "koine_bfloat16":
        return _bfloat16_bytes(float(_as_number(value, "bfloat16")))
    if wanted["name"] in NUMBER_STRUCTS and isinstance(value, numbers.Complex):
        value = (value.real, value.imag)
    if wanted["is_union"]:
        raise ArgumentTypeError(f"pass an element of an array of kernel.signature['{name}'].dtype")
    packed = bytearray(wanted["size"])
    items = _items_of(value, len(wanted["fields"]), wanted["name"])
    for item, (_, member, offset, extents) in zip(items, wanted["fields"], strict=True):
        part = _pack_array(item, member, extents, name)
        packed[offset : offset + len(part)] = part
    return bytes(packed)


def pack(value: object, wanted: KernelType, name: str) -> bytes:
    """Floats round to their type, and integers must fit theirs exactly."""
    if isinstance(value, np.void | np.ndarray) and value.dtype.names and value.size == 1:
        check_elements(value.dtype, wanted, name)
        if value.dtype.itemsize == wanted["size"]:
            return value.tobytes()
    if wanted["kind"] == "record":
        return _pack_record(value, wanted, name)
    if wanted["kind"] != "number" or wanted["lanes"] == 1:
        return _pack_number(value, dtype_of(wanted), wanted["name"])
    if isinstance(value, complex | np.complexfloating):
        value = (value.real, value.imag)
    lanes = _items_of(value, wanted["lanes"], wanted["name"])
    scalar = SCALARS[wanted["scalar"]]
    packed = b"".join(_pack_number(lane, scalar, wanted["name"]) for lane in lanes)
    return packed.ljust(wanted["size"], b"\0")
