import sys
import threading
import types
from dataclasses import replace

import numpy as np
import pytest
from fake_iscan import binary
from gazer import Gazer, setup_for
from pixels import where
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCursor

from yarbus import load_model, load_trials
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.settings import SETTINGS, Settings
from yarbus.app.formats.tracker import CALIBRATION, SCREEN
from yarbus.app.gui.chart import Chart
from yarbus.app.gui.faults import FAULTS, log_path
from yarbus.app.gui.home import Home
from yarbus.app.gui.theme import THEMES, apply_theme
from yarbus.app.gui.typing import announcer
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.gui.typing.window import TypingWindow, demo_window
from yarbus.app.tracking.feeds import NoFeed
from yarbus.app.tracking.sources import SOURCE, SourceChoice
from yarbus.app.typing.demo import simulated_gaze
from yarbus.app.typing.editor import Draft
from yarbus.app.typing.keeper import Keeper
from yarbus.models.gaze.calibration import Calibration
from yarbus.stimuli.scene import Action, Bar, Page, Verb

LIGHT = THEMES["light"]


@pytest.fixture
def window(qtbot):
    keeper = Keeper(replace(setup_for(), draft=Draft("Café <b>")), None)
    its = TypingWindow(keeper, NoFeed("<i>No tracker"), "")
    its.announcer = announcer.Announcer(keeper.session.say, "mock")
    qtbot.addWidget(its)
    its.show()
    return its


@pytest.fixture
def live(qtbot):
    Profile().save(SETTINGS, Settings("qwerty", record=False))

    def open_window(choice=None):
        qtbot.addWidget(its := LiveWindow(Profile(), choice or SourceChoice(), load_model()))
        return its

    yield open_window
    apply_theme("light")


def text(window):
    return window.keeper.session.editor.draft.text


def test_the_demo_types_in_the_window(qtbot):
    keeper = Keeper(setup := setup_for("random", auto_capitals=False), None)
    gaze = simulated_gaze("bring more water", setup, keeper.session.scene)
    qtbot.addWidget(its := demo_window(keeper, gaze, 30, stay=False))
    its.show()
    qtbot.waitUntil(lambda: not its.isVisible(), timeout=60_000)
    assert text(its) == "bring more water"


def test_bars_are_as_long_as_their_probability_after_hundreds_of_frames(qtbot):
    qtbot.addWidget(chart := Chart("Words"))
    chart.resize(330, 400)
    chart.show()
    for frame in range(301):
        chart.show_bars([Bar("<b>a", frame / 500, 0)])
        chart.repaint()
    assert np.ptp(where(chart, LIGHT.accent)[1]) == pytest.approx(0.6 * 330 / 1.1, abs=4)


def test_a_real_trace_as_iscan_bytes_puts_its_word_on_top_of_the_chart(data, iscan, live, qtbot):
    trial = next(trial for trial in load_trials(data / "eyeswipe2") if trial.word == "penalty")
    its = live(SourceChoice("iscan", {"port": iscan.port}))
    qtbot.wait(300)
    session, theirs = its.keeper.session, trial.keyboard.keys["q"]
    ours = session.words.keyboard.keys["q"]
    scale = 2 * ours.width / theirs.width  # the tracker's units are half their pixels
    screen = replace(session.setup.view.screen, width_cm=30)
    to_x, to_y = (
        (ours.x - scale * theirs.x / 2, scale, 0),
        (ours.y - scale * theirs.y / 2, 0, scale),
    )
    its.profile.save(CALIBRATION, Calibration("iscan", screen, to_x, to_y), "iscan")
    its.profile.save(SCREEN, screen)
    its.close()
    its = live(SourceChoice("iscan", {"port": iscan.port}))
    qtbot.wait(300)
    sender = threading.Thread(
        target=iscan.play, args=[[binary(s.x / 2, s.y / 2) for s in trial.samples]]
    )
    sender.start()
    qtbot.waitUntil(lambda: not sender.is_alive(), timeout=20_000)
    qtbot.waitUntil(lambda: its.chart.bars[0].word == "penalty")
    assert len(where(its.chart, LIGHT.accent)[0]) > 200
    iscan.unplug()
    qtbot.waitUntil(lambda: "port" in its.status.text())
    qtbot.keyClick(its, Qt.Key.Key_Space)
    assert text(its) == "Penalty"


def test_the_pointer_reaches_the_corner_keys_of_a_moved_window(live, qtbot):
    its = live()
    its.setGeometry(70, 50, 700, 500)
    qtbot.wait(400)
    for letter in "qpzm":
        key = its.keeper.session.words.keyboard.keys[letter]
        QCursor.setPos(
            its.canvas.mapToGlobal(its.canvas.to_widget.map(QPointF(*key[:2])).toPoint())
        )
        qtbot.waitUntil(lambda letter=letter: its.keeper.session.scene().looked_at == letter)
    assert its.keeper.session.frame.viewport.width == 700


def test_mouse_keys_and_a_switch_work_without_a_tracker(window, qtbot):
    gazer = Gazer(session=window.keeper.session)
    for key in (Qt.Key.Key_Space, Qt.Key.Key_3):
        gazer.look_away()
        gazer.trace("to")
        window.step()
        qtbot.keyClick(window, key)
    assert text(window) == "Café <b> to too"
    place = window.canvas.to_widget.map(QPointF(*gazer.control(Verb.DELETE_WORD).box[:2]))
    qtbot.mouseClick(window.canvas, Qt.MouseButton.LeftButton, pos=place.toPoint())
    for key in (Qt.Key.Key_Backspace, Qt.Key.Key_Left, Qt.Key.Key_Return):
        qtbot.keyClick(window, key)
    assert (text(window), window.keeper.session.calling) == ("Café <b>", True)
    assert window.status.textFormat() == Qt.TextFormat.PlainText


def test_text_is_spoken_and_copied(window, qapp):
    pytest.importorskip("PySide6.QtTextToSpeech", exc_type=ImportError)
    window.press(Action(Verb.SPEAK))
    window.press(Action(Verb.COPY))
    assert window.announcer.voice.state().name == "Speaking"
    assert qapp.clipboard().text() == "Café <b>"


def test_without_a_voice_it_says_so_and_the_call_still_shows(window, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtTextToSpeech", None)
    window.press(Action(Verb.SPEAK))
    assert "no voice" in window.keeper.session.scene().hint
    before = len(where(window.canvas, LIGHT.bad)[0])
    window.press(Action(Verb.CALL))
    assert len(where(window.canvas, LIGHT.bad)[0]) > before + 5000


def test_sending_mends_the_other_program_by_whole_characters(window, monkeypatch):
    sent = []
    keys = types.SimpleNamespace(tap=sent.append, type=sent.append)
    keyboard = types.SimpleNamespace(
        Controller=lambda: keys, Key=types.SimpleNamespace(backspace="⌫")
    )
    monkeypatch.setattr(announcer, "open_keys", lambda: keyboard)
    monkeypatch.setattr(announcer.QApplication, "activeWindow", lambda: None)
    for draft in ("a café", "a tea"):
        window.announcer.act(Action(Verb.SEND), draft)
    assert sent == ["a café", *"⌫⌫⌫⌫", "tea"]


def test_settings_words_and_phrases_apply_at_once_and_survive_a_restart(live, tmp_path):
    its = live()
    its.open_settings()
    dialog = its.helper
    dialog.fields["theme"].setCurrentText("Dark")
    dialog.fields["end_dwell_ms"].setValue(5)
    (tmp_path / "letter.txt").write_text("Dear Oksanka. Love to Oksanka.")
    dialog.learn_from(tmp_path / "letter.txt")
    assert not dialog.isModal() and dialog.words.item(0).text() == "Oksanka"
    its.close()
    apply_theme("light")
    its = live()
    its.step()
    assert its.keeper.session.settings.end_dwell_ms == 350
    assert its.keeper.session.snapshot().words.added == ("Oksanka",)
    assert len(where(its.canvas, THEMES["dark"].key)[0]) > 10_000


def test_a_second_copy_types_but_saves_nothing(live):
    first, second = live(), live()
    first.press(Action(Verb.MARK, "?"))
    second.press(Action(Verb.MARK, ","))
    second.close()
    first.close()
    assert "Another Yarbus" in second.problem and text(second) == ","
    assert text(live()) == "?"


def test_a_remembered_source_that_is_gone_does_not_block_the_window(live):
    its = live(SourceChoice("gone"))
    its.step()
    assert "Set up tracker" in its.status.text()


def test_errors_in_any_thread_are_logged_and_shown_and_the_text_is_kept(window, qtbot, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    FAULTS.install()
    threading.Thread(target=lambda: 1 / 0).start()
    qtbot.waitUntil(lambda: "ZeroDivisionError" in window.problem)
    window.keeper.session.scene = lambda: {}["key"]
    qtbot.waitUntil(lambda: "KeyError" in window.problem)
    FAULTS.close_log()
    assert text(window) == "Café <b>" and window.keeper.session.scene().page is Page.WORDS
    assert "Traceback" in log_path().read_text()


def test_home_opens_each_window_and_a_try_with_the_mouse_keeps_the_tracker(qtbot, iscan):
    Profile().save(SOURCE, choice := SourceChoice("iscan", {"port": iscan.port}))
    qtbot.addWidget(home := Home())
    opened = []
    for way in home.buttons.values():
        way.click()
        opened.append(type(home.opened).__name__)
    home.opened.close()
    assert opened == ["TypingWindow", "LiveWindow", "Wizard", "LiveWindow", "Player"]
    assert Profile().load(SOURCE) == choice
