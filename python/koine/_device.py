"""Devices."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from . import _core, _dlpack
from ._errors import ArgumentTypeError, ArgumentValueError, expect

if TYPE_CHECKING:
    from ._queue import Queue


@dataclass(frozen=True)
class DeviceInfo:
    """What a device is. Sizes are in bytes, but for those of groups."""

    backend: str
    index: int
    name: str
    type: Literal["gpu", "accelerator", "cpu"]
    vendor: str
    architecture: str
    driver_version: str
    target: str
    compute_units: int
    max_group_size: int
    sub_group_size: int
    memory_size: int
    max_buffer_size: int
    local_memory_size: int
    has_fp16: bool
    has_fp64: bool


class Device:
    """A GPU or CPU, as one back end drives it.

    `Device()` is what KOINE_BACKEND and KOINE_DEVICE say, or else the best. `backend` is "cuda",
    "hip" or "opencl", and `device` is a number within it or part of a name. If nothing fits, that
    is an error: it never falls back.
    """

    info: DeviceInfo

    def __init__(self, backend: str | None = None, device: int | str | None = None) -> None:
        if not isinstance(device, int | str | None):
            raise ArgumentTypeError(f"device is a number or part of a name, not {device!r}")
        name = "" if backend is None else expect(backend, str, "backend")
        self._become(_core.Device.select(name, "" if device is None else str(device)))

    def _become(self, native: _core.Device) -> "Device":
        self._native = native
        self.info = DeviceInfo(**native.info())
        return self

    @classmethod
    def of(cls, array: object) -> "Device":
        """The device that can use an array in place. For one on the host it is `Device()`."""
        if isinstance(own := getattr(array, "device", None), Device):
            return own
        place = _core.describe(array)[2]
        if place[0] == _dlpack.CPU:
            return cls()
        backend = {_dlpack.CUDA: "cuda", _dlpack.ROCM: "hip"}.get(place[0])
        if backend is None:
            raise ArgumentValueError(f"Koine drives no device of DLPack's type {place[0]}")
        fitting = (device for device in devices(backend) if device._native.place() == place)
        return next(fitting, None) or cls(backend, place[1])

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def backend(self) -> str:
        return self.info.backend

    @cached_property
    def queue(self) -> "Queue":
        """Where work goes that is given no queue, and has no other library's tensors."""
        from ._queue import Queue

        return Queue._default_of(self)

    def wait(self) -> None:
        """Blocks until all of Koine's work on the device is done, and raises what went wrong."""
        self._native.wait()

    def trim(self) -> None:
        """Returns to the driver the memory that is kept for arrays yet to be made."""
        self._native.trim()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and self.info == other.info

    def __hash__(self) -> int:
        return hash((self.info.backend, self.info.index))

    def __reduce__(self) -> tuple[type["Device"], tuple[str, int]]:
        return Device, (self.info.backend, self.info.index)

    def __repr__(self) -> str:
        return f"<koine.Device {self.info.backend} {self.info.index}: {self.name}>"


def devices(backend: str | None = None) -> list[Device]:
    """Every device of one back end, or of all, best first."""
    found = _core.Device.all("" if backend is None else expect(backend, str, "backend"))
    return [Device.__new__(Device)._become(native) for native in found]


def native_of(device: object) -> _core.Device:
    return expect(device, Device, "device")._native
