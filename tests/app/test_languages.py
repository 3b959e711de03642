"""The simulated typist writes other languages, through the real session."""

import csv
from pathlib import Path

import pytest

from yarbus import load_model
from yarbus.app import locale
from yarbus.app.formats.recording.records import Word
from yarbus.app.formats.settings import NATIVE, Settings
from yarbus.app.typing.demo import plain_setup, simulated_gaze, tidy
from yarbus.app.typing.session import Session

with Path(__file__).with_name("languages.tsv").open(encoding="utf-8", newline="") as file:
    CASES = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
QUICK = [its for its in dict(CASES).items() if its[0] in ("fr", "es", "tr", "vi", "el", "he", "en")]
"""benchmarks/session/everyday.py takes the whole file."""


def type_out(text, language):
    """What was written, and the words that were traced."""
    setup = plain_setup(load_model(), Settings(NATIVE, language))
    session, traced = Session(setup), []
    for sample in simulated_gaze(tidy(text, language), setup, session.view):
        traced += [its.word for its in session.handle(sample) if isinstance(its, Word)]
    locale.use_language("en")
    return session.state.writer.draft.text, traced


@pytest.mark.parametrize(("language", "text"), QUICK)
def test_the_text_is_exact_and_mostly_traced(language, text):
    written, traced = type_out(text, language)
    assert written == text
    assert len(traced) >= 0.75 * sum(its.strip(".,").isalpha() for its in text.split())


def test_an_elision_that_is_not_listed_is_traced_in_two():
    written, traced = type_out("L'hippocampe ?", "fr")
    assert (written, traced[-1]) == ("L'hippocampe ?", "hippocampe")


def test_vowel_marks_are_spelled():
    assert type_out("مَن؟", "ar")[0] == "مَن؟"
