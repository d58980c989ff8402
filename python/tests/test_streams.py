"""Order and lifetimes with another library's GPU arrays. A stand-in plays that library, so that the
emulated GPUs run these too. Their work runs only when something waits for it."""

import ctypes
import gc
import os
import sys
import types
import weakref

import numpy as np
import pytest

import koine


class Lent:
    """An array of which Koine sees only DLPack, and so cannot tell that it is its own."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


class OnStream(Lent):
    pass


@pytest.fixture(autouse=True)
def with_streams(device):
    if device.backend == "opencl":
        pytest.skip("it needs CUDA or HIP")


@pytest.fixture
def library_queue(device, monkeypatch):
    """The current stream of the library whose arrays are `OnStream`."""
    queue = koine.Queue(device)
    stream = types.SimpleNamespace(ptr=queue.stream)
    cuda = types.SimpleNamespace(get_current_stream=lambda ordinal: stream)
    monkeypatch.setitem(sys.modules, "cupy", types.SimpleNamespace(ndarray=OnStream, cuda=cuda))
    return queue


@pytest.mark.parametrize("has_own_queue", [False, True])
def test_a_launch_is_ordered_with_the_current_stream(
    device, program, slow_rounds, library_queue, has_own_queue
):
    x, y = koine.full(4, 1, device=device), koine.zeros(4, device=device)
    program.slow_add(1, slow_rounds, y, queue=library_queue)
    queue = koine.Queue(device) if has_own_queue else None
    program.saxpy(4, 10, OnStream(y), OnStream(x), queue=queue)
    y.write(x, queue=library_queue)
    assert y.numpy().tolist() == [11] * 4


def test_a_library_that_tells_no_stream_gets_finished_results(device, program, slow_rounds):
    y = koine.zeros(4, device=device)
    program.slow_add(1, slow_rounds, y)
    program.slow_add(1, slow_rounds, Lent(y))
    assert y.numpy().tolist() == [2] * 4


def test_an_array_is_used_in_place(device, program, library_queue):
    y = koine.zeros(8, device=device)
    view = koine.asarray(OnStream(y[4:]))
    assert view.device == device and view.shape == (4,)
    view.fill(3)
    device.wait()
    assert y.numpy().tolist() == [0] * 4 + [3] * 4


def test_an_array_lives_until_its_work_ends(device, program, slow_rounds, library_queue):
    y = OnStream(koine.zeros(4, device=device))
    watch = weakref.ref(y)
    program.slow_add(1, slow_rounds, y)
    del y
    assert watch() is not None
    library_queue.record().wait()
    for _ in range(1000):
        gc.collect(0)
    assert watch() is None


def test_an_array_of_another_gpu(device, program):
    others = [other for other in koine.devices(device.backend) if other != device]
    if not others:
        pytest.skip("it needs two devices")
    x = Lent(koine.zeros(1, device=others[0]))
    assert koine.Device.of(x) == others[0]
    with pytest.raises(ValueError, match="'x'.*Device.of"):
        program.saxpy(1, 1, x, np.zeros(1, np.float32))


def test_launches_join_the_librarys_graph(device, program, library_queue):
    if device.backend != "cuda":
        pytest.skip("it calls CUDA's driver")
    driver = ctypes.CDLL(os.environ.get("KOINE_CUDA_LIBRARY", "libcuda.so.1"))
    context, graph, runnable = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), device.info.index) == 0
    assert driver.cuCtxSetCurrent(context) == 0
    stream = ctypes.c_void_p(library_queue.stream)
    x, y = koine.full(4096, 1, device=device), koine.zeros(4096, device=device)
    saxpy, say = program.saxpy, program.say
    device.wait()

    assert driver.cuStreamBeginCapture_v2(stream, 0) == 0
    try:
        saxpy(4096, 2, x, OnStream(y))
        gc.collect()
        with pytest.raises(koine.Error, match="graph"):
            saxpy(1, 2, np.ones(1, np.float32), OnStream(y))
        with pytest.raises(koine.Error, match="prints"):
            say(1, 2, OnStream(y))
    finally:
        assert driver.cuStreamEndCapture(stream, ctypes.byref(graph)) == 0
    flags = ctypes.c_uint64()
    assert driver.cuGraphInstantiateWithFlags(ctypes.byref(runnable), graph, flags) == 0
    for _ in range(3):
        assert driver.cuGraphLaunch(runnable, stream) == 0
    library_queue.wait()
    assert (y.numpy() == 6).all()
