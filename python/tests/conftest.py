"""The tests run on the device that KOINE_BACKEND and KOINE_DEVICE choose."""

import pathlib

import pytest

import koine


@pytest.fixture(scope="session")
def device():
    return koine.Device()


@pytest.fixture(scope="session")
def program(device):
    return koine.Program.from_file(device, pathlib.Path(__file__).with_name("kernels.cl"))


@pytest.fixture(scope="session")
def real_gpu(device):
    if device.backend == "opencl" or "emulated" in device.name:
        pytest.skip("it needs a real GPU, through CUDA or HIP")
    return device


@pytest.fixture(scope="session")
def cpu(device):
    if device.info.type != "cpu":
        pytest.skip("it needs a CPU device")
    return device


@pytest.fixture(scope="session")
def slow_rounds(device):
    """What keeps `slow_add` busy for some tens of milliseconds."""
    return 20_000_000 if "emulated" not in device.name else 1000
