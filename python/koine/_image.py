"""Images and samplers."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

import numpy as np
import numpy.typing as npt

from . import _core
from ._array import layout_of
from ._device import Device, native_of
from ._dtypes import SCALARS, DType, name_of
from ._errors import ArgumentTypeError, ArgumentValueError, expect

if TYPE_CHECKING:
    from ._queue import Queue

ImageKind: TypeAlias = Literal["1d", "1d_array", "2d", "2d_array", "3d"]
Addressing: TypeAlias = Literal["none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"]

# Each kind's number in koine::ImageKind, and its dimensions.
_KINDS = {"1d": (0, 1), "1d_array": (2, 2), "2d": (3, 2), "2d_array": (4, 3), "3d": (5, 3)}
_ORDERS = {1: "r", 2: "rg", 4: "rgba"}
_CHANNELS = {"uint8": "unorm8", "uint16": "unorm16", "int8": "snorm8", "int16": "snorm16"}


def _chosen(value: str, choices: tuple[str, ...], name: str) -> int:
    if value not in choices:
        raise ArgumentValueError(f"{name} is one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def _dimensions_of(kind: ImageKind) -> int:
    _chosen(kind, get_args(ImageKind), "kind")
    return _KINDS[kind][1]


class Image(_core.Pixels):
    """Pixels in a device's memory, with undefined contents, for a parameter such as `image2d_t`.

    `shape` is in NumPy's order and without the channels: (height, width) for a 2-D image.
    `format` is an order and a channel type, such as "rgba_unorm8" or "r_float32". With `exact`,
    filtering is done in software, which gives the same result on every device.
    """

    device: Device
    format: str
    shape: tuple[int, ...]
    """That of its pixels as an array, with the channels last if there are several."""
    dtype: DType

    def __init__(
        self,
        device: Device,
        shape: tuple[int, ...],
        format: str = "rgba_unorm8",
        *,
        kind: ImageKind = "2d",
        exact: bool = False,
    ) -> None:
        shape = tuple(shape)
        if len(shape) != _dimensions_of(kind) or not all(0 < size < 2**63 for size in shape):
            raise ArgumentValueError(f"a {kind} image cannot have the shape {shape}")
        scalar, channels = _core.pixel_of(expect(format, str, "format"))
        sizes = (shape[0], 1, shape[1]) if kind == "1d_array" else (1, 1, *shape)[-3:]
        depth, height, width = sizes
        number = _KINDS[kind][0]
        super().__init__(native_of(device), number, format, width, height, depth, bool(exact))
        self.device = device
        self.format = format
        self.shape = shape if channels == 1 else (*shape, channels)
        self.dtype = SCALARS[scalar]

    @classmethod
    def from_array(
        cls,
        device: Device,
        array: object,
        format: str | None = None,
        *,
        kind: ImageKind = "2d",
        exact: bool = False,
    ) -> "Image":
        """A copy of any library's array, whose channels come last.

        By default the format follows the array, and integers of 8 or 16 bits are normalised.
        """
        dtype, shape = layout_of(array)
        dimensions = _dimensions_of(kind)
        if format is None:
            channels = shape[dimensions] if len(shape) > dimensions else 1
            if channels not in _ORDERS:
                raise ArgumentValueError(f"an image has 1, 2 or 4 channels, not {channels}")
            format = f"{_ORDERS[channels]}_{_CHANNELS.get(dtype.name, dtype.name)}"
        image = cls(device, shape[:dimensions], format, kind=kind, exact=exact)
        image.write(array)
        return image

    def _check_layout(self, array: object) -> None:
        dtype, shape = layout_of(array)
        if dtype != self.dtype:
            raise ArgumentTypeError(
                f"{self.format} is stored as {self.dtype}, not {name_of(dtype)}"
            )
        if shape not in (self.shape, (*self.shape, 1)):
            raise ArgumentValueError(f"the image has the shape {self.shape}, not {shape}")

    def write(self, array: object, *, queue: "Queue | None" = None) -> None:
        """Copies all the pixels from any library's array."""
        self._check_layout(array)
        self._copy(array, True, queue)

    def read(self, array: object, *, queue: "Queue | None" = None) -> None:
        """Copies all the pixels to any library's array."""
        self._check_layout(array)
        self._copy(array, False, queue)

    def numpy(self) -> npt.NDArray[Any]:
        """A copy on the host. It waits for the work that writes the image."""
        pixels = np.empty(self.shape, self.dtype)
        self._read(pixels)
        return pixels

    def __repr__(self) -> str:
        return f"<koine.Image of {self.format}, shape {self.shape}, on {self.device.name}>"


class Sampler(_core.Sampler):
    """The argument for a `sampler_t`. The two repeating modes need normalised coordinates."""

    def __init__(
        self,
        *,
        normalized: bool = False,
        addressing: Addressing = "clamp_to_edge",
        filter: Literal["nearest", "linear"] = "nearest",
    ) -> None:
        flags = 2 * _chosen(addressing, get_args(Addressing), "addressing")
        is_linear = _chosen(filter, ("nearest", "linear"), "filter") == 1
        super().__init__(bool(normalized), flags, is_linear)
