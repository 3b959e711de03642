"""Refits models/words/search.json, on all the people of Bhat's 2025 foraging data.

python -m tools.train_search DATA
"""

import csv
import itertools
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from tools.datasets import write_builtin
from yarbus import Fixation, Item, TaskInference
from yarbus.models.hmm.topology import Moves, Topology
from yarbus.models.tasks.objects import task_example
from yarbus.models.words.builtin import untrained_model
from yarbus.models.words.training import fit_model

AFTER = (5, 10, 20, None)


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


if __name__ == "__main__":
    trials = load(Path(sys.argv[1]) / "foraging")
    credit = f"{len(trials)} trials of Bhat's 2025 foraging data"
    write_builtin(replace(fit("search", trials), trained_on=credit))
