"""A kernel's types as NumPy's dtypes, and which dtypes suit which types."""

import math
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from ._errors import ArgumentTypeError

DType: TypeAlias = np.dtype[Any]

# In the order of koine::Scalar.
SCALARS: list[DType] = [np.dtype(code) for code in "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split()]
_SCALAR_NAMES = "bool char uchar short ushort int uint long ulong half float double".split()

bfloat16: DType = np.dtype([("bfloat16", np.uint16)])
"""The dtype of bfloat16 numbers, which NumPy lacks. Its one field has their bits."""

# The types of Koine's headers for kernels, which are structs there and numbers here.
NUMBER_STRUCTS: dict[str, DType] = {
    "koine_bfloat16": bfloat16,
    "koine_complex_float": np.dtype(np.complex64),
    "koine_complex_double": np.dtype(np.complex128),
}

_DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
_DLPACK_BFLOAT = 4


class KernelType(TypedDict):
    kind: Literal["number", "record", "pointer", "opaque"]
    name: str
    scalar: int
    lanes: int
    size: int
    fields: list[tuple[str, "KernelType", int, list[int]]]  # With their offsets and extents.
    is_union: bool


def dtype_of(kernel_type: KernelType) -> DType:
    """A vector is a sub-array. A 3-vector has four lanes, since it takes their room."""
    if kernel_type["kind"] == "number":
        scalar = SCALARS[kernel_type["scalar"]]
        lanes = kernel_type["size"] // scalar.itemsize
        return scalar if lanes == 1 else np.dtype((scalar, (lanes,)))
    if kernel_type["kind"] == "pointer":
        return np.dtype(np.uint64)
    if kernel_type["name"] in NUMBER_STRUCTS:
        return NUMBER_STRUCTS[kernel_type["name"]]
    fields = kernel_type["fields"]
    layout: Any = {
        "names": [name or f"f{index}" for index, (name, *_) in enumerate(fields)],
        "formats": [(dtype_of(member), tuple(extents)) for _, member, _, extents in fields],
        "offsets": [offset for _, _, offset, _ in fields],
        "itemsize": kernel_type["size"],
    }
    dtype: DType = np.dtype(layout)
    return dtype


def dtype_of_dlpack(code: int, bits: int, lanes: int) -> DType:
    """What NumPy lacks becomes raw bytes, which suit only a `void*`."""
    kind = next((kind for kind, known in _DLPACK_CODES.items() if known == code), None)
    if code == _DLPACK_BFLOAT and bits == 16:
        scalar = bfloat16
    elif kind is not None and f"{kind}{bits // 8}" in _NUMBERS:
        scalar = np.dtype(f"{kind}{bits // 8}")
    else:
        scalar = np.dtype(f"V{max(bits // 8, 1)}")
    return scalar if lanes == 1 else np.dtype((scalar, (lanes,)))


_NUMBERS = {dtype.str[1:] for dtype in SCALARS} | {"c8", "c16"}


def dlpack_type_of(dtype: DType) -> tuple[int, int]:
    if is_bfloat16(dtype):
        return _DLPACK_BFLOAT, 16
    if dtype.str[1:] not in _NUMBERS or not dtype.isnative:
        raise BufferError(f"DLPack has no type for {dtype}; export array.view(np.uint8)")
    return _DLPACK_CODES[dtype.kind], 8 * dtype.itemsize


def is_bfloat16(dtype: DType) -> bool:
    """Koine's, or that of ml_dtypes, which JAX uses."""
    return dtype == bfloat16 or dtype.name == "bfloat16"


def _flattened(dtype: DType) -> tuple[DType, int]:
    """What it is an array of, and how many. A complex number is two of its parts."""
    count = 1
    while dtype.subdtype is not None:
        count *= math.prod(dtype.shape)
        dtype = dtype.base
    if dtype.kind == "c":
        return np.dtype(f"{dtype.byteorder}f{dtype.itemsize // 2}"), 2 * count
    return dtype, count


def element_of(dtype: DType) -> tuple[int | None, int]:
    """The scalar and its lanes; or None and the size of a struct."""
    scalar, lanes = _flattened(dtype)
    if scalar in SCALARS:
        return SCALARS.index(scalar), lanes
    if scalar.names is None or scalar.hasobject:
        raise ArgumentTypeError(f"kernels have no type for {dtype}")
    return None, dtype.itemsize


def _is_spelled_vector(given: DType, scalar: DType) -> bool:
    """A struct of nothing but such lanes, as PyOpenCL's vectors are."""
    members = [field[:2] for field in (given.fields or {}).values()]
    lanes = {offset for member, offset in members if member == scalar}
    is_packed = lanes == set(range(0, given.itemsize, scalar.itemsize))
    return is_packed and all(member == scalar for member, _ in members)


def _number_mismatch(given: DType, wanted: KernelType, count: int | None) -> bool:
    """`count` is how many of `wanted` there must be room for, or None for any number."""
    base, numbers = _flattened(given)
    base = bfloat16 if is_bfloat16(base) else base
    scalar, lanes = _flattened(dtype_of(wanted))
    if _is_spelled_vector(base, scalar) and lanes > 1:
        base, numbers = scalar, numbers * base.itemsize // scalar.itemsize
    if base != scalar and not (scalar.kind == "b" and base.kind in "iu" and base.itemsize == 1):
        return True
    if count is None:
        return numbers != 1 and lanes != 1 and numbers != lanes
    return numbers != lanes * count and not (count == 1 and numbers == wanted["lanes"] == 3)


def _member_mismatch(given: DType, wanted: KernelType, count: int, path: str) -> str | None:
    if wanted["kind"] == "record" and wanted["name"] not in NUMBER_STRUCTS:
        base, given_count = _flattened(given)
        if given_count == count:
            return _record_mismatch(base, wanted, path)
    elif not _number_mismatch(given, wanted, count):
        return None
    spelling = wanted["name"] + (f"[{count}]" if count != 1 else "")
    return f"member '{path}' is {spelling} in the kernel, and {given} in the dtype"


def _record_mismatch(given: DType, wanted: KernelType, path: str) -> str | None:
    """Members are matched by offset. Names may differ, but one that both have must not move."""
    whole = f"member '{path}'" if path else wanted["name"]
    if given.fields is None:
        return f"{whole} is a struct, and {given} has no fields"
    if given.itemsize != wanted["size"]:
        return (
            f"{whole} has {wanted['size']} bytes in the kernel, and {given.itemsize} in the dtype"
        )
    problems = []
    for name, member, offset, extents in wanted["fields"]:
        inner = f"{path}.{name}" if path else name
        if name in given.fields and given.fields[name][1] != offset:
            moved = given.fields[name][1]
            return f"member '{inner}' is at byte {offset} in the kernel, and {moved} in the dtype"
        found = [
            _member_mismatch(field[0], member, math.prod(extents), inner)
            for field in given.fields.values()
            if field[1] == offset
        ]
        if None not in found:
            problems.append(found[0] if found else f"the dtype has nothing for member '{inner}'")
    has_alternative = wanted["is_union"] and len(problems) < len(wanted["fields"])
    return problems[0] if problems and not has_alternative else None


def check_elements(given: DType, wanted: KernelType, name: str) -> None:
    """Raises unless memory of that dtype may be read as the type of the parameter `name`."""
    if given.hasobject:
        raise ArgumentTypeError("the array holds Python objects; pass one of numbers")
    if wanted["kind"] == "record" and wanted["name"] not in NUMBER_STRUCTS:
        if problem := _record_mismatch(given, wanted, ""):
            raise ArgumentTypeError(
                f"{problem}; make the array with kernel.signature['{name}'].dtype"
            )
    elif wanted["kind"] != "opaque" and _number_mismatch(given, wanted, None):
        raise ArgumentTypeError(
            f"the array's dtype is {name_of(given)}, not {name_of(dtype_of(wanted).base)}; convert "
            "it, as with array.astype(dtype) or tensor.to(dtype)"
        )


def kernel_name_of(dtype: DType) -> str:
    """What a kernel calls the type."""
    if dtype.base in SCALARS and dtype.ndim <= 1:
        return _SCALAR_NAMES[SCALARS.index(dtype.base)] + "".join(map(str, dtype.shape))
    for name, known in NUMBER_STRUCTS.items():
        if name_of(known) == name_of(dtype):
            return name
    raise ArgumentTypeError(f"{dtype} has no name in a kernel; give the type's name as a string")


def name_of(dtype: DType) -> str:
    return "bfloat16" if is_bfloat16(dtype) else str(dtype)
