from dataclasses import replace

import pytest
from click.testing import CliRunner

from yarbus import Box, Trial, load_model, load_trials, make_keyboard, simulate_trial
from yarbus.app.analysis.export import export_trials
from yarbus.app.analysis.player.playback import GazeFileOptions, Playback
from yarbus.app.analysis.words.decoding import traces_of
from yarbus.app.analysis.words.recorded import DecodingChoices
from yarbus.app.analysis.words.training import unusable
from yarbus.app.commands import main
from yarbus.app.formats.recording import Recorder
from yarbus.app.formats.recording.records import Calibrated, Header, Shown, Started, Word
from yarbus.app.formats.setup import Setup
from yarbus.models.gaze.calibration import Calibration
from yarbus.models.gaze.fixations import ADAPTIVE
from yarbus.models.language.lexicon import Lexicon
from yarbus.models.language.personal import PersonalWords, Vocabulary
from yarbus.stimuli.screen import Screen

KEYBOARD = make_keyboard("qwerty", Box(600, 500, 1100, 400))
SAMPLES = simulate_trial("oksanka", KEYBOARD, 40, 1)
TRIAL = Trial("=1+1", "1", KEYBOARD, SAMPLES, "oksanka")


def export(*args):
    result = CliRunner().invoke(main, ["export", *map(str, args)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_trials_come_back_with_their_participant_and_the_scale_given(tmp_path):
    export_trials(tmp_path / "a", [TRIAL])
    export(tmp_path / "a", "--format", "trials", "--px-per-deg", 25, "--out", tmp_path / "b")
    (trial,) = load_trials(tmp_path / "b")
    assert (trial.participant, trial.px_per_deg, len(trial.samples)) == ("=1+1", 25, len(SAMPLES))


@pytest.mark.parametrize(("label_ok", "is_used"), [("No", False), ("0", False), ("yes", True)])
def test_a_doubted_label_is_not_trained_on(label_ok, is_used):
    (trace,) = traces_of([replace(TRIAL, details={"label_ok": label_ok})], ADAPTIVE, 40)
    assert (not unusable(trace)) == is_used


def test_the_player_knows_the_persons_own_words(tmp_path):
    vocabulary = Vocabulary(Lexicon.for_language("en"), PersonalWords())
    vocabulary.add("Oksanka")
    pointer = Calibration("mouse", Screen())
    setup = Setup("mouse", load_model(), ADAPTIVE, pointer, words=vocabulary.personal)
    recorder = Recorder(tmp_path / "r.jsonl", Header("mouse", Screen()))
    word = Word(0, SAMPLES[-1].t_ms, "oksanka")
    started = Started(setup, "", "")
    for item in (started, Calibrated(pointer), Shown(0, KEYBOARD, 40), *SAMPLES, word):
        recorder.write(item)
    recorder.close()
    history = (
        Playback(tmp_path / "r.jsonl", GazeFileOptions()).analyse(0, DecodingChoices()).history
    )
    assert next(iter(history)) == "oksanka"
