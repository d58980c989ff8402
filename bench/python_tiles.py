"""The examples of matrix tiles beside cuBLAS and PyTorch: python bench/python_tiles.py"""

import pathlib
import statistics
from collections.abc import Callable

import torch
from python_figures import Figure, run

import koine

EXAMPLES = pathlib.Path(__file__).parent.parent / "examples"


def compare(
    title: str, ours: Callable[[], torch.Tensor], peer_name: str, peer: Callable[[], torch.Tensor]
) -> Figure:
    """Medians of rounds that are taken in turn, once the results have been found to agree."""
    expected = peer().float()
    torch.testing.assert_close(
        ours().float(), expected, rtol=0, atol=expected.abs().max().item() / 32
    )
    times: tuple[list[float], list[float]] = ([], [])
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    for _ in range(21):
        for work, own_times in zip((ours, peer), times, strict=True):
            start.record()
            for _ in range(10):
                work()
            end.record()
            end.synchronize()
            own_times.append(start.elapsed_time(end) / 10)
    own, theirs = map(statistics.median, times)
    return Figure(title, "ms", own, peer_name, theirs)


def build(device: koine.Device, file: str, name: str) -> tuple[koine.Kernel, int]:
    """The kernel for bfloat16, and the size of its groups."""
    kernel = koine.Program.from_file(device, EXAMPLES / file)[name][koine.bfloat16]
    return kernel, kernel.required_group_size[0]


def random(*shape: int) -> torch.Tensor:
    return torch.randn(shape, dtype=torch.bfloat16, device="cuda")


def compare_block_product(device: koine.Device) -> Figure:
    n, rows, columns = 4096, 128, 256
    kernel, group = build(device, "block_product.clcpp", "product")
    a, b, c = random(n, n), random(n, n), random(n, n)

    def ours() -> torch.Tensor:
        kernel((n // columns * group, n // rows), a, b, c, n, n, n)
        return c

    return compare("matrix product from blocks, 4096", ours, "cuBLAS", lambda: a @ b)


def compare_tile_product(device: koine.Device) -> Figure:
    n, block = 4096, 128
    kernel, group = build(device, "tile_product.clcpp", "product")
    a, b, c = random(n, n), random(n, n), random(n, n)

    def ours() -> torch.Tensor:
        kernel((n // block * group, n // block), a, b, c, n, n)
        return c

    return compare("matrix product from tiles, 4096", ours, "cuBLAS", lambda: a @ b)


def compare_attention(device: koine.Device) -> Figure:
    heads, length, width, block = 16, 4096, 64, 64
    kernel, group = build(device, "attention.clcpp", "attention")
    q, k, v, out = (random(heads, length, width) for _ in range(4))

    def ours() -> torch.Tensor:
        kernel((length // block * group, heads), q, k, v, out, length)
        return out

    def unfused() -> torch.Tensor:
        return (q / width**0.5 @ k.mT).softmax(-1) @ v

    return compare("attention, 16 heads of 4096 by 64", ours, "PyTorch, unfused", unfused)


if __name__ == "__main__":
    run(lambda gpu: [compare_block_product(gpu), compare_tile_product(gpu), compare_attention(gpu)])
