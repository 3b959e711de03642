import csv
import importlib.util
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from yarbus import Fixation, YarbusError
from yarbus.app.analysis.player.playback import GazeFileOptions, Playback
from yarbus.app.analysis.tasks.api import infer_tasks
from yarbus.app.analysis.tasks.evaluation import StudyEvaluation
from yarbus.app.analysis.words.recorded import DecodingChoices
from yarbus.app.commands import main
from yarbus.app.formats.folders import new_folder
from yarbus.app.studies.folders import load_study
from yarbus.models.hmm.emissions import Observations
from yarbus.models.tasks.areas import AreaEmissions
from yarbus.models.tasks.pictures import SceneInference
from yarbus.models.tasks.scene_model import PLAIN_STATES
from yarbus.models.tasks.training import folds_of
from yarbus.stimuli.study import Area, Study, Viewing

DESIGN = Path(__file__).parents[2] / "examples" / "reader" / "design.toml"
AREAS = [Area("bar", 300, 100, 500, 30, "wide"), Area("dot", 480, 170, 20, 20, "small")]


def run(*args, code=0):
    result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def rows(path, delimiter=","):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter=delimiter))


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    for person in ("=1+1", "Zoë 王", "c"):
        options = (
            "--participant",
            person,
            "--out",
            folder / "raw",
            "--json-lines",
            folder / "live",
        )
        run("experiment", DESIGN, "--headless", *options)
    run("export", folder / "raw", "--format", "study", "--out", folder / "study")
    return folder


def test_a_design_is_run_and_becomes_a_study_whose_tasks_are_found(recorded):
    study = load_study(recorded / "study")
    assert {trial.participant for trial in study.trials} == {"=1+1", "Zoë 王", "c"}
    assert set(study.pictures) == set(study.areas) == {"monday", "saturday"}
    truth = {(trial.participant, trial.trial): trial.task for trial in study.trials}
    live = [json.loads(line) for line in (recorded / "live").read_text().splitlines()]
    later = map(json.loads, run("infer", recorded / "study").stdout.splitlines())
    for lines in ([its for its in live if its["final"]], later):
        right = [its["tasks"][0][0] == truth[its["participant"], its["trial"]] for its in lines]
        assert len(right) == 18 and sum(right) >= 16


def test_scene_learns_without_areas_and_keeps_the_model_it_replaces(recorded, tmp_path):
    bare = shutil.copytree(recorded / "study", tmp_path / "bare")
    (bare / "areas.csv").unlink()
    assert "areas.csv" in run("infer", bare, code=1).stderr
    run("train", bare, "--model", "scene", "--out", tmp_path / "m.json")
    first = (tmp_path / "m.json").read_bytes()
    guesses = [row["guess"] for row in infer_tasks(bare, tmp_path / "m.json")]
    assert guesses == [trial.task for trial in load_study(bare).trials]
    assert "m.old1.json" in run("train", recorded / "study", "--out", tmp_path / "m.json").stderr
    assert (tmp_path / "m.old1.json").read_bytes() == first


def test_the_report_stands_alone_and_the_picture_gives_nothing_away(recorded, tmp_path):
    run("evaluate", recorded / "study", "--out", tmp_path / "r", "--folds", 3, "--first", 10)
    found = {r["method"]: float(r["percent"]) for r in rows(tmp_path / "r" / "accuracy.csv")}
    assert found["picture alone"] == found["chance"] == pytest.approx(100 / 3)
    assert found["scene"] > 60
    page = (tmp_path / "r" / "report.html").read_text("utf-8")
    assert page.count('src="') == page.count('src="data:image/png') == 3


def test_the_player_and_bids_have_the_trials(recorded, tmp_path):
    (path,) = (recorded / "raw").glob("Zo*.jsonl")
    for source, count in ((path, 6), (recorded / "study", 18)):
        playback = Playback(source, GazeFileOptions())
        shown = [at for at, its in enumerate(playback.stretches) if its.scene]
        assert len(shown) == count
        leading = next(iter(playback.analyse(shown[0], DecodingChoices()).history))
        assert leading == playback.stretches[shown[0]].word
    assert "sub-Zoe" in run("export", path, "--format", "bids", "--out", tmp_path / "b").stderr
    (events,) = (tmp_path / "b").rglob("*_events.tsv")
    kinds = [(row["trial_type"], row["value"]) for row in rows(events, "\t")]
    assert kinds.count(("onset", "stimulus")) == 6 and kinds.count(("key", "go")) >= 12


def test_an_area_counts_out_to_its_ends():
    inference = SceneInference(AREAS)
    for x in (440, 480, 520):  # far nearer to the dot's centre than to the bar's
        inference.update(Fixation(0, 250, x, 100))
    assert inference.posterior()["wide"] > 0.5


def test_every_state_is_a_density():
    grid = np.mgrid[-40:60:0.25, -40:50:0.25].reshape(2, -1).T
    ones = np.ones(len(grid))
    looks = Observations(grid, np.zeros_like(grid), ones, ones, ones)
    table = AreaEmissions(AREAS, ["wide", "small"], PLAIN_STATES, 40).density(looks)
    assert table.sum(0) / 16 == pytest.approx(np.ones((2, 6)), abs=0.01)


def test_live_and_whole_trials_agree():
    rng, inference = np.random.default_rng(0), SceneInference(AREAS)
    looks = [Fixation(0, ms, x, y) for ms, x, y in rng.uniform(50, 500, (12, 3))]
    for look, chances in zip(looks, inference.course(looks, range(1, 13)), strict=True):
        assert list(inference.posterior(look).values()) == pytest.approx(chances)
        inference.update(look)


def test_frames_are_read_and_later_fixations_are_not():
    def infer(last_x):
        study = load_study(
            {"Participant": [1, 1], "trial": [1, 2], "stimulus": ["A.png", "a"]},
            fixations={
                "participant": [1.0] * 4,
                "trial": [1, 1, 2, 2],
                "x": [480, last_x, None, 100],
                "y": np.array([170, 130, 0, 100]),
                "duration_ms": [200] * 4,
            },
            areas={"stimulus": ["a"] * 2}
            | dict(zip(Area._fields, zip(*AREAS, strict=True), strict=True)),
        )
        return infer_tasks(study, first=1)

    assert [row["guess"] for row in infer(0)] == ["small", "wide"]
    assert infer(0) == infer(300)
    with pytest.raises(YarbusError, match="duration_ms"):
        load_study({"participant": [], "trial": [], "stimulus": []}, fixations={"x": [1]})


def test_statistics_treat_people_as_the_units():
    trials = [Viewing(p, str(n), "s", [], "ab"[n % 2]) for p in "wxyz" for n in range(100)]
    for train, test in folds_of(trials, lambda trial: trial.participant, 2):
        assert not {t.participant for t in train} & {t.participant for t in test}
    says_a = np.array([(t.task == "a") == (t.participant < "y") for t in trials])
    chances = {"scene": np.where(says_a[:, None, None], [[0.9, 0.1]], [[0.1, 0.9]])}
    result = StudyEvaluation(Study(trials), ["a", "b"], [1], chances, "people", 2, 0, [])
    assert result.estimate(result.right("scene")) == (50, 0, 100)
    assert result.calibration_error("scene") == pytest.approx(0.4)
    assert 0.4 < result.permutation_p() < 0.65


@pytest.mark.parametrize(
    "report",
    [
        "RECORDING_SESSION_LABEL\tTRIAL_INDEX\tCURRENT_FIX_X\tCURRENT_FIX_Y\tCURRENT_FIX_DURATION\t"
        "image\np\t1\t100,0\t50,0\t200\tcat\np\t1\t.\t.\t90\tcat\np\t1\t300,0\t250,0\t400\tcat\n",
        "Participant name\tPresented Stimulus name\tEye movement type\tEye movement type index\t"
        "Gaze event duration [ms]\tFixation point X [MCS norm]\tFixation point X [DACS px]\t"
        "Fixation point Y [DACS px]\tPresented Media position X [DACS px]\t"
        "Presented Media position Y [DACS px]\n"
        + "p\tcat\tFixation\t1\t200\t0.1\t110\t70\t10\t20\n" * 2
        + "p\tcat\tSaccade\t1\t20\t\t\t\t10\t20\np\tcat\tFixation\t2\t400\t0.3\t310\t270\t10\t20\n",
        "MEDIA_NAME,FPOGX,FPOGY,FPOGS,FPOGD,FPOGID,FPOGV\ncat,0.09,0.1,0,0.1,1,1\n"
        "cat,0.1,0.1,0,0.2,1,1\ncat,0.2,0.2,0,0.2,1,0\ncat,0.3,0.5,0.3,0.4,2,1\n",
    ],
    ids=["data viewer", "tobii", "gazepoint"],
)
def test_a_fixation_report_becomes_a_study(report, tmp_path):
    (path := tmp_path / "p_fixations.csv").write_text(report)
    run("study", path, "--out", tmp_path / "s", "--screen", "1000x500")
    (trial,) = load_study(tmp_path / "s").trials
    assert (trial.participant, trial.stimulus) == ("p", "cat")
    assert [(f.duration_ms, f.x, f.y) for f in trial.fixations] == [(200, 100, 50), (400, 300, 250)]


def test_an_interrupted_folder_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "out") as folder:
        (folder / "half.csv").touch()
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_the_posterior_goes_out_over_lsl():
    up = 'ip link set lo up && exec "$@"'
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", up, "-"]
    if not (importlib.util.find_spec("pylsl") and shutil.which("unshare")):
        pytest.skip("needs pylsl and unshare")
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("this system allows no private network namespace")
    script = Path(__file__).parents[1] / "support" / "lsl_posterior.py"
    result = subprocess.run([*isolated, sys.executable, script], capture_output=True, text=True)
    assert result.stdout == '{"tasks": []}\n', result.stderr
