import functools
import math
import random
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from traces import PX_PER_DEG, QWERTY, decode, fixations_on

from yarbus import Box, Decoder, Fixation, Lexicon, YarbusError, load_model
from yarbus.models.language.prior import Context, NgramPrior
from yarbus.models.sentences import search as sentence_search
from yarbus.models.sentences.decoder import SentenceDecoder
from yarbus.models.sentences.emissions import SentenceParameters

BAR = Box(500, 510, 500, 80)
PLACES = {" ": BAR[:2], "^": (500, -200)}


@functools.cache
def common():
    return NgramPrior(Lexicon.for_language("en", 3000))


@functools.cache
def few():
    return NgramPrior(Lexicon(["water", "later", "a", "at", "we"], [1] * 5))


def looks(letters, dx=0.0):
    """A space is a glance at the bar, and ^ a look at the text."""
    places = [PLACES.get(letter) or QWERTY.keys[letter][:2] for letter in letters]
    places = [xy for at, xy in enumerate(places) if not at or xy != places[at - 1]]
    return [Fixation(350 * n, 350 * n + 300, x + dx, y) for n, (x, y) in enumerate(places)]


def traced(letters, its=None, **how):
    how = {"space": BAR} | how
    its = its or SentenceDecoder(common().lexicon, QWERTY, PX_PER_DEG, prior=common(), **how)
    for fixation in looks(letters) if isinstance(letters, str) else letters:
        its.update(fixation)
    return its


def every_reading(its, fixations, model):
    """Each way to share the looks among words, gaps and spaces, with each word decoded alone."""
    lexicon, power, spacing = its.lexicon, model.sharpness, its.adaptation.spacing
    seen, between = its._spotter.on_keyboard, []
    for previous, fixation in zip([None, *fixations], fixations, strict=False):
        look = seen.observe_after(previous, fixation)
        between.append(its._spotter._between(look, seen.log_emissions(look, its._spotter._sought)))

    @functools.cache
    def alone(start, stop):
        posterior = decode(Decoder(lexicon, QWERTY, PX_PER_DEG, model), fixations[start:stop])
        return dict(zip(posterior.words, np.exp(power * posterior.log_likelihoods), strict=True))

    totals = defaultdict(float)

    def go_on(at, words, spaced, weight):
        if at == len(fixations):
            totals[" ".join(words)] += weight
            return
        gap, space = np.exp(power * np.array(between[at]))
        go_on(at + 1, words, spaced, weight * gap)
        go_on(at + 1, words, True, weight * space * (0.3 if spaced else spacing))
        language = np.exp(its.prior.log_probabilities(words[-2:], range(len(lexicon.words))))
        for stop in range(at + 1, len(fixations) + 1):
            for word, gaze in alone(at, stop).items():
                chance = language[lexicon.index[word]] * (1 if spaced else 1 - spacing)
                if gaze:
                    go_on(stop, [*words, word], False, weight * gaze * chance)

    go_on(0, [], True, 1.0)
    return totals


@pytest.mark.parametrize("seed", range(3))
def test_the_search_equals_brute_force(seed):
    usual, rng = load_model().parameters["qwerty"], random.Random(seed)
    parameters = replace(usual, topology=replace(usual.topology, linger=1e-30))
    model = replace(load_model(), parameters={"any": parameters})
    unpruned = SentenceParameters(1.0, gaze_weight=1.0)._replace(
        **{
            name: 10**6
            for name in SentenceParameters._fields
            if name.endswith("width") or "most" in name
        }
    )
    lexicon = Lexicon(["a", "an", "man", "am"], [4, 3, 2, 1])
    its = SentenceDecoder(lexicon, QWERTY, PX_PER_DEG, model, space=BAR, settings=unpruned)
    fixations = [
        look._replace(x=look.x + rng.gauss(0, 30), y=look.y + rng.gauss(0, 30))
        for look in looks(["amna", "an ma", "mana"][seed])
    ]
    totals = every_reading(its, fixations, model)
    expected = sorted(totals, key=totals.get, reverse=True)[:4]
    texts, chances = zip(*traced(fixations, its).n_best(1000), strict=True)
    assert list(texts[:4]) == expected
    assert chances[:4] == pytest.approx(
        [totals[t] / sum(totals.values()) for t in expected], abs=1e-3
    )
    assert its.best().text == expected[0]


def test_words_come_with_their_times_and_settle_for_good():
    its, settled = traced(""), []
    for fixation in looks("ineedsomewaterpleasebecauseitisveryhot"):
        provisional = its.best(fixation).text
        words = traced([fixation], its).best().words
        assert its.best().text == provisional
        assert list(words[: len(settled)]) == settled
        settled = [word for word in words if word.settled]
    assert its.best().text == "i need some water please because it is very hot"
    assert 4 <= len(settled) < len(words)
    assert (words[1].start_ms, words[1].end_ms) == (350, 1350)
    assert its.best().aimless < 0.01


def test_a_pending_look_leaves_no_trace():
    its = traced("ineed")
    its.best(looks("q")[0])
    assert traced("help", its).best() == traced("help", traced("ineed")).best()


@pytest.mark.parametrize("space", [BAR, None])
def test_a_glance_at_the_space_bar_or_below_the_keys_parts_words(space):
    assert traced("gointoit", space=space).best().text == "go into it"
    assert traced("go in to it", space=space).best().text == "go in to it"


def test_the_text_before_counts():
    its, texts = traced(""), []
    for before in ("I want", "Me"):
        its.start(before)
        texts.append(traced("to", its).best().text)
    assert texts == ["to", "too"]


def test_a_fix_is_decoded_around_and_holds():
    its = traced("wegointothehouse")
    assert its.best().text == "we go into the house"
    assert "to" in dict(its.best().words[2].alternatives)
    its.fix(2, "to")
    assert its.best().text == "we go in to the house"
    its.fix(0, "Zoë")
    its.fix(2, "")
    assert traced("now", its).best().text == "zoë go to the house now"
    assert its.best().words[0].alternatives[0][0] == "we"
    with pytest.raises(YarbusError, match="no word 6"):
        its.fix(6, "a")


def test_a_longer_word_cannot_swallow_a_fix():
    its = traced("iwantsome thing")
    assert its.best().text == "i want some thing"
    its.fix(2, "one")
    assert its.best().text == "i want one thing"
    its = traced("iwantsome")
    its.fix(2, "some")
    assert traced("thing", its).best().text == "i want some thing"
    its.fix(1, "need")
    assert its.best().text == "i need some thing"


def test_the_start_of_a_long_word_does_not_settle_as_short_ones():
    prior = NgramPrior(Lexicon(["to", "get", "her", "together"], [1, 1, 1, 1]))
    its = SentenceDecoder(prior.lexicon, QWERTY, PX_PER_DEG, prior=prior, open_words=1)
    assert traced("together", its).best().text == "together"


def test_dropping_the_last_word_forgets_its_looks():
    its = traced("ineedsomewater")
    its.drop_last()
    assert its.best().text == "i need some"
    assert traced("help", its).best().text == "i need some help"
    for _ in range(5):
        its.drop_last()
    assert its.best().words == ()
    assert traced("hello", its).best().text == "hello"


def test_rescoring_changes_the_choice_and_outlasts_later_looks():
    its = traced("wegointothehouse")
    scores = {text: -60.0 * ("in to" not in text) for text, _ in its.n_best()}
    its.rescore(scores)
    assert its.best().text == its.n_best(1)[0][0] == "we go in to the house"
    assert traced("now", its).best().text == "we go in to the house now"


@pytest.mark.parametrize("trouble", ["^", "^q^", "qzxkvj", "stare"])
def test_trouble_spoils_only_the_words_beside_it(trouble):
    middle = [Fixation(0, 9000, *QWERTY.keys["g"][:2])] if trouble == "stare" else looks(trouble)
    text = traced([*looks("pleasecallmy"), *middle, *looks("andaskforhelp")]).best().text
    assert text.startswith("please call")
    assert text.endswith("ask for help")


def test_a_look_at_the_text_may_come_in_mid_word():
    assert traced("ineedwa^ter").best().text == "i need water"


def test_aimless_looks_are_told_from_words():
    rng = random.Random(0)
    its = traced([Fixation(0, 200, rng.uniform(0, 1000), rng.uniform(150, 450)) for _ in range(25)])
    assert its.best().aimless > 0.9


def test_it_learns_an_offset_and_the_use_of_the_space_bar():
    learned = traced(looks("please call my family and ask for help ", dx=25)).learned()
    unit_px = math.sqrt(QWERTY.pitch_px * PX_PER_DEG)
    assert learned.correction[0] * unit_px == pytest.approx([25, 0], abs=6)
    assert (
        learned.spacing > 0.6 > 0.15 > traced("pleasecallmyfamilyandaskforhelp").learned().spacing
    )


def test_a_long_passage_keeps_a_bounded_search(monkeypatch):
    monkeypatch.setattr(sentence_search, "KEPT_FIXATIONS", 40)
    monkeypatch.setattr(sentence_search, "MOST_OPEN_FIXATIONS", 28)
    its = traced("pleasecallmyfamily")
    traced(looks("^") * 60, its)
    assert len(its._search.nodes) <= 29
    assert len(its._search.steps) == 40
    traced("rightnow", its)
    its.fix(1, "tell")
    its.fix(4, "by")
    assert its.best().text == "please tell my family by now"


@settings(max_examples=25)
@given(
    st.sampled_from(["default", "tshmm"]),
    st.lists(
        st.tuples(*[st.floats() | st.floats(0, 900)] * 4)
        | st.sampled_from(fixations_on("water"))
        | st.sampled_from(["", "later", "two words", None]),
        max_size=14,
    ),
)
def test_no_order_of_looks_and_repairs_breaks_it(model, steps):
    prior = few()
    its = SentenceDecoder(prior.lexicon, QWERTY, PX_PER_DEG, load_model(model), prior, open_words=1)
    for at, step in enumerate(steps):
        if isinstance(step, tuple):
            its.update(Fixation(*step))
        elif step is None:
            its.drop_last()
        elif words := its.best().words:
            its.fix(at % len(words), step)
            assert step in its.best().text
        assert 0 <= its.best().aimless <= 1
    its.adaptation = its.learned()
    assert sum(chance for _, chance in its.n_best()) == pytest.approx(1)


def test_models_of_whole_words_are_refused():
    with pytest.raises(YarbusError, match="cannot decode sentences"):
        traced("", model=load_model("sshmm"))


def test_rescoring_gives_half_the_say_to_the_other_language_model():
    decoder, prior = traced("into"), common()
    before = dict(decoder.n_best())
    index = prior.lexicon.index
    own = {
        "into": math.log(prior.prior_after(Context())[index["into"]]),
        "in to": math.log(prior.prior_after(Context())[index["in"]])
        + prior.log_probabilities(["in"], [index["to"]])[0],
    }

    def odds(scores):
        decoder.rescore(scores)
        after = dict(decoder.n_best())
        return after["in to"] / after["into"] / (before["in to"] / before["into"])

    assert odds(own) == pytest.approx(1)
    assert odds(own | {"in to": own["in to"] + math.log(9)}) == pytest.approx(3)
    assert odds(own | {"into": own["into"] + math.log(4)}) == pytest.approx(1 / 2)
    assert odds({"in to": -math.inf}) == pytest.approx(1)


@pytest.mark.parametrize(
    ("letters", "limits"), [("we go home", (0.997, 0.997)), ("wego home", (0.003, 0.997))]
)
def test_each_word_moves_the_use_of_the_space_bar_by_a_share(letters, limits):
    share = 0.2
    for limit in limits:
        share += 0.3 * (limit - share)
    assert traced(letters).learned().spacing == pytest.approx(share)
    assert traced(letters, adapt=False).learned().spacing == 0.2


def test_a_word_far_back_is_replaced_or_removed_without_decoding_again(monkeypatch):
    monkeypatch.setattr(sentence_search, "KEPT_FIXATIONS", 30)
    decoder = traced("please bring some more water to the room for me now")
    decoder.fix(1, "Fetch")
    decoder.fix(-11, "")
    first = decoder.best().words[0]
    assert decoder.best().text == "fetch some more water to the room for me now"
    assert (first.probability, first.settled, first.alternatives[0][0]) == (1, True, "bring")
    assert (first.start_ms, first.end_ms) == (7 * 350, 11 * 350 + 300)


@pytest.mark.parametrize(("open_words", "settled"), [(0, 3), (1, 3), (2, 2), (3, 1)])
def test_a_word_settles_once_enough_others_have_ended_after_it(open_words, settled):
    words = traced("please bring some more water", open_words=open_words).best().words
    assert [word.settled for word in words] == [True] * settled + [False] * (5 - settled)


@pytest.mark.parametrize("seed", range(16))
def test_any_order_of_looks_repairs_and_deletions_leaves_a_reading(seed):
    rng, its = random.Random(seed), traced("weneedmore")
    for _step in range(12):
        words, step = its.best().words, rng.choice(["look", "drop", "fix", "fix"])
        if step == "look" or not words:
            traced(rng.choice(["more", "bre", "ad", "milkand", "a"]), its)
        elif step == "drop":
            its.drop_last()
        else:
            at = rng.choice([-1, -1, rng.randrange(len(words))])
            other = rng.choice([*words[at].alternatives, ("",)])[0]
            its.fix(at, other)
            assert not other or other in its.best().text.split()
