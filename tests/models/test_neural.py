import json

import msgspec
import numpy as np
import pytest

from yarbus import Lexicon, YarbusError
from yarbus.models.language import hub, neural
from yarbus.models.language.neural import NeuralModel
from yarbus.models.language.prior import Context
from yarbus.models.language.transformer import load_transformer, read_config

pytestmark = pytest.mark.skipif(not hub.is_installed(), reason="needs the neural extra")

LEXICON = Lexicon(["water", "want", "tea", "go", "ice cream"], [4, 3, 2, 1, 1])
FROM_TRANSFORMERS = {
    "llama": [-9.6222, -9.5192, -8.3216, -8.4532, -9.753, -8.5058],
    "gpt2": [-8.8791, -8.7772, -8.7534, -9.0328, -8.6574, -8.6859],
}
"""What Transformers on PyTorch gives for the same folders: token 7's log probability."""


@pytest.fixture(params=FROM_TRANSFORMERS)
def folder(request, tmp_path):
    from tiny_language_models import write_tiny_model

    return write_tiny_model(tmp_path, request.param)


def test_the_forward_pass_agrees_with_transformers(folder):
    config = read_config(folder / hub.CONFIG)
    network = load_transformer(config, folder / hub.WEIGHTS)
    first, memory = network.read([0, 5, 70], [-1, 0, 1], [])
    # Tokens 60 and 61 are a side branch, which the others must not see.
    rest, _ = network.read([60, 33, 61, 9, 101], [-1, -1, 0, 1, 3], memory)
    logs = np.log(network.probabilities(np.concatenate([first, rest[[1, 3, 4]]]))[:, 7])
    np.testing.assert_allclose(logs, FROM_TRANSFORMERS[config["model_type"]], atol=3e-4)


def test_what_was_read_before_changes_nothing(folder):
    model, heard = NeuralModel(folder), set()
    for context in map(Context, ["I want", "I want more", "I", "We. " * 200], ["", "", "Eh?", ""]):
        cached, fresh = (
            model.predict(LEXICON, context),
            NeuralModel(folder).predict(LEXICON, context),
        )
        assert cached == fresh
        heard.add(cached)
    assert len(heard) == 4


def test_sentences_score_together_as_apart_and_by_the_chain_rule(folder, monkeypatch):
    monkeypatch.setattr(neural, "_BATCH_TOKENS", 12)
    model, context = NeuralModel(folder), Context("So")
    sentences = ["we want tea", "we want water", "", "we want", "go", "we want tea"]
    together = model.log_probabilities(context, sentences)
    apart = [model.log_probabilities(context, [sentence])[0] for sentence in sentences]
    assert together == pytest.approx(apart, abs=1e-3) and together[2] == 0
    rest = model.log_probabilities(Context("So we want"), ["tea"])[0]
    assert together[0] == pytest.approx(together[3] + rest, abs=1e-3)


def test_advice_is_small(folder):
    prediction = NeuralModel(folder).predict(
        Lexicon.for_language("de", 2000), Context("Grüß \ud83d")
    )
    assert 1900 < len(msgspec.json.encode(prediction)) <= neural.PREDICTION_BYTES


def test_a_model_that_cannot_run_gets_one_line(folder):
    assert hub.is_downloaded(str(folder))
    (folder / hub.WEIGHTS).write_bytes(b"cut short")
    with pytest.raises(YarbusError, match=r"did not load: [^\n]+$"):
        NeuralModel(folder)
    (folder / hub.WEIGHTS).unlink()
    assert not any(map(hub.is_downloaded, (str(folder), "nobody/nothing", "no such name!")))
    (folder / hub.CONFIG).write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(YarbusError, match=r"Llama or GPT-2 model \(bert\)"):
        NeuralModel(folder)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(hub, "_EXTRA", ("not_a_package",))
    with pytest.raises(YarbusError, match=r"with \[neural\]"):
        NeuralModel()


def test_a_tokenizer_that_puts_a_space_first_as_llama_2_does_still_tells_words_apart(folder):
    path = folder / hub.TOKENIZER
    prepending = {"normalizer": {"type": "Prepend", "prepend": " "}}
    path.write_text(json.dumps(json.loads(path.read_text()) | prepending))
    _ngrams, first_tokens = NeuralModel(folder)._prepared(LEXICON)
    assert len(set(first_tokens[0])) == len({word[0] for word in LEXICON.words})
