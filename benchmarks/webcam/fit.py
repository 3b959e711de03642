"""The median user's errors in the real webcam data, which the simulated webcams are set to.

python -m benchmarks.webcam.fit DATA
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.webcam.errors import table

SCREEN_DEG = np.array([32, 18])
_AXES = ["dx", "dy"]


def rms_deg(errors: pd.DataFrame, rows: pd.DataFrame) -> np.ndarray:
    return ((errors**2).groupby(rows.participant).mean() ** 0.5).median().to_numpy() * SCREEN_DEG


def main(data: Path) -> None:
    frames, looks = table(data, "frames"), table(data, "looks")
    offsets = frames.groupby(["participant", "look"])[_AXES].transform("mean")
    scatter = (frames[_AXES] - offsets).groupby(frames.participant)
    steps_ms = frames.groupby(["participant", "look"]).t_ms.diff()
    print(f"rate {1000 / steps_ms.mean():.1f} Hz")
    print("scatter", rms_deg(frames[_AXES] - offsets, frames).round(2))
    print("its correlation", scatter.agg(pd.Series.autocorr).median().to_numpy().round(2))
    print("recalibrated, each 5 s", rms_deg(offsets, frames).round(2))
    warp = looks.groupby(["participant", "target_x", "target_y"])[_AXES].transform("mean")
    print("at home, by place", rms_deg(warp, looks).round(2))
    print("at home, by place and round", rms_deg(looks[_AXES] - warp, looks).round(2))
    for name, errors in (("by place", warp), ("by round", looks[_AXES] - warp)):
        shared = errors.groupby([looks.participant, looks["round"]]).transform("mean")
        print(f"  {name}, the same everywhere", rms_deg(shared, looks).round(2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
