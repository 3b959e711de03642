import math
import random

import pytest

from yarbus import Sample, make_keyboard
from yarbus.app.tracking.calibrating import POINT_COUNTS, CalibrationRun
from yarbus.drivers.simulated.eye import Eye
from yarbus.drivers.simulated.tracker import STEADY, follow_dot, in_raw_units
from yarbus.models.gaze.calibration import Calibration
from yarbus.stimuli.gaze import Tick
from yarbus.stimuli.regions import Regions
from yarbus.stimuli.screen import Screen

SCREEN = Screen()
KEYBOARD = make_keyboard("qwerty", Regions(SCREEN.box).keyboard)


def bent(sample):
    return in_raw_units(sample, SCREEN)


def new_run(points=9):
    return CalibrationRun(SCREEN, "test", SCREEN.box, points, KEYBOARD.pitch_px)


def look_through(run, tracker=bent, away_at=None, seed=0):
    def dot():
        target = run.target
        return (900, 300) if target and away_at and math.dist(target[:2], away_at) < 1 else target

    for sample in follow_dot(Eye(STEADY, SCREEN.px_per_deg, random.Random(seed)), dot):
        run.feed(tracker(sample))
    return run.result


def error_deg(calibration, tracker=bent):
    errors = [
        math.dist(calibration.apply(tracker(Sample(0, *key[:2])))[1:3], key[:2])
        for key in KEYBOARD.keys.values()
    ]
    return sum(errors) / len(errors) / SCREEN.px_per_deg


@pytest.mark.parametrize("points", [9, 16, 20])
@pytest.mark.parametrize("seed", range(3))
def test_a_bent_noisy_tracker_and_a_look_away_leave_under_a_fifth_of_a_degree(points, seed):
    visits = look_through(new_run(points)).points
    away_at = random.Random(seed).choice([point.target for point in visits if not point.is_check])
    result = look_through(new_run(points), away_at=away_at, seed=seed)
    assert [point.target for point in result.points if point.is_bad] == [away_at]
    assert result.verdict == "good"
    assert error_deg(result.calibration) < 0.2


@pytest.mark.parametrize("points", POINT_COUNTS)
def test_flipped_swapped_and_unequal_axes(points):
    def tracker(sample):
        return sample._replace(x=-sample.y / 900, y=3 * sample.x - 70)

    calibration = look_through(new_run(points), tracker).calibration
    assert error_deg(calibration, tracker) < 0.15
    assert calibration.precision_deg == pytest.approx(0.6, abs=0.08)  # twice the SD on each axis


def test_only_the_bad_points_are_redone():
    run = new_run()
    look_through(run, away_at=(960, 540))
    run.redo_bad_points()
    shown = []
    look_through(run, lambda sample: shown.append(sample) or bent(sample))
    assert len(shown) < 150
    assert not any(point.is_bad for point in run.result.points)


@pytest.mark.parametrize(
    "tracker",
    [
        lambda s: Tick(s.t_ms),
        lambda s: s._replace(valid=False),
        lambda s: s._replace(x=7.0, y=7.0),
        lambda s: s._replace(y=2 * s.x),
        lambda s: s._replace(y=random.Random(s.t_ms).random()),
        lambda s: s._replace(x=math.inf),
    ],
    ids=["silent", "lost", "frozen", "collinear", "one axis", "infinite"],
)
def test_useless_data_ends_without_a_usable_calibration(tracker):
    assert not look_through(new_run(), tracker).is_usable


@pytest.mark.parametrize("scale", [1, 1.25, 2])
def test_a_trackers_own_screen_units_reach_the_corners_at_any_scale(scale):
    screen = Screen(round(2560 / scale), round(1440 / scale), scale=scale)
    for units, corner in (("device_px", (2560, 1440)), ("fraction", (1, 1))):
        calibration = Calibration.for_units(units, "test", screen)
        assert calibration.apply(Sample(0, *corner))[1:3] == screen.box[2:]
        assert calibration.is_stale_for(Screen(2560, 1440)) == (scale != 1)
