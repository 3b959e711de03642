"""Which two of four kinds of object is someone collecting? Real people (Bhat 2025).

    python -m benchmarks.tasks.foraging DATA

Each person is scored by a model trained on others.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from tools.train_search import AFTER, fit, infer, load, right
from yarbus import Fixation, Item

FOLDS = 3


def most_dwell(objects: list[Item], scan_path: list[Fixation]) -> list[str]:
    dwell, guesses = Counter(dict.fromkeys(sorted({item.shape for item in objects}), 0)), []
    for fixation in scan_path:
        nearest = min(
            objects, key=lambda item: (item.x - fixation.x) ** 2 + (item.y - fixation.y) ** 2
        )
        dwell[nearest.shape] += fixation.duration_ms
        guesses.append("|".join(sorted(kind for kind, _ in dwell.most_common(2))))
    return guesses


def main(data: Path) -> None:
    trials = load(data / "foraging")
    people = sorted({trial[0] for trial in trials})
    print(f"{len(trials)} trials of {len(people)} people; right after {AFTER} fixations")
    for name in ("most dwell", "sshmm", "search"):
        scores = []
        for fold in range(FOLDS):
            held_out = people[fold::FOLDS]
            rest = [trial for trial in trials if trial[0] not in held_out]
            model = None if name == "most dwell" else fit(name, rest)
            for person, objects, kinds, scan_path in trials:
                if person in held_out:
                    guesses = (
                        infer(model, objects, scan_path)
                        if model
                        else most_dwell(objects, scan_path)
                    )
                    scores.append(right(guesses, kinds))
        print(f"{name:12}", (100 * np.mean(scores, 0)).round(1), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
