"""The session and `decode` with a webcam's gaze, which nothing but the gaze declares."""

import itertools
import random
import statistics

import pytest
from gazer import Gazer

from yarbus import Box, Lexicon, Trial, load_model, make_keyboard
from yarbus.app.analysis.words.decoding import decode_traces, traces_of
from yarbus.app.analysis.words.recorded import DecodingChoices
from yarbus.app.analysis.words.replaying import redecoded_text, rerun
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import Word
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup
from yarbus.drivers.simulated.eye import FORAGING, Eye
from yarbus.drivers.simulated.tracing import trace_word
from yarbus.drivers.simulated.webcam import LAPTOP, WEBCAM, WebcamEye
from yarbus.models.gaze.fixations import ADAPTIVE
from yarbus.stimuli.regions import Regions
from yarbus.stimuli.view import PageId, Verb

DEG = LAPTOP.px_per_deg


def at_webcam(record_to=None, **settings):
    setup = plain_setup(load_model(), Settings("qwerty", record=False, **settings), webcam=WEBCAM)
    gazer = Gazer(setup, record_to=record_to, rate_hz=18)
    gazer.noise_px = 0.7 * DEG
    gazer.look(-900, 500, 1500)
    return gazer


def regions_for(*error_xy_deg):
    return Regions(LAPTOP.box, DEG, error_xy_deg=error_xy_deg)


def test_the_layout_follows_the_error_on_each_axis():
    assert [regions_for(0, down).is_coarse for down in (0.89, 0.9)] == [False, True]
    assert regions_for(0.8, 0.8).keyboard == Regions(LAPTOP.box, DEG).keyboard
    across, down = regions_for(1.7, 0.5), regions_for(0.5, 1.7)
    assert (across.bar_slots, len(across.row_slots), across.key_shape) == (5, 5, 1.1)
    assert (down.bar_slots, len(down.row_slots), down.key_shape) == (10, 7, 1.6)
    assert down.bar.height > across.bar.height


@pytest.mark.parametrize("page", [PageId.WORDS, PageId.LETTERS, PageId.PAUSED, PageId.TALK])
def test_coarse_keys_fill_the_width_and_nothing_overlaps(page):
    gazer = at_webcam()
    keys = gazer.view.keyboard.box
    assert (keys.width, keys.height) == pytest.approx((1902.72, 542.16), abs=0.01)
    gazer.press(Verb.OPEN, page)
    boxes = [control.box for control in gazer.view.controls] + [gazer.state.regions.text]
    for a, b in itertools.combinations(boxes + [keys] * (page == PageId.WORDS), 2):
        apart = abs(a.x - b.x) - (a.width + b.width) / 2, abs(a.y - b.y) - (a.height + b.height) / 2
        assert max(apart) > -1e-6


def test_words_are_written_through_an_offset_and_replay_exactly(tmp_path):
    gazer = at_webcam(path := tmp_path / "r.jsonl")
    keyboard, gazer.offset = gazer.view.keyboard, (1.7 * DEG, 0.8 * DEG)
    for word in ("please", "bring"):
        gazer.trace(word, 400)
        gazer.look(*gazer.state.regions.row_slot(3)[:2], 1000)
    assert (gazer.text, gazer.view.keyboard) == ("Please bring", keyboard)
    gazer.runner.close()
    live, again = gazer.made(Word), []
    assert all(word.adaptation.errors.is_noisy for word in live)
    rerun_words = [
        e for _, effects in rerun(Recording(path)) for e in effects if isinstance(e, Word)
    ]
    assert [word.top for word in rerun_words] == [word.top for word in live]
    assert redecoded_text(Recording(path), DecodingChoices(), again.append) == gazer.text


def test_a_word_traced_again_after_a_failed_dwell_replaces_the_first_try():
    gazer = at_webcam()
    gazer.trace("would", 400)
    gazer.look(*gazer.state.regions.text[:1], -400, 500)
    gazer.trace("thank", 400)
    gazer.press(Verb.END)
    assert gazer.text == "Thank"


def test_sentences_are_written_too():
    gazer = at_webcam(entry="sentences")
    gazer.trace("thankyou", 400)
    gazer.look(-900, 500, 400)
    assert [word.lower() for word, _ in gazer.view.tail] == ["thank", "you"]


@pytest.mark.parametrize("offset_deg", [(0, 0), (4, 3), (-2.3, 0), (0, -2.3)])
def test_call_is_reached_from_far_off(offset_deg):
    gazer = at_webcam()
    gazer.offset = tuple(DEG * off for off in offset_deg)
    gazer.look(*gazer.control(Verb.CALL).box[:2], 3500)
    assert gazer.state.mode.is_calling


def test_decode_tells_each_participants_tracker_from_the_gaze():
    keyboard, rng = make_keyboard("qwerty", Box(960, 600, 1900, 570)), random.Random(0)
    eyes = {"webcam": WebcamEye(FORAGING, WEBCAM, LAPTOP, rng), "good": Eye(FORAGING, DEG, rng)}
    trials = [
        Trial(name, word, keyboard, list(trace_word(eye, keyboard, word)), word, DEG)
        for word in ("people", "because", "something")
        for name, eye in eyes.items()
    ]
    traces = list(traces_of(trials, ADAPTIVE))
    decoded = list(decode_traces(traces, Lexicon.for_language("en", 1000), load_model()))
    assert [posterior.top(1)[0][0] for _, posterior in decoded] == [t.word for t in trials]
    is_kept = [trace is given for (trace, _), given in zip(decoded, traces, strict=True)]
    assert is_kept == [False, True] * 3


def test_the_simulated_webcam_has_the_errors_that_it_states():
    eye = WebcamEye(FORAGING, WEBCAM, LAPTOP, random.Random(0), (900, 500))
    samples = [sample for sample in eye.hold(500_000) if sample.valid]
    sds = [statistics.pstdev(s[axis] / DEG for s in samples) for axis in (1, 2)]
    assert sds == pytest.approx([(1.66**2 + 0.85**2) ** 0.5, (1.36**2 + 1.06**2) ** 0.5], rel=0.12)
    assert statistics.median(b.t_ms - a.t_ms for a, b in itertools.pairwise(samples)) == (
        pytest.approx(55.25, abs=0.01)
    )
