"""What the package sets up for the whole process. None of it opens a driver."""

import atexit
import gc
import os
import sys

from . import _core


def nvrtc_folders() -> list[str]:
    """Where NVIDIA's wheels have put NVRTC, whether for PyTorch or for one of Koine's extras."""
    folders = (
        os.path.abspath(os.path.join(root, "nvidia", package, "lib"))
        for root in sys.path
        for package in ("cu13", "cuda_nvrtc")
    )
    return [folder for folder in folders if os.path.isdir(folder)]


def _add_to_list(variable: str, present: str, added: list[str]) -> None:
    places = filter(None, [*present.split(":"), *added])
    os.environ[variable] = ":".join(dict.fromkeys(places))


def _name_drivers_of_wheels() -> None:
    if folders := nvrtc_folders():
        _add_to_list("KOINE_NVRTC_PATH", os.environ.get("KOINE_NVRTC_PATH", ""), folders)
    # Intel's wheel registers its driver nowhere that OpenCL's loader looks.
    cpu_driver = os.path.join(sys.prefix, "lib", "libintelocl.so")
    if os.path.exists(cpu_driver) and "KOINE_OPENCL_DRIVERS" not in os.environ:
        vendors = os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")
        registered = f"{os.environ.get('OCL_ICD_FILENAMES', '')}:{vendors}"
        _add_to_list("KOINE_OPENCL_DRIVERS", registered, [cpu_driver])


def _finish() -> None:
    gc.callbacks.remove(_core.after_collection)
    was_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
    _core.prepare_for_exit(not was_interrupted)


def prepare() -> None:
    _name_drivers_of_wheels()
    # Tensors that the program has dropped are let go of even if it never calls Koine again.
    gc.callbacks.append(_core.after_collection)
    atexit.register(_finish)
