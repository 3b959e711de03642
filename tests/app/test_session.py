"""Typing by gaze alone."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from gazer import STEP_MS, Gazer, setup_for

from yarbus import Sample
from yarbus.app.typing.editor import Draft
from yarbus.models.gaze.fixations import POINTER
from yarbus.models.language.personal import PersonalWords
from yarbus.stimuli.gaze import Tick
from yarbus.stimuli.keyboard import LAYOUTS
from yarbus.stimuli.regions import BEST_SLOT
from yarbus.stimuli.scene import Action, Page, Verb


@pytest.mark.parametrize("layout", LAYOUTS)
def test_words_are_ended_deleted_and_brought_back(layout):
    gazer = Gazer(setup_for(layout))
    gazer.write("more")
    gazer.write("water")
    gazer.choose(Verb.DELETE_WORD)
    assert gazer.text == "More"
    gazer.choose(Verb.UNDO)
    gazer.choose(Verb.MARK, "?")
    gazer.write("why")
    assert gazer.text == "More water? Why"


def test_words_that_share_a_path_are_all_on_offer():
    gazer = Gazer(draft=Draft("So"))
    for word in ("i", "a", "to", "too", "of", "off", "its", "it's", "were", "we're", "café"):
        gazer.write(word, word.replace("'", "").replace("é", "e"))
    assert gazer.text == "So I a to too of off its it's were we're café"


def test_an_alternative_can_replace_the_word_just_written():
    gazer = Gazer()
    gazer.write("to")
    gazer.choose(Verb.PICK, "too")
    assert gazer.text == "Too"
    assert gazer.session.snapshot().words.counts == {"too": 1}


def test_the_guess_and_a_completion_show_on_the_key_being_looked_at():
    gazer = Gazer(draft=Draft("So"))
    gazer.trace("tomor")
    assert (gazer.session.scene().looked_at, gazer.session.scene().completion) == ("r", "tomorrow")
    gazer.choose(Verb.PICK, "tomorrow")
    gazer.trace("then")
    assert (gazer.text, gazer.session.scene().guess) == ("So tomorrow", "then")


def test_cancel_and_glances_at_the_chart_add_no_letters():
    gazer = Gazer()
    gazer.trace("xq")
    gazer.choose(Verb.CANCEL)
    gazer.trace("wa")
    gazer.look(*gazer.session.frame.chart[:2], 400)
    gazer.trace("ter")
    gazer.look_away()
    assert len(gazer.session.words.pipeline.fixations) == 5


def test_offensive_words_are_typeable_but_never_completed():
    gazer = Gazer()
    gazer.trace("fuc")
    scene = gazer.session.scene()
    assert not [c for c in scene.controls if c.caption == "complete" and "fuck" in c.label.lower()]
    gazer.write("fuck", "k")
    assert gazer.text == "Fuck"


def test_a_spelled_word_joins_the_dictionary_and_undo_unlearns_it():
    gazer = Gazer(setup_for("random"))
    gazer.choose(Verb.OPEN, Page.LETTERS)
    for character in "zyx":
        gazer.choose(Verb.CHARACTER, character)
    gazer.choose(Verb.OPEN, Page.ACCENTS)
    gazer.choose(Verb.CHARACTER, "ğ")
    gazer.choose(Verb.BACKSPACE)
    gazer.choose(Verb.DONE)
    assert (gazer.text, gazer.session.snapshot().words.added) == ("Zyx", ("Zyx",))
    gazer.choose(Verb.UNDO)
    assert gazer.session.snapshot().words == PersonalWords()


def test_spelling_is_offered_when_no_word_fits():
    gazer = Gazer()
    gazer.trace("qpzmxkvqp")
    assert "Spell it" in [control.label for control in gazer.session.scene().controls]


def test_a_long_stare_acts_once():
    gazer = Gazer(draft=Draft("one two three"))
    gazer.look(*gazer.control(Verb.DELETE_WORD).box[:2], 5000)
    assert gazer.text == "one two"


@pytest.mark.parametrize("gap_ms", [100, 500, 5000])
@pytest.mark.parametrize("silent", [False, True])
def test_a_lost_eye_advances_no_dwell(gap_ms, silent):
    gazer = Gazer(draft=Draft("kept"))
    place = gazer.control(Verb.DELETE_WORD).box[:2]
    gazer.look(*place, 800)
    if silent:
        gazer.t_ms += gap_ms
        gazer.session.feed(Tick(gazer.t_ms))
    else:
        gazer.look(*place, gap_ms, valid=False)
    gazer.look(*place, 50)
    assert gazer.acted == []


def test_a_frozen_or_raving_tracker_does_nothing_and_typing_resumes():
    gazer, rng = Gazer(draft=Draft("kept")), random.Random(0)
    place = gazer.control(Verb.DELETE_WORD).box[:2]
    for at in range(1200):
        junk = (rng.choice([math.nan, 1e300, rng.uniform(0, 1920)]), rng.uniform(0, 1080))
        gazer.session.feed(Sample(at * STEP_MS, *(place if at < 300 else junk)))
    assert gazer.acted == []
    gazer.t_ms = 1200 * STEP_MS
    gazer.choose(Verb.CANCEL)
    gazer.write("water")
    assert gazer.text == "kept water"


def test_speaking_and_clearing_are_asked_twice_by_gaze():
    gazer = Gazer(draft=Draft("hello"))
    gazer.choose(Verb.SPEAK)
    gazer.look_away(7000)
    assert (gazer.session.page, Action(Verb.SPEAK) in gazer.acted) == (Page.WORDS, False)
    for action in (Action(Verb.OPEN, Page.MORE), Action(Verb.CLEAR), Action(Verb.CLEAR)):
        assert gazer.text == "hello"
        gazer.choose(*action)
    assert gazer.text == ""


def test_pause_gates_everything_but_the_call():
    gazer = Gazer(draft=Draft("kept"))
    gazer.choose(Verb.OPEN, Page.PAUSED)
    for verb in (Verb.DELETE_WORD, Verb.SPEAK, Verb.SEND, Verb.CLEAR):
        gazer.session.press(Action(verb))
    gazer.choose(Verb.CALL)
    assert [action.verb for action in gazer.acted] == [Verb.OPEN, Verb.CALL]
    assert gazer.session.scene().calling


def test_aimless_looking_pauses_by_itself():
    gazer, rng = Gazer(), random.Random(0)
    while gazer.session.page is Page.WORDS and gazer.t_ms < 60_000:
        gazer.look(rng.uniform(100, 1400), rng.uniform(400, 800), 300)
    assert (gazer.session.page, gazer.text) == (Page.PAUSED, "")


def test_nodding_calls_for_help_when_the_calibration_is_far_off():
    gazer = Gazer(page=Page.PAUSED)
    gazer.offset = (700, -500)
    for y in [0, 1080] * 4 + [0]:
        gazer.look(960, y, 400)
    assert (gazer.session.calling, gazer.session.page) == (True, Page.RESCUE)


@pytest.mark.parametrize("verb", [Verb.RECENTRE, Verb.RECALIBRATE])
@pytest.mark.parametrize("confirmed", [True, False])
def test_a_new_calibration_stays_only_if_confirmed_by_gaze(verb, confirmed):
    gazer = Gazer()
    old, gazer.offset = gazer.session.calibration, (150, -90)
    gazer.session.press(Action(verb))
    gazer.follow_dots()
    if confirmed:
        gazer.choose(Verb.CONFIRM)
        gazer.choose(Verb.CONFIRM)
        gazer.write("water")
    else:
        gazer.look_away(18_000)
    assert gazer.session.page is Page.WORDS
    assert (gazer.session.calibration != old, gazer.text == "Water") == (confirmed, confirmed)


def test_without_a_calibration_gaze_alone_gets_one():
    gazer = Gazer(calibration=None, page=Page.LAYOUTS)
    gazer.look(5, 5, 3200)
    gazer.follow_dots()
    gazer.choose(Verb.CONFIRM)
    gazer.choose(Verb.CONFIRM)
    assert gazer.session.calibration and gazer.session.page is Page.LAYOUTS


def test_practice_teaches_the_model_and_leaves_the_text_alone():
    gazer = Gazer(page=Page.PRACTICE)
    gazer.offset = (30, 0)
    for _ in range(5):
        gazer.trace(gazer.session.scene().prompt)
        gazer.look(*gazer.session.frame.row_slot(BEST_SLOT)[:2], 700)
    gazer.choose(Verb.BACK)
    assert "of 5 words" in gazer.session.scene().hint
    assert gazer.text == ""
    assert gazer.session.snapshot().adaptation.correction[0, 0] > 0.2


def leave_by_gaze(gazer):
    for _ in range(6):
        gazer.follow_dots()
        controls = gazer.session.scene().controls
        ways = (Verb.BACK, Verb.DONE, Verb.CONFIRM, Verb.LAYOUT, Verb.RECORD, Verb.OPEN)
        if gazer.session.page is not Page.WORDS:
            gazer.choose(
                *next(c.action for verb in ways for c in controls if c.action.verb is verb)
            )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_state_that_gaze_can_enter_gaze_can_leave(layout):
    setup = replace(setup_for(layout, send_keys=True), draft=Draft("hello"))
    routes, seen = [(Page.WORDS, []), (Page.RESCUE, [])], {Page.WORDS, Page.RESCUE}

    def follow(start, route):
        gazer = Gazer(setup, page=start)
        for action in route:
            gazer.choose(*action)
        return gazer

    for start, route in routes:
        controls = follow(start, route).session.scene().controls
        for action in {
            c.action.verb if c.look == "letter" else c.action: c.action for c in controls
        }.values():
            gazer = follow(start, [*route, action])
            assert len(gazer.acted) == len(route) + 1, action
            if gazer.session.page not in seen:
                seen.add(gazer.session.page)
                routes.append((start, [*route, action]))
            leave_by_gaze(gazer)
            assert gazer.session.page is Page.WORDS, (route, action)
    assert set(Page) - seen == {Page.CONFIRMING}  # passed through on the way out of CALIBRATING


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("travel_ms", [500, 1500])
def test_a_slow_curved_pointer_with_brief_pauses_types_hello(layout, travel_ms):
    gazer = Gazer(setup_for(layout, auto_capitals=False), source="mouse", ivt=POINTER)
    session, here, t_ms = gazer.session, np.array([960.0, 60.0]), 0.0
    stops = [(session.scene().keyboard.keys[letter], 250) for letter in "helo"]
    for box, pause_ms in [*stops, (session.frame.row_slot(BEST_SLOT), 1000)]:
        way = np.array(box[:2]) - here
        shares = (1 - np.cos(np.linspace(0, np.pi, round(travel_ms / STEP_MS)))) / 2
        for share in [*shares, *[1] * round(pause_ms / STEP_MS)]:
            point = here + share * way + 0.15 * np.sin(np.pi * share) * way[::-1] * (1, -1)
            session.feed(Sample(t_ms := t_ms + STEP_MS, *point.round()))
        here = here + way
    assert gazer.text == "hello"


def test_real_picture_viewing_types_next_to_nothing(data):
    tables = [np.genfromtxt(p, delimiter=",")[1:] for p in sorted(data.glob("lund2013/*_img_*"))]
    xy = np.vstack(
        [t[np.searchsorted(t[:, 0], np.arange(0, t[-1, 0], STEP_MS)), 1:3] for t in tables]
    )
    for page, most in ((Page.PAUSED, 0), (Page.WORDS, 2)):
        gazer = Gazer(page=page)
        for at, (x, y) in enumerate((xy * (1920 / 1024, 1080 / 768)).tolist()):
            gazer.session.feed(Sample(at * STEP_MS, x, y))
        assert len(gazer.text.split()) <= most  # in 2.3 minutes
        assert not {a.verb for a in gazer.acted} & {Verb.SPEAK, Verb.SAY, Verb.CLEAR, Verb.CALL}
