"""What a program is built from."""

import inspect
import linecache
import math
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, TypeAlias, TypedDict

from . import _core
from ._errors import ArgumentTypeError, ArgumentValueError, BuildError

Path: TypeAlias = str | os.PathLike[str]
Macro: TypeAlias = bool | int | float | str

_TEXT_NAME = "<source>"


class Options(TypedDict, total=False):
    """The keywords of everything that builds."""

    options: str | Iterable[str]
    """As `clBuildProgram` takes them, or a list with one option in each item."""
    defines: Mapping[str, Macro]
    """Macros. A float becomes a literal of type `float`; write any other as a string."""
    include: Iterable[Path]
    """Folders for `#include`."""
    headers: Mapping[str, str]
    """The texts that `#include` finds by these names, before any file."""
    check: Literal["bounds"] | None
    """With "bounds", an access outside an array is a `CheckError` at its line."""


def literal_of(value: Macro, suffix: str = "f") -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if not isinstance(value, numbers.Real):
        raise ArgumentTypeError(f"a macro's value is a number or a string, not {value!r}")
    number = float(value)
    if math.isfinite(number):
        return f"({number!r}{suffix})"
    return "NAN" if math.isnan(number) else "INFINITY" if number > 0 else "(-INFINITY)"


def options_of(given: Options) -> _core.Options:
    if unknown := given.keys() - Options.__optional_keys__:
        known = ", ".join(sorted(Options.__optional_keys__))
        raise ArgumentTypeError(f"a build has no keyword '{min(unknown)}'; there are: {known}")
    flags = given.get("options", "")
    options = _core.Options(flags if isinstance(flags, str) else "")
    words = [] if isinstance(flags, str) else list(flags)
    words += [f"-D{name}={literal_of(value)}" for name, value in given.get("defines", {}).items()]
    folders = given.get("include", ())
    for folder in [folders] if isinstance(folders, str | os.PathLike) else folders:
        words.append(f"-I{os.fspath(folder)}")
    if check := given.get("check"):
        words.append(f"-koine-check={check}")
    for word in words:
        options.add(os.fsencode(word))
    for name, text in given.get("headers", {}).items():
        options.header(name, text)
    return options


def source_of(source: str | os.PathLike[str]) -> _core.Source:
    """A string is the text itself."""
    if isinstance(source, os.PathLike):
        return _core.Source.from_file(os.fsencode(source))
    if not isinstance(source, str):
        raise ArgumentTypeError(f"a source is a string or a path, not a {type(source).__name__}")
    if re.fullmatch(r"[^\n;{}]*\.(cl|clcpp|kbin)", source):
        raise ArgumentValueError(
            f"'{source}' is a file's name, not a source; use from_file, or pass a pathlib.Path"
        )
    return _core.Source(_TEXT_NAME.encode(), source.encode(errors="replace"))


def _find_literal(text: str) -> tuple[str, int] | None:
    """The file of a caller that has the text written out, and the lines before it there."""
    frame = inspect.currentframe()
    while frame is not None:
        name = frame.f_code.co_filename
        whole = "".join(linecache.getlines(name, frame.f_globals))
        if text.strip() and (position := whole.find(text)) >= 0:
            return name, whole.count("\n", 0, position)
        frame = frame.f_back
    return None


@contextmanager
def locating_errors(source: object) -> Iterator[None]:
    """Gives a build error in a string the file and lines of the Python that has that string."""
    try:
        yield
    except BuildError as error:
        if isinstance(source, str) and (found := _find_literal(source)):
            name, before = found
            place = re.compile(rf"^{re.escape(_TEXT_NAME)}:(\d+)", re.MULTILINE)
            error.args = (place.sub(lambda line: f"{name}:{int(line[1]) + before}", str(error)),)
        raise
