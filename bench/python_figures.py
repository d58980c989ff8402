"""What the Python benchmarks share: their figures, printed and saved as koine-bench's are."""

import argparse
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import koine


@dataclass
class Figure:
    """A time of Koine's, and of its baseline if it has one."""

    name: str
    unit: str
    koine: float
    baseline_name: str = ""
    baseline: float = 0

    def __str__(self) -> str:
        line = f"  {self.name}: {self.koine:.3g} {self.unit}"
        if self.baseline_name:
            line += f"; {self.baseline_name} {self.baseline:.3g}; {self.baseline / self.koine:.2f}x"
        return line


def run(measure: Callable[[koine.Device], Iterable[Figure]]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures there")
    file = parser.parse_args().json
    device = koine.Device("cuda")
    print(device.name)
    rows = []
    for figure in measure(device):
        print(figure)
        rows.append({"backend": "cuda", "device": device.name, **asdict(figure)})
    if file:
        file.write_text(json.dumps(rows, indent=2) + "\n")
