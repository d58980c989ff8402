"""Reduce, scan, compaction and sort, on the flattened elements of any library's array.

Each is ordered as a launch is. A new result is a NumPy array for a NumPy array, and else an `Array`.
"""

import math
from collections.abc import Mapping
from typing import Any, TypedDict, TypeVar, Unpack

import numpy as np
import numpy.typing as npt

from . import _core
from ._array import empty, layout_of
from ._device import Device, native_of
from ._errors import ArgumentTypeError, ArgumentValueError
from ._queue import Queue
from ._source import Macro, literal_of

Expressions = TypeVar("Expressions", _core.Operator, _core.Filter, _core.Order)


class Keywords(TypedDict, total=False):
    """What every algorithm takes."""

    inputs: Mapping[str, object]
    """More for the expressions, by name: numbers, and arrays that stand for their element `i`."""
    tables: Mapping[str, object]
    """Arrays of any length, which the expressions have as pointers by these names."""
    declarations: str
    """Structs and functions for the expressions."""
    element_type: str
    """The name of the elements' type, if they are structs."""
    device: Device
    """By default that of the queue, or else of the array."""
    queue: Queue | None


class OperatorKeywords(Keywords, total=False):
    """What reductions and scans take."""

    identity: Macro
    """The result where there is nothing to combine."""
    input: str
    """The value for the element `x` at the index `i`."""
    type: str
    """The name of the values' type, if they are structs."""
    dtype: npt.DTypeLike
    """That of the values, which by default is the elements'."""
    out: Any
    """The array for the result."""


class _Call:
    def __init__(self, name: str, array: object, keywords: Keywords, known: frozenset[str]) -> None:
        if unknown := keywords.keys() - known:
            raise ArgumentTypeError(f"{name} has no keyword '{min(unknown)}'")
        queue = keywords.get("queue")
        self.device = keywords.get("device") or (
            queue.device if isinstance(queue, Queue) else Device.of(array)
        )
        self.native = _core.Call(native_of(self.device), queue)
        self.dtype, self.shape = layout_of(array)
        self._array, self._keywords = array, keywords

    def new_result(self, shape: tuple[int, ...], dtype: npt.DTypeLike | None) -> Any:
        wanted = self.dtype if dtype is None else dtype
        if isinstance(self._array, np.ndarray):
            return np.empty(shape, wanted)
        return empty(shape, wanted, device=self.device)

    def completed(self, expressions: Expressions) -> Expressions:
        """Call it once the algorithm's own arrays have been added."""
        expressions.declarations = self._keywords.get("declarations", "")
        expressions.element_type = self._keywords.get("element_type", "")
        for name, table in self._keywords.get("tables", {}).items():
            self.native.add_input(name, table, True)
        for name, value in self._keywords.get("inputs", {}).items():
            if isinstance(value, int | float | complex | np.generic):
                number = self._typed(value)
                self.native.add_value(name, number.tobytes(), number.dtype)
            else:
                self.native.add_input(name, value, False)
        return expressions

    def _typed(self, value: Any) -> npt.NDArray[Any]:
        """As in NumPy, a Python float takes the precision of floating-point elements."""
        is_weak = type(value) is float and self.dtype.kind == "f"
        return np.array(value, self.dtype if is_weak else None)


def _start(name: str, array: object, keywords: OperatorKeywords) -> _Call:
    call = _Call(name, array, keywords, OperatorKeywords.__optional_keys__)
    call.native.add("array", array, False)
    return call


def _add_result(call: _Call, shape: tuple[int, ...], keywords: OperatorKeywords) -> Any:
    out = keywords.get("out")
    out = call.new_result(shape, keywords.get("dtype")) if out is None else out
    call.native.add("out", out, True)
    return out


def _operator_of(combine: str, keywords: OperatorKeywords) -> _core.Operator:
    named = {"min": _core.Operator.minimum, "max": _core.Operator.maximum, "sum": _core.Operator}
    how = named.get(combine, _core.Operator)()
    if combine not in named:
        how.combine = combine
    if "identity" in keywords:
        how.identity = literal_of(keywords["identity"], suffix="")
    how.input, how.type = keywords.get("input", "x"), keywords.get("type", "")
    return how


def reduce(array: object, combine: str = "sum", **keywords: Unpack[OperatorKeywords]) -> Any:
    """Combines all the elements, and waits for the result.

    `combine` is "sum", "min", "max", or an associative expression of `a` and `b`. Given `out`, an
    array of one element, it writes the result there and does not wait. A dot product is
    `reduce(u, input="x * y", inputs={"y": v})`.
    """
    call, out = _start("reduce", array, keywords), keywords.get("out")
    result = np.empty((), keywords.get("dtype", call.dtype)) if out is None else out
    call.native.add("out", result, True)
    call.native.reduce(call.completed(_operator_of(combine, keywords)))
    return result[()] if out is None else out


def reduce_segments(
    array: object, offsets: object, combine: str = "sum", **keywords: Unpack[OperatorKeywords]
) -> Any:
    """Element `s` of the result combines `array[offsets[s] : offsets[s + 1]]`."""
    call = _start("reduce_segments", array, keywords)
    call.native.add("offsets", offsets, False)
    out = _add_result(call, (max(math.prod(layout_of(offsets)[1]) - 1, 0),), keywords)
    call.native.reduce_segments(call.completed(_operator_of(combine, keywords)))
    return out


def inclusive_scan(
    array: object, combine: str = "sum", **keywords: Unpack[OperatorKeywords]
) -> Any:
    """Element `i` of the result combines `array[0]` to `array[i]`. `out` may be the array itself."""
    call = _start("inclusive_scan", array, keywords)
    out = _add_result(call, call.shape, keywords)
    call.native.inclusive_scan(call.completed(_operator_of(combine, keywords)))
    return out


def exclusive_scan(
    array: object, combine: str = "sum", **keywords: Unpack[OperatorKeywords]
) -> Any:
    """As `inclusive_scan`, but element `i` combines all before `array[i]`."""
    call = _start("exclusive_scan", array, keywords)
    out = _add_result(call, call.shape, keywords)
    call.native.exclusive_scan(call.completed(_operator_of(combine, keywords)))
    return out


def copy_if(
    array: object,
    keep: str = "x",
    *,
    output: str = "x",
    dtype: npt.DTypeLike | None = None,
    **keywords: Unpack[Keywords],
) -> Any:
    """The `output` of each element `x` at an index `i` for which `keep` is not zero, in order.

    It waits, since the result's length depends on the data.
    """
    call = _Call("copy_if", array, keywords, Keywords.__optional_keys__)
    out, count = call.new_result((math.prod(call.shape),), dtype), np.zeros((), np.uint64)
    for name, operand in {"array": array, "out": out, "count": count}.items():
        call.native.add(name, operand, name != "array")
    choice = call.completed(_core.Filter())
    choice.keep, choice.output = keep, output
    choice.type = choice.element_type if dtype is None else ""
    call.native.copy_if(choice)
    return out[: int(count)]


def sort(
    keys: object,
    values: object = None,
    *,
    descending: bool = False,
    key: str = "x",
    key_dtype: npt.DTypeLike | None = None,
    bits: range | None = None,
    **keywords: Unpack[Keywords],
) -> None:
    """A stable sort in place. Each of `values` moves with its key.

    `key` is an expression of the element `x`, and `key_dtype` its type, if that is not the
    elements'. Sorting by only some `bits` of it, such as `range(16)`, is faster.
    """
    call = _Call("sort", keys, keywords, Keywords.__optional_keys__)
    call.native.add("keys", keys, True)
    if values is not None:
        call.native.add("values", values, True)
    order = call.completed(_core.Order())
    order.key, order.is_descending = key, bool(descending)
    if bits is not None:
        if bits.step != 1 or not 0 <= bits.start <= bits.stop <= 64:
            raise ArgumentValueError(f"{bits} is no run of a key's bits")
        order.first_bit, order.end_bit = bits.start, bits.stop
    call.native.sort(order, values is not None, None if key_dtype is None else np.dtype(key_dtype))
