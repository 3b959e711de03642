"""The command line, without a window."""

import csv
import gzip
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from fake_iscan import binary

from yarbus.app.analysis.tables import cell
from yarbus.app.commands import COMMANDS


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def lines(result):
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


@pytest.mark.parametrize("layout", ["qwerty", "random"])
@pytest.mark.parametrize(
    "text", ["bring more water", "Call Oksanka at 7, please.", "it's Zoë's NHS (quiz) day!"]
)
def test_the_demo_types_its_text_and_replays_to_the_same_posteriors(
    yarbus, tmp_path, home, layout, text
):
    path = tmp_path / "demo.jsonl"
    live = lines(yarbus("demo", "--headless", "--text", text, "--layout", layout, "--record", path))
    replayed = yarbus("replay", path, "--headless")
    assert live[-1] == text
    assert (lines(replayed), replayed.stderr) == (live, "")
    assert not home.exists()


def test_without_a_display_the_demo_says_so_and_loads_no_qt():
    env = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-X", "importtime", "-m", "yarbus"]
    demo = subprocess.run(
        [*command, "demo", "--text", "hi"], env=env, capture_output=True, text=True
    )
    assert demo.stdout.splitlines()[-1] == "hi"
    assert "no display" in demo.stderr and "PySide6" not in demo.stderr
    assert (
        "demo --headless" in subprocess.run(command, env=env, capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(yarbus, name):
    assert f"{name} [OPTIONS]" in lines(yarbus(name, "--help"))[0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["samples", "absent.csv"], "No such file"),
        (["samples", "--source", "iscan", "--port", "absent"], "no serial port"),
        (["samples", "--source", "iscan", "--port", "p", "--channels", "x"], "x and y"),
        (["decode", "."], "no trials.csv"),
        (["decode", ".", "--model", "best"], "neither a model file"),
        (["fixations", "a.csv", "--px-per-deg", "nan"], "--px-per-deg"),
        (["demo", "--headless", "--text", "你好"], "no key"),
        (["experiment", "typing", "--headless", "--words", "zoo"], "a to y"),
    ],
)
def test_bad_input_gets_one_line_with_the_cause(refused, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refused(*words)


def test_nothing_is_overwritten(refused, recording):
    before = recording.read_bytes()
    assert "exists" in refused("demo", "--headless", "--record", recording)
    assert "exists" in refused("export", recording, "--out", recording)
    assert "exists" in refused("train", recording, "--out", recording)
    assert recording.read_bytes() == before


def test_samples_and_doctor_read_a_live_iscan(yarbus, iscan, monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.delenv("DISPLAY", raising=False)
    stop = threading.Event()
    sender = threading.Thread(
        target=iscan.play, args=[(binary(-21.3, 19.1, 150) for _ in iter(stop.is_set, True)), 120]
    )
    sender.start()
    try:
        report = yarbus("doctor", "--port", iscan.port, "--seconds", 1.5).stdout
        port = ["--source", "iscan", "--port", iscan.port, "--channels", "y,x,pupil"]
        first = rows(yarbus("samples", *port, "--count", 5).stdout)
        remembered = rows(yarbus("samples", "--count", 3).stdout)
    finally:
        stop.set()
        sender.join()
    assert [(row["x"], row["y"], row["valid"]) for row in first + remembered] == [
        ("19.1", "-21.3", "1")
    ] * 8
    for fact in ("format: binary", "channels: 3", "150 to 150", "numpy"):
        assert fact in report


def test_exports_read_back_to_the_same_gaze_and_words(yarbus, recording, tmp_path):
    for kind, out in (("csv", "csv"), ("bids", "bids"), ("trials", "trials"), ("picture", "a.svg")):
        lines(yarbus("export", recording, "--format", kind, "--out", tmp_path / out))
    original = yarbus("fixations", recording).stdout
    assert (tmp_path / "csv" / "fixations.csv").read_text() == original
    (physio,) = tmp_path.glob("bids/sub-01/beh/*_recording-eye1_physio.tsv.gz")
    for copy in (tmp_path / "csv" / "samples.csv", physio):
        assert yarbus("fixations", copy, "--px-per-deg", 37.866).stdout == original
    words = rows((tmp_path / "csv" / "words.csv").read_text())
    assert [row["written"] for row in words if row["rank"] == "1"] == ["bring", "more", "water"]
    for source in (tmp_path / "trials", recording):
        best = [json.loads(line)["words"][0][0] for line in lines(yarbus("decode", source))]
        assert best == ["bring", "more", "water"]
    assert "<svg" in (tmp_path / "a.svg").read_text()
    assert (
        lines(yarbus("replay", physio, "--headless", "--layout", "qwerty"))[-1]
        == "bring more water"
    )


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@a", " =a", "\t=a"])
def test_text_never_becomes_a_formula(text):
    assert (cell(text), cell(-1.5), cell(0.0), cell(100.0)) == ("'" + text, "-1.5", "0", "100")


def test_decode_warns_once_of_untypeable_words(yarbus, recording, tmp_path):
    (tmp_path / "words.txt").write_text("Bring\nmore\nwater\n日本\n", encoding="utf-8")
    result = yarbus("decode", recording, "--lexicon", tmp_path / "words.txt", "--prior", "uniform")
    assert [json.loads(line)["words"][0][0] for line in lines(result)] == ["bring", "more", "water"]
    assert result.stderr.count("left out") == 1


def test_decode_beats_the_authors_on_real_gaze(yarbus, data):
    folder = data / "eyeswipe2"
    result = yarbus(
        "decode", folder, "--lexicon", folder / "baseline_lexicon.txt", "--px-per-deg", 40
    )
    pairs = zip(
        map(json.loads, lines(result)), rows((folder / "trials.csv").read_text()), strict=True
    )
    right = [line["words"][0][0] == row["word"] for line, row in pairs if row["label_ok"] == "1"]
    assert len(right) == 177
    assert sum(right) / 177 >= 0.94


def test_the_launcher_opens_the_typing_window(yarbus, tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("it would write to the real desktop")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    lines(yarbus("type", "--add-launcher"))
    assert (
        f'Exec="{sys.executable}" -m yarbus type'
        in (tmp_path / "applications/yarbus.desktop").read_text()
    )


@pytest.mark.parametrize("name", ["bomb.csv.gz", "line.jsonl", "model.json", "deep.jsonl"])
def test_limits_are_refused_in_little_memory(tmp_path, name):
    resource, path = pytest.importorskip("resource"), tmp_path / name
    header = (Path(__file__).parents[1] / "stored/1/recording.jsonl").read_bytes().split(b"\n")[0]
    with path.open("wb") as file:
        if name == "bomb.csv.gz":
            file.write(gzip.compress(bytes(2**20)) * 4000)
        elif name == "deep.jsonl":
            file.write(header[:-1] + b',"more":' + b"[" * 30_000 + b"]" * 30_000 + b"}\n")
        else:
            file.write(header + b"\n")
            file.truncate(2**33)
    words = ["demo", "--headless", "--model"] if name == "model.json" else ["samples"]
    result = subprocess.run(
        [sys.executable, "-m", "yarbus", *words, path],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2),
    )
    assert result.returncode == 1 and result.stderr.startswith("Error: "), result.stderr
    assert len(result.stderr.splitlines()) == 1
