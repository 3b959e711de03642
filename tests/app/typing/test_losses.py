"""Ways in which words were lost, sent twice, or learned when they should not be."""

import pytest
from gazer import Gazer, resumed, setup_for

from yarbus.app.formats.progress import Tally
from yarbus.app.formats.recording.records import (
    Delivered,
    DictionaryEdited,
    SettingsChanged,
)
from yarbus.app.formats.writings import Draft, Shelf
from yarbus.app.typing.effects import Failed, Predict, Send
from yarbus.app.typing.session import Session
from yarbus.stimuli.view import PageId, Verb

LETTER = "dear doctor the new pills make me very sleepy after lunch"


def do(gazer, *actions):
    for action in actions:
        gazer.press(*action.split("=", 1))


def documents(gazer):
    return gazer.state.documents.texts


@pytest.mark.parametrize(
    ("purpose", "opened"), [("named", "Dear doctor the new pills…"), ("renamed", "Notes")]
)
def test_a_letter_written_as_a_name_is_kept_whole(purpose, opened):
    gazer = Gazer(draft=Draft("Kept.", name="Notes"))
    do(gazer, "open=documents", f"name={purpose}", f"predicted={LETTER}", "finish")
    kept = {"": "", "Notes": "Kept.", "Dear doctor the new pills…": LETTER.capitalize()}
    assert (documents(gazer), gazer.state.writer.name) == (kept, opened)
    assert "is kept as the document" in gazer.view.hint


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("x" * 50, "x" * 50),
        ("x" * 51, "Document"),
        ("a\nb", "a b"),
        ("", "Document"),
        ("Conversation", "Conversation 2"),
        ("Notes", "Notes 3"),
    ],
)
def test_a_new_document_gets_a_name_of_its_own(written, name):
    gazer = Gazer(shelf=Shelf({"Notes": "1", "Notes 2": "2"}))
    do(gazer, f"open=named:{written}")
    assert gazer.state.writer.name == name
    assert gazer.text == (written if written in ("x" * 51, "a\nb") else "")


@pytest.mark.parametrize(("count", "fits"), [(499, True), (500, False)])
def test_a_full_shelf_refuses_before_a_name_is_written(count, fits):
    gazer = Gazer(shelf=Shelf({str(n): "" for n in range(count)}))
    do(gazer, "open=documents", "name=named")
    assert bool(gazer.state.writer.aside) == fits


def test_an_interrupted_aside_joins_the_text_where_there_is_no_shelf():
    gazer = Gazer(draft=Draft("Kept."), has_shelf=False)
    do(gazer, "open=talk", "aside", "predicted=water", "open=talk", "aside")
    assert (gazer.text, gazer.view.text) == ("Kept. Water", "")


@pytest.mark.parametrize("in_aside", [False, True])
def test_a_crash_keeps_an_unaccepted_sentence_where_it_was_meant(in_aside):
    gazer = resumed("Ann", entry="sentences")
    do(gazer, "predicted=hello", *["open=documents", "name=named"] * in_aside)
    for word in ("bring", "more", "water"):
        gazer.trace(word)
    gazer.look_away()
    assert gazer.control("leave").guarded if in_aside else gazer.text == "Hello"
    after = resumed("Ann")
    assert "has been added" in after.view.hint
    if in_aside:
        assert (after.text, after.view.text) == ("Hello", "Bring more water")
        do(after, "finish")
        assert after.state.writer.name == "Bring more water"
    else:
        assert after.text == resumed("Ann").text == "Hello bring more water"


def test_a_fault_in_the_decoder_keeps_the_sentence_so_far(monkeypatch):
    gazer = Gazer(setup_for(entry="sentences"))
    gazer.runner._listener = gazer.effects.append
    gazer.trace("bring")
    gazer.trace("water")
    gazer.look_away()
    monkeypatch.setattr("yarbus.SentenceDecoder.update", lambda *_: 1 / 0)
    gazer.trace("q")
    gazer.look_away()
    assert (gazer.text, gazer.view.tail, len(gazer.made(Failed))) == ("Bring water", (), 1)


def test_a_second_window_keeps_its_aside_for_the_next_start():
    gazer = resumed("Ann")
    gazer.runner.archive.profile.read_only = True
    do(gazer, "predicted=hello", "open=talk", "aside", "predicted=water")
    assert documents(resumed("Ann")) == {"": "Hello", "Aside (2)": "Water"}


def sent(gazer, *actions):
    count = len(gazer.made(Send))
    do(gazer, "open=words", *actions, "open=sending", "send")
    return [(send.erase, send.text) for send in gazer.made(Send)[count:]]


def test_backspaces_never_pass_an_enter_that_was_pressed_while_the_text_was_on_its_way():
    gazer = Gazer(draft=Draft("see you soon"))
    assert sent(gazer) == [(0, "see you soon")]
    do(gazer, "key=enter")
    assert (sent(gazer, "delete_word"), gazer.view.hint) == (
        [],
        "The last text is still being sent.",
    )
    gazer.handle(Delivered(0, "see you soon"))
    assert sent(gazer, "predicted=later") == [(0, "later")]


def test_nor_a_line_break_in_the_text():
    gazer = Gazer(draft=Draft("one\ntwo"))
    gazer.handle(Delivered(*sent(gazer)[0]))
    assert sent(gazer, *["delete_word"] * 3) == [(3, "")]


@pytest.mark.parametrize(("broke_off", "again"), [(False, (3, "now")), (True, (0, "now"))])
def test_text_that_did_not_arrive_is_offered_again(broke_off, again):
    gazer = Gazer(draft=Draft("some tea"))
    gazer.handle(Delivered(*sent(gazer)[0]))
    assert sent(gazer, "delete_word", "predicted=now") == [(3, "now")]
    gazer.handle(Delivered(0, "", broke_off))
    assert sent(gazer) == [again]


def test_a_renamed_document_is_sent_twice_only_on_request():
    gazer = Gazer(draft=Draft("some tea", name="Old"))
    gazer.handle(Delivered(*sent(gazer)[0]))
    assert sent(gazer, "open=renamed:New") == []
    gazer.go("Send it all again")
    assert gazer.view.large_text == "some tea"
    gazer.go("Yes, send")
    assert gazer.made(Send) == [Send(0, "some tea")] * 2


def test_a_name_that_a_carer_added_outlasts_its_last_use():
    gazer = Gazer()
    gazer.spell("zyx")
    gazer.handle(DictionaryEdited(add="Zyx"))
    do(gazer, "delete_word")
    assert gazer.session.snapshot().words.added == ("Zyx",)


def phrases(gazer):
    return gazer.state.writer.vocabulary.sentences


def test_a_learned_sentence_is_dismissed_by_gaze_or_by_hand():
    gazer = Gazer()
    do(gazer, *["predicted=my foot hats."] * 2, "predicted=open the door.")
    gazer.go("Talk", "Phrases", "Learned", "My foot hats.", "Yes, forget it")
    assert phrases(gazer) == ["Open the door."]
    gazer.handle(DictionaryEdited(forget="open the door"))
    assert phrases(gazer) == []


@pytest.mark.parametrize(("uses", "later", "stays"), [(1, 49, True), (1, 50, False), (2, 90, True)])
def test_a_sentence_used_once_lapses(uses, later, stays):
    vocabulary = Gazer().state.writer.vocabulary
    for sentence in ["My foot hats."] * uses + ["Thank you."] * later:
        vocabulary.learn_sentence(sentence)
    assert ("My foot hats." in vocabulary.sentences) == stays


def test_mending_a_sentence_unlearns_it_after_speaking_or_a_restart():
    gazer = resumed("Ann")
    do(gazer, "predicted=my foot hats.", "predicted=open the dot", "speak", "predicted=please")
    assert phrases(gazer) == ["Open the dot", "My foot hats."]
    do(gazer, "delete_word", "delete_word")
    gazer = resumed("Ann")
    do(gazer, "instead=8:12:hurts")
    assert phrases(gazer) == ["My foot hurts."]


def test_each_language_suggests_only_what_was_written_in_it():
    def suggested(gazer):
        return [c.label for c in gazer.view.controls if c.action.verb == Verb.PREDICTED]

    gazer = resumed("Ann", layout="native")
    do(gazer, *["predicted=water the baby please."] * 20, "open=more", "clear")
    english = suggested(gazer)
    gazer.trace("water")
    do(gazer, "end", "delete_word")
    gazer.change(language="de")
    german = Gazer(setup_for("native", language="de"))
    assert (suggested(gazer), gazer.view.bars) == (suggested(german), german.view.bars)
    do(gazer, "predicted=guten morgen")
    gazer.change(language="en")
    do(gazer, "delete_word", "delete_word")
    assert suggested(resumed("Ann")) == english and "Water the baby please." in english
    assert gazer.session.snapshot().words.other_languages["de"].counts == {}


def test_the_neural_model_is_asked_afresh_in_a_new_language():
    session = Session(setup_for(language_model="neural"))
    effects = session.handle(SettingsChanged({"language": "de"}))
    assert [e.lexicon.language for e in effects if isinstance(e, Predict)] == ["en", "de"]


def test_a_mended_word_of_a_sentence_is_no_first_guess():
    gazer, tallies = Gazer(setup_for(entry="sentences")), []
    gazer.runner.archive.count = tallies.append
    for word in ("want", "to", "drink", "water", "please"):
        gazer.trace(word)
    gazer.look_away()
    do(gazer, "pick=1:too", "delete_word", "pick=")
    total = sum(tallies, Tally())
    assert gazer.text == "Want too drink water"
    assert (total.words, total.characters, total.traced) == (4, 21, 5)
    assert (total.first_guess, total.corrections) == (3, 2)


def test_the_edit_page_of_a_long_text_reaches_every_word_once():
    gazer = Gazer(draft=Draft(" ".join(map(str, range(1300)))), page=PageId.EDIT)
    seen, rows = {}, 0
    while "0" not in seen:
        words = [c for c in gazer.view.controls if c.action.verb == Verb.SELECT]
        for word in words:
            assert seen.setdefault(word.label, word.box.x) == word.box.x
        rows += 1
        assert rows < 60
        do(gazer, "scroll=up")
    assert set(seen) == set(map(str, range(1300)))


def test_sending_from_another_document_never_erases_the_first():
    gazer = Gazer(draft=Draft("some tea"), shelf=Shelf({"Notes": "some milk"}))
    gazer.handle(Delivered(*sent(gazer)[0]))
    assert sent(gazer, "open=documents", "document=Notes") == [(0, "some milk")]
    gazer.handle(Delivered(0, "some milk"))
    assert sent(gazer, "open=documents", "document=") == []
    assert sent(gazer, "delete_word", "predicted=now") == [(0, " now")]


def test_undoing_the_deletion_of_a_word_that_was_sent_does_not_send_it_again():
    gazer = Gazer(draft=Draft("some tea"))
    gazer.handle(Delivered(*sent(gazer)[0]))
    do(gazer, "key=enter")
    assert sent(gazer, "delete_word", "delete_word", "undo", "undo") == []
    assert sent(gazer, "delete_word", "predicted=tea") == [(0, "tea")]


def test_sending_goes_on_after_a_restart_where_it_left_off():
    gazer = resumed("Ann")
    sent(gazer, "predicted=hello")
    gazer.runner.close()
    assert sent(resumed("Ann"), "predicted=world") == [(0, " world")]


def test_what_is_deleted_leaves_the_documents_file_and_the_learned_sentences():
    gazer = resumed("Ann")
    folder = gazer.runner.archive.profile.folder
    do(gazer, "open=named:Notes", "predicted=my code is 4711", "open=documents", "document=")
    do(gazer, "open=documents", "document=Notes", "delete_word", "mark=.")
    assert "4711" not in "".join(path.read_text() for path in folder.glob("d[or]*.*"))
    assert phrases(gazer) == ["My code is."]
    do(gazer, "open=documents", "discard")
    assert phrases(gazer) == []


def test_a_fault_after_a_sentence_is_written_does_not_write_it_again(monkeypatch):
    gazer = Gazer(setup_for(entry="sentences"))
    gazer.runner._listener = gazer.effects.append
    gazer.trace("bring")
    gazer.trace("water")
    gazer.look_away()
    monkeypatch.setattr("yarbus.app.typing.learning.Learner.follow", lambda *_: 1 / 0)
    do(gazer, "pick=")
    assert gazer.text == "Bring water"


def test_a_word_that_cannot_be_added_is_refused_with_the_reason():
    gazer = Gazer()
    gazer.handle(DictionaryEdited(add="two words"))
    assert gazer.view.hint == "A word has up to 60 letters, and no spaces."


def test_even_a_click_is_asked_before_it_destroys_text():
    gazer = Gazer(draft=Draft("Kept.", name="Notes"))
    for way, verb in (
        (["open=talk", "aside", "predicted=tea"], "leave"),
        (["open=documents"], "discard"),
    ):
        do(gazer, *way)
        gazer.press(*gazer.control(verb).when_pressed)
        assert gazer.page == PageId.ASKING and gazer.view.text
        do(gazer, verb)
    assert documents(gazer) == {"": ""}


def test_what_is_on_show_is_saved_even_once_no_word_fits():
    gazer = Gazer(setup_for(entry="sentences"))
    for keys in ("bring", "water", "qpzmxkvqpqpzmxq"):
        gazer.trace(keys)
    gazer.look_away()
    assert gazer.control(Verb.PICK).caption == "no word fits"
    assert gazer.session.snapshot().draft.unaccepted.split() == [w for w, _ in gazer.view.tail]
