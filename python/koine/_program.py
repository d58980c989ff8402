"""Programs, and precompiled ones."""

import functools
import os
import pathlib
from collections.abc import Callable, Iterable
from typing import Any, Unpack

from . import _core
from ._device import Device, native_of
from ._errors import MissingKernelError, expect
from ._kernel import Kernel
from ._source import Options, Path, locating_errors, options_of, source_of
from ._template import KernelTemplate


class Binary:
    """A program compiled for any number of targets: the contents of a .kbin file.

    It runs with no compiler. It is code, so load only one that you would run as a program.
    """

    def __init__(self, native: _core.Binary) -> None:
        self._native = native

    @classmethod
    def compile(
        cls,
        source: str | os.PathLike[str],
        targets: str | Iterable[str],
        *,
        keep_source: bool = False,
        **options: Unpack[Options],
    ) -> "Binary":
        """Needs no device. A target is such as "cuda:sm_90", "hip:gfx90a" or "opencl"."""
        names = [targets] if isinstance(targets, str) else list(targets)
        with locating_errors(source):
            return cls(
                _core.Binary.compile(source_of(source), names, options_of(options), keep_source)
            )

    @classmethod
    def from_file(cls, path: Path) -> "Binary":
        return cls(_core.Binary.from_file(os.fsencode(path)))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Binary":
        return cls(_core.Binary.from_bytes(bytes(memoryview(data))))

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(self._native.targets()))

    def save(self, path: Path) -> None:
        """Replaces the file in one step."""
        self._native.save(os.fsencode(path))

    def __bytes__(self) -> bytes:
        return self._native.bytes()

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return Binary.from_bytes, (bytes(self),)


def _builder_for(native: _core.Program, device: Device, source: object) -> Callable[[str], Kernel]:
    """It does not refer to the `Program`, which is therefore freed as soon as it is dropped."""

    @functools.cache
    def build(name: str) -> Kernel:
        with locating_errors(source):
            return Kernel(native, device, name)

    return build


class Program:
    """Kernels built for one device. Each is an attribute: `program.saxpy(n, a, x, y)`.

    `source` is OpenCL C, a `pathlib.Path`, or a `Binary`. The keywords are `options`, `defines`,
    `include`, `headers` and `check`. A source that does not build raises `BuildError`.

    A kernel goes before a method of the same name, and `program["name"]` is always the kernel.
    """

    device: Device

    def __init__(
        self, device: Device, source: str | os.PathLike[str] | Binary, **options: Unpack[Options]
    ) -> None:
        target, settings = native_of(device), options_of(options)
        if isinstance(source, Binary):
            self._native = _core.Program.from_binary(target, source._native, settings)
        else:
            with locating_errors(source):
                self._native = _core.Program.from_source(target, source_of(source), settings)
        self.device = device
        self._build = _builder_for(self._native, device, source)
        self._templates = {
            name: KernelTemplate(name, described, self._build)
            for name, described in self._native.templates().items()
        }
        self._names = [*self._native.kernel_names(), *self._templates]
        for name in {"kernel", "binary", "from_file"}.intersection(self._names):
            setattr(self, name, self[name])

    @classmethod
    def from_file(cls, device: Device, path: Path, **options: Unpack[Options]) -> "Program":
        """OpenCL C or a .kbin, whatever the file is called."""
        return cls(device, pathlib.Path(path), **options)

    @property
    def kernel_names(self) -> list[str]:
        return list(self._names)

    @property
    def warnings(self) -> str:
        """As the compiler printed them."""
        return self._native.warnings()

    @property
    def vendor_compiler(self) -> str | None:
        """The file of the NVRTC or hiprtc that built it, if one did."""
        return self._native.vendor_compiler() or None

    def kernel(self, name: str) -> Kernel:
        """The first use of a name has the vendor's compiler build it, unless it is cached.

        An instance of a template is named with its arguments: "axpy<double>".
        """
        return self._build(expect(name, str, "a kernel's name"))

    def binary(self, *, keep_source: bool = False) -> Binary:
        """The code for this device."""
        return Binary(self._native.binary(keep_source))

    def __getitem__(self, name: str) -> Any:
        """A `Kernel`, or a `KernelTemplate`."""
        return self._templates.get(expect(name, str, "a kernel's name")) or self._build(name)

    def __getattr__(self, name: str) -> Any:
        names = self.__dict__.get("_names", [])
        if name not in names:
            raise MissingKernelError(f"there is no kernel '{name}'; there are: {', '.join(names)}")
        self.__dict__[name] = kernel = self[name]
        return kernel

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *self._names}

    def __repr__(self) -> str:
        return f"<koine.Program of {', '.join(self._names)} on {self.device.name}>"
