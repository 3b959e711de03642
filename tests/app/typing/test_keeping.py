"""Words are not lost, private text stays out of recordings, and no one is left without a way in."""

import random

from gazer import Gazer, resumed, setup_for

from yarbus.app.analysis.words.recorded import DecodingChoices
from yarbus.app.analysis.words.replaying import redecoded_text
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import (
    Delivered,
    FocusChanged,
    Switched,
    WindowMoved,
)
from yarbus.app.formats.writings import DRAFT, Draft, Said, Shelf
from yarbus.app.typing.effects import Speak
from yarbus.stimuli.view import PageId, Verb


def tracing(text, **more):
    gazer = Gazer(setup_for(entry="sentences"), **more)
    gazer.look_away()
    for word in text.split():
        gazer.trace(word)
    gazer.look_away()
    return gazer


def test_rests_choose_while_a_switch_cannot_reach_the_window():
    gazer = Gazer(setup_for(switch_selects=True, rest_selects=False))
    gazer.look_away()
    gazer.look(*gazer.labelled("More").box[:2], 3000)
    assert gazer.page == PageId.WORDS
    gazer.handle(FocusChanged(True))
    gazer.go("More")
    assert gazer.page == PageId.MORE


def test_a_bounce_a_blink_or_a_glance_back_does_not_stop_a_call():
    gazer = Gazer(setup_for(switch_selects=True, blink_selects=True))
    gazer.look_away()
    call = gazer.control(Verb.CALL).box[:2]
    gazer.look(*call, 300)
    for _ in range(2):
        gazer.handle(Switched())
        gazer.look(*call, 100)
        assert gazer.state.mode.is_calling
    gazer.look(0, 0, 700, valid=False)
    gazer.look(*call, 100)
    gazer.look_away()
    gazer.look(*call, 3000)
    assert gazer.state.mode.is_calling
    gazer.look(*call, 2000)
    assert not gazer.state.mode.is_calling


def test_a_recording_leaves_out_closed_documents_and_what_was_said_before(tmp_path):
    path = tmp_path / "session.jsonl"
    Gazer(record_to=path, shelf=Shelf({"Diary": "secret"}), said=Said(("secret",))).runner.close()
    assert "Diary" in path.read_text()
    assert "secret" not in path.read_text()


def test_a_traced_sentence_outlasts_an_aside_and_the_window():
    gazer = tracing("i need some water")
    gazer.go("Talk", "Aside", "Leave")
    assert gazer.text == "I need some water"
    profile = Profile("Ann")
    tracing("i need some water", profile=profile).runner.close()
    assert profile.load(DRAFT).text == "I need some water"


def test_idle_looks_do_not_take_the_words_before_them():
    gazer, rng = tracing("i need some water"), random.Random(1)
    keys = gazer.view.keyboard.box
    while gazer.page == PageId.WORDS:
        gazer.look(rng.uniform(keys.left, keys.right), rng.uniform(keys.top, keys.bottom), 300)
    gazer.press(Verb.OPEN, "waking")
    gazer.press(Verb.CONFIRM)
    assert [word for word, _ in gazer.view.tail[:3]] == ["I", "need", "some"]
    assert not gazer.text


def test_practice_writes_nothing_when_the_window_moves():
    gazer = tracing("i need water", page=PageId.PRACTICE)
    viewport = gazer.state.gaze.placement.viewport
    gazer.handle(WindowMoved(viewport._replace(x=viewport.x + 5)))
    assert not gazer.text


def test_an_aside_with_words_in_it_is_left_only_on_a_second_yes():
    gazer = Gazer()
    gazer.go("Talk", "Aside")
    gazer.spell("hello")
    gazer.go("Leave")
    assert gazer.state.writer.aside
    gazer.go("Yes, drop it")
    assert not gazer.state.writer.aside


def test_a_damaged_draft_does_not_take_the_conversation_with_it():
    gazer = resumed("Ann")
    gazer.spell("hello")
    gazer.press(Verb.OPEN, "named:diary")
    gazer.runner.close()
    (Profile("Ann").folder / "draft.json").write_text('{"form')
    gazer = resumed("Ann")
    gazer.press(Verb.OPEN, "documents")
    gazer.press("document", "")
    assert gazer.text == "Hello"


def test_documents_of_a_later_release_are_left_alone_and_the_draft_is_still_saved():
    profile = Profile("Ann")
    profile.folder.mkdir(parents=True)
    (profile.folder / "documents.json").write_text('{"format":"yarbus-documents","version":99}')
    gazer = resumed("Ann")
    gazer.press(Verb.OPEN, "documents")
    assert gazer.page == PageId.WORDS
    gazer.spell("hello")
    assert profile.load(DRAFT).text == "Hello"


def test_what_was_unsaid_still_is_after_a_visit_to_a_document():
    gazer = Gazer(draft=Draft("Hello. Help", spoken=6))
    gazer.press(Verb.OPEN, "named:diary")
    gazer.press(Verb.OPEN, "documents")
    gazer.press("document", "")
    gazer.press(Verb.SPEAK)
    assert gazer.made(Speak) == [Speak("Help")]


def test_deleting_all_that_was_sent_erases_it_there_too():
    gazer = Gazer(setup_for(send_keys=True))
    gazer.write("hello")
    for action in ((Verb.OPEN, "sending"), ["send"], [Verb.BACK]):
        gazer.press(*action)
    gazer.handle(Delivered(0, "Hello"))
    gazer.press(Verb.DELETE_WORD)
    gazer.write("help")
    assert gazer.state.writer.unsent == (2, "p")


def test_a_mended_sentence_is_learned_as_mended():
    gazer = Gazer()
    for word in ("i", "need", "wager"):
        gazer.spell(word)
    gazer.press(Verb.MARK, ".")
    gazer.press(Verb.INSTEAD, "7:12:water")
    assert list(gazer.state.writer.vocabulary.personal.sentences) == ["I need water."]


def test_decoding_again_knows_the_words_and_the_language_of_the_time(tmp_path):
    gazer = Gazer(setup_for(other_language="de"), record_to=tmp_path / "session.jsonl")
    gazer.spell("zorbo")
    gazer.write("zorbo")
    gazer.press(Verb.OPEN, PageId.MORE)
    gazer.press("other_language")
    gazer.write("schmerzen")
    gazer.runner.close()
    recording = Recording(tmp_path / "session.jsonl")
    assert redecoded_text(recording, DecodingChoices(), lambda word: None) == gazer.text
