"""The measures and the design, against examples worked by hand."""

import itertools
import math
from collections import Counter

import pytest

from yarbus.app.analysis.text_entry.scores import Means, score_phrase
from yarbus.app.analysis.text_entry.statistics import compare, holm, learning_curve
from yarbus.app.formats.text_entry import Prompt, Transcription
from yarbus.app.studies.text_entry.design import PhraseDesign, balanced_latin_square
from yarbus.app.studies.text_entry.phrase_file import read_phrases
from yarbus.app.text import measures
from yarbus.app.text.phrase_set import english_phrases
from yarbus.app.typing.speed_test import speeds
from yarbus.stimuli.errors import YarbusError


@pytest.mark.parametrize(
    ("presented", "transcribed", "distance"),
    [
        ("kitten", "sitting", 3),
        ("quickly", "qucehkly", 3),
        ("the quick brown fox", "the quixck brwn fox", 2),
        ("ab", "ba", 2),
        ("abc", "", 3),
        ("", "", 0),
    ],
)
def test_minimum_string_distance(presented, transcribed, distance):
    assert measures.minimum_string_distance(presented, transcribed) == distance
    assert measures.minimum_string_distance(transcribed, presented) == distance


def test_rates():
    # 43 characters in 20 s: 42 / 20 x 12.
    pangram = "the quick brown fox jumps over the lazy dog"
    assert measures.words_per_minute(pangram, 20) == pytest.approx(25.2)
    assert math.isnan(measures.words_per_minute("", 0))
    # "th quix<ck brpown": C = 13 and INF = 2 of 15, and one character was erased.
    rates = measures.error_rates("the quick brown", "th quick brpown", erased=1)
    assert (*rates, rates.total) == pytest.approx((2 / 16, 1 / 16, 3 / 16))
    assert measures.msd_error_rate("quickly", "qucehkly") == 3 / 8


def test_a_correction_erases_only_what_it_changes():
    pairs = [
        ("a cat", "a ca"),
        ("a cat", "a"),
        ("a cot ran", "a cat ran"),
        ("a", "a cat"),
        ("aa", "a"),
    ]
    assert [measures.erased_characters(*pair) for pair in pairs] == [1, 4, 1, 0, 1]


def test_a_paired_comparison():
    def people(*rates):
        return {f"p{at}": Means(wpm, 0, 0, 0, 0) for at, wpm in enumerate(rates)}

    # Differences 1 to 5: mean 3, SD 1.5811, SEM 0.7071, and t(4) at 95% is 2.776. One is unpaired.
    methods = {"dwell": people(10, 8, 12, 9, 11), "words": people(11, 10, 15, 13, 16, 99)}
    (row,) = compare(methods, "wpm")
    expected = (5, 3, 1.037, 4.963, 4.243, 0.0132, 0.0132, 2 / 32, 1.897)
    assert row[3:] == pytest.approx(expected, abs=1e-3)
    assert math.isnan(compare(methods, "corrected_error")[0].p)
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def copied(method, seconds, text="a" * 11, block=1, dwell_ms=0):
    return Transcription(Prompt(1, method, "a" * 11, block), text, 0, 0, seconds, dwell_ms=dwell_ms)


def test_a_power_law_is_recovered():
    results = [copied("words", 12 / block**0.5, block=block) for block in (1, 2, 3, 4)]
    curve = learning_curve([score_phrase(result, "p", "mouse") for result in results])
    assert curve[1:] == pytest.approx((10, 0.5, 1))


def test_speed_does_not_excuse_many_errors():
    results = [
        copied("dwell", 12, dwell_ms=700),
        copied("dwell", 10, dwell_ms=600),
        copied("words", 3, "a" * 8 + "bbb"),
        copied("sentences", 1, block=0),
    ]
    assert [speed[:3] for speed in speeds(results)] == [("dwell", 600, 12), ("words", 0, 40)]


@pytest.mark.parametrize("size", range(1, 6))
def test_the_latin_square_is_balanced(size):
    rows = balanced_latin_square(size)
    places = Counter(place for row in rows for place in enumerate(row))
    pairs = Counter(pair for row in rows for pair in itertools.pairwise(row))
    assert (len(places), len(pairs)) == (size * size, size * (size - 1))
    assert {*places.values(), *pairs.values()} == {len(rows) // size}


def test_sittings_go_on_counting_blocks_with_new_phrases():
    prompts = PhraseDesign(english_phrases(), ("dwell", "words"), 2, 1, 1, 2).prompts("p2", 1)
    assert (
        " ".join(f"{p.method[0]}{p.block}" for p in prompts)
        == "w0 w1 w2 d0 d1 d2 d0 d3 d4 w0 w3 w4"
    )
    assert len({prompt.text for prompt in prompts}) == 12


def test_the_phrases_are_not_in_the_training_text(data):
    trained_on = (data / "text" / "aac_train.txt").read_text("utf-8").lower()
    assert not [phrase for phrase in english_phrases() if phrase in trained_on]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_phrase_file_as_a_spreadsheet_saves_it(tmp_path, encoding):
    path = tmp_path / "phrases.csv"
    path.write_bytes('Phrase;;\r\n"Ja,  Grüße";;\r\n;;\r\n# no\r\nWie geht’s?\r\n'.encode(encoding))
    assert read_phrases(path, "de") == ("ja, grüße", "wie geht's?")


@pytest.mark.parametrize(
    "text",
    [
        "Ça va? Oui\nnon, text, merci",
        "Ça\u00a0va\u202f? Oui\nnon, text, merci",
        "My set\n\nPhrases\nça va ? oui\nnon, text, merci",
        'id,Phrase,remarks\n1,ça va ? oui,checked\n2,"non, text, merci",\n3',
        "My set;\nid;text\n1;ça va ? oui\n2;non, text, merci",
    ],
)
def test_titles_other_columns_and_spaces_change_no_phrase(tmp_path, text):
    (path := tmp_path / "phrases.csv").write_text(text, "utf-8")
    assert read_phrases(path, "fr") == ("ça va ? oui", "non, text, merci")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no phrases"),
        ("ok\nпривет", "Line 2.*no key"),
        ("a" * 101, "100"),
        ("1\tgo", "columns"),
        ("1;go", "columns"),
        ('"go, now",checked', "columns"),
        ('"go\nnow"', "Line 1.*one line"),
    ],
)
def test_a_bad_phrase_file(tmp_path, text, cause):
    (path := tmp_path / "phrases.txt").write_text(text, "utf-8")
    with pytest.raises(YarbusError, match=cause):
        read_phrases(path, "en")


def test_a_table_of_phrases_is_not_misread_for_its_commas(tmp_path):
    (path := tmp_path / "a.csv").write_text('id, phrase\n1, more water\n2, "yes, please"\n')
    assert read_phrases(path, "en") == ("more water", "yes, please")
    path.write_text("if so, text\nmore water\n")
    assert read_phrases(path, "en") == ("if so, text", "more water")
    path.write_text("id,phrase\n1,yes, please\n")
    with pytest.raises(YarbusError, match=r"Line 2.*more cells than headings"):
        read_phrases(path, "en")
