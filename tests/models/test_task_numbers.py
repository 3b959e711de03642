"""Task inference and its training, against closed forms and numbers worked by hand."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from refusals import refusal
from scipy import special, stats

import yarbus
from yarbus import Area, Fixation, SceneInference, TaskInference, load_model, load_scene_model
from yarbus.models.tasks.areas import state_of
from yarbus.models.tasks.components import adapted
from yarbus.models.tasks.objects import fit_tasks, task_example
from yarbus.models.tasks.offsets import GazeOffset
from yarbus.models.tasks.picture_hmms import duration_likelihood
from yarbus.models.tasks.pictures import inferences
from yarbus.models.tasks.scene_model import UNTRAINED, StimulusPrior, Tempering, area_features
from yarbus.models.tasks.training import fit_stimulus_prior, fit_tempering, folds_of, train_scene
from yarbus.models.words.builtin import untrained_model
from yarbus.stimuli.study import MAX_AREAS, MAX_TASKS, Study, Viewing

TRAINED = load_scene_model(Path(__file__).parents[1] / "stored" / "2" / "golden" / "scene.json")
AREAS = [
    Area("Bar", 0, 0, 10, 10, "a"),
    Area("bar", 90, 0, 10, 20, "a"),
    Area("dot", 0, 90, 10, 10, "b"),
]
OBJECTS, TASKS = [(0, 0), (100, 0), (0, 100), (100, 100)], {"a": [0], "b": [1, 2]}


def test_the_evidence_of_gaze_is_tempered_more_as_fixations_mount_up():
    evidence = np.array([[[1.0, 0.0], [10.0, 0.0], [0.0, 100.0]]] * 3)
    odds = Tempering(picture=2, kinds=0.4, places=0.08, decay=0.25).weigh(
        evidence, np.array([0, 1, 16])
    )
    assert odds == pytest.approx(np.array([[6, 8], [6, 8], [4, 4]]))
    assert Tempering().weigh(evidence[0], np.array(4)) == pytest.approx([2.5, 25])


def test_tempering_is_recovered_from_tasks_that_it_generated():
    rng, truth = np.random.default_rng(0), Tempering(1.0, 0.8, 0.4, 0.5)
    evidence, counts = rng.normal(0, 2, (4000, 1, 3, 2)), rng.choice([1, 4, 16], (4000, 1))
    second = special.softmax(truth.weigh(evidence, counts), -1)[:, 0, 1]
    fitted = fit_tempering(evidence, counts, (rng.random(4000) < second).astype(int))
    assert vars(fitted) == pytest.approx(vars(truth), abs=0.1)


def test_a_pictures_areas_give_log_odds_before_any_gaze():
    features = area_features(AREAS, ["bar", "absent"])
    assert features == pytest.approx([1, math.log(2), 0.75**0.5, 0, 0, 0])
    assert area_features([], ["bar"]).tolist() == [0, 0, 0]
    prior = StimulusPrior(["dot"], [[1, 2, 9, 4], [0, 0, 0, 0], [0.5, 0, 0, 0]], unserved=-3.0)
    assert prior.log_odds(AREAS, ["a", "b", "c"]).tolist() == [5, 0, -2.5]
    assert StimulusPrior().log_odds(AREAS, ["a", "c"]).tolist() == [0, 0]


def test_the_odds_against_an_unserved_task_are_counted_from_the_study():
    trials = [Viewing("p", "1", stimulus, [], "a") for stimulus in "stuv"]
    areas = dict.fromkeys("stuv", AREAS[:1])
    assert fit_stimulus_prior(trials, areas, ["a", "b"]) == StimulusPrior(unserved=math.log(1 / 3))
    assert fit_stimulus_prior(trials, areas, ["b", "a"]).unserved == math.log(1 / 3)
    assert fit_stimulus_prior(trials, {}, ["a", "b"]).unserved == 0


def test_an_area_has_a_state_by_its_label_and_whether_it_is_sought():
    states = [state_of(area, task) for area in (AREAS[0], Area("X", 0, 0, 1, 1)) for task in "aX"]
    assert states == ["sought: bar", "other: bar", "other: x", "sought"]


def test_durations_follow_students_t():
    logs = np.array([4.0, 5.5, 7.0])
    ratios = duration_likelihood(logs, np.array([5.0, 0.4])) / stats.t.pdf(logs, 7, 5.0, 0.4)
    assert ratios == pytest.approx([1 / stats.t.pdf(0, 7)] * 3)


def test_a_component_moves_halfway_once_it_has_had_its_relevance():
    xy, shares = np.tile([1.0, 1.0], (10, 1)), np.ones((10, 1))  # where Student's weight is 1
    start = np.array([[0.0, 0.0, 1.0, 1.0]])
    assert adapted(xy, shares, start, 10, 0.1)[0] == pytest.approx([0.5, 0.5, *[0.625**0.5] * 2])
    assert adapted(xy, shares, start, 10, 0.9)[0, 2:].tolist() == [0.9, 0.9]


def test_the_gaze_offset_is_the_posterior_mean_of_a_gaussian():
    offset, fixation = GazeOffset(), Fixation(1, 2, 100, 100)
    offset.learn(np.zeros((0, 2)), np.exp)
    assert offset.removed([fixation], 40) == [fixation]
    offset.learn(np.tile([0.2, -0.4], (100, 1)), lambda xy: np.exp(-(xy**2).sum(1)))
    precision = 2 * 100**0.5
    shift = precision * np.array([0.2, -0.4]) / (precision + np.array([0.4, 0.75]) ** -2)
    assert offset.removed([fixation], 40)[0] == pytest.approx((1, 2, *(100 - 40 * shift)), abs=0.1)


def test_a_trial_longer_than_a_batch_gives_the_same_course_as_live():
    rng, inference = np.random.default_rng(0), SceneInference(AREAS)
    fixations = [Fixation(0, 200, x, y) for x, y in rng.uniform(0, 90, (260, 2))]
    live = [list(inference.posterior().values())]
    for fixation in [Fixation(0, 200, math.nan, 0), *fixations]:
        inference.update(fixation)
        live.append(list(inference.posterior().values()))
    course = inference.course(fixations, [0, 256, 257, 999])
    assert course == pytest.approx(np.array([live[0], live[257], live[258], live[-1]]))
    inference.start()
    assert (inference.posterior(), inference.attention([], "a")) == ({"a": 0.5, "b": 0.5}, [])


def test_a_trained_model_brings_its_tasks_and_scale():
    inference = SceneInference(AREAS, TRAINED, "Map.png", 99, ["x"])
    assert (inference.tasks, inference.px_per_deg) == (
        ["price", "route", "time"],
        TRAINED.px_per_deg,
    )
    assert (inference.is_seen, SceneInference(AREAS, TRAINED).is_seen) == (True, False)
    assert SceneInference(AREAS, "areas", tasks=["b", "c"]).tasks == ["b", "c"]
    assert repr(UNTRAINED) == "<AreasModel of areas alone>"
    assert repr(TRAINED).startswith("<SceneModel of 36 trials of 6 participants")


def test_scene_inference_refuses_bad_input_with_the_cause():
    limits = f"It takes 1 to {MAX_TASKS} tasks, and up to {MAX_AREAS} areas."
    tasks = list(map(str, range(MAX_TASKS + 1)))
    assert len(SceneInference(AREAS[:1] * MAX_AREAS, tasks=tasks[1:]).tasks) == MAX_TASKS
    assert refusal(SceneInference) == refusal(SceneInference, tasks=tasks) == limits
    assert refusal(SceneInference, AREAS[:1] * (MAX_AREAS + 1)) == limits
    assert [
        refusal(SceneInference, AREAS, "scene"),
        refusal(SceneInference, [(0, 0, 1, 1)]),
        refusal(SceneInference(AREAS).attention, [], "c"),
        refusal(inferences, Study([]), UNTRAINED),
    ] == [
        "The model must come from train_study or load_scene_model.",
        "Each area must be an Area(label, x, y, width, height, task).",
        "'c' is not one of the tasks a, b.",
        "Without training, the tasks come from areas.csv, and this study has none. "
        "Add areas, or train a model and name its file with --model.",
    ]


def with_first(table, value):
    """A copy of nested lists, with another first number."""
    return [with_first(table[0], value), *table[1:]] if isinstance(table, list) else value


def with_states(**fields):
    return {"kinds": replace(TRAINED.kinds, **fields)}


def with_components(**fields):
    return {"places": {"": replace(TRAINED.places[""], **fields)}}


@pytest.mark.parametrize(
    "damage",
    [
        {"tasks": ["a", "b"]},
        {"trials": {"map": [1, 1, -1]}},
        {"trials": {"map": [1, 1]}},
        {"seen": Tempering(decay=-0.1)},
        {"unseen": Tempering(kinds=10.1)},
        {"guess": replace(TRAINED.guess, labels=["one"])},
        with_states(states=TRAINED.kinds.states[::-1]),
        with_states(moves=with_first(TRAINED.kinds.moves, 0)),
        with_states(moves=with_first(TRAINED.kinds.moves, 1e9)),
        with_states(durations=with_first(TRAINED.kinds.durations, 0)),
        with_states(gaze_field=[1, 1, 0, 1]),
        with_components(moves=with_first(TRAINED.places[""].moves, 0)),
        with_components(shares=with_first(TRAINED.places[""].shares, 0)),
        with_components(spots=TRAINED.places[""].spots[1:]),
    ],
)
def test_a_scene_model_whose_tables_do_not_fit_is_refused(damage):
    sound = replace(TRAINED, trials={"map": [0, 1, 2]}, seen=Tempering(0, 10))
    sound = replace(sound, **with_states(gaze_field=[-1, -1, 0.1, 0.1]))
    sound.check()
    message = refusal(replace(sound, **damage).check)
    assert message == "The tables of this scene model do not fit together. Train it again."


def viewings(tasks):
    fixations = [Fixation(0, 200, 0, 0), Fixation(0, 300, 90, 50)]
    return Study([Viewing("p", str(at), "s", fixations, task) for at, task in enumerate(tasks)])


def test_training_takes_two_trials_for_each_of_two_tasks():
    assert refusal(train_scene, viewings([""])) == (
        "Training needs fixations, and their tasks: a column task in trials.csv."
    )
    start = f"Training takes 2 to {MAX_TASKS} tasks with a few trials each, not "
    assert refusal(train_scene, viewings("aaaa")) == start + "1 tasks in 4 trials."
    assert refusal(train_scene, viewings("aab")) == start + "2 tasks in 3 trials."
    model = train_scene(viewings([*"baab", ""]))
    assert (model.trained_on, model.trials) == ("4 trials of 1 participants", {"s": [2, 2]})
    assert model.unseen == replace(UNTRAINED.unseen, places=0.1)  # no picture can be held out


@pytest.mark.parametrize(("units", "sizes"), [("a", []), ("ab", [1, 1]), ("abcdeaa", [2, 2, 1])])
def test_folds_test_each_unit_once(units, sizes):
    trials = viewings(units).trials
    folds = list(folds_of(trials, lambda trial: trial.task, 3))
    assert [len({trial.task for trial in test}) for _, test in folds] == sizes
    for train, test in folds:
        assert sorted(trial.trial for trial in train + test) == [trial.trial for trial in trials]


def test_the_single_state_model_of_objects_is_a_mixture_of_gaussians():
    inference, joint = TaskInference(OBJECTS, TASKS, "sshmm", {"a": 1, "b": 3}), np.array([1.0, 3])
    for xy in [(20, 10), (70, -5), (30, 60)]:
        inference.update(Fixation(0, 200, *xy))
        densities = stats.multivariate_normal(xy, 50**2).pdf(OBJECTS)
        joint *= [densities[0], densities[1:3].mean()]
    assert list(inference.posterior().values()) == pytest.approx(joint / joint.sum())
    certain = TaskInference(OBJECTS, TASKS, prior={"a": 0, "b": 0.5})
    assert certain.posterior() == pytest.approx({"a": 0, "b": 1})
    assert certain.attention([Fixation(0, 200, math.nan, 0)], "a") == []


def test_task_inference_refuses_bad_input_with_the_cause():
    objects = "It takes tasks by name, and 2 to 2000 objects at finite places."
    row = [(at, 0) for at in range(2001)]
    assert list(TaskInference(row[1:], TASKS).posterior()) == ["a", "b"]
    for wrong in (row, row[:1], [(0, 0), (0, 1e300)]):
        assert refusal(TaskInference, wrong, TASKS) == objects
    for prior in ({"a": -1, "b": 2}, {"a": 0, "b": 0}, {"a": math.inf, "b": 1}):
        message = refusal(TaskInference, OBJECTS, TASKS, prior=prior)
        assert message == "The prior needs a weight of 0 or more for every task."
    assert [
        refusal(TaskInference, OBJECTS, TASKS, "tshmm"),
        refusal(TaskInference, OBJECTS, TASKS, "top-down"),
        refusal(TaskInference, OBJECTS, {"a": [4]}),
        refusal(TaskInference, OBJECTS, TASKS, prior=[1, 2]),
        refusal(TaskInference(OBJECTS, TASKS).attention, [], "c"),
    ] == [
        "tshmm reads letters. Use search, sshmm or dswhmm.",
        "top-down goes by how objects look, and these all look alike. "
        "Give each Item a shape and colour, or use the model search.",
        "The task 'a' must seek objects 0 to 3.",
        "The prior must give a weight by each task's name.",
        "'c' is not one of the tasks.",
    ]


def test_training_on_searches_recovers_durations_and_keeps_the_shipped_transitions():
    rng, start = np.random.default_rng(0), untrained_model("search")
    items, examples = [yarbus.Item(*xy, "o", "red") for xy in OBJECTS], []
    for _ in range(12):
        fixations = [
            Fixation(0, (140 if at else 480) * rng.lognormal(0, 0.25), *rng.normal(OBJECTS[at], 10))
            for at in rng.integers(0, 4, 20)
        ]
        examples.append(task_example(start, items, [0], fixations))
    fitted = fit_tasks(start, examples)[0].parameters["any"]
    durations_ms = [fitted.emission["target_ms"], fitted.emission["off_ms"]]
    assert durations_ms == pytest.approx([497, 157], rel=0.08)
    assert fitted.topology == load_model("search").parameters["any"].topology
