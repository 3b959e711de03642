"""A text-entry study's figure: each person's rate by method, and the learning curves."""

import math
from typing import TYPE_CHECKING, Any

from ..plots import COLOURS, new_figure
from .statistics import Estimate, TextEntryResults

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = {"dwell": COLOURS[1], "words": COLOURS[5], "sentences": COLOURS[3], "random": COLOURS[4]}


def rate_plot(results: TextEntryResults, origin: str) -> "Figure":
    figure = new_figure(10, 4)
    rates: Any
    learning: Any
    rates, learning = figure.subplots(1, 2, sharey=True)
    methods = list(results.people)
    for person in dict.fromkeys(score.participant for score in results.scores):
        own = [p[person].wpm if person in p else math.nan for p in results.people.values()]
        rates.plot(own, "o-", color="0.75", lw=0.7, ms=3)
    for at, method in enumerate(methods):
        colour, wpm = _COLOURS[method], results.summary[method]["wpm"]
        rates.errorbar(at, wpm.mean, _margin(wpm), fmt="o", color=colour, ms=8, capsize=5, zorder=3)
        blocks = results.curves[method].blocks
        places = [block + 0.03 * (at - len(methods) / 2) for block in blocks]
        means, margins = [e.mean for e in blocks.values()], list(map(_margin, blocks.values()))
        learning.errorbar(places, means, margins, fmt="o-", color=colour, capsize=3, label=method)
    rates.set_xticks(range(len(methods)), methods)
    rates.set(title="Each person, and the mean", ylabel="Words a minute")
    rates.set(xlim=(-0.4, len(methods) - 0.6), ylim=(0, None))
    last = max(score.block for score in results.scores)
    learning.set(title="Learning", xlabel="Block", xlim=(0.6, last + 0.4))
    learning.set_xticks(range(1, last + 1, math.ceil(last / 12)))
    learning.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    for axes in (rates, learning):
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(f"{origin}. Bars are 95% intervals over people.", fontsize=8, color="0.4")
    return figure


def _margin(estimate: Estimate) -> float:
    return estimate.high - estimate.mean if estimate.people > 1 else 0.0
