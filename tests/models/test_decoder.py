import math
import random

import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM
from hypothesis import given
from hypothesis import strategies as st
from traces import PX_PER_DEG, QWERTY, decode, fixations_on

from yarbus import Box, Decoder, Fixation, Lexicon, Sample, YarbusError, load_model, make_keyboard
from yarbus.models.hmm.chain import Chain
from yarbus.models.words.keyboard_model import KeyboardModel, wanted_keys
from yarbus.models.words.model import MODEL_NAMES

SMALL = Lexicon(["water", "later", "wait", "hello", "help", "it's", "its", "café", "zoo"])


def decoder(lexicon=SMALL, model="default", **how):
    return Decoder(lexicon, QWERTY, PX_PER_DEG, load_model(model), **how)


@pytest.mark.parametrize("word", ["hello", "water", "thirsty", "a", "extraordinary"])
def test_a_clean_trace_leads_fifty_thousand_words(word):
    assert decode(decoder(Lexicon.for_language()), fixations_on(word)).top(1)[0][0] == word


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_every_model_reads_a_clean_trace(model):
    posterior = decode(decoder(SMALL.uniform(), model), fixations_on("cafe"))
    assert posterior.top(1)[0][0] == "café"
    assert posterior.probabilities.sum() == pytest.approx(1)


def test_sshmm_equals_hmmlearns_own_gaussian_mixture():
    fixations = fixations_on("wxter", dx=17, dy=-9)
    theirs = GMMHMM(1, 5, covariance_type="diag")
    theirs.startprob_, theirs.transmat_, theirs.weights_ = [1.0], [[1.0]], np.full((1, 5), 0.2)
    theirs.means_ = np.array([[QWERTY.keys[letter][:2] for letter in "water"]]) / QWERTY.pitch_px
    theirs.covars_ = np.full((1, 5, 2), 0.25)
    expected = theirs.score(np.array(fixations)[:, 2:] / QWERTY.pitch_px)
    ours = decode(decoder(model="sshmm"), fixations)
    assert ours.log_likelihoods[ours.words.index("water")] == pytest.approx(expected)


@pytest.mark.parametrize(("model", "symbol"), [("dswhmm", "qwas"), ("dschmm", "q"), ("tshmm", "e")])
def test_the_off_target_density_integrates_to_one(model, symbol):
    reading = KeyboardModel(load_model(model), QWERTY, PX_PER_DEG)
    sought = reading.seek(wanted_keys([symbol], sorted(QWERTY.keys)))
    left, top, right, bottom = sought.region[0] * QWERTY.pitch_px
    grid = [
        Fixation(0, 1, x, y)
        for x in np.arange(left + 5, right, 10)
        for y in np.arange(top + 5, bottom, 10)
    ]
    density = np.exp(reading.log_emissions(reading.observe(grid), sought)[-1])
    assert density.sum() * (10 / QWERTY.pitch_px) ** 2 == pytest.approx(1, abs=1e-3)


def test_ending_now_and_going_on_are_told_apart():
    posterior = decode(decoder(Lexicon(["wa", "water"], [1, 50])), fixations_on("wa"))
    assert (posterior.top(1)[0][0], posterior.top_typing(1)[0][0]) == ("wa", "water")


def test_a_pending_fixation_counts_once_and_leaves_no_trace():
    *first, last = fixations_on("help")
    its = decoder()
    before = decode(its, first).top()
    provisional = its.posterior(last).top()
    assert its.posterior().top() == before
    assert decode(its, [last]).top() == provisional != before


def test_a_posterior_is_kept_until_its_fixation_or_prior_changes():
    *first, last = fixations_on("water")
    its, fresh, prior = decoder(), decoder(), np.arange(len(SMALL.words), dtype=float)
    settled, provisional = decode(its, first), its.posterior(last)
    assert its.posterior(Fixation(*last)) is provisional
    assert its.posterior(last._replace(x=0)).top() != provisional.top()
    assert its.posterior() is settled
    its.posterior(last)
    its.set_prior(prior)
    fresh.start_word(prior=prior)
    assert its.posterior().top() == decode(fresh, first).top() != settled.top()
    assert its.posterior(last).top() == decode(fresh, [last]).top() != provisional.top()
    assert decode(its, [last, last]).top() == decode(fresh, [last]).top()


def leader_with(samples, letters, lexicon, model="default"):
    its = decoder(lexicon, model)
    *first, last = fixations_on(letters)
    for fixation in first:
        its.update(fixation, samples)
    return its.posterior(last, samples).top(1)[0]


def between(a, b, share, t_ms):
    a, b = QWERTY.keys[a], QWERTY.keys[b]
    return Sample(t_ms, a.x + share * (b.x - a.x), a.y + share * (b.y - a.y))


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_trace_that_begins_in_flight_tells_its_first_letter(share):
    rivals = Lexicon(["sold", "bold", "cold", "told"]).uniform()
    for word in ("bold", "told"):
        samples = [between(word[0], "o", share, -40)]
        assert leader_with(samples, "old", rivals)[0] == word


def test_a_sharp_turn_between_fixations_counts_as_a_letter():
    rivals, turn = (
        Lexicon(["for", "four", "foam", "form", "fmor"]).uniform(),
        between("m", "m", 0, 325),
    )
    assert leader_with([], "for", rivals)[0] == "for"
    assert leader_with([turn], "for", rivals)[0] == "fmor"
    unmoved = [between("f", "o", 0.5, 325)], [turn._replace(valid=False)], [turn._replace(y=900)]
    assert all(leader_with(its, "for", rivals) == leader_with([], "for", rivals) for its in unmoved)
    assert leader_with([turn], "for", rivals, "tshmm") == leader_with([], "for", rivals, "tshmm")


def test_training_sees_a_late_start_as_decoding_does():
    fixations = [Fixation(-40, -40, *between("w", "a", 0.6, 0)[1:3]), *fixations_on("ater")]
    seen = KeyboardModel(load_model(), QWERTY, PX_PER_DEG)
    example = seen.example(fixations, "water")
    chain = Chain(seen.topology, example.path)
    values = load_model().parameters["qwerty"].emission
    table = load_model().family.log_density(values, example.pairs(), example.sought)
    ours = decode(decoder(), fixations)
    expected = chain.smooth(chain.spread(table)).log_likelihood
    assert ours.log_likelihoods[ours.words.index("water")] == pytest.approx(expected)


def test_a_held_posterior_outlives_the_reuse_of_buffers():
    its, fixations = decoder(Lexicon.for_language()), fixations_on("water")
    expected = decode(its, fixations).typing_probabilities.copy()
    its.start_word()
    unread = decode(its, fixations[:-1]) and its.posterior(fixations[-1])
    view = decode(its, fixations[-1:]).typing_probabilities[5:]
    its.start_word()
    for fixation in fixations_on("something"):
        its.posterior(fixation._replace(x=0)).top_typing()
        decode(its, [fixation]).top()
    assert np.array_equal(unread.typing_probabilities, expected)
    assert np.array_equal(view, expected[5:])


@pytest.mark.parametrize("model", ["default", "tshmm"])
def test_a_very_long_word_and_a_far_fixation_do_not_underflow(model):
    word = "".join(random.Random(0).choices("abcdefghijklmnopqrstuvwxyz", k=900))
    fixations = fixations_on(word)
    fixations.insert(400, Fixation(0, 200, 900_000, -900_000))
    posterior = decode(decoder(Lexicon([word[:-1] + "ab", word, "cat"]), model), fixations)
    assert posterior.top(1)[0][0] == word
    assert math.isfinite(posterior.log_likelihoods[posterior.words.index(word)])


@given(
    st.sampled_from(MODEL_NAMES),
    st.lists(st.tuples(*[st.floats() | st.floats(0, 900)] * 4), max_size=8),
)
def test_no_numbers_spoil_the_posterior(model, rows):
    its = decoder(model=model, adapt=True)
    for _ in range(2):
        posterior = decode(its, [Fixation(*row) for row in rows])
        assert posterior.probabilities.sum() == pytest.approx(1)
        assert 0 <= posterior.no_word <= 1
        its.end_word()


def test_a_trace_that_fits_no_word_says_so():
    its = decoder(Lexicon.for_language())
    assert decode(its, fixations_on("qpzmxkvqp")).no_word > 0.9
    its.start_word()
    assert decode(its, fixations_on("window")).no_word < 0.05


def test_words_without_keys_are_left_out():
    square = make_keyboard("random", Box(300, 300, 500, 500))
    assert Decoder(SMALL, square, PX_PER_DEG).untypeable == ["zoo"]
    with pytest.raises(YarbusError, match="cannot type any word"):
        Decoder(Lexicon(["zoo"]), square, PX_PER_DEG)


def test_viterbi_names_the_letter_sought_and_the_state():
    model = load_model("tshmm")
    looks = "m" + model.similar["w"][1] + "we"
    assert decoder(model="tshmm").attention(fixations_on(looks), "we") == [
        ("w", "dissimilar"), ("w", "similar"), ("w", "target"), ("e", "target"),
    ]  # fmt: skip


def type_with_offset(its, words, dx):
    right = []
    for word in words:
        right.append(decode(its, fixations_on(word, dx=dx, dy=20)).top(1)[0][0] == word)
        its.end_word()
    return right


def test_self_calibration_learns_an_offset_and_follows_its_drift():
    lexicon = Lexicon.for_language("en", 3000)
    words = [word for word in lexicon.words if len(word) in (4, 5) and word.isalpha()][:80]
    its, fixed = decoder(lexicon), decoder(lexicon, adapt=False)
    assert all(type_with_offset(its, words[:40], 60)[20:])
    assert not all(type_with_offset(fixed, words[20:40], 60))
    type_with_offset(its, words[40:], 10)
    unit_px = math.sqrt(QWERTY.pitch_px * PX_PER_DEG)
    assert its.adaptation.correction[0] * unit_px == pytest.approx([10, 20], abs=8)


def test_self_calibration_learns_whether_first_letters_are_missed():
    def doubt_after(letters):
        its = decoder(Lexicon(["water", "all", "wall"]).uniform())
        for _ in range(10):
            decode(its, fixations_on(letters))
            its.end_word()
        return decode(its, fixations_on("all")).probability("wall")

    assert doubt_after("ater") > 5 * doubt_after("water")


def test_self_calibration_cannot_run_away():
    its, rng = decoder(Lexicon.for_language("en", 3000)), random.Random(1)
    for _ in range(60):
        decode(its, [Fixation(0, 300, rng.uniform(0, 1000), rng.uniform(0, 200)) for _ in range(4)])
        its.end_word()
    assert type_with_offset(its, ["water", "people", "think"] * 4, 0)[-3:] == [True] * 3


def test_the_papers_models_do_not_adapt_unless_asked():
    its = decoder(model="tshmm")
    before = decode(its, fixations_on("water", dx=30)).top()
    its.end_word()
    assert decode(its, fixations_on("water", dx=30)).top() == before
