import threading

import numpy as np
import pytest

pytest.importorskip("cv2", reason="the webcam extra is not installed")

from drawn_face import DrawnLandmarker, draw

from yarbus.app.formats.profile import Profile
from yarbus.app.formats.tracker import GAZE_MAP
from yarbus.app.gui.typing.live import open_typing
from yarbus.app.gui.wizard.window import Wizard
from yarbus.app.tracking import calibrating
from yarbus.app.tracking.sources import SourceChoice
from yarbus.drivers.camera import capture, landmarks


def test_from_a_cameras_frames_to_the_typing_window(qtbot, monkeypatch):
    for name, ms in (("_GLIDE_MS", 1), ("_SETTLE_MS", 200), ("_COLLECT_MS", 150)):
        monkeypatch.setattr(calibrating, name, ms)
    qtbot.addWidget(wizard := Wizard(Profile("Ann"), SourceChoice("webcam"), 5, open_typing))
    size, rng, light = np.array(wizard.screen_form.measured.box[2:]), np.random.default_rng(0), [0]

    def frames(_number):
        while not threading.Event().wait(0.01):
            place = ((wizard.run and wizard.run.target) or size * (0.3, 0.6))[:2] / size
            yield draw(*rng.normal(place, 0.004)) * light[0]

    monkeypatch.setattr(capture, "camera_frames", frames)
    monkeypatch.setattr(landmarks, "Landmarker", DrawnLandmarker)
    wizard.show()
    wizard.next.click()
    qtbot.waitUntil(lambda: "too dark" in wizard.status.text(), timeout=20_000)
    assert not wizard.next.isEnabled() and not wizard.skip.isVisible()
    light[0] = 1
    qtbot.waitUntil(wizard.next.isEnabled, timeout=20_000)
    assert wizard.preview.shown.outlines and not wizard.preview.grab().isNull()
    wizard.next.click()
    qtbot.waitUntil(lambda: wizard.pages.currentIndex() == 2, timeout=60_000)
    assert "eyes and head" in wizard.figures.text()
    wizard.next.click()
    qtbot.addWidget(typing := wizard.typing)
    assert Profile("Ann").load(GAZE_MAP, "webcam")
    qtbot.waitUntil(lambda: bool(typing.frame.trail), timeout=20_000)
    assert typing.frame.trail[-1][1:3] / size == pytest.approx((0.3, 0.6), abs=0.1)
    light[0] = 0
    qtbot.waitUntil(lambda: "too dark" in typing.status.text(), timeout=20_000)
    typing.close()
