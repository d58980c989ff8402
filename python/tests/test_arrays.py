import pickle

import numpy as np
import pytest

import koine


def test_making_arrays(device):
    assert koine.zeros((2, 3), np.int16, device=device).numpy().tolist() == [[0] * 3] * 2
    assert koine.full(2, 1.5, device=device).numpy().tolist() == [1.5, 1.5]
    assert koine.empty(5, (np.float32, 4), device=device).shape == (5, 4)
    assert koine.asarray([1, 2], np.uint8, device=device).dtype == np.uint8
    assert koine.asarray(np.float32(3), device=device).numpy() == np.array(3)
    assert koine.zeros((0, 2), device=device).numpy().shape == (0, 2)
    grid = np.arange(6).reshape(2, 3)
    assert (np.asarray(koine.asarray(grid.T, device=device)) == grid.T).all()
    with pytest.raises(ValueError):
        koine.empty(-1, device=device)
    with pytest.raises(TypeError):
        koine.asarray([object()], device=device)
    with pytest.raises(MemoryError):
        koine.empty(2**50, device=device)


def test_the_hosts_values_are_copied(device):
    values = np.ones(2, np.float32)
    array = koine.asarray(values, device=device)
    values[:] = 2
    assert array.numpy().tolist() == [1, 1]


def test_views_share_memory(device):
    array = koine.asarray(np.arange(6, dtype=np.int32), device=device)
    rows, before = array.reshape(-1, 2), array.copy()
    rows[0].fill(9)
    rows[2:].write(np.array([[7, 8]], np.int32))
    array[2:3].write(before[5:])
    assert array.numpy().tolist() == [9, 9, 5, 3, 7, 8]
    assert rows.view(np.uint8).shape == (3, 8)
    assert [row.numpy().tolist() for row in rows] == [[9, 9], [5, 3], [7, 8]]
    assert pickle.loads(pickle.dumps(rows)).numpy().tolist() == rows.numpy().tolist()
    with pytest.raises(ValueError, match="step"):
        array[::2]
    with pytest.raises(TypeError, match="float64"):
        array.write(np.zeros(6))


def test_numpy_shares_a_cpus_array(cpu, program, slow_rounds):
    array = koine.zeros((2, 4), device=cpu)
    program.slow_add(1, slow_rounds, array[1])
    shared = np.from_dlpack(array[1])
    assert shared.dtype == np.float32 and shared.tolist() == [1] * 4
    program.slow_add(1, slow_rounds, array[1])
    del array
    assert shared.tolist() == [2] * 4


def test_any_array_goes_to_numpy_as_a_copy(device):
    if np.lib.NumpyVersion(np.__version__) < "2.1.0":
        pytest.skip("it needs NumPy 2.1")
    array = koine.full((2, 2), 3, np.int8, device=device)
    assert np.from_dlpack(array, device="cpu", copy=True).tolist() == [[3, 3]] * 2


def test_uses_of_an_array_are_ordered_across_queues(device, program, slow_rounds):
    first, second = koine.Queue(device), koine.Queue(device)
    x, y = koine.zeros(4, device=device), koine.zeros(4, device=device)
    program.slow_add(1, slow_rounds, x, queue=first)
    program.saxpy(4, 5, x, y, queue=second)
    x.fill(100)
    assert x.numpy().tolist() == [100] * 4
    assert y.numpy().tolist() == [5] * 4


def test_events(device, program, slow_rounds):
    queue, x = koine.Queue(device), koine.zeros(4, device=device)
    start = queue.record()
    program.slow_add(1, slow_rounds, x, queue=queue)
    end = queue.record()
    device.queue.wait_for(end)
    device.queue.wait()
    assert end.is_complete() and end.since(start) > 0
    with pytest.raises(ValueError, match="timing"):
        queue.record(timing=False).since(start)


def test_devices(device):
    assert device in koine.devices() and device == koine.Device(device.backend, device.info.index)
    assert pickle.loads(pickle.dumps(device)) == device
    with pytest.raises(koine.Error, match="no such name") as failure:
        koine.Device(device.backend, "no such name")
    assert pickle.loads(pickle.dumps(failure.value)).code == "no_device"
