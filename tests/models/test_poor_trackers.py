"""The parts that serve a poor tracker, against enumeration and closed forms."""

import itertools
import math
import random

import numpy as np
import pytest

from yarbus import Box, Decoder, Lexicon, Sample, YarbusError, make_keyboard
from yarbus.models.gaze.adaptation import Adaptation
from yarbus.models.gaze.change_points import ChangePointDetector, best_split
from yarbus.models.gaze.error_field import ErrorField
from yarbus.models.gaze.scatter import ScatterMeter
from yarbus.models.hmm.chain import Chain
from yarbus.models.hmm.forward import Forward
from yarbus.models.hmm.layers import Layers
from yarbus.models.hmm.topology import Moves, Topology
from yarbus.models.hmm.tree import Tree
from yarbus.models.words import offsets
from yarbus.stimuli.gaze import Fixation, Tick

PX_PER_DEG = 30


def measured(step_ms, steps_deg, meter=None, count=161):
    """Gaze that steps to and fro by `steps_deg`, which is 0.742 of the scatter that it shows."""
    meter = meter or ScatterMeter(PX_PER_DEG)
    for at in range(count):
        meter.note(Sample(at * step_ms, *[at % 2 * steps_deg * PX_PER_DEG] * 2))
    meter.measure()
    return meter


@pytest.mark.parametrize(
    ("step_ms", "scatter_deg", "is_poor"),
    [(50, 0.421, True), (50, 0.419, False), (10, 2.11, True), (10, 2.09, False), (251, 9, False)],
)
def test_a_tracker_is_poor_by_its_scatter_times_its_step(step_ms, scatter_deg, is_poor):
    assert measured(step_ms, 0.742 * scatter_deg).is_poor == is_poor


def test_it_takes_twelve_steps_to_be_poor_and_clearly_better_gaze_to_be_good_again():
    assert [measured(50, 1, count=count).is_poor for count in (12, 13)] == [False, True]
    meter = measured(50, 1)
    assert measured(50, 0.742 * 0.281, meter).is_poor
    assert not measured(50, 0.742 * 0.279, meter).is_poor


def test_scatter_is_measured_on_each_axis():
    rng, meter = random.Random(0), ScatterMeter(PX_PER_DEG)
    for at in range(400):
        meter.add(Sample(at * 55, rng.gauss(0, 15), rng.gauss(0, 45)))
    assert meter.scatter_deg == pytest.approx((0.5, 1.5), rel=0.25)
    assert meter.step_ms == 55


@pytest.mark.parametrize(("spread", "is_poor"), [(1.79, False), (1.81, True)])
def test_a_precise_tracker_is_poor_once_its_words_have_missed_widely(spread, is_poor):
    scatter = spread**2 * 100 - 15
    errors = Adaptation(looks=85, scatter=(scatter, scatter)).for_tracker(measured(16, 0.1)).errors
    assert bool(errors) == is_poor and not (errors and errors.is_noisy)


@pytest.mark.parametrize("seed", range(5))
def test_the_split_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(9, 2)) + rng.normal(0, 2, (3, 2)).repeat(3, axis=0)

    def cost(edges):
        runs = [points[a:b] for a, b in itertools.pairwise(edges)]
        return sum(((run - run.mean(0)) ** 2).sum() + 4 for run in runs)

    every = [[0, *cuts, 9] for n in range(9) for cuts in itertools.combinations(range(1, 9), n)]
    assert best_split(points, 4) == min(every, key=cost)


def test_fixations_leave_out_a_sample_in_flight_and_end_at_a_gap():
    xs = [100] * 6 + [300] + [500] * 5
    detector = ChangePointDetector(PX_PER_DEG, measured(50, 0.6))
    ended = [f for at, x in enumerate(xs) for f in detector.update(Sample(at * 50, x, 80))]
    assert (ended, detector.current) == ([(0, 250, 100, 80)], (350, 550, 500, 80))
    assert detector.update(Tick(950)) == []
    assert (detector.update(Tick(951)), detector.current) == ([(350, 550, 500, 80)], None)


@pytest.mark.parametrize("seed", range(3))
def test_layers_sum_over_every_path_of_the_second_chain(seed):
    rng, words = np.random.default_rng(seed), ["a", "ab", "abc", "ca"]
    rows = rng.dirichlet(np.ones(3), 2)
    moves = Moves((0.3, 0.7), tuple(map(tuple, rows[:, :2])), tuple(rows[:, 2]))
    topology, tree = Topology(moves, (), 0.1, 0.2, 0.3), Tree.of_words(words, "abc")
    tables, late = rng.normal(size=(4, 3, 2, 3)), rng.normal(size=(3, 3, 2, 3))
    tables[:, 2] = tables[:, 2, :1, :1]
    transitions, plain = rng.dirichlet([1, 1], 2), Forward(tree, topology)
    expected = np.zeros((2, len(words)))
    for path in itertools.product(range(2), repeat=4):
        state = plain.open(tables[0, :, path[0]], late[:, :, path[0]])
        for table, layer in zip(tables[1:], path[1:], strict=True):
            state = plain.step(state, table[:, layer])
        weight = math.prod(transitions[pair] for pair in itertools.pairwise(path))
        weight *= math.exp(state.log_evidence)
        expected += weight * np.array([plain.if_ended(state), plain.while_typing(state)])

    layers = Layers(tree, 2)
    forward = Forward(layers, topology)
    state = forward.open(tables[0].reshape(3, -1), late.reshape(3, 3, -1))
    for table in tables[1:]:
        state = forward.step(layers.moved(state, transitions), table.reshape(3, -1))
    found = np.array([layers.summed(f(state)) for f in (forward.if_ended, forward.while_typing)])
    assert found * math.exp(state.log_evidence) == pytest.approx(expected, rel=1e-9)
    chain = Chain(topology, "abc", may_go_on=True)
    state = plain.step(plain.open(tables[0, :, 0]), tables[1, :, 0])
    smoothed = chain.smooth(chain.spread(tables[:2, :, 0].transpose(1, 0, 2)))
    typing = math.log(plain.while_typing(state)[2]) + state.log_evidence
    assert smoothed.log_likelihood == pytest.approx(typing, rel=1e-9)


@pytest.mark.parametrize("correlation", [0.3, 0.6, 0.9])
def test_the_grid_of_offsets_keeps_the_correlation_that_it_is_given(correlation):
    joint = offsets.START[:, None] * offsets.transitions(np.full(2, correlation))
    x = offsets.GRID[:, 0]
    assert joint.sum() == pytest.approx(1, abs=1e-12)
    assert x @ joint @ x / (offsets.START @ x**2) == pytest.approx(correlation, abs=0.06)


def test_one_residual_moves_the_field_as_the_closed_form_says():
    field = ErrorField(sd_x_deg=(1, 0, 2), sd_y_deg=(0, 1, 0), residuals=((-4, 0, 0, 3, -2, 1, 2),))
    near = math.exp(-0.5)  # at the reach, 7 degrees
    shared_x = math.exp(-1) + 4 * math.exp(-4 / 600) * (0.3 + 0.7 * near)
    shared_y = math.exp(-4 / 20) * (0.4 + 0.6 * near)
    mean = field.mean_deg(np.array([7.0, 0.0]), 0)
    assert mean == pytest.approx([3 * shared_x / 6, -2 * shared_y / 5], rel=1e-12)
    left = field.covariance(np.array([[0, 7.0, 0]])).ravel()
    assert left == pytest.approx([5 - shared_x**2 / 6, 1 - shared_y**2 / 5], rel=1e-12)


def test_the_field_learns_which_part_is_large_on_each_axis_and_stays_bounded():
    rng, field = np.random.default_rng(0), ErrorField()
    for _ in range(45):
        xy = rng.uniform(0, 30, (4, 2))
        errors = np.column_stack([np.full(4, rng.normal(0, 2.5)), (xy[:, 0] - 15) / 5])
        field = field.updated(np.column_stack([np.arange(4), xy, errors, np.full((4, 2), 0.4)]))
    assert len(field.residuals) == 150
    assert field.sd_x_deg[0] > 2 * field.sd_y_deg[0]
    assert field.mean_deg(np.array([25.0, 10.0]))[1] == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize(
    "fields", [{"step_ms": math.nan}, {"sd_x_deg": (1, -1, 1)}, {"residuals": ((0,) * 7,)}]
)
def test_a_damaged_field_is_refused(fields):
    with pytest.raises(YarbusError, match="out of range"):
        ErrorField(**fields)


def test_an_offset_that_a_word_shares_counts_against_it_only_once():
    keyboard = make_keyboard("qwerty", Box(500, 300, 960, 288))
    # Each fixation is 60 px right of its key in "sawyer", and half are nearer a key of the other.
    places = [(keyboard.keys[letter].x + 60, keyboard.keys[letter].y) for letter in "sawyer"]
    lexicon, tops = Lexicon(["sawyer", "dawuet"], [1, 1]), []
    for adaptation in (Adaptation(), Adaptation(errors=ErrorField((0.8, 0.8), 55, True))):
        decoder = Decoder(lexicon, keyboard, PX_PER_DEG, adaptation=adaptation)
        for at, xy in enumerate(places):
            decoder.update(Fixation(at * 400, at * 400 + 330, *xy))
        tops.append(decoder.posterior().top(1)[0][0])
    assert tops == ["dawuet", "sawyer"]
    assert decoder.learned().errors.mean_deg(np.array([12, 8.0]), 0)[0] == pytest.approx(2, abs=0.7)
