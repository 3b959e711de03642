"""The model `task` and the switching layer, on made-up readers, searchers and watchers."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from activities import TASKS, activity, desk, joined
from refusals import refusal
from scipy import optimize, special, stats
from sklearn.kernel_ridge import KernelRidge

import yarbus
from yarbus import Area, Fixation, SceneInference
from yarbus.models.hmm.dense import backward_pass, forward_pass
from yarbus.models.tasks import movement_training, task_training
from yarbus.models.tasks.evidence import Evidence, Memory
from yarbus.models.tasks.histograms import BINS, movement_bins
from yarbus.models.tasks.movement import STRANGER, Movements, SaccadeScale, movement_density
from yarbus.models.tasks.task_model import PHASES, SOURCES, phase_shares
from yarbus.stimuli.study import Viewing


@pytest.fixture(scope="module")
def model():
    return yarbus.train_study(desk("abc"), model="task")


def right(study, model, **options):
    rows = yarbus.infer_tasks(study, model, **options)
    return np.mean([row["guess"] == t.task for row, t in zip(rows, study.trials, strict=True)])


def test_many_traces_at_once_match_the_sum_over_every_path():
    rng = np.random.default_rng(0)
    start, moves = rng.dirichlet([1] * 3), rng.dirichlet([1] * 3, 3)
    emissions = rng.random((4, 2, 3))
    alpha, scales = forward_pass(start, moves, emissions)
    states, made = backward_pass(alpha, moves, emissions / scales)
    expected_states, expected_made = np.zeros((4, 2, 3)), np.zeros((3, 3))
    for trace, path in itertools.product(range(2), itertools.product(range(3), repeat=4)):
        chance = start[path[0]] * moves[path[:-1], path[1:]].prod()
        chance *= emissions[range(4), trace, path].prod() / scales[:, trace].prod()
        expected_states[range(4), trace, path] += chance
        np.add.at(expected_made, (path[:-1], path[1:]), chance)
    assert states == pytest.approx(expected_states) and made == pytest.approx(expected_made)
    assert expected_states.sum(2) == pytest.approx(np.ones((4, 2)))


def test_movement_is_gaussian_and_a_first_fixation_says_nothing():
    state, point = np.array([[1, -1, 5, 0.5, 0.7, 0.4]]), [1.2, -0.3, 5.5]
    density = movement_density(np.array([point, [np.nan, np.nan, 5]]), state)[:, 0]
    expected = stats.norm.pdf(point, state[0, :3], state[0, 3:]).prod() * (2 * np.pi) ** 1.5
    assert density == pytest.approx([expected, 1], abs=1e-5)


def test_a_saccade_falls_in_the_bin_of_its_direction_and_length():
    down = [Fixation(0, 263, 0, 0), Fixation(300, 563, 0, 69)]
    bins = movement_bins(Movements.of((), down, 10, STRANGER, np.log(7)))
    assert bins.shape == (2, BINS) and not bins[0, :40].any()
    assert bins[1, :40].reshape(8, 5)[2, 3] == pytest.approx(1)


def test_a_turn_is_measured_from_the_saccade_before():
    looks = [Fixation(0, 200, x, 0) for x in (0, 90, 80)]
    turns = movement_bins(Movements.of((), looks, 10, STRANGER, np.log(3)))[2, 166:178]
    assert turns.reshape(6, 2)[3, 0] == pytest.approx(1)  # straight back, and short


def test_the_bins_keep_the_meaning_that_stored_models_gave_them():
    fixations = joined([("read", 20), ("search", 20), ("watch", 20)])
    sums = movement_bins(Movements.of((), fixations, 40, STRANGER, 1)).sum(0)
    assert sums @ np.sin(np.arange(BINS)) == pytest.approx(-35.5527927, abs=1e-6)


def test_training_gives_the_states_that_it_gave_for_the_published_figures(model):
    means = [0.0195, 0.00927, 5.56249, 0.82209, 0.77898, 0.4886]
    assert np.mean(model.movement.states, (0, 1)) == pytest.approx(means, abs=3e-5)


def test_transitions_and_phases_are_distributions(model):
    assert np.sum(model.movement.moves, 2) == pytest.approx(np.ones((3, 10)), abs=0.002)
    assert phase_shares(PHASES * 1.0) == pytest.approx(np.eye(len(PHASES)))


def test_the_regression_is_kernel_ridge_regression_on_varied_copies_of_each_trial(model):
    trials, regression = desk("abc").trials, model.movement.regression
    landmarks = np.array(regression.landmarks)  # so small a study keeps every example
    scores = regression.scores(regression.width * landmarks)
    assert len(landmarks) == 5 * len(trials) and np.bincount(scores.argmax(1)).tolist() == [30] * 3
    targets = 8 * (np.eye(3)[scores.argmax(1)] - 1 / 3)
    expected = KernelRidge(2.5, kernel="rbf", gamma=0.5).fit(landmarks, targets).predict(landmarks)
    assert scores == pytest.approx(expected, abs=0.03)


def test_the_varied_copies_are_slower_or_faster_larger_or_smaller_and_tilted():
    def bins(duration_ms, length_deg, tilt):
        x, y = length_deg * np.cos(tilt), length_deg * np.sin(tilt)
        fixations = [Fixation(0, duration_ms - 17, n * x, n * y) for n in range(3)]
        return Movements.of((), fixations, 1, SaccadeScale(10**9, 0), 0)

    varied = movement_training._varied_bins(bins(200, 3, 0))
    assert (varied[..., 0] == 1).all()
    for at, copy in enumerate([(200, 3, 0), (140, 2.4, 0.1), (280, 3.75, 0.1), (140, 3.75, -0.1)]):
        assert varied[:, at, 1:] == pytest.approx(movement_bins(bins(*copy)), abs=1e-6)


def test_movement_names_the_task_on_another_screen(model):
    elsewhere = desk("xy", stimulus="other", shift_px=3000)
    assert right(elsewhere, model) > 0.9
    assert right(elsewhere, model.scene) < 0.8
    weights = dict(zip(SOURCES, model.unseen_weights[-1], strict=True))
    assert weights["places"] == 0 < weights["movement"] + weights["histograms"]
    reading = activity("read", 60, np.random.default_rng(1))
    states = [state.name for state in SceneInference((), model).attention(reading, "read")]
    assert states.count("along a line") > 40 and states[10::10] == ["return sweep"] * 5


def test_a_persons_scale_is_learned_from_their_earlier_trials(model):
    study = desk("x", repeats=12, stimulus="other", zoom=5)
    adapted, alone = (yarbus.infer_tasks(study, model, adapt=adapt) for adapt in (True, False))
    usual = yarbus.infer_tasks(desk("x", repeats=12, stimulus="other"), model)

    def gap(rows):
        pairs = zip(rows[-9:], usual[-9:], strict=True)
        return np.mean([abs(a["tasks"][t] - b["tasks"][t]) for a, b in pairs for t in TASKS])

    assert adapted[0] == alone[0] and gap(adapted) < gap(alone) / 3


@pytest.mark.parametrize("changing", [False, True])
def test_live_and_whole_trials_agree(model, changing):
    fixations = joined([("read", 20), ("watch", 15)])
    inference = SceneInference([Area("read", 300, 100, 500, 90)], model, "desk", changing=changing)
    course = inference.course(fixations, range(36))
    assert list(inference.posterior().values()) == pytest.approx(course[0])
    for fixation, chances in zip(fixations, course[1:], strict=True):
        assert list(inference.posterior(fixation).values()) == pytest.approx(chances)
        inference.update(fixation)


def test_a_long_stream_follows_each_change_of_task(model):
    plan = [("read", 900), ("watch", 60), ("search", 80), ("read", 80)]
    fixations, inference = joined(plan), SceneInference((), model, changing=True)
    ends = np.cumsum([count for _, count in plan])
    live = inference.course(fixations, ends[:-1] + 45).argmax(1)
    assert [inference.tasks[at] for at in live] == ["watch", "search", "read"]
    spans = inference.spans(fixations)
    assert [span.task for span in spans] == [task for task, _ in plan]
    assert (spans[0].start_ms, spans[-1].end_ms) == (0, fixations[-1].end_ms)
    assert [span.end_ms for span in spans[:-1]] == [span.start_ms for span in spans[1:]]
    true_ms = [fixations[at].start_ms for at in ends[:-1]]
    assert [span.end_ms for span in spans[:-1]] == pytest.approx(true_ms, abs=4000)
    assert inference.spans([]) == []


def test_areas_alone_follow_a_change_too():
    areas = [Area("a", 100, 100, 50, 50), Area("b", 700, 100, 50, 50)]
    fixations = [Fixation(300 * n, 300 * n + 250, 100 + 600 * (n >= 30), 100) for n in range(60)]
    assert SceneInference(areas).spans(fixations) == [(0, 9000, "a"), (9000, 17950, "b")]
    assert "span_s must be 1 to" in refusal(SceneInference, areas, None, "", 40, (), True, 0)


def test_a_long_fixation_moves_the_present_task_further_than_a_short_one():
    def log_odds(duration_ms):
        areas = [Area("a", 100, 100, 50, 50), Area("b", 700, 100, 50, 50)]
        look, steady = Fixation(0, duration_ms, 100, 100), SceneInference(areas)
        chances = SceneInference(areas, changing=True).posterior(look)
        tallies = Evidence(steady.picture, 40).tallies(Memory(), [look])[0][0]
        return np.log(chances["a"] / chances["b"]) / (tallies[0] - tallies[1])

    assert log_odds(300) == pytest.approx(0.15 * 1.14)
    assert log_odds(1500) == pytest.approx(log_odds(300) * 4**0.75)
    assert log_odds(9000) == pytest.approx(log_odds(3000))


def test_untrained_the_task_whose_areas_were_all_seen_is_likelier():
    areas = [Area("x", x, 0, 20, 20, t) for x, t in ((0, "one"), (0, "both"), (900, "both"))]
    chances = SceneInference(areas).posterior(Fixation(0, 250, 0, 0))
    assert np.log(chances["one"] / chances["both"]) == pytest.approx(0.61 * np.log(3) / 2, 0.05)


def test_a_task_is_doubted_while_one_of_its_areas_is_neglected(model):
    areas = [Area("x", x, 0, 20, 20, t) for x, t in ((0, "read"), (0, "watch"), (900, "watch"))]
    evidence = Evidence(SceneInference(areas, model).picture, 40)
    tallies = evidence.tallies(Memory(), [Fixation(0, 233, 0, 0)] * 4)[0]
    found = evidence.by_source(tallies.sum(0)[None], np.array([4]))[0, SOURCES.index("coverage")]
    assert found - found[1] == pytest.approx([np.log(9), 0, np.log(9) / 2])


def test_timing_tells_tasks_that_visit_the_same_places_in_another_order():
    def trial(person, task, rng):
        xs = np.repeat([100, 700][:: 1 if task == "there" else -1], 8) + rng.normal(0, 9, 16)
        fixations = [Fixation(300 * n, 300 * n + 250, x, 99) for n, x in enumerate(xs)]
        return Viewing(person, task, "s", fixations, task)

    rng = np.random.default_rng(0)
    trials = [trial(person, task, rng) for person in "abcd" for task in ("back", "there")]
    trained = yarbus.train_study(replace(desk(""), trials=trials), model="task")
    evidence = Evidence(SceneInference((), trained, "s").picture, 40)
    tallies = evidence.tallies(Memory(), trial("z", "there", rng).fixations)[0]
    found = evidence.by_source(tallies, np.ones(16, int))[:, SOURCES.index("timing")]
    assert (np.diff(found[[0, 1, 2, 13, 14, 15]]) > 0).all()


def test_the_weights_are_recovered_from_tasks_that_they_generated(monkeypatch):
    rng, truth = np.random.default_rng(0), np.array([0, 1, 0.5, 0, 0, 0, 0, -0.5])
    evidence, counts = rng.normal(0, 1, (3000, 1, 8, 2)), rng.choice([2, 12, 72], (3000, 1))
    tasks = rng.random(3000) < special.softmax(truth @ evidence[:, 0], -1)[:, 1]
    minimize, errors = optimize.minimize, []

    def checked(cost, first, **options):
        at = rng.random(len(first))
        errors.append(optimize.check_grad(lambda w: cost(w)[0], lambda w: cost(w)[1], at))
        return minimize(cost, first, **options)

    monkeypatch.setattr(optimize, "minimize", checked)
    fitted = task_training.fit_weights(task_training.HeldOut(evidence, counts, tasks))
    assert np.mean(fitted, 0) == pytest.approx(truth.clip(0), abs=0.12) and errors[0] < 0.01


def test_it_holds_the_scene_model_and_is_stored_whole(model, tmp_path):
    study = desk("abc")
    scene = yarbus.train_study(study, tmp_path / "scene.json")
    assert yarbus.infer_tasks(desk("x"), scene) == yarbus.infer_tasks(desk("x"), model.scene)
    yarbus.train_study(study, tmp_path / "task.json", "task")
    stored = yarbus.infer_tasks(desk("x"), tmp_path / "task.json", changing=True)
    assert stored == yarbus.infer_tasks(desk("x"), model, changing=True)


def test_tables_that_do_not_fit_are_refused(model):
    movement, brief = model.movement, model.movement.brief_regression
    flat = [[[*state[:5], 0] for state in task] for task in movement.states]
    for damage in (
        {"seen_weights": model.seen_weights[1:]},
        {"timing": {"nowhere": model.timing["desk"]}},
        {"trials": {}},
        {"movement": replace(movement, states=flat)},
        {"movement": replace(movement, states=[])},
        {"movement": replace(movement, usual_log_deg=1e6)},
        {"movement": replace(movement, regression=replace(brief, weights=brief.weights[1:]))},
        {"movement": replace(movement, brief_regression=replace(brief, width=0))},
        {"movement": replace(movement, brief_regression=replace(brief, landmarks=[]))},
    ):
        assert "task model do not fit" in refusal(replace(model, **damage).check)
    places = model.places["desk"]
    points = [[[*spot[:3], 1e-300] for spot in task] for task in places.spots]
    for damage in ({"tasks": ["read"] * 3}, {"places": {"desk": replace(places, spots=points)}}):
        assert "scene model do not fit" in refusal(replace(model, **damage).check)


def test_objects_pictures_and_movement_share_one_protocol(model):
    fixations = activity("read", 9, np.random.default_rng(0))
    for inference in (
        yarbus.TaskInference([(100, 100), (900, 500)], {"read": [0], "watch": [1]}),
        SceneInference([Area("read", 300, 100, 500, 90), Area("watch", 0, 900, 9, 9)]),
        SceneInference((), model),
    ):
        assert isinstance(inference, yarbus.Inference)
        before = inference.posterior()
        for fixation in fixations:
            inference.update(fixation)
        assert list(before) == inference.tasks and inference.posterior()["read"] > before["read"]
        assert len(inference.attention(fixations, "read")) == 9
        inference.start()
        assert inference.posterior() == before
