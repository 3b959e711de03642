"""The translations and phrases that ship."""

import ast
import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po
from gazer import Gazer, setup_for

from yarbus.app import locale
from yarbus.app.formats.boards import Boards
from yarbus.app.text.boards.book import Book
from yarbus.stimuli.view import PageId, Verb

FOLDER = Path(locale.__file__).parent
TRANSLATED = ["de", "es", "fr"]
PLACEHOLDER = re.compile(r"\{.*?\}")


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    locale.use_language("en")


@pytest.fixture(scope="module")
def messages():
    with (FOLDER / "babel.cfg").open() as file:
        methods, _ = parse_mapping_cfg(file)
    found = extract_from_dir(FOLDER.parents[1], methods, keywords=DEFAULT_KEYWORDS | {"N_": None})
    return {entry[2] for entry in found}


def test_no_marked_message_hides_from_the_extractor(messages):
    """Before Python 3.12, Babel does not look inside f-strings."""
    marked = {
        node.args[0].value
        for path in FOLDER.parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("_", "N_")
        and isinstance(node.args[0], ast.Constant)
    }
    assert not marked - messages


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_is_complete_and_keeps_the_placeholders(language, messages):
    with (FOLDER / f"{language}.po").open("rb") as file:
        catalogue = read_po(file)
    done = {m.id: m.string for m in catalogue if m.id and m.string and not m.fuzzy}
    assert {"I need help. Please come.", "Turkish Q", "Rest on a letter."} <= messages
    assert not messages - done.keys(), "See docs/development/translating.md."
    for message, translation in done.items():
        assert sorted(PLACEHOLDER.findall(message)) == sorted(PLACEHOLDER.findall(translation))
    assert "Model-translated" in catalogue.header_comment


@pytest.mark.parametrize(
    ("language", "word"), [("de", "ubel"), ("es", "nauseas"), ("fr", "nausee")]
)
def test_every_phrase_is_translated_and_found_without_its_accents(language, word):
    english, own = (Book(Boards(), code) for code in ("en", language))
    pairs = list(zip(english.sayings(), own.sayings(), strict=True))
    assert len(pairs) > 200 and sum(one.text == other.text for one, other in pairs) < 3
    assert len(own.find(word)) == 1


def test_a_bilingual_person_switches_by_gaze_and_keeps_their_text():
    gazer = Gazer(setup_for("native", language="de", other_language="ru"))
    gazer.write("wasser", "waser")
    gazer.go("Mehr", "Русский")
    gazer.write("вода")
    gazer.choose(Verb.OPEN, PageId.MORE)
    gazer.go("Deutsch")
    assert gazer.text == "Wasser вода"
    assert gazer.control(Verb.CALL).label == "Rufen"
