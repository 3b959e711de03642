"""What release 80a0e67 stored, and what it made of it, stays as it was."""

import gzip
import hashlib
import json
import re
from pathlib import Path

import pytest

from yarbus import load_trials

GOLDEN = Path(__file__).parents[1] / "stored" / "1" / "golden"
EXPECTED = json.loads((GOLDEN / "expected.json").read_text("utf-8"))


@pytest.fixture(params=["qwerty", "alphabetical", "random"])
def golden(request, tmp_path):
    return unpacked(request.param, tmp_path), EXPECTED[request.param]


def unpacked(layout, folder):
    path = folder / f"{layout}.jsonl"
    path.write_bytes(gzip.decompress((GOLDEN / f"{layout}.jsonl.gz").read_bytes()))
    return path


def test_a_recording_replays_to_its_words_and_text(golden, yarbus):
    path, expected = golden
    result = yarbus("replay", path, "--headless")
    lines = result.stdout.splitlines()
    assert [line for line in lines if "=>" in line] == expected["words"]
    assert (lines[-1], result.stderr) == (expected["text"], "")


def test_a_recording_exports_the_same_files(golden, yarbus, tmp_path):
    path, expected = golden
    for kind in ("csv", "trials", "bids"):
        yarbus("export", path, "--format", kind, "--ivt", "paper", "--out", tmp_path / kind)
    for name, content in expected["exports"].items():
        data = (tmp_path / name).read_bytes()
        data = gzip.decompress(data) if name.endswith(".gz") else data
        assert content in (as_released(data.decode(), expected), hashlib.sha256(data).hexdigest())


def as_released(table, expected):
    """That release blanked a practice word's label in place of the deleted word before it."""
    prompt = expected["words"][6].split()[1]
    table = table.replace(",tomorrow,,", ",tomorrow,tomorrow,")
    table = table.replace(f",{prompt},{prompt},", f",{prompt},,")
    table = re.sub(rf"n/a(\n.*\t){prompt}\n", r"tomorrow\1n/a\n", table)
    return re.sub(rf"(,6,[^,]+,)(.*\n.*,7,[^,]+,){prompt}", r"\1tomorrow\2", table)


def test_labels_are_what_was_really_kept(golden):
    path, expected = golden
    labels = [trial.word for trial in load_trials(path)]
    assert labels.pop(6) == expected["words"][6].split()[1]  # the prompt of Practice
    assert labels == expected["meant"]


def test_a_recording_can_be_decoded_again_with_other_settings(yarbus, tmp_path):
    path = unpacked("qwerty", tmp_path)
    *_, then, now = yarbus("replay", path, "--headless", "--ivt", "30").stdout.splitlines()
    assert then == f"Typed at the time: {EXPECTED['qwerty']['text']}"
    assert now == "Bring more to, Friday. Zoë B12 please?"


def test_a_trained_model_gives_the_same_posteriors(yarbus, tmp_path):
    words, path = tmp_path / "words.txt", unpacked("qwerty", tmp_path)
    words.write_text("hello\nbring\nmore\nwater\nto\ntoo\nfriday\nplease\n")
    result = yarbus("decode", path, "--model", GOLDEN / "model.json", "--lexicon", words)
    for now, then in zip(result.stdout.splitlines(), EXPECTED["decoded"], strict=True):
        now, then = json.loads(now), json.loads(then)
        assert (now["trial"], now["fixations"]) == (then["trial"], then["fixations"])
        assert dict(now["words"]) == pytest.approx(dict(then["words"]), rel=1e-6, abs=1e-30)
