"""MkDocs hooks for the pages that docs/ does not hold.

They are the README, the API reference, and the files of the repository that pages link to.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
LINK = re.compile(r"(?<=\]\()(?![a-z]+:)([^)#\s]+)")
LANGUAGES = {".cl": "c", ".h": "c", ".clcpp": "cpp", ".hpp": "cpp", ".f90": "fortran"}


def page_of(path: Path) -> Path:
    """Where a file or folder of the repository is shown, relative to the site."""
    if path == ROOT / "README.md":
        return Path("index.md")
    if path.is_relative_to(ROOT / "docs") and path.is_file():
        return path.relative_to(ROOT / "docs")
    return Path("source", f"{path.relative_to(ROOT)}.md")


def markdown_of(path: Path) -> str:
    title = f"# `{path.relative_to(ROOT)}`\n\n"
    if path.is_dir():
        names = sorted(entry.name for entry in path.iterdir())
        return title + "".join(f"- [{name}]({path.name}/{name})\n" for name in names)
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return text
    return f"{title}````{LANGUAGES.get(path.suffix, path.suffix[1:])}\n{text}````\n"


def linked_pages(start: list[Path]) -> dict[Path, str]:
    """These files and all that they lead to, with their links made the site's."""
    pages: dict[Path, str] = {}
    waiting = list(start)

    def relink(path: Path, link: str) -> str:
        target = (path.parent / link).resolve()
        if not target.exists():
            return link  # MkDocs reports it.
        if page_of(target).suffix == ".md":
            waiting.append(target)
        return os.path.relpath(page_of(target), page_of(path).parent)

    while waiting:
        path = waiting.pop()
        if page_of(path) not in pages:
            parts = [markdown_of(path)]
            if path.is_dir() or path.suffix == ".md":
                parts = LINK.split(parts[0])
                parts[1::2] = [relink(path, link) for link in parts[1::2]]
            pages[page_of(path)] = "".join(parts)
    return pages


def header_reference() -> Iterator[tuple[Path, bytes]]:
    with tempfile.TemporaryDirectory() as folder:
        settings = f'@INCLUDE = scripts/manual/Doxyfile\nHTML_OUTPUT = "{folder}"\n'
        subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=ROOT, check=True)
        for file in Path(folder).rglob("*.*"):
            yield "headers" / file.relative_to(folder), file.read_bytes()


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pages: dict[Path, str | bytes] = {
        **linked_pages([ROOT / "README.md", *ROOT.glob("docs/*.md")]),
        **dict(header_reference()),
        Path("python-reference.md"): "# The `koine` package\n\n::: koine\n",
    }
    for path, content in pages.items():
        if on_disk := files.get_file_from_path(str(path)):
            files.remove(on_disk)
        files.append(File.generated(config, str(path), content=content))
    return files
