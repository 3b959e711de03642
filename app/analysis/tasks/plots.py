"""The figures of a study's report: accuracy, calibration, and scan paths by attention state."""

import logging
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ....models.tasks.areas import NEAR, OTHER, SOUGHT, TOWARD
from ....stimuli.study import Study
from ..plots import COLOURS, new_figure
from .evaluation import InferredTrial, StudyEvaluation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_METHOD_INKS = (
    "#0072B2",
    "#56B4E9",
    "#999999",
    "#000000",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#E69F00",
)
STATE_INKS = {SOUGHT: "#009E73", NEAR: "#56B4E9", TOWARD: "#56B4E9", OTHER: "#E69F00"}
_ELSEWHERE_INK = "#777777"
_LONGEST_SIDE_PX = 1200
_log = logging.getLogger(__name__)


def accuracy_plot(result: StudyEvaluation) -> "Figure":
    figure = new_figure(11, 4)
    curves, honesty = figure.subplots(1, 2, width_ratios=(3, 2))
    steps = range(len(result.counts))
    for method, ink in zip(result.chances, _METHOD_INKS, strict=False):
        value, low, high = np.array([result.estimate(result.right(method, at)) for at in steps]).T
        curves.plot(steps, value, "o-", color=ink, label=method, markersize=3)
        if method in (result.model, result.best_baseline):
            curves.fill_between(steps, low, high, color=ink, alpha=0.15, linewidth=0)
            sizes, sure, right = result.reliability(method).T
            honesty.scatter(sure, right, 10 + 300 * sizes / sizes.sum(), ink, label=method)
    curves.set_xticks(steps, [str(row["fixations"]) for row in result.rows()[: len(steps)]])
    curves.set(xlabel="Fixations", ylabel="Percent right", ylim=(0, 100))
    curves.legend(frameon=False, ncols=2, fontsize=9)
    honesty.plot((0, 1), (0, 1), color="#999999", linewidth=1, zorder=0)
    honesty.set(xlabel="Probability given to the leading task", ylabel="Share right")
    honesty.legend(frameon=False, fontsize=9, markerscale=0.5)
    for axes in (curves, honesty):
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def attention_plot(study: Study, examples: Sequence[InferredTrial]) -> "Figure":
    """Scan paths over their pictures, with the areas of the leading task."""
    across = min(3, len(examples))
    down = math.ceil(len(examples) / across)
    figure = new_figure(4 * across, 3.2 * down)
    for number, example in enumerate(examples, start=1):
        _panel(figure.add_subplot(down, across, number), study, example)
    return figure


def state_ink(name: str) -> str:
    if name[-1:].isdecimal() and ":" not in name:  # a learned place
        return COLOURS[1 + int(name.split()[-1]) % (len(COLOURS) - 1)]
    return STATE_INKS.get(name.partition(":")[0], _ELSEWHERE_INK)


def _panel(axes: Any, study: Study, example: InferredTrial) -> None:
    from matplotlib.font_manager import findfont, get_font
    from matplotlib.patches import Rectangle
    from PIL import Image, ImageOps

    trial, chances, attention = example
    guess = max(chances, key=chances.__getitem__, default="")
    if path := study.pictures.get(trial.stimulus):
        try:
            with Image.open(path) as image:
                if image.format != "PNG":  # as Qt shows it
                    ImageOps.exif_transpose(image, in_place=True)
                extent = (0, image.width, image.height, 0)
                image.thumbnail((_LONGEST_SIDE_PX, _LONGEST_SIDE_PX))
                axes.imshow(np.asarray(image.convert("RGBA")), extent=extent, alpha=0.6)
        except (OSError, Image.DecompressionBombError) as error:
            _log.warning("%s is not drawn: %s", path, error)
    for area in study.areas.get(trial.stimulus, ()):
        ink, width = (STATE_INKS[SOUGHT], 1.3) if area.serves(guess) else ("#bbbbbb", 0.5)
        corner = (area.box.left, area.box.top)
        axes.add_patch(Rectangle(corner, area.width, area.height, fill=False, ec=ink, lw=width))
    start, end, x, y = np.array(trial.fixations).reshape(-1, 4).T
    axes.plot(x, y, color="#444444", linewidth=0.4, alpha=0.6)
    inks = [state_ink(state.name) for state in attention] or _ELSEWHERE_INK
    axes.scatter(x, y, 6 + np.minimum(end - start, 1500) / 10, inks, alpha=0.8, lw=0, zorder=3)
    told = [trial.task and f"was {trial.task}", guess and f"read as {guess} ({chances[guess]:.0%})"]
    title = ", ".join(filter(None, [f"{trial.participant} on {trial.stimulus}", *told]))
    letters = get_font(findfont("DejaVu Sans")).get_charmap()
    title = "".join(letter if ord(letter) in letters else "\ufffd" for letter in title)
    axes.set_title(title[:70], fontsize=10, parse_math=False)
    axes.set(xticks=(), yticks=(), aspect="equal", ylim=sorted(axes.get_ylim(), reverse=True))
    axes.spines[:].set_color("#dddddd")
