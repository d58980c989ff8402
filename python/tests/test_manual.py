"""The manual's Python blocks, each page's in order."""

import pathlib
import re
import subprocess
import sys

import pytest

ROOT = pathlib.Path(__file__).parents[2]
PAGES = [
    str(page.relative_to(ROOT))
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```python\n" in page.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("page", PAGES)
def test_the_page_runs(device, tmp_path, page):
    if "emulated" in device.name:
        pytest.skip("the manual is run on real drivers")
    text = (ROOT / page).read_text(encoding="utf-8")
    for source, name in re.findall(r"```c\n(// (\w+\.cl)\n.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(source)
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    (tmp_path / "page.py").write_text("\n".join(blocks))
    subprocess.run([sys.executable, "page.py"], cwd=tmp_path, check=True)
