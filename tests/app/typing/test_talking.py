"""Conversation, documents and other programs."""

import math

import numpy as np
from gazer import Gazer, setup_for

from yarbus.app.formats.recording.records import (
    Delivered,
    Edited,
)
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.effects import Point, Send, SendKey, Speak
from yarbus.stimuli.view import PageId, Verb


def said(gazer):
    return [its.text for its in gazer.made(Speak)]


def test_speak_shows_and_says_what_is_new_then_repeats_and_stops():
    gazer = Gazer(draft=Draft("Hello."))
    gazer.go("Speak")
    gazer.look_away(9000)
    assert "nothing was done" in gazer.view.hint
    assert (gazer.page, said(gazer)) == (PageId.WORDS, [])
    gazer.go("Speak", "Yes, speak")
    gazer.write("water")
    gazer.go("Speak")
    assert gazer.view.large_text == "Water"
    gazer.go(
        "Yes, speak", "Talk", "Repeat", "Talk", "Stop", "Talk", "History", "Hello.", "Yes, say it"
    )
    assert said(gazer) == ["Hello.", "Water", "Water", "", "Hello."]
    gazer.go("Talk", "Show")
    assert gazer.view.large_text == "Hello."


def test_a_quick_reply_leaves_the_word_under_way_alone():
    gazer = Gazer()
    gazer.trace("wat")
    gazer.go("Yes")
    gazer.write("water", "er")
    assert (said(gazer), gazer.view.said, gazer.text) == (["Yes"], "Yes", "Water")


def test_an_aside_is_said_and_the_draft_and_its_undo_are_left_alone():
    gazer = Gazer()
    gazer.write("dear")
    gazer.go("Talk", "Aside")
    gazer.write("water")
    assert (gazer.view.text, gazer.text) == ("Water", "Dear")
    gazer.go("Speak", "Yes, speak")
    assert (said(gazer), gazer.view.text, len(gazer.made(Edited))) == (["Water"], "Dear", 1)
    gazer.press(Verb.UNDO)
    assert gazer.text == ""


def test_phrases_are_found_by_tracing_and_added_and_removed_by_gaze():
    gazer = Gazer(draft=Draft("Fetch my red pillow."))
    gazer.go("Talk", "Phrases", "Comfort", "Add my text", "Remove one", "Please adjust my pillow.")
    gazer.go("Yes, remove", "Back", "Find")
    gazer.write("pillow")
    assert [c.label for c in gazer.view.controls if c.guarded] == ["Fetch my red pillow."]
    gazer.go("Fetch my red pillow.", "Yes, say it")
    assert (said(gazer), gazer.view.text) == (["Fetch my red pillow."], "Fetch my red pillow.")


def test_a_word_far_back_is_replaced_from_its_alternatives_and_writing_goes_on_at_the_end():
    gazer = Gazer(draft=Draft("Pass the hat. It is cold. Thanks."))
    gazer.go("Edit", "hat", "heat")
    gazer.go("Edit", "cold")
    gazer.write("warm")
    gazer.write("yes")
    assert gazer.text == "Pass the heat. It is warm. Thanks. Yes"


def test_inserting_deleting_new_lines_and_redo_keep_spaces_and_capitals_right():
    gazer = Gazer(draft=Draft("Bring water, now."))
    gazer.go("Edit", "Bring", "Insert before")
    gazer.write("please")
    gazer.go("To end", "Edit", ",", "Delete word", "Edit", "New line")
    gazer.write("thanks")
    assert gazer.text == "Please bring water now.\nThanks"
    gazer.go("Edit", "Undo", "Undo", "Undo", "Redo", "Please", "Delete word")
    assert gazer.text == "Bring water now."


def test_a_sentence_mended_after_it_was_said_is_new_again():
    gazer = Gazer(draft=Draft("One hat. Two hats.", spoken=18))
    gazer.go("Edit", "hats", "Delete word", "Speak")
    assert gazer.view.large_text == "Two."


def test_documents_are_named_switched_renamed_and_deleted():
    gazer = Gazer(draft=Draft("Chat."))
    gazer.go("More", "Documents", "New")
    gazer.write("letter")
    gazer.go("Done")
    gazer.write("dear")
    gazer.go("More", "Documents", "Conversation")
    assert gazer.session.snapshot().shelf.texts == {"": "Chat.", "Letter": "Dear"}
    gazer.go("More", "Documents", "Letter", "More", "Documents", "Rename")
    gazer.write("note")
    gazer.go("Done")
    assert (gazer.text, gazer.view.text_label) == ("Dear", "Note")
    gazer.go("More", "Documents", "Delete it", "Yes, delete for good")
    assert (gazer.text, gazer.session.snapshot().shelf.texts) == ("Chat.", {"": "Chat."})


def test_only_what_was_delivered_counts_as_sent_and_nothing_is_erased_past_a_key():
    gazer = Gazer(setup_for(send_keys=True), draft=Draft("a café"))

    def send(delivered=True):
        gazer.press(Verb.OPEN, "sending")
        gazer.press("send")
        arrived = vars(gazer.made(Send)[-1]).values() if delivered else (0, "")
        gazer.handle(Delivered(*arrived))
        gazer.press(Verb.BACK)

    send(delivered=False)
    send()
    gazer.press(Verb.DELETE_WORD)
    gazer.spell("tea")
    send()
    gazer.go("More", "Send", "Yes", "Enter", "Back")
    gazer.spell("ok")
    send()
    gazer.press(Verb.DELETE_WORD)
    gazer.press(Verb.DELETE_WORD)
    send()
    sent = [(its.erase, its.text) for its in gazer.made(Send)]
    assert sent == [(0, "a café"), (0, "a café"), (4, "tea"), (0, "ok"), (2, "")]
    assert gazer.made(SendKey) == [SendKey("enter")]


def test_a_click_through_the_zoom_is_finer_than_the_aim():
    gazer, wanted = Gazer(setup_for(send_keys=True)), np.array([700, 300])
    gazer.go("More", "Pointer", "Yes")
    gazer.look(*wanted, 3000)
    assert gazer.view.is_overlay and gazer.made(Point) == []
    gazer.go("Click")
    gazer.offset = (30, -30)
    gazer.look(*wanted, 1400)
    part, shown = gazer.view.zoom
    gazer.look_away()
    gazer.look(*(shown[:2] + (wanted - part[:2]) * shown.width / part.width), 1400)
    assert gazer.made(Point) == []
    gazer.go("Click", "Scroll down")
    click, scroll = gazer.made(Point)
    assert math.dist((click.x, click.y), wanted) < 13
    assert (click.action, scroll) == ("click", Point("down", click.x, click.y))
