import math
from collections import Counter

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yarbus import Lexicon, YarbusError
from yarbus.models.language import history, phrases
from yarbus.models.language.personal import PersonalWords, Vocabulary
from yarbus.models.language.prior import Context, NeuralPrediction, NgramPrior
from yarbus.models.language.text import sentences_of

ENGLISH = Lexicon.for_language()
GERMAN = Lexicon(["ich", "bin", "müde", "mutig", "du"], [5, 4, 1, 2, 3], "de")
SMALL = Lexicon(["i", "want", "water", "tea", "to", "zyxq"], [9, 5, 2, 2, 9, 1])
NOBODY = Vocabulary(ENGLISH, PersonalWords())


def write(vocabulary, sentence):
    words = sentence.split()
    for at, word in enumerate(words):
        vocabulary.learn(word, " ".join(words[:at]))


def offered(vocabulary, text, partner="", count=5):
    return [word for word, _ in vocabulary.next_words(Context(text, partner), count)]


def chance(vocabulary, word, *context):
    return vocabulary.prior_after(Context(*context))[vocabulary.lexicon.index[word]]


def test_sentences_end_at_marks_but_not_at_titles_or_decimals():
    text = "Hi! Dr. Wu’s fee is 2.5, OK?\nMr. and Mrs. Oh said so. "
    assert [" ".join(words) for words in sentences_of(text, "en")] == [
        *("hi", "dr wu's fee is 2 5 ok", "", "mr and mrs oh said so", ""),
    ]


@pytest.mark.parametrize(
    ("text", "word"), [("Thank", "you"), ("Fine. A glass of ", "water"), ("HOW ARE", "you")]
)
def test_the_sentence_so_far_gives_the_next_word(text, word):
    assert offered(NOBODY, text)[0] == word


def test_a_full_stop_starts_afresh():
    assert offered(NOBODY, "Thank.")[0] == "i"


@pytest.mark.parametrize("lexicon", [ENGLISH, SMALL, GERMAN, Lexicon(["zyxq", "qq"], [3, 1])])
@pytest.mark.parametrize("words", [[], ["i"], ["oh", "well", "i", "want"], ["zyxq"], ["ich"]])
def test_a_few_words_get_what_the_whole_vector_gives_them(lexicon, words):
    vocabulary = Vocabulary(lexicon, PersonalWords())
    for sentence in ("i want tea", "ich bin müde", "zyxq water"):
        vocabulary.log_probabilities(words, [0])
        write(vocabulary, sentence)
    vector = vocabulary.prior_after(Context(" ".join(words)))
    assert vector.sum() == pytest.approx(1, abs=1e-9)
    logs = vocabulary.log_probabilities(words, np.arange(len(vector))[::-1])
    np.testing.assert_allclose(logs, np.log(vector)[::-1], rtol=1e-9)


@settings(max_examples=15)
@given(*[st.text("aI .?\n’1é日\0", max_size=9)] * 2)
def test_no_context_rules_a_word_out(text, partner):
    prior = NOBODY.prior_after(Context(text, partner, NeuralPrediction("you", (0,))))
    assert prior.sum() == pytest.approx(1, abs=1e-9)
    assert (prior / ENGLISH.prior).min() > 0.05


def test_without_ngrams_frequencies_and_history_serve():
    vocabulary = Vocabulary(GERMAN, PersonalWords())
    np.testing.assert_allclose(vocabulary.prior_after(Context("ich")), GERMAN.prior, rtol=1e-12)
    for _ in range(4):
        write(vocabulary, "ich bin müde")
    assert offered(vocabulary, "Ich bin")[0] == "müde"
    assert [word for word, _ in vocabulary.completions(Context("ich bin"), "Mu", 5)] == [
        *("müde", "mutig"),
    ]
    assert vocabulary.completions(Context(), "mü", 5) == [("müde", 1)]
    assert vocabulary.completions(Context(), "x", 5) == []


def test_the_other_person_counts():
    assert chance(NOBODY, "yes", "", "Do you want some?") > 3 * chance(NOBODY, "yes", "")
    assert chance(NOBODY, "cocoa", "I like", "Cocoa?") > 100 * chance(NOBODY, "cocoa", "I like")


def test_advice_moves_the_prior_and_survives_json():
    prediction = msgspec.json.decode(
        msgspec.json.encode(NeuralPrediction("tea gone", (0, 30))), type=NeuralPrediction
    )
    plain, predicted = (
        NgramPrior(SMALL).prior_after(Context("i", "", a)) for a in (None, prediction)
    )
    assert (SMALL.words[plain.argmax()], SMALL.words[predicted.argmax()]) == ("want", "tea")
    for words, costs in [("a b", (1,)), ("a a", (1, 1)), ("a", (-1,)), ("a", (10**9,))]:
        with pytest.raises(YarbusError, match="prediction"):
            NeuralPrediction(words, costs)


def test_no_insult_or_stranger_is_offered_but_both_can_be_written():
    vocabulary = Vocabulary(ENGLISH, PersonalWords())
    write(vocabulary, "oh shit")
    context = Context("My name is", prediction=NeuralPrediction("john shit sarah", (10, 10, 10)))
    assert not {"john", "shit", "sarah"} & set(dict(vocabulary.next_words(context, 300)))
    assert len(vocabulary.next_words(context, 300)) == 300
    assert not {"sarah", "sara"} & set(dict(vocabulary.completions(Context(), "sar", 99)))
    assert vocabulary.completions(Context(), "fuck", 5) == []
    assert "monday" in dict(vocabulary.completions(Context(), "mon", 5))
    assert "sarah" in dict(vocabulary.completions(Context("", "Sarah rang."), "sar", 1))
    write(vocabulary, "sarah")
    assert "sarah" in dict(vocabulary.completions(Context(), "sar", 1))


def test_recent_words_count_more():
    chances = []
    for order in (("tea", "water"), ("water", "tea")):
        vocabulary = Vocabulary(SMALL, PersonalWords())
        for sentence in (f"want {order[0]}", "to " * 400, f"want {order[1]}"):
            write(vocabulary, sentence)
        chances.append(chance(vocabulary, "tea", "want"))
    assert chances[1] > 1.5 * chances[0]


def test_counts_and_pairs_of_the_first_version_still_count():
    stored = b'{"counts": {"porridge": 9}, "pairs": {"more": {"porridge": 9}}}'
    old = Vocabulary(ENGLISH, msgspec.json.decode(stored, type=PersonalWords))
    assert offered(old, "I want more")[0] == "porridge"
    assert chance(old, "porridge", "less") > 100 * chance(NOBODY, "porridge", "less")


LESSONS = st.tuples(st.sampled_from([*SMALL.words, "Tea"]), st.sampled_from(["", "I", "a. i want"]))


@given(st.lists(LESSONS, max_size=12), st.lists(LESSONS, max_size=4))
def test_unlearning_is_exact_even_at_the_limits_and_so_is_a_saved_copy(kept, undone):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history, "MAX_PAIRS", 3)
        patch.setattr(history, "KEPT_WORDS", 12)
        patch.setattr(phrases, "KEPT_SENTENCES", 4)
        vocabulary = Vocabulary(SMALL, PersonalWords())
        for word, before in kept:
            vocabulary.learn(word, before)
            vocabulary.learn_sentence(f"{before} {word}")
        snapshot, prior = vocabulary.personal, vocabulary.prior_after(Context("i want"))
        saved = msgspec.json.encode(snapshot)
        for word, before in undone:
            vocabulary.learn(word, before)
            vocabulary.learn_sentence(f"{before} {word}")
        full = vocabulary.personal
        assert len(full.recent) <= 12 and len(full.sentences) <= 4
        assert sum(map(len, full.pairs.values())) <= 3
        assert msgspec.json.encode(snapshot) == saved
        for word, before in reversed(undone):
            vocabulary.unlearn(word, before)
            vocabulary.unlearn_sentence(f"{before} {word}")
        assert vocabulary.personal == snapshot
    for its in (vocabulary, Vocabulary(SMALL, msgspec.json.decode(saved, type=PersonalWords))):
        assert its.prior_after(Context("i want")).tolist() == prior.tolist()


def test_an_added_word_joins_the_prior_and_a_removed_one_leaves_it():
    vocabulary = Vocabulary(SMALL, PersonalWords())
    assert "tea" in offered(vocabulary, "i", count=9)
    vocabulary.add("Oksanka")
    vocabulary.remove("tea")
    assert set(offered(vocabulary, "i", count=9)) == set(SMALL.words) ^ {"oksanka", "tea"}


def test_whole_sentences_come_back_as_they_were_written():
    vocabulary = Vocabulary(ENGLISH, PersonalWords())
    for text in ("Please call Ann, now.", "please call ann now!", "Please turn me over.", "Hi."):
        vocabulary.learn_sentence(text)
    vocabulary.learn_sentence("Please fuck off.")
    assert vocabulary.continuations(Context("Hi. Please "), 5) == ["call ann now!", "turn me over."]
    assert vocabulary.continuations(Context("Please turn"), 5) == ["me over."]
    assert vocabulary.continuations(Context("Kindly"), 5) == []
    vocabulary.unlearn_sentence("please call ann now!")
    assert vocabulary.continuations(Context(), 1) == ["Please turn me over."]


def test_a_later_word_proposes_a_repair_only_when_it_brings_news():
    leaders = [("think", 0.6), ("thank", 0.35)]
    assert NOBODY.repair("", leaders, "think", "goodness") == "thank"
    assert NOBODY.repair("", leaders, "think", "about") is None
    assert NOBODY.repair("", [("think", 1.0), ("thank", 1e-9)], "think", "goodness") is None
    assert NOBODY.repair("", [("red", 0.99), ("green", 0.01)], "green", "zebra") is None
    assert NOBODY.repair("", leaders, "spelled", "goodness") is None


def test_the_tables_are_kneser_ney(monkeypatch, request):
    """Against the textbook's recursion, written with dictionaries."""
    monkeypatch.syspath_prepend(request.config.rootpath)
    from tools.build_ngram import grams_of, kneser_ney
    from yarbus.models.language.ngram import NgramTable

    monkeypatch.setattr("tools.build_ngram.discounted", lambda counts: counts - 0.75)
    text = [[0, *row] for row in np.random.default_rng(0).integers(1, 6, (40, 4)).tolist()]
    triples = Counter(tuple(s[at : at + 3]) for s in text for at in range(len(s) - 2))
    pairs = Counter(triple[1:] for triple in triples) + Counter(tuple(s[:2]) for s in text)

    def textbook(before, word):
        seen = {g[-1]: n for g, n in (pairs + triples).items() if before and g[:-1] == before}
        if not seen:
            return textbook(before[1:], word) if before else 1 / 6
        lower = 0.75 * len(seen) * textbook(before[1:], word)
        return (max(seen.get(word, 0) - 0.75, 0) + lower) / sum(seen.values())

    table = NgramTable(kneser_ney(grams_of(text, 2), (1, 1)))
    for before in [(0,), (0, 3), (2, 4), (5, 5), (9, 1), (1, 9)]:
        left, parts = table.after(before)
        for word in range(6):
            ours = left / 6 + sum(chances[words == word].sum() for words, chances in parts)
            assert math.isclose(ours, textbook(before, word), abs_tol=1e-3)
