import threading

import numpy as np
import pytest

pytest.importorskip("cv2", reason="the webcam extra is not installed")

from drawn_face import DrawnLandmarker, draw
from PySide6.QtCore import Qt

from yarbus import Sample
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.tracker import CALIBRATION, GAZE_MAP
from yarbus.app.gui.typing.live import open_typing
from yarbus.app.gui.wizard import forms, window
from yarbus.app.gui.wizard.window import Wizard
from yarbus.app.tracking import calibrating
from yarbus.app.tracking.feeds import NoFeed
from yarbus.app.tracking.mapper import GazeMapper
from yarbus.app.tracking.sources import SourceChoice
from yarbus.drivers.camera import capture, landmarks
from yarbus.drivers.camera.source import Measurement
from yarbus.models.gaze.calibration import Calibration
from yarbus.models.gaze.regression import GazeMap


def test_from_a_cameras_frames_to_the_typing_window(qtbot, monkeypatch):
    for name, ms in (("_GLIDE_MS", 1), ("_SETTLE_MS", 200), ("_COLLECT_MS", 450)):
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


@pytest.mark.parametrize("is_abandoned", [False, True], ids=["too poor to save", "abandoned"])
def test_the_old_map_comes_back_for_a_keyboard_behind_the_wizard(qtbot, monkeypatch, is_abandoned):
    profile, rng, seen = Profile("Ann"), np.random.default_rng(0), []
    qtbot.addWidget(wizard := Wizard(profile, SourceChoice("webcam"), 5))
    scaling = Calibration.for_units("fraction", "webcam", wizard.screen_form.measured)
    profile.save(CALIBRATION, scaling, "webcam")
    mapper = GazeMapper(GazeMap.of(np.zeros((2, 6)), np.array([0.125, 0.875])))

    class Inattentive(NoFeed):
        units = "fraction"

        def poll(self):
            raw = Sample(33.0 * len(seen), *rng.normal(size=2))
            yield mapper.map(Measurement(raw, rng.normal(0, 0.01, (2, 6))))

    def step_until(is_done):
        assert any(wizard.step() or is_done() for _ in range(1000))

    def has_old_map():
        return seen[-1][1:3] == (0.125, 0.875)

    monkeypatch.setattr(window, "teach", lambda _feed, lesson: mapper.teach(lesson))
    wizard.feed = Inattentive("")
    wizard.saw.connect(seen.append)
    wizard._calibrate(None)
    step_until(lambda: not has_old_map())
    if is_abandoned:
        wizard.dots.close()
    else:
        step_until(lambda: wizard.pages.currentIndex() == 2)
        assert not wizard.next.isEnabled()
    step_until(has_old_map)


@pytest.mark.parametrize(
    ("found", "given", "shown", "opened"),
    [
        ({}, {}, "No camera found", "0"),
        ({}, {"camera": "2"}, "No camera found", "2"),
        ({}, {"camera": "face.avi"}, "face.avi", "face.avi"),
        ({2: "Acme"}, {}, "2: Acme", "2"),
    ],
)
def test_only_cameras_that_exist_are_offered(qtbot, monkeypatch, found, given, shown, opened):
    monkeypatch.setattr(forms, "cameras", lambda: found)
    qtbot.addWidget(form := forms.SourceForm(SourceChoice("webcam", given)))
    assert (form.fields["camera"].currentText(), form.choice.options["camera"]) == (shown, opened)


def test_enter_presses_next_or_the_button_that_has_the_focus(qtbot):
    qtbot.addWidget(wizard := Wizard(Profile("Ann"), SourceChoice("iscan")))
    wizard.show()
    qtbot.keyClick(wizard.screen_form.width_cm, Qt.Key.Key_Return)
    assert wizard.pages.currentIndex() == 1
    qtbot.keyClick(wizard.focusWidget(), Qt.Key.Key_Enter)  # there is no tracker to calibrate
    assert wizard.pages.currentIndex() == 1 and wizard.run is None
    wizard.back.setFocus()
    qtbot.keyClick(wizard.back, Qt.Key.Key_Return)
    assert wizard.pages.currentIndex() == 0
