"""What is awkward to trace: digits, names, hyphens, elisions, line breaks and apostrophes."""

import pytest
from gazer import Gazer, setup_for

from yarbus.app.formats.recording.records import Corrected
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.demo import simulated_gaze, tidy
from yarbus.stimuli.view import PageId, Verb


def labels(gazer, verb):
    return [control.label for control in gazer.view.controls if control.action.verb == verb]


@pytest.mark.parametrize("settings", [{}, {"entry": "sentences", "finish_early": True}])
def test_keys_stay_where_they_are_traced(settings):
    traced, gazer = Gazer().view.keyboard.keys, Gazer(setup_for(**settings))
    assert gazer.view.keyboard.keys == traced
    gazer.press(Verb.OPEN, PageId.LETTERS)
    assert {letter: gazer.control(Verb.CHARACTER, letter).box for letter in traced} == traced


def test_digits_are_on_the_page_of_letters_and_names_are_completed():
    gazer = Gazer()
    gazer.go("Spell", "2", "2", "Done", "Spell", "j", "e", "n", "Jennifer")
    assert gazer.text == "22 Jennifer"


def test_a_hyphenated_word_is_traced_and_learned_whole():
    gazer = Gazer(setup_for("native", language="fr"))
    gazer.write("peut-être", "peutetre")
    assert gazer.text == "Peut-être" and not gazer.made(Corrected)
    assert gazer.state.writer.vocabulary.personal.counts == {"peut-être": 1}


def test_what_is_offered_after_an_elision_can_follow_it():
    gazer = Gazer(setup_for("native", language="fr"), draft=Draft("Je crois qu'"))
    offered = set(labels(gazer, Verb.PREDICTED))
    assert {"il", "elle", "on"} <= offered and all(word[0] in "aeiouàéê" for word in offered)


def test_the_demo_keeps_line_breaks_and_curly_apostrophes():
    gazer = Gazer(setup := setup_for())
    for sample in simulated_gaze(tidy("Hi \r\n I’m in\n"), setup, gazer.session.view):
        gazer.handle(sample)
    assert gazer.text == "Hi\nI’m in"
