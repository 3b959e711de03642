import numpy as np
import pytest

from yarbus import Fixation, TaskInference, YarbusError, load_model
from yarbus.models.words.saliency import top_down
from yarbus.stimuli.experiment import PAPER_SCREEN, search_array, targets_by_task

ITEMS = search_array(PAPER_SCREEN, 0, 0)
TASKS = targets_by_task(ITEMS)


@pytest.mark.parametrize("model", ["search", "sshmm", "dswhmm", "top-down"])
@pytest.mark.parametrize("task", ["red", "vertical", "characters"])
def test_looks_at_a_tasks_targets_reveal_it(model, task):
    inference = TaskInference(ITEMS, TASKS, load_model(model))
    for at in TASKS[task]:
        inference.update(Fixation(0, 300, ITEMS[at].x + 4, ITEMS[at].y - 3))
    posterior = inference.posterior()
    assert max(posterior, key=posterior.get) == task
    assert sum(posterior.values()) == pytest.approx(1)


def test_the_prior_multiplies_the_odds():
    def odds(prior):
        inference = TaskInference([(0, 0), (100, 0), (0, 100)], {"a": [0], "b": [1]}, prior=prior)
        posterior = inference.posterior(Fixation(0, 250, 40, 0))
        return posterior["a"] / posterior["b"]

    assert odds({"a": 3, "b": 1}) == pytest.approx(3 * odds(None))


def test_top_down_weights_make_the_targets_salient():
    wanted = np.isin(range(30), TASKS["horizontal"])
    (saliency,) = top_down(ITEMS, wanted[None].astype(float))
    assert saliency[wanted].min() > 3 * saliency[~wanted].max()


@pytest.mark.parametrize("tasks", [{}, {"a": []}, {"a": [2]}])
def test_bad_hypotheses_are_refused(tasks):
    with pytest.raises(YarbusError):
        TaskInference([(0, 0), (9, 9)], tasks)


def test_top_down_refuses_bare_points():
    with pytest.raises(YarbusError, match="look alike"):
        TaskInference([(0, 0), (90, 0)], {"a": [0], "b": [1]}, load_model("top-down"))
