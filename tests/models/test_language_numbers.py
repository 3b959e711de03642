"""The lexicon, the person's history and the priors, against numbers worked by hand."""

import json
import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from refusals import refusal

from yarbus import Lexicon
from yarbus.models.language import english, hub, wordlist
from yarbus.models.language.history import History, drop_last
from yarbus.models.language.lexicon import key_paths, normalise
from yarbus.models.language.personal import PersonalWords, Usage, Vocabulary
from yarbus.models.language.phrases import Phrases
from yarbus.models.language.prior import Context, NeuralPrediction, NgramPrior
from yarbus.models.language.script import LANGUAGES, script_for
from yarbus.models.language.suggestions import likeliest, repair
from yarbus.models.language.text import after_words, sentence_so_far, spelled_sentences
from yarbus.models.language.transformer import read_config

GERMAN = Lexicon({"ich": 5, "will": 3, "tee": 1.999, "ml": 0.001}, language="de")
"""German has no n-grams, so its priors can be worked by hand."""
FADING = 0.5 ** (1 / 200)


def test_a_lexicons_prior_is_its_counts_and_no_word_is_impossible():
    assert Lexicon(["a", "b", "c"], [0.5, 0, 1.25]).prior.tolist() == [0.25, 0.125, 0.625]
    assert Lexicon(["a", "b"], [0, 7.5]).prior.tolist() == [0.0625, 0.9375]
    unlisted = Lexicon(["the", "zzyzxq", "the"])
    assert unlisted.prior[1] / unlisted.prior[0] == pytest.approx(1e-8 / 0.0537, rel=0.01)
    uniform = GERMAN.uniform()
    assert (uniform.name, uniform.language) == ("custom, uniform", "de")
    assert (uniform.words, uniform.prior.tolist()) == (GERMAN.words, [0.25] * 4)
    changed = GERMAN.changed({"ja": 0.3}, {"will", "absent"})
    assert (changed.name, changed.language, changed.index["ja"]) == ("custom", "de", 3)
    assert changed.prior == pytest.approx([0.5, 0.1999, 0.0001, 0.3])
    frame = pd.DataFrame({" Word": ["a", "b"], "COUNT": [1, 3]})
    assert Lexicon(frame).prior.tolist() == [0.25, 0.75]
    assert Lexicon(frame, [3, 1]).prior.tolist() == [0.75, 0.25]
    assert Lexicon({"a": 1, "b": 3}, {"b": 1, "a": 3}).prior.tolist() == [0.75, 0.25]


@pytest.mark.parametrize(
    ("words", "counts", "message"),
    [
        ([], [], "A lexicon needs 1 to 1,000,000 words, not 0."),
        (["a", "b"], [1], "There are 2 words, but 1 counts."),
        (["a", "b" * 40], {"a": 1}, f"There is no count for '{'b' * 30}'."),
        (["a" * 1001], [1], f"A word needs 1 to 1000 letters, not '{'a' * 30}'."),
        ([" "], [1], "A word needs 1 to 1000 letters, not ''."),
        (["a\nb"], [1], "A word needs 1 to 1000 letters, not 'a\\nb'."),
        (["a"], [-0.5], "The count of 'a' must be 0 or more, not -0.5."),
        (["a"], [1e18], "The count of 'a' must be 0 or more, not 1e+18."),
        (
            pd.DataFrame({"text": ["a"]}),
            None,
            "A frame of words needs a column word, and may have count.",
        ),
    ],
    ids=range(9),
)
def test_a_bad_lexicon_is_refused_with_the_cause(words, counts, message):
    assert refusal(Lexicon, words, counts) == message


def test_letters_without_a_key_take_the_plain_ones():
    assert normalise(" İT’S ") == "it's" and len(Lexicon(["a" * 1000], [1]).words[0]) == 1000
    latin = ["ßa", "æ", "œ", "ø", "ł", "ı", "đ", "ð", "þ", "a-b", "l·a", "a\u200cb", "aж"]
    expected = ["sa", "ae", "oe", "o", "l", "i", "d", "d", "th", "ab", "la", "ab", ""]
    assert key_paths(latin, set("abcdefghilost")) == expected
    assert key_paths(["ς", "ة", "ۃ", "ە", "ي", "هء"], set("σهہی")) == [*"σهہهیه"]


def test_a_prefix_may_leave_out_accents_but_not_add_them():
    lexicon = Lexicon(["café", "cafe", "cage", "i'm", "ca"], [1] * 5)
    found = [sorted(lexicon.starting_with(start)) for start in ("CA", "cafe", "café", "im", "x")]
    assert found == [[0, 1, 2, 4], [0, 1], [0], [3], []]


def test_what_counts_as_an_english_word():
    words = ["ox", "nhs", "it's", "i'm", "o'clock", "y'all", "cat", "rhythm"]
    debris = ["xq", "lng", "www", "dont", "b's", "rock'n", "a'm"]
    assert [word for word in words + debris if english.is_word(word)] == words


def test_history_gives_shares_to_recent_words_pairs_and_triples():
    history = History()
    assert history.after(["a"]) == []
    for word, before in [("tea", ["want", "more"]), ("milk", ["more"]), ("now", [])]:
        history.learn(word, before)
    assert history.recent == ("want more tea", " more milk", "  now")
    weights = {"now": 1, "milk": FADING, "tea": FADING**2}
    pairs = {word: 1 + 2 * weights[word] for word in ("tea", "milk")}
    assert history.after(["i", "want", "more"]) == [
        pytest.approx({w: 0.04 * n / (sum(weights.values()) + 30) for w, n in weights.items()}),
        pytest.approx({w: n / (sum(pairs.values()) + 20 + 2 * 2) for w, n in pairs.items()}),
        pytest.approx({"tea": FADING**2 / (FADING**2 + 6 + 1)}),
    ]


def test_history_has_exact_limits():
    history = History(recent=["damaged entry", *(f"a b w{at}" for at in range(1501))])
    assert (len(history.recent), history.recent[0]) == (1500, "a b w1")
    assert len(history.after([])[0]) == 1000
    full = History(pairs={"a": dict.fromkeys(map(str, range(49_999)), 1)})
    full.count({}, {"b": {"x": 1, "y": 1}, "c": {"z": 1}})
    assert (full.pairs["b"], "c" in full.pairs, full.room_for_pairs) == ({"x": 1}, False, 0)
    full.count({}, {"b": {"x": 2}, "a": {"0": -1}})
    assert (full.pairs["b"], full.room_for_pairs) == ({"x": 3}, 1)


@pytest.mark.parametrize(
    ("entry", "within", "left"),
    [("a", 9, "abc"), ("b", 2, "abac"), ("b", 3, "aac"), ("c", 1, "aba")],
)
def test_only_the_last_use_within_reach_is_dropped(entry, within, left):
    drop_last(entries := [*"abac"], entry, within)
    assert entries == [*left]


def test_a_phrase_has_two_words_to_two_hundred_characters():
    phrases = Phrases()
    for text in ["Hello!", " Go \n home. ", "a " + "b" * 198, "a " + "b" * 199]:
        phrases.learn(text)
    assert phrases.kept == ("Go home.", "a " + "b" * 198)
    phrases.unlearn("Go  home.")
    assert len(phrases.kept) == 1
    once = Phrases([f"say {at} now" for at in range(1201)])
    assert (len(once.kept), len(list(once.continuations([])))) == (1200, 50)
    twice = Phrases([f"say {at // 2} now" for at in range(1200)])
    assert len(list(twice.continuations([]))) == 500


@pytest.mark.parametrize(("between", "first"), [(198, "Want TEA."), (199, "want milk")])
def test_two_uses_of_a_phrase_count_as_one_that_is_two_hundred_sentences_later(between, first):
    phrases = Phrases(["i want tea", "I Want TEA.", *["no more"] * between, "I want milk"])
    assert next(phrases.continuations(["i"])) == first
    assert list(phrases.continuations(["i", "want"])) == []


@pytest.mark.parametrize(("count", "own_share"), [(500, 0.2), (70_000, 0.7)])
def test_own_counts_weigh_against_two_thousand_words_of_the_language(count, own_share):
    prior = NgramPrior(GERMAN, History({"tee": count, "unknown": 9}))
    expected = (1 - own_share) * GERMAN.prior + own_share * np.array([0, 0, 1, 0])
    assert prior.prior_after(Context()) == pytest.approx(expected)


def test_a_rare_word_that_was_just_used_is_likelier():
    weight = 0.001 / (0.001 + 0.0001)
    share = 0.85 * 0.04 * weight / (weight + 2)
    expected = (1 - share) * GERMAN.prior + [0, 0, 0, share]
    for context in (Context("Ml. "), Context(partner="ml")):
        assert NgramPrior(GERMAN).prior_after(context) == pytest.approx(expected)


@pytest.mark.parametrize("unit", ["ml", "mg", "kg", "cm", "km"])
def test_a_unit_takes_a_hundredth_after_a_number(unit):
    prior = NgramPrior(Lexicon({"ich": 3, unit: 1}, language="de"))
    assert prior.prior_after(Context("ich 20"))[1] == pytest.approx(0.25 + 0.75 * 0.85 * 0.01)


def test_a_neural_prediction_is_mixed_in_geometrically():
    neural = np.array([0.5, 0.3, 0, 0.0001]) * (1 - math.exp(-0.5)) / 0.8001
    neural[2] = math.exp(-0.5)
    mixed = GERMAN.prior**0.3 * neural**0.7
    found = NgramPrior(GERMAN).prior_after(Context("", "", NeuralPrediction("tee other", (5, 9))))
    assert found == pytest.approx(0.85 * mixed / mixed.sum() + 0.15 * GERMAN.prior)


def test_a_neural_prediction_has_limits():
    words = [f"w{at}" for at in range(1001)]
    assert NeuralPrediction(" ".join(words[1:]), (0, 999) * 500).costs[-1] == 999
    for listed, costs in [("a a", (1, 1)), ("a b", (1,))]:
        assert refusal(NeuralPrediction, listed, costs).endswith("each word once, with one cost.")
    for listed, costs in [("a", (-1,)), ("a", (1000,)), (" ".join(words), (1,) * 1001)]:
        assert refusal(NeuralPrediction, listed, costs).endswith("or has a cost out of range.")


@pytest.mark.parametrize("count", [0, 1, 5, 70, 300])
@pytest.mark.parametrize("kept", [1, 40])
def test_suggestions_equal_a_full_sort(count, kept):
    lexicon = Lexicon([f"w{at}" for at in range(600)], [1] * 600)
    prior = np.random.default_rng(0).integers(0, 50, 600) / 50
    ranked = sorted(zip(lexicon.words, prior, strict=True), key=lambda pair: -pair[1])
    expected = [(word, p) for word, p in ranked if p and int(word[1:]) % kept == 0][:count]
    assert likeliest(lexicon, prior, count, lambda word: int(word[1:]) % kept > 0) == expected


@pytest.mark.parametrize(
    ("rival_chance", "gain", "expected"),
    [(0.1, 6.1, "will"), (0.1, 5.9, None), (0.7, 3.1, "will"), (0.7, 2.9, None), (0, 99, None)],
)
def test_a_repair_needs_odds_of_three_from_the_next_word(rival_chance, gain, expected):
    fits = {("tee", "ich"): 0.001, ("tee", "will"): 0.001 * gain}
    prior = SimpleNamespace(
        lexicon=GERMAN, log_probabilities=lambda history, _: np.log([fits[tuple(history)]])
    )
    alternatives = [("ich", 0.2), ("will", rival_chance)]
    assert repair(prior, "Ja. Tee", alternatives, "Ich", "Ml") == expected
    assert repair(prior, "Ja. Tee", alternatives, "Ich", "unbekannt") is None
    assert repair(prior, "Ja. Tee", alternatives, "tee", "ml") is None


def test_words_are_added_and_removed_with_exact_limits():
    vocabulary = Vocabulary(GERMAN, PersonalWords(removed=("ml",)))
    accepted = [vocabulary.add(word) for word in ("A" * 60, "B" * 61, "no word", "ml", "WILL")]
    assert accepted == [True, False, False, True, True]
    for word in ("tee", "absent"):
        vocabulary.remove(word)
    assert vocabulary.personal == PersonalWords(("A" * 60, "WILL"), ("tee",))
    assert vocabulary.lexicon.words == ("ich", "will", "ml", "a" * 60)
    assert vocabulary.lexicon.prior[3] / vocabulary.lexicon.prior[0] == pytest.approx(2e-5 / 0.5)
    names = tuple(chr(0x4E00 + at) for at in range(19_999))
    nearly_full = Vocabulary(GERMAN, PersonalWords(names))
    assert [nearly_full.add("eins"), nearly_full.add("zwei")] == [True, False]


def test_stored_words_are_checked():
    message = refusal(PersonalWords, ("a" * 61,))
    assert message == f"'{'a' * 30}' is not a word of letters and apostrophes."
    for tables in ({"counts": {"a": 0}}, {"pairs": {"a": {"b": 10**12}}}):
        assert refusal(PersonalWords, **tables) == "A word's count must be above 0."
    assert PersonalWords(("a" * 60,), counts={"a": 1}).counts == {"a": 1}


def test_a_text_teaches_exactly_its_known_words_and_pairs():
    vocabulary = Vocabulary(GERMAN, PersonalWords(removed=("ml",)))
    assert vocabulary.learn_text("Ich will Mate. Ich will mehr Mate ml ml. Jup. Jup") == 11
    assert vocabulary.personal == PersonalWords(
        ("Mate", "jup"),
        ("ml",),
        {"ich": 2, "will": 2, "mate": 2, "jup": 2},
        {"": {"ich": 2, "jup": 2}, "ich": {"will": 2}, "will": {"mate": 1}},
        language="de",
    )


def test_text_is_split_into_words_and_only_its_end_is_context():
    text = "Dr. No’s e.g. 3.5 ok?Yes\nU.S. is. "
    expected = [["Dr", "No’s", "e", "g", "3", "5", "ok"], ["Yes"], ["U", "S", "is"], []]
    assert spelled_sentences(text, "en") == expected
    assert [after_words("Oh, I see.", count) for count in (1, 2, 3)] == ["I see.", "see.", ""]
    assert sentence_so_far("abc " + "d" * 997, "en") == ["bc", "d" * 997]


@pytest.mark.parametrize(
    ("language", "word", "capitalised", "upper"),
    [
        ("en", "iPad", "iPad", "IPAD"),
        ("en", "a", "A", "A"),
        ("nl", "ijs", "IJs", "IJS"),
        ("tr", "iı", "İı", "İI"),
        ("de", "maß", "Maß", "MAß"),
    ],
)
def test_capitals_follow_the_language(language, word, capitalised, upper):
    script = script_for(language)
    assert (script.capitalise(word), script.upper(word.lower())) == (capitalised, upper)
    assert script.lower(capitalised) == word.lower()


def test_a_script_lists_its_letters_and_marks():
    english, turkish, russian, french = map(script_for, ("en", "tr", "ru", "fr"))
    assert english.alphabet == "abcdefghijklmnopqrstuvwxyz"
    assert english.more_letters == "àáâãäåăąæçćčďèéêëęěğìíîïıłñńňòóôõöőøœřśšşßťùúûüůűýźżžșțţ"
    assert english.more_marks == "!'\":;-/()@&+=%£$€#*_<>[]~°\\.,?…–—“”‘’"
    assert (english.marks, english.opening, english.sentence_ends) == (".,?", "([¿¡", ".?!…؟۔")
    assert (english.closing, english.joining) == (".,?!:;)]%…°،؛؟۔·", "-/־@_\u00a0\u202f")
    assert (english.spaced, english.question_opener, english.ordinals) == ("", "", False)
    assert (english.layout, english.size) == ("qwerty", 50_000)
    assert "pqr" in turkish.alphabet and turkish.alphabet.endswith("vwxyz")
    assert russian.more_letters.endswith(english.alphabet)
    assert french.more_marks.endswith("\u00a0\u202f")
    assert (
        refusal(script_for, "xx")
        == f"There is no language 'xx'. Choose from {', '.join(LANGUAGES)}."
    )


@pytest.mark.parametrize(
    ("more", "runs"),
    [
        ({"rope_parameters": {"rope_type": "default"}}, True),
        ({"rope_parameters": {"rope_type": "yarn"}}, False),
        ({"rope_scaling": {"type": "linear"}}, False),
        ({"hidden_act": "relu"}, False),
    ],
)
def test_only_plain_transformers_are_run(tmp_path, more, runs):
    config = {"model_type": "llama", "hidden_act": "silu"} | more
    (path := tmp_path / "config.json").write_text(json.dumps(config))
    if runs:
        assert read_config(path) == config
    else:
        assert refusal(read_config, path) == "it is no plain Llama or GPT-2 model (llama)"


def test_the_word_list_drops_debris_drawls_and_stray_letters(monkeypatch):
    common = [*"dl", "x", "http", "https", "html", "www", "créée", "creee", "a1", "aujourd'hui"]
    listed = [(word, 2e-5) for word in common] + [("nooon", 1.9e-5), ("à", 1e-5), ("fin", 1e-6)]
    monkeypatch.setattr(wordlist, "frequencies", lambda _language: iter(listed))
    assert list(wordlist.commonest("fr", 6)) == ["d", "l", "créée", "creee", "aujourd'hui", "à"]


def test_words_of_care_join_a_lexicon_of_ten_thousand(monkeypatch):
    listed = [("the", 0.05), ("doctor", 1e-4), ("nurse", 1e-5)]
    monkeypatch.setattr(wordlist, "frequencies", lambda _language: iter(listed))
    assert wordlist.commonest("en", 9999) == dict(listed)
    chosen = wordlist.commonest("en", 10_000)
    assert [chosen[word] for word in ("doctor", "nurse", "suction")] == [1e-4, 4e-5, 4e-5]


def test_a_possessive_is_as_offensive_or_as_much_a_name_as_its_word():
    lexicon = Lexicon(["a"], [1])
    assert [lexicon.is_offensive(word) for word in ("shit's", "shirt's")] == [True, False]
    assert [NgramPrior(lexicon).is_name(word) for word in ("john's", "dog's")] == [True, False]
    assert not NgramPrior(GERMAN).is_name("john")


def test_a_name_is_suggested_once_anyone_has_used_it():
    def suggests(context=None, **personal):
        vocabulary = Vocabulary(Lexicon({"john": 9, "go": 1}), PersonalWords(**personal))
        context = context or Context()
        suggested = vocabulary.next_words(context, 2), vocabulary.completions(context, "j", 2)
        return ["john" in dict(words) for words in suggested]

    assert suggests() == [False, False]
    assert suggests(Context("John. ")) == suggests(Context(partner="John?")) == [True, True]
    assert suggests(counts={"john": 1}) == suggests(added=("John",)) == [True, True]


@pytest.mark.parametrize("package", ["huggingface_hub", "ml_dtypes", "safetensors", "tokenizers"])
def test_the_neural_extra_needs_each_of_its_packages(package, monkeypatch):
    monkeypatch.setattr(hub.importlib.util, "find_spec", lambda name: name != package)
    assert not hub.is_installed()


def test_each_language_keeps_its_own_usage_and_shares_the_dictionary():
    german, french = Vocabulary(GERMAN, PersonalWords()), Lexicon({"je": 1}, language="fr")
    german.add("Mate")
    german.learn("Tee", "Ich")
    for sentence in ("Ich will Tee.", "Will ich?", "ich will tee"):
        german.learn_sentence(sentence)
    german.forget_sentence("ICH WILL TEE!")
    usage = Usage({"tee": 1}, {"ich": {"tee": 1}}, (" ich tee",), ("Will ich?",))
    other = german.in_language(french)
    assert other.personal == PersonalWords(("Mate",), other_languages={"de": usage})
    assert (german.sentences, other.sentences) == (["Will ich?"], [])
    assert [other.knows(word) for word in ("mate", "je", "tee")] == [True, True, False]
    assert other.in_language(GERMAN).personal == german.personal
    other.unlearn("Tee", "Ich", "de")
    assert other.personal.other_languages == {"de": Usage({}, {}, (), ("Will ich?",))}
    assert refusal(Usage, {}, {"a": {"b": 0}}, (), ()) == "A word's count must be above 0."
