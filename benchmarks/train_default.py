"""Refits models/default.json on everyone in the GazeKeyboard recordings.

python benchmarks/train_default.py DATA
"""

import sys
from dataclasses import replace
from pathlib import Path

from common import real_traces, write_builtin

from yarbus.app.analysis.training import train

if __name__ == "__main__":
    model, _ = train("default", real_traces(Path(sys.argv[1]) / "gazekeyboard"))
    credit = "GazeKeyboard, recorded by Andrew Kurauchi, Wenxin Feng and Ajjen Joshi"
    write_builtin(replace(model, trained_on=f"{model.trained_on} in {credit}"))
