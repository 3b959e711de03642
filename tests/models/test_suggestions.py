"""Finishing words early: which word is suggested, and what a glance at each bar does."""

import functools

import numpy as np
import pytest
from traces import PX_PER_DEG, QWERTY

from yarbus import Box, Decoder, Fixation, Lexicon, Sample, SentenceDecoder
from yarbus.models.language.prior import Context, NgramPrior
from yarbus.models.sentences.completions import Completion, Completions, Suggestion, SuggestionRule
from yarbus.models.sentences.emissions import SentenceParameters

KEYS = QWERTY.box
BAR = Box(KEYS.x, KEYS.bottom + 0.6 * QWERTY.pitch_px, KEYS.width, 0.8 * QWERTY.pitch_px)
PLACES = {"_": BAR[:2], "^": (BAR.x, 2 * KEYS.y - BAR.y)}
"""A glance that takes the suggestion, and one that keeps the word as traced."""


@functools.cache
def prior():
    words = {"there": 50, "the": 10, "then": 5, "water": 20, "was": 9, "fuck": 99, "fun": 30}
    return NgramPrior(Lexicon(words, language="de"))  # German has no n-grams


def fixations(letters, since_ms=0):
    places = [PLACES.get(letter) or QWERTY.keys[letter][:2] for letter in letters]
    return [
        Fixation(since_ms + 450 * n, since_ms + 450 * n + 400, *xy) for n, xy in enumerate(places)
    ]


def traced(letters, prior_=None, **how):
    prior_ = prior_ or prior()
    how = {"space": BAR, "suggest": True} | how
    decoder = SentenceDecoder(prior_.lexicon, QWERTY, PX_PER_DEG, prior=prior_, **how)
    for fixation in fixations(letters):
        decoder.update(fixation)
    return decoder


@pytest.mark.parametrize("space", [BAR, None])
@pytest.mark.parametrize(
    ("letters", "text", "completed"),
    [
        ("t_", "there", [True]),
        ("the^", "the", [False]),
        ("t_w_", "there water", [True, True]),
        ("t__^w_", "there water", [True, True]),
        ("the^was^t_", "the was there", [False, False, True]),
        ("waterthe", "water the", [False, False]),
    ],
)
def test_a_glance_below_takes_the_suggestion_and_one_above_keeps_the_trace(
    letters, text, completed, space
):
    decoder = traced(letters, space=space)
    assert (decoder.best().text, decoder.completed()) == (text, completed)


def test_without_the_option_the_bar_only_ends_a_word():
    decoder = traced("the_", suggest=False)
    assert (decoder.best().text, decoder.suggestion(), decoder.take()) == ("the", "", False)


def test_the_words_under_way_have_the_word_decoders_probabilities():
    sole = SentenceParameters(1.0, gap=1e-12, gaze_weight=1.0, token_width=99.0)
    words = Decoder(prior().lexicon, QWERTY, PX_PER_DEG)
    for fixation in fixations("tg"):
        words.update(fixation)
    expected = dict(words.posterior().top_typing(7))
    assert dict(traced("tg", settings=sole).completions()) == pytest.approx(expected, abs=1e-3)


def test_what_was_last_shown_is_what_is_taken():
    decoder = traced("")
    first, second, glance = fixations("tw_")
    assert decoder.suggestion(first) == "there"
    decoder.update(first)
    brief = second._replace(end_ms=second.start_ms + 70)
    assert decoder.suggestion(brief) == "there"
    decoder.update(second)
    assert (decoder.suggestion(glance), decoder.best(glance).text) == ("there", "there")
    decoder.update(glance)
    assert (decoder.suggestion(), decoder.best().words[0].settled) == ("", True)


def test_a_glance_too_brief_to_detect_takes_it_all_the_same():
    decoder, (w,) = traced("t"), fixations("w", 600)
    decoder.update(w, [Sample(500, BAR.x, BAR.y - 0.15 * QWERTY.pitch_px)])
    assert (decoder.best().words[0].text, decoder.suggestion()) == ("there", "water")


def test_a_switch_takes_it_and_one_step_puts_the_trace_back():
    decoder = traced("was^the")
    shown = decoder.suggestion()
    assert decoder.take() and decoder.best().text == f"was {shown}" != "was the"
    assert decoder.untake() and (decoder.best().text, decoder.untake()) == ("was the", False)


def test_mending_one_word_changes_no_other():
    decoder = traced("t_w_the^")
    decoder.fix(1, "was")
    decoder.fix(0, "")
    assert decoder.best().text == "was the"


def test_a_deleted_word_is_not_suggested_first_again():
    decoder = traced("w_")
    decoder.drop_last()
    decoder.update(*fixations("w", 2000))
    assert decoder.suggestion() == "was"


def test_an_offensive_word_is_never_suggested():
    english = NgramPrior(Lexicon({"fuck": 99, "fun": 1}))
    assert traced("fuc", english).suggestion() != "fuck" == traced("fuck^", english).best().text


def test_another_models_prediction_counts_for_the_next_word():
    class Expecting(NgramPrior):
        def prior_after(self, context):
            favoured = np.array(self.lexicon.words) == context.partner
            return super().prior_after(Context(context.text)) + 9 * favoured

    decoder = traced("t_", Expecting(prior().lexicon))
    decoder.expect(Context("there", "was"))
    decoder.update(*fixations("w", 2000))
    assert decoder.suggestion() == "was"


def after(shown, fixation, *words):
    found = Completions(tuple(Completion(w, chance, None, "", left) for w, chance, left in words))
    return shown.after(found, Fixation(*fixation, 0), 100, SuggestionRule(), lambda word: True)


SHOWN = Suggestion("a", Fixation(0, 100, 0, 0))


@pytest.mark.parametrize(
    ("shown", "fixation", "words", "word"),
    [
        (Suggestion(), (0, 100, 0), [("a", 0.15, 0)], "a"),
        (Suggestion(), (0, 100, 0), [("a", 0.149, 0)], ""),
        (Suggestion(), (0, 100, 0), [("a", 0.6, 0), ("b", 0.21, 2)], "b"),
        (Suggestion(), (0, 100, 0), [("a", 0.6, 0), ("b", 0.19, 9)], "a"),
        (SHOWN, (0, 449, 0), [("b", 1.0, 0)], "a"),
        (SHOWN, (0, 450, 0), [("b", 0.61, 0), ("a", 0.39, 0)], "b"),
        (SHOWN, (0, 450, 0), [("b", 0.59, 0), ("a", 0.41, 0)], "a"),
        (SHOWN, (350, 500, 51), [("a", 0.85, 0), ("b", 0.13, 0)], "b"),
        (SHOWN, (349, 500, 51), [("a", 0.85, 0), ("b", 0.13, 0)], "a"),
        (SHOWN, (350, 500, 50), [("a", 0.85, 0), ("b", 0.13, 0)], "a"),
    ],
)
def test_the_suggestion_saves_most_keeps_steady_and_gives_way_once_passed(
    shown, fixation, words, word
):
    assert after(shown, fixation, *words).word == word
