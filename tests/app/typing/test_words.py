"""Writing word by word."""

from dataclasses import replace

import numpy as np
import pytest
from gazer import STEP_MS, Gazer, setup_for

from yarbus import Sample, load_model, load_trials
from yarbus.app.formats.recording.records import (
    DictionaryEdited,
    PartnerSpoke,
    Predicted,
    Word,
)
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.effects import Predict
from yarbus.models.gaze.fixations import POINTER
from yarbus.models.language.personal import PersonalWords
from yarbus.models.language.prior import NeuralPrediction
from yarbus.stimuli.gaze import Tick
from yarbus.stimuli.regions import BEST_SLOT
from yarbus.stimuli.view import PageId, Verb


@pytest.mark.parametrize("layout", ["qwerty", "alphabetical", "random"])
def test_words_are_ended_deleted_and_brought_back(layout):
    gazer = Gazer(setup_for(layout))
    gazer.write("more")
    gazer.write("water")
    gazer.choose(Verb.DELETE_WORD)
    assert gazer.text == "More"
    gazer.choose(Verb.UNDO)
    gazer.choose(Verb.MARK, "?")
    gazer.write("why")
    assert gazer.text == "More water? Why"


def test_words_that_share_a_path_are_all_on_offer():
    gazer = Gazer(draft=Draft("So"))
    for word in ("i", "a", "to", "too", "of", "off", "its", "it's", "were", "we're", "café"):
        gazer.write(word, word.replace("'", "").replace("é", "e"))
    assert gazer.text == "So I a to too of off its it's were we're café"


def test_an_alternative_can_replace_the_word_just_written():
    gazer = Gazer()
    gazer.write("to")
    gazer.go("Too")
    assert gazer.text == "Too"
    assert gazer.session.snapshot().words.counts == {"too": 1}


def test_the_guess_and_a_completion_show_on_the_key_being_looked_at():
    gazer = Gazer(draft=Draft("So"))
    gazer.trace("tomor")
    assert (gazer.view.looked_at, gazer.view.completion) == ("r", "tomorrow")
    gazer.choose(Verb.PICK, "tomorrow")
    gazer.trace("then")
    assert (gazer.text, gazer.view.guess) == ("So tomorrow", "then")
    assert gazer.made(Word)[0].details == {"completed": "1", "context": "So", "language": "en"}


def test_cancel_and_glances_at_the_chart_add_no_letters():
    gazer = Gazer()
    gazer.trace("xq")
    gazer.choose(Verb.CANCEL)
    gazer.trace("wa")
    gazer.look(*gazer.view.regions.chart[:2], 400)
    gazer.trace("ter")
    gazer.look_away()
    assert len(gazer.state.entry.trace.fixations) == 5


def test_offensive_words_are_typeable_but_never_completed():
    gazer = Gazer()
    gazer.trace("fuc")
    offered = [c.label for c in gazer.view.controls if c.style in ("likely", "completion")]
    assert not [label for label in offered if "fuck" in label.lower()]
    gazer.write("fuck", "k")
    assert gazer.text == "Fuck"


def test_a_spelled_word_joins_the_dictionary_without_its_sentences_capital():
    gazer = Gazer(setup_for("random"))
    gazer.go("Spell", "Z", "y", "x", "àáâ", "ğ", "Backspace", "Done")
    assert (gazer.text, gazer.session.snapshot().words.added) == ("Zyx", ("zyx",))
    gazer.choose(Verb.UNDO)
    assert gazer.session.snapshot().words == PersonalWords()


def test_spelling_offers_completions_and_is_offered_when_no_word_fits():
    gazer = Gazer(draft=Draft("I need my"))
    gazer.trace("qpzmxkvqp")
    gazer.go("Spell it", "w", "h", "e", "e", "wheelchair")
    assert (gazer.text, gazer.page) == ("I need my wheelchair", PageId.WORDS)


def test_the_sentence_so_far_and_the_persons_own_words_decide_between_equal_traces():
    def guess(text, before=None):
        gazer = Gazer(draft=Draft(text))
        gazer.handle(DictionaryEdited(text=before or ""))
        gazer.trace("to")
        return gazer.view.guess

    assert (guess("I want"), guess("I love you"), guess("Zebras go")) == ("to", "too", "to")
    assert guess("Zebras go", "Zebras go too. " * 30) == "too"


def next_words(gazer):
    return {c.box: c.label for c in gazer.view.controls if c.action.verb == Verb.PREDICTED}


def test_next_words_stay_where_they_are_while_the_eyes_cross_the_keys():
    gazer = Gazer(draft=Draft("Thank"))
    before = next_words(gazer)
    gazer.trace("g", 180)
    gazer.look_away()
    assert next_words(gazer) == before and len(before) == 5
    gazer.choose(Verb.PREDICTED, "you")
    assert (gazer.text, gazer.made(Word)) == ("Thank you", [])
    gazer.change(predict=False)
    assert next_words(gazer) == {}


def test_a_sentence_used_before_is_offered_whole_and_undone_whole():
    gazer = Gazer()
    for word in ("my", "left", "foot", "hurts"):
        gazer.write(word)
    gazer.press(Verb.MARK, ".")
    gazer.write("my")
    gazer.go("left foot hurts.")
    assert gazer.text == "My left foot hurts. My left foot hurts."
    gazer.press(Verb.UNDO)
    assert gazer.text == "My left foot hurts. My"


def test_a_later_word_proposes_a_repair_and_changes_nothing_unasked():
    gazer = Gazer(draft=Draft("That is far"))
    gazer.write("to")
    gazer.write("much")
    assert gazer.text == "That is far to much"
    gazer.go("too much")
    gazer.write("water")
    assert gazer.text == "That is far too much water"


def test_what_the_other_person_said_is_context():
    gazer = Gazer(draft=Draft("I like"))
    before = gazer.state.next_word.prior()
    gazer.handle(PartnerSpoke("Do you want rhubarb?"))
    at = gazer.state.writer.vocabulary.lexicon.index["rhubarb"]
    assert gazer.state.next_word.prior()[at] > 20 * before[at] and "rhubarb" in gazer.view.heard


@pytest.mark.parametrize(("late_ms", "stale", "offered"), [(100, 0, 1), (900, 0, 0), (100, 1, 0)])
def test_neural_advice_counts_if_it_is_current_and_moves_no_word_that_may_have_been_read(
    late_ms, stale, offered
):
    from yarbus.app.typing.session import Session

    session = Session(setup_for(language_model="neural"))
    (asked,) = [its for its in session.begin_recording() if isinstance(its, Predict)]
    for t_ms in (0, late_ms):
        session.handle(Tick(t_ms))
    session.view()
    session.handle(Predicted(asked.request - stale, NeuralPrediction("water", (1,))))
    assert sum(its.label == "Water" for its in session.view().controls) == offered
    at = session.state.writer.vocabulary.lexicon.index["water"]
    assert (session.state.next_word.prior()[at] > 0.1) != stale


def test_a_neural_model_that_is_missing_is_told_of_and_typing_goes_on(tmp_path):
    gazer = Gazer(setup_for(language_model=str(tmp_path)))
    gazer.look_away()
    assert "not used" in gazer.view.hint
    gazer.write("water")
    assert gazer.text == "Water"


@pytest.mark.parametrize("stray", ["q", "pz", "qpzmx"])
def test_a_stray_glance_long_before_does_not_spoil_the_word(stray):
    gazer = Gazer()
    gazer.trace(stray)
    gazer.look_away(4000 if len(stray) < 3 else 15_000)
    gazer.trace("water")
    assert gazer.view.bars[0].word == "water" and len(gazer.state.entry.trace) == 5


def test_a_long_stare_at_the_keys_before_a_word_is_no_letter():
    gazer = Gazer(draft=Draft("I want"))
    gazer.trace("t", 4000)
    gazer.trace("his")
    long_before = gazer.state.entry.bars()
    gazer.press(Verb.CANCEL)
    gazer.look_away()
    gazer.trace("t", 1200)
    gazer.trace("his")
    his = [
        {bar.word: bar.if_ended for bar in bars}.get("his", 0)
        for bars in (long_before, gazer.view.bars)
    ]
    assert his[0] > 3 * his[1]


def test_a_pause_to_think_does_not_drop_half_a_word():
    gazer = Gazer()
    gazer.trace("wat")
    gazer.look_away(5000)
    gazer.write("water", "er")


def glide(gazer, stops, travel_ms, jitter_px=0):
    here = np.array(stops[0][0][:2], float)
    for box, pause_ms in stops:
        way = np.array(box[:2]) - here
        shares = (1 - np.cos(np.linspace(0, np.pi, round(travel_ms / STEP_MS)))) / 2
        for share in [*shares, *[1] * round(pause_ms / STEP_MS)]:
            point = here + share * way + 0.15 * np.sin(np.pi * share) * way[::-1] * (1, -1)
            shake = [gazer.rng.gauss(0, jitter_px * way.any()) for _ in range(2)]
            gazer.t_ms += STEP_MS
            gazer.handle(Sample(gazer.t_ms, *(point + shake).round()))
        here = here + way


@pytest.mark.parametrize(
    ("layout", "travel_ms", "parked", "still_ms", "jitter_px"),
    [
        ("random", 500, "", 0, 0),
        ("alphabetical", 1500, "", 0, 0),
        ("qwerty", 500, "", 4000, 5),
        ("qwerty", 500, "z", 4000, 0),
        ("qwerty", 500, "p", 9000, 5),
        ("qwerty", 500, "h", 4000, 1),
    ],
)
def test_a_slow_curved_pointer_types_hello_wherever_it_was_left(
    layout, travel_ms, parked, still_ms, jitter_px
):
    gazer = Gazer(setup_for(layout, auto_capitals=False), is_pointer=True, ivt=POINTER)
    keys, regions = gazer.view.keyboard.keys, gazer.view.regions
    stops = [(keys.get(parked, regions.text), still_ms), *((keys[its], 250) for its in "helo")]
    glide(gazer, [*stops, (regions.row_slot(BEST_SLOT), 1400)], travel_ms, jitter_px)
    assert gazer.text == "hello"


@pytest.mark.parametrize("on", [True, False])
def test_the_aim_is_learned_from_words_and_unlearned_with_them(on):
    gazer = Gazer(setup_for(self_calibrate=on))
    gazer.offset = (30, 0)
    gazer.write("water")
    one = gazer.session.snapshot().adaptation
    assert (one.correction[0, 0] > 0.15) == on
    gazer.write("please")
    two = gazer.session.snapshot().adaptation
    gazer.press(Verb.DELETE_WORD)
    assert gazer.session.snapshot().adaptation == one
    assert gazer.session.snapshot().words.counts == {"water": 1}
    gazer.press(Verb.UNDO)
    assert gazer.session.snapshot().adaptation == two
    assert gazer.session.snapshot().words.counts == {"water": 1, "please": 1}


def test_a_models_sharpness_reaches_the_chart():
    def sureness(sharpness):
        gazer = Gazer(model=replace(load_model(), sharpness=sharpness))
        gazer.trace("water")
        return gazer.view.bars[0].if_ended

    assert sureness(0.2) < sureness(1.0) - 0.3


def test_practice_teaches_the_model_and_leaves_the_text_alone():
    gazer = Gazer(page=PageId.PRACTICE, draft=Draft("kept"))
    gazer.offset = (30, 0)
    for _ in range(5):
        gazer.trace(gazer.view.prompt)
        gazer.look(*gazer.view.regions.row_slot(BEST_SLOT)[:2], 700)
    gazer.press(Verb.DELETE_WORD)
    gazer.choose(Verb.BACK)
    assert "of 5 were" in gazer.view.hint and gazer.text == "kept"
    assert gazer.session.snapshot().adaptation.correction[0, 0] > 0.2


def test_training_labels_are_what_was_kept_in_the_end(tmp_path):
    gazer = Gazer(record_to=tmp_path / "r.jsonl")
    gazer.write("hello")
    gazer.go("More", "Clear", "Yes, clear")
    for word in ("bring", "more", "water"):
        gazer.write(word)
    gazer.go("Delete word", "Delete word", "Undo")
    gazer.write("to")
    gazer.go("too")
    gazer.write("soon")
    gazer.go("More", "Practice")
    prompts = []
    for keys in ("", "qpqpzm"):
        prompts.append(gazer.view.prompt)
        gazer.trace(keys or prompts[-1])
        gazer.press(Verb.END)
    gazer.go("Stop practice", "Delete word")
    gazer.runner.close()
    trials = load_trials(tmp_path / "r.jsonl")
    assert [its.word for its in trials] == ["hello", "bring", "more", "", "too", "", *prompts]
    assert [its.details["label_ok"] for its in trials[-2:]] == ["1", "0"]
