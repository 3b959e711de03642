"""A screen with a window manager, and a loudspeaker that can be listened to, of our own."""

import contextlib
import os
import shutil
import subprocess
import time

import numpy as np
import pytest


def wait_for(condition, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def running(*command, **how):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **how) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def x_desktop():
    """Gives the environment of programs that are to run on it."""
    options = ("-displayfd", 1, "-screen", 0, "1280x720x24", "-nolisten", "tcp")
    with running("Xvfb", *options, stdout=subprocess.PIPE) as server:
        display = f":{int(server.stdout.readline())}"
        env = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "LC_ALL": "C.UTF-8"}
        env.pop("WAYLAND_DISPLAY", None)
        with running("openbox", "--startup", "echo", env=env, stdout=subprocess.PIPE) as manager:
            manager.stdout.readline()
            yield env


@contextlib.contextmanager
def loudspeaker(folder):
    """Gives its address, and a function for the 16 kHz samples heard so far."""
    server, heard = f"unix:{folder}/socket", folder / "heard.raw"
    modules = (
        "module-null-sink",
        f"module-native-protocol-unix auth-anonymous=1 socket={server[5:]}",
    )
    env = os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    with running(
        "pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={m}" for m in modules), env=env
    ):
        wait_for((folder / "socket").exists)
        options = ("--rate=16000", "--channels=1", "--latency-msec=30", "--device=null.monitor")
        with (
            heard.open("wb") as file,
            running("parec", "-s", server, *options, stdout=file, env=env),
        ):
            wait_for(lambda: heard.stat().st_size)
            yield server, lambda: np.fromfile(heard, "<i2", heard.stat().st_size // 2)
