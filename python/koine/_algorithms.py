"""Reduce, scan and sort, on the flattened elements of any library's array.

Each is ordered as a launch is. `device` is by default that of the array.
"""

from typing import Any, TypedDict, Unpack

import numpy as np
import numpy.typing as npt

from . import _core
from ._array import empty, layout_of
from ._device import Device, native_of
from ._errors import ArgumentTypeError
from ._queue import Queue


class Expressions(TypedDict, total=False):
    """The OpenCL C that goes with `combine`."""

    identity: str | int | float
    """Combining with it changes nothing."""
    input: str
    """The value for the element `x` at the index `i`."""
    declarations: str
    """Structs and functions for the expressions."""
    element_type: str
    """The name of the elements' type, if they are structs."""
    type: str
    """The same for the values."""


def _operator_of(combine: str, expressions: Expressions) -> _core.Operator:
    named = {"min": _core.Operator.minimum, "max": _core.Operator.maximum, "sum": _core.Operator}
    how = named.get(combine, _core.Operator)()
    if combine not in named:
        how.combine = combine
    for name, value in expressions.items():
        if name not in Expressions.__optional_keys__:
            raise ArgumentTypeError(f"an algorithm has no keyword '{name}'")
        is_float = isinstance(value, float)
        setattr(
            how, name, str(value).upper().replace("INF", "INFINITY") if is_float else str(value)
        )
    return how


def _device_for(array: object, device: Device | None, queue: Queue | None) -> Device:
    if device is not None:
        return device
    return queue.device if isinstance(queue, Queue) else Device.of(array)


def reduce(
    array: object,
    combine: str = "a + b",
    *,
    dtype: npt.DTypeLike | None = None,
    out: Any = None,
    device: Device | None = None,
    queue: Queue | None = None,
    **expressions: Unpack[Expressions],
) -> Any:
    """Combines all the elements, in `dtype` if that is given, and waits for the result.

    `combine` is "sum", "min", "max", or an associative expression of `a` and `b`. Given `out`, an
    array of one element, it writes the result there and does not wait.
    """
    result = np.empty((), layout_of(array)[0] if dtype is None else dtype) if out is None else out
    target = native_of(_device_for(array, device, queue))
    _core.reduce(target, array, result, _operator_of(combine, expressions), queue)
    return result[()] if out is None else out


def _output_for(array: object, dtype: npt.DTypeLike | None, device: Device) -> Any:
    own_dtype, shape = layout_of(array)
    wanted = own_dtype if dtype is None else dtype
    if isinstance(array, np.ndarray):
        return np.empty(shape, wanted)
    return empty(shape, wanted, device=device)


def inclusive_scan(
    array: object,
    combine: str = "a + b",
    *,
    dtype: npt.DTypeLike | None = None,
    out: Any = None,
    device: Device | None = None,
    queue: Queue | None = None,
    **expressions: Unpack[Expressions],
) -> Any:
    """`out[i]` combines `array[0]` to `array[i]`. It may be the array itself.

    By default it is a new NumPy array for a NumPy array, and else a new `koine.Array`.
    """
    device = _device_for(array, device, queue)
    out = _output_for(array, dtype, device) if out is None else out
    _core.inclusive_scan(native_of(device), array, out, _operator_of(combine, expressions), queue)
    return out


def exclusive_scan(
    array: object,
    combine: str = "a + b",
    *,
    dtype: npt.DTypeLike | None = None,
    out: Any = None,
    device: Device | None = None,
    queue: Queue | None = None,
    **expressions: Unpack[Expressions],
) -> Any:
    """As `inclusive_scan`, but `out[i]` combines all before `array[i]`."""
    device = _device_for(array, device, queue)
    out = _output_for(array, dtype, device) if out is None else out
    _core.exclusive_scan(native_of(device), array, out, _operator_of(combine, expressions), queue)
    return out


def sort(
    keys: object,
    values: object = None,
    *,
    descending: bool = False,
    key: str = "x",
    key_dtype: npt.DTypeLike | None = None,
    element_type: str = "",
    declarations: str = "",
    device: Device | None = None,
    queue: Queue | None = None,
) -> None:
    """A stable sort in place. Each of `values` moves with its key.

    `key` is an expression of the element `x`, and `key_dtype` its type, if that is not the
    elements'. If they are structs, `declarations` declares them as `element_type`.
    """
    order = _core.Order()
    order.key, order.is_descending = key, bool(descending)
    order.element_type, order.declarations = element_type, declarations
    key_type = None if key_dtype is None else np.dtype(key_dtype)
    _core.sort(native_of(_device_for(keys, device, queue)), keys, values, order, key_type, queue)
