import csv
import string

import numpy as np
import pytest
import wordfreq

from yarbus import Lexicon, YarbusError
from yarbus.models.language.lexicon import key_paths
from yarbus.models.language.personal import PersonalWords, Vocabulary
from yarbus.models.language.prior import Context
from yarbus.models.language.script import LANGUAGES, script_for
from yarbus.models.language.text import sentences_of
from yarbus.models.words.saliency import similar_by_shape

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


def test_every_language_of_wordfreq_has_keys_for_its_letters_or_a_reason():
    for language in wordfreq.available_languages():
        if language not in LANGUAGES:
            with pytest.raises(YarbusError, match=r"cannot type '..': [A-Z]"):
                Lexicon.for_language(language)
            continue
        script = script_for(language)
        assert all(
            key_paths([script.alphabet[-1] + its for its in script.letters], {*script.alphabet})
        )
        assert len(script.marks) == 3  # the bar has no room for more
    assert len(LANGUAGES) == 36


@pytest.mark.parametrize(
    ("language", "written", "lacking"),
    [
        ("en", "MND BiPAP riluzole GP London Friday Mary's I'm may bill", "e"),
        ("de", "Straße Garten groß dass heute", "strasse daß"),
        ("fr", "c'est j'ai l'eau qu' Lyon", "c'eau l'et"),
        ("it", "l'acqua c'è un un'ora", "b"),
        ("ca", "l'aigua m'agrada", "b"),
        ("es", "e u España", "b"),
        ("el", "καλός Αθήνα", "καλόσ"),
        ("tr", "İstanbul ışık", "b"),
    ],
)
def test_words_are_as_they_are_written(language, written, lacking):
    lexicon = ENGLISH if language == "en" else Lexicon.for_language(language, 10_000)
    words = [script_for(language).lower(its).removesuffix("'") for its in written.split()]
    assert set(words) <= lexicon.index.keys()
    assert " ".join(map(lexicon.display, words)) == written
    assert not set(lacking.split()) & lexicon.index.keys()


def test_each_language_has_its_own_offensive_words():
    def offends(word, language):
        return Lexicon([word], [1], language).is_offensive(word)

    assert not (offends("cum", "ro") or offends("slut", "sv") or offends("retard", "fr"))
    assert offends("merde", "fr") and offends("slut", "en")


def test_a_letter_takes_the_nearest_key():
    assert key_paths(["một", "được"], set(script_for("vi").alphabet)) == ["môt", "đươc"]
    assert key_paths(["один", "ёж", "мой"], set(script_for("ru").alphabet)) == ["один", "еж", "мой"]


def test_one_look_may_stand_for_several_words():
    lexicon = Lexicon(["e", "è", "a", "ed"], [4, 3, 2, 1], "it")
    assert lexicon.one_letter_words("e", set("ade")) == ["e", "è"]


def test_a_unit_is_expected_after_a_number():
    vocabulary, at = Vocabulary(ENGLISH, PersonalWords()), ENGLISH.index["ml"]
    after = [vocabulary.prior_after(Context(its))[at] for its in ("Give 2.5", "Give me")]
    assert after[0] > 100 * after[1]


def test_sentences_end_as_their_language_has_it():
    assert sentences_of("At 3 p.m. today. Dr. X", "en") == [
        ["at", "3", "p", "m", "today"],
        ["dr", "x"],
    ]
    assert sentences_of("Τι; Ναι", "el") == [["τι"], ["ναι"]]
    assert sentences_of("Işık İyi", "tr") == [["ışık", "iyi"]]
    assert sentences_of("شكرًا لك؟ نعم", "ar") == [["شكرًا", "لك"], ["نعم"]]


def test_a_text_teaches_context_in_any_script_and_no_capital_from_a_first_word():
    vocabulary = Vocabulary(Lexicon(["ılık", "su", "çay"], [1, 1, 9], "tr"), PersonalWords())
    vocabulary.learn_text("Ilık su. " * 30 + "Çay demlik. Demlik.")
    assert vocabulary.next_words(Context("Ilık"), 1)[0][0] == "su"
    assert vocabulary.personal.added == ("demlik",)


def test_a_person_can_give_a_listed_word_its_capital():
    vocabulary = Vocabulary(ENGLISH, PersonalWords())
    vocabulary.add("Bill")
    assert vocabulary.display("bill") == "Bill"
    assert vocabulary.lexicon.prior == pytest.approx(ENGLISH.prior)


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
