"""A webcam, from frames to samples. The networks are faked, but where a test says otherwise."""

import csv
import io
import json
import os
import stat
import subprocess
import threading
import time
import zipfile
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

pytest.importorskip("cv2", reason="the webcam extra is not installed")

from drawn_face import DrawnLandmarker, draw, write_video

from yarbus.app.formats.profile import Profile
from yarbus.app.formats.tracker import GAZE_MAP
from yarbus.app.tracking.camera import ADVICE, MappedCamera
from yarbus.app.tracking.feeds import LiveFeed
from yarbus.app.tracking.lessons import EndTrial, Label, Learn, TryFit
from yarbus.app.tracking.mapper import GazeMapper
from yarbus.app.tracking.sources import SourceChoice
from yarbus.drivers.camera import capture, devices, landmarks, networks
from yarbus.drivers.camera.measuring import inspect
from yarbus.drivers.camera.source import CameraProblem
from yarbus.stimuli.errors import YarbusError
from yarbus.stimuli.screen import Box

DOTS = [(0.1, 0.1), (0.9, 0.1), (0.5, 0.5), (0.1, 0.9), (0.9, 0.9)]
REAL_LANDMARKER = landmarks.Landmarker


@pytest.fixture(autouse=True)
def drawn_landmarks(monkeypatch):
    monkeypatch.setattr(landmarks, "Landmarker", DrawnLandmarker)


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
