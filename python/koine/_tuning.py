"""Searching for the fastest macro values and local size."""

import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, Unpack

from . import _core
from ._device import Device, native_of
from ._errors import ArgumentValueError, BuildError
from ._kernel import Kernel
from ._program import Program
from ._source import Options, options_of, source_of

Size: TypeAlias = int | Sequence[int]


@dataclass(frozen=True)
class Variant:
    """One way to build and launch a kernel."""

    macros: dict[str, int]
    local: tuple[int, ...] | None
    """What to launch it with as `local=`."""
    seconds: float
    """Of one launch, when it was measured."""


@dataclass(frozen=True)
class Trial:
    """What became of one variant."""

    variant: Variant
    outcome: Literal["timed", "unusable", "wrong"]
    problem: str


def _variant_of(described: "_core.DescribedVariant") -> Variant:
    macros, local, seconds = described
    return Variant(macros, tuple(local) or None, seconds)


class Tuner:
    """Tunes one kernel of a source, which is text or a `pathlib.Path`, for one device.

    Results are shared with `koine tune` and C++. `label` keeps apart those that should differ, such
    as for small and large inputs. The other keywords are a `Program`'s.
    """

    def __init__(
        self,
        device: Device,
        source: str | os.PathLike[str],
        kernel: str,
        *,
        label: str = "",
        **options: Unpack[Options],
    ) -> None:
        self._device, self._source, self._name, self._options = device, source, kernel, options
        self._native = _core.Tunable(source_of(source), kernel, options_of(options), label)

    def tune(
        self,
        global_size: Size | Callable[[dict[str, int]], Size],
        *arguments: object,
        macros: Mapping[str, Iterable[int]] | None = None,
        local_sizes: Iterable[Size] = (),
        tolerance: float = 1e-4,
        progress: Callable[[Trial], object] | None = None,
    ) -> Variant:
        """Times every combination of `macros` and `local_sizes`, and remembers the fastest.

        The global size may be a function of the macros. A variant is dropped if its results differ
        from the first's by more than `tolerance`. The arrays are left as they were.
        """
        search = _core.Search()
        search.macros = {name: list(values) for name, values in (macros or {}).items()}
        search.local_sizes = [list(s) if isinstance(s, Sequence) else [s] for s in local_sizes]
        search.tolerance = tolerance

        def report(variant: "_core.DescribedVariant", outcome: "_core.Outcome", why: str) -> None:
            if progress is not None:
                progress(Trial(_variant_of(variant), outcome, why))

        size_for = global_size if callable(global_size) else lambda _: global_size
        kernel = self._first_that_builds(search.macros)
        return _variant_of(self._native.tune(kernel, arguments, search, size_for, report))

    def remembered(self) -> Variant | None:
        """What the last tuning found for such a device, in any process of this user."""
        described = self._native.remembered(native_of(self._device))
        return None if described is None else _variant_of(described)

    def build(self, variant: Variant) -> Kernel:
        """The kernel with the variant's macros. Launch it with `local=variant.local`."""
        options = self._options.copy()
        options["defines"] = {**options.get("defines", {}), **variant.macros}
        return Program(self._device, self._source, **options)._build(self._name)

    def _first_that_builds(self, macros: dict[str, list[int]]) -> Kernel:
        """Arguments are checked against its signature."""
        failure: Exception = ArgumentValueError("every macro needs at least one value")
        for values in itertools.product(*macros.values()):
            try:
                return self.build(Variant(dict(zip(macros, values, strict=True)), None, 0))
            except BuildError as error:
                failure = error
        raise failure
