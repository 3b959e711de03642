import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from traces import PX_PER_DEG, QWERTY

from yarbus import Fixation, Trial, YarbusError
from yarbus.app.analysis.words.decoding import TrialFixations, traces_of
from yarbus.app.analysis.words.training import train
from yarbus.app.studies.design import simulated_typing_trials
from yarbus.drivers.simulated.eye import REFERENCE
from yarbus.models.gaze.fixations import PAPER

SIMULATED = list(traces_of(simulated_typing_trials(REFERENCE, people=1), PAPER))


@pytest.mark.parametrize("name", ["sshmm", "dswhmm", "dschmm", "tshmm", "default"])
def test_the_likelihood_never_falls(name):
    _, history = train(name, SIMULATED)
    assert len(history) >= 2
    assert all(b >= a for a, b in itertools.pairwise(history))
    assert history[-1] > history[0]


def drawn_from_an_hmm(count, lure=""):
    """Enter on target 0.3; from target: stay 0.4, leave 0.6; from off target: find 0.5."""
    rng, traces = random.Random(0), []
    for number in range(count):
        word, points = rng.choice(["pal", "zip", "mop", "qua"]), []
        for letter in word:
            on = rng.random() < 0.3
            while not on:
                key = QWERTY.keys[rng.choice(lure)] if lure and rng.random() < 0.5 else None
                points.append(key[:2] if key else (rng.uniform(-50, 1050), rng.uniform(100, 500)))
                on = rng.random() < 0.5
            while on:
                key = QWERTY.keys[letter]
                points.append((rng.gauss(key.x, 20), rng.gauss(key.y, 30)))
                on = rng.random() < 0.4
        fixations = [Fixation(0, 200, *point) for point in points]
        traces.append(
            TrialFixations(Trial("p", str(number), QWERTY, [], word), fixations, PX_PER_DEG)
        )
    return traces


def test_known_parameters_are_recovered():
    fitted = train("dschmm", drawn_from_an_hmm(500))[0].parameters["any"]
    moves = fitted.topology.moves
    assert [fitted.emission["sd_x"], fitted.emission["sd_y"]] == pytest.approx([0.2, 0.3], abs=0.02)
    assert moves.entry == pytest.approx((0.3, 0.7), abs=0.05)
    assert np.ravel(moves.within) == pytest.approx([0.4, 0, 0.5, 0.5], abs=0.05)
    assert moves.leave == pytest.approx((0.6, 0), abs=0.05)


def test_tshmm_learns_which_letters_draw_the_eye():
    model, _ = train("tshmm", drawn_from_an_hmm(150, lure="gh"))
    assert set(model.similar["p"]) == set(model.similar["a"]) == {"g", "h"}


def test_letters_can_have_their_own_transitions():
    model, history = train("dschmm", drawn_from_an_hmm(60), per_letter=True)
    own = model.parameters["any"].topology.by_letter
    assert own["p"] != own["a"]
    assert history[-1] > train("dschmm", drawn_from_an_hmm(60))[1][-1]


def test_too_little_or_degenerate_data_is_refused():
    with pytest.raises(YarbusError, match="Too little"):
        train("dschmm", SIMULATED[:2])
    frozen = [trace._replace(fixations=[Fixation(0, 200, 5, 5)] * 9) for trace in SIMULATED]
    with pytest.raises(YarbusError, match="never moves"):
        train("default", frozen)
    with pytest.raises(YarbusError, match="column word"):
        train("sshmm", [t._replace(trial=replace(t.trial, word="")) for t in SIMULATED])
