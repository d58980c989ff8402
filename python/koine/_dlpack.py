"""Taking other libraries' arrays, for those that have no faster way than `__dlpack__`."""

import sys
from typing import Any

import numpy as np
import numpy.typing as npt

from ._errors import ArgumentTypeError, ArgumentValueError

CPU, CUDA, ROCM, CUDA_MANAGED = 1, 2, 10, 13
_NO_ORDERING = -1


def _is_of(array: object, library: str, name: str) -> bool:
    """It never imports the library."""
    return isinstance(array, getattr(sys.modules.get(library), name, ()))


def _current_stream(array: Any, ordinal: int) -> tuple[int | None, object]:
    """The stream that the array's library is using, if it tells, and what keeps that alive."""
    if _is_of(array, "torch", "Tensor"):
        stream = sys.modules["torch"].cuda.current_stream(ordinal)
        return stream.cuda_stream, stream
    if _is_of(array, "cupy", "ndarray"):
        stream = sys.modules["cupy"].cuda.get_current_stream(ordinal)
        return stream.ptr, stream
    return None, None


def _capsule_of(array: Any, **options: int) -> object:
    try:
        return array.__dlpack__(max_version=(1, 0), **options)
    except TypeError:
        return array.__dlpack__(**options)


def export(array: Any) -> tuple[object, int | None, object]:
    """The array's capsule, its library's current stream if known, and that stream's owner.

    If the stream is not known, the default stream has been made to wait for the array.
    """
    if _is_of(array, "torch", "Tensor") and array.requires_grad:
        array = array.detach()
    try:
        kind, ordinal = array.__dlpack_device__()
        if kind not in (CUDA, ROCM, CUDA_MANAGED):
            return _capsule_of(array), None, None
        stream, owner = _current_stream(array, ordinal)
        default_stream = 0 if kind == ROCM else 1
        wanted = default_stream if stream is None else _NO_ORDERING
        return _capsule_of(array, stream=wanted), stream, owner
    except (BufferError, RuntimeError, ValueError) as error:
        raise ArgumentValueError(f"its library will not lend the array: {error}") from error


def view_buffer(array: Any) -> npt.NDArray[Any]:
    try:
        return np.asarray(memoryview(array))
    except (ValueError, NotImplementedError) as error:
        raise ArgumentTypeError(f"NumPy cannot read its buffer: {error}") from error
