import json

import pytest
from click.testing import CliRunner

from yarbus import Box, make_keyboard, simulate_trial
from yarbus.app.commands import main

KEYBOARD = make_keyboard("qwerty", Box(960, 540, 1400, 420))


def trial_folder(folder, header, rows):
    """Every trial is the same trace, which fits `to` and `too` alike."""
    samples = simulate_trial("to", KEYBOARD, 40)
    tables = {
        "trials": [f"participant,trial,layout{header}"],
        "samples": ["participant,trial,t_ms,x,y"],
        "layouts": ["layout,key,x,y,width,height"],
    }
    tables["layouts"] += [
        f"q,{k},{b.x},{b.y},{b.width},{b.height}" for k, b in KEYBOARD.keys.items()
    ]
    for at, row in enumerate(rows):
        tables["trials"].append(f"p,{at},q{row}")
        tables["samples"] += [f"p,{at},{s.t_ms},{s.x},{s.y}" for s in samples if s.valid]
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines))
    (folder / "words.txt").write_text("to\ntoo\nyou\ngo\n")
    return folder, "--lexicon", folder / "words.txt"


def leaders(result):
    return [json.loads(line)["words"][0][0] for line in result.stdout.splitlines()]


def test_context_tells_apart_words_that_gaze_cannot(yarbus, tmp_path):
    trials = trial_folder(tmp_path, ",Context", [',"Yes, I love you"', ",I want", ","])
    assert leaders(yarbus("decode", *trials, "--prior", "context"))[:2] == ["too", "to"]
    assert leaders(yarbus("decode", *trials)) == ["to", "to", "to"]


def test_a_trial_may_be_a_sentence(yarbus, refused, tmp_path):
    trials = trial_folder(tmp_path, ",context", [",I want"])
    line = json.loads(yarbus("decode", *trials, "--sentences").stdout)
    assert line == {"participant": "p", "trial": "0", "text": "to"}
    assert "--prior uniform" in refused("decode", *trials, "--sentences", "--prior", "uniform")


def test_a_context_that_would_go_unused_or_is_missing_is_refused(refused, tmp_path):
    trials = trial_folder(tmp_path, "", [""])
    assert "column context" in refused("decode", *trials, "--prior", "context")
    assert "--prior context" in refused("decode", *trials, "--language-model", "neural")


def test_predict_answers_every_line(home):
    result = CliRunner().invoke(main, ["predict"], b"\xef\xbb\xbfThank\r\n\n\xff how are")
    assert leaders(result) == ["you", "i", "you"]
    chances = [chance for _, chance in json.loads(result.stdout.splitlines()[1])["words"]]
    assert len(chances) == 10 and chances == sorted(chances, reverse=True) and sum(chances) < 1
    assert not home.exists()


def test_a_neural_model_comes_from_a_folder(refused, tmp_path):
    pytest.importorskip("tokenizers")
    from tiny_language_models import write_tiny_model

    assert "config.json" in refused("predict", "--language-model", tmp_path)
    words = trial_folder(write_tiny_model(tmp_path, "llama"), "", [""])[2]
    plain, neural = (
        CliRunner().invoke(
            main, ["predict", f"--lexicon={words}", f"--language-model={name}"], "I want"
        )
        for name in ("NGRAM", tmp_path)
    )
    assert plain.exit_code == neural.exit_code == 0 and plain.stdout != neural.stdout
