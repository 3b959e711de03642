"""Emissions, posteriors and the checks on a model, against SciPy and numbers worked by hand."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from refusals import refusal
from scipy import stats
from traces import PX_PER_DEG, QWERTY, decode, fixations_on

from yarbus import Decoder, Fixation, Lexicon, Model, SentenceDecoder, load_model
from yarbus.models.hmm.buffers import borrow
from yarbus.models.hmm.emissions import Observations, duration_density, heavy_tailed
from yarbus.models.hmm.topology import Moves, Topology
from yarbus.models.words.builtin import resolve_model, untrained_model
from yarbus.models.words.keyboard_model import KeyboardModel
from yarbus.models.words.model import TRAITS, Parameters
from yarbus.models.words.training import fit_model, most_fixated

LEXICON = Lexicon({"water": 5, "later": 3, "waters": 1, "wafer": 1, "we": 2})
MOVES = Moves((0.25, 0.75), ((0.5, 0), (0.5, 0.5)), (0.5, 0))


def decoder(model=None, **options):
    return Decoder(LEXICON, QWERTY, PX_PER_DEG, model, **options)


def test_positions_and_durations_follow_students_t():
    expected = stats.multivariate_t([0, 0], np.diag([0.5**2, 2**2]), df=4).pdf([0.7, -3])
    assert heavy_tailed(0.7, -3, 0.5, 2) == pytest.approx(expected)
    logs = np.array([4.0, 5.5, 7.0])
    expected = stats.t.pdf(logs, 7, math.log(200), 0.6)
    assert duration_density(logs, 200, 0.6) == pytest.approx(expected, rel=1e-5)


def test_an_observation_lasts_one_sample_longer_and_a_stare_is_cut_short():
    seen = Observations.of([(5, 5, 20, 40), (0, 0.01, 60, 80), (0, 1501, 0, 0), (9, 0, 0, 0)], 20)
    assert np.exp(seen.log_duration) == pytest.approx([17, 17.01, 1517, 17])
    assert (seen.is_glimpse.tolist(), seen.has_previous.tolist()) == ([1, 0, 0, 1], [0, 1, 1, 1])
    assert seen.previous_xy.tolist() == [[1, 2], [1, 2], [3, 4], [0, 0]]


def test_transitions_that_are_no_distribution_are_refused():
    sizes = "The transitions need one number for each state."
    assert refusal(replace, MOVES, leave=(0.5,)) == refusal(Topology, MOVES, late=(1,)) == sizes
    assert refusal(Topology, MOVES, by_letter={"a": Moves((1,), ((1,),), (0,))}) == sizes
    assert replace(MOVES, entry=(0.25, 0.75009)).entry[1] == 0.75009
    for row in [(0.25, 0.7502), (-0.5, 1.5), (1.00001, 0)]:
        message = f"The probabilities {list(row)} must lie in 0 to 1 and sum to 1."
        assert refusal(replace, MOVES, entry=row) == refusal(Topology, MOVES, first=row) == message
    for chances in ({"skip": 1}, {"skip_first": -0.1}, {"linger": 1}):
        message = refusal(Topology, MOVES, **chances)
        assert message == "skip, skip_first and linger must be from 0 to below 1."


def test_a_model_that_does_not_hold_together_is_refused():
    model, whole_words = load_model("dschmm"), load_model("dswhmm").parameters
    assert [replace(model, sharpness=power).sharpness for power in (0.1, 2)] == [0.1, 2]
    for power in (0.09, 2.01):
        assert refusal(replace, model, sharpness=power) == "A model's sharpness must be 0.1 to 2."
    unknown = f"A model needs a name from {list(TRAITS)}, and parameters.any."
    assert refusal(replace, model, name="other") == refusal(Model, "dschmm", {}) == unknown
    assert [refusal(Model, name, whole_words) for name in ("dschmm", "tshmm")] == [
        "The chances of leaving a letter do not suit dschmm.",
        "tshmm has the states target, similar, dissimilar.",
    ]
    assert refusal(resolve_model, "other", "default") == (
        f"The model must be one of {', '.join(TRAITS)}, or come from load_model(FILE)."
    )
    assert refusal(untrained_model, "other") == (
        "There is no model 'other'. Choose from top-down, sshmm, dswhmm, dschmm, tshmm, default."
    )


SD, SHARE = (0.05, 8.0), (0.001, 0.999)
RANGES = {
    "sshmm": {(0.05, 5.0): "sd_x sd_y"},
    "search": {
        (0.05, 5.0): "sd_x sd_y",
        (0.001, 0.9): "stray_share",
        (30.0, 2000.0): "target_ms off_ms",
        (0.2, 2.0): "target_log_sd off_log_sd",
        (0.0, 2.0): "offset_sd",
    },
    "default": {
        SD: "sd_x sd_y way_sd near_sd_x near_sd_y",
        SHARE: "way_share near_share flight_share target_glimpse first_off_glimpse",
        (0.01, 1.0): "again_pull flight_across",
        (0.02, 1.0): "way_along way_across flight_along",
        (0.3, 2.0): "again_sd",
        (0.2, 1.2): "way_reach",
        (0.05, 1.2): "flight_reach",
        (0.7, 1.1): "target_reach",
        (0.5, 4.0): "glimpse_sd",
        (0.5, 3.0): "edge_sd",
        (30.0, 2000.0): "target_ms again_ms way_ms off_ms",
        (20.0, 2000.0): "first_ms first_off_ms",
        (0.2, 2.0): "target_log_sd first_log_sd",
        (0.0, 0.99): "noticing spotting",
    },
}


@pytest.mark.parametrize("name", RANGES)
def test_a_stored_model_may_hold_just_these_ranges(name):
    """A narrower range would refuse models that people have trained."""
    usual = untrained_model(name).parameters["any"]

    def model_with(field, value):
        return Model(name, {"any": Parameters(usual.topology, usual.emission | {field: value})})

    for (low, high), fields in RANGES[name].items():
        for field in fields.split():
            for edge, beyond in ((low, low - 1e-6), (high, high + 1e-6)):
                assert model_with(field, edge).parameters["any"].emission[field] == edge
                message = refusal(model_with, field, beyond)
                assert message == f"The model's {field} must be {low} to {high}."


@pytest.mark.parametrize("power", [0.5, 1.0])
def test_the_posterior_is_the_prior_times_the_tempered_likelihood(power):
    reader = decoder(replace(load_model(), sharpness=power))
    reader.set_prior({"Water": 1, "later": 2, "waters": 3, "wafer": 4})
    posterior = decode(reader, fixations_on("water", dx=30))
    weights = [{"water": 1, "later": 2, "waters": 3, "wafer": 4}.get(w, 0) for w in posterior.words]
    joint = weights * np.exp(power * posterior.log_likelihoods)
    assert posterior.probabilities == pytest.approx(joint / joint.sum())
    assert posterior.probability("WATER") == posterior.top(1)[0][1]
    assert posterior.probability("absent") == 0


@pytest.mark.parametrize("count", [0, 1, 16, 17, 50])
def test_the_leaders_equal_a_full_sort(count):
    reader = Decoder(Lexicon.for_language("en", 40), QWERTY, PX_PER_DEG)
    posterior = decode(reader, fixations_on("th"))
    for top, chances in (
        (posterior.top, posterior.probabilities),
        (posterior.top_typing, posterior.typing_probabilities),
    ):
        ranked = sorted(zip(posterior.words, chances, strict=True), key=lambda pair: -pair[1])
        assert top(count) == ranked[:count]
    assert (len(posterior.top()), len(posterior.top_typing())) == (10, 10)


def test_before_any_gaze_the_posterior_is_the_prior():
    posterior = decoder().posterior()
    assert dict(posterior.top()) == pytest.approx(
        dict(zip(LEXICON.words, LEXICON.prior, strict=True))
    )


@pytest.mark.parametrize(("count", "learns"), [(0, False), (150, True), (151, False), (155, False)])
def test_a_trace_of_up_to_150_fixations_teaches(count, learns):
    reader = decoder()
    decode(reader, (fixations_on("w") * 154 + fixations_on("e"))[155 - count :])
    assert (reader.learned("we") != reader.adaptation) is learns


def test_the_decoders_refuse_bad_input_with_the_cause():
    weights = "A prior needs a weight of 0 or more for each word of the lexicon."
    for prior in ([1] * 4, [1, 1, 1, 1, -0.5], [math.inf] * 5):
        assert refusal(decoder().set_prior, prior) == weights
    sentences, where = SentenceDecoder(LEXICON, QWERTY, PX_PER_DEG), (LEXICON, QWERTY, PX_PER_DEG)
    other = SentenceDecoder(Lexicon(["a"], [1]), QWERTY, PX_PER_DEG).prior
    assert [
        refusal(decoder().set_prior, [0] * 5),
        refusal(decoder, "search"),
        refusal(Decoder, Lexicon(["ж"], [1]), QWERTY, PX_PER_DEG),
        refusal(decoder().attention, fixations_on("a"), "ж"),
        refusal(SentenceDecoder, *where, "sshmm"),
        refusal(SentenceDecoder, *where, prior=[1]),
        refusal(SentenceDecoder, *where, prior=other),
        refusal(sentences.fix, 0, "a"),
    ] == [
        "The prior leaves no word that this layout can type.",
        "The search model infers tasks. It cannot decode typing.",
        "This layout cannot type any word of the lexicon.",
        "The layout qwerty cannot type 'ж'.",
        "sshmm cannot decode sentences. Use the default model.",
        "prior must be a LanguageModel, not a list.",
        "The prior was made for another lexicon.",
        "There is no word 0 in a sentence of 0.",
    ]


def examples(model, counts, kind="any"):
    on_keyboard = KeyboardModel(model, QWERTY, PX_PER_DEG)
    traces = ((fixations_on("w", dx=9) * count)[1:] + fixations_on("e", dy=9) for count in counts)
    return [on_keyboard.example(fixations, "we")._replace(kind=kind) for fixations in traces]


def test_training_takes_five_trials_and_thirty_fixations_of_gaze_that_moves():
    model = load_model("sshmm")
    assert len(fit_model(model, examples(model, [6] * 5))[1]) > 1
    for counts, have in (
        ([6, 6, 6, 6, 5], "5 usable trials with 29"),
        ([9] * 4, "4 usable trials with 36"),
    ):
        assert refusal(fit_model, model, examples(model, counts)) == (
            f"Too little to train on: {have} fixations. It takes 5 trials and 30 fixations, "
            "and a trial needs a fixation for each letter."
        )
    still = [Fixation(0, 200, 0, y) for y in (0, 24, 0, 0, 0, 0)]
    frozen = [KeyboardModel(model, QWERTY, PX_PER_DEG).example(still, "we")] * 5
    assert refusal(fit_model, model, frozen) == (
        "The gaze never moves in these trials. Check the units of x and y."
    )
    assert fit_model(load_model("top-down"), []) == (load_model("top-down"), [])


def test_a_kind_of_keyboard_gets_its_own_numbers_from_twenty_trials():
    model = load_model("sshmm")
    groups = {"many": 21, "enough": 20, "few": 19}
    each = {kind: examples(model, [2] * count, kind) for kind, count in groups.items()}
    fitted, history = fit_model(model, [example for group in each.values() for example in group])
    assert set(fitted.parameters) == {"any", "many", "enough"}
    apart = [fit_model(model, each[kind])[1] for kind in ("many", "enough")]
    assert [history[at] for at in (0, -1)] == [apart[0][at] + apart[1][at] for at in (0, -1)]


def test_the_most_fixated_other_letters_win_and_shape_breaks_ties():
    assert most_fixated(Counter("eeeeezzzaab"), "e", "fb") == "za"
    assert most_fixated(Counter("abc"), "e", "fc") == "ca"
    assert most_fixated(Counter(), "e", "fb") == "bf"


def test_a_large_buffer_is_lent_again_only_when_no_view_of_it_is_left():
    first = borrow(3, 9001)
    address, row = first.ctypes.data, first[1]
    del first
    second = borrow(3, 9001)
    assert second.shape == (3, 9001) and not np.shares_memory(second, row)
    del row
    assert borrow(3, 9001).ctypes.data == address


def test_a_guess_teaches_as_far_as_the_trace_is_a_word():
    reader = decoder()
    fixations = fixations_on("wapzmqter", dx=20)
    posterior = decode(reader, fixations)
    assert 0.02 < posterior.no_word < 0.98
    lesson = [(word, p * (1 - posterior.no_word)) for word, p in posterior.top(5) if p >= 0.05]
    assert reader.learned() == KeyboardModel(load_model(), QWERTY, 40).learn(fixations, lesson)
