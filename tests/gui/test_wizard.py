import json
import os
import random
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from fake_iscan import binary
from PySide6.QtCore import QLocale

from yarbus import Sample
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.settings import SETTINGS, Settings
from yarbus.app.formats.tracker import CALIBRATION
from yarbus.app.gui.home import Home
from yarbus.app.gui.typing.live import open_typing
from yarbus.app.gui.wizard.window import Wizard
from yarbus.app.tracking import calibrating
from yarbus.app.tracking.sources import SourceChoice
from yarbus.drivers.simulated.tracker import in_raw_units


def test_from_iscan_bytes_to_typing_and_a_failure_keeps_the_calibration(qtbot, iscan, monkeypatch):
    for name, ms in (
        ("_GLIDE_MS", 1),
        ("_SETTLE_MS", 350),
        ("_COLLECT_MS", 200),
        ("_GIVE_UP_MS", 700),
    ):
        monkeypatch.setattr(calibrating, name, ms)
    qtbot.addWidget(
        wizard := Wizard(Profile("Ann"), SourceChoice("iscan"), open_typing=open_typing)
    )
    wizard.show()
    wizard.screen_form.width_cm.setValue(40)
    screen, stop, eye_open, rng = (
        wizard.screen_form.measured,
        threading.Event(),
        [True],
        random.Random(0),
    )

    def frames():
        while not stop.is_set():
            x, y = ((wizard.run and wizard.run.target) or (400, 400))[:2]
            raw = in_raw_units(Sample(0, rng.gauss(x, 2), rng.gauss(y, 2)), screen)
            yield binary(raw.x, raw.y) if eye_open[0] else binary(0, 0)

    def calibrate():
        wizard.next.click()
        qtbot.waitUntil(lambda: wizard.pages.currentIndex() == 2, timeout=60_000)

    sender = threading.Thread(target=iscan.play, args=[frames()])
    sender.start()
    try:
        wizard.next.click()
        assert "serial port" in wizard.status.text() and not wizard.next.isEnabled()
        wizard.source_form.fields["port"].setCurrentText(iscan.port)
        qtbot.waitUntil(lambda: "60 Hz" in wizard.status.text(), timeout=20_000)
        calibrate()
        assert wizard.verdict.text().startswith("Good")
        wizard.next.click()
        qtbot.addWidget(typing := wizard.typing)
        qtbot.waitUntil(lambda: bool(typing.frame.trail), timeout=20_000)
        assert typing.frame.trail[-1][1:3] == pytest.approx((400, 400), abs=12)

        saved, eye_open[0] = Profile("Ann").load(CALIBRATION, "iscan"), False
        typing.open_wizard()
        wizard = typing.helper
        wizard.points.setCurrentIndex(0)
        wizard.next.click()
        qtbot.waitUntil(wizard.next.isEnabled, timeout=20_000)
        calibrate()
        assert "not seen" in wizard.verdict.text() and not wizard.next.isEnabled()
        wizard.close()
        assert typing.frame.setup.calibration == saved == Profile("Ann").load(CALIBRATION, "iscan")
        typing.close()
    finally:
        stop.set()
        sender.join()


@pytest.mark.parametrize("scale", [1, 1.25, 2])
def test_a_second_monitor_at_a_negative_origin(tmp_path, scale):
    monitors = [
        {"name": "far left", "x": -4000, "y": -300, "width": 2000, "height": 1200},
        {"name": "left", "x": -2000, "y": -200, "width": 2000, "height": 1200},
    ]
    # Qt makes either one the primary, so both lie at negative origins.
    (tmp_path / "screens.json").write_text(json.dumps({"screens": monitors}))
    env = os.environ | {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
        "QT_SCALE_FACTOR": str(scale),
    }
    script = Path(__file__).parents[1] / "support" / "second_monitor.py"
    result = subprocess.run(
        [sys.executable, script], env=env, cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    seen = json.loads(result.stdout)
    assert seen["dot_device_px"] == pytest.approx([1000, 600], abs=2)
    assert seen["gaze"] == pytest.approx([100, 50], abs=1)
    assert seen["viewport"][2] == pytest.approx(2000 / scale, abs=1)
    assert seen["monitors"] == [seen["second"]] * 2


def test_home_and_the_wizard_speak_the_profiles_language_or_else_the_computers(qtbot, monkeypatch):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("fr_CA"))
    Profile("Jürgen").save(SETTINGS, Settings(language="de"))
    qtbot.addWidget(home := Home())
    assert home.buttons["Type"].text() == "Écrire"
    home.name.setCurrentIndex(home.name.findText("Jürgen"))
    home.buttons["Connect a tracker"].click()
    qtbot.addWidget(wizard := home.opened)
    assert home.buttons["Type"].text() == "Schreiben"
    assert wizard.source_form.kind.currentText().startswith("Maus, oder")
