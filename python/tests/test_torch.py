import gc
import weakref

import numpy as np
import pytest

import koine

torch = pytest.importorskip("torch")


@pytest.fixture
def place(device):
    is_real_gpu = device.backend != "opencl" and "emulated" not in device.name
    return "cuda" if is_real_gpu else "cpu"


def test_tensors_are_arguments(program, place):
    x = torch.arange(8.0, device=place, requires_grad=True)
    y = torch.ones(2, 4, device=place)
    program.saxpy(4, 2, x[4:], y[1])
    assert y.tolist() == [[1, 1, 1, 1], [9, 11, 13, 15]]


def test_tensors_are_checked(program, place):
    y = torch.ones(4, 4, device=place)
    for x, kind, words in [
        (y.double(), TypeError, "float64"),
        (y.bfloat16(), TypeError, "bfloat16"),
        (y.T, ValueError, "contiguous"),
        (y.to_sparse(), ValueError, ""),
        (y.to("meta"), ValueError, ""),
    ]:
        with pytest.raises(kind, match=f"'x'.*{words}"):
            program.saxpy(4, 1, x, y)
    with pytest.raises(TypeError, match="'a'.*item"):
        program.saxpy(4, y[0, 0], y, y)
    z = torch.tensor([1 + 2j], device=place)
    program.conjugate(1, z)
    assert z.item() == 1 - 2j
    with pytest.raises(ValueError, match="conj"):
        program.conjugate(1, z.conj())


def test_tensors_come_in_and_arrays_go_out(device, program, place, slow_rounds):
    array = koine.asarray(torch.ones(2, 2, device=place), device=device)
    program.slow_add(1, slow_rounds, array)
    assert array.numpy().tolist() == [[2, 2]] * 2
    if "emulated" in device.name:
        return
    for dtype in (torch.bfloat16, torch.bool, torch.int64):
        ones = torch.ones(3, dtype=dtype)
        assert torch.equal(torch.from_dlpack(koine.asarray(ones, device=device)).cpu(), ones)
    array = koine.zeros((2, 2), device=device)
    program.slow_add(1, slow_rounds, array)
    tensor = torch.from_dlpack(array)
    tensor *= 10
    program.slow_add(1, slow_rounds, array)
    assert tensor.tolist() == array.numpy().tolist() == [[11, 11]] * 2


def test_bfloat16_and_complex_numbers(device, place):
    source = """
        #include <koine/bfloat16.h>
        #include <koine/complex.h>
        kernel void store(bfloat16 b, complex_float c, global bfloat16* bs, global complex_float* cs) {
          bs[0] = b;
          cs[0] = c;
        }"""
    store = koine.Program(device, source).store
    assert store.signature.dtypes == (koine.bfloat16, np.complex64) * 2
    bs = torch.zeros(1, dtype=torch.bfloat16, device=place)
    cs = torch.zeros(1, dtype=torch.complex64, device=place)
    for value in (0.1, 257, 259, -3e38, 1e-40):
        store(1, value, 1 + 2j, bs, cs)
        assert bs.item() == torch.tensor(value).bfloat16().item() and cs.item() == 1 + 2j
    with pytest.raises(TypeError, match="float16, not bfloat16"):
        store(1, 0, 0, bs.half(), cs)


def test_algorithms_take_tensors(device, place):
    keys = torch.tensor([3, 1, 2], dtype=torch.int32, device=place)
    koine.sort(keys, device=device)
    assert keys.tolist() == [1, 2, 3]


@pytest.mark.parametrize("has_own_queue", [False, True])
def test_order_with_the_current_stream(real_gpu, program, slow_rounds, has_own_queue):
    queue = koine.Queue(real_gpu) if has_own_queue else None
    slow_add, saxpy = program.slow_add, program.saxpy
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        for is_warm in (False, True):
            y = torch.zeros(4, device="cuda")
            torch.cuda._sleep(500_000_000)
            x = y + 3
            saxpy(4, 2, x, y, queue=queue)
            slow_add(1, slow_rounds, y, queue=queue)
            result = y * 10
            assert not (is_warm and stream.query())
            assert result.tolist() == [70] * 4


def test_a_tensor_lives_until_its_work_ends(real_gpu, program, slow_rounds):
    queue, y = koine.Queue(real_gpu), torch.zeros(4, device="cuda")
    watch = weakref.ref(y)
    program.slow_add(1, 10 * slow_rounds, y, queue=queue)
    del y
    gc.collect(0)
    assert watch() is not None
    queue.wait()
    assert watch() is None


def test_dropped_tensors_do_not_fill_the_device(real_gpu, program, slow_rounds):
    count = real_gpu.info.memory_size // 400
    torch.cuda.reset_peak_memory_stats()
    for _ in range(40):
        program.slow_add(1, slow_rounds // 4, torch.empty(count, device="cuda"))
    real_gpu.wait()
    assert torch.cuda.max_memory_allocated() < real_gpu.info.memory_size / 8
    torch.cuda.empty_cache()


def test_a_cuda_graph_captures_launches(real_gpu):
    source = "kernel void twice(global float* y) { y[get_global_id(0)] *= 2; }"
    twice = koine.Program(real_gpu, source).twice
    y = torch.zeros(1 << 24, device="cuda")
    # The optimiser is then at work, on threads of its own, while the capture goes on.
    for _ in range(1500):
        twice(y.numel(), y)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y += 1
        inner = y.clone()
        twice(y.numel(), inner)
        y.copy_(inner)
    del twice
    gc.collect()
    for _ in range(3):
        graph.replay()
    assert (y == 14).all()


def test_a_gpus_tensor_is_refused_elsewhere(real_gpu):
    others = koine.devices("opencl")
    if not others:
        pytest.skip("it needs an OpenCL device too")
    kernel = koine.Program(others[0], "kernel void k(global float* y) {}").k
    with pytest.raises(ValueError, match="'y'.*device 0.*Device.of"):
        kernel(1, torch.ones(1, device="cuda"))
    assert koine.Device.of(torch.ones(1, device="cuda")) == real_gpu


def test_pytorchs_nvrtc_is_used(real_gpu, program):
    if real_gpu.backend != "cuda" or not koine._process.nvrtc_folders():
        pytest.skip("it needs NVIDIA's wheels")
    assert "/nvidia/" in program.vendor_compiler


def test_numpy_and_tensors_mix(program, place):
    y = np.ones(2, np.float32)
    program.saxpy(2, 2, torch.ones(2, device=place) * 3, y)
    assert y.tolist() == [7, 7]
