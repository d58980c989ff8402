"""Kernels and their signatures."""

import operator
from dataclasses import dataclass
from typing import Any, Literal, SupportsIndex

from . import _core
from ._device import Device
from ._dtypes import DType, check_elements, dtype_of
from ._errors import ArgumentValueError
from ._values import pack


@dataclass(frozen=True)
class Parameter:
    """One of a kernel's parameters."""

    name: str
    kind: Literal["value", "global", "constant", "local", "image", "sampler", "pipe", "queue"]
    spelling: str
    """The type as declared, without qualifiers."""
    dtype: DType | None
    """Of the value or of what it points to, with a struct's padding. None for `void*` and images."""
    is_written: bool
    """It is a global pointer that is not const, or an image that is not read-only."""


class Signature(tuple[Parameter, ...]):
    """A kernel's parameters, by position or by name: `kernel.signature["x"].dtype`."""

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        for parameter in self:
            if parameter.name == key:
                return parameter
        names = ", ".join(parameter.name for parameter in self)
        raise ArgumentValueError(f"there is no parameter '{key}'; there are: {names}")

    @property
    def dtypes(self) -> tuple[DType | None, ...]:
        return tuple(parameter.dtype for parameter in self)


class Local(_core.Local):
    """The argument for a `local T*` parameter: this many `T` for each work-group."""

    def __init__(self, count: SupportsIndex) -> None:
        if not 0 <= operator.index(count) < 2**64:
            raise ArgumentValueError(f"local memory cannot have {count} elements")
        super().__init__(operator.index(count))


class Kernel(_core.Kernel):
    """A kernel of a `Program`, which a call launches.

        kernel(global_size, *arguments, local=None, offset=None, queue=None)

    Sizes are integers, or tuples of up to three. Arguments may also be given by name. They are
    numbers, tuples for vectors and structs, None for a null pointer, `Local`, `Image`, `Sampler`,
    and any contiguous array that has DLPack or the buffer protocol.

    The launch goes to the current stream of its tensors' library, or else to the device's queue.
    It returns at once, unless an array is in the host's memory: then it waits for the result.
    """

    name: str
    device: Device
    signature: Signature

    def __init__(self, program: _core.Program, device: Device, name: str) -> None:
        super().__init__(program, name)
        self.name = name
        self.device = device
        described = self._parameters()
        self._types = [kernel_type for *_, kernel_type in described]
        self.signature = Signature(
            Parameter(own_name, kind, spelling, dtype_of(type_) if type_["size"] else None, writes)
            for own_name, kind, spelling, writes, type_ in described
        )

    @property
    def max_group_size(self) -> int:
        return self._max_group_size()

    @property
    def required_group_size(self) -> tuple[int, ...] | None:
        """That of its `reqd_work_group_size`, if it has one."""
        size = self._required_group_size()
        return None if size is None else tuple(size)

    def is_settled(self) -> bool:
        """False while the optimiser may find a faster variant for launches like the last one."""
        return self._is_settled()

    # A launch calls these two for whatever it does not know already.

    def _check_elements(self, index: int, dtype: DType) -> None:
        check_elements(dtype, self._types[index], self.signature[index].name)

    def _pack(self, index: int, value: object) -> bytes:
        return pack(value, self._types[index], self.signature[index].name)

    def __repr__(self) -> str:
        parameters = ", ".join(f"{each.spelling} {each.name}" for each in self.signature)
        return f"<koine.Kernel {self.name}({parameters})>"
