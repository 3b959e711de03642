"""Garbage is collected on the windows' thread, and on no other."""

import subprocess
import sys

import pytest

from yarbus.app.gui import garbage

BUSY_THREAD = """
import threading
import weakref
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget
from yarbus.app.gui.application import application, run

def gone():
    print(threading.current_thread().name)
    QTimer.singleShot(0, window.close)

def leave_garbage():
    dropped = QObject()
    dropped.itself = dropped
    weakref.finalize(dropped, gone)
    del dropped
    worker = threading.Thread(target=lambda: kept.extend([] for _ in range(200_000)))
    worker.start()
    worker.join()

app, window, kept = application(), QWidget(), []
QTimer.singleShot(0, leave_garbage)
QTimer.singleShot(20_000, lambda: (print("never collected"), window.close()))
run(window)
"""


def test_a_busy_thread_leaves_a_dropped_object_to_the_windows_thread():
    """In a process of its own, which starts as the program does."""
    result = subprocess.run([sys.executable, "-c", BUSY_THREAD], capture_output=True, timeout=60)
    assert (result.returncode, result.stdout.split()) == (0, [b"MainThread"])


@pytest.mark.parametrize(
    ("counts", "generations"),
    [((700, 11, 11), []), ((701, 10, 10), [0]), ((701, 11, 0), [1]), ((701, 0, 11), [2])],
)
def test_only_the_oldest_generation_that_is_due_is_collected(monkeypatch, counts, generations):
    collected = []
    with monkeypatch.context() as patch:
        patch.setattr(garbage.gc, "get_count", lambda: counts)
        patch.setattr(garbage.gc, "get_threshold", lambda: (700, 10, 10))
        patch.setattr(garbage.gc, "collect", collected.append)
        garbage.collect_if_due()
    assert collected == generations
