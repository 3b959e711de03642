"""A study's evaluation as one HTML file that needs nothing else, and as tables and figures."""

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .... import __version__
from ....models.tasks.switching import USUAL_SPAN_S
from ....stimuli.study import USUAL_PX_PER_DEG
from ..html import STYLE, html_image, html_table
from ..plots import save_figure
from ..tables import text_file, write_table
from .evaluation import LEAST_UNITS, RESAMPLES, StudyEvaluation
from .plots import accuracy_plot, time_line_plot
from .scan_paths import attention_plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def write_report(folder: Path, result: StudyEvaluation, name: str) -> None:
    rows = result.rows()
    for table, own in (("accuracy", rows), ("guesses", result.trial_rows())):
        write_table(folder / f"{table}.csv", list(own[0]), (list(row.values()) for row in own))
    figures = {
        "accuracy": accuracy_plot(result),
        "scan_paths": attention_plot(result.study, result.examples),
        "time_line": time_line_plot(result.examples, result.tasks),
    }
    with text_file(folder / "report.html") as file:
        file.write(_page(result, rows, figures, name))
    for stem, figure in figures.items():
        figure.set_layout_engine("none")  # the page has laid it out, which is slow
        for kind in ("svg", "pdf"):
            save_figure(figure, folder / f"{stem}.{kind}")


def _page(
    result: StudyEvaluation, rows: list[dict[str, Any]], figures: dict[str, "Figure"], name: str
) -> str:
    study, width = result.study, len(result.counts)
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
                result.interval(result.estimate(result.right(method_rows[0]["method"]))),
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
<p>{people} people, {pictures} picture{"s" * (pictures != 1)} and {len(result.tasks)} tasks.
{escape(result.verdict())}</p>
<h2>Percent right, by the number of fixations</h2>
{accuracy}
{html_image(figures["accuracy"], "Accuracy against the number of fixations, and calibration")}
<p>On the right is the calibration of <i>{escape(result.model)}</i> and of
<i>{escape(result.best_baseline)}</i> at the last column. Each mark is a bin of trials, and its size
shows how many. A mark below the diagonal means that the method was too sure.</p>
<h2>Confusions of {escape(result.model)}</h2>
<div style="overflow-x: auto">{confusion}</div>
<h2>Scan paths and inferred attention</h2>
<p>The first held-out trial of each picture and task, right or wrong, all in the same frame. A
fixation's size is its duration, its colour is its likeliest state, and numbers give the order.</p>
{html_image(figures["scan_paths"], "Scan paths over the pictures")}
<h2>If the task may change</h2>
<p>The same trials, with the task that the model <i>{escape(result.model)}</i> finds likeliest at
each moment, given the whole trial. It expects a change about every {USUAL_SPAN_S:g} seconds.</p>
{html_image(figures["time_line"], "The inferred tasks on a time line")}
<p>Each figure is beside this page as SVG and PDF.</p>
<h2>Method</h2>
<p>The {result.hold_out} were dealt into {result.folds} folds (seed {result.seed}). Each fold was
scored by methods fitted to the others alone. Trials without a task or a fixation were left out.
A degree is {study.px_per_deg or USUAL_PX_PER_DEG:g} pixels
({"as given" if study.px_per_deg else "assumed"}).
The models correct each person's tracker offset from their earlier trials, without the tasks, and
<i>task</i> learns the scale of their saccades likewise. Yarbus's baselines get the first model's
correction, except <i>plain density map</i>, which has none, like any of your own. A tie
shares its credit. Where a picture has no areas, <i>areas</i> is at chance.</p>
<p>Intervals are percentiles of {RESAMPLES} bootstrap samples of {units}, and are for the last
column. Fewer than {LEAST_UNITS} {result.hold_out} are too few for one.
The permutation test shuffles the tasks {RESAMPLES} times within each person (between
people, if each had one task) against the held-out guesses; it does not train again. Calibration
error is the mean gap between confidence and accuracy, in ten bins.</p>
<p><i>Picture alone</i> uses no gaze: it has the tasks that the picture was seen with, or else a
regression on its areas. The other baselines are told what the picture gives away too. <i>Dwell on
areas</i>, <i>summary statistics</i> and <i>saccade regression</i> (on histograms of direction by
length, pairs of directions and durations) are logistic regressions, and <i>density map</i> is a
kernel estimate for each task. Made by Yarbus {__version__}.</p>
</html>
"""
