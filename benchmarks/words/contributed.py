"""How often the first guess is right on contributed gaze, and how well its sentences are read.

    python -m benchmarks.words.contributed FOLDER [FOLDER ...]

A contribution holds only traces that came to the right word, so these figures are too high.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from yarbus import Lexicon, load_model, load_trials
from yarbus.app.analysis.words.decoding import TrialFixations, decode_traces, traces_of
from yarbus.app.analysis.words.sentences import decode_sentences
from yarbus.app.analysis.words.training import unusable
from yarbus.app.text.measures import msd_error_rate
from yarbus.models.language.script import script_for
from yarbus.models.words.model import Model


def by_language(
    folders: list[Path], model: Model
) -> Iterator[tuple[Lexicon, list[TrialFixations]]]:
    """Each folder apart, since the p1 of one is not the p1 of another."""
    for folder in folders:
        trials = load_trials(folder)
        for language in dict.fromkeys(trial.details["language"] for trial in trials):
            own = [trial for trial in trials if trial.details["language"] == language]
            yield Lexicon.for_language(language), list(traces_of(own, model.usual_ivt))


def words(folders: list[Path], model: Model) -> None:
    ranks = defaultdict(list)
    for lexicon, traces in by_language(folders, model):
        for trace, posterior in decode_traces(
            [t for t in traces if not unusable(t)], lexicon, model
        ):
            trial, best = trace.trial, [word for word, _ in posterior.top(5)]
            group = trial.details["source"], trial.details["method"]
            ranks[group].append(best.index(trial.word) if trial.word in best else 5)
    print("| Source | Method | Traces | First, % | Within five, % |\n|---|---|---|---|---|")
    for (source, method), found in sorted(ranks.items()):
        first, five = (100 * sum(rank < n for rank in found) / len(found) for n in (1, 5))
        print(f"| {source} | {method} | {len(found)} | {first:.0f} | {five:.0f} |")


def sentences(folders: list[Path], model: Model) -> None:
    errors = defaultdict(list)
    for lexicon, traces in by_language(folders, model):
        for (trial, *_), reading in decode_sentences(
            traces, lexicon, model, suggest=model.usual_ivt
        ):
            text = script_for(lexicon.language).lower(reading.text)
            errors[trial.details["source"]].append(msd_error_rate(trial.word, text))
    print("\n| Source | Sentences | Characters wrong, % |\n|---|---|---|")
    for source, rates in sorted(errors.items()):
        print(f"| {source} | {len(rates)} | {100 * fmean(rates):.1f} |")


def main(folders: list[Path]) -> None:
    model = load_model()
    words(folders, model)
    sentences([inner for folder in folders if (inner := folder / "sentences").is_dir()], model)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
