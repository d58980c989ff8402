"""Koine's Python package beside CuPy and Triton, on one GPU: python bench/python_peers.py"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

import cupy
import torch
import triton
import triton.language as tl
from python_figures import Figure, run

import koine

ITEMS = 256
ROUNDS, LAUNCHES = 41, 500

KERNEL = """kernel void saxpy(float a, global const float* x, global float* y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}"""
CUDA_KERNEL = """extern "C" __global__ void saxpy(float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += a * x[i];
}"""


@triton.jit
def triton_saxpy(a: tl.float32, x: torch.Tensor, y: torch.Tensor) -> None:
    i = tl.arange(0, 256)
    tl.store(y + i, tl.load(y + i) + a * tl.load(x + i))


def microseconds(launches: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The median time a launch until its work is complete, in rounds that are taken in turn."""
    times: dict[str, list[float]] = {name: [] for name in launches}
    for _ in range(ROUNDS):
        for name, launch in launches.items():
            start = time.perf_counter()
            for _ in range(LAUNCHES):
                launch()
            torch.cuda.synchronize()
            times[name].append((time.perf_counter() - start) / LAUNCHES * 1e6)
    return {name: statistics.median(values) for name, values in times.items()}


def compare_launches(device: koine.Device) -> Iterator[Figure]:
    saxpy = koine.Program(device, KERNEL).saxpy
    raw_kernel, cupy_a = cupy.RawKernel(CUDA_KERNEL, "saxpy"), cupy.float32(2)
    own = koine.full(ITEMS, 1, device=device), koine.zeros(ITEMS, device=device)
    arrays = cupy.ones(ITEMS, cupy.float32), cupy.zeros(ITEMS, cupy.float32)
    tensors = torch.ones(ITEMS, device="cuda"), torch.zeros(ITEMS, device="cuda")
    times = microseconds(
        {
            "Koine on its arrays": lambda: saxpy(ITEMS, 2.0, own[0], own[1]),
            "CuPy's RawKernel": lambda: raw_kernel((1,), (ITEMS,), (cupy_a, arrays[0], arrays[1])),
            "Koine on CuPy's arrays": lambda: saxpy(ITEMS, 2.0, arrays[0], arrays[1]),
            "Koine on PyTorch's tensors": lambda: saxpy(ITEMS, 2.0, tensors[0], tensors[1]),
            "Triton": lambda: triton_saxpy[(1,)](2.0, tensors[0], tensors[1]),
        }
    )
    once = 2.0 * ROUNDS * LAUNCHES
    if (own[1].numpy()[0], float(arrays[1][0]), float(tensors[1][0])) != (once, 2 * once, 2 * once):
        sys.exit("the results are wrong")
    for ours, peer in [
        ("Koine on its arrays", "CuPy's RawKernel"),
        ("Koine on PyTorch's tensors", "Triton"),
        ("Koine on CuPy's arrays", "CuPy's RawKernel"),
    ]:
        yield Figure(ours, "us", times[ours], peer, times[peer])


def time_import() -> Figure:
    script = (
        "import numpy, time; t = time.perf_counter(); import koine; print(time.perf_counter() - t)"
    )
    times = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5)]
    return Figure("import koine, beyond NumPy", "ms", statistics.median(times) * 1e3)


if __name__ == "__main__":
    run(lambda device: [*compare_launches(device), time_import()])
