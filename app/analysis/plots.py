"""Bar charts and scan paths, saved as files with Matplotlib. They need no display."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...models.words.model import TRAITS
from ...stimuli.errors import YarbusError
from ..formats.storage import replacing
from .words.decoding import TrialFixations

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#999999", "#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00")
_MODELS = tuple(TRAITS)


def new_figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure((width, height), layout="constrained")


def save_figure(figure: "Figure", path: Path) -> None:
    import matplotlib

    kind = path.suffix[1:].lower()
    if kind not in ("svg", "pdf", "png"):
        raise YarbusError(f"{path} must end in .svg, .pdf or .png.")
    # Without a date or random ids, the same result gives the same file.
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with matplotlib.rc_context({"svg.hashsalt": "yarbus"}), replacing(path) as file:
        figure.savefig(file, format=kind, dpi=150, metadata=undated)  # pyright: ignore[reportArgumentType]


def bar_plot(
    path: Path,
    title: str,
    labels: tuple[str, str],
    means: Mapping[tuple[str, str], Sequence[float]],
    caption: str,
) -> None:
    """`means` gives a value and its error by (group, model)."""
    groups, models = (list(dict.fromkeys(key[at] for key in means)) for at in (0, 1))
    figure, width = new_figure(7.5, 4.2), 0.8 / len(models)
    axes = figure.subplots()
    for at, model in enumerate(models):
        own = {
            groups.index(group): mean for (group, series), mean in means.items() if series == model
        }
        places = [place - 0.4 + (at + 0.5) * width for place in own]
        values, errors = ([mean[part] for mean in own.values()] for part in (0, 1))
        colour = COLOURS[_MODELS.index(model)]
        bars = axes.bar(places, values, 0.9 * width, yerr=errors, label=model, color=colour)
        axes.bar_label(bars, fmt="%.0f", fontsize=7, padding=2)
    axes.set_xticks(range(len(groups)), groups, parse_math=False)
    axes.set(xlabel=labels[0].capitalize(), ylabel=labels[1])
    axes.set_title(title, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    if len(models) > 1:
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    figure.supxlabel(textwrap.fill(caption, 130), fontsize=6, color="0.4", parse_math=False)
    save_figure(figure, path)


def scan_path_plot(path: Path, traces: Sequence[TrialFixations]) -> None:
    """A panel for each trace: its keyboard, samples and numbered fixations."""
    from matplotlib.patches import Rectangle

    columns = math.ceil(math.sqrt(len(traces)))
    rows = math.ceil(len(traces) / columns)
    figure = new_figure(5.5 * columns, 4 * rows)
    for at, (trial, fixations, _) in enumerate(traces, start=1):
        axes: Any = figure.add_subplot(rows, columns, at, aspect="equal")
        for letter, key in trial.keyboard.keys.items():
            axes.add_patch(Rectangle((key.left, key.top), *key[2:], fc="0.96", ec="0.8"))
            axes.text(
                *key[:2], letter.upper(), ha="center", va="center", c="0.55", parse_math=False
            )
        seen = [sample for sample in trial.samples if sample.usable]
        axes.plot([s.x for s in seen], [s.y for s in seen], c=COLOURS[2], lw=0.6)
        xs, ys = [f.x for f in fixations], [f.y for f in fixations]
        sizes = [min(f.duration_ms, 1500) for f in fixations]
        axes.scatter(xs, ys, sizes, COLOURS[5], alpha=0.45, zorder=3)
        for number, fixation in enumerate(fixations[:99], start=1):
            axes.text(*fixation[2:], number, ha="center", va="center", size=7, zorder=4)
        axes.set_title(f"{trial.participant} {trial.trial}: {trial.word}", parse_math=False)
        axes.invert_yaxis()
        axes.axis("off")
    save_figure(figure, path)
