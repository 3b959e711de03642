"""What release 4c6400a stored, and what it made of it, stays as it was."""

import gzip
import hashlib
import json
import shutil
from pathlib import Path

import pytest
from gazer import Gazer
from golden import approximately

from yarbus import infer_tasks, load_model, load_scene_model, load_trials
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.setup import Placement
from yarbus.app.formats.tracker import SCREEN
from yarbus.app.tracking.sources import SOURCE
from yarbus.app.typing.resuming import connection, load_setup

GOLDEN = Path(__file__).parents[1] / "stored" / "2" / "golden"
EXPECTED = json.loads((GOLDEN / "expected.json").read_text("utf-8"))
TYPED = ["words", "sentences"]


def read(path):
    return json.loads(path.read_bytes())


def parsed(lines):
    return [json.loads(line) for line in lines]


def written(lines):
    return [line.strip() for line in lines[:-1] if "=>" in line] + lines[-1:]


@pytest.fixture
def path(name, tmp_path):
    path = tmp_path / f"{name}.jsonl"
    path.write_bytes(gzip.decompress((GOLDEN / f"{name}.jsonl.gz").read_bytes()))
    return path


@pytest.fixture
def output(yarbus):
    """The lines that a command prints. It must succeed."""

    def run(*words):
        result = yarbus(*words)
        assert result.exit_code == 0, result.output
        return result.stdout.splitlines()

    return run


@pytest.mark.parametrize("name", [*TYPED, "counting"])
def test_a_recording_replays_to_its_words_and_text(name, path, yarbus):
    result = yarbus("replay", path, "--headless")
    assert (result.stdout.splitlines(), result.stderr) == (EXPECTED[name]["replay"], "")


@pytest.mark.parametrize("name", TYPED)
def test_the_recorded_gaze_and_events_write_the_same_words_again(name, path, output):
    now, then = written(output("replay", path, "--headless", "--again")), EXPECTED[name]["again"]
    if name == "sentences":  # their search has been retuned, which moves the probabilities
        now, then = ([line.partition(" (")[0] for line in lines] for lines in (now, then))
    assert now == then


@pytest.mark.parametrize("name", TYPED)
def test_another_model_reads_the_first_words_as_it_did(name, path, output):
    lines = output("replay", path, "--headless", "--model", "tshmm")
    # Not their probabilities: that release decoded again from other fixations than it did live.
    now, then = written(lines)[:3], EXPECTED[name]["other_model"]
    assert [line.split()[1] for line in now] == [line.split()[1] for line in then]


@pytest.mark.parametrize("name", TYPED)
def test_labels_are_what_was_kept(name, path):
    assert [trial.word for trial in load_trials(path)] == EXPECTED[name]["labels"]


@pytest.mark.parametrize("name", [*TYPED, "counting"])
def test_a_recording_exports_the_same_files(name, path, output, tmp_path):
    expected = EXPECTED[name]["exports"]
    for kind in sorted({file.split("/")[0] for file in expected}):
        output("export", path, "--format", kind, "--out", tmp_path / kind)
    for file, content in expected.items():
        data = (tmp_path / file).read_bytes()
        data = gzip.decompress(data) if file.endswith(".gz") else data
        assert (data.decode() if len(data) < 8000 else hashlib.sha256(data).hexdigest()) == content


@pytest.mark.parametrize("name", TYPED)
@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("decoded", []),
        ("decoded_in_context", ["--prior", "context"]),
        ("decoded_as_sentences", ["--sentences"]),
    ],
)
def test_a_recording_decodes_to_the_same_posteriors(name, path, output, key, options):
    assert parsed(output("decode", path, *options)) == approximately(parsed(EXPECTED[name][key]))


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("untrained", ["--model", "areas-hmm"]),
        ("trained", ["--model", GOLDEN / "scene.json"]),
        ("first_four", ["--model", GOLDEN / "scene.json", "--first", 4, "--no-adapt"]),
    ],
)
def test_a_study_gives_the_same_posteriors(output, key, options):
    inferred = parsed(output("infer", GOLDEN / "study", *options))
    assert inferred == approximately(parsed(EXPECTED["study"][key]))


def test_the_scene_model_loads_in_python():
    rows = infer_tasks(GOLDEN / "study", load_scene_model(GOLDEN / "scene.json"))
    best = [line["tasks"][0] for line in parsed(EXPECTED["study"]["trained"])]
    assert [[row["guess"], row["probability"]] for row in rows] == approximately(best)


def test_training_on_the_study_gives_the_same_model(output, tmp_path):
    output("train", GOLDEN / "study", "--model", "scene", "--out", tmp_path / "scene.json")
    now, then = read(tmp_path / "scene.json"), read(GOLDEN / "scene.json")
    del then["trained_on"]  # it names the release
    assert {field: now[field] for field in then} == approximately(then, rel=1e-4)


@pytest.fixture
def profile(home):
    shutil.copytree(GOLDEN / "profile", home / "profiles" / "Zoë")
    return Profile("Zoë")


def resume(profile, record_to=None):
    connected = connection(profile, "lsl", "px", Placement(), load_model())
    return Gazer(load_setup(profile, connected, load_model()), profile, record_to)


def stored_fields(name):
    fields = read(GOLDEN / "profile" / f"{name}.json")
    return {field: value for field, value in fields.items() if field not in ("format", "version")}


def test_a_session_starts_from_every_value_of_the_profile(profile, tmp_path):
    resume(profile, tmp_path / "next.jsonl").runner.close()
    setup = json.loads((tmp_path / "next.jsonl").read_text("utf-8").splitlines()[1])["setup"]
    for part, name in {
        "settings": "settings",
        "draft": "draft",
        "words": "dictionary",
        "calibration": "calibration-lsl",
        "adaptation": "self-calibration-lsl",
    }.items():
        assert stored_fields(name).items() <= setup[part].items(), name
    for stored in (SCREEN, SOURCE):
        loaded = json.loads(stored.encode(profile.load(stored)))
        assert stored_fields(stored.kind).items() <= loaded.items()
    assert profile.problems == []


def test_the_profile_carries_on_and_keeps_what_it_held(profile):
    gazer = resume(profile)
    assert gazer.text == "Dear heat and bring more water"
    gazer.spell("ok")
    gazer.go("More", "Documents", "Conversation")
    assert gazer.text == stored_fields("documents")["texts"][""]
    gazer.go("Yes")
    gazer.runner.close()
    documents, said, progress, dictionary = (
        read(profile.folder / f"{name}.json")
        for name in ("documents", "said", "progress", "dictionary")
    )
    assert documents["texts"]["Letter"] == "Dear heat and bring more water ok"
    assert said["lines"] == ["Yes", *(s for s in stored_fields("said")["lines"] if s != "Yes")]
    (first_day,) = stored_fields("progress")["days"].values()
    assert sum(day["words"] for day in progress["days"].values()) == first_day["words"] + 1
    before = stored_fields("dictionary")
    assert dictionary["counts"] == before["counts"] | {"ok": before["counts"]["ok"] + 1}
    assert (dictionary["added"], dictionary["removed"]) == (["Oksanka"], ["moore"])
    assert set(before["sentences"]) <= set(dictionary["sentences"])
