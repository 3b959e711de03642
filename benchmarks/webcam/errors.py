"""Adds real webcams' frame times and errors to gaze from a good tracker.

Positions are fractions of the screen. `DATA/webcam` has two tables. `frames` has every frame of
people who were recalibrated before each 5 s fixation. `looks` has the median of each fixation of
people at home, on 13 targets in each of several rounds.
"""

import functools
from pathlib import Path

import numpy as np
import pandas as pd

CONDITIONS = ("recalibrated", "at home")
_FIXATION_MS = 5000
_LONGEST_GAP_MS = 60
"""A frame that is further than this from any sample falls in a blink."""


@functools.cache
def table(data: Path, name: str) -> pd.DataFrame:
    rows = pd.read_csv(data / "webcam" / f"{name}.csv.gz")
    return rows.assign(dx=rows.x - rows.target_x, dy=rows.y - rows.target_y)


def users(data: Path, name: str, development: bool) -> list[str]:
    """Every other user is for choosing the model and fitting the simulator; the rest are scored."""
    return sorted(set(table(data, name).participant))[int(development) :: 2]


class RealWebcam:
    """One user's run of frames, which goes on from one trace to the next and starts over."""

    def __init__(self, data: Path, condition: str, number: int, development: bool = False) -> None:
        """`number` chooses the user, and where in their run to begin."""
        names, frames = users(data, "frames", development), table(data, "frames")
        frames = frames[frames.participant == names[number % len(names)]]
        self._t_ms = (frames.t_ms + _FIXATION_MS * (frames.look.rank(method="dense") - 1)).values
        self._errors = frames[["dx", "dy"]].to_numpy()
        self._now_ms = 37_000.0 * number
        self._rounds: list[np.ndarray] = []
        if condition == "at home":
            means = frames.groupby("look")[["dx", "dy"]].transform("mean").to_numpy()
            self._errors = self._errors - means
            names, looks = users(data, "looks", development), table(data, "looks")
            own = looks[looks.participant == names[number % len(names)]]
            columns = ["target_x", "target_y", "dx", "dy"]
            self._rounds = [rows[columns].to_numpy() for _, rows in own.groupby("round")]

    def film(self, t_ms: np.ndarray, xy: np.ndarray, round_number: int) -> np.ndarray:
        """Rows of time, x and y, as the webcam would have given them for this gaze."""
        run_ms = self._t_ms[-1]
        laps = np.arange(int((t_ms[-1] - t_ms[0]) / run_ms) + 2)
        times = (self._t_ms + run_ms * laps[:, None]).ravel() - self._now_ms % run_ms + t_ms[0]
        frames = np.flatnonzero((times >= t_ms[0]) & (times <= t_ms[-1]))
        self._now_ms += t_ms[-1] - t_ms[0]
        nearest = np.interp(times[frames], t_ms, np.arange(len(t_ms))).round().astype(int)
        seen = np.abs(t_ms[nearest] - times[frames]) <= _LONGEST_GAP_MS
        frames, xy = frames[seen], xy[nearest[seen]]
        errors = self._errors[frames % len(self._errors)]
        if self._rounds:
            targets = self._rounds[round_number % len(self._rounds)]
            weights = 1 / ((((xy[:, None] - targets[:, :2]) * (16, 9)) ** 2).sum(2) + 1e-6)
            errors = errors + weights @ targets[:, 2:] / weights.sum(1, keepdims=True)
        return np.column_stack([times[frames], xy + errors])

    def wait(self, duration_ms: float) -> None:
        self._now_ms += duration_ms
