import array

import numpy as np
import pytest

import koine


def floats(*values):
    return np.array(values, np.float32)


def refusal(kind, *words):
    return pytest.raises(kind, match=".*".join(words), check=lambda e: isinstance(e, koine.Error))


def test_the_first_program(device, program):
    x = koine.asarray(np.ones(1000, np.float32), device=device)
    y = np.ones(1000, np.float32)
    program.saxpy(1000, 2.0, x, y)
    assert (y == 3).all() and (x.numpy() == 1).all()


@pytest.mark.parametrize("a", [2, 2.0, np.float32(2), np.float64(2), np.int8(2), np.array(2.0)])
def test_any_number_suits_a_float(program, a):
    y = floats(1)
    program.saxpy(np.int64(1), a, floats(3), y)
    assert y == 7


def test_arguments_by_name(program):
    y = floats(1)
    program.saxpy(1, 2, y=y, x=floats(3))
    assert y == 7
    with refusal(TypeError, "'x' is missing"):
        program.saxpy(1, 2, y=y, z=y)
    with refusal(TypeError, "2 argument", "float a"):
        program.saxpy(1, y, y)


def test_values_and_vectors(program):
    out = np.zeros(5)
    program.store_values(1, True, 2**64 - 1, 0.1, (1, 2, -3), 1 + 2.5j, out)
    assert out.tolist() == [1, 1, float(np.float16(0.1)), -3, 2.5]


@pytest.mark.parametrize(
    ("name", "value", "kind"),
    [
        ("small", 256, ValueError),
        ("small", np.int64(-1), ValueError),
        ("small", 1.0, TypeError),
        ("small", "1", TypeError),
        ("small", None, TypeError),
        ("large", 2**64, ValueError),
        ("large", -1, ValueError),
        ("tiny", 2049, ValueError),
        ("tiny", 10**400, ValueError),
        ("triple", (1, 2), ValueError),
        ("triple", (1, 2, 2**31), ValueError),
        ("triple", (1, 2, 0.5), TypeError),
        ("triple", 1, TypeError),
        ("out", [0.0] * 5, TypeError),
        ("out", 1.0, TypeError),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_value_names_its_parameter(program, name, value, kind):
    right = dict(small=0, large=0, tiny=0, triple=(0, 0, 0), pair=(0, 0), out=np.zeros(5))
    with refusal(kind, f"'{name}'"):
        program.store_values(1, **{**right, name: value})


@pytest.mark.parametrize("dtype", ["f8", "i4", ">f4", "O", "M8[s]", "U1", [("a", "f4")]])
def test_a_wrong_dtype_is_refused(program, dtype):
    program.saxpy(1, 1, floats(0), floats(0))
    with refusal(TypeError, "'x'"):
        program.saxpy(1, 1, np.zeros(1, dtype), floats(0))


def test_layouts_that_do_not_suit(program):
    x = np.ones((4, 4), np.float32)
    for strided in (x[:, 0], x.T, x[::-1], np.broadcast_to(x[0], (4, 4))):
        with refusal(ValueError, "'x'", "ascontiguousarray"):
            program.saxpy(4, 1, strided, floats(0, 0, 0, 0))
    y = x.copy()
    x.flags.writeable = False
    with refusal(ValueError, "'y'", "read-only"):
        program.saxpy(4, 1, y, x)
    program.saxpy(4, 1, x, y)
    assert (y[0] == 2).all()


def test_the_buffer_protocol(program):
    y = array.array("f", [1, 2])
    program.saxpy(2, 10, memoryview(floats(1, 2).tobytes()).cast("f"), y)
    assert list(y) == [11, 22]
    with refusal(TypeError, "uint8"):
        program.saxpy(1, 1, b"abcd", y)


@pytest.mark.parametrize("start", range(3))
def test_vectors_at_any_alignment(program, start):
    x = np.arange(20, dtype=np.float32)
    expected = x.copy()
    expected[start : start + 8] = expected[start : start + 8][::-1]
    program.reverse_lanes(1, x[start : start + 16])
    assert (x == expected).all()
    with refusal(ValueError, "whole number of float8"):
        program.reverse_lanes(1, x)


def test_complex_numbers_are_pairs(program):
    z = np.array([1 + 2j], np.complex64)
    program.conjugate(1, z)
    assert z == 1 - 2j
    with refusal(TypeError, "complex128"):
        program.conjugate(1, z.astype(np.complex128))


def test_overlapping_arrays_overlap_in_the_kernel(program):
    x = np.zeros(3, np.int32)
    program.write_then_read(1, x[:2], x[1:])
    assert x.tolist() == [0, 7, 7]


def body_dtype(**changes):
    fields = {
        "tag": ("i1", 0),
        "position": (("f4", 3), 16),
        "range": ([("low", "i2"), ("high", "i2")], 32),
        "counts": (("i4", 2), 36),
    }
    fields = {name: field for name, field in {**fields, **changes}.items() if field}
    formats, offsets = zip(*fields.values(), strict=True)
    return np.dtype({"names": [*fields], "formats": formats, "offsets": offsets, "itemsize": 48})


def test_structs_in_memory_and_by_value(program):
    signature = program.add_body.signature
    assert signature["bodies"].dtype == body_dtype(position=(("f4", 4), 16))
    assert [parameter.is_written for parameter in signature] == [False, True]
    for dtype in (signature["bodies"].dtype, body_dtype(), body_dtype(padding=("i4", 44))):
        bodies = np.zeros(2, dtype)
        program.add_body(1, (0, (1, 2, 3), (4, 5), (6, 7)), bodies)
        program.add_body(2, bodies[0], bodies)
        assert bodies["position"][:, 2].tolist() == [6, 3]
        assert bodies["range"]["high"].tolist() == [10, 5]
        assert bodies["counts"][:, 1].tolist() == [14, 7]


@pytest.mark.parametrize(
    ("dtype", "words"),
    [
        (body_dtype(counts=(("f4", 2), 36)), "'counts' is int"),
        (body_dtype(counts=("i4", 36)), "'counts' is int"),
        (body_dtype(counts=None), "nothing for member 'counts'"),
        (body_dtype(position=(("f4", 3), 4)), "'position' is at byte 16"),
        (body_dtype(range=([("high", "i2"), ("low", "i2")], 32)), "'range.low' is at byte 0"),
        (body_dtype(range=([("low", "i2"), ("high", "u2")], 32)), "'range.high' is short"),
        (np.dtype("i1, 3f4, 2i2, 2i4"), "48 bytes"),
        (np.dtype("f4"), "no fields"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_structs_are_checked_member_by_member(program, dtype, words):
    with refusal(TypeError, "'bodies'", words, "signature"):
        program.add_body(1, np.zeros(1, body_dtype())[0], np.zeros(48, dtype))


def test_ranges_local_memory_and_null(program):
    x = np.arange(6, dtype=np.int32)
    program.reverse_groups(4, x, koine.Local(2), local=2, offset=2)
    assert x.tolist() == [0, 1, 3, 2, 5, 4]
    program.number_grid((3, 2), x, None)
    assert x.tolist() == [1, 2, 3, 11, 12, 13]
    program.number_grid(0, x[:0], None)
    with refusal(TypeError, "'room'", "koine.Local"):
        program.reverse_groups(4, x, 2)


@pytest.mark.parametrize(
    ("size", "kind"), [(-1, ValueError), ((), ValueError), ((1,) * 4, ValueError), (1.0, TypeError)]
)
def test_a_wrong_range(program, size, kind):
    with refusal(kind, "global size"):
        program.saxpy(size, 1, floats(0), floats(0))


def test_an_array_of_another_device(device, program):
    others = [other for other in koine.devices(device.backend) if other != device]
    if not others:
        pytest.skip("it needs two devices")
    x = koine.asarray(floats(3), device=others[0])
    with refusal(ValueError, "'x'", "koine.asarray"):
        program.saxpy(1, 1, x, floats(0))
    with refusal(ValueError, "another device"):
        program.saxpy(1, 1, floats(0), floats(0), queue=koine.Queue(others[0]))
    assert koine.asarray(x, device=device).numpy() == 3


def test_a_cpu_uses_numpys_memory(cpu, program):
    x, address = np.zeros(9, np.float32)[1:], np.zeros(1, np.uint64)
    program.address_of(1, x, address)
    assert address == x.ctypes.data
