import json

import pytest
from traces import QWERTY

from yarbus import Box, Lexicon, SentenceDecoder, load_trials, make_keyboard
from yarbus.drivers.files.trial_folder import space_bar
from yarbus.models.language.prior import NgramPrior

BAR = Box(500, 60, 500, 80)
"""Above the keys, where only the layout can tell of it."""


def trial_folder(folder, space_key):
    keys = QWERTY.keys | ({space_key: BAR} if space_key else {})
    layout = [f'k,"{name}",{",".join(map(str, box))}' for name, box in keys.items()]
    places = [QWERTY.keys.get(letter, BAR) for letter in "go in to it" for _ in range(18)]
    samples = [f"p,1,{at * 17},{box.x},{box.y}" for at, box in enumerate(places)]
    (folder / "layouts.csv").write_text("\n".join(["layout,key,x,y,width,height", *layout]))
    (folder / "samples.csv").write_text("\n".join(["participant,trial,t_ms,x,y", *samples]))
    (folder / "trials.csv").write_text("participant,trial,layout,px_per_deg\np,1,k,40\n")
    (folder / "words.txt").write_text("go\nin\nto\ninto\nit\n")
    return folder


@pytest.mark.parametrize(("key", "bar"), [("Space", BAR), (" ", BAR), ("shift", None), ("", None)])
def test_a_layout_names_its_space_bar(tmp_path, key, bar):
    (trial,) = load_trials(trial_folder(tmp_path, key))
    assert space_bar(trial) == bar
    assert trial.keyboard.keys == QWERTY.keys


def test_glances_at_the_layouts_bar_part_the_words(tmp_path, yarbus):
    folder = trial_folder(tmp_path, "space")
    result = yarbus("decode", folder, "--sentences", "--lexicon", folder / "words.txt")
    assert json.loads(result.stdout) == {"participant": "p", "trial": "1", "text": "go in to it"}


@pytest.mark.parametrize(
    ("language", "context", "before"),
    [("tr", "Işık", ("ışık",)), ("el", "Τι; Ναι", ("ναι",)), ("de", "Tee usw.", ("tee", "usw"))],
)
def test_a_sentences_context_is_read_by_the_rules_of_its_language(language, context, before):
    lexicon, histories = Lexicon(["we", "go"], [1, 1], language), []

    class Watched(NgramPrior):
        def log_probabilities(self, history, indices):
            histories.append(tuple(history))
            return super().log_probabilities(history, indices)

    keyboard = make_keyboard("qwerty", (960, 540, 1400, 420))
    decoder = SentenceDecoder(lexicon, keyboard, 40, prior=Watched(lexicon))
    decoder.start(context)
    for at, letter in enumerate("wego"):
        decoder.update((400 * at, 400 * at + 300, *keyboard.keys[letter][:2]))
    assert (*before, "we") in histories


def test_with_suggest_a_glance_below_the_keys_finishes_a_word(tmp_path, yarbus, refused):
    folder, below = trial_folder(tmp_path, ""), Box(500, QWERTY.box.bottom + 70, 1, 1)
    places = [QWERTY.keys.get(letter, below) for letter in "g w " for _ in range(24)]
    samples = [f"p,1,{at * 17},{box.x},{box.y}" for at, box in enumerate(places)]
    (folder / "samples.csv").write_text("\n".join(["participant,trial,t_ms,x,y", *samples]))
    (words := folder / "words.txt").write_text("good\nwater\n")
    result = yarbus("decode", folder, "--sentences", "--suggest", "--lexicon", words)
    assert json.loads(result.stdout)["text"] == "good water"
    assert "needs --sentences" in refused("decode", folder, "--suggest")
