"""A webcam's map from eye features to gaze: calibrating it, and learning while someone types."""

from dataclasses import replace

import numpy as np
import pytest
from gazer import Gazer, setup_for

from yarbus import Sample
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.tracker import CALIBRATION
from yarbus.app.tracking.calibrating import CalibrationRun
from yarbus.app.tracking.lessons import Label, Learn
from yarbus.app.tracking.mapper import GazeMapper
from yarbus.app.typing.labelling import Labeller
from yarbus.app.typing.resuming import connection
from yarbus.drivers.camera.source import Measurement
from yarbus.models.gaze.regression import GazeMap, fit_gaze_map
from yarbus.stimuli.screen import Box
from yarbus.stimuli.view import PageId, Verb

MIXING = np.random.default_rng(0).normal(0, 0.7, (2, 12))
TRUE_MAP = GazeMap.of(np.linalg.pinv(MIXING).T, np.zeros(2))


def features_at(x, y):
    return np.tile(np.array([x, y]) @ MIXING, (2, 1))


def error_of(gaze_map, slip=(0, 0), place=(0.5, 0.7)):
    return np.hypot(*(gaze_map.apply(features_at(*np.add(place, slip))) - place))


class CameraGazer(Gazer):
    """Its gaze reaches the session as a camera's does, and the session's lessons go back."""

    def __init__(self, gaze_map=TRUE_MAP, **more):
        self.mapper, self.labeller, setup = GazeMapper(gaze_map), Labeller(), setup_for()
        self.screen = screen = setup.view.screen
        scaling = gaze_map and setup.calibration.for_units("fraction", "webcam", screen)
        super().__init__(replace(setup, source="webcam", calibration=scaling), rate_hz=30, **more)
        self.handle = self._through_camera

    def _through_camera(self, item):
        if isinstance(item, Sample):
            features = features_at(item.x / self.screen.width_px, item.y / self.screen.height_px)
            item = self.mapper.map(Measurement(item._replace(x=features[0, 0]), features))
        self.runner.handle(item)

    def _note(self, item):
        super()._note(item)
        for lesson in self.labeller.lessons(item, self.screen):
            self.mapper.teach(lesson)

    def keep(self):
        for _ in range(2):
            self.choose(Verb.CONFIRM)


def test_a_first_calibration_by_gaze_alone_replays_from_mapped_gaze(tmp_path, yarbus):
    gazer = CameraGazer(None, record_to=tmp_path / "webcam.jsonl")
    gazer.look(900, 500, 3500)
    assert gazer.page == PageId.CALIBRATING
    gazer.follow_dots()
    assert gazer.mapper.kept is None
    gazer.keep()
    assert error_of(gazer.mapper.kept) < 0.01 and gazer.state.gaze.calibration.accuracy_deg < 0.5
    gazer.write("water")
    gazer.runner.close()
    assert not any(sample.channels for sample in Recording(tmp_path / "webcam.jsonl").raw_samples())
    replayed = yarbus("replay", tmp_path / "webcam.jsonl", "--headless")
    assert replayed.stdout.splitlines()[-1].strip() == gazer.text.strip() == "Water"


@pytest.mark.parametrize("verb", [Verb.RECENTRE, Verb.RECALIBRATE])
def test_a_new_map_holds_only_once_it_is_confirmed(verb):
    gazer = CameraGazer()
    gazer.offset, slip = (192, -108), (0.1, -0.1)
    gazer.press(verb)
    gazer.follow_dots()
    gazer.look(-500, 0, 18_000)
    assert gazer.page != PageId.CONFIRMING and gazer.mapper.kept is TRUE_MAP
    gazer.look(960, 540, 100)
    assert gazer.state.gaze.sample[1:3] == pytest.approx((1152, 432), abs=10)
    gazer.press(verb)
    gazer.follow_dots()
    gazer.keep()
    gazer.look(960, 540, 100)
    assert error_of(gazer.mapper.kept, slip) < 0.01
    assert gazer.state.gaze.sample[1:3] == pytest.approx((960, 540), abs=12)


def test_typing_follows_a_head_that_has_shifted():
    gazer = CameraGazer()
    gazer.offset, slip = (38, -32), (0.02, -0.03)
    for word in ("bring", "more", "water", "please"):
        gazer.write(word)
    assert gazer.text.split() == ["Bring", "more", "water", "please"]
    assert error_of(gazer.mapper.kept, slip) < error_of(TRUE_MAP, slip) / 2


def test_a_word_that_is_undone_leaves_no_trace_in_the_map():
    gazer = CameraGazer()
    gazer.offset = (30, 20)
    gazer.write("water")
    assert gazer.mapper.kept != TRUE_MAP
    gazer.press(Verb.UNDO)
    assert gazer.mapper.kept == TRUE_MAP


@pytest.mark.parametrize(
    ("believed", "most_error"),
    [([(0.6, 0.6), (0.2, 0.8), (0.9, 0.6)], 1e-9), ([(0.3, 0.6), (0.6, 0.8), (0.9, 0.7)], 0.035)],
    ids=["another shape", "every letter a key to the right"],
)
def test_a_wrong_word_does_not_ruin_the_map(believed, most_error):
    mapper, looked, t_ms = GazeMapper(TRUE_MAP), [(0.2, 0.6), (0.5, 0.8), (0.8, 0.7)], 0
    for number, letters in enumerate([*[looked] * 6, believed]):
        for place in np.repeat(looked, 6, axis=0):
            mapper.map(Measurement(Sample(t_ms := t_ms + 1, 0, 0), features_at(*place)))
        keys = tuple(Box(*place, 0.1, 0.1) for place in letters)
        mapper.teach(Learn(str(number), Label(t_ms - 17, t_ms, keys)))
    assert error_of(mapper.kept) < most_error


def test_a_fit_leaves_out_a_stray_frame_and_a_target_that_was_not_looked_at():
    grid, rng = [(x, y) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.5, 0.9)], np.random.default_rng(0)
    frames = [features_at(*place) + rng.normal(0, 0.002, (9, 2, 12)) for place in grid]
    frames[0][0], frames[3] = features_at(3, 3), frames[8]
    assert error_of(fit_gaze_map(frames, grid)) < 0.01
    assert fit_gaze_map(frames[:5], [(x / 5, x / 5) for x in range(5)]) is None


@pytest.mark.parametrize(("slip", "may_replace"), [(0.07, True), (0.15, False)])
def test_a_poor_calibration_may_replace_the_old_one_up_to_a_key(slip, may_replace):
    mapper, screen, t_ms = GazeMapper(), setup_for().view.screen, 0
    run = CalibrationRun(screen, "webcam", screen.box, 5, screen.width_px / 10, teach=mapper.teach)
    while target := run.target:
        x = target[0] / screen.width_px + slip * (t_ms > 9500)  # the head moves after the fit
        features = features_at(x + t_ms % 100 / 1e5, target[1] / screen.height_px)
        run.feed(mapper.map(Measurement(Sample(t_ms := t_ms + 33, t_ms, 0), features)))
    assert (run.result.verdict, run.may_replace) == ("poor", may_replace)


def test_a_calibration_whose_weights_are_gone_is_not_used():
    profile, setup = Profile("Ann"), setup_for()
    profile.save(CALIBRATION, setup.calibration, "webcam")
    assert connection(profile, "webcam", "raw", setup.view, setup.model).calibration is None
