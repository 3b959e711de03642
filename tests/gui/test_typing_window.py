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
from PySide6.QtWidgets import QApplication, QPushButton

from yarbus import Decoder, load_model, load_trials
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.progress import PROGRESS, Progress, Tally
from yarbus.app.formats.recording.records import Pressed
from yarbus.app.formats.settings import DECLARED, SETTINGS, Settings
from yarbus.app.formats.tracker import CALIBRATION, SCREEN
from yarbus.app.formats.writings import Draft
from yarbus.app.gui.chart import Chart
from yarbus.app.gui.faults import FAULTS, log_path
from yarbus.app.gui.home import Home
from yarbus.app.gui.theme import THEMES, apply_theme
from yarbus.app.gui.typing.demo import demo_window
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.gui.typing.tiles import view_tiles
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
    window = TypingWindow(
        LiveSession(replace(setup_for(send_keys=True), draft=Draft("Café <b>"))), ""
    )
    window.live.feed = NoFeed("<i>No tracker")
    window.outputs.keep_calling = lambda calling: None
    qtbot.addWidget(window)
    window.show()
    return window


@pytest.fixture
def live(qtbot, monkeypatch):
    Profile().save(SETTINGS, Settings("qwerty", record=False))
    monkeypatch.setattr("yarbus.app.gui.output.outputs.Outputs.keep_calling", lambda *_: None)

    def open_window(choice=None, **changes):
        window = LiveWindow(Profile(), choice or SourceChoice(), load_model(), changes=changes)
        qtbot.addWidget(window)
        return window

    yield open_window
    apply_theme("light")


def view_of(window):
    window.live.wait()
    window.step()
    return window.frame.view


def text(window):
    return view_of(window).text


def look(window, box, ms):
    start_ms = window.live.runner.session.state.clock.t_ms
    for at in range(1, ms // 17):
        window.live.post(Sample(start_ms + 17 * at, box.x + at % 3, box.y))
    view_of(window)


def test_the_demo_types_in_the_window(qtbot):
    setup = setup_for("random", auto_capitals=False)
    qtbot.addWidget(window := demo_window(setup, "bring more water", speed=30, stay=False))
    window.show()
    qtbot.waitUntil(lambda: not window.isVisible(), timeout=60_000)
    assert window.frame.view.text == "bring more water"


def test_the_window_neither_decodes_nor_waits_for_the_disk(live, monkeypatch):
    threads, disk_is_free = {}, threading.Event()

    def spy(name, real):
        def spied(*arguments):
            threads.setdefault(name, set()).add(threading.current_thread().name)
            if name == "sync":
                disk_is_free.wait(30)
            return real(*arguments)

        return spied

    window = live(SourceChoice("gone"), record=True)
    window.live.post(connection(window.profile, "lsl", "px", window.frame.setup.view, load_model()))
    keys = view_of(window).keyboard.keys
    monkeypatch.setattr(os, "fsync", spy("sync", os.fsync))
    monkeypatch.setattr(Decoder, "posterior", spy("decode", Decoder.posterior))
    for at in range(60):
        window.live.post(Sample(17 * at, keys["to"[at // 30]].x + at % 3, keys["t"].y))
    window.press(Action(Verb.END))
    window.press(Action(Verb.CALL))
    while not window.live.frame.view.calling:
        time.sleep(0.01)
    disk_is_free.set()
    assert text(window) == "To" and threads == {"decode": {"session"}, "sync": {"disk_0"}}


def test_every_page_paints_with_icons_that_exist(window):
    # A study comes last, since it keeps the other pages shut.
    for name in (*PAGES.keys() - {PageId.PAUSED, PageId.WAKING, PageId.SPEED}, PageId.SPEED):
        window.press(Action(Verb.OPEN, name))
        shown = view_of(window)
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
    window = live(SourceChoice("iscan", {"port": iscan.port}))
    qtbot.wait(300)
    ours, theirs = view_of(window).keyboard.keys["q"], trial.keyboard.keys["q"]
    scale = 2 * ours.width / theirs.width  # the tracker's units are half their pixels
    screen = replace(window.frame.setup.view.screen, width_cm=30)
    to_x, to_y = (
        (ours.x - scale * theirs.x / 2, scale, 0),
        (ours.y - scale * theirs.y / 2, 0, scale),
    )
    window.profile.save(CALIBRATION, Calibration("iscan", screen, to_x, to_y), "iscan")
    window.profile.save(SCREEN, screen)
    window.close()
    window = live(SourceChoice("iscan", {"port": iscan.port}))
    qtbot.wait(300)
    sender = threading.Thread(
        target=iscan.play, args=[[binary(s.x / 2, s.y / 2) for s in trial.samples]]
    )
    sender.start()
    qtbot.waitUntil(lambda: not sender.is_alive(), timeout=20_000)
    qtbot.waitUntil(lambda: window.chart.bars[0].word == "penalty")
    assert len(where(window.chart, LIGHT.accent)[0]) > 200
    iscan.unplug()
    qtbot.waitUntil(lambda: "port" in window.status.text())
    qtbot.keyClick(window, Qt.Key.Key_Space)
    assert text(window) == "Penalty"


def test_the_pointer_reaches_the_corner_keys_of_a_moved_window(live, qtbot):
    window = live()
    window.setGeometry(70, 50, 700, 500)
    qtbot.wait(400)
    for letter in "qpzm":
        key = view_of(window).keyboard.keys[letter]
        QCursor.setPos(
            window.canvas.mapToGlobal(window.canvas.to_widget.map(QPointF(*key[:2])).toPoint())
        )
        qtbot.waitUntil(lambda letter=letter: window.frame.view.looked_at == letter)
    assert view_of(window).regions.viewport.width == 700


def test_mouse_keys_and_a_switch_work_without_a_tracker(window, qtbot):
    for key in (Qt.Key.Key_Space, Qt.Key.Key_3):
        look(window, view_of(window).regions.text, 300)
        for letter in "to":
            look(window, view_of(window).keyboard.keys[letter], 330)
        qtbot.keyClick(window, key)
    assert text(window) == "Café <b> to too"
    delete = next(c for c in view_of(window).controls if c.action.verb == Verb.DELETE_WORD)
    place = window.canvas.to_widget.map(QPointF(*delete.box[:2]))
    qtbot.mouseClick(window.canvas, Qt.MouseButton.LeftButton, pos=place.toPoint())
    before = len(where(window.canvas, LIGHT.bad)[0])
    for key in (Qt.Key.Key_Backspace, Qt.Key.Key_Left, Qt.Key.Key_Return):
        qtbot.keyClick(window, key)
    assert (text(window), view_of(window).calling) == ("Café <b>", True)
    assert len(where(window.canvas, LIGHT.bad)[0]) > before + 5000
    assert window.status.textFormat() == Qt.TextFormat.PlainText


def test_the_line_with_the_cursor_is_the_one_in_view(qtbot):
    setup = replace(setup_for(), draft=Draft("First " + "word " * 200 + "last"))
    qtbot.addWidget(window := TypingWindow(LiveSession(setup), ""))
    window.show()
    window.press(Action(Verb.OPEN, PageId.EDIT))
    window.press(Action(Verb.SELECT, "0:5"))
    foot = QPointF(0, view_of(window).regions.text.bottom)
    assert sum(where(window.canvas, LIGHT.accent)[0] < window.canvas.to_widget.map(foot).y()) > 200


def test_settings_words_and_phrases_apply_at_once_and_survive_a_restart(live, tmp_path, qtbot):
    window = live()
    window.press(Action(Verb.CALL))
    window.open_settings()
    dialog = window.helper
    assert dialog.fields.keys() == DECLARED.keys()
    dialog.fields["theme"].setCurrentText("Dark")
    dialog.fields["end_dwell_ms"].setValue(5)
    (tmp_path / "letter.txt").write_text("Dear Oksanka. Love to Oksanka.")
    dialog.learn_from(tmp_path / "letter.txt")
    qtbot.waitUntil(lambda: "5 words" in dialog.message.text())
    window.toggle_full_screen()
    assert view_of(window).calling
    dialog.refresh()
    assert not dialog.isModal() and dialog.words.item(0).text() == "Oksanka"
    window.close()
    apply_theme("light")
    window = live()
    view_of(window)
    assert (window.frame.settings.end_dwell_ms, window.frame.setup.words.added) == (
        350,
        ("Oksanka",),
    )
    assert len(where(window.canvas, THEMES["dark"].key)[0]) > 10_000


def test_the_progress_page_plots_each_day(live, qtbot):
    days = {f"2026-01-0{n}": Tally(10 * n, 50 * n, 60_000, 10, 9, 1, 5.0) for n in (1, 2)}
    Profile().save(PROGRESS, Progress(days))
    window = live()
    window.open_settings()
    window.helper.tabs.setCurrentIndex(window.helper.tabs.count() - 1)
    plots = window.helper.tabs.currentWidget().plots.values()
    qtbot.waitUntil(lambda: len(plots) == 4 and all(plot.listDataItems() for plot in plots))
    shown = [plot.listDataItems()[0].getData()[1].tolist() for plot in plots]
    assert shown == [[10, 20], [10, 5], [90, 90], [0.5, 0.5]]


def test_it_starts_at_login_only_while_that_is_set(live, tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("it would write to the real start-up folder")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    window = live()
    for wanted in (True, False):
        window.change(start_at_login=wanted)
        view_of(window)
        assert (tmp_path / "autostart" / "yarbus.desktop").exists() == wanted


def test_the_session_hears_when_a_switch_cannot_reach_the_window(live, monkeypatch):
    monkeypatch.setattr(QApplication, "activeWindow", lambda: None)
    window = live(SourceChoice("gone"), send_keys=True, switch_selects=True, rest_selects=False)
    window.follow_screen()
    view_of(window)
    assert not window.live.runner.session.state.chooser._switch_reaches
    assert "switch cannot reach" in window.status.text()


def test_with_no_tracker_a_switch_scans_through_a_dialog_and_then_closes_it(live, qtbot):
    window = live(SourceChoice("gone"), switch_selects=True, scan_step_ms=600)
    window.open_settings()
    qtbot.waitUntil(window.helper.isActiveWindow)

    def press():
        qtbot.keyClick(QApplication.focusWindow(), Qt.Key.Key_Space)
        view_of(window)
        qtbot.waitUntil(lambda: not window.live.runner.session.state.access._switch.is_down)
        return view_of(window).scan

    assert press().lit[0].action.verb == Verb.CALL and window.helper.isVisible()
    assert len(where(window.canvas, LIGHT.accent)[0]) > 10_000
    qtbot.waitUntil(lambda: view_of(window).scan.lit[0].action.verb == Verb.CHARACTER)
    assert press().is_inside and not window.helper.isVisible()


def test_choosing_a_group_of_one_control_closes_a_dialog_too(live, qtbot):
    window = live(SourceChoice("gone"), switch_selects=True, scanning="always", two_switches=True)
    window.live.post(Pressed(window.live.feed.now_ms(), Action(Verb.OPEN, PageId.PAUSED)))
    qtbot.waitUntil(lambda: view_of(window).scan is not None and window.isActiveWindow())
    window.open_settings()
    qtbot.waitUntil(window.helper.isActiveWindow)
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Space, Qt.Key.Key_Return):
        qtbot.wait(400)
        assert window.helper.isVisible()
        qtbot.keyClick(QApplication.focusWindow(), key)
    qtbot.waitUntil(lambda: view_of(window).page == PageId.WAKING)
    assert not window.helper.isVisible()


def test_a_change_of_language_reaches_the_windows_own_buttons(live):
    window = live()
    window.change(language="de")
    view_of(window)
    assert "Einstellungen" in [button.text() for button in window.findChildren(QPushButton)]
    window.change(language="en")
    view_of(window)


def test_with_send_on_helpers_stay_on_top_and_leave_call_clear_and_alive(live, iscan, qtbot):
    window = live(SourceChoice("iscan", {"port": iscan.port}), send_keys=True)
    window.live.post(
        connection(window.profile, "iscan", "px", window.frame.setup.view, load_model())
    )
    for opening in (window.open_settings, window.open_wizard):
        opening()
        call = view_of(window).regions.call
        corner = window.canvas.mapToGlobal(
            window.canvas.to_widget.map(QPointF(*call[:2])).toPoint()
        )
        assert window.helper.windowFlags() & Qt.WindowType.WindowStaysOnTopHint
        assert not window.helper.frameGeometry().contains(corner)
    window.helper.next.click()  # the wizard now has the port
    qtbot.wait(800)
    frames = [binary(call.x + at % 3, call.y - 400 * (at < 30)) for at in range(220)]
    sender = threading.Thread(target=iscan.play, args=[frames])
    sender.start()
    qtbot.waitUntil(lambda: not sender.is_alive(), timeout=20_000)
    assert view_of(window).calling


def test_minimising_pauses_and_a_call_brings_the_window_back(live, qtbot):
    window = live()
    window.press(Action(Verb.OPEN, PageId.LETTERS))
    window.showMinimized()
    qtbot.waitUntil(lambda: window.frame.view.page == PageId.PAUSED)
    window.press(Action("long_nod"))
    qtbot.waitUntil(lambda: not window.isMinimized())


def test_what_the_other_person_types_is_heard_and_presses_nothing(live, qtbot):
    window = live()
    window.partner.setFocus()
    qtbot.keyClicks(window.partner, "Tea 4 you?")
    qtbot.keyClick(window.partner, Qt.Key.Key_Return)
    assert (view_of(window).heard, text(window)) == ("They said: Tea 4 you?", "")


def test_what_is_typed_in_a_second_window_becomes_a_document(live):
    first, second = live(), live()
    first.press(Action(Verb.MARK, "?"))
    second.press(Action(Verb.MARK, ","))
    assert "Another Yarbus" in second.problem and text(second) == ","
    second.close()
    first.close()
    third = live()
    assert (text(third), third.frame.setup.shelf.texts["Conversation (2)"]) == ("?", ",")


def test_the_lock_that_a_power_cut_leaves_does_not_stop_saving(live):
    (Profile().folder / "in-use.lock").touch()
    window = live()
    window.press(Action(Verb.MARK, "?"))
    window.close()
    assert text(live()) == "?"


def test_an_open_dialog_the_banner_and_warnings_follow_a_change_of_language(live, qtbot):
    window = live()
    window.profile.report("The {kind} cannot be saved: {cause}.", kind="draft", cause="x")
    window.open_settings()
    dialog = window.helper
    dialog.tabs.setCurrentIndex(2)
    qtbot.keyClicks(dialog.boards.form.label, "Half a phr")
    window.change(language="de")
    window.press(Action(Verb.CALL))
    banner = view_tiles(view_of(window), window.frame.settings, LIGHT, "")[-1]
    qtbot.waitUntil(lambda: dialog.tabs.tabText(dialog.tabs.currentIndex()) == "Auswählen")
    qtbot.waitUntil(lambda: dialog.boards.form.label.text() == "Half a phr")
    assert (dialog.boards.name.text(), banner.text[:9]) == ("Meine", "Hilferuf:")
    assert "Entwurf" in window.problem
    window.change(language="en")
    view_of(window)


def test_the_alarm_starts_while_the_window_is_busy(qtbot, monkeypatch):
    sounded = threading.Event()
    monkeypatch.setattr("yarbus.app.gui.output.sound.play", lambda *_: sounded.set())
    qtbot.addWidget(window := TypingWindow(LiveSession(setup_for()), ""))
    window.press(Action(Verb.CALL))
    assert sounded.wait(20)  # without a turn of Qt's event loop


def test_a_tracker_that_is_slow_to_close_does_not_hold_up_the_window(live, qtbot):
    window, may_close, closed = live(SourceChoice("gone")), threading.Event(), []
    window.live.feed.close = lambda: closed.append(may_close.wait(5))
    window.open_wizard()
    window.helper.close()
    may_close.set()
    qtbot.waitUntil(lambda: closed == [True])


def test_a_remembered_source_that_is_gone_does_not_block_the_window(live):
    window = live(SourceChoice("gone"))
    view_of(window)
    assert "Set up tracker" in window.status.text()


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
    assert text(window) == "Café <b>" and view_of(window).calling
    assert "Traceback" in log_path().read_text()


def test_home_opens_each_window_and_a_try_with_the_mouse_keeps_the_tracker(qtbot, iscan):
    Profile().save(SOURCE, choice := SourceChoice("iscan", {"port": iscan.port}))
    qtbot.addWidget(home := Home())
    opened = []
    for way in home.buttons.values():
        way.click()
        opened.append(type(home.opened).__name__)
    home.opened.close()
    assert opened == ["TypingWindow", "LiveWindow", *["Wizard"] * 2, *["LiveWindow"] * 2, "Player"]
    assert Profile().load(SOURCE) == choice
