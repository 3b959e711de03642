"""Trains a typing model on trials whose words are known."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....models.gaze.adaptation import Adaptation
from ....models.language.lexicon import Lexicon, key_paths, normalise
from ....models.words.builtin import untrained_model
from ....models.words.keyboard_model import KeyboardModel
from ....models.words.model import ANY, Model
from ....models.words.training import TrainingExample, fit_model, most_fixated
from ....stimuli.errors import YarbusError
from .decoding import TrialFixations, decode_traces

_TEMPERING_TRIALS = 200
_TEMPERING_LEXICON = 10_000
_INVERSE_TEMPERATURES = np.arange(60, 101, 5) / 100
_RIVALS = 50
_NO = ("0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "faux", "falso", "nein", "non")


def unusable(trace: TrialFixations) -> str:
    """Why this trace cannot be trained on or scored; empty if it can."""
    trial = trace.trial
    if not trial.word:
        return "no word"
    if not key_paths([normalise(trial.word)], trial.keyboard.keys.keys())[0]:
        return "the layout cannot type the word"
    if trial.details.get("label_ok", "1").lower() in _NO:
        return "label not trusted"
    if trial.details.get("correct", "1").lower() in _NO:
        return "wrong answer to the check"
    if trial.details.get("completed") == "1":
        return "completed before its last letter"
    return "" if trace.fixations else "no fixations"


def train(
    name: str, traces: Sequence[TrialFixations], per_letter: bool = False, temper: bool = True
) -> tuple[Model, list[float]]:
    """The fitted model, and its log likelihood before training and after each iteration."""
    if not any(trace.trial.word for trace in traces):
        raise YarbusError("Training needs the words that were meant: a column word in trials.csv.")
    traces = [trace for trace in traces if not unusable(trace)]
    model = untrained_model(name)
    if per_letter:
        model = _untied(model, {letter for t in traces for letter in t.trial.keyboard.keys})
    model, history = fit_model(model, _examples(model, traces))
    if model.traits.learns_similar:
        seen = fixation_histograms(model, traces)
        similar = {
            letter: most_fixated(seen[letter], letter, model.similar.get(letter, ""))
            for letter in sorted(seen.keys() | model.similar.keys())
        }
        model = replace(model, similar=similar)
        model, history = fit_model(model, _examples(model, traces))
    if temper and not model.is_from_paper and len(traces) >= _TEMPERING_TRIALS:
        model = replace(model, sharpness=_fit_inverse_temperature(model, traces))
    people = len({trace.trial.participant for trace in traces})
    return replace(model, trained_on=f"{len(traces)} trials of {people} participants"), history


def fixation_histograms(model: Model, traces: Sequence[TrialFixations]) -> dict[str, Counter[str]]:
    """For each letter, how often each key was nearest to a fixation while it was sought."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for trial, fixations, px_per_deg in traces:
        path = KeyboardModel(model, trial.keyboard, px_per_deg).attention(fixations, trial.word)
        for fixation, attention in zip(fixations, path, strict=True):
            seen[attention.sought][trial.keyboard.nearest(fixation.x, fixation.y)] += 1
    return seen


def _untied(model: Model, letters: set[str]) -> Model:
    if not model.by_letter:
        raise YarbusError(f"{model.name} has no transitions of its own for each letter.")
    parameters = {}
    for kind, tied in model.parameters.items():
        by_letter = dict.fromkeys(sorted(letters), tied.topology.moves)
        parameters[kind] = replace(tied, topology=replace(tied.topology, by_letter=by_letter))
    return replace(model, parameters=parameters)


def _examples(model: Model, traces: Sequence[TrialFixations]) -> list[TrainingExample]:
    """A model that self-calibrates is trained on gaze as that would have corrected it."""
    learned: dict[str, Adaptation] = {}
    examples = []
    for trial, detected, px_per_deg in traces:
        reading = KeyboardModel(model, trial.keyboard, px_per_deg, learned.get(trial.participant))
        fixations = reading.with_glimpses(detected, trial.samples)
        example = reading.example(fixations, trial.word)
        examples.append(example if example.kind in model.parameters else example._replace(kind=ANY))
        if not model.is_from_paper:
            learned[trial.participant] = reading.learn(fixations, [(trial.word, 1.0)])
    return examples


def _fit_inverse_temperature(model: Model, traces: Sequence[TrialFixations]) -> float:
    """The inverse temperature at which the top word is right as often as its posterior says."""
    common = Lexicon.for_language("en", _TEMPERING_LEXICON)
    overconfidence = np.zeros(len(_INVERSE_TEMPERATURES))
    for trace, posterior in decode_traces(traces, common, model):
        if trace.trial.word in common.index:
            rivals, chances = zip(*posterior.top(_RIVALS), strict=True)
            priors = common.prior[[common.index[word] for word in rivals]]
            joint = priors * (np.array(chances) / priors) ** _INVERSE_TEMPERATURES[:, None]
            right = np.array(rivals)[joint.argmax(1)] == trace.trial.word
            overconfidence += joint.max(1) / joint.sum(1) - right
    # With nothing to go by, the last and plainest wins.
    return float(_INVERSE_TEMPERATURES[::-1][np.abs(overconfidence[::-1]).argmin()])
