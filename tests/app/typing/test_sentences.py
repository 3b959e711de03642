"""Whole sentences, with no rest between words."""

from gazer import Gazer, setup_for

from yarbus import Box, load_trials
from yarbus.app.formats.recording.records import (
    WindowMoved,
)
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.effects import Speak
from yarbus.stimuli.view import PageId, Verb


def tracing(*words, **settings):
    gazer = Gazer(setup_for(entry="sentences"), **settings)
    for word in words:
        gazer.trace(word)
    gazer.look_away()
    return gazer


def tail(gazer):
    return " ".join(word for word, _ in gazer.view.tail)


def test_the_text_appears_as_it_is_traced_and_one_rest_accepts_it(tmp_path):
    words = ["please", "bring", "some", "more", "water"]
    gazer = tracing(*words, record_to=tmp_path / "r.jsonl")
    assert (tail(gazer), gazer.text) == ("Please bring some more water", "")
    assert [settled for _, settled in gazer.view.tail][::4] == [True, False]
    gazer.choose(Verb.PICK)
    assert (tail(gazer), gazer.text) == ("", "Please bring some more water")
    gazer.runner.close()
    trials = load_trials(tmp_path / "r.jsonl")
    assert [its.word for its in trials if len(its.samples) > 50] == words
    gazer.press(Verb.UNDO)
    assert gazer.text == ""


def test_one_rest_speaks_it():
    gazer = tracing("bring", "more", "water")
    gazer.go("Say it")
    assert gazer.made(Speak) == [Speak("Bring more water")]


def test_a_word_is_changed_dropped_and_kept_through_a_pause():
    gazer = tracing("want", "to", "drink", "water")
    gazer.go("Change a word", "too", "Pause", "Resume", "Yes, resume", "Delete word")
    assert (tail(gazer), gazer.text) == ("Want too drink", "")
    gazer.trace("milk")
    gazer.go("?")
    assert gazer.text == "Want too drink milk?"
    gazer.trace("hello")
    gazer.go("Cancel")
    assert tail(gazer) == ""


def test_undo_brings_back_a_cancelled_sentence_and_leaves_the_one_before():
    gazer = tracing("bring", "more", "water", draft=Draft("Hello."))
    gazer.go("Cancel", "Undo")
    assert (gazer.text, tail(gazer)) == ("Hello.", "Bring more water")


def test_a_moved_window_does_not_lose_the_sentence():
    gazer = tracing("bring", "more", "water")
    gazer.handle(WindowMoved(Box(900, 500, 1500, 900)))
    assert gazer.text == "Bring more water"


def test_the_shuffled_keyboard_goes_on_word_by_word():
    gazer = Gazer(setup_for("random", entry="sentences"))
    gazer.write("water")
    assert (gazer.text, gazer.view.space_bar) == ("Water", None)


def test_practice_teaches_whole_sentences():
    gazer = tracing(page=PageId.PRACTICE)
    prompt = gazer.view.prompt
    for word in prompt.split():
        gazer.trace(word)
        gazer.look(*gazer.view.space_bar[:2], 200)
    gazer.choose(Verb.PICK)
    assert " " in prompt and gazer.view.hint.startswith("Right") and gazer.text == ""
