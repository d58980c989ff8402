"""C++ kernels that are templates."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._array import layout_of
from ._dtypes import DType, kernel_name_of
from ._errors import ArgumentTypeError
from ._kernel import Kernel, Local


def _spelling_of(argument: Any) -> str:
    if isinstance(argument, str):
        return argument
    if isinstance(argument, int | np.integer):
        return str(argument).lower()
    return kernel_name_of(np.dtype(argument))


def _dtype_of(value: Any, is_pointer: bool) -> DType | None:
    if value is None or isinstance(value, Local):
        return None
    if is_pointer:
        return layout_of(value)[0]
    return (
        np.asarray(value).dtype if isinstance(value, int | float | complex | np.generic) else None
    )


class KernelTemplate:
    """A kernel of a C++ source that is a template. Each instance is built at its first use.

    A call is a launch, and takes the template's arguments from the arrays' dtypes. Indexing gives
    an instance as a `Kernel`: `program.axpy[np.float64]`, or `program.reverse["float4", 64]`.
    """

    name: str

    def __init__(
        self, name: str, described: "_core.DescribedTemplate", build: Callable[[str], Kernel]
    ) -> None:
        self.name = name
        self._own_parameters, self._parameters = described
        self._build = build
        self._chosen: dict[tuple[DType, ...], Kernel] = {}

    def __getitem__(self, arguments: Any) -> Kernel:
        listed = arguments if isinstance(arguments, tuple) else (arguments,)
        return self._build(f"{self.name}<{', '.join(map(_spelling_of, listed))}>")

    def __call__(self, global_size: "_core.Size", /, *arguments: object, **named: Any) -> None:
        dtypes = self._deduce(arguments, named)
        if dtypes not in self._chosen:
            self._chosen[dtypes] = self[dtypes]
        self._chosen[dtypes](global_size, *arguments, **named)

    def _deduce(self, arguments: tuple[object, ...], named: dict[str, Any]) -> tuple[DType, ...]:
        """The first array decides each, or else the first number. The launch checks the rest."""
        found: dict[int, DType] = {}
        for of_arrays in (True, False):
            for position, (name, is_pointer, index) in enumerate(self._parameters):
                if index is None or index in found or is_pointer != of_arrays:
                    continue
                value = arguments[position] if position < len(arguments) else named.get(name)
                try:
                    dtype = _dtype_of(value, is_pointer)
                except ArgumentTypeError as error:
                    message = f"cannot launch '{self.name}': parameter '{name}': {error}"
                    raise ArgumentTypeError(message) from None
                if dtype is not None:
                    found[index] = dtype
        for index, (name, _, is_optional) in enumerate(self._own_parameters):
            if index not in found and (not is_optional or index < max(found, default=0)):
                raise ArgumentTypeError(
                    f"cannot launch '{self.name}': no argument tells its template parameter "
                    f"'{name}'; give them all, as in program.{self.name}[np.float32]"
                )
        return tuple(found[index] for index in sorted(found))

    def __repr__(self) -> str:
        names = ", ".join(name for name, *_ in self._own_parameters)
        return f"<koine.KernelTemplate {self.name}<{names}>>"
