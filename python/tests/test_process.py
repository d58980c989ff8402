"""Threads, signals, other processes and the interpreter's exit."""

import pathlib
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import koine

PRELUDE = f"""
import os, sys, threading, time
import numpy as np
import koine

def load():
    return koine.Program.from_file(koine.Device(), {str(pathlib.Path(__file__).with_name("kernels.cl"))!r})
"""


def run_script(folder, text):
    script = folder / "script.py"
    script.write_text(PRELUDE + textwrap.dedent(text))
    return subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=200)


def output_of(folder, text):
    result = run_script(folder, text)
    assert result.returncode == 0, result.stderr
    assert "koine" not in result.stderr
    return result.stdout


def test_importing_opens_no_driver(tmp_path):
    libraries = output_of(tmp_path, "print(open('/proc/self/maps').read())")
    assert "libkoine" in libraries
    assert not any(name in libraries for name in ("libcuda", "libOpenCL", "libamdhip", "libnvrtc"))


def test_threads_share_a_program_and_an_array(device, program):
    ones = koine.full(64, 1, device=device)

    def work(number):
        queue = koine.Queue(device) if number % 2 else None
        own, on_host = koine.zeros(64, device=device), np.zeros(64, np.float32)
        for _ in range(30):
            program.saxpy(64, number, ones, own, queue=queue)
            program.saxpy(64, 1, own, on_host, queue=queue)
        return set(on_host.tolist())

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == [{465 * number} for number in range(6)]


def test_a_wait_releases_the_gil_and_ctrl_c_ends_it(device, tmp_path):
    if "emulated" in device.name:
        pytest.skip("an emulated GPU runs its kernels inside the call that asks after them")
    result = run_script(
        tmp_path,
        """
        program = load()
        y = np.zeros(4, np.float32)
        program.slow_add(1, 1, y)
        on_device = koine.asarray(y, device=program.device)
        for _ in range(200):
            program.slow_add(1, 2**31 - 1, on_device)
        for wait in (on_device.numpy, program.device.queue.record().wait, program.device.wait):
            threading.Timer(0.1, os.kill, (os.getpid(), 2)).start()
            try:
                wait()
            except KeyboardInterrupt:
                print("interrupted", flush=True)
        threading.Timer(0.1, os.kill, (os.getpid(), 2)).start()
        program.slow_add(1, 1, y)
        """,
    )
    assert result.stdout == "interrupted\n" * 3
    assert result.returncode == -signal.SIGINT


def test_exit_finishes_the_work_in_flight(tmp_path, slow_rounds):
    printed = output_of(
        tmp_path,
        f"""
        program = load()
        y, queue = koine.zeros(4, device=program.device), koine.Queue(program.device)
        say = program.say
        program.slow_add(1, {slow_rounds}, y, queue=queue)
        say(1, 5, y, queue=queue)
        """,
    )
    assert printed == "n = 5, café\n"


@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_multiprocessing(tmp_path, method):
    printed = output_of(
        tmp_path,
        f"""
        import multiprocessing

        def work(a):
            y = np.ones(2, np.float32)
            load().saxpy(2, a, y, y)
            return int(y[0])

        if __name__ == "__main__":
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                print(pool.map(work, [1, 2]), work(3))
        """,
    )
    assert printed == "[2, 3] 4\n"


def test_a_forked_child_is_refused_what_its_parent_made(tmp_path, slow_rounds):
    printed = output_of(
        tmp_path,
        f"""
        program = load()
        y = koine.zeros(4, device=program.device)
        program.slow_add(1, {slow_rounds}, y)
        if os.fork() == 0:
            try:
                y.numpy()
            except koine.Error as error:
                print(error.code)
            sys.exit()
        print(os.wait()[1], y.numpy()[0])
        """,
    )
    assert printed == "no_device\n0 1.0\n"


def test_the_command_and_its_platform(device):
    command = [sys.executable, "-m", "koine"]
    assert device.name in subprocess.check_output([*command, "devices"], text=True)
    environment = subprocess.check_output([*command, "exec", "--", "env"], text=True)
    assert "_root/lib/libkoine-icd.so" in environment
