"""A webcam, from frames to a session. The networks are faked, but where a test says otherwise."""

import csv
import io
import json
import os
import stat
import subprocess
import threading
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

pytest.importorskip("cv2", reason="the webcam extra is not installed")

from drawn_face import DrawnLandmarker, draw, write_video
from gazer import Gazer, setup_for

from yarbus import Sample
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.tracker import CALIBRATION, GAZE_MAP
from yarbus.app.tracking.calibrating import CalibrationRun
from yarbus.app.tracking.camera import ADVICE, MappedCamera
from yarbus.app.tracking.feeds import LiveFeed
from yarbus.app.tracking.lessons import EndTrial, Label, Learn, TryFit
from yarbus.app.tracking.mapper import GazeMapper
from yarbus.app.tracking.sources import SourceChoice
from yarbus.app.typing.labelling import Labeller
from yarbus.app.typing.resuming import connection
from yarbus.drivers.camera import capture, devices, landmarks, networks
from yarbus.drivers.camera.measuring import inspect
from yarbus.drivers.camera.source import CameraProblem, Measurement
from yarbus.models.gaze.regression import GazeMap, fit_gaze_map
from yarbus.stimuli.errors import YarbusError
from yarbus.stimuli.screen import Box
from yarbus.stimuli.view import PageId, Verb

DOTS = [(0.1, 0.1), (0.9, 0.1), (0.5, 0.5), (0.1, 0.9), (0.9, 0.9)]
MIXING = np.random.default_rng(0).normal(0, 0.7, (2, 12))
TRUE_MAP = GazeMap.of(np.linalg.pinv(MIXING).T, np.zeros(2))
REAL_LANDMARKER = landmarks.Landmarker


@pytest.fixture(autouse=True)
def drawn_landmarks(monkeypatch):
    monkeypatch.setattr(landmarks, "Landmarker", DrawnLandmarker)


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


def covered(frame):
    frame[140:180, 335:390] = frame[110, 320]
    return frame


def backlit(frame):
    frame //= 4
    frame[:, :200] = 255
    return frame


@pytest.mark.parametrize(
    ("frame", "problem", "is_valid"),
    [
        (draw(), None, True),
        (draw(is_shut=True), None, False),
        (covered(draw()), CameraProblem.EYE_HIDDEN, False),
        (draw() // 6, CameraProblem.DARK, True),
        (backlit(draw()), CameraProblem.BACKLIT, True),
        (np.full_like(draw(), 128), CameraProblem.NO_FACE, False),
        (np.zeros_like(draw()), CameraProblem.DARK, False),
    ],
    ids=["sound", "blink", "eye hidden", "dark", "backlit", "no face", "black"],
)
def test_what_is_wrong_with_a_frame(frame, problem, is_valid):
    found = inspect(0, frame, DrawnLandmarker().find(frame))
    assert (found.problem, found.measurement.sample.valid) == (problem, is_valid)
    assert (found.measurement.features is not None) == is_valid


def read_until(source, is_done):
    deadline_s = time.monotonic() + 30
    while not is_done(samples := source.read()):
        assert time.monotonic() < deadline_s, source.status
    return samples


def test_a_camera_that_is_unplugged_or_busy_says_so_and_recovers(monkeypatch, tmp_path):
    works = threading.Event()

    def frames(_number):
        while works.is_set():
            time.sleep(0.005)
            yield draw()

    monkeypatch.setattr(capture, "camera_frames", frames)
    monkeypatch.setattr(capture, "REOPEN_S", 0.01)
    monkeypatch.setattr(devices, "_DEVICES", tmp_path)
    monkeypatch.setattr(devices.sys, "platform", "linux")
    source = SourceChoice("webcam").open()
    try:
        read_until(source, lambda _: source.status.message == ADVICE[CameraProblem.UNPLUGGED])
        (tmp_path / "video0").touch()
        for _ in range(2):
            works.set()
            assert read_until(source, lambda got: got and got[0].valid)[0].channels == ()
            assert source.status[:2] == ("streaming", "")
            works.clear()
            read_until(source, lambda got: got and not got[0].valid)
            assert source.status[:2] == ("trouble", ADVICE[CameraProblem.BUSY])
        monkeypatch.setattr(os, "access", lambda *_: False)
        read_until(source, lambda _: source.status.message == ADVICE[CameraProblem.REFUSED])
    finally:
        source.close()


def test_time_passes_for_a_switch_while_the_networks_are_fetched(monkeypatch):
    gives_up = threading.Event()

    def fetch():
        gives_up.wait(30)
        raise YarbusError("No network.")

    monkeypatch.setattr(landmarks, "Landmarker", fetch)
    feed, deadline_s = LiveFeed(SourceChoice("webcam").open()), time.monotonic() + 20
    try:
        while len(feed.waiting()) < 2 or feed.status.message != "No network.":
            assert time.monotonic() < deadline_s
            if len(feed.waiting()) >= 2:
                gives_up.set()
            time.sleep(0.01)
    finally:
        gives_up.set()
        feed.close()


def test_doctor_waits_for_the_networks_to_be_fetched(monkeypatch, tmp_path, yarbus):
    write_video(video := tmp_path / "face.avi", DOTS, 3, rate_hz=100)
    monkeypatch.setenv(networks.FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setattr(landmarks, "Landmarker", lambda: time.sleep(1.3) or DrawnLandmarker())
    monkeypatch.setattr("yarbus.app.commands.doctor.PATIENCE_MS", 500)
    monkeypatch.setattr("yarbus.app.commands.doctor._desktop", str)
    assert yarbus("doctor", "--source", "webcam", "--camera", video, "--seconds", 1).exit_code == 0


def test_a_sentences_words_are_learned_one_a_frame(monkeypatch):
    camera, taught = SourceChoice("webcam").open().camera, []
    monkeypatch.setattr(camera, "measure", list)
    monkeypatch.setattr(GazeMapper, "teach", lambda _, lesson: taught.append(lesson.name))
    source = MappedCamera(camera)
    for name in "abc":
        source.teach(Learn(name, None))
    source.read()
    assert taught == ["a"]
    source.close()
    assert taught == ["a", "b", "c"]


def test_a_camera_with_no_name_is_the_first_and_not_the_current_folder():
    assert SourceChoice("webcam", {"camera": ""}).open().camera.device == "webcam"


def test_frames_that_are_not_taken_in_time_are_dropped():
    sent, done = threading.Event(), threading.Event()

    def frames():
        yield from range(50)
        sent.set()
        done.wait(30)

    newest = capture.Capture(frames)
    assert sent.wait(30) and newest.take(0)[1] == 49 and newest.take(0) is None
    done.set()
    newest.close()


def test_a_profile_keeps_only_private_weights(tmp_path):
    write_video(tmp_path / "face.avi", DOTS, 3, rate_hz=100)
    profile, choice = Profile("Ann"), SourceChoice("webcam", {"camera": str(tmp_path / "face.avi")})
    source = choice.open(store=profile)
    times = [read_until(source, bool)[0].t_ms for _ in DOTS]
    labels = (Label(t, t, (Box(*dot, 0, 0),)) for t, dot in zip(times, DOTS, strict=True))
    source.teach(TryFit(tuple(labels)))
    source.read()
    assert source.units == "raw" and profile.load(GAZE_MAP, "webcam-video") is None
    source.teach(EndTrial(keep=True))
    source.close()
    path = profile.folder / "gaze-map-webcam-video.json"
    assert json.loads(path.read_bytes()).keys() == {"format", "version", "weights", "intercepts"}
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert choice.open(store=profile).units == "fraction"


@pytest.fixture
def footage(tmp_path):
    """Five targets and then one more place, in a folder whose names have no leading zeros."""
    (folder := tmp_path / "frames").mkdir()
    for number, place in enumerate(np.repeat([*DOTS, (0.3, 0.7)], 2, axis=0)):
        PIL.Image.fromarray(draw(*place)).save(folder / f"f{number}.bmp")
    rows = (f"{number},{x},{y}\n" for number, (x, y) in enumerate(np.repeat(DOTS, 2, axis=0)))
    (targets := tmp_path / "targets.csv").write_text("frame,x,y\n" + "".join(rows))
    return folder, targets


def gaze_of(result):
    return np.array(list(csv.reader(io.StringIO(result.stdout)))[1:], float)


@pytest.mark.parametrize("is_video", [False, True], ids=["folder", "video"])
def test_samples_gives_a_row_in_pixels_for_each_frame(yarbus, footage, tmp_path, is_video):
    frames, targets = footage
    if is_video:
        write_video(frames := tmp_path / "face.avi", [*DOTS, (0.3, 0.7)], 2, rate_hz=10)
    else:
        (frames / "f10.bmp").write_text("damaged")
    rate = [] if is_video else ["--rate", 10]
    rows = gaze_of(yarbus("samples", frames, "--targets", targets, "--screen", "1000x500", *rate))
    assert rows[:, 0].tolist() == list(range(0, 1200, 100)) and rows[10, 3] == is_video
    assert rows[11, 3] and rows[11, 1:3] / (1000, 500) == pytest.approx((0.3, 0.7), abs=0.1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,x,y\n", "columns frame, x, y"),
        ("frame,x,y\n", "no frames"),
        ("frame,x,y\n0,960,540\n", "fraction of the screen"),
        ("frame,x,y\n0,0.5,\n", "fraction of the screen"),
        ("frame,x,y\n-1,0,0\n", "whole number"),
        ("frame,x,y\n0,0,0\n0,1,1\n", "another target"),
        ("frame,x,y\n0,0,1\n1,1,0\n2,1,1\n12,0,0\n", "has 12"),
        ("frame,x,y\n0,0,0\n2,1,1\n", "needs four"),
    ],
)
def test_bad_targets_are_refused(refused, footage, table, cause):
    frames, targets = footage
    targets.write_text(table)
    assert cause in refused("samples", frames, "--targets", targets, "--screen", "1000x500")


def test_bad_frames_are_refused(refused, footage, tmp_path):
    frames, targets = footage
    options = ("--targets", targets, "--screen", "1000x500")
    assert "--screen" in refused("samples", frames, *options[:2])
    assert "no pictures" in refused("samples", tmp_path, *options)
    assert "not a video" in refused("samples", targets, *options)
    assert "no video" in refused("samples", "--source", "webcam", "--camera", tmp_path / "none")


def test_networks_are_fetched_once_and_refused_with_the_wrong_hash(monkeypatch, tmp_path):
    content, calls = [b"other"], []

    def pip(command, **_):
        calls.append(command)
        with zipfile.ZipFile(Path(command[-1], "mediapipe.whl"), "w") as wheel:
            wheel.writestr("mediapipe/modules/face.tflite", content[0])
        return subprocess.CompletedProcess(command, 0, "", "")

    monkeypatch.setenv(networks.FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setattr(subprocess, "run", pip)
    right = networks.hashlib.sha256(b"weights").hexdigest()
    monkeypatch.setattr(networks, "_SHA256", {"face.tflite": right})
    with pytest.raises(YarbusError, match="expected files"):
        networks.load_networks()
    content[0] = b"weights"
    assert networks.load_networks() == networks.load_networks() == {"face.tflite": b"weights"}
    assert len(calls) == 2


@pytest.fixture
def real_face(data, monkeypatch):
    pytest.importorskip("ai_edge_litert", reason="the webcam extra is not installed")
    if not (networks.are_fetched() and (data / "webcam" / "face").is_dir()):
        pytest.skip("the face models have not been fetched, or the face's frames are absent")
    monkeypatch.setattr(landmarks, "Landmarker", REAL_LANDMARKER)
    return data / "webcam" / "face"


def test_the_real_face_with_the_real_networks(yarbus, real_face, tmp_path):
    with (real_face / "targets.csv").open() as file:
        truth = np.array([(row["x"], row["y"]) for row in csv.DictReader(file)], float)
    rows = (f"{number},{x},{y}\n" for number, (x, y) in enumerate(truth[:25]))
    (targets := tmp_path / "targets.csv").write_text("frame,x,y\n" + "".join(rows))
    gaze = gaze_of(yarbus("samples", real_face, "--targets", targets, "--screen", "197x263"))
    assert np.hypot(*(gaze[:, 1:3] - truth * (197, 263))[25:].T).mean() < 11  # mm


def test_the_real_networks_see_a_second_face_and_a_far_one(real_face):
    with PIL.Image.open(real_face / "010.jpg") as picture:
        near, small = np.asarray(picture), np.asarray(picture.reduce(4))
    far = np.pad(small, ((280, 280), (580, 580), (0, 0)), constant_values=120)
    problems = [
        inspect(0, f, REAL_LANDMARKER().find(f)).problem for f in (np.hstack([near] * 2), far)
    ]
    assert problems == [CameraProblem.SECOND_FACE, CameraProblem.FAR]
