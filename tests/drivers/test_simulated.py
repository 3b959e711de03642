import statistics

from traces import QWERTY

from yarbus import detect_fixations, simulate_trial
from yarbus.app.studies.design import simulated_typing_trials
from yarbus.drivers.simulated.eye import REFERENCE


def test_the_reference_condition_takes_about_eighteen_fixations_a_word():
    trials = simulated_typing_trials(REFERENCE, people=4)
    counts = [len(list(detect_fixations(trial.samples, 30))) for trial in trials]
    assert 15 < statistics.mean(counts) < 21


def test_on_a_familiar_layout_there_is_little_search_but_there_are_blinks():
    trials = [simulate_trial("water", QWERTY, 40, seed=seed) for seed in range(30)]
    assert statistics.mean(len(list(detect_fixations(its, 40))) for its in trials) < 10
    assert any(not sample.valid for its in trials for sample in its)
    assert trials[3] == simulate_trial("water", QWERTY, 40, seed=3) != trials[4]
