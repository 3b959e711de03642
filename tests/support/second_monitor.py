"""Calibrates and types on the second of two monitors, and prints where things landed."""

import json

import numpy as np
from pixels import where
from PySide6.QtCore import QPoint
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest

from yarbus.app.formats.profile import Profile
from yarbus.app.gui.application import application
from yarbus.app.gui.screens import monitor_of
from yarbus.app.gui.typing.live import open_typing
from yarbus.app.gui.wizard.window import Wizard
from yarbus.app.tracking.sources import SourceChoice

app = application()
wizard = Wizard(Profile(), SourceChoice("mouse"), points=5, open_typing=open_typing)
wizard.screen_form.choice.setCurrentIndex(1)
wizard.next.click()
wizard.next.click()
QTest.qWait(200)
rows, columns = where(wizard.dots, "#ffffff")
monitors = [monitor_of(wizard.dots).name()]
wizard.dots.close()
wizard.skip.click()
QCursor.setPos(app.screens()[1], app.screens()[1].geometry().topLeft() + QPoint(100, 50))
session = wizard.typing.live.runner.session.state
for _ in range(3):  # the window notices where it is on a timer
    QTest.qWait(250)
    wizard.typing.follow_screen()
    wizard.typing.live.wait()
seen = {
    "dot_device_px": [np.mean(columns), np.mean(rows)],
    "second": app.screens()[1].name(),
    "gaze": session.gaze.sample[1:3],
    "viewport": session.regions.viewport,
    "monitors": [*monitors, monitor_of(wizard.typing).name()],
}
wizard.typing.close()
print(json.dumps(seen))  # noqa: T201
