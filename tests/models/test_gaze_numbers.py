"""Calibration, self-calibration, glimpses and noise, against numbers worked by hand."""

import math
import random
from dataclasses import astuple, replace

import numpy as np
import pytest
from refusals import refusal

from yarbus import Box, Fixation, FixationDetector, Sample, detect_fixations
from yarbus.models.gaze.adaptation import Adaptation
from yarbus.models.gaze.calibration import Calibration, fit_calibration
from yarbus.models.gaze.glimpses import glimpse
from yarbus.models.gaze.ivt import ADAPTIVE, PAPER, POINTER, IvtSettings, ivt_named
from yarbus.models.gaze.noise import LocalNoise, SteadyNoise, block_of
from yarbus.models.hmm.emissions import Observations
from yarbus.stimuli.screen import Screen

SCREEN = Screen(2000, 1000, scale=2.0)
GRID = [(x, y) for x in (200.0, 1000.0, 1800.0) for y in (100.0, 500.0, 900.0)]
REGION = np.array([[-10.0, -5.0, 10.0, 5.0]])


def mapped(calibration, x, y):
    return calibration.apply(Sample(7, x, y))[1:3]


@pytest.mark.parametrize(
    ("units", "expected"),
    [("px", (0.5, 0.25)), ("device_px", (0.25, 0.125)), ("fraction", (1000, 250))],
)
def test_units_that_speak_of_the_screen_need_no_fit(units, expected):
    calibration = Calibration.for_units(units, "lsl", SCREEN)
    assert mapped(calibration, 0.5, 0.25) == expected
    assert (calibration.source, calibration.screen) == ("lsl", SCREEN)
    assert Calibration.for_units("raw", "lsl", SCREEN) is None


def test_a_quadratic_calibration_is_its_polynomial_until_it_would_fold_back():
    curved = Calibration("t", SCREEN, (1, 2, 3, 4, 5, 6), (7, 8, 9, 10, 11, 12), (10, 20), (2, 4))
    assert curved.apply(Sample(7, 14, 16)) == Sample(7, 14, 44)  # u = 2, v = -1
    assert mapped(curved, 18, 4) == (-3 + 5 * 6.25, 3 + 11 * 6.25)  # u = 4, v = -4, bent to 2.5
    lost = curved.apply(Sample(7, 14, 16, False))
    assert (lost.t_ms, lost.valid) == (7, False) and math.isnan(lost.x) and math.isnan(lost.y)
    assert mapped(curved.shifted(5, -3), 14, 16) == (19, 41)
    stretched = curved.stretched_to(smaller := Screen(1000, 250))
    assert (mapped(stretched, 14, 16), stretched.screen) == ((7, 11), smaller)
    assert mapped(Calibration("t", SCREEN), 3, 4) == (3, 4)


@pytest.mark.parametrize(
    ("change", "is_stale"),
    [
        ({"width_px": 2001}, True),
        ({"height_px": 999}, True),
        ({"name": "other"}, True),
        ({"scale": 1.0}, True),
        ({"distance_cm": 80.0}, False),
    ],
)
def test_only_another_monitor_makes_a_calibration_stale(change, is_stale):
    assert Calibration("t", SCREEN).is_stale_for(replace(SCREEN, **change)) is is_stale


def test_a_calibration_that_cannot_be_used_is_refused():
    for to_x, to_y in [((0,) * 3, (0,) * 6), ((0,) * 4, (0,) * 4)]:
        message = refusal(Calibration, "t", SCREEN, to_x, to_y)
        assert message == "A calibration has 3 or 6 coefficients for each axis."
    for numbers in [{"centre": (1e12, 0)}, {"to_y": (0, math.nan, 0)}, {"scale": (1, 9e-13)}]:
        message = refusal(Calibration, "t", SCREEN, **numbers)
        assert message == "The calibration's numbers are out of range."
    assert mapped(Calibration("t", SCREEN, scale=(1, 1e-12)), 2, 1e-12) == (2, 1)


@pytest.mark.parametrize(("terms", "least"), [(3, 4), (6, 8)])
def test_a_fit_takes_more_points_than_terms_and_recovers_an_affine_map(terms, least):
    raw = [(x / 10 + y / 100 + 5, y / 8 - 3) for x, y in GRID]
    assert fit_calibration(raw[: least - 1], GRID[: least - 1], terms, "t", SCREEN) is None
    fitted, left_out = fit_calibration(raw[:least], GRID[:least], terms, "t", SCREEN)
    assert (mapped(fitted, *raw[8]), left_out) == (pytest.approx(GRID[8]), [])


@pytest.mark.parametrize(("error_deg", "left_out"), [(1.05, []), (1.07, [4])])
def test_a_point_is_left_out_once_it_costs_a_square_degree(error_deg, left_out):
    # The middle one of nine leaves 8/9 of its squared error, so the limit is 1.061 degrees.
    targets = [*GRID[:4], (1000 + error_deg * SCREEN.px_per_deg, 500), *GRID[5:]]
    assert fit_calibration(GRID, targets, 3, "t", SCREEN)[1] == left_out


def test_points_on_a_line_fix_no_calibration():
    line = [(at, 2.0 * at) for at in range(9)]
    assert fit_calibration(line, GRID, 3, "t", SCREEN) is None
    assert fit_calibration(GRID, line, 3, "t", SCREEN) is None


def test_self_calibration_is_a_ridge_regression_with_limits():
    products = tuple(np.diag([9.0, 1.0, 5.0]).ravel())
    modest = Adaptation(products, (6, -3, 2, 1, -4, 0.8))
    assert modest.correction == pytest.approx(np.array([[0.5, -0.25], [0.5, 0.25], [-0.5, 0.1]]))
    extreme = Adaptation(products, (99, -99) * 3)
    assert extreme.correction.tolist() == [[1.5, -1.5], [0.8, -0.8], [0.8, -0.8]]
    corrected = modest.correct(Observations.of([(0, 99, 5, 0), (0, 99, -30, 5)], 1), REGION)
    assert corrected.xy == pytest.approx(np.array([[4.25, 0.125], [-29.5, 5.4]]))
    assert corrected.previous_xy[1] == pytest.approx(corrected.xy[0])


@pytest.mark.parametrize(
    ("scatter", "slowness", "expected"),
    [
        ((210, 49), 100 * math.log(2), [3, 1.6, 600]),
        ((900, 0), 999, [4, 1, 900]),
        ((85, 85), -999, [2, 2, 100]),
    ],
)
def test_spread_and_timing_shrink_to_the_models_and_have_limits(scatter, slowness, expected):
    person = Adaptation(misses=(1,) * 6, looks=85, scatter=scatter, slowness=slowness)
    adjusted = person.adjust({"sd_x": 2, "sd_y": 2, "target_ms": 300, "off_ms": 200})
    assert list(adjusted.values()) == pytest.approx([*expected, 200])
    assert person.recalibrated() == Adaptation(looks=85, scatter=scatter, slowness=slowness)


def test_one_fixation_updates_the_running_sums():
    before = Adaptation(looks=10, scatter=(10, 10), slowness=1, spacing=0.7, starts=(1, 2, 3))
    seen = Observations.of([(0, 183, 5, 0)], 1)
    after = before.updated(
        seen, np.array([[4.0, 0.0]]), np.array([0.5]), REGION, {"target_ms": 100}
    )
    weight = 0.5 * 6 / (4 + 4)  # it is two SDs from its key
    assert after.places == pytest.approx(weight * np.outer([1, 0.5, 0], [1, 0.5, 0]).ravel())
    assert after.misses == pytest.approx((weight, 0, weight / 2, 0, 0, 0))
    assert (after.looks, *after.scatter) == pytest.approx((10.3, 9.8 + 4 * weight, 9.8))
    assert after.slowness == pytest.approx(0.98 + 0.5 * math.log(2))
    assert astuple(after)[-3:] == (0.7, (1, 2, 3), None)
    assert before.started(np.array([0, 1, 0])).starts == pytest.approx((0.98, 2.96, 2.94))


@pytest.mark.parametrize(
    "numbers",
    [
        {"places": (0,) * 8},
        {"misses": (0,) * 7},
        {"slowness": -1e9},
        {"spacing": 0},
        {"spacing": 1},
        {"looks": -0.1},
        {"scatter": (0, -0.1)},
        {"starts": (0, 0, -0.1)},
    ],
    ids=str,
)
def test_a_self_calibration_out_of_range_is_refused(numbers):
    assert refusal(Adaptation, **numbers) == "The self-calibration's numbers are out of range."


@pytest.mark.parametrize(
    ("has_previous", "sample", "counts"),
    [
        (False, Sample(900, 160, 0), False),  # a degree from the fixation
        (False, Sample(900, 159, 0), True),
        (False, Sample(500, 100, 0), False),  # half a second before it
        (False, Sample(501, 100, 0), True),
        (False, Sample(1000, 100, 0), False),
        (False, Sample(900, 100, 0, False), False),
        (False, Sample(900, 100, 501), False),  # outside the area
        (True, Sample(900, 230, 0), False),  # a detour of 1.5 degrees
        (True, Sample(900, 231, 0), True),
        (True, Sample(800, 400, 0), False),  # the previous fixation's last
    ],
)
def test_where_a_sample_begins_to_count_as_a_glimpse(has_previous, sample, counts):
    previous = Fixation(600, 800, 0, 0) if has_previous else None
    found = glimpse(previous, Fixation(1000, 1200, 200, 0), [sample], Box(0, 0, 1000, 1000), 40)
    assert found == (Fixation(sample.t_ms, *sample[:3]) if counts else None)


def test_a_block_is_the_mean_of_its_samples_with_their_second_differences():
    samples = [Sample(0, 0, 0), Sample(1, 0, 0), Sample(2, 3, 4), Sample(5, 6, 8)]
    assert block_of(samples, False) == (2, 2.25, 3, 0, 5, 0)
    assert block_of(samples, True).jitter_px == pytest.approx(2.5 / math.sqrt(3 * math.pi))
    assert block_of(samples[:3], True).jitter_px == pytest.approx(5 / math.sqrt(3 * math.pi))
    assert block_of(samples[1:3], True).jitter_px == 0
    assert block_of(samples[3:], True) == (5, 6, 8, 5, 5, 0)


def test_noise_estimates_recover_the_sd_of_a_moving_gaze():
    rng, steady, local = random.Random(0), SteadyNoise(), LocalNoise(10_000)
    even, uneven = [], []
    for at in range(1000):
        x, y = rng.gauss(0, 3), rng.gauss(0, 3)
        even.append(block_of([Sample(10 * at, 5 * at + x, y)], False))
        uneven.append(block_of([Sample(10 * at, 5 * at + x, 3 * y)], False))
        steady.update(even)
        local.update(uneven)
    assert (steady.sd_px, steady.step_ms) == pytest.approx((3, 10), rel=0.12)
    assert (local.sd_x, local.sd_y, local.sd_px) == pytest.approx((3, 9, 45**0.5), rel=0.12)


def test_presets_are_found_by_name_and_a_number_is_a_threshold():
    assert list(map(ivt_named, ("Adaptive", "PAPER", "pointer"))) == [ADAPTIVE, PAPER, POINTER]
    assert ivt_named("10000") == replace(PAPER, threshold_deg_s=10_000)
    choices = "adaptive, paper, pointer, or a threshold from 0 to 10,000"
    for wrong in ("quick", 10_000.5, -0.5, None):
        message = refusal(ivt_named, wrong)
        assert message == f"The fixation detector must be {choices}, not {wrong!r}."
    message = refusal(IvtSettings, merge_deg=-0.5)
    assert message == "Every I-VT setting must be a number from 0 to 10,000."


def still(times_ms, x=100.0):
    return [Sample(t_ms, x, 100.0) for t_ms in times_ms]


def spans(samples, settings=PAPER):
    return [fixation[:2] for fixation in detect_fixations(samples, 40, settings)]


def test_the_velocity_threshold_duration_and_gap_are_exact():
    first = still(range(0, 101, 20))
    assert spans(first + still(range(120, 201, 20), 140.0)) == [(0, 200)]  # 50 degrees a second
    assert spans(first + still(range(120, 201, 20), 140.1)) == [(0, 100), (140, 200)]
    assert spans(first + still(range(200, 301, 20))) == [(0, 300)]  # a step and 80 ms
    assert spans(first + still(range(201, 302, 20))) == [(0, 100), (201, 301)]
    assert spans(first, replace(PAPER, min_duration_ms=100)) == [(0, 100)]
    assert spans(first, replace(PAPER, min_duration_ms=100.5)) == []


@pytest.mark.parametrize(
    ("later_ms", "dropped", "expected"),
    [
        ([900, 920, 1020], 2, [(0, 1020)]),  # too small a step back for a new clock
        ([100, 350, 1020], 2, [(0, 1020)]),  # the second does not follow on
        ([100, 100, 1020], 2, [(0, 1020)]),
        ([100, 120, 140], 1, [(0, 1000), (120, 140)]),
        ([730, 750, 1020], 2, [(0, 1020)]),
        ([729, 749, 769], 1, [(0, 1000), (749, 769)]),
    ],
)
def test_stray_times_are_counted_and_a_new_clock_is_followed(later_ms, dropped, expected):
    detector = FixationDetector(40, PAPER)
    found = [fixation[:2] for fixation in detector.read(still([*range(0, 1001, 20), *later_ms]))]
    assert (detector.dropped, found) == (dropped, expected)


@pytest.mark.parametrize(
    ("times_ms", "fault"),
    [
        ([0, 0.1, 0.2, 0.3], "look like seconds, or stand still"),
        ([0, 451, 902, 1353], "are too far apart"),
        ([30, 20, 10, 0], "run backwards"),
        ([math.nan] * 4, "are missing"),
        ([0, 20, 40, 60, 80, 100, 90, 80, 70, 60], "run backwards"),
    ],
)
def test_misleading_times_are_named_once_there_are_enough(times_ms, fault):
    message = refusal(detect_fixations, still(times_ms), 40)
    assert message == f"The samples' times {fault}. t_ms must be milliseconds, in rising order."
    assert len(detect_fixations(still(times_ms[:-1]), 40)) == (len(times_ms) > 4)


@pytest.mark.parametrize("step_ms", [0.125, 450])
def test_the_fastest_and_slowest_rates_are_not_refused(step_ms):
    assert len(detect_fixations(still([step_ms * at for at in range(5)]), 40)) == 0


@pytest.mark.parametrize(
    ("low", "high", "px_per_deg", "is_refused"),
    [
        (0.1, 1.2, 5.5, True),
        (0.1, 1.21, 40, False),
        (0.0, 0.9, 40, False),
        (0.5, 0.69, 40, False),
        (0.5, 0.71, 40, True),
        (0.1, 0.9, 5, False),
    ],
)
def test_gaze_within_the_unit_square_is_taken_for_fractions(low, high, px_per_deg, is_refused):
    samples = [Sample(20 * at, low, high) for at in range(10)]
    if is_refused:
        message = refusal(detect_fixations, samples, px_per_deg)
        assert message == "The samples look like fractions of the screen. x and y must be pixels."
    else:
        assert detect_fixations(samples, px_per_deg)[0] == pytest.approx((0, 180, low, high))


def test_fixations_are_a_sequence_of_those_not_yet_taken():
    samples = [Sample(20 * at, 200 * (at // 10), 50) for at in range(30)]
    found = detect_fixations(iter(samples), 40, PAPER)
    assert (next(found).x, bool(found), len(found)) == (0, True, 2)
    assert (found[0].x, found[-1].x, [fixation.x for fixation in found[1:]]) == (200, 400, [400])
    assert repr(found) == f"Fixations({list(found)})"
    assert [next(found).x, next(found).x, next(found, None), bool(found)] == [200, 400, None, False]


@pytest.mark.parametrize(
    ("back_ms", "expected"), [(620, [(0, 800)]), (640, [(0, 500), (640, 800)])]
)
def test_gaze_that_comes_back_within_a_tenth_of_a_second_is_the_same_fixation(back_ms, expected):
    # Each sample away is somewhere new, and the first one back ends the saccade.
    away = [Sample(t_ms, 10 * t_ms, 900) for t_ms in range(520, back_ms - 20, 20)]
    samples = still(range(0, 501, 20)) + away + still(range(back_ms - 20, 801, 20))
    assert spans(samples, replace(PAPER, merge_deg=0.5, min_duration_ms=30)) == expected
