"""Run on a desktop: the real window sends to, clicks in and enlarges the xterm that lies there."""

import json
import subprocess
import sys

from PySide6.QtTest import QTest

from yarbus import Sample, load_model
from yarbus.app.formats.profile import Profile
from yarbus.app.gui.application import application
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.tracking.sources import SourceChoice
from yarbus.app.typing.resuming import connection
from yarbus.stimuli.view import Action

app = application()
settings = {"layout": "qwerty", "record": False, "send_keys": True, "full_screen": True}
window = LiveWindow(Profile(), SourceChoice("none"), load_model(), changes=settings)
QTest.qWait(700)
window.live.post(connection(window.profile, "lsl", "px", window.frame.setup.view, load_model()))
t_ms = 0


def press(*actions):
    for action in actions:
        window.press(Action(*action.split(" ", 1)))
        window.live.wait()
        QTest.qWait(50)
        idle = window.outputs._sender.submit(int)
        while not idle.done():
            QTest.qWait(20)


def rest(x, y, ms=1400):
    global t_ms
    for at in range(ms // 20):
        window.live.post(Sample(t_ms := t_ms + 20, x + at % 2, y))
    window.live.wait()
    QTest.qWait(400)


press("open pointing", "open aiming")
rest(900, -900, 200)
rest(200, 200)
part, shown = window.frame.view.zoom
colour = window.canvas.picture[0].toImage().pixelColor(20, 20).name()
rest(900, -900, 200)
rest(
    *(
        at + (200 - of) * shown.width / part.width
        for at, of in zip(shown[:2], part[:2], strict=True)
    )
)
press("click click")
pointer = subprocess.check_output(["xdotool", "getmouselocation"], text=True)
press("open letters", *(f"character {its}" for its in "zoë"), "space", "character x", "done")
press("open sending", "send", "back", "delete_word", "open letters", "character <", "done")
press("open sending", "send", "key tab", "key left", "key enter")
window.close()
json.dump({"colour": colour, "pointer": pointer}, sys.stdout)
