"""Rests, blinks, switches and the nod."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from gazer import STEP_MS, Gazer, setup_for

from yarbus import Sample, load_model
from yarbus.app.formats.recording.records import (
    Switched,
)
from yarbus.app.formats.settings import Settings
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.effects import Speak
from yarbus.stimuli.gaze import Tick
from yarbus.stimuli.regions import BEST_SLOT
from yarbus.stimuli.screen import Screen
from yarbus.stimuli.view import Action, PageId, Verb


def test_a_long_stare_acts_once_through_slips_and_says_why():
    gazer = Gazer(draft=Draft("one two three"))
    gazer.look_away()
    delete = gazer.control(Verb.DELETE_WORD)
    for _ in range(4):
        gazer.look(*delete.box[:2], 1200)
        gazer.look_away(100)
    assert (gazer.text, gazer.view.held) == ("one two", delete)
    gazer.choose(Verb.DELETE_WORD)
    assert gazer.text == "one"


@pytest.mark.parametrize("rate_hz", [10, 12, 14, 30, 60, 250, 2000])
@pytest.mark.parametrize("trouble", ["none", "invalid", "missing", "slips", "every other"])
def test_a_rest_works_at_any_rate_with_losses_and_slips(rate_hz, trouble):
    gazer = Gazer(draft=Draft("one two"), rate_hz=rate_hz)
    gazer.look_away()
    place, start_ms = gazer.control(Verb.DELETE_WORD).box[:2], gazer.t_ms
    while not gazer.acted and gazer.t_ms - start_ms < 1900:
        phase = (gazer.t_ms - start_ms) % 400
        odd = round(gazer.t_ms / gazer.step_ms) % 2
        if phase >= 280 and trouble == "missing":
            gazer.t_ms += gazer.step_ms
        elif phase >= 280 and trouble == "slips":
            gazer.look_away(gazer.step_ms)
        else:
            lost = (phase >= 280 and trouble == "invalid") or (odd and trouble == "every other")
            gazer.look(*place, gazer.step_ms, valid=not lost)
    assert gazer.text == "one" and gazer.t_ms - start_ms >= 800
    assert trouble != "none" or gazer.t_ms - start_ms <= 901 + 1.5 * gazer.step_ms


@pytest.mark.parametrize("rate_hz", [10, 12, 500])
def test_words_are_traced_and_the_aim_recalibrated_at_any_rate(rate_hz):
    gazer = Gazer(rate_hz=rate_hz)
    gazer.press(Verb.RECENTRE)
    gazer.follow_dots()
    gazer.go("Keep", "Keep")
    gazer.trace("water", 450)
    gazer.choose(Verb.PICK, "water")
    assert gazer.text == "Water"


def test_looking_to_and_fro_chooses_neither():
    gazer = Gazer(draft=Draft("kept"))
    gazer.look_away()
    for _ in range(10):
        gazer.look(*gazer.control(Verb.DELETE_WORD).box[:2], 100)
        gazer.look(*gazer.view.regions.text[:2], 230)
    assert gazer.acted == []


@pytest.mark.parametrize("gap_ms", [100, 500, 5000])
@pytest.mark.parametrize("silent", [False, True])
def test_a_lost_eye_advances_no_rest(gap_ms, silent):
    gazer = Gazer(draft=Draft("kept"))
    gazer.look_away()
    place = gazer.control(Verb.DELETE_WORD).box[:2]
    gazer.look(*place, 800)
    if silent:
        gazer.t_ms += gap_ms
        gazer.handle(Tick(gazer.t_ms))
    else:
        gazer.look(*place, gap_ms, valid=False)
    gazer.look(*place, 50)
    assert gazer.acted == []
    gazer.look(*place, 400)
    assert bool(gazer.acted) == (gap_ms < 1000)


def test_a_frozen_or_raving_tracker_does_nothing_and_typing_resumes():
    gazer, rng = Gazer(draft=Draft("kept")), random.Random(0)
    gazer.look_away()
    place = gazer.control(Verb.DELETE_WORD).box[:2]
    for at in range(20, 1200):
        junk = (rng.choice([math.nan, 1e300, rng.uniform(0, 1920)]), rng.uniform(0, 1080))
        gazer.handle(Sample(at * STEP_MS, *(place if at < 300 else junk)))
    assert gazer.acted == []
    gazer.t_ms = 1200 * STEP_MS
    gazer.choose(Verb.CANCEL)
    gazer.write("water")
    assert gazer.text == "kept water"


def test_a_question_that_comes_up_under_the_eyes_waits_for_them_to_move():
    gazer = Gazer(page=PageId.LAYOUTS)
    answer = gazer.labelled("Alphabetical").box
    gazer.look(answer.left + 20, answer.y, 6000)
    assert (gazer.acted, gazer.view.held.label) == ([], "Alphabetical")
    gazer.look(answer.x, answer.y, 2700)
    assert gazer.state.settings.layout == "alphabetical"


def test_a_stare_at_the_corner_of_a_reply_is_not_taken_for_one_at_its_label():
    gazer = Gazer()
    gazer.look_away()
    yes = gazer.labelled("Yes").box
    gazer.look(yes.left + 5, yes.bottom - 5, 2000)
    assert gazer.acted == [] and gazer.view.dwelling.label == "Yes"


def test_reading_an_answer_does_not_give_it():
    gazer = Gazer(page=PageId.LAYOUTS)
    gazer.look_away()
    answer = gazer.labelled("Alphabetical").box
    for share in (0.15, 0.5, 0.85) * 4:
        gazer.look(answer.left + share * answer.width, answer.y, 500)
    assert gazer.acted == []


def test_yes_lies_far_from_every_phrase_that_leads_to_it():
    gazer = Gazer(page="category:Comfort")
    for phrase in [its for its in gazer.view.controls if its.guarded]:
        gazer.choose(*phrase.action)
        yes = gazer.control(*phrase.action).box
        assert math.dist(yes[:2], phrase.box[:2]) > 15 * gazer.state.gaze.px_per_deg
        assert gazer.view.large_text == phrase.label
        gazer.press(Verb.BACK)
    assert gazer.made(Speak) == []


@pytest.mark.parametrize("by", ["blink", "switch"])
def test_a_long_blink_or_a_switch_chooses_in_place_of_rests(by):
    gazer = Gazer(setup_for(rest_selects=False, **{f"{by}_selects": True}), draft=Draft("a b"))
    gazer.look_away()
    place = gazer.control(Verb.DELETE_WORD).box[:2]
    gazer.look(*place, 2000)
    gazer.look(*place, 250, valid=False)
    gazer.look(*place, 200)
    assert gazer.text == "a b"
    gazer.look(*place, 800, valid=False) if by == "blink" else gazer.handle(Switched())
    gazer.look(*place, 200)
    assert gazer.text == "a"
    gazer.choose(Verb.CALL)
    assert gazer.view.calling


def test_rests_cannot_be_turned_off_with_nothing_in_their_place():
    gazer = Gazer(setup_for(rest_selects=False), draft=Draft("a b"))
    gazer.choose(Verb.DELETE_WORD)
    assert gazer.text == "a"


@pytest.mark.parametrize("hold_ms", [250, 400, 2500])
def test_nodding_quickly_or_slowly_calls_however_far_off_the_aim_is(hold_ms):
    gazer = Gazer(page=PageId.PAUSED)
    gazer.offset = (-400, -500)
    gazer.nod(hold_ms)
    assert gazer.view.calling and gazer.view.is_urgent


def test_a_nod_to_mend_the_aim_raises_no_alarm():
    gazer = Gazer()
    gazer.offset = (150, -150)
    for y in (0, 1080, 0, 1080, 0):
        gazer.look(860, y, 400)
    gazer.choose(Verb.RECENTRE)
    gazer.follow_dots()
    gazer.go("Keep", "Keep")
    gazer.write("water")
    assert not gazer.view.calling
    gazer.change(nod_calls=False)
    gazer.nod()
    gazer.look(0, 0, 9000, valid=False)
    assert (gazer.page, gazer.view.calling) == (PageId.RESCUE, False)


def test_checking_the_text_after_each_deletion_is_no_nod():
    gazer = Gazer(draft=Draft("a b c d e f"))
    delete = gazer.control(Verb.DELETE_WORD)
    for _ in range(6):
        gazer.look(delete.box.x, gazer.view.regions.text.y, 400)
        gazer.dwell(delete)
    assert (gazer.text, gazer.page) == ("", PageId.WORDS)


def test_looking_at_a_face_above_the_screen_and_back_is_no_nod():
    gazer = Gazer(page=PageId.PAUSED)
    for y in (-300, 850) * 5:
        for x in (700, 800, 720, 850, 760):
            gazer.look(x, y, 300)
    assert gazer.acted == []


def test_a_day_of_random_looks_makes_no_call():
    from yarbus import Fixation
    from yarbus.app.typing.choosing.nod import Nodding

    rng, nodding, window = random.Random(0), Nodding(), Screen().box
    looks = (
        Fixation(300 * at, 300 * at + 250, rng.uniform(0, 1920), rng.uniform(0, 1080))
        for at in range(24 * 12_000)
    )
    assert "long_nod" not in {nodding.update(its, window) for its in looks}


LAPTOP = Screen(1920, 1080, 27.7, 60)


@pytest.mark.parametrize("page", [PageId.WORDS, PageId.PAUSED, PageId.LETTERS, PageId.MORE])
@pytest.mark.parametrize("screen", [LAPTOP, Screen()])
def test_call_is_reached_with_an_aim_two_and_a_half_degrees_off(screen, page):
    for angle in np.arange(8) * np.pi / 4:
        gazer = Gazer(plain_setup(load_model(), Settings("qwerty"), screen=screen), page=page)
        gazer.offset = 2.5 * screen.px_per_deg * np.array([np.cos(angle), np.sin(angle)])
        gazer.noise_px = 0.15 * screen.px_per_deg
        gazer.choose(Verb.CALL)
        assert gazer.acted == [Action(Verb.CALL)], angle


@pytest.mark.parametrize("down_deg", [1.5, -1.5])
def test_words_are_written_on_a_small_screen_with_a_bad_aim(down_deg):
    gazer = Gazer(plain_setup(load_model(), Settings("qwerty"), screen=LAPTOP))
    gazer.offset = (0, down_deg * LAPTOP.px_per_deg)
    for word in ("please", "bring", "water"):
        gazer.trace(word)
        gazer.look(*gazer.view.regions.row_slot(BEST_SLOT)[:2], 700)
    gazer.choose(Verb.MARK, ".")
    assert gazer.text == "Please bring water."


def test_the_learned_aim_reaches_a_control_that_raw_gaze_would_miss():
    gazer = Gazer()
    for step, word in enumerate(("please", "bring", "water", "before", "seven", "today"), start=2):
        gazer.offset = (min(20 * step, 95), 0)
        gazer.write(word)
    gazer.choose(Verb.MARK, ".")
    assert gazer.text.endswith("today.")


def test_letters_that_share_a_large_key_take_one_look():
    gazer = Gazer(setup_for("large"))
    gazer.trace("feed")
    assert len(gazer.state.entry.trace) == 1
    gazer.choose(Verb.CANCEL)
    gazer.trace("about")
    assert {bar.word for bar in gazer.view.bars[:2]} == {"about", "can't"}


def test_controls_grow_with_the_error_that_was_measured():
    def height(accuracy_deg):
        calibration = replace(setup_for().calibration, accuracy_deg=accuracy_deg)
        return Gazer(calibration=calibration).control(Verb.UNDO).box.height

    assert height(2.0) > 1.25 * height(0.5)


def test_aimless_looking_pauses_by_itself():
    gazer, rng = Gazer(), random.Random(0)
    while gazer.page == PageId.WORDS and gazer.t_ms < 60_000:
        gazer.look(rng.uniform(100, 1400), rng.uniform(400, 800), 300)
    assert (gazer.page, gazer.text) == (PageId.PAUSED, "")


@pytest.mark.parametrize(
    ("page", "entry", "most"),
    [("paused", "words", 0), ("words", "words", 2), ("words", "sentences", 2)],
)
def test_real_picture_viewing_types_next_to_nothing(data, page, entry, most):
    tables = [np.genfromtxt(p, delimiter=",")[1:] for p in sorted(data.glob("lund2013/*_img_*"))]
    xy = np.vstack(
        [t[np.searchsorted(t[:, 0], np.arange(0, t[-1, 0], STEP_MS)), 1:3] for t in tables]
    )
    gazer = Gazer(setup_for(entry=entry), page=page)
    for at, (x, y) in enumerate((xy * (1920 / 1024, 1080 / 768)).tolist()):
        gazer.handle(Sample(at * STEP_MS, x, y))
    assert len(gazer.text.split()) <= most  # in 2.3 minutes
    assert not {a.verb for a in gazer.acted} & {Verb.SPEAK, Verb.REPLY, Verb.CLEAR, Verb.CALL}
