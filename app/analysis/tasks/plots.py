"""The figures of a study's report: accuracy with calibration, and tasks on a time line."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ....models.tasks.training import WHOLE
from ..plots import new_figure
from .colours import hypothesis_inks, method_ink
from .evaluation import MODELS, StudyEvaluation
from .examples import InferredTrial

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_NAME = 60


def accuracy_plot(result: StudyEvaluation) -> "Figure":
    figure = new_figure(11, 4.6)
    curves, honesty = figure.subplots(1, 2, width_ratios=(3, 2))
    steps, lines = range(len(result.counts)), []
    for method in result.chances:
        ink, style = method_ink(method), "o-" if method in MODELS else "s--"
        value, low, high = np.array([result.estimate(result.right(method, at)) for at in steps]).T
        width = 2 if method == result.model else 1.1
        lines += curves.plot(steps, value, style, color=ink, markersize=3, linewidth=width)
        if method in (result.model, result.best_baseline):
            if result.has_intervals:
                curves.fill_between(steps, low, high, color=ink, alpha=0.13, linewidth=0)
            sizes, sure, right = result.reliability(method).T
            honesty.scatter(
                sure, right, 10 + 300 * sizes / sizes.sum(), ink, marker=style[0], alpha=0.85
            )
    curves.set_xticks(steps, ["all" if n == WHOLE else str(n) for n in result.counts])
    curves.set(xlabel="Fixations", ylabel="Percent right", ylim=(0, 101))
    honesty.plot((0, 1), (0, 1), color="#cccccc", linewidth=1, zorder=0)
    honesty.set(xlabel="Probability given to the leading task", ylabel="Share right")
    names = list(map(printable, result.chances))
    figure.legend(lines, names, loc="outside lower center", ncols=5, frameon=False, fontsize=9)
    for axes in (curves, honesty):
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def time_line_plot(examples: Sequence[InferredTrial], tasks: Sequence[str]) -> "Figure":
    """A row for each trial, with the spans of time that each task took."""
    from matplotlib.patches import Patch

    shown = list(dict.fromkeys(span.task for example in examples for span in example.spans))
    inks = hypothesis_inks(shown, sorted({*tasks, *shown}))
    figure = new_figure(11, 1.2 + 0.36 * len(examples))
    axes = figure.subplots()
    for row, example in enumerate(examples):
        for start_ms, end_ms, task in example.spans:
            seconds = (start_ms - example.spans[0].start_ms) / 1000, (end_ms - start_ms) / 1000
            axes.broken_barh([seconds], (row - 0.35, 0.7), fc=inks.get(task, "#dddddd"), ec="white")
    names = (f"{t.participant}, trial {t.trial}, was {t.task}" for t, *_ in examples)
    axes.set_yticks(range(len(examples)), list(map(printable, names)), fontsize=9)
    axes.set(xlabel="Seconds", ylim=(len(examples) - 0.5, -0.5), xlim=(0, None))
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    key = {printable(task): Patch(color=ink) for task, ink in inks.items()}
    key |= {"another task": Patch(color="#dddddd")} if {*shown} - {*inks} else {}
    figure.legend(key.values(), key, loc="outside upper center", ncols=len(key), frameon=False)
    return figure


def printable(text: str) -> str:
    """A researcher's own name, in letters that the font has, and never taken for a formula."""
    known = "".join(c if ord(c) in _font_letters() else "\ufffd" for c in text[:_LONGEST_NAME])
    return known.replace("$", r"\$")


@functools.cache
def _font_letters() -> set[int]:
    from matplotlib.font_manager import findfont, get_font

    return set(get_font(findfont("DejaVu Sans")).get_charmap())
