"""An evaluation's tables and plots, numbered as in the paper."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from .... import __version__
from ....models.words.builtin import untrained_model
from ....models.words.model import ANY, TRAITS
from ....stimuli.experiment import TASKS
from ..plots import bar_plot
from ..tables import write_table
from ..words.decoding import TrialFixations
from ..words.training import fixation_histograms, train
from .evaluation import Score

K = TypeVar("K", bound=Hashable)
_BINS = 9


class Mean(NamedTuple):
    """A mean percentage, with its standard error and its count of trials."""

    percent: float
    sem: float
    trials: int


def mean_of(values: Sequence[float], count: int) -> Mean:
    sem = statistics.stdev(values) / len(values) ** 0.5 if len(values) > 1 else 0.0
    return Mean(round(statistics.fmean(values), 2), round(sem, 2), count)


def accuracy(scores: Iterable[Score], by: Callable[[Score], K]) -> dict[K, Mean]:
    """The mean over folds, and its standard error."""
    groups: dict[K, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for score in scores:
        groups[by(score)][score.fold].append(score.right)
    return {
        key: mean_of(
            [100 * statistics.fmean(fold) for fold in folds.values()], sum(map(len, folds.values()))
        )
        for key, folds in groups.items()
    }


class PaperReport:
    """Writes the paper's tables and figures to a folder, stamped with version and settings."""

    def __init__(self, folder: Path, settings: str) -> None:
        self._folder, self._settings = folder, settings

    def table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        stamped = ((*row, __version__, self._settings) for row in rows)
        write_table(self._folder / f"{name}.csv", (*columns, "yarbus", "settings"), stamped)

    def figure(
        self, name: str, title: str, axes: tuple[str, str], means: Mapping[tuple[str, str], Mean]
    ) -> None:
        """`means` is by (group, series); `axes` names the groups and the percentage."""
        if means:
            rows = ((*key, *mean) for key, mean in means.items())
            self.table(name, (axes[0], "model", "percent", "sem", "count"), rows)
            caption = f"Yarbus {__version__}; {self._settings}"
            bar_plot(self._folder / f"{name}.svg", title, axes, means, caption)

    def searches(self, scores: Sequence[Score]) -> None:
        by_task = accuracy(scores, lambda score: (score.truth, score.model))
        ordered = dict(sorted(by_task.items(), key=lambda item: list(TASKS).index(item[0][0])))
        self.figure("figure6", "Inferring the counting task", ("task", "Right (%)"), ordered)

    def typing(self, scores: Sequence[Score]) -> None:
        smallest = min(score.lexicon for score in scores)
        first = (score for score in scores if score.lexicon == smallest)
        by_model = accuracy(first, lambda score: (str(smallest), score.model))
        self.figure("figure12", "Inferring the word", ("words", "Right (%)"), by_model)
        hmms = (score for score in scores if TRAITS[score.model].has_transitions)
        by_size = accuracy(hmms, lambda score: (str(score.lexicon), score.model))
        self.figure("figure13", "The size of the lexicon", ("words", "Right (%)"), by_size)

    def fitted(self, traces: Sequence[TrialFixations]) -> None:
        """Figure 10 and Table 1, which describe all the trials and score none."""
        histograms = fixation_histograms(untrained_model("dschmm"), traces)
        rows = (
            (sought, *bin_)
            for sought, histogram in sorted(histograms.items())
            for bin_ in histogram.most_common()
        )
        self.table("figure10_letters", ("sought", "fixated", "fixations"), rows)
        letter = (
            "w"
            if "w" in histograms
            else max(histograms, key=lambda sought: histograms[sought].total())
        )
        shares = {
            (key.upper(), "dschmm"): Mean(share, 0, 1) for key, share in _top(histograms[letter])
        }
        title = f"Keys fixated while seeking {letter.upper()}"
        self.figure("figure10_left", title, ("key", "Fixations (%)"), shares)
        tops = [
            [share for _, share in _top(histogram)] + [0.0] * _BINS
            for histogram in histograms.values()
        ]
        ranks = {
            (str(r + 1), "dschmm"): mean_of([t[r] for t in tops], len(tops)) for r in range(_BINS)
        }
        self.figure(
            "figure10_right", "The same, over all letters", ("rank", "Fixations (%)"), ranks
        )
        self.table("table1", ("parameter", "dswhmm", "paper"), _table1(traces))


def _top(histogram: Counter[str]) -> list[tuple[str, float]]:
    return [(key, round(100 * n / histogram.total(), 2)) for key, n in histogram.most_common(_BINS)]


def _table1(traces: Sequence[TrialFixations]) -> list[tuple[str, float, float | str]]:
    fitted = train("dswhmm", traces)[0].parameters[ANY]
    (tt, to), (ot, oo) = fitted.topology.moves.within
    on, off = fitted.topology.moves.entry
    pitch_deg = statistics.median(t.trial.keyboard.pitch_px / t.px_per_deg for t in traces)
    return [
        ("a_OO", oo, 0.71),
        ("a_OT", ot, 0.29),
        ("a_TT", tt, 0.67),
        ("a_TO", to, 0.33),
        ("pi_O", off, 0.95),
        ("pi_T", on, 0.05),
        *(
            (f"{name}_deg", fitted.emission[name] * pitch_deg, "3.6 (2-D)")
            for name in ("sd_x", "sd_y")
        ),
    ]
