"""Scan paths over their pictures, coloured by the inferred state, all at one scale."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ....stimuli.study import USUAL_PX_PER_DEG, Study
from ..plots import new_figure
from .colours import ELSEWHERE, ON_SOUGHT, STATE_INKS, state_label
from .examples import InferredTrial
from .plots import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_SIDE_PX = 1200
_MOST_NUMBERS = 10
_FIRST = {"marker": "o", "markersize": 13, "mfc": "none", "mec": "black", "mew": 1.4, "ls": ""}
_LAST = _FIRST | {"marker": "s", "markersize": 11}
_log = logging.getLogger(__name__)


def attention_plot(study: Study, examples: Sequence[InferredTrial]) -> "Figure":
    """A panel for each trial, with the areas of its leading task."""
    across = min(3, len(examples))
    down, figure = math.ceil(len(examples) / across), new_figure(1, 1)
    panels = [figure.add_subplot(down, across, at + 1) for at in range(len(examples))]
    corners = [_panel(axes, study, trial) for axes, trial in zip(panels, examples, strict=True)]
    scale, corners = study.px_per_deg or USUAL_PX_PER_DEG, np.vstack(corners)
    (left, top), (right, bottom) = corners.min(0) - scale, corners.max(0) + scale
    for axes in panels:
        axes.set(xticks=(), yticks=(), aspect="equal", xlim=(left, right), ylim=(bottom, top))
        axes.spines[:].set_color("#dddddd")
        _scale_bar(axes, right - left, scale)
    height = 0.45 + 3.9 * np.clip((bottom - top) / (right - left), 0.3, 1.5)
    figure.set_size_inches(max(4 * across, 8), 0.9 + height * down)
    _legend(figure, study, examples)
    return figure


def _panel(axes: Any, study: Study, example: InferredTrial) -> np.ndarray:
    """Returns points that the frame must hold."""
    from matplotlib.patches import Rectangle
    from matplotlib.patheffects import withStroke

    trial, chances = example.trial, example.chances
    guess, corners = max(chances, key=chances.__getitem__, default=""), []
    if path := study.pictures.get(trial.stimulus):
        corners += _picture(axes, path)
    for area in study.areas.get(trial.stimulus, ()):
        ink, width = (STATE_INKS[ON_SOUGHT], 1.3) if area.serves(guess) else ("#bbbbbb", 0.5)
        corners += [(area.box.right, area.box.bottom), corner := (area.box.left, area.box.top)]
        axes.add_patch(Rectangle(corner, area.width, area.height, fill=False, ec=ink, lw=width))
    start, end, x, y = np.array(trial.fixations).reshape(-1, 4).T
    axes.plot(x, y, color="#444444", linewidth=0.4, alpha=0.6)
    inks = [STATE_INKS[state_label(state.name)] for state in example.attention]
    axes.scatter(x, y, _size(end - start), inks or STATE_INKS[ELSEWHERE], alpha=0.8, lw=0, zorder=3)
    axes.plot(x[0], y[0], zorder=4, **_FIRST)
    axes.plot(x[-1], y[-1], zorder=4, **_LAST)
    step, halo = (
        _round_up(max(len(x) / _MOST_NUMBERS, 1)),
        [withStroke(linewidth=2, foreground="w")],
    )
    for number in {1, *range(int(step), len(x) + 1, int(step))}:
        # Beside the fixation, whose size and colour the number would hide.
        axes.annotate(
            str(number),
            (x[number - 1], y[number - 1]),
            (4, 4),
            textcoords="offset points",
            size=7,
            path_effects=halo,
            zorder=5,
            clip_on=True,
        )
    told = [trial.task and f"was {trial.task}", guess and f"read as {guess} ({chances[guess]:.0%})"]
    name = f"{trial.participant}, trial {trial.trial}, on {trial.stimulus}"
    lines = name, ", ".join(filter(None, told))
    axes.set_title("\n".join(map(printable, filter(None, lines))), fontsize=9)
    # A stray fixation far off the screen would shrink every panel.
    most = np.percentile([x, y], (2, 98), axis=1, method="nearest")
    return np.vstack([*corners, *most, (x[0], y[0]), (x[-1], y[-1])])


def _picture(axes: Any, path: Path) -> list[tuple[float, float]]:
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as image:
            if image.format != "PNG":  # as Qt shows it
                ImageOps.exif_transpose(image, in_place=True)
            width, height = image.size
            image.thumbnail((_LONGEST_SIDE_PX, _LONGEST_SIDE_PX))
            axes.imshow(np.asarray(image.convert("RGBA")), extent=(0, width, height, 0), alpha=0.6)
    except (OSError, Image.DecompressionBombError) as error:
        _log.warning("%s is not drawn: %s", path, error)
        return []
    return [(0, 0), (width, height)]


def _scale_bar(axes: Any, width_px: float, px_per_deg: float) -> None:
    degrees = _round_up(width_px / px_per_deg / 10)
    ends = 0.03, 0.03 + degrees * px_per_deg / width_px
    axes.plot(ends, (0.04, 0.04), color="black", solid_capstyle="butt", transform=axes.transAxes)
    axes.text(ends[1] + 0.01, 0.04, f"{degrees:g}°", size=8, va="center", transform=axes.transAxes)


def _legend(figure: "Figure", study: Study, examples: Sequence[InferredTrial]) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    def dot(ink: str, duration_ms: float) -> Any:
        return Line2D([], [], ls="", marker="o", mew=0, color=ink, ms=_size(duration_ms) ** 0.5)

    met = {state_label(state.name) for example in examples for state in example.attention}
    key = {label: dot(ink, 500) for label, ink in STATE_INKS.items() if label in met}
    if any(example.trial.stimulus in study.areas for example in examples):
        key["area of the inferred task"] = Patch(fill=False, ec=STATE_INKS[ON_SOUGHT], lw=1.3)
    key |= {"first fixation": Line2D([], [], **_FIRST), "last fixation": Line2D([], [], **_LAST)}
    key |= {f"{duration_ms} ms": dot("#444444", duration_ms) for duration_ms in (200, 1000)}
    columns = 5 if len(examples) > 2 else 3
    figure.legend(
        key.values(),
        key,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=9,
        labelspacing=0.8,
    )


def _size(duration_ms: Any) -> Any:
    return 6 + np.minimum(duration_ms, 1500) / 10


def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)
