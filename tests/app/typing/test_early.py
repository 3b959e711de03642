"""Sentences with words finished early, and ended by one dwell."""

import json

import pytest
from gazer import Gazer, resumed, setup_for

from yarbus import load_trials
from yarbus.app.formats.recording.records import Predicted, Switched
from yarbus.app.formats.writings import Draft
from yarbus.app.text.endings import final_mark
from yarbus.app.typing.effects import Speak
from yarbus.models.language.prior import NeuralPrediction
from yarbus.models.language.script import script_for
from yarbus.stimuli.view import PageId, Verb

EARLY = {"entry": "sentences", "finish_early": True, "final_marks": True}


def write(gazer, text):
    """Each word only until it shows. Returns how many letters were looked at."""
    count = 0
    for word in text.split():
        for letter in word:
            gazer.trace(letter, 420)
            count += 1
            if is_shown := gazer.view.completion.lower() == word:
                break
        gazer.look(*(gazer.view.space_bar if is_shown else gazer.view.keep_bar)[:2], 200)
    gazer.look_away()
    return count


def tail(gazer):
    return " ".join(word for word, _ in gazer.view.tail)


def test_one_dwell_ends_a_question_and_says_it(tmp_path):
    gazer = Gazer(setup_for(**EARLY), record_to=tmp_path / "r.jsonl")
    assert write(gazer, "did you bring the photos") < 14
    assert gazer.control(Verb.PICK).label == "… you bring the photos?"
    gazer.go("Say it")
    assert gazer.made(Speak) == [Speak("Did you bring the photos?")] and len(gazer.acted) == 1
    gazer.runner.close()
    you = load_trials(tmp_path / "r.jsonl")[1]
    assert you.details["completed"] == "1"


def test_the_keys_stay_where_they_are_word_by_word_and_no_bar_covers_a_control():
    view = Gazer(setup_for(**EARLY)).view
    assert view.keyboard == Gazer().view.keyboard
    assert (
        view.regions.row.bottom <= view.keep_bar.top < view.keep_bar.bottom < view.keyboard.box.top
    )
    assert (
        view.keyboard.box.bottom
        < view.space_bar.top
        < view.space_bar.bottom
        <= view.regions.bar.top
    )


def test_a_switch_takes_the_suggestion_undo_puts_the_trace_back_and_a_mark_is_not_doubled():
    gazer = Gazer(setup_for(**EARLY), draft=Draft("See you"))
    gazer.trace("tom", 420)
    gazer.handle(Switched())
    assert (tail(gazer), gazer.text) == ("tomorrow", "See you")
    gazer.go("Undo")
    assert tail(gazer) == "Tom"
    gazer.go(",")
    assert gazer.text == "See you Tom,"


def test_undo_of_a_suggestion_for_letters_that_are_no_word_brings_no_other_suggestion():
    gazer = Gazer(setup_for(**EARLY))
    write(gazer, "did you bring the")
    gazer.trace("ph", 700)
    shares = [max(bar.if_ended, bar.while_typing) for bar in gazer.view.bars]
    assert shares == sorted(shares, reverse=True) and gazer.view.completion.startswith("ph")
    assert "the" not in [bar.word for bar in gazer.view.bars]
    assert gazer.control(Verb.PICK).caption != "no word fits"
    gazer.handle(Switched())
    gazer.go("Undo")
    assert tail(gazer).lower() == "did you bring the ph"
    assert sum(bar.if_ended for bar in gazer.view.bars) <= 1


def test_a_name_gets_no_final_mark_and_a_spanish_question_is_opened():
    gazer = Gazer(setup_for("native", language="es", **EARLY), draft=Draft("Hola."))
    write(gazer, "puedes venir")
    gazer.choose(Verb.PICK)
    assert gazer.text == "Hola. ¿Puedes venir?"
    for action in ((Verb.OPEN, "documents"), ("name", "named")):
        gazer.press(*action)
    write(gazer, "carta")
    gazer.choose(Verb.PICK)
    assert gazer.view.text == "Carta"


def test_the_neural_model_is_asked_about_the_word_after_each_one():
    gazer, asked = Gazer(setup_for(**EARLY)), []
    gazer.runner.predictor.ask = asked.append
    gazer.change(language_model="neural")
    write(gazer, "i want")
    assert [request.context.text for request in asked] == ["", "i", "i want"]
    gazer.handle(Predicted(asked[-1].request, NeuralPrediction("zebras", (1,))))
    gazer.trace("z", 420)
    assert gazer.view.completion == "zebras"


def test_practice_teaches_it():
    gazer = Gazer(setup_for(**EARLY), page=PageId.PRACTICE)
    assert "glance below" in gazer.view.hint
    write(gazer, gazer.view.prompt)
    gazer.choose(Verb.PICK)
    assert gazer.view.hint.startswith("Right") and gazer.text == ""


@pytest.mark.parametrize(("entry", "is_on"), [("words", True), ("sentences", False)])
def test_someone_who_already_types_sentences_keeps_their_bar(home, entry, is_on):
    path = home / "profiles" / "Ann" / "settings.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"format": "yarbus-settings", "version": 1, "entry": entry}))
    settings = resumed("Ann").state.settings
    assert (settings.finish_early, settings.final_marks) == (is_on, is_on)


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        (
            "en",
            [
                "Can you help?",
                "Do it now.",
                "What a day.",
                "So, where is it?",
                "When I sit.",
                "Don’t you?",
            ],
        ),
        ("de", ["Kannst du kommen?", "Ich bin müde.", "Wo ist sie?"]),
        ("fr", ["Viens-tu?", "J'ai soif.", "Où es-tu?"]),
        ("es", ["¿Vienes?", "Tengo sed.", "Por qué no?"]),
        ("el", ["Ναι."]),
    ],
)
def test_a_sentence_gets_its_likeliest_mark(language, sentences):
    assert [
        text[:-1] + final_mark(script_for(language), text[:-1]) for text in sentences
    ] == sentences


def test_the_demo_finishes_words_early_and_writes_its_text_exactly(yarbus):
    text = "Did you see Oksanka? Tell me, please"
    result = yarbus("demo", "--headless", "--entry", "sentences", "--text", text)
    assert (result.stdout.splitlines()[-1], result.exit_code) == (text, 0)


def test_a_first_word_taken_after_one_letter_outlasts_a_pause_for_thought():
    gazer = Gazer(setup_for(**EARLY))
    assert write(gazer, "the") == 1
    gazer.look(*gazer.state.regions.text[:2], 4000)
    write(gazer, "water")
    assert tail(gazer) == "The water"


def test_undo_brings_back_a_single_word_that_was_cancelled():
    gazer = Gazer(setup_for(**EARLY))
    write(gazer, "help")
    gazer.go("Cancel", "Undo")
    assert tail(gazer) == "Help"


def test_turning_it_on_points_to_practice_once():
    gazer = Gazer(setup_for(finish_early=True))
    gazer.change(entry="sentences")
    assert "Practice" in gazer.view.hint
    gazer.look_away(6100)
    gazer.change(final_marks=True)
    assert "glance below" in gazer.view.hint
