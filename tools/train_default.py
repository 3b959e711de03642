"""Refits models/words/default.json: on GazeKeyboard, and for shuffled keys on the simulator.

python -m tools.train_default DATA
"""

import re
import sys
from dataclasses import replace
from pathlib import Path

from tools.datasets import everyone, write_builtin
from yarbus import Lexicon, Trial
from yarbus.app.analysis.words.decoding import traces_of
from yarbus.app.analysis.words.training import train
from yarbus.app.studies.design import nested_lexicons
from yarbus.drivers.simulated.eye import CONDITIONS
from yarbus.drivers.simulated.tracing import simulate_trial
from yarbus.models.gaze.fixations import ADAPTIVE
from yarbus.models.words.builtin import untrained_model
from yarbus.models.words.model import ANY, Parameters
from yarbus.stimuli.experiment import PAPER_SCREEN, draw, paper_keyboard

WORDS, WORDS_A_PERSON = 260, 26
FIRST_SEED = 55
"""The scored trials have seed 0."""


def shuffled() -> Parameters:
    """Fitted in both conditions, on words that are in none of the scored lexicons."""
    scored, px_per_deg = nested_lexicons()[312].index, PAPER_SCREEN.px_per_deg
    common = Lexicon.for_language("en", 3000).words
    words = [w for w in common if re.fullmatch("[a-y]{3,4}", w) and w not in scored][:WORDS]
    trials = []
    for seed, (name, condition) in enumerate(CONDITIONS.items(), FIRST_SEED):
        for at, word in enumerate(words):
            keyboard, person = paper_keyboard(PAPER_SCREEN, seed, at), at // WORDS_A_PERSON
            samples = simulate_trial(word, keyboard, px_per_deg, draw(seed, at), condition)
            trials.append(Trial(f"{name} {person}", str(at), keyboard, samples, word, px_per_deg))
    fitted = train("default", list(traces_of(trials, ADAPTIVE)), temper=False)[0].parameters[ANY]
    # The simulator never skips a letter or looks on after the word, but people do.
    usual = untrained_model("default").parameters[ANY].topology
    kept = {name: getattr(usual, name) for name in ("skip", "skip_first", "linger")}
    return replace(fitted, topology=replace(fitted.topology, **kept))


if __name__ == "__main__":
    model, _ = train("default", everyone(Path(sys.argv[1])))
    credit = "GazeKeyboard, recorded by Andrew Kurauchi, Wenxin Feng and Ajjen Joshi"
    trained_on = f"{model.trained_on} in {credit}; for shuffled keys, simulated trials"
    parameters = model.parameters | {ANY: shuffled()}
    write_builtin(replace(model, parameters=parameters, trained_on=trained_on))
