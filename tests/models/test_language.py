import csv
import string

import numpy as np
import pytest

from yarbus import Lexicon, YarbusError
from yarbus.models.language.lexicon import key_paths
from yarbus.models.language.personal import PersonalWords, Vocabulary
from yarbus.models.language.prior import Context
from yarbus.models.saliency import similar_by_shape

ENGLISH = Lexicon.for_language()


def test_the_lexicon_is_clean():
    assert len(ENGLISH.words) == 50_000
    assert {word for word in ENGLISH.words if len(word) == 1} == {"a", "i"}
    assert not {"https", "www", "dont", "im"} & set(ENGLISH.words)
    assert {"don't", "i'm", "we're", "were", "o'clock", "shit"} <= set(ENGLISH.words)
    assert all(ENGLISH.index[word] < 3000 for word in ("thirsty", "suction", "commode"))


def test_only_offensive_words_are_marked():
    assert ENGLISH.is_offensive("fucking")
    assert not any(map(ENGLISH.is_offensive, ("class", "title", "peacock", "grape", "cocktail")))


def test_accents_apostrophes_and_doubles_need_no_key():
    words = ["hello", "it's", "café", "straße", "i'll", "zoo", "日本"]
    paths = key_paths(words, set(string.ascii_lowercase[:25]))
    assert paths == ["helo", "its", "cafe", "strase", "il", "", ""]


def test_other_languages():
    assert "für" in Lexicon.for_language("de", 200).words
    with pytest.raises(YarbusError, match="no language"):
        Lexicon.for_language("xx")


def test_counts_are_merged_across_letter_case():
    lexicon = Lexicon(["Cat", "cat", "dog"], [1, 2, 1])
    assert (lexicon.words, lexicon.prior.tolist()) == (("cat", "dog"), [0.75, 0.25])


def test_words_and_pairs_are_learned_and_unlearned():
    vocabulary, at = Vocabulary(ENGLISH, PersonalWords()), ENGLISH.index["porridge"]
    vocabulary.learn("porridge", "more")
    assert (
        vocabulary.prior_after(Context("more"))[at]
        > 10 * vocabulary.prior_after(Context("less"))[at]
        > 100 * ENGLISH.prior[at]
    )
    assert vocabulary.prior_after(Context("more")).sum() == pytest.approx(1)
    vocabulary.unlearn("porridge", "more")
    assert vocabulary.personal == PersonalWords()


def test_a_text_teaches_names_that_recur():
    vocabulary = Vocabulary(ENGLISH, PersonalWords())
    vocabulary.learn_text("Ask Oksanka. Tell Oksanka teh newz.")
    vocabulary.remove("water")
    assert vocabulary.personal.added == ("Oksanka",)
    assert "water" not in vocabulary.lexicon.index


def test_letters_of_like_shape_look_alike_to_people(data):
    text = (data / "letters" / "simpson2013_uppercase.csv").read_text().lower()
    ratings = {row["letter"]: row for row in csv.DictReader(text.splitlines())}
    chosen = [float(ratings[a][b]) for a, others in similar_by_shape().items() for b in others]
    assert np.median(chosen) > 3  # over all pairs it is 1.67
