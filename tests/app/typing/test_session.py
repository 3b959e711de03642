"""One session for the life of the window, which gaze can always get about in."""

from dataclasses import replace

import pytest
from gazer import Gazer, setup_for

from yarbus import Box, load_model
from yarbus.app.formats.recording.records import (
    Connected,
    VisibilityChanged,
    WindowMoved,
)
from yarbus.app.formats.settings import DECLARED, Settings
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.effects import Failed, Speak
from yarbus.app.typing.pages.page import PAGES
from yarbus.stimuli.screen import Screen
from yarbus.stimuli.view import Action, PageId, Verb


def test_a_call_and_undo_outlast_every_change():
    gazer, screen = Gazer(), Screen(1280, 720)
    gazer.write("water")
    gazer.choose(Verb.CALL)
    for change in (
        {"full_screen": True},
        {"layout": "random"},
        {"language": "de"},
        {"record": True},
    ):
        gazer.change(**change)
    gazer.handle(WindowMoved(Box(900, 500, 1500, 900)))
    other = plain_setup(load_model(), Settings(), screen=screen)
    gazer.handle(Connected("lsl", False, other.ivt, None, other.adaptation, other.view))
    gazer.press(Verb.UNDO)
    assert (gazer.view.calling, gazer.text, gazer.view.regions.viewport) == (True, "", screen.box)


def test_a_bad_setting_is_refused_and_changes_nothing():
    gazer = Gazer()
    for change in ({"end_dwell_ms": 5}, {"layout": "none"}, {"theme": 7}):
        gazer.change(**change, show_chart=False)
        assert next(iter(change)) in gazer.view.hint
    assert gazer.state.settings == setup_for().settings


def test_with_a_decoder_that_always_fails_one_can_still_call_undo_and_spell(monkeypatch):
    gazer = Gazer()
    gazer.write("water")
    gazer.runner._listener = gazer.effects.append
    monkeypatch.setattr("yarbus.Decoder.posterior", lambda *_: 1 / 0)
    for _ in range(2):
        gazer.look_away()
        gazer.look(*gazer.state.layout.keyboard.keys["g"][:2], 400)
        gazer.look_away()
    assert gazer.page == PageId.LETTERS and len(gazer.made(Failed)) == 1
    monkeypatch.setattr("yarbus.FixationDetector.update", lambda *_: 1 / 0)
    gazer.go("Call", "Undo", "H", "i", "Space")
    assert (gazer.view.calling, gazer.text) == (True, "Hi")


@pytest.mark.parametrize("page", ["words", "letters", "more", "practice", "sending", "layouts"])
def test_a_hidden_window_pauses_any_page_and_a_nod_brings_it_back(page):
    gazer = Gazer(page=page, draft=Draft("kept"))
    gazer.handle(VisibilityChanged(True))
    gazer.look_away()
    for control in gazer.view.controls:
        gazer.look(*control.box[:2], 2600)
    assert (gazer.page, gazer.acted) == (PageId.PAUSED, [Action(Verb.OPEN, PageId.PAUSED)])
    gazer.nod()
    assert gazer.view.is_urgent


def test_pause_gates_everything_but_the_call_and_the_replies():
    gazer = Gazer(draft=Draft("kept"))
    gazer.go("Pause")
    for verb in (Verb.DELETE_WORD, Verb.SPEAK, "send", Verb.CLEAR):
        gazer.press(verb)
    gazer.press(Verb.OPEN, PageId.MORE)
    gazer.go("Call", "No")
    assert (gazer.page, gazer.text, gazer.view.calling) == (PageId.PAUSED, "kept", True)
    assert gazer.made(Speak) == [Speak("No")]


@pytest.mark.parametrize("verb", [Verb.RECENTRE, Verb.RECALIBRATE])
@pytest.mark.parametrize("confirmed", [True, False])
def test_a_new_calibration_stays_only_if_confirmed_by_gaze(verb, confirmed):
    gazer = Gazer()
    old, gazer.offset = gazer.state.gaze.calibration, (150, -90)
    gazer.press(verb)
    gazer.follow_dots()
    if confirmed:
        gazer.go("Keep", "Keep")
        gazer.write("water")
    else:
        gazer.look_away(18_000)
    assert (gazer.page, gazer.state.gaze.on_trial) == (PageId.WORDS, None)
    assert (gazer.state.gaze.calibration != old, gazer.text == "Water") == (confirmed, confirmed)


def test_without_a_calibration_gaze_alone_gets_one():
    gazer = Gazer(calibration=None, page=PageId.LAYOUTS)
    gazer.look(5, 5, 3200)
    gazer.follow_dots()
    gazer.go("Keep", "Keep")
    assert gazer.state.gaze.calibration and gazer.page == PageId.LAYOUTS


@pytest.mark.parametrize("kept", [True, False])
def test_a_setting_changed_by_gaze_goes_back_unless_it_is_kept(kept):
    gazer = Gazer()
    gazer.go("More", "Settings", "Choosing", "Rest on a button (ms)", "1600")
    assert gazer.state.settings.control_dwell_ms == 1600
    assert gazer.session.snapshot().settings.control_dwell_ms == 900
    gazer.go("Keep") if kept else gazer.look_away(16_000)
    for settings in (gazer.state.settings, gazer.session.snapshot().settings):
        assert settings.control_dwell_ms == (1600 if kept else 900)


def test_every_value_of_every_setting_that_gaze_offers_is_valid():
    for name, setting in DECLARED.items():
        for value in setting.options():
            assert getattr(Settings().changed({name: value}), name) == value


def leave_by_gaze(gazer):
    for _ in range(12):
        gazer.follow_dots()
        controls = gazer.view.controls
        if gazer.page == PageId.WORDS and not gazer.state.writer.aside:
            return
        ways = ("leave", Verb.BACK, Verb.DONE, Verb.CONFIRM, "layout", "record", Verb.OPEN)
        if gazer.state.study.is_running:
            ways = (Verb.CONFIRM, Verb.STOP, *ways)
        found = [c.action for verb in ways for c in controls if c.action.verb == verb]
        more = [c.action for c in controls if c.action == (Verb.NEXT, "bar")]
        gazer.choose(
            *(
                more
                if more and found[0].verb == Verb.OPEN and not gazer.session.page.is_home
                else found
            )[0]
        )


@pytest.mark.parametrize("layout", ["qwerty", "large"])
def test_every_state_that_gaze_can_enter_gaze_can_leave(layout):
    setup = replace(setup_for(layout, send_keys=True, predict=False), draft=Draft("hello"))
    starts = (PageId.WORDS, PageId.RESCUE, PageId.LAYOUTS, PageId.CONSENT, "review", "sending")
    routes, tried, seen = [(start, []) for start in starts], set(), set()
    for start, route in routes:
        gazer = Gazer(setup, page=start, rate_hz=15)
        for action in route[:-1]:
            gazer.press(*action)
        for action in route[-1:]:
            gazer.choose(*action)
        seen.add(gazer.page)
        for action, *_ in gazer.view.controls:
            leads_to = (
                action.value.partition(":")[0] if action.verb in (Verb.OPEN, Verb.NEXT) else ""
            )
            shared = action.verb in (Verb.CALL, Verb.REPLY, Verb.OPEN)
            kind = ("" if shared else gazer.page, action.verb, leads_to)
            kind += (len(route),) * (action == (Verb.NEXT, "bar") and len(route) < 5)
            if kind not in tried and gazer.page != PageId.ASKING:
                tried.add(kind)
                routes.append((start, [*route, action]))
        leave_by_gaze(gazer)
        assert gazer.page == PageId.WORDS, route
    # Three follow a word written aside, and one is a step that leads straight on.
    assert set(PAGES) - seen <= {"found", "named", "renamed", PageId.SPEED}


@pytest.mark.parametrize("size", [(640, 360), (1280, 680), (1920, 1040)])
@pytest.mark.parametrize("layout", ["qwerty", "large"])
def test_no_two_controls_of_a_page_overlap_and_all_are_in_the_window(layout, size):
    gazer = Gazer(setup_for(layout, send_keys=True), draft=Draft("Hello there. " * 30))
    gazer.handle(WindowMoved(view := Box(960, 540, *size)))
    # A study comes last, since it keeps the other pages shut.
    for name in (*PAGES.keys() - {PageId.PAUSED, PageId.WAKING, PageId.SPEED}, PageId.SPEED):
        gazer.press(Verb.OPEN, name)
        boxes = [its.box for its in gazer.view.controls if its.style != "area"]
        for at, a in enumerate(boxes):
            assert view.grown(1).contains(a.left, a.top) and view.grown(1).contains(
                a.right, a.bottom
            )
            for b in boxes[:at]:
                assert not a._replace(
                    width=a.width + b.width - 1, height=a.height + b.height - 1
                ).contains(b.x, b.y), name
