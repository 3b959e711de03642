"""The rules of dwells, targets, nods and traces, at their exact bounds."""

import math

import numpy as np
import pytest

from yarbus import Box, Fixation, Sample, load_model, make_keyboard
from yarbus.app.formats.settings import Settings
from yarbus.app.tracking.monitor import GazeMonitor
from yarbus.app.typing.choosing.chooser import Chooser
from yarbus.app.typing.choosing.drift import DriftCorrection, SelfCalibration
from yarbus.app.typing.choosing.dwell import DwellTimer
from yarbus.app.typing.choosing.nod import Nodding
from yarbus.app.typing.choosing.targets import Targets
from yarbus.app.typing.controls import Button, one_sheet
from yarbus.app.typing.entry.trace import Trace, discounted
from yarbus.models.gaze.adaptation import Adaptation
from yarbus.stimuli.view import Action, Control

A = Control(Action("a"), "", Box(0, 0, 200, 100), 1000)
B = Control(Action("b"), "", Box(200, 0, 200, 100), 1000)
HERE = (0.0, 0.0)


def begun(ms=500, control=A):
    timer = DwellTimer()
    timer.steady_px = 10
    timer.advance(control, HERE, 2 * ms, 1)
    return timer


def test_a_dwell_counts_half_its_first_step_and_ends_on_time():
    timer = begun(100)
    assert (timer.advance(A, (30, 60), 400, 0.5), timer.progress) == (None, 0.3)
    assert timer.point == pytest.approx((20, 40))
    assert (timer.advance(A, HERE, 699, 1), timer.advance(A, HERE, 1, 1)) == (None, A)
    assert (timer.advance(A, HERE, 500, 1), timer.progress) == (A, 1)


@pytest.mark.parametrize(("held", "away", "left"), [(500, 250, 0.375), (500, 251, 0), (50, 100, 0)])
def test_a_slip_costs_half_its_time_and_a_long_one_everything(held, away, left):
    timer = begun(held)
    timer.advance(None, (5, 5), away, 1)
    assert (timer.progress, timer.control, timer.point) == (left, A if left else None, (5, 5))


@pytest.mark.parametrize(("losses", "left"), [([400], 0.5), ([450, 500], 0.3), ([650], 0)])
def test_a_blink_costs_nothing_and_a_longer_loss_drains_twice_as_fast(losses, left):
    timer = begun()
    for lost_ms in losses:
        timer.lose(lost_ms)
    assert (timer.progress, timer.control) == (left, A if left else None)


@pytest.mark.parametrize(("x", "progress"), [(10, 0.6), (10.1, 0.45)])
def test_a_steady_dwell_stays_near_its_middle(x, progress):
    timer = begun(control=A._replace(steady=True))
    timer.advance(A._replace(steady=True), (x, 0), 100, 1)
    assert timer.progress == progress


@pytest.mark.parametrize(
    ("acted", "control", "x", "ms", "held"),
    [
        (A, A, 90, 999, True),
        (A, B, 200, 149, True),
        (A, B, 200, 150, False),
        (B, A, 20, 999, True),
        (B, A, 21, 150, False),
    ],
)
def test_a_control_under_the_eyes_is_held_until_they_leave(acted, control, x, ms, held):
    timer = begun(control=acted)
    timer.renew(A, acted)
    timer.advance(control, (x, 0), ms, 1)
    assert (timer.held == A) == held


def test_a_hold_outlasts_a_renewal_of_the_same_control():
    timer = begun()
    timer.renew(A, A)
    timer.renew(A)
    timer.advance(A, (90, 0), 999, 1)
    assert timer.held == A


def targets(*controls, readable=(), **settings):
    return Targets(
        controls, tuple, Box(0, -999, 1, 1), readable, True, None, 20, 20, 40, Settings(**settings)
    )


@pytest.mark.parametrize(
    ("page", "point", "dwelt_on", "meant"),
    [
        (targets(A), (0, 79), None, A),  # just within two SDs of the box's core
        (targets(A), (0, 81), None, None),
        (targets(A), (-129, 0), None, A),
        (targets(A), (-131, 0), None, None),
        (targets(A, B), (101, 0), None, B),
        (targets(A, B), (117, 0), A, A),  # odds of 2.5 are worth 27.1 px
        (targets(A, B), (117.2, 0), A, B),
        (targets(A, readable=[B.box]), (113, 0), None, A),  # odds of 2: 23.5 px
        (targets(A, readable=[B.box]), (114, 0), None, None),
    ],
)
def test_the_likeliest_control_is_meant(page, point, dwelt_on, meant):
    assert page.at(point, dwelt_on) == meant


@pytest.mark.parametrize(
    ("point", "rate"), [((46, 0), 1), ((61, 0), 0.7), ((0, -51), 0.7), ((99, 0), 0.4)]
)
def test_a_steady_dwell_counts_more_slowly_far_from_the_label(point, rate):
    assert targets().dwell_rate(point, A._replace(steady=True)) == pytest.approx(rate)
    assert targets().dwell_rate(point, A) == 1


@pytest.mark.parametrize(
    ("gap_ms", "chooses"), [(599, False), (600, True), (2000, True), (2001, False)]
)
def test_a_long_blink_has_bounds(gap_ms, chooses):
    chooser, monitor = Chooser(), GazeMonitor(False)
    page = targets(A, blink_selects=True, rest_selects=False)
    for at, t_ms in enumerate((0, 20, 20 + gap_ms // 3, 20 + gap_ms * 2 // 3, 20 + gap_ms)):
        sample = monitor.update(Sample(t_ms, at, 0, at not in (2, 3)))
        chosen = chooser.see(page, monitor, sample)
    assert chosen == (A if chooses else None)
    assert chooser.is_on_control is False  # it came up under the eyes, and is held


@pytest.mark.parametrize(("x", "seen"), [(100, 100 * (1 - math.exp(-0.25))), (101, 101)])
def test_noise_is_smoothed_and_a_saccade_is_not(x, seen):
    chooser, monitor = Chooser(), GazeMonitor(False)
    for sample in (Sample(0, 0, 0), Sample(20, x, 0)):
        chooser.see(targets(), monitor, monitor.update(sample))
    chooser.switched(Settings())
    assert chooser.chosen_at == pytest.approx((seen, 0))


def nods(height, every_ms, sideways=0, stops=0, acted_ms=None):
    nodding, found = Nodding(), []
    if acted_ms is not None:
        nodding.note_action(acted_ms)
    for swing in range(8):
        x, y = swing % 2 * sideways, swing % 2 * height
        for stop in range(stops + 1):
            t_ms = swing * every_ms + stop
            found.append(nodding.update(Fixation(t_ms, t_ms, x, y), Box(0, 0, 1000, 1000)))
    return list(filter(None, found))[:2]


@pytest.mark.parametrize(
    ("meant", "not_meant"),
    [
        ((780, 500), (779, 500)),
        ((800, 150), (800, 149)),
        ((800, 1000), (800, 1001)),
        ((970, 5000), (969, 5000)),
        ((970, 5000), (970, 5001)),
        ((800, 500, 200), (800, 500, 201)),
        ((800, 500, 0, 3), (800, 500, 0, 4)),
        ((800, 500, 0, 0, 499), (800, 500, 0, 0, 500)),
    ],
)
def test_a_nod_has_bounds(meant, not_meant):
    assert nods(*meant) == ["nod", "long_nod"]
    assert "nod" not in nods(*not_meant)


KEYBOARD = make_keyboard("qwerty", Box(500, 300, 1000, 300))


def test_drift_correction_is_linear_over_the_keys_and_level_beyond():
    class Learned(Adaptation):
        correction = np.array([[0.3, -0.4], [0.1, 0.02], [0.05, 0.2]])

    model = load_model()
    unit, drift = (
        model.unit_px(KEYBOARD.pitch_px, 40),
        DriftCorrection(Learned(), model, KEYBOARD, 40),
    )
    xs, ys = zip(*(key[:2] for key in KEYBOARD.keys.values()), strict=True)
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    half_x, half_y = max(xs) - x + KEYBOARD.pitch_px, max(ys) - y + KEYBOARD.pitch_px
    assert drift.offset_px == pytest.approx(0.5 * unit)
    for across, down, miss in (
        (0.5, 0, (0.35, -0.39)),
        (-3, 0.5, (0.225, -0.32)),
        (2, -2, (0.35, -0.58)),
        (0, 2, (0.35, -0.2)),
    ):
        point = (x + across * half_x, y + down * half_y)
        assert drift.correct(*point) == pytest.approx(
            [p - m * unit for p, m in zip(point, miss, strict=True)]
        )


def test_only_the_last_lesson_is_taken_back_and_only_while_its_words_differ():
    known = SelfCalibration("none")
    known.teach({1: "a"}, "one")
    known.teach({2: "b", 3: "c"}, "two")
    seen = []
    for number, word in ((1, ""), (2, ""), (3, "d"), (2, "b"), (3, "c")):
        known.correct(number, word)
        seen.append(known.adaptation)
    assert seen == ["two", "one", "one", "one", "two"]


def new_trace(current=None):
    drift = DriftCorrection(Adaptation(), load_model(), KEYBOARD, 40)
    return Trace(KEYBOARD, KEYBOARD.box, drift, 40, current)


@pytest.mark.parametrize(
    ("was_ms", "now_ms", "moved_px", "is_rescored"),
    [
        (100, 149, 0, 0),
        (100, 150, 0, 1),
        (500, 649, 0, 0),
        (500, 650, 0, 1),
        (999, 1400, 0, 1),
        (1000, 5000, 40, 0),
        (2000, 2300, 41, 1),
        (2000, 2299, 41, 0),
    ],
)
def test_the_fixation_in_progress_is_scored_again_as_it_grows(
    was_ms, now_ms, moved_px, is_rescored
):
    trace = new_trace()
    trace.follow(Fixation(0, was_ms, 500, 300))
    trace.follow(Fixation(0, now_ms, 500 + moved_px, 300))
    assert (trace.pending.end_ms, len(trace)) == (now_ms if is_rescored else was_ms, 1)


def test_a_trace_leaves_out_where_the_eyes_were_left_and_keeps_a_bounded_past():
    trace, half = new_trace(Fixation(0, 9, 500, 300)), KEYBOARD.pitch_px / 2
    for t_ms in range(10_001):
        trace.note(Sample(t_ms, 0, 0))
    assert trace.samples[0].t_ms == 5000
    assert not trace.takes(Fixation(0, 9000, 500 + half - 1, 300))
    assert trace.samples[0].t_ms == 9001
    assert trace.takes(Fixation(0, 9, 500 + half + 1, 300)) and trace.takes(
        Fixation(0, 9, 500, 300)
    )
    assert [discounted(Fixation(0, ms, 0, 0)).duration_ms for ms in (1999, 2000)] == [1999, 110]


def test_buttons_that_do_not_fit_go_on_further_sheets():
    buttons = [Button(label, "") for label in "abcde"]
    sheets = [
        [b and (b.caption or b.label) for b in one_sheet(buttons, 3, n, "")] for n in range(4)
    ]
    assert sheets == [["a", "b", "1 / 3"], ["c", "d", "2 / 3"], ["e", None, "3 / 3"], sheets[0]]
    assert one_sheet(buttons, 5, 1, "") == buttons
