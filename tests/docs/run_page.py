"""run_page.py PAGE.md BUILD_FOLDER: does what a page of the manual shows, in an empty folder.

docs/testing.md, under "The manual's examples", says what each kind of block means.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^(?:<!-- test: ([^\n]*) -->\n)?```(\S*)\n(.*?)^```$", re.M | re.S)
FILE_NAME = re.compile(r"(?://|#) ([\w/-]+\.\w+)\n")
TARGETS = {"cuda": "cuda:sm_90", "hip": "hip:gfx90a"}
# python/tests/test_manual.py runs the blocks of Python.
NOT_RUN_HERE = {"text", "python"}
SKIPPED = 77  # As CTest is told.


@dataclass
class Step:
    command: str
    output: str | None = None  # `...` stands for any text. None: it is not compared.
    status: int = 0


def steps_of(language: str, text: str) -> list[Step]:
    if language == "sh":
        return [Step(line) for line in re.findall(r"^(?:.*\\\n)*.+", text, re.M)]
    before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", text, flags=re.M)
    if before:
        sys.exit(f"a console block must begin with a command:\n{text}")
    steps: list[Step] = []
    for command, output in zip(parts[::2], parts[1::2], strict=True):
        if command == "echo $?":
            steps[-1].status = int(output)
        else:
            steps.append(Step(command, output))
    return steps


def is_available(need: str) -> bool:
    if need not in TARGETS:
        return shutil.which(need) is not None
    probe = ["koine", "check", "examples/square.cl", "--target", TARGETS[need]]
    return subprocess.run(probe, capture_output=True).returncode == 0


def compile_and_run(file: Path) -> Step:
    warnings = "-Wall -Wextra -Werror -Wno-unused"
    flags = "$(pkg-config --cflags --libs koine)"
    return Step(f"c++ -std=c++20 {warnings} {file} -o program {flags} && ./program")


def read_page(page: str) -> list[Step]:
    """Writes the page's files into the current folder, and gives its steps."""
    steps: list[Step] = []
    programs: list[Path] = []
    body = ""
    for directive, language, text in BLOCK.findall(page):
        verb, *needs = directive.replace(",", " ").split() or ["run"]
        if verb not in {"run", "needs", "emulate", "skip", "by"}:
            sys.exit(f"'{directive}' is no directive")
        if verb in {"skip", "by"} or not all(map(is_available, needs)):
            print(f"Not run here ({directive}): {text.splitlines()[0]}")
        elif named := FILE_NAME.match(text):
            file = Path(named[1])
            file.parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8")
            programs += [file] if file.suffix == ".cpp" else []
        elif language == "cpp":
            body += text
        elif language in {"sh", "console"}:
            for step in steps_of(language, text):
                if verb == "emulate":
                    step.command = f"with-emulated-gpus bash -c {shlex.quote(step.command)}"
                steps.append(step)
        elif language not in NOT_RUN_HERE:
            sys.exit(f"nothing would run this block:\n{text}")

    # A program that the page itself builds is named outside its own first line.
    steps += [compile_and_run(file) for file in programs if page.count(file.name) == 1]
    if body:
        include = re.compile(r"^#include .*\n", re.M)
        Path("body.cpp").write_text(
            f"#include <cassert>\n#include <koine/koine.hpp>\n{''.join(include.findall(body))}"
            f"int main(int argc, char** argv) {{\n{include.sub('', body)}}}\n",
            encoding="utf-8",
        )
        steps.append(compile_and_run(Path("body.cpp")))
    return steps


def run(steps: list[Step]) -> int:
    """Runs them in one shell, so that `export` and `cd` last. Gives how many failed."""
    logs = Path(".logs").absolute()
    logs.mkdir()
    script = "set -o pipefail\n"
    for number, step in enumerate(steps):
        log = shlex.quote(str(logs / str(number)))
        script += f"{{ {step.command}\n}} >{log} 2>&1\necho $? >{log}.status\n"
    subprocess.run(["bash", "-c", script], stdin=subprocess.DEVNULL, check=True)

    failures = 0
    for number, step in enumerate(steps):
        output = (logs / str(number)).read_text(encoding="utf-8", errors="replace")
        status = int((logs / f"{number}.status").read_text())
        shown = "..." if step.output is None else step.output.rstrip()
        pattern = ".*".join(map(re.escape, shown.split("...")))
        if status != step.status or not re.fullmatch(pattern, output.rstrip(), re.S):
            print(f"$ {step.command}\n{output}-- with status {status}, but the page shows")
            print(f"{shown}\n-- with status {step.status}\n")
            failures += 1
    return failures


def main() -> int:
    page, build = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        Path("build").symlink_to(build)
        for folder in ("core", "editors", "examples"):
            Path(folder).symlink_to(ROOT / folder)
        for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME", "KOINE_TUNING_DIR"):
            os.environ.pop(name, None)
        os.environ.update(
            HOME=work,
            PATH=f"{build}/bin:{os.environ['PATH']}",
            LD_LIBRARY_PATH=f"{build}/lib",
            PKG_CONFIG_PATH=f"{build}/tests/docs",
            POCL_CACHE_DIR=f"{build}/tests/docs/pocl",
            KOINE_BACKEND="opencl",
            OMPI_ALLOW_RUN_AS_ROOT="1",
            OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
            OMPI_MCA_rmaps_base_oversubscribe="1",
        )
        steps = read_page(page.read_text(encoding="utf-8"))
        if not steps:
            return SKIPPED
        failures = run(steps)
    print(f"{len(steps) - failures} of {len(steps)} commands did as the page shows")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
