"""Whatever is given to a public name, the result is a value or a `YarbusError`."""

import math
import random

import numpy as np
import pandas as pd
import pytest
from refusals import refusal
from traces import QWERTY

import yarbus
from yarbus import Area, Box, Fixation, Lexicon, TaskInference, YarbusError

LEXICON = Lexicon({"water": 3, "later": 1})
LANGUAGE_MODEL = yarbus.LanguageModel(LEXICON)
SAMPLES = yarbus.simulate_trial("water", QWERTY, 40)
LOOKS = list(yarbus.detect_fixations(SAMPLES, 40))
SHELF, TASKS = [(100, 100), (300, 100), (500, 300)], {"a": [0], "b": [1, 2]}
AREAS = [Area("a", 100, 100, 50, 50), Area("b", 500, 300, 50, 50)]
TRIALS = {"participant": [*"ppqq"], "trial": [1, 2, 1, 2], "stimulus": [*"ssss"], "task": [*"abab"]}
FIXATIONS = {name: TRIALS[name] for name in ("participant", "trial")} | {
    "duration_ms": [300] * 4,
    "x": [100, 500] * 2,
    "y": [100, 300] * 2,
}
AREA_ROWS = pd.DataFrame(AREAS).assign(stimulus="s")
STUDY = yarbus.load_study(TRIALS, 40, fixations=FIXATIONS, areas=AREA_ROWS)
ODD = [
    *(None, pd.NA, math.nan, math.inf, -1, 0, 1.5, True, np.int64(2), np.float32(2), 1j),
    *("", "nothing such", b"x", [], {}, [None], ["a"], [[1, 2]], {"a": None}, {1: 2}, (1, 2, 3, 4)),
    *(np.array(3), np.zeros(3), np.zeros((2, 4)), pd.Series([1.0, 2.0]), pd.DataFrame(), object()),
]


def fed(decoder):
    for look in LOOKS:
        decoder.update(look)
    return decoder


def decoder():
    return fed(yarbus.Decoder(LEXICON, QWERTY, 40))


def sentences():
    return fed(yarbus.SentenceDecoder(LEXICON, QWERTY, 40, prior=LANGUAGE_MODEL))


MADE = {
    "Decoder": (LEXICON, QWERTY, 40, None),
    "SentenceDecoder": (LEXICON, QWERTY, 40, None, None, None, None),
    "TaskInference": (SHELF, TASKS, None, None),
    "SceneInference": (AREAS, None, "s", 40, (), True, 60),
    "FixationDetector": (40, "adaptive"),
    "Keyboard": ("mine", QWERTY.keys),
    "LanguageModel": (LEXICON, "ngram"),
    "Lexicon": (["water", "later"], [1, 2], "en"),
    "detect_fixations": (SAMPLES, 40, "adaptive"),
    "make_keyboard": ("random", Box(0, 0, 900, 300), 0, 0),
    "simulate_trial": ("we", QWERTY, 40, 0),
    "load_model": ("default",),
    "load_scene_model": (None,),
    "load_trials": (None,),
    "load_study": (TRIALS, 40),
    "infer_tasks": (STUDY, None, None, True),
    "train_study": (None, None, "task"),
    "trial_features": (STUDY, None),
    "TaskClassifier": (STUDY, "task", None, True),
    "evaluate_study": (None, "people", 2, None, 0, None),
}
METHODS = {
    decoder: {
        "update": (LOOKS[0], ()),
        "posterior": (None, ()),
        "set_prior": ([1, 1],),
        "end_word": ("water",),
        "start_word": (QWERTY, None),
        "attention": (LOOKS, "water"),
    },
    sentences: {
        "start": ("",),
        "update": (LOOKS[0], ()),
        "best": (None,),
        "fix": (0, "later"),
        "n_best": (2,),
        "rescore": ({"water": -1.0},),
    },
    lambda: decoder().posterior(): {
        "top": (1,),
        "top_typing": (1,),
        "probability": ("water",),
        "typing_probability": ("water",),
    },
    lambda: TaskInference(SHELF, TASKS): {
        "update": (LOOKS[0],),
        "posterior": (None,),
        "attention": (LOOKS, "a"),
    },
    lambda: yarbus.SceneInference(AREAS): {
        "update": (LOOKS[0],),
        "posterior": (None,),
        "attention": (LOOKS, "a"),
    },
    lambda: yarbus.FixationDetector(40): {"update": (SAMPLES[0],)},
    lambda: yarbus.LanguageModel(LEXICON): {"prior": ("", ""), "next_words": ("", 2, "")},
    lambda: Lexicon: {"for_language": ("en", 10)},
}
PLAIN_VALUES = {"Area", "Box", "Fixation", "Item", "Sample", "Trial"}
"""They hold what they are given, and are checked where they are used."""
RESULTS = {"Inference", "Model", "Posterior", "YarbusError"}


def misuses(get, arguments):
    """Each argument in turn is each odd value; then a few seeded pairs of them are."""
    rng, places = random.Random(0), range(len(arguments))
    swaps = [{at: odd} for at in places for odd in ODD]
    swaps += [{rng.choice(places): rng.choice(ODD) for _ in "ab"} for _ in range(10)]
    function = get()
    for swap in swaps:
        try:
            function(*(swap.get(at, usual) for at, usual in enumerate(arguments)))
            function = get()  # a refusal, by contrast, must leave its object fit for use
        except (YarbusError, FileNotFoundError):
            pass
        except Exception as error:
            yield f"{swap!r:.60}: {error!r:.90}"


def test_every_public_name_is_covered():
    assert {*MADE, *PLAIN_VALUES, *RESULTS} == set(yarbus.__all__) - {"__version__"}


@pytest.mark.parametrize("name", MADE)
def test_odd_arguments_are_taken_or_refused_with_a_cause(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert list(misuses(lambda: getattr(yarbus, name), MADE[name])) == []


@pytest.mark.parametrize("at", range(len(METHODS)))
def test_so_are_those_of_methods(at):
    make, methods = list(METHODS.items())[at]
    found = [
        f"{name} {wrong}"
        for name, arguments in methods.items()
        for wrong in misuses(lambda name=name: getattr(make(), name), arguments)
    ]
    assert found == []


def test_a_lexicon_takes_counts_by_name_and_refuses_one_string_or_a_negative_size():
    counts = {"water": 3, "later": 1}
    for arguments in (
        [counts],
        [pd.Series(counts)],
        [list(counts), dict(reversed(counts.items()))],
    ):
        assert Lexicon(*arguments).prior.tolist() == [0.75, 0.25]
    assert Lexicon(dict.fromkeys(counts)).words == Lexicon(pd.Series(list(counts))).words
    with pytest.raises(YarbusError, match="list"):
        Lexicon("water")
    with pytest.raises(YarbusError, match="size"):
        Lexicon.for_language("en", -1)


def test_a_lexicon_takes_a_frame_and_its_languages_capitals():
    frame = pd.DataFrame({"Count": [3, 1], "Word": ["Işık", "ILIK"]})
    lexicon = Lexicon(frame, language="tr")
    assert (lexicon.words, lexicon.prior.tolist()) == (("ışık", "ılık"), [0.75, 0.25])


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda s: (s.t_ms, s.x / 1920, s.y / 1080), "fractions"),
        (lambda s: (s.x, s.y, s.t_ms), "times"),
    ],
)
def test_fractions_and_columns_out_of_order_are_named(wrong, cause):
    with pytest.raises(YarbusError, match=cause):
        yarbus.detect_fixations([wrong(its) for its in SAMPLES if its.valid], 40)


def test_a_study_whose_gaze_misses_every_picture_is_warned_of(caplog):
    yarbus.load_study(TRIALS, 40, fixations=FIXATIONS, areas=AREA_ROWS)
    assert not caplog.text
    yarbus.load_study(TRIALS, 40, fixations=FIXATIONS | {"x": [2100, 2500] * 2}, areas=AREA_ROWS)
    assert "same origin" in caplog.text


def test_task_inference_takes_frames_masks_series_and_a_models_name():
    def posterior(*arguments):
        inference = TaskInference(*arguments)
        inference.update(Fixation(0, 400, 290, 110))
        return inference.posterior()

    frame = pd.DataFrame(SHELF, columns=["X", "Y"])[["Y", "X"]]
    masks = {"a": frame.X < 200, "b": frame.X > 200}
    expected = posterior(SHELF, TASKS, yarbus.load_model("sshmm"), {"a": 1, "b": 3})
    assert posterior(frame, masks, "sshmm", pd.Series({"b": 3, "a": 1})) == expected
    assert expected != posterior(np.array(SHELF, "uint16"), TASKS, "sshmm")


ARGUMENT_NAMES = {
    "Decoder": ["lexicon", "keyboard", "px_per_deg"],
    "SentenceDecoder": ["lexicon", "keyboard", "px_per_deg", "The model", "prior", "adaptation"],
    "SceneInference": ["The areas", None, None, "px_per_deg", "The tasks"],
    "FixationDetector": ["px_per_deg"],
    "LanguageModel": ["lexicon", "The model's name"],
    "Lexicon": ["The words", "The counts", "language"],
}


@pytest.mark.parametrize("name", ARGUMENT_NAMES)
def test_a_refusal_names_the_argument(name):
    for at, argument in enumerate(ARGUMENT_NAMES[name]):
        if argument:
            arguments = [*MADE[name][:at], 1j, *MADE[name][at + 1 :]]
            assert refusal(getattr(yarbus, name), *arguments).startswith(f"{argument} must be ")


def test_so_does_that_of_a_method_or_of_one_item():
    words, sentence, where = decoder(), sentences(), (LEXICON, QWERTY, 40)
    calls = [
        ("keyboard", words.start_word, 1j),
        ("The prior", words.set_prior, 1j),
        ("A weight", words.set_prior, [1j, 1]),
        ("word", words.end_word, 1j),
        ("word", words.attention, [], 1j),
        ("word", words.posterior().probability, 1j),
        ("count", words.posterior().top, 1j),
        ("count", words.posterior().top_typing, 1j),
        ("space", yarbus.SentenceDecoder, *where, None, None, None, 1j),
        ("context", sentence.start, 1j),
        ("word", sentence.fix, 0, 1j),
        ("index", sentence.fix, 1j, "a"),
        ("count", sentence.n_best, 0),
        ("The scores", sentence.rescore, 1j),
        ("A score", sentence.rescore, {"a": 1j}),
        ("text", LANGUAGE_MODEL.prior, 1j),
        ("partner", LANGUAGE_MODEL.prior, "", 1j),
        ("count", LANGUAGE_MODEL.next_words, "", 1j),
        ("A word", Lexicon, [1j]),
        ("A count", Lexicon, ["a"], [1j]),
        ("language", Lexicon.for_language, 1j),
        ("size", Lexicon.for_language, "en", 0),
        ("A weight", TaskInference, SHELF, TASKS, None, {"a": 1j}),
        ("What 'a' seeks", TaskInference, SHELF, {"a": 1j}),
        ("An object that 'a' seeks", TaskInference, SHELF, {"a": [1j]}),
        ("A task", yarbus.SceneInference, AREAS, None, "", None, [1j]),
        ("task", yarbus.SceneInference(AREAS).attention, [], 1j),
    ]
    named = [refusal(*call).partition(" must be ")[0] for _, *call in calls]
    assert named == [name for name, *_ in calls]
    message = refusal(yarbus.SceneInference, [Area("a", 0, 0, -1, 1)])
    assert message == "An area needs a finite place, and a size of 0 or more."
    message = refusal(yarbus.SceneInference, [Area("a", 1e300, 0, 1, 1)])
    assert message == "An area needs a place in pixels, and a size of 0 or more."
