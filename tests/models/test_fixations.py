import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yarbus import FixationDetector, Sample, detect_fixations
from yarbus.models.gaze.fixations import PAPER, POINTER, IvtSettings

PLACES = [(100, 100), (260, 100), (260, 300), (600, 320)]


def gaze(rate_hz=60, noise_deg=0.03, scale=1):
    rng, count = random.Random(0), round(0.5 * rate_hz)
    points = itertools.chain.from_iterable([place] * count for place in PLACES)
    return [
        Sample(1000 * at / rate_hz, *(scale * rng.gauss(v, 40 * noise_deg) for v in point))
        for at, point in enumerate(points)
    ]


def found(samples, px_per_deg=40, *settings):
    return list(detect_fixations(samples, px_per_deg, *settings))


@pytest.mark.parametrize("rate_hz", [10, 12, 16, 20, 30, 60, 120, 300, 2000])
@pytest.mark.parametrize("noise_deg", [0.02, 0.4])
def test_one_default_serves_every_rate_and_noise(rate_hz, noise_deg):
    fixations = found(gaze(rate_hz, noise_deg))
    assert 4 <= len(fixations) <= 5  # noise may split one
    for start_ms, end_ms, *place in fixations:
        assert (start_ms + 20) // 500 == (end_ms - 20) // 500
        assert place == pytest.approx(PLACES[int((start_ms + 20) // 500)], abs=20)


@pytest.mark.parametrize("rate_hz", [10, 12, 20, 30, 60, 250, 2000])
@pytest.mark.parametrize("rows_are_left_out", [False, True])
def test_looks_are_found_with_three_samples_in_ten_lost_in_bursts(rate_hz, rows_are_left_out):
    samples = [s._replace(valid=not 200 <= s.t_ms % 430 < 330) for s in gaze(rate_hz, 0.2)]
    fixations = found([s for s in samples if s.valid or not rows_are_left_out])
    places = [min(PLACES, key=lambda place: math.dist(place, f[2:])) for f in fixations]
    assert [place for place, _ in itertools.groupby(places)] == PLACES
    assert max(map(math.dist, places, (f[2:] for f in fixations))) < 20


@pytest.mark.parametrize("rate_hz", [10, 12, 15])
def test_a_slow_tracker_tells_short_looks_at_neighbouring_keys_apart(rate_hz):
    rng, xs = random.Random(1), [100 + 80 * (key % 2) for key in range(30) for _ in range(3)]
    samples = [
        Sample(1000 * at / rate_hz, rng.gauss(x, 4), rng.gauss(100, 4)) for at, x in enumerate(xs)
    ]
    assert [f.x for f in found(samples)] == pytest.approx(xs[::3], abs=12)


@pytest.mark.parametrize("settings", [PAPER, POINTER])
def test_the_other_presets_work_at_twelve_hertz(settings):
    assert found(gaze(12, 0), 40, settings)[-1][2:] == PLACES[-1]


def test_a_spike_does_not_split_a_fixation():
    samples = gaze()
    samples[15] = samples[15]._replace(y=220)
    assert [f[:2] for f in found(samples)] == [f[:2] for f in found(gaze())]
    assert found(samples)[0].y == pytest.approx(100, abs=1)


def test_noise_on_one_axis_hides_no_saccade_on_the_other():
    rng, xs = random.Random(2), [100] * 90 + [145] * 30 + [100] * 30
    samples = [Sample(at * 1000 / 60, rng.gauss(x, 1), rng.gauss(0, 25)) for at, x in enumerate(xs)]
    assert [f.x for f in found(samples)] == pytest.approx([100, 145, 100], abs=2)


def test_noise_that_sets_in_is_followed_within_a_second():
    rng = random.Random(3)
    sds = [1] * 300 + [20] * 180
    samples = [Sample(at * 1000 / 60, rng.gauss(0, s), rng.gauss(0, s)) for at, s in enumerate(sds)]
    assert found(samples)[-1].start_ms < 6000


def test_the_settings_of_an_old_recording_give_what_they_gave():
    fixations = found(gaze(60, 0.5), 40, IvtSettings())
    assert [(round(f.start_ms), round(f.end_ms)) for f in fixations] == [
        (50, 483),
        (533, 983),
        (1033, 1483),
        (1533, 1983),
    ]


def test_the_papers_preset_is_plain_ivt():
    samples = gaze(noise_deg=0.3)
    slow = [True] + [
        math.dist(a[1:3], b[1:3]) / 40 * 60 <= 50 for a, b in itertools.pairwise(samples)
    ]
    runs = [
        list(run)
        for is_slow, run in itertools.groupby(range(len(slow)), slow.__getitem__)
        if is_slow
    ]
    expected = [(samples[run[0]].t_ms, samples[run[-1]].t_ms) for run in runs if len(run) > 1]
    assert [fixation[:2] for fixation in found(samples, 40, PAPER)] == expected


def test_the_same_trace_at_two_resolutions_gives_the_same_times():
    assert [f[:2] for f in found(gaze(scale=2), 80)] == [f[:2] for f in found(gaze())]


@pytest.mark.parametrize(("lost", "count"), [(3, 4), (12, 5)])
def test_only_short_gaps_are_bridged(lost, count):
    samples = [s._replace(valid=not 8 <= at < 8 + lost) for at, s in enumerate(gaze())]
    assert len(found(samples)) == count


def test_repeated_stray_and_reset_times_are_survived():
    samples = gaze()
    samples[10:10] = [samples[9], samples[9]._replace(t_ms=0)]
    samples[92:] = [sample._replace(t_ms=sample.t_ms - 1400) for sample in samples[92:]]
    assert np.array(found(samples))[:, 2:] == pytest.approx(np.array(PLACES), abs=3)


def test_it_looks_at_most_fifty_ms_ahead():
    detector, lags = FixationDetector(40), []
    for sample in gaze(noise_deg=0.5):
        before = detector.current
        detector.update(sample)
        if detector.current and detector.current != before:
            lags.append(sample.t_ms - detector.current.end_ms)
    assert 0 < max(lags) <= 50.1


@given(
    st.lists(
        st.tuples(st.floats() | st.floats(0, 300), st.floats(), st.floats(0, 9), st.booleans())
    )
)
def test_any_samples_give_sound_fixations_however_they_are_watched(rows):
    samples, detector, live = [Sample(*row) for row in rows] + gaze(), FixationDetector(40), []
    for sample in samples:
        live += detector.update(sample)
        assert detector.current is None or detector.current.usable
    assert live + detector.flush() == found(samples)
    assert all(fixation.usable and fixation.duration_ms > 0 for fixation in live)


def test_it_agrees_with_a_lund_coder(data):
    table = np.genfromtxt(data / "lund2013" / "UH21_img_Rome.csv.gz", delimiter=",")[1:]
    ours = np.zeros(len(table), bool)
    for fixation in found([Sample(*row) for row in table[:, :3].tolist()], 31):
        ours |= (table[:, 0] >= fixation.start_ms) & (table[:, 0] <= fixation.end_ms)
    assert np.mean(ours == (table[:, 3] == 1)) > 0.92
