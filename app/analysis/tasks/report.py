"""A study's evaluation as one HTML file that needs nothing else, and as tables."""

from html import escape
from pathlib import Path

from .... import __version__
from ....stimuli.study import USUAL_PX_PER_DEG
from ..html import STYLE, html_image, html_table
from ..tables import text_file, write_table
from .evaluation import RESAMPLES, StudyEvaluation
from .plots import accuracy_plot, attention_plot


def write_report(folder: Path, result: StudyEvaluation, name: str) -> None:
    rows = result.rows()
    write_table(folder / "accuracy.csv", list(rows[0]), (list(row.values()) for row in rows))
    columns = ("method", "participant", "trial", "stimulus", "task", "guess", "probability")
    guesses = (
        (method, t.participant, t.trial, t.stimulus, t.task, result.tasks[p.argmax()], p.max())
        for method, chances in result.chances.items()
        for t, p in zip(result.study.trials, chances[:, -1], strict=True)
    )
    write_table(folder / "guesses.csv", columns, guesses)
    with text_file(folder / "report.html") as file:
        file.write(_page(result, name))


def _page(result: StudyEvaluation, name: str) -> str:
    study, rows, width = result.study, result.rows(), len(result.counts)
    people, pictures = (
        len({getattr(t, n) for t in study.trials}) for n in ("participant", "stimulus")
    )
    by_method = [rows[at : at + width] for at in range(0, len(rows), width)]
    accuracy = html_table(
        [
            "Fixations",
            *(row["fixations"] for row in rows[:width]),
            "95% interval",
            "Calibration error",
        ],
        (
            [
                method_rows[0]["method"],
                *(f"{row['percent']:.1f}" for row in method_rows),
                "{low:.1f} to {high:.1f}".format(**method_rows[-1]),
                f"{method_rows[-1]['calibration_error']:.3f}",
            ]
            for method_rows in by_method
        ),
    )
    confusions = result.truth.T @ result.guesses(result.model)
    confusion = html_table(
        ["Task, and what it was read as", *result.tasks],
        (
            [task, *(f"{n:.0f}" for n in row)]
            for task, row in zip(result.tasks, confusions, strict=True)
        ),
    )
    units = "people and pictures" if result.hold_out == "pictures" else "people"
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Task inference: {escape(name)}</title>
<style>{STYLE}</style>
<h1>Task inference: {escape(name)}</h1>
<p>{people} people, {pictures} pictures and {len(result.tasks)} tasks.
{escape(result.verdict())}</p>
<h2>Percent right, by the number of fixations</h2>
{accuracy}
{html_image(accuracy_plot(result), "Accuracy against the number of fixations, and calibration")}
<h2>Confusions of {escape(result.model)}</h2>
<div style="overflow-x: auto">{confusion}</div>
<h2>Scan paths and inferred attention</h2>
<p>The first held-out trial of each picture and task, right or wrong. Green boxes serve the task
that was inferred. A fixation's size is its duration, and its colour is its likeliest state: green
on what is sought, blue near it or on the way, orange on another area, and grey elsewhere. Without
areas, each colour is a learned place.</p>
{html_image(attention_plot(study, result.examples), "Scan paths over the pictures")}
<h2>Method</h2>
<p>The {result.hold_out} were dealt into {result.folds} folds (seed {result.seed}). Each fold was
scored by methods fitted to the others alone. Trials without a task or a fixation were left out.
A degree is {study.px_per_deg or USUAL_PX_PER_DEG:g} pixels
({"as given" if study.px_per_deg else "assumed"}).
The models correct each person's tracker offset from their earlier trials, without the tasks. The
baselines get the first model's correction, except <i>plain density map</i>, which has none. A tie
shares its credit. Where a picture has no areas, <i>areas</i> is at chance.</p>
<p>Intervals are percentiles of {RESAMPLES} bootstrap samples of {units}, and are for the last
column. The permutation test shuffles the tasks {RESAMPLES} times within each person (between
people, if each had one task) against the held-out guesses; it does not train again. Calibration
error is the mean gap between confidence and accuracy, in ten bins.</p>
<p><i>Picture alone</i> uses no gaze: it has the tasks that the picture was seen with, or else a
regression on its areas. The other baselines are told what the picture gives away too. <i>Dwell on
areas</i> and <i>summary statistics</i> are logistic regressions, and <i>density map</i> is a kernel
estimate for each task. Made by Yarbus {__version__}.</p>
</html>
"""
