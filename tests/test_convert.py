import runpy
from pathlib import Path

import numpy as np
import pytest

from yarbus import load_trials
from yarbus.app.studies.folders import load_study
from yarbus.drivers.files.table import Table

convert = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "convert.py"))["convert"]


def test_a_clone_of_taskvis_gives_the_study(data, tmp_path):
    convert(data / "sources" / "Scanpath_Analysis", tmp_path)
    ours, known = load_study(tmp_path / "taskvis"), load_study(data / "taskvis")
    assert len(ours.trials) == 4 and all(trial in known.trials for trial in ours.trials)
    assert ours.areas == {"1": known.areas["1"]}


def test_a_clone_of_gazekeyboard_gives_the_trials(data, tmp_path):
    convert(data / "sources" / "GazeKeyboard", tmp_path)
    trials = load_trials(tmp_path / "gazekeyboard")
    assert [trial.word for trial in trials[:4]] == ["old", "found", "side", "go"]
    assert np.allclose([s[:3] for s in trials[0].samples[:2]], [(0, 855, 311), (30.1, 857, 309)])
    ours, known = (
        Table.read(its / "gazekeyboard" / "layouts.csv", ["key"]) for its in (tmp_path, data)
    )
    for names, tolerance in ((("x", "y"), 0.11), (("width",), 4)):
        assert np.array(ours.numbers(*names)) == pytest.approx(
            np.array(known.numbers(*names)), abs=tolerance
        )
