"""Keeps Python's garbage collector on the windows' thread.

Left alone, it runs on whichever thread happens to be allocating. If that thread destroys the Qt
objects of a closed window, it can deadlock with the open one, and Call would freeze for good.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_CHECK_MS = 50


def collect_on_this_thread(app: QObject) -> None:
    """From now on, garbage is collected only while `app` is handling events."""
    if gc.isenabled():
        gc.disable()
        timer = QTimer(app, interval=_CHECK_MS)
        timer.timeout.connect(collect_if_due)
        timer.start()


def collect_if_due() -> None:
    """Follows Python's own thresholds, so that the slow, full collection stays rare."""
    counts, thresholds = gc.get_count(), gc.get_threshold()
    due = [generation for generation in range(3) if counts[generation] > thresholds[generation]]
    if 0 in due:
        gc.collect(max(due))
