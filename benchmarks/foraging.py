"""Which two of four kinds of object is someone collecting? Real people (Bhat 2025).

    python benchmarks/foraging.py DATA [--write]

Each person is scored by a model trained on others. `--write` refits models/search.json on all.
"""

import csv
import itertools
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import write_builtin

from yarbus import Fixation, Item, TaskInference
from yarbus.models.hmm.topology import Moves, Topology
from yarbus.models.tasks.objects import task_example
from yarbus.models.words.builtin import untrained_model
from yarbus.models.words.training import fit_model

AFTER = (5, 10, 20, None)
FOLDS = 3
TRAINING_FIXATIONS = 20


def load(folder: Path) -> list[tuple]:
    """Person, objects, the two kinds sought, and the fixations after the first."""

    def rows(name: str) -> list[dict]:
        return list(csv.DictReader((folder / name).read_text().splitlines()))

    objects, fixations = defaultdict(list), defaultdict(list)
    for row in rows("objects.csv"):
        objects[row["display"]].append(Item(float(row["x"]), float(row["y"]), row["label"]))
    for row in rows("fixations.csv"):
        onset, duration, x, y = (float(row[name]) for name in ("onset_ms", "duration_ms", "x", "y"))
        fixations[row["participant"], row["trial"]].append(Fixation(onset, onset + duration, x, y))
    return [
        (row["participant"], objects[row["display"]], sorted(row["target"].split("|")), scan_path)
        for row in rows("trials.csv")
        if (scan_path := fixations[row["participant"], row["trial"]][1:])
    ]


def indices(objects: list[Item], kinds: list[str]) -> list[int]:
    return [at for at, item in enumerate(objects) if item.shape in kinds]


def fit(name: str, trials: list[tuple]) -> object:
    start = untrained_model(name)
    examples = [
        task_example(start, objects, indices(objects, kinds), scan_path[:TRAINING_FIXATIONS])
        for _, objects, kinds, scan_path in trials
    ]
    model = fit_model(start, examples)[0]
    if name != "search":
        return model

    # Baum-Welch learns long runs on target, which are true of easy searches and mislead in hard
    # ones. So each fixation is taken on its own, with the share on target that infers best.
    def independent(share: float) -> object:
        row = (share, round(1 - share, 2))
        parameters = replace(
            model.parameters["any"], topology=Topology(Moves(row, (row, row), (0, 0)))
        )
        return replace(model, parameters={"any": parameters})

    def accuracy(model: object) -> float:
        return np.mean(
            [
                right(infer(model, objects, scan_path), kinds)
                for _, objects, kinds, scan_path in trials
            ]
        )

    return max(map(independent, (0.55, 0.65, 0.75, 0.85)), key=accuracy)


def right(guesses: list[str], kinds: list[str]) -> list[bool]:
    return [guesses[:count][-1] == "|".join(kinds) for count in AFTER]


def infer(model: object, objects: list[Item], scan_path: list[Fixation]) -> list[str]:
    pairs = itertools.combinations(sorted({item.shape for item in objects}), 2)
    inference = TaskInference(objects, {"|".join(p): indices(objects, p) for p in pairs}, model)
    guesses = []
    for fixation in scan_path:
        inference.update(fixation)
        posterior = inference.posterior()
        guesses.append(max(posterior, key=posterior.get))
    return guesses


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
    if "--write" in sys.argv:
        credit = f"{len(trials)} trials of Bhat's 2025 foraging data"
        write_builtin(replace(fit("search", trials), trained_on=credit))
        return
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
