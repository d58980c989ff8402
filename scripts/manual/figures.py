"""figures.py [--check]: writes the manual's tables and charts from docs/figures/*.json.

Those files are the benchmarks' own output. A table replaces the text between `<!-- figures: NAME -->`
and `<!-- end -->`. NAME is a key of `SUMMARIES`, or else lists the files whose rows are shown.
"""

import io
import json
import re
import statistics
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import matplotlib.figure

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs/figures"
BLOCK = re.compile(r"(<!-- figures: ([^\n]*) -->\n).*?(<!-- end -->)", re.S)
SIZES = {"Small": "small-shapes", "Medium": "shapes", "Large": "large-shapes"}


@dataclass
class Figure:
    device: str
    name: str
    unit: str
    koine: float
    baseline_name: str
    baseline: float
    spread: float = 0

    @property
    def speedup(self) -> float:
        is_rate = self.unit.endswith("/s")
        return self.koine / self.baseline if is_rate else self.baseline / self.koine


def read(*files: str) -> list[Figure]:
    return [
        Figure(**{key: value for key, value in row.items() if key in Figure.__annotations__})
        for file in files
        for row in json.loads((FOLDER / f"{file}.json").read_text(encoding="utf-8"))
        if row["unit"] != "times"  # Means are computed here, from the rows that are shown.
    ]


def amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def ratio(value: float) -> str:
    return f"{value:.2f}" if value < 9.995 else amount(value)


def table(heads: list[str], rows: Iterable[list[str]], figures: list[Figure]) -> str:
    """A head that begins with `>` is that of a column of numbers."""
    rule = "|" + "".join("--:|" if head.startswith(">") else "---|" for head in heads)
    top, *lines = (f"| {' | '.join(row)} |" for row in [[h.lstrip(">") for h in heads], *rows])
    devices = " and ".join(sorted({figure.device for figure in figures}))
    return "\n".join([top, rule, *lines, "", f"Measured on: {devices}."])


def is_shown(figure: Figure) -> bool:
    """Checks have a table of their own."""
    return not figure.name.startswith("checked ")


def plain_table(files: list[str]) -> str:
    def row(figure: Figure) -> list[str]:
        own = [figure.name, figure.unit.replace("us", "µs")]
        other = [figure.baseline_name, amount(figure.baseline)] if figure.baseline_name else []
        last = [*other, ratio(figure.speedup)] if other else ["", "", ""]
        return [*own, amount(figure.koine), *last]

    figures = [figure for figure in read(*files) if is_shown(figure)]
    heads = ["Work", "Unit", ">Koine", "Baseline", ">Baseline's figure", ">Speedup"]
    return table(heads, map(row, figures), figures)


def corpus(file: str) -> dict[str, Figure]:
    return {figure.name.split()[-1]: figure for figure in read(file)}


def summary(figures: Iterable[Figure]) -> dict[str, str]:
    speedups = [figure.speedup for figure in figures]
    return {
        "Geometric mean": ratio(statistics.geometric_mean(speedups)),
        "Median": ratio(statistics.median(speedups)),
        "Geometric mean without the best kernel": ratio(
            statistics.geometric_mean(sorted(speedups)[:-1])
        ),
        "Worst": ratio(min(speedups)),
    }


def corpus_summary() -> str:
    rows = [[size, *summary(read(file)).values()] for size, file in reversed(SIZES.items())]
    figures = read(*SIZES.values())
    return table(["Problem size", *(f">{kind}" for kind in summary(figures))], rows, figures)


def corpus_table() -> str:
    sizes = [corpus(file) for file in SIZES.values()]
    rows = [
        [f"`{name}`"]
        + [f"{ratio(size[name].speedup)} ± {size[name].spread:.1%}" for size in sizes]
        + [amount(large.koine), amount(large.baseline)]
        for name, large in sizes[-1].items()
    ]
    (unit,) = {figure.unit for figure in sizes[-1].values()}
    times = [f">Large, Koine ({unit})", f">Large, nvcc ({unit})"]
    return table(["Kernel", *(f">{size}" for size in SIZES), *times], rows, read(*SIZES.values()))


def against(file: str, baseline_name: str) -> list[Figure]:
    return [figure for figure in read(file) if figure.baseline_name == baseline_name]


def elementwise_table() -> str:
    plain, tuned = against("elementwise", "nvcc -O3"), against("elementwise", "tuned CUDA")
    rows = [
        [f"`{a.name.split()[-1]}`", amount(a.koine), amount(a.baseline), ratio(a.speedup)]
        + [amount(b.baseline), ratio(b.speedup)]
        for a, b in zip(plain, tuned, strict=True)
    ]
    rows += [
        [f"**{kind}**", "", "", summary(plain)[kind], "", summary(tuned)[kind]]
        for kind in ("Geometric mean", "Median")
    ]
    return table(["Kernel", ">Koine", ">nvcc", ">Speedup", ">Tuned CUDA", ">Speedup"], rows, plain)


def checks_table() -> str:
    cuda, opencl = against("everyday", "unchecked"), against("everyday-opencl", "unchecked")
    rows = [
        [f"`{a.name.split()[-1]}`", f"{1 / a.speedup:.1f}", f"{1 / b.speedup:.1f}"]
        for a, b in zip(cuda, opencl, strict=True)
    ]
    others = [1 / figure.speedup for figure in against("elementwise", "unchecked")]
    span = f"{min(others):.1f} to {max(others):.1f}"
    rows.append([f"The {len(others)} element-wise kernels", span, ""])
    return table(["Kernel", ">CUDA", ">NVIDIA's OpenCL"], rows, cuda + opencl)


def headlines() -> str:
    used: list[Figure] = []

    def named(file: str, *names: str) -> str:
        found = [next(f for f in read(file) if f.name.startswith(name)) for name in names]
        used.extend(found)
        return ", ".join(ratio(figure.speedup) for figure in found)

    def mean(baseline_name: str) -> str:
        return summary(against("elementwise", baseline_name))["Geometric mean"]

    rows = [
        ["15 element-wise kernels (geometric mean)", "`nvcc -O3`", mean("nvcc -O3")],
        ["The same", "Hand-tuned CUDA", mean("tuned CUDA")],
        ["Reduce, scan, sort", "CUB", named("algorithms", "reduce", "exclusive scan", "sort")],
        ["A tuned SGEMM", "cuBLAS", named("sgemm", "tuned")],
        ["A `bfloat16` matrix product", "cuBLAS", named("python-tiles", "matrix product")],
        ["Launching a tiny kernel", "CUDA's driver API", named("launch", "plain launch, until")],
        [
            "The same from Python, on Koine's arrays",
            "CuPy",
            named("python-peers", "Koine on its arrays"),
        ],
    ]
    return table(["Work", "Baseline", ">Speedup"], rows, used)


SUMMARIES: dict[str, Callable[[], str]] = {
    "corpus": corpus_table,
    "corpus summary": corpus_summary,
    "elementwise": elementwise_table,
    "bounds checks": checks_table,
    "headlines": headlines,
}


def chart(title: str, speedups: dict[str, float], baseline: str) -> str:
    """Bars from 1 on a logarithmic axis, so that a loss is as long as the same gain."""
    names = sorted(speedups, key=speedups.__getitem__)
    values = [speedups[name] for name in names]
    picture = matplotlib.figure.Figure(figsize=(8, 1.2 + 0.19 * len(names)), layout="constrained")
    axes = picture.subplots()
    colours = ["#2b6cb0" if value >= 1 else "#c05621" for value in values]
    axes.barh(names, [value - 1 for value in values], left=1, color=colours)
    for row, value in enumerate(values):
        axes.text(max(value, 1), row, f" {ratio(value)}", va="center", size=8)
    low, high = min(0.9, values[0] * 0.95), values[-1] * (values[-1] / min(1, values[0])) ** 0.08
    ticks = [tick for tick in (0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200) if low <= tick <= high]
    axes.set(xscale="log", xlim=(low, high), ylim=(-0.7, len(names) - 0.3), title=title)
    axes.set_xlabel(f"Speedup over {baseline} (higher is better; logarithmic scale)")
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.minorticks_off()
    axes.tick_params("y", length=0, labelsize=8)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["left", "right", "top"]].set_visible(False)
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "koine"}):
        picture.savefig(text, format="svg", metadata={"Creator": None, "Date": None})
    return text.getvalue()


def charts() -> dict[Path, str]:
    large = corpus(SIZES["Large"])
    means = summary(large.values())
    title = (
        f"All {len(large)} plain kernels at the large size, {next(iter(large.values())).device}\n"
        f"Geometric mean {means['Geometric mean']}, median {means['Median']}"
    )
    algorithms = {figure.name: figure.speedup for figure in against("algorithms", "CUB")}
    return {
        FOLDER / "corpus.svg": chart(title, {n: f.speedup for n, f in large.items()}, "nvcc -O3"),
        FOLDER / "algorithms.svg": chart("Algorithms on 2^28 items", algorithms, "CUB"),
    }


def fill_block(block: re.Match[str]) -> str:
    text = SUMMARIES[block[2]]() if block[2] in SUMMARIES else plain_table(block[2].split())
    return f"{block[1]}\n{text}\n\n{block[3]}"


def wording(path: Path, text: str) -> str:
    """Of a chart only the labels, since its coordinates vary with the version of Matplotlib."""
    return " ".join(re.findall(r">([^<]*)</text>", text)) if path.suffix == ".svg" else text


def main() -> None:
    files = charts()
    for page in (ROOT / "README.md", ROOT / "docs/performance.md"):
        files[page] = BLOCK.sub(fill_block, page.read_text(encoding="utf-8"))
    for path, text in files.items():
        if sys.argv[1:] != ["--check"]:
            path.write_text(text, encoding="utf-8")
        elif wording(path, path.read_text(encoding="utf-8")) != wording(path, text):
            sys.exit(f"{path.relative_to(ROOT)} is out of date: run scripts/docs --figures")


if __name__ == "__main__":
    main()
