"""From participants to plots."""

import csv
import json
import statistics
from collections import Counter
from operator import itemgetter

import pytest
from click.testing import CliRunner
from scipy import stats
from traces import QWERTY

from yarbus import Sample, Trial, load_model, load_trials
from yarbus.app.analysis.paper.cleaning import clean_trials
from yarbus.app.commands import main
from yarbus.app.formats.recording.records import Note
from yarbus.app.studies.design import Design, nested_lexicons
from yarbus.app.studies.run import Apparatus, ExperimentRun
from yarbus.app.studies.sitting import Sitting
from yarbus.drivers.simulated.eye import REFERENCE
from yarbus.models.gaze.calibration import Calibration
from yarbus.stimuli.experiment import PAPER_SCREEN, Phase, paper_keyboard, search_array

RIG = Apparatus("simulated", PAPER_SCREEN, load_model("dschmm"))
WORDS = ["ask", "box", "dog", "fly", "hat", "jam", "leg", "net", "pig", "sun", "use", "wax", "yes"]


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def take_part(folder, experiment, person, *options):
    words = ["experiment", experiment, "--headless", "--participant", person, "--out", str(folder)]
    assert CliRunner().invoke(main, [*words, "--repetitions", "1", *options]).exit_code == 0


def assert_means_of_folds(means, scores, key):
    """Each row of `means` is the mean over folds of the `scores` with its `key`, with its SEM."""
    for row in means:
        own = [score for score in scores if key(score) == key(row)]
        percents = [
            100 * statistics.fmean(s["truth"] == s["guess"] for s in own if s["fold"] == fold)
            for fold in {score["fold"] for score in own}
        ]
        expected = statistics.fmean(percents), stats.sem(percents), len(own)
        found = tuple(float(row[column]) for column in ("percent", "sem", "count"))
        assert found == pytest.approx(expected, abs=0.006)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for person in ("a", "b/../c"):
        take_part(folder, "typing", person, "--words", ",".join(WORDS))
    return folder


def test_the_design_is_the_papers():
    trials = [step[1:] for step in Design("easy", "a", repetitions=6).steps() if step.number > 0]
    assert set(Counter(trials).values()) == {6} and len(set(trials[:30])) == 30
    assert len(search_array(PAPER_SCREEN, 0, 0)) == 30
    assert paper_keyboard(PAPER_SCREEN, 0, 0).box.width == pytest.approx(6.7 * 30, abs=0.1)
    words = [set(lexicon.words) for lexicon in nested_lexicons().values()]
    assert list(map(len, words)) == [26, 52, 104, 312]
    assert words[0] < words[1] < words[2] < words[3]


def test_an_interrupted_participant_resumes_at_the_next_trial(tmp_path, yarbus, refused):
    design = Design("typing", "p", words=("cat", "dog", "pig", "hen"))
    sitting = Sitting(tmp_path, design, RIG)
    for sample in sitting.simulate(REFERENCE):
        sitting.run.feed(sample)
        if sitting.run.finished == 2 and sitting.run.phase is Phase.STIMULUS:
            break
    sitting.recorder.close()
    again = [
        "experiment",
        "typing",
        "--headless",
        "--participant",
        "p",
        "--out",
        tmp_path,
        "--words",
    ]
    assert "another words" in refused(*again, "cat")
    assert "4 of 4" in yarbus(*again, "cat,dog,pig,hen").stdout
    assert [(t.trial, t.word) for t in load_trials(tmp_path)] == [
        (str(n), w) for n, w, _ in design.steps()[3:]
    ]
    assert "has finished" in refused(*again, "cat,dog,pig,hen")


def test_drift_holds_the_trial_and_recalibrating_keeps_the_place():
    notes, pointer = [], Calibration("test", PAPER_SCREEN)
    run = ExperimentRun(Design("typing", "p", tracker_delay_ms=40), RIG, notes.append, 5, pointer)
    run.press("go", 0)
    run.feed(Sample(10, 740, 400))
    run.press("go", 20)
    assert (run.phase, "3.3° off" in run.slide.hint) == (Phase.MARK, True)
    run.press("r", 30)
    t_ms = 30
    while run.phase is not Phase.STIMULUS:
        assert t_ms < 100_000, run.slide
        if t_ms % 500 == 10:
            run.press("go", t_ms)
        run.feed(Sample(t_ms := t_ms + 20, *(run.slide.target or (640, 400))[:2]))
    onset = [n for n in notes if isinstance(n, Note) and n.name == "onset"][-1]
    assert onset.details == {"phase": "stimulus", "trial": 6}
    assert run.trial.start_ms == onset.t_ms + 40


def test_evaluate_writes_the_papers_tables_and_plots_of_counting(yarbus, tmp_path):
    study, out = tmp_path / "study", tmp_path / "out"
    take_part(study, "easy", "a")
    options = ["--folds", 2, "--drop-outliers", "--model", "top-down", "--model", "sshmm"]
    result = yarbus("evaluate", study, "--out", out, *options)
    assert result.exit_code == 0, result.output
    assert "<svg" in (out / "figure6.svg").read_text()
    scores, left_out = table(out / "easy_trials.csv"), table(out / "easy_exclusions.csv")
    assert len(scores) == 2 * (30 - len(left_out))
    assert "wrong count" in {row["reason"] for row in left_out}
    means = table(out / "easy_accuracy.csv")
    assert [row["model"] for row in means if float(row["percent"]) > 70] == ["top-down", "sshmm"]
    assert_means_of_folds(means, scores, itemgetter("model"))


def test_evaluate_writes_the_papers_tables_and_plots_of_typing(yarbus, study, tmp_path):
    models = ["top-down", "sshmm", "dswhmm", "tshmm"]
    options = ["--leave-one-person-out", "--drop-outliers", *(f"--model={name}" for name in models)]
    out = tmp_path / "out"
    result = yarbus("evaluate", study, "--out", out, *options)
    assert result.exit_code == 0, result.output
    for name in ("figure10_left", "figure10_right", "figure12", "figure13"):
        assert "<svg" in (out / f"{name}.svg").read_text()
    scores, left_out = table(out / "typing_trials.csv"), table(out / "typing_exclusions.csv")
    scored = set(map(itemgetter("participant", "trial", "fold"), scores))
    assert len(scored) == 2 * len(WORDS) - len(left_out)
    assert len(set(map(itemgetter("participant", "fold"), scores))) == 2
    means = table(out / "typing_accuracy.csv")
    assert len(means) == 4 * len(models)
    assert_means_of_folds(means, scores, itemgetter("model", "lexicon"))
    percent = {row["model"]: float(row["percent"]) for row in table(out / "figure12.csv")}
    assert percent == {row["model"]: float(row["percent"]) for row in means[::4]}
    assert percent["tshmm"] > 60 > percent["sshmm"]
    assert len(table(out / "table1.csv")) == 8


def test_a_trained_model_is_a_small_file_that_any_session_can_use(yarbus, study, tmp_path):
    path = tmp_path / "mine.json"
    assert yarbus("train", study, "--model", "tshmm", "--out", path).exit_code == 0
    assert path.stat().st_size < 4000
    assert 0.15 < json.loads(path.read_text())["parameters"]["any"]["emission"]["sd_x"] < 0.48
    assert yarbus("demo", "--headless", "--text", "two", "--model", path).stdout.endswith("two\n")


def test_rechecking_after_a_word_is_cut_and_listed():
    keys = [QWERTY.keys[letter] for letter in "pampa" for _ in range(15)]
    trial = Trial(
        "p", "1", QWERTY, [Sample(17 * at, *key[:2]) for at, key in enumerate(keys)], "pam"
    )
    (kept,), (exclusion,) = clean_trials([trial], 40, False, True)
    assert len(kept.samples) == 45
    assert "2 fixations of re-checking" in exclusion.reason
