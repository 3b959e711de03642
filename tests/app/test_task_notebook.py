"""Task inference from a notebook, from the command line, and for another program."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from activities import TASKS, desk, joined
from click.testing import CliRunner
from refusals import refusal
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score

import yarbus
from yarbus import Area, Fixation
from yarbus.app.analysis.tasks.colours import method_ink
from yarbus.app.analysis.tasks.export import export_study
from yarbus.app.commands import main
from yarbus.stimuli.study import Study, Viewing

DESIGN = Path(__file__).parents[2] / "examples" / "reader" / "design.toml"
CHANGE = joined([("read", 60), ("watch", 40)])


def run(*args, code=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, args)), stdin, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    yarbus.train_study(desk("abc"), path := tmp_path_factory.mktemp("task") / "task.json", "task")
    return path


def test_the_estimator_works_in_cross_val_score_and_learns_from_y_alone():
    study = desk("abc")
    numbers = [9 - TASKS.index(trial.task) for trial in study.trials]
    people = [trial.participant for trial in study.trials]
    estimator = yarbus.TaskClassifier(study)
    scores = cross_val_score(estimator, study.trials, numbers, groups=people, cv=LeaveOneGroupOut())
    assert scores.tolist() == [1, 1, 1]
    chances = estimator.fit(study.trials[:12], numbers[:12]).predict_proba(study.trials[12:15])
    assert estimator.classes_.tolist() == [7, 8, 9] and chances.argmax(1).tolist() == [2, 1, 0]
    named = {c: [getattr(t, c) for t in study.trials[12:15]] for c in ("participant", "trial")}
    assert estimator.predict_proba(named) == pytest.approx(chances)
    assert "differ in length" in refusal(estimator.predict, named | {"trial": []})
    blind = estimator.set_params(first=0).predict_proba(study.trials[:1])
    assert blind == pytest.approx(np.full((1, 3), 1 / 3), abs=0.01)
    assert "y must give a task" in refusal(estimator.fit, study.trials, numbers[1:])


def test_the_estimator_keeps_labels_apart_and_survives_a_fit_that_fails():
    study = desk("ab")
    labels = [{"read": "a", "search": "A", "watch": "None"}[t.task] for t in study.trials]
    estimator = yarbus.TaskClassifier(study).fit(study.trials, labels)
    assert "2 to" in refusal(estimator.fit, study.trials, ["b"] * len(labels))
    for missing in (None, "", np.nan, pd.NA):
        assert "y must give" in refusal(estimator.fit, study.trials, [missing, *labels[1:]])
    assert estimator.predict(desk("x").trials[:3]).tolist() == labels[:3]


def test_features_and_probabilities_are_columns():
    looks = [Fixation(0, 150, 0, 0), Fixation(200, 500, 120, 0), Fixation(550, 1000, 120, 240)]
    areas = {"s": [Area("key", 0, 0, 20, 20, "a"), Area("bar", 900, 0, 20, 20, "b")]}
    study = Study([Viewing("p", "1", "s", looks, "a")], areas, px_per_deg=40)
    (row,) = yarbus.trial_features(study)
    expected = {
        "saccades_right_from_2_deg": 0.5,
        "saccades_down_from_5_deg": 0.5,
        "pairs_right_then_down": 1,
        "durations_from_400_ms": 1 / 3,
        "fixations_per_s": 3,
        "x_mean_deg": 2,
        "dwell_on_key": 1 / 6,
        "dwell_for_b": 0,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=0.002)
    assert yarbus.trial_features(study, first=2)[0]["saccades_right_from_2_deg"] == 1
    (wide,), (nested,) = yarbus.infer_tasks(study, wide=True), yarbus.infer_tasks(study)
    assert {task: wide[f"p_{task}"] for task in "ab"} == nested["tasks"] and "tasks" not in wide


def test_a_report_of_two_people_with_their_own_baselines(tmp_path):
    def cheat(train, test):
        assert not {t.participant for t in train} & {t.participant for t in test}
        return [trial.task or "read" for trial in test]

    own = {"cheat": cheat, "always": DummyClassifier(strategy="constant", constant="watch")}
    result = yarbus.evaluate_study(
        desk("ab"), first=2, out=tmp_path / "r", models="task", baselines=own
    )
    rows = list(csv.DictReader((tmp_path / "r" / "guesses.csv").read_text("utf-8").splitlines()))
    guesses = {(row["method"], row["guess"]) for row in rows if row["method"] in own}
    assert guesses == {("cheat", "read"), ("always", "watch")}
    assert sorted(fold for _, fold in {(r["participant"], r["fold"]) for r in rows}) == ["1", "2"]
    page = (tmp_path / "r" / "report.html").read_text("utf-8")
    assert "too few people" in page and "too few people" in repr(result)
    assert "trained on one person" in page and "below the diagonal" in page
    assert "1 pictures" not in page
    first = result.examples[0].trial
    for figure in ("scan_paths", "time_line"):
        drawn = (tmp_path / "r" / f"{figure}.svg").read_text("utf-8")
        assert f"{first.participant}, trial {first.trial}," in drawn
    for figure in ("accuracy", "scan_paths", "time_line"):
        assert (tmp_path / "r" / f"{figure}.pdf").read_bytes().startswith(b"%PDF")
    drawn = (tmp_path / "r" / "accuracy.svg").read_text("utf-8")
    assert method_ink("saccade regression") in drawn and method_ink("scene") not in drawn


def test_infer_gives_the_spans_of_a_changing_task(model_file, tmp_path):
    export_study(tmp_path, Study([Viewing("z", "1", "new", CHANGE)], px_per_deg=40))
    (line,) = lines(run("infer", tmp_path, "--model", model_file, "--changing"))
    (_, switch_ms, first), (_, _, second) = line["spans"]
    assert (first, second, line["tasks"][0][0]) == ("read", "watch", "watch")
    assert switch_ms == pytest.approx(CHANGE[60].start_ms, abs=3000)
    assert "Add --changing" in run("infer", tmp_path, "--span-s", 5, code=1).stderr


def test_piped_samples_give_the_present_task_after_each_fixation(model_file):
    rows = [(t, f.x, f.y) for f in CHANGE for t in np.arange(f.start_ms, f.end_ms, 16)]
    table = "t_ms,x,y,valid\n" + "".join(f"{t},{x},{y},1\n" for t, x, y in rows)
    command = "infer", "-", "--model", model_file, "--px-per-deg", 40, "--changing"
    found = lines(run(*command, stdin=table))
    assert [line["fixations"] for line in found] == list(range(1, len(found) + 1))
    before = [line for line in found if line["t_ms"] < CHANGE[60].start_ms]
    assert (before[-1]["tasks"][0][0], found[-1]["tasks"][0][0]) == ("read", "watch")
    head = table[: table.index("\n", 5000) + 1]
    from_windows = "\ufeff" + head.upper().replace("\n", "\r\n") + "\r\n"
    assert lines(run(*command, stdin=from_windows))[:3] == found[:3]
    assert lines(run(*command, stdin=head.replace(",1\n", ',"True"\n')))[:3] == found[:3]
    in_seconds = "t_ms,x,y\n" + "".join(f"{t / 1000},{x},{y}\n" for t, x, y in rows[:99])
    for text, cause in (
        ("x,y\n", "must begin with t_ms"),
        ("t_ms,x,y\n1,2\n", "Line 2 "),
        ("t_ms,x,y,valid\n1,2,3,no\n", "Line 2 of the input is not"),
        ("t_ms,x,y\n,2,3\n", "Line 2 of the input has no time"),
        (in_seconds, "no fixation"),
        *((head.replace(",1\n", f",{no}\n"), "no fixation") for no in ('"0"', "0.00", "nan", "")),
    ):
        assert cause in run(*command, stdin=text, code=1).stderr
    assert "trained model" in run("infer", "-", code=1).stderr
    assert "--px-per-deg" in run(*command[:4], code=1).stderr
    assert "not for a stream" in run(*command, "--first", 3, code=1).stderr


def test_an_experiment_publishes_the_present_task(tmp_path):
    def surest(*options):
        out = tmp_path / str(len(options))
        found = lines(
            run("experiment", DESIGN, "--headless", "--out", out, "--json-lines", "-", *options)
        )
        return max(line["tasks"][0][1] for line in found)

    # Were the task drawn afresh every second, no amount of gaze could make it certain.
    assert surest("--changing", "--span-s", 1) < 0.9 < surest()
    assert "design file" in run("experiment", "easy", "--changing", code=1).stderr
