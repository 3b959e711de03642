"""The public API takes what people have, or names the cause."""

import itertools
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from traces import QWERTY

import yarbus
from yarbus import Sample, YarbusError, detect_fixations, simulate_trial

SAMPLES = [
    Sample(*map(float, map(round, its[:3])), its.valid)
    for its in simulate_trial("water", QWERTY, 40)
]
FIXATIONS = list(detect_fixations(SAMPLES, 40))
FRAME = pd.DataFrame([its[:4] for its in SAMPLES], columns=["t_ms", "x", "y", "valid"])
LOST = FRAME.assign(x=FRAME.x.where(FRAME.valid)).drop(columns="valid")

FORMS = {
    "frame": lambda: FRAME,
    "other order and case": lambda: FRAME[["y", "valid", "x", "t_ms"]].rename(columns=str.upper),
    "rows": lambda: FRAME.itertuples(index=False),
    "rows with an index": lambda: FRAME.itertuples(),
    "records": lambda: FRAME.to_dict("records"),
    "columns": lambda: FRAME.to_dict("list"),
    "array": lambda: FRAME.to_numpy(float),
    "structured": lambda: FRAME.to_records(index=False),
    "uint16": lambda: FRAME.to_numpy(np.uint16),
    "uint16 in samples": lambda: [Sample(*row) for row in FRAME.to_numpy(np.uint16)],
    "NA": lambda: LOST.convert_dtypes(),
    "None": lambda: [Sample(s.t_ms, s.x if s.valid else None, s.y) for s in SAMPLES],
}


@pytest.mark.parametrize("form", FORMS)
def test_samples_in_any_form_give_the_same_fixations(form):
    assert len(FIXATIONS) >= 5 and list(detect_fixations(FORMS[form](), 40)) == FIXATIONS


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (FRAME[::-1], "backwards"),
        (FRAME.assign(t_ms=math.nan), "missing"),
        (FRAME.assign(t_ms=FRAME.t_ms / 1000), "seconds"),
        (FRAME.assign(t_ms=FRAME.t_ms * 1000), "far apart"),
        (FRAME.assign(t_ms=pd.to_timedelta(FRAME.t_ms, "ms")), "must be a number"),
        (FRAME.rename(columns={"t_ms": "time"}), "no t_ms"),
        (FRAME.to_numpy(float).T, "values"),
        ("gaze.csv", "must be a list"),
    ],
    ids=lambda its: its if isinstance(its, str) else "",
)
def test_samples_that_would_mislead_are_refused_with_the_cause(samples, cause):
    with pytest.raises(YarbusError, match=cause):
        detect_fixations(samples, 40)


def test_fixations_can_be_used_again_and_next_still_takes_one_from_a_stream_with_no_end():
    found = detect_fixations(iter(SAMPLES), 40)
    assert list(found) == list(found) == found[:] == FIXATIONS and len(found) == len(FIXATIONS)
    assert (next(found), list(found), found[-1]) == (FIXATIONS[0], FIXATIONS[1:], FIXATIONS[-1])
    endless = (Sample(17 * at, 300 * (at // 20 % 2), 0) for at in itertools.count())
    assert next(detect_fixations(endless, 40)).x == 0


def test_a_simulated_word_may_have_capitals_accents_and_apostrophes():
    assert simulate_trial("Zoë's", QWERTY, 40, np.int64(3)) == simulate_trial("zoes", QWERTY, 40, 3)


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "yarbus", "samples", tmp_path / "proszę.csv"]
    assert "proszę" in subprocess.run(command, capture_output=True).stderr.decode()


def test_on_windows_a_pipe_closed_early_is_no_error(yarbus, monkeypatch):
    def closed(*_):
        monkeypatch.setattr("yarbus.app.commands.sys.platform", "win32")
        monkeypatch.setattr(sys.stdout, "fileno", lambda: 1)
        raise OSError(22, "Invalid argument")

    monkeypatch.setattr("yarbus.app.commands.os.dup2", lambda *_: None)
    monkeypatch.setattr("yarbus.app.commands.type.add_launcher", closed)
    assert yarbus("type", "--add-launcher").exit_code == 0


@pytest.mark.parametrize("name", ["Con", "aux", "NUL", "com1"])
def test_a_profile_never_takes_the_name_of_a_windows_device(name, home):
    from yarbus.app.formats.profile import Profile, profile_names

    Profile(name).recordings_folder.mkdir(parents=True)
    assert profile_names() == [name] and Profile(name).folder.name.startswith("%")
    if sys.platform != "win32":
        (home / "profiles" / name).mkdir()  # as version 1 made it
        assert Profile(name).folder.name == name


WORDS = ["water", "later", "wafer"]
LEXICON = yarbus.Lexicon(WORDS, [1, 1, 1])


def decoded(decoder, fixations=FIXATIONS):
    for fixation in fixations:
        decoder.update(fixation)
    return decoder.posterior().top(3)


def test_a_models_name_rows_of_a_frame_and_a_series_serve_a_decoder():
    def decoder(model=None, prior=None):
        its = yarbus.Decoder(LEXICON, QWERTY, np.float32(40), model)
        its.start_word(prior=prior)
        return its

    assert decoded(decoder("TSHMM")) == decoded(decoder(yarbus.load_model("tshmm")))
    rows = pd.DataFrame(FIXATIONS).astype("uint16").itertuples()
    whole = [yarbus.Fixation(*map(math.floor, its)) for its in FIXATIONS]
    assert decoded(decoder(), rows) == decoded(decoder(), whole)
    by_word = pd.Series({"Wafer": 900, "later": 2, "water": 1})
    assert (
        decoded(decoder(prior=by_word)) == decoded(decoder(prior=[1, 2, 900])) != decoded(decoder())
    )
