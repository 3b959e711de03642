"""First guesses in context, on real traces with real webcams' errors added.

    python -m benchmarks.webcam.words DATA [COMMAND]

Each typist is scored by a model fitted without them, through `COMMAND decode` (default `yarbus`),
so another release can be measured on the same trials. "By occurrence" weighs each trace by how
often its word comes in the test sentences.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import yarbus
from benchmarks.common import fitted_without, percent
from benchmarks.webcam.errors import CONDITIONS, RealWebcam
from tools import texts
from yarbus.app.formats.model_files import save_model
from yarbus.models.language.text import WORD

CORNER_PX, SCREEN_PX = np.array([28, 128]), np.array([1000, 562.5])
"""The screen, in the pixels of GazeKeyboard's picture: its QWERTY keys fill the width."""
PX_PER_DEG = 1000 / 32
_TYPISTS = ("p01", "p02", "p04", "p06")
_SITTINGS = 2
_WORDS_A_ROUND = 6
_BETWEEN_WORDS_MS = 1000


def contexts(data: Path, name: str) -> dict[str, list[str]]:
    """For each word, the texts that come before it in sentences that the prior never saw."""
    before = defaultdict(list)
    for line in texts.unseen(data, name):
        for match in WORD.finditer(line):
            before[match[0].lower()].append(line[: match.start()])
    return before


def sitting(
    trials: Sequence[yarbus.Trial], webcam: RealWebcam, before: dict[str, list[str]], seed: int
) -> Iterator[yarbus.Trial]:
    """The trials in a new order, filmed, each with one of its word's contexts if it has any."""
    rng = random.Random(seed)
    for at, trial in enumerate(rng.sample(trials, len(trials))):
        gaze = np.array([sample[:3] for sample in trial.samples if sample.usable])
        rows = webcam.film(gaze[:, 0], (gaze[:, 1:] - CORNER_PX) / SCREEN_PX, at // _WORDS_A_ROUND)
        webcam.wait(_BETWEEN_WORDS_MS)
        rows[:, 1:] = rows[:, 1:] * SCREEN_PX + CORNER_PX
        details = {"context": rng.choice(before.get(trial.word) or [""])}
        samples = [yarbus.Sample(*row) for row in rows.round(1).tolist()]
        yield replace(trial, participant=str(seed), samples=samples, details=details)


def decode(command: str, data: Path, trials: list[yarbus.Trial], model: yarbus.Model) -> list[dict]:
    with tempfile.TemporaryDirectory() as name:
        folder, key = Path(name), ["participant", "trial"]
        (folder / "layouts.csv").write_bytes((data / "gazekeyboard" / "layouts.csv").read_bytes())
        rows = [(t.participant, t.trial, "qwerty", t.details["context"]) for t in trials]
        pd.DataFrame(rows, columns=[*key, "layout", "context"]).to_csv(
            folder / "trials.csv", index=False
        )
        rows = [(t.participant, t.trial, *sample[:3], 1) for t in trials for sample in t.samples]
        pd.DataFrame(rows, columns=[*key, "t_ms", "x", "y", "valid"]).to_csv(
            folder / "samples.csv", index=False
        )
        save_model(folder / "model.json", model)
        options = ["--prior", "context", "--px-per-deg", str(PX_PER_DEG)]
        arguments = [command, "decode", name, *options, "--model", str(folder / "model.json")]
        lines = subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line) for line in lines.splitlines()]


def calibration_error(right: Sequence[bool], sure: Sequence[float]) -> float:
    bins = np.minimum(np.array(sure) * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, np.array(sure) - right)).sum() / len(right))


def main(data: Path, command: str = "yarbus") -> None:
    before = contexts(data, "aac_test")
    qwerty = [t for t in yarbus.load_trials(data / "gazekeyboard") if t.keyboard.name == "qwerty"]
    for condition in CONDITIONS:
        right, in_five, sure, uses, each = [], [], [], [], []
        for at, typist in enumerate(_TYPISTS):
            own = [trial for trial in qwerty if trial.participant == typist]
            trials = [
                trial
                for number in range(at * _SITTINGS, (at + 1) * _SITTINGS)
                for trial in sitting(own, RealWebcam(data, condition, number), before, number)
            ]
            lines = decode(command, data, trials, fitted_without(data, typist))
            for trial, line in zip(trials, lines, strict=True):
                right.append(line["words"][0][0] == trial.word)
                in_five.append(trial.word in dict(line["words"][:5]))
                sure.append(line["words"][0][1])
                uses.append(len(before.get(trial.word, ())))
            each.append(f"{typist} {100 * np.mean(right[-len(trials) :]):.1f}")
        print(
            f"{condition}, {len(right)} words: first {percent(right)}, in five {percent(in_five)}, "
            f"first by occurrence {100 * np.average(right, weights=uses):.1f}, "
            f"calibration error {calibration_error(right, sure):.3f}; {', '.join(each)}",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
