"""The exceptions."""

from typing import TypeVar

T = TypeVar("T")


class Error(Exception):
    """Every failure of Koine's. The message says what was being done, why it failed, and the cure.

    `code` names the kind, as `koine::Error::Code` does in C++: "no_device", for example.
    """

    code = "invalid_argument"


class ArgumentError(Error):
    """A mistake in an argument. It is always one of the next two."""


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument has the wrong type or dtype, or there are too many or too few."""


class ArgumentValueError(ArgumentError, ValueError):
    """An argument has the right type, but a value, a layout or a device that does not suit."""


class MissingKernelError(ArgumentValueError, AttributeError):
    """It is an `AttributeError` so that `hasattr` works on a program."""


class BuildError(Error):
    """A source does not build. The message is the compiler's diagnostics."""

    code = "invalid_source"


class CheckError(Error):
    """A kernel's `assert` or a bounds check has failed. The device is unharmed."""

    code = "failed_check"


class OutOfMemoryError(Error, MemoryError):
    """The device has no room for an array or an image."""

    code = "out_of_memory"


# In the order of koine::Error::Code.
_CLASSES: dict[str, type[Error]] = {
    "invalid_argument": ArgumentValueError,
    "out_of_range": ArgumentValueError,
    "limit_exceeded": ArgumentValueError,
    "out_of_memory": OutOfMemoryError,
    "no_device": Error,
    "unsupported": Error,
    "invalid_source": BuildError,
    "invalid_options": ArgumentValueError,
    "invalid_binary": Error,
    "no_compiler": Error,
    "file": Error,
    "kernel_fault": Error,
    "failed_check": CheckError,
    "driver": Error,
    "internal": Error,
}


def error_from(number: int, is_of_type: bool, message: str) -> Error:
    """The exception for one of the library's."""
    code = list(_CLASSES)[number]
    error = (ArgumentTypeError if is_of_type else _CLASSES[code])(message)
    error.code = code
    return error


def expect(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        raise ArgumentTypeError(f"{name} must be a {kind.__name__}, not a {type(value).__name__}")
    return value
