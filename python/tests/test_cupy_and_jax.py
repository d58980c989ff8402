import os
import sys

import pytest

import koine


@pytest.fixture
def cupy(real_gpu):
    return pytest.importorskip("cupy")


@pytest.fixture
def jnp(device):
    if "emulated" in device.name:
        pytest.skip("JAX would find the emulated driver")
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = pytest.importorskip("jax")
    with jax.default_device(jax.devices("cpu" if device.backend == "opencl" else "gpu")[0]):
        yield jax.numpy


def test_order_with_cupys_current_stream(cupy, program, slow_rounds):
    slow_add, saxpy = program.slow_add, program.saxpy
    with cupy.cuda.Stream(non_blocking=True) as stream:
        for is_warm in (False, True):
            y = cupy.zeros(4, cupy.float32)
            slow_add(1, 10 * slow_rounds, y)
            saxpy(4, 2, y + 2, y)
            result = y * 10
            assert not (is_warm and stream.done)
            assert result.tolist() == [70] * 4


def test_cupys_graph_captures_launches(cupy, program):
    saxpy = program.saxpy
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, y = cupy.ones(4096, cupy.float32), cupy.zeros(4096, cupy.float32)
        stream.begin_capture()
        saxpy(4096, 2, x, y)
        graph = stream.end_capture()
        for _ in range(3):
            graph.launch(stream)
        assert (y == 6).all()


def test_cupy_takes_koines_arrays(cupy, device, program, slow_rounds):
    array = koine.zeros((2, 2), device=device)
    program.slow_add(1, slow_rounds, array)
    with cupy.cuda.Stream(non_blocking=True):
        assert cupy.from_dlpack(array).tolist() == [[1, 1]] * 2
    with pytest.raises(ValueError, match="'x'.*contiguous"):
        program.saxpy(1, 1, cupy.from_dlpack(array).T, array)


def test_jaxs_arrays_are_arguments(jnp, device, program):
    x, ones = jnp.arange(4.0) * 2, jnp.ones(4)
    y = koine.asarray(ones, device=device).copy()
    program.saxpy(4, 2, x, y)
    assert y.numpy().tolist() == [1, 5, 9, 13]
    # JAX marks what it lends as read-only from this version on.
    if sys.modules["jax"].__version_info__ >= (0, 12):
        with pytest.raises(ValueError, match="'y'.*read-only"):
            program.saxpy(4, 2, x, ones)
    else:
        program.saxpy(4, 2, x, ones)
        assert (ones + 0).tolist() == [1, 5, 9, 13]
    with pytest.raises(TypeError, match="'x'.*int32"):
        program.saxpy(4, 2, jnp.arange(4), y)


def test_jax_takes_koines_arrays(jnp, device, program, slow_rounds):
    array = koine.zeros((2, 2), device=device)
    program.slow_add(1, slow_rounds, array)
    assert jnp.from_dlpack(array).tolist() == [[1, 1]] * 2
