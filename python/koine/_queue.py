"""Queues, their events, and graphs of their work."""

from collections.abc import Callable
from typing import Any

from . import _core
from ._device import Device, native_of
from ._errors import ArgumentTypeError, ArgumentValueError, expect
from ._kernel import Kernel


class Event:
    """A point in a queue's work, from `Queue.record`. It completes when all before it has."""

    def __init__(self, native: _core.Event) -> None:
        self._native = native

    def wait(self) -> None:
        """Blocks until it is complete, and raises what went wrong before it."""
        self._native.wait()

    def is_complete(self) -> bool:
        return self._native.is_complete()

    def since(self, start: "Event") -> float:
        """The device's seconds from `start` to this event. It waits for both."""
        return self._native.since(expect(start, Event, "start")._native)


class Graph:
    """Work that is checked once and run many times, from `Queue.capture`. It keeps its arrays."""

    def __init__(self, native: _core.Graph) -> None:
        self._native = native

    def run(self, *, queue: "Queue | None" = None) -> None:
        """Queues all of its work, on the queue that a launch with its arrays would go to."""
        self._native.run(queue)

    def set(self, kernel: Kernel, name: str, value: object, *, launch: int | None = None) -> None:
        """Changes an argument for later runs, in every launch of the kernel or in that one."""
        signature = expect(kernel, Kernel, "kernel").signature
        if launch is not None and expect(launch, int, "launch") < 0:
            raise ArgumentValueError(f"launches count from 0, so there is none at {launch}")
        self._native.set(kernel, signature.index(signature[name]), value, launch)


class Queue(_core.Queue):
    """Work for one device, done in order. Work on different queues may overlap.

    Koine orders the uses of each array across queues itself. Dropping a queue waits for its work.
    """

    device: Device

    def __init__(self, device: Device) -> None:
        super().__init__(native_of(device))
        self.device = device
        self._open()

    @classmethod
    def _default_of(cls, device: Device) -> "Queue":
        queue = cls.__new__(cls)
        _core.Queue.__init__(queue, native_of(device))
        queue.device = device
        return queue

    @classmethod
    def from_stream(cls, device: Device, stream: Any) -> "Queue":
        """The queue for a CUDA or HIP stream: PyTorch's, CuPy's, or a handle that outlives it."""
        if device.backend == "opencl":
            raise ArgumentValueError(f"{device!r} has no streams; choose the cuda or hip back end")
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
        if not isinstance(handle, int) or handle < 0:
            raise ArgumentTypeError(f"{stream!r} is neither a stream nor the handle of one")
        queue = cls._default_of(device)
        queue._adopt(handle, stream)
        return queue

    @property
    def stream(self) -> int:
        """The driver's stream or `cl_command_queue`, which is good while this queue lasts."""
        return self._stream()

    def wait(self) -> None:
        """Blocks until the work so far is done, and raises what went wrong in it."""
        self._wait()

    def record(self, *, timing: bool = True) -> Event:
        """An event for the work so far. One without timing costs about a microsecond less."""
        return Event(self._record(bool(timing)))

    def wait_for(self, event: Event) -> None:
        """Later work waits for an event of any queue or device. The host does not."""
        self._wait_for(expect(event, Event, "event")._native)

    def capture(self, function: Callable[[], object]) -> Graph:
        """Calls `function`, and gives the work that it queued as a graph, in place of running it.

        Meanwhile this thread's work goes to this queue by default, and nothing may wait for it.
        """
        return Graph(_core.Graph.capture(self, function))
