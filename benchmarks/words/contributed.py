"""How often the first guess is right on contributed gaze, by source and method.

    python -m benchmarks.words.contributed FOLDER [FOLDER ...]

A contribution holds only traces that came to the right word, so these figures are too high.
"""

import sys
from collections import defaultdict
from pathlib import Path

from yarbus import Lexicon, load_model, load_trials
from yarbus.app.analysis.words.decoding import decode_traces, traces_of
from yarbus.app.analysis.words.training import unusable


def main(folders: list[Path]) -> None:
    model, ranks = load_model(), defaultdict(list)
    for folder in folders:
        trials = load_trials(folder)
        for language in dict.fromkeys(trial.details["language"] for trial in trials):
            own = [trial for trial in trials if trial.details["language"] == language]
            traces = [trace for trace in traces_of(own, model.usual_ivt) if not unusable(trace)]
            for trace, posterior in decode_traces(traces, Lexicon.for_language(language), model):
                trial, words = trace.trial, [word for word, _ in posterior.top(5)]
                group = trial.details["source"], trial.details["method"]
                ranks[group].append([*words, trial.word].index(trial.word) if words else 5)
    print("| Source | Method | Traces | First, % | Within five, % |\n|---|---|---|---|---|")
    for (source, method), found in sorted(ranks.items()):
        first, five = (100 * sum(rank < n for rank in found) / len(found) for n in (1, 5))
        print(f"| {source} | {method} | {len(found)} | {first:.0f} | {five:.0f} |")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
