"""One OpenCL C kernel on OpenCL, CUDA and HIP, for NumPy, PyTorch, CuPy and JAX arrays.

    device = koine.Device()
    program = koine.Program.from_file(device, "saxpy.cl")
    program.saxpy(1000, 2.0, x, y)

Importing it opens no driver.
"""

from . import _core, _process
from ._algorithms import copy_if, exclusive_scan, inclusive_scan, reduce, reduce_segments, sort
from ._array import Array, asarray, empty, from_dlpack, full, zeros
from ._device import Device, DeviceInfo, devices
from ._dtypes import bfloat16
from ._errors import (
    ArgumentError,
    ArgumentTypeError,
    ArgumentValueError,
    BuildError,
    CheckError,
    Error,
    OutOfMemoryError,
)
from ._image import Image, Sampler
from ._kernel import Kernel, Local, Parameter, Signature
from ._program import Binary, Program
from ._queue import Event, Graph, Queue
from ._template import KernelTemplate
from ._trace import Trace
from ._tuning import Trial, Tuner, Variant

__version__ = _core.version()

__all__ = [
    "ArgumentError",
    "ArgumentTypeError",
    "ArgumentValueError",
    "Array",
    "Binary",
    "BuildError",
    "CheckError",
    "Device",
    "DeviceInfo",
    "Error",
    "Event",
    "Graph",
    "Image",
    "Kernel",
    "KernelTemplate",
    "Local",
    "OutOfMemoryError",
    "Parameter",
    "Program",
    "Queue",
    "Sampler",
    "Signature",
    "Trace",
    "Trial",
    "Tuner",
    "Variant",
    "asarray",
    "bfloat16",
    "copy_if",
    "devices",
    "empty",
    "exclusive_scan",
    "from_dlpack",
    "full",
    "inclusive_scan",
    "reduce",
    "reduce_segments",
    "sort",
    "zeros",
]

# Tracebacks, help() and pickles then show the names that programs use.
for _exported in map(globals().get, __all__):
    if callable(_exported):
        _exported.__module__ = __name__

_process.prepare()
