"""Traces of part of a run."""

import pathlib
from typing import Self

from . import _core
from ._source import Path


class Trace:
    """Records every launch, copy and build inside a `with` block, with the device's own times.

    The block's end waits for all queues. If `path` is given, the trace is written there.
    """

    json: str = ""
    """In Chrome's trace event format, which Perfetto opens."""
    profile: str = ""
    """A table of the times by name."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path

    def __enter__(self) -> Self:
        _core.start_trace()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                _core.await_all_queues()
        finally:
            self.json, self.profile = _core.stop_trace()
            if self._path is not None:
                pathlib.Path(self._path).write_text(self.json, encoding="utf-8")
