"""Arrays in a device's memory."""

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core, _dlpack
from ._device import Device, native_of
from ._dtypes import DType, dlpack_type_of, name_of
from ._errors import ArgumentTypeError, ArgumentValueError

if TYPE_CHECKING:
    from ._queue import Queue

Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]


def _extents_of(shape: Shape) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    except TypeError as error:
        raise ArgumentTypeError(
            f"a shape is an integer or a tuple of them, not {shape!r}"
        ) from error


def _plain_dtype(dtype: npt.DTypeLike) -> DType:
    result = np.dtype(dtype)
    if result.hasobject or not result.isnative or result.itemsize == 0:
        raise ArgumentTypeError(f"a device's array cannot have the dtype {result}")
    return result


class Array(_core.Memory):
    """Contiguous elements in a device's memory, from `asarray`, `empty`, `zeros` or `full`.

    Other libraries take it with no copy, by their `from_dlpack`.
    """

    device: Device
    shape: tuple[int, ...]

    def __init__(self, memory: _core.Memory, device: Device, shape: tuple[int, ...]) -> None:
        super().__init__(memory)
        self.device = device
        self.shape = shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def numpy(self) -> npt.NDArray[Any]:
        """A copy on the host. It waits for the work that writes the array."""
        result = np.empty(self.shape, self.dtype)
        self._read(result)
        return result

    def write(self, source: object, *, queue: "Queue | None" = None) -> None:
        """Copies an array of the same shape and dtype, from the host or from this device."""
        dtype, shape, is_on_host = _describe(source)
        if dtype != self.dtype:
            raise ArgumentTypeError(f"cannot write {name_of(dtype)} to an array of {self._type}")
        if shape != self.shape:
            raise ArgumentValueError(f"cannot write the shape {shape} to an array of {self.shape}")
        if is_on_host and queue is None:
            self._write(_on_host(source))
        else:
            _core.copy(self.device._native, _on_host(source) if is_on_host else source, self, queue)

    def fill(self, value: npt.ArrayLike, *, queue: "Queue | None" = None) -> None:
        """Sets every element to one value."""
        element = np.empty((), self.dtype)
        element[()] = value
        _core.fill(self.device._native, self, element.tobytes(), queue)

    def copy(self, *, queue: "Queue | None" = None) -> "Array":
        result = empty(self.shape, self.dtype, device=self.device)
        result.write(self, queue=queue)
        return result

    def reshape(self, *shape: Shape) -> "Array":
        """The same memory in another shape, of which one extent may be -1."""
        extents = _extents_of(shape[0] if len(shape) == 1 else shape)  # type: ignore[arg-type]
        try:
            extents = np.broadcast_to(False, self.size).reshape(extents).shape
        except ValueError as error:
            raise ArgumentValueError(str(error)) from error
        return Array(self, self.device, extents)

    def view(self, dtype: npt.DTypeLike) -> "Array":
        """The same bytes as another dtype. The last extent changes with its size."""
        new = _plain_dtype(dtype)
        row = math.prod(self.shape[-1:]) * self.dtype.itemsize
        if row % new.itemsize != 0:
            raise ArgumentValueError(f"rows of {row} bytes are no whole number of {new}")
        shape = (
            self.shape
            if new.itemsize == row and not self.shape
            else (*self.shape[:-1], row // new.itemsize)
        )
        return Array(self._part(new.base, 0, self.nbytes), self.device, shape + new.shape)

    def __len__(self) -> int:
        if not self.shape:
            raise ArgumentTypeError("an array with no dimensions has no length")
        return self.shape[0]

    def __getitem__(self, rows: SupportsIndex | slice) -> "Array":
        """One row, or neighbouring rows, of the same memory."""
        if not isinstance(rows, SupportsIndex | slice):
            raise ArgumentTypeError("only the first dimension can be indexed; use numpy() for more")
        chosen = range(len(self))[rows]
        if isinstance(chosen, int):
            first, shape = chosen, self.shape[1:]
        elif chosen.step == 1:
            first, shape = chosen.start, (len(chosen), *self.shape[1:])
        else:
            raise ArgumentValueError("an array is contiguous, so a slice of it has a step of 1")
        offset = first * math.prod(self.shape[1:]) * self.dtype.itemsize
        size = math.prod(shape) * self.dtype.itemsize
        return Array(self._part(self.dtype, offset, size), self.device, shape)

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> Any:
        if copy is False:
            return np.asarray(np.from_dlpack(self), dtype, copy=False)
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device._native.place()

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The capsule, once the consumer's stream has been made to wait for Koine's work."""
        place = self.__dlpack_device__()
        if dl_device is not None and tuple(dl_device) != place:
            if dl_device[0] != _dlpack.CPU or copy is False:
                raise BufferError(f"the array is on {self.device!r}; numpy() copies it to the host")
            return self.numpy().__dlpack__()
        if place[0] not in (_dlpack.CPU, _dlpack.CUDA, _dlpack.ROCM):
            raise BufferError(
                "no other library can use an OpenCL GPU's memory; use numpy(), or choose the cuda "
                "or hip back end"
            )
        element = dlpack_type_of(self.dtype)
        ordered = None if stream == -1 else stream or 0
        lent = self.copy() if copy else self
        return lent._exporter(self.shape, element, ordered).__dlpack__(max_version=max_version)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.numpy(), self.device)

    @property
    def _type(self) -> str:
        return name_of(self.dtype)

    def __repr__(self) -> str:
        return f"<koine.Array of {self._type}, shape {self.shape}, on {self.device.name}>"


def _restore(values: npt.NDArray[Any], device: Device) -> Array:
    return asarray(values, device=device)


def layout_of(array: object) -> tuple[DType, tuple[int, ...]]:
    """The dtype and the shape of any library's array."""
    return _describe(array)[:2]


def _describe(array: object) -> tuple[DType, tuple[int, ...], bool]:
    """With whether it is another library's, in the host's memory."""
    if isinstance(array, Array):
        return array.dtype, array.shape, False
    dtype, shape, place = _core.describe(array)
    return dtype, tuple(shape), place[0] == _dlpack.CPU


def _on_host(values: Any) -> Any:
    """The same values, contiguous. A tensor stays one, since NumPy may lack its type."""
    return values.contiguous() if hasattr(values, "contiguous") else np.asarray(values, order="C")


def _allocate(shape: Shape, dtype: npt.DTypeLike, device: Device | None, values: object) -> Array:
    element = _plain_dtype(dtype)
    extents = _extents_of(shape) + element.shape
    size = math.prod(extents) * element.base.itemsize
    if min(extents, default=0) < 0 or size >= 2**64:
        raise ArgumentValueError(f"no array can have the shape {extents}")
    device = Device() if device is None else device
    memory = _core.Memory._allocate(native_of(device), element.base, size, values)
    return Array(memory, device, extents)


def empty(
    shape: Shape, dtype: npt.DTypeLike = np.float32, *, device: Device | None = None
) -> Array:
    """An array with undefined contents. A vector's dtype adds its lanes to the shape."""
    return _allocate(shape, dtype, device, None)


def zeros(
    shape: Shape, dtype: npt.DTypeLike = np.float32, *, device: Device | None = None
) -> Array:
    """An array whose bytes are all zero."""
    array = empty(shape, dtype, device=device)
    _core.fill(array.device._native, array, b"\0", None)
    return array


def full(
    shape: Shape,
    value: npt.ArrayLike,
    dtype: npt.DTypeLike = np.float32,
    *,
    device: Device | None = None,
) -> Array:
    """An array of one value."""
    array = empty(shape, dtype, device=device)
    array.fill(value)
    return array


def asarray(
    values: Any, dtype: npt.DTypeLike | None = None, *, device: Device | None = None
) -> Array:
    """`values` as an array on a device, which by default is theirs, or else `Device()`.

    What is on the host is copied, and converted to `dtype` if that is given. An array or tensor
    that is on the device already is used in place.
    """
    if not hasattr(values, "__dlpack__"):
        values = np.asarray(values, None if dtype is None else np.dtype(dtype).base)
    own_dtype, shape, is_on_host = _describe(values)
    wanted = own_dtype if dtype is None else np.dtype(dtype).base
    if is_on_host:
        values = values if wanted == own_dtype else np.asarray(values, wanted)
        return _allocate(shape, wanted, device, _on_host(values))
    if wanted != own_dtype:
        raise ArgumentTypeError(
            f"the array is {name_of(own_dtype)}, and one on a device is not converted to {wanted}"
        )
    if isinstance(values, Array):
        is_there = device is None or device == values.device
        return values if is_there else asarray(values.numpy(), device=device)
    device = Device.of(values) if device is None else device
    return Array(_core.Memory._of_tensor(native_of(device), values), device, shape)


def from_dlpack(array: Any, *, device: Device | None = None) -> Array:
    """`asarray`, by the name that other libraries give it."""
    return asarray(array, device=device)
