"""When a text is spoken, and what can be done with whole sentences."""

import math

import pytest
from gazer import Gazer, setup_for

from yarbus.app.formats.writings import Draft
from yarbus.app.typing.effects import Speak
from yarbus.stimuli.view import PageId, Verb

JOKE = "Dr. Wu came at 3.30. Who is there?\nNobody!"


def spoken(gazer):
    return [effect.text for effect in gazer.made(Speak)]


def marked(gazer):
    return gazer.text[slice(*gazer.view.selection)]


@pytest.mark.parametrize("is_on", [False, True])
def test_each_sentence_is_spoken_once_however_its_mark_was_written(is_on):
    gazer = Gazer(setup_for(speak_sentences=is_on), draft=Draft("Old news. Ask Dr"))
    gazer.press(Verb.MARK, ".")
    gazer.press(Verb.PREDICTED, "Wu")
    gazer.press(Verb.MARK, "?")
    for verb in (Verb.UNDO, Verb.REDO):
        gazer.press(verb)
    gazer.spell("no!")
    gazer.press(Verb.MARK, "?")
    gazer.press(Verb.PREDICTED, "thank you.")
    assert spoken(gazer) == ["Ask Dr. Wu?", "No!", "Thank you."] * is_on


@pytest.mark.parametrize("ending", [(Verb.PICK, ""), (Verb.MARK, "."), (Verb.SPEAK, "ending")])
def test_a_traced_sentence_is_spoken_as_it_ends(ending):
    gazer = Gazer(setup_for(entry="sentences", final_marks=True, speak_sentences=True))
    gazer.trace("water")
    gazer.look_away()
    gazer.press(*ending)
    assert spoken(gazer) == [gazer.text] == ["Water."]


def test_the_name_of_a_document_is_not_spoken_and_an_aside_ends_with_its_sentence():
    gazer = Gazer(setup_for(speak_sentences=True), draft=Draft("Dear"))
    for page, way_in in (("documents", ("name", "named")), (PageId.TALK, ("aside",))):
        gazer.press(Verb.LEAVE)
        gazer.press(Verb.OPEN, page)
        gazer.press(*way_in)
        gazer.press(Verb.PREDICTED, "tea")
        gazer.press(Verb.MARK, ".")
    assert (spoken(gazer), gazer.view.text) == (["Tea."], "Dear")


def test_without_asking_one_dwell_speaks_but_removing_a_phrase_still_asks():
    gazer = Gazer(setup_for(speak_at_once=True), draft=Draft("Hello."))
    gazer.go("Speak", "Talk", "Sorry", "Please wait")
    assert spoken(gazer) == ["Hello.", "Sorry", "Please wait"]
    gazer.press(Verb.OPEN, "category:Urgent")
    gazer.go("Remove one", "That hurts.")
    assert gazer.page == PageId.ASKING


def test_a_text_is_said_one_sentence_at_a_time_and_goes_on_where_it_stopped():
    gazer = Gazer(draft=Draft(JOKE))
    gazer.go("Talk", "One by one", "Say it", "Say it", "Back", "Talk", "One by one")
    gazer.look(*gazer.view.text_box[:2], 5000)
    assert spoken(gazer) == ["Dr. Wu came at 3.30.", "Who is there?"]
    gazer.go("Say it")
    assert spoken(gazer)[2:] == ["Nobody!"] and not gazer.state.writer.unsaid


def test_a_sentence_is_moved_and_deleted_and_undo_brings_it_back():
    gazer = Gazer(draft=Draft(JOKE))
    gazer.go("Edit", "Sentences", "Move up")
    assert (gazer.text, marked(gazer)) == ("Dr. Wu came at 3.30. Nobody!\nWho is there?", "Nobody!")
    gazer.go("First", "Move down", "Earlier", "Delete")
    assert gazer.text == "Dr. Wu came at 3.30.\nWho is there?"
    for _step in range(3):
        gazer.press(Verb.UNDO)
    assert gazer.text == JOKE


@pytest.mark.parametrize("text", ["", "\n\n", "One"])
def test_with_one_sentence_or_none_nothing_moves(text):
    gazer = Gazer(draft=Draft(text))
    gazer.press(Verb.OPEN, PageId.ARRANGING)
    for verb in (
        "move_up",
        "later",
        "move_down",
        "earlier",
        "first",
        "move_down",
        "delete",
        "undo",
    ):
        gazer.press(verb)
    assert gazer.text == text


def test_yes_has_two_places_and_is_always_far_from_what_asked():
    gazer, places = Gazer(), []
    gazer.press(Verb.OPEN, PageId.TALK)
    for control in [control for control in gazer.view.controls if control.guarded]:
        gazer.press(Verb.OPEN, PageId.TALK)
        gazer.choose(*control.action)
        places.append(yes := gazer.control(*control.action).box)
        assert math.dist(yes[:2], control.box[:2]) > 12 * gazer.state.regions.px_per_deg
    assert len(set(places)) == 2 and places.count(places[-1]) > len(places) / 2
