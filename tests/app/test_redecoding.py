"""With unchanged settings, `replay` and the player give the posterior that was recorded."""

from dataclasses import replace

import pytest
from gazer import Gazer, setup_for

from yarbus.app.analysis.gaze import GazeFileOptions
from yarbus.app.analysis.player.playback import Playback
from yarbus.app.analysis.words.recorded import DecodingChoices
from yarbus.app.analysis.words.replaying import redecoded_text
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import DictionaryEdited, Word
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.demo import simulated_gaze
from yarbus.models.gaze.fixations import POINTER
from yarbus.stimuli.view import PageId, Verb


def assert_decoded_as_live(gazer, path):
    gazer.runner.close()
    live, again = [dict(word.top) for word in gazer.made(Word)], []
    redecoded_text(Recording(path), DecodingChoices(), again.append)
    assert live and [dict(word.top) for word in again] == [pytest.approx(t, rel=1e-6) for t in live]
    playback = Playback(path, GazeFileOptions())
    words = [at for at, stretch in enumerate(playback.stretches) if stretch.title]
    for at, top in reversed(list(zip(words, live, strict=True))):
        history = playback.analyse(at, DecodingChoices()).history
        shown = {word: chances[-1] for word, chances in history.items()}
        assert shown == pytest.approx(dict(list(top.items())[:5]), rel=1e-6)


@pytest.mark.parametrize("is_pointer", [False, True])
def test_the_samples_between_fixations_count_as_they_did_live(tmp_path, is_pointer):
    path, setup = tmp_path / "r.jsonl", replace(setup_for(), is_pointer=is_pointer)
    gazer = Gazer(setup, record_to=path)
    text = "Please bring me some more water and open the window then bring me more tea"
    for sample in simulated_gaze(text, setup, gazer.session.view):
        gazer.handle(sample)
    assert_decoded_as_live(gazer, path)


@pytest.mark.parametrize(
    "how",
    [
        {"rate_hz": 250},
        {"is_pointer": True, "ivt": POINTER},
        {"draft": Draft("Tea is in the pot. " + "It is so. " * 30)},
    ],
    ids=["a fast tracker", "a mouse", "a long context"],
)
def test_long_stares_and_words_ended_by_key_count_as_they_did_live(tmp_path, how):
    gazer = Gazer(record_to=(path := tmp_path / "r.jsonl"), **how)
    for word in ("bring", "more", "water", "please", "now"):
        gazer.write(word)
    gazer.trace("t", 2500)
    gazer.trace("ea")
    gazer.press(Verb.END)
    assert_decoded_as_live(gazer, path)


def clear(gazer):
    gazer.press(Verb.OPEN, PageId.MORE)
    gazer.press(Verb.CLEAR)
    assert not gazer.text


@pytest.mark.parametrize(
    "steps",
    [
        [Verb.DELETE_WORD],
        [Verb.DELETE_WORD, Verb.DELETE_WORD],
        [lambda gazer: gazer.write("later"), Verb.UNDO],
        [Verb.DELETE_WORD, Verb.UNDO],
        [clear],
        [clear, Verb.UNDO, Verb.DELETE_WORD],
        [lambda gazer: gazer.handle(DictionaryEdited(remove="waiter"))],
    ],
)
def test_what_the_live_session_unlearned_is_unlearned(tmp_path, steps):
    gazer = Gazer(record_to=(path := tmp_path / "r.jsonl"))
    gazer.write("water")
    gazer.spell("watr")
    for step in steps:
        step(gazer) if callable(step) else gazer.press(step)
    gazer.write("water")
    assert_decoded_as_live(gazer, path)
