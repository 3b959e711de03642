import os
import sys
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from fake_iscan import binary
from gazer import setup_for
from pixels import where
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QPushButton

from yarbus import Decoder, load_model, load_trials
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.progress import PROGRESS, Progress, Tally
from yarbus.app.formats.settings import DECLARED, SETTINGS, Settings
from yarbus.app.formats.tracker import CALIBRATION, SCREEN
from yarbus.app.formats.writings import Draft
from yarbus.app.gui.chart import Chart
from yarbus.app.gui.faults import FAULTS, log_path
from yarbus.app.gui.home import Home
from yarbus.app.gui.theme import THEMES, apply_theme
from yarbus.app.gui.typing.demo import demo_window
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.gui.typing.window import TypingWindow
from yarbus.app.tracking.feeds import NoFeed
from yarbus.app.tracking.sources import SOURCE, SourceChoice
from yarbus.app.typing.live import LiveSession
from yarbus.app.typing.pages.page import PAGES
from yarbus.app.typing.resuming import connection
from yarbus.models.gaze.calibration import Calibration
from yarbus.stimuli.gaze import Sample
from yarbus.stimuli.view import Action, Bar, PageId, Verb

LIGHT = THEMES["light"]


@pytest.fixture
def window(qtbot):
    its = TypingWindow(LiveSession(replace(setup_for(send_keys=True), draft=Draft("Café <b>"))), "")
    its.live.feed = NoFeed("<i>No tracker")
    its.outputs.keep_calling = lambda calling: None
    qtbot.addWidget(its)
    its.show()
    return its


@pytest.fixture
def live(qtbot, monkeypatch):
    Profile().save(SETTINGS, Settings("qwerty", record=False))
    monkeypatch.setattr("yarbus.app.gui.output.outputs.Outputs.keep_calling", lambda *_: None)

    def open_window(choice=None, **changes):
        its = LiveWindow(Profile(), choice or SourceChoice(), load_model(), changes=changes)
        qtbot.addWidget(its)
        return its

    yield open_window
    apply_theme("light")


def scene(window):
    window.live.wait()
    window.step()
    return window.picture.scene


def text(window):
    return scene(window).text


def look(window, box, ms):
    start_ms = window.live.runner.session.state.monitor.t_ms
    for at in range(1, ms // 17):
        window.live.post(Sample(start_ms + 17 * at, box.x + at % 3, box.y))
    scene(window)


def test_the_demo_types_in_the_window(qtbot):
    setup = setup_for("random", auto_capitals=False)
    qtbot.addWidget(its := demo_window(setup, "bring more water", speed=30, stay=False))
    its.show()
    qtbot.waitUntil(lambda: not its.isVisible(), timeout=60_000)
    assert its.picture.scene.text == "bring more water"


def test_the_window_neither_decodes_nor_waits_for_the_disk(live, monkeypatch):
    threads, disk_is_free = {}, threading.Event()

    def spy(name, real):
        def spied(*arguments):
            threads.setdefault(name, set()).add(threading.current_thread().name)
            if name == "sync":
                disk_is_free.wait(30)
            return real(*arguments)

        return spied

    its = live(SourceChoice("gone"), record=True)
    its.live.post(connection(its.profile, "lsl", "px", its.picture.setup.view, load_model()))
    keys = scene(its).keyboard.keys
    monkeypatch.setattr(os, "fsync", spy("sync", os.fsync))
    monkeypatch.setattr(Decoder, "posterior", spy("decode", Decoder.posterior))
    for at in range(60):
        its.live.post(Sample(17 * at, keys["to"[at // 30]].x + at % 3, keys["t"].y))
    its.press(Action(Verb.END))
    its.press(Action(Verb.CALL))
    while not its.live.picture.scene.calling:
        time.sleep(0.01)
    disk_is_free.set()
    assert text(its) == "To" and threads == {"decode": {"session"}, "sync": {"disk_0"}}


def test_every_page_paints_with_icons_that_exist(window):
    for name in PAGES.keys() - {PageId.PAUSED, PageId.WAKING}:
        window.press(Action(Verb.OPEN, name))
        shown = scene(window)
        assert shown.is_overlay == (not window.mask().isEmpty())
        assert shown.target or len(where(window.canvas, LIGHT.bad)[0]) > 100, name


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
    ours, theirs = scene(its).keyboard.keys["q"], trial.keyboard.keys["q"]
    scale = 2 * ours.width / theirs.width  # the tracker's units are half their pixels
    screen = replace(its.picture.setup.view.screen, width_cm=30)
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
        key = scene(its).keyboard.keys[letter]
        QCursor.setPos(
            its.canvas.mapToGlobal(its.canvas.to_widget.map(QPointF(*key[:2])).toPoint())
        )
        qtbot.waitUntil(lambda letter=letter: its.picture.scene.looked_at == letter)
    assert scene(its).regions.viewport.width == 700


def test_mouse_keys_and_a_switch_work_without_a_tracker(window, qtbot):
    for key in (Qt.Key.Key_Space, Qt.Key.Key_3):
        look(window, scene(window).regions.text, 300)
        for letter in "to":
            look(window, scene(window).keyboard.keys[letter], 330)
        qtbot.keyClick(window, key)
    assert text(window) == "Café <b> to too"
    delete = next(its for its in scene(window).controls if its.action.verb == Verb.DELETE_WORD)
    place = window.canvas.to_widget.map(QPointF(*delete.box[:2]))
    qtbot.mouseClick(window.canvas, Qt.MouseButton.LeftButton, pos=place.toPoint())
    before = len(where(window.canvas, LIGHT.bad)[0])
    for key in (Qt.Key.Key_Backspace, Qt.Key.Key_Left, Qt.Key.Key_Return):
        qtbot.keyClick(window, key)
    assert (text(window), scene(window).calling) == ("Café <b>", True)
    assert len(where(window.canvas, LIGHT.bad)[0]) > before + 5000
    assert window.status.textFormat() == Qt.TextFormat.PlainText


def test_the_line_with_the_cursor_is_the_one_in_view(qtbot):
    setup = replace(setup_for(), draft=Draft("First " + "word " * 200 + "last"))
    qtbot.addWidget(its := TypingWindow(LiveSession(setup), ""))
    its.show()
    its.press(Action(Verb.OPEN, PageId.EDIT))
    its.press(Action(Verb.SELECT, "0:5"))
    foot = QPointF(0, scene(its).regions.text.bottom)
    assert sum(where(its.canvas, LIGHT.accent)[0] < its.canvas.to_widget.map(foot).y()) > 200


def test_settings_words_and_phrases_apply_at_once_and_survive_a_restart(live, tmp_path):
    its = live()
    its.press(Action(Verb.CALL))
    its.open_settings()
    dialog = its.helper
    assert dialog.fields.keys() == DECLARED.keys()
    dialog.fields["theme"].setCurrentText("Dark")
    dialog.fields["end_dwell_ms"].setValue(5)
    (tmp_path / "letter.txt").write_text("Dear Oksanka. Love to Oksanka.")
    dialog.learn_from(tmp_path / "letter.txt")
    its.toggle_full_screen()
    assert scene(its).calling
    dialog.refresh()
    assert not dialog.isModal() and dialog.words.item(0).text() == "Oksanka"
    its.close()
    apply_theme("light")
    its = live()
    scene(its)
    assert (its.picture.settings.end_dwell_ms, its.picture.added_words) == (350, ("Oksanka",))
    assert len(where(its.canvas, THEMES["dark"].key)[0]) > 10_000


def test_the_progress_page_plots_each_day(live):
    days = {f"2026-01-0{n}": Tally(10 * n, 50 * n, 60_000, 10, 9, 1, 5.0) for n in (1, 2)}
    Profile().save(PROGRESS, Progress(days))
    its = live()
    its.open_settings()
    its.helper.tabs.setCurrentIndex(its.helper.tabs.count() - 1)
    plots = its.helper.tabs.currentWidget().plots.values()
    shown = [plot.listDataItems()[0].getData()[1].tolist() for plot in plots]
    assert shown == [[10, 20], [10, 5], [90, 90], [0.5, 0.5]]


def test_it_starts_at_login_only_while_that_is_set(live, tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("it would write to the real start-up folder")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    its = live()
    for wanted in (True, False):
        its.change(start_at_login=wanted)
        scene(its)
        assert (tmp_path / "autostart" / "yarbus.desktop").exists() == wanted


def test_the_session_hears_when_a_switch_cannot_reach_the_window(live):
    its = live(send_keys=True, switch_selects=True, rest_selects=False)
    its.live.feed.close()
    its.open_settings()
    its.follow_screen()
    scene(its)
    assert its.live.runner.session._chooser.is_deaf


def test_a_change_of_language_reaches_the_windows_own_buttons(live):
    its = live()
    its.change(language="de")
    scene(its)
    assert "Einstellungen" in [button.text() for button in its.findChildren(QPushButton)]
    its.change(language="en")
    scene(its)


def test_with_send_on_helpers_stay_on_top_and_leave_call_clear_and_alive(live, iscan, qtbot):
    its = live(SourceChoice("iscan", {"port": iscan.port}), send_keys=True)
    its.live.post(connection(its.profile, "iscan", "px", its.picture.setup.view, load_model()))
    for opening in (its.open_settings, its.open_wizard):
        opening()
        call = scene(its).regions.call
        corner = its.canvas.mapToGlobal(its.canvas.to_widget.map(QPointF(*call[:2])).toPoint())
        assert its.helper.windowFlags() & Qt.WindowType.WindowStaysOnTopHint
        assert not its.helper.frameGeometry().contains(corner)
    its.helper.next.click()  # the wizard now has the port
    qtbot.wait(800)
    frames = [binary(call.x + at % 3, call.y - 400 * (at < 30)) for at in range(220)]
    sender = threading.Thread(target=iscan.play, args=[frames])
    sender.start()
    qtbot.waitUntil(lambda: not sender.is_alive(), timeout=20_000)
    assert scene(its).calling


def test_minimising_pauses_and_a_call_brings_the_window_back(live, qtbot):
    its = live()
    its.press(Action(Verb.OPEN, PageId.LETTERS))
    its.showMinimized()
    qtbot.waitUntil(lambda: its.picture.scene.page == PageId.PAUSED)
    its.press(Action("long_nod"))
    qtbot.waitUntil(lambda: not its.isMinimized())


def test_what_the_other_person_types_is_heard_and_presses_nothing(live, qtbot):
    its = live()
    its.partner.setFocus()
    qtbot.keyClicks(its.partner, "Tea 4 you?")
    qtbot.keyClick(its.partner, Qt.Key.Key_Return)
    assert (scene(its).text_label, text(its)) == ("They said: Tea 4 you?", "")


def test_a_second_copy_types_but_saves_nothing(live):
    first, second = live(), live()
    first.press(Action(Verb.MARK, "?"))
    second.press(Action(Verb.MARK, ","))
    assert "Another Yarbus" in second.problem and text(second) == ","
    second.close()
    first.close()
    assert text(live()) == "?"


def test_a_remembered_source_that_is_gone_does_not_block_the_window(live):
    its = live(SourceChoice("gone"))
    scene(its)
    assert "Set up tracker" in its.status.text()


def test_errors_in_any_thread_are_logged_and_shown_and_the_text_is_kept(window, qtbot, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    FAULTS.install()
    threading.Thread(target=lambda: 1 / 0).start()
    qtbot.waitUntil(lambda: "ZeroDivisionError" in window.problem)
    window.press(Action(Verb.CALL))
    monkeypatch.setattr("yarbus.app.text.editor.Editor.delete", lambda _: {}["key"])
    window.press(Action(Verb.DELETE_WORD))
    qtbot.waitUntil(lambda: "KeyError" in window.problem)
    FAULTS.close_log()
    assert text(window) == "Café <b>" and scene(window).calling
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
