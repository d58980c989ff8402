import inspect
import json
import pickle
import time

import numpy as np
import pytest

import koine

STORE = "kernel void store(global float* out) { out[get_global_id(0)] = VALUE; }"


def stored_by(kernel):
    out = np.zeros(1, np.float32)
    kernel(1, out)
    return out[0]


def test_a_build_error_shows_the_pythons_line(device):
    line = inspect.currentframe().f_lineno
    source = """
        kernel void k(global int* x) {
          x[0] = undeclared;
        }"""
    with pytest.raises(koine.BuildError, match=rf"test_programs.py:{line + 3}:.*\n.*x\[0\] = und"):
        koine.Program(device, source)


def test_files_and_options(device, tmp_path):
    folder = tmp_path / "my héaders"
    folder.mkdir()
    (folder / "a.h").write_text("#define A 1")
    path = tmp_path / "store é.cl"
    text = f'\ufeff#include <a.h>\r\n#include "b.h"\r\n#define VALUE A + B + C + D\r\n{STORE}'
    path.write_text(text, encoding="utf-8")
    options = dict(include=[folder], headers={"b.h": "#define B 2"}, defines={"C": 0.5})
    assert stored_by(koine.Program.from_file(device, path, options="-DD=4", **options).store) == 7.5
    with pytest.raises(koine.BuildError, match="store é.cl:1:"):
        koine.Program.from_file(device, str(path))
    with pytest.raises(koine.Error, match="absent.cl"):
        koine.Program.from_file(device, "absent.cl")
    with pytest.raises(ValueError, match="from_file"):
        koine.Program(device, "saxpy.cl")
    with pytest.raises(ValueError, match="-nonsense"):
        koine.Program(device, STORE, options="-nonsense")
    with pytest.raises(TypeError, match="'define'"):
        koine.Program(device, STORE, define={})


def test_kernels_are_attributes(device, program):
    assert program.saxpy is program["saxpy"] is program.kernel("saxpy")
    assert "saxpy" in dir(program) and not hasattr(program, "absent")
    assert program.saxpy.signature.dtypes == (np.float32,) * 3
    with pytest.raises(koine.Error, match="'sxpy'.*saxpy"):
        program.sxpy(1)
    clash = koine.Program(device, STORE.replace("store", "binary"), defines={"VALUE": 2})
    assert stored_by(clash.binary) == 2


def test_templates_follow_the_arrays(device):
    line = inspect.currentframe().f_lineno
    source = """
        template <class T> kernel void axpy(T a, global const T* x, global T* y) { *y += a * *x; }
        template <int N, class T> kernel void rest(global T* y) { *y %= N; }"""
    program = koine.Program(device, source, options="-cl-std=CLC++2021")
    for dtype in (np.float64, np.int16):
        y = np.ones(1, dtype)
        program.axpy(1, 3, y=y, x=koine.full(1, 2, dtype, device=device))
        assert y == 7
    program.rest[4, np.int16](1, y)
    assert y == 3
    assert program.axpy[np.float64] is program.axpy["double"] is program["axpy<double>"]
    with pytest.raises(TypeError, match="'y'.*int16, not float64"):
        program.axpy(1, 3, np.ones(1), y)
    with pytest.raises(TypeError, match="template parameter 'N'"):
        program.rest(1, y)
    with pytest.raises(
        koine.BuildError, match=rf"(?s)test_programs.py:{line + 3}:.*rest<4, float>"
    ):
        program.rest[4, np.float32]


def test_precompiled_kernels(device, tmp_path):
    binary = koine.Binary.compile(STORE, device.info.target, defines={"VALUE": 3})
    assert device.info.target in binary.targets
    pickle.loads(pickle.dumps(binary)).save(tmp_path / "store.kbin")
    assert stored_by(koine.Program.from_file(device, tmp_path / "store.kbin").store) == 3
    with pytest.raises(koine.Error) as failure:
        koine.Binary.from_bytes(bytes(binary)[:-1])
    assert failure.value.code == "invalid_binary"


def test_bounds_checks(device):
    store = koine.Program(device, STORE, defines={"VALUE": 1}, check="bounds").store
    out = koine.zeros(4, device=device)
    store(5, out)
    with pytest.raises(koine.CheckError, match=":1:.*out"):
        out.numpy()
    with pytest.raises(koine.CheckError):
        store(3, np.zeros(8, np.float32)[2:4])
    assert out.numpy().tolist() == [1] * 4


def test_printf_reaches_sys_stdout(device, program, capsys):
    program.say(1, 1, None)
    device.wait()
    assert capsys.readouterr().out == "n = 1, café\n"
    program.say(1, 2, None)
    deadline = time.monotonic() + 60
    while not (printed := capsys.readouterr().out) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert printed == "n = 2, café\n"


def test_a_trace_has_only_its_block(device, program, tmp_path):
    y = koine.zeros(4, device=device)
    program.slow_add(1, 1, y)
    with koine.Trace(tmp_path / "trace.json") as trace:
        for _ in range(2):
            program.saxpy(4, 1, y, y)
        with pytest.raises(ValueError, match="under way"), koine.Trace():
            pass
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events if event.get("cat") == "kernel"] == ["saxpy"] * 2
    assert "saxpy" in trace.profile


def test_graphs(device, program):
    x, y = koine.full(2, 1, device=device), koine.zeros(2, device=device)
    on_host = np.zeros(2, np.float32)

    def work():
        program.saxpy(2, 1, x, y)
        program.saxpy(2, 1, y, on_host)

    graph = koine.Queue(device).capture(work)
    assert y.numpy().tolist() == [0, 0]
    graph.run()
    graph.set(program.saxpy, "a", 10, launch=0)
    graph.set(program.saxpy, "x", koine.full(2, 2, device=device), launch=0)
    on_host += 100
    graph.run()
    assert y.numpy().tolist() == [21, 21] and on_host.tolist() == [122, 122]
    with pytest.raises(TypeError, match="'x'.*int32"):
        graph.set(program.saxpy, "x", koine.zeros(2, np.int32, device=device))
    with pytest.raises(koine.Error, match="capture"):
        device.queue.capture(y.numpy)
    with pytest.raises(ZeroDivisionError):
        device.queue.capture(lambda: 1 / 0)


def test_images(device, program):
    pixels = np.arange(24, dtype=np.uint8).reshape(2, 3, 4) * 10
    source = koine.Image.from_array(device, pixels, exact=True)
    target = koine.Image(device, (2, 3), "rgba_float32")
    program.sample((3, 2), source, koine.Sampler(filter="linear"), target)
    expected = (pixels / 255 + pixels[:, [1, 2, 2]] / 255) / 2
    np.testing.assert_allclose(target.numpy(), expected, atol=1e-6)
    copy = koine.empty(source.shape, source.dtype, device=device)
    source.read(copy)
    assert (copy.numpy() == pixels).all()
    with pytest.raises(TypeError, match="'source'.*koine.Image"):
        program.sample((3, 2), pixels, koine.Sampler(), target)
    with pytest.raises(ValueError, match="channels"):
        koine.Image.from_array(device, pixels[..., :3])


def test_algorithms(device):
    values = np.random.default_rng(1).integers(-1000, 1000, 3000, np.int32)
    array = koine.asarray(values, device=device)
    assert (
        koine.reduce(array, input="x * x", dtype=np.int64) == (values.astype(np.int64) ** 2).sum()
    )
    assert koine.reduce(values[values < 0], "max", device=device) == values[values < 0].max()
    assert (koine.inclusive_scan(values, device=device) == values.cumsum()).all()
    assert (koine.exclusive_scan(array).numpy() == values.cumsum() - values).all()
    order = np.arange(3000, dtype=np.int32)
    koine.sort(array, order)
    assert (order == values.argsort(stable=True)).all() and (array.numpy() == values[order]).all()
    with pytest.raises(ValueError, match="'keys'.*contiguous"):
        koine.sort(values[::2], device=device)


def test_algorithms_with_more_inputs(device):
    u, v = np.arange(6, dtype=np.float32), koine.full(6, 2, device=device)
    assert koine.reduce(u, input="x * y + c", inputs={"y": v, "c": 0.5}, device=device) == 33
    kept = koine.copy_if(koine.asarray(u, device=device), "x > t[0]", tables={"t": v})
    assert kept.numpy().tolist() == [3, 4, 5]
    offsets = np.array([0, 2, 2, 6], np.int32)
    assert koine.reduce_segments(u, offsets, device=device).tolist() == [1, 0, 14]
    keys = np.array([0x1FF, 0x200, 0x001], np.int32)
    koine.sort(keys, bits=range(8), device=device)
    assert keys.tolist() == [0x200, 0x001, 0x1FF]


def test_tuning(device, tmp_path, monkeypatch):
    monkeypatch.setenv("KOINE_TUNING_DIR", str(tmp_path))
    source = "kernel void add(global int* x) { x[get_global_id(0)] += STEP < 3 ? 1 : 2; }"
    tuner, trials, x = koine.Tuner(device, source, "add"), [], np.zeros(64, np.int32)
    assert tuner.remembered() is None
    best = tuner.tune(64, x, macros={"STEP": [1, 3]}, local_sizes=[32], progress=trials.append)
    assert [trial.outcome for trial in trials] == ["timed", "wrong"] and not x.any()
    assert (best.macros, best.local) == ({"STEP": 1}, (32,))
    tuner.build(tuner.remembered())(64, x, local=best.local)
    assert (x == 1).all()
