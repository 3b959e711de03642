import numpy as np
import pytest
from pixels import where
from PySide6.QtCore import Qt

from yarbus import Sample, load_model
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import Note, Searched
from yarbus.app.gui.experiment import ExperimentWindow
from yarbus.app.gui.screens import describe
from yarbus.app.studies.design import Design
from yarbus.app.studies.run import Apparatus
from yarbus.app.studies.sitting import Sitting
from yarbus.app.tracking.feeds import NoFeed


def test_a_counting_trial_by_keyboard_at_the_papers_sizes(qtbot, qapp, tmp_path):
    monitor = qapp.primaryScreen()
    screen = describe(monitor)
    sitting = Sitting(
        tmp_path, Design("easy", "p"), Apparatus("mouse", screen, load_model("sshmm"))
    )
    qtbot.addWidget(window := ExperimentWindow(sitting, NoFeed(""), monitor, None))
    sitting.run.feed(Sample(0, *screen.box[:2]))
    qtbot.keyClicks(window, "  ")
    assert np.ptp(where(window, "#ffffff")[1]) == pytest.approx(0.26 * screen.px_per_deg, abs=3)
    qtbot.keyClicks(window, " ")
    columns = np.hstack([where(window, ink)[1] for ink in ("#ff0000", "#00ff00", "#0000ff")])
    assert np.ptp(columns) == pytest.approx(7.55 * screen.px_per_deg, rel=0.04)
    assert not window.panel.isVisible()
    qtbot.keyClicks(window, " 12")
    qtbot.keyClick(window, Qt.Key.Key_Backspace)
    qtbot.keyClick(window, Qt.Key.Key_Return)
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    items = list(Recording(sitting.recorder.path))
    assert [item.details["answer"] for item in items if isinstance(item, Searched)] == ["1"]
    assert {"phase": "stimulus"} in [
        i.details for i in items if isinstance(i, Note) and i.name == "painted"
    ]
