"""Input that could be misread in silence, and designs that could flatter a model."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from yarbus import Fixation, YarbusError
from yarbus.app.analysis.gaze import GazeFileOptions
from yarbus.app.analysis.player.playback import Playback
from yarbus.app.analysis.tasks.cross_validation import cross_validate
from yarbus.app.analysis.tasks.examples import InferredTrial
from yarbus.app.analysis.tasks.plots import accuracy_plot
from yarbus.app.analysis.tasks.scan_paths import attention_plot
from yarbus.app.analysis.words.recorded import DecodingChoices
from yarbus.app.studies.folders import load_study
from yarbus.app.studies.plans import read_plan
from yarbus.app.studies.reports import import_trials
from yarbus.drivers.files import text
from yarbus.drivers.files.gaze import read_gaze_file
from yarbus.stimuli.study import Area, Study, Viewing

READER = Path(__file__).parents[2] / "examples" / "reader"


def two_areas(task_of):
    """Each person's tracker is off by a degree, up or down: as far as between the areas."""
    rng, places = np.random.default_rng(0), {"a": 100, "b": 140}
    trials = []
    for person, number in np.ndindex(4, 8):
        task = task_of(person, number)
        ys = rng.normal(places[task] + (-1) ** person * 40, 5, 20)
        looks = [Fixation(0, 200, 100, y) for y in ys]
        trials.append(Viewing(str(person), str(number), str(number // 4), looks, task))
    areas = [Area(task, 100, y, 10, 10, task) for task, y in places.items()]
    return Study(trials, {"0": areas, "1": areas})


def test_the_baselines_get_the_correction_of_offsets():
    study = two_areas(lambda _, number: "ab"[number % 2])
    study = replace(study, trials=[t for t in study.trials if t.participant < "2"])
    result = cross_validate(study, models=["areas"])
    assert result.right("plain density map").mean() <= 0.5
    assert result.right("density map").mean() > 0.8


def test_pictures_are_not_held_out_when_the_person_gives_the_task():
    with pytest.raises(YarbusError, match="Each person had one task"):
        cross_validate(two_areas(lambda person, _: "ab"[person % 2]), "pictures")


def test_a_name_may_start_with_a_hash(tmp_path):
    remarks = "# pilot\n#later,,\n# again, after lunch, in the dark\n"
    (tmp_path / "trials.csv").write_text(f"stimulus,participant,trial\n#1.png,#1,1\n{remarks}")
    (tmp_path / "fixations.csv").write_text("participant,trial,x,y,duration_ms\n#1,1,5,5,200\n")
    (trial,) = load_study(tmp_path).trials
    assert (trial.participant, trial.stimulus, len(trial.fixations)) == ("#1", "#1.png", 1)


def test_gaze_of_a_trial_that_is_not_listed_is_told_of(caplog):
    looks = {"participant": ["a", "a."]} | dict.fromkeys(("trial", "x", "y", "duration_ms"), (9, 9))
    load_study({"participant": ["a"], "trial": [9], "stimulus": ["s"]}, fixations=looks)
    assert "such as 'a. 9'" in caplog.text


def sampled(ms_per=1.0, px_per=1.0):
    xs = np.repeat([300, 0, 700], 30) / px_per
    ids = {"participant": [1] * 90, "trial": [1] * 90}
    samples = ids | {"t_ms": np.arange(90) * 10 / ms_per, "x": xs, "y": xs}
    return load_study({"participant": [1], "trial": [1], "stimulus": ["a"]}, samples=samples)


def test_a_studys_samples_are_judged_as_a_gaze_files_are():
    assert [its.x for its in sampled().trials[0].fixations] == [300, 700]
    for units, cause in (((1000, 1), "seconds"), ((1e-3, 1), "micro"), ((1, 1000), "fractions")):
        with pytest.raises(YarbusError, match=f"look like {cause}"):
            sampled(*units)


def test_a_report_keeps_people_and_showings_apart(tmp_path):
    (path := tmp_path / "2024.05.01_anna_fixations.csv").write_text(
        "Presented Stimulus name,Eye movement type,Gaze event duration,Fixation point X,"
        "Fixation point Y\ncat,Fixation,200,1,1\n,,,,9\ncat,Fixation,200,2,2\n"
        ",Saccade,20,,\ncat,Fixation,200,3,3\n"
    )
    found = [(its.participant, len(its.fixations)) for its, *_ in import_trials([path], None)]
    assert found == [("2024.05.01_anna", 2), ("2024.05.01_anna", 1)]


def test_a_designs_task_without_an_area_is_inferred_as_it_was_live(yarbus, tmp_path):
    design = shutil.copytree(READER, tmp_path / "reader") / "design.toml"
    design.write_text(design.read_text("utf-8").replace("[tasks]", '[tasks]\nidle = "Look."'))
    options = ("--participant", "p", "--out", tmp_path / "raw", "--json-lines", tmp_path / "live")
    yarbus("experiment", design, "--headless", *options)
    lines = map(json.loads, (tmp_path / "live").read_text().splitlines())
    live = dict(next(its for its in lines if its["final"])["tasks"])
    later = dict(json.loads(yarbus("infer", tmp_path / "raw").stdout.splitlines()[0])["tasks"])
    assert "idle" in later and later == pytest.approx(live, abs=0.1)
    playback = Playback(next((tmp_path / "raw").glob("*.jsonl")), GazeFileOptions())
    at = next(at for at, its in enumerate(playback.stretches) if its.scene)
    assert "idle" in playback.analyse(at, DecodingChoices()).history


def gaze(tmp_path, heading, rows):
    (tmp_path / "a.csv").write_text("\n".join([heading, *rows, ""]))
    return read_gaze_file(tmp_path / "a.csv")


def test_an_eye_at_zero_is_not_averaged_in(tmp_path):
    file = gaze(tmp_path, "t_ms,lx,ly,rx,ry,valid", ["0,0,0,480,270,1", "#10,1,1,1,1,1"])
    assert [its[:4] for its in file.samples] == [(0, 480, 270, True)]


def test_fractions_are_known_after_a_long_lost_start(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_PIECE", 100)
    rows = [f"{10 * at},{'0.4,0.5' if at > 80 else ','}" for at in range(99)]
    assert gaze(tmp_path, "t_ms,x,y", rows).units == "fraction"


def test_slow_times_open_if_their_unit_is_stated(tmp_path):
    with pytest.raises(YarbusError, match="5 Hz or 5000 Hz"):
        gaze(tmp_path, "time,x,y", [f"{200 * at},9,9" for at in range(9)])
    for step in (200, 500):
        file = gaze(tmp_path, "t_ms,x,y", [f"{step * at},9,9" for at in range(9)])
        assert list(file.samples)[1].t_ms == step


def test_a_photograph_is_turned_as_its_exif_says(qapp, tmp_path):
    from yarbus.app.gui.experiment import upright

    (exif := Image.Exif())[0x0112] = 6
    Image.new("RGB", (40, 20)).save(tmp_path / "a.jpg", exif=exif)
    (tmp_path / "d.toml").write_text('pictures = ["a.jpg"]\n[tasks]\na = "A"\nb = "B"\n')
    (tmp_path / "out" / "pictures").mkdir(parents=True)
    (picture,) = read_plan(tmp_path / "d.toml", tmp_path / "out").pictures
    shown = upright(tmp_path / "out" / "pictures" / "a.jpg")
    assert (picture.width, picture.height) == (shown.width(), shown.height()) == (20, 40)
    trial = Viewing("p", "1", "a", [Fixation(0, 200, 5, 5)])
    figure = attention_plot(
        Study([trial], {}, {"a": tmp_path / "a.jpg"}), [InferredTrial(trial, {}, [])]
    )
    assert figure.axes[0].images[0].get_array().shape[:2] == (40, 20)


ONE_TRIAL = {"participant": [9], "trial": [9], "stimulus": ["s"]}
TWICE = dict.fromkeys(("participant", "trial", "x", "y", "duration_ms"), (9, 9))


@pytest.mark.parametrize(("starts", "count"), [({}, 2), ({"start_ms": (0, 0)}, 1)])
def test_repeated_fixations_are_told_of(caplog, starts, count):
    assert len(load_study(ONE_TRIAL, fixations=TWICE | starts).trials[0].fixations) == count
    assert "repeat a fixation of their trial, first on line 3" in caplog.text


def test_areas_in_fractions_are_refused():
    areas = {"stimulus": "s", "label": "a"} | dict.fromkeys(("x", "y", "width", "height"), (0.4,))
    with pytest.raises(YarbusError, match=r"areas of 's' .* look like fractions"):
        load_study(ONE_TRIAL, fixations=TWICE, areas=areas)


def test_every_method_has_its_curve():
    study = two_areas(lambda _, number: "ab"[number % 2])
    result = cross_validate(replace(study, trials=[t for t in study.trials if t.participant < "2"]))
    assert len(accuracy_plot(result).axes[0].lines) == len(result.chances) == 10
