"""Edits, spaces and capitals."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yarbus.app.text import edits
from yarbus.app.text.document import Document
from yarbus.app.text.editor import Editor
from yarbus.app.text.spacing import finished_sentences, gap, marks_at_hand, pieces
from yarbus.models.language.script import script_for


def editor_for(text="", language="en"):
    return Editor(Document(text), script_for(language), True, str)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("give 2 . 5 ml at 3 p.m. today .", "Give 2.5 ml at 3 p.m. today."),
        (
            'she said " not now " to it \'s well - meant offer',
            'She said "not now" to it\'s well-meant offer',
        ),
        ("ask dr. who ( now ) ! yes , at 3 : 30", "Ask dr. who (now)! Yes, at 3:30"),
        ('" stop . " then go', '"Stop." Then go'),
    ],
)
def test_spaces_and_capitals_look_after_themselves(written, text):
    editor = editor_for()
    for piece in written.split():
        editor.insert(editor.shown(piece))
    assert editor.document.text == text


@pytest.mark.parametrize(
    ("language", "written", "text"),
    [
        ("en", "at 3 p . m . today for £ 5", "At 3 p.m. today for £5"),
        ("en", "say ' it's so ' or “ no ” now", "Say 'it's so' or “no” now"),
        ("fr", "l' eau ? ! oui : « non » à 10 : 30", "L'eau ?! Oui : « non » à 10:30"),
        ("it", "un po' di l' acqua", "Un po' di l'acqua"),
        ("de", "„ ja “ , am 3 . mal bzw. 2 , 5", "„Ja“, am 3. mal bzw. 2,5"),
        ("es", "¿ qué ? ¡ sí ! y , ¿ tú ?", "¿Qué? ¡Sí! Y, ¿tú?"),
        ("tr", "iyi . ışık", "İyi. Işık"),
        ("nl", "ijs . iPad", "IJs. iPad"),
        ("el", "τι ; ναι", "Τι; Ναι"),
        ("ru", "это я . да", "Это я. Да"),
        ("ar", "نعم ، لا ؟", "نعم، لا؟"),
    ],
)
def test_each_language_has_its_own_rules(language, written, text):
    editor = editor_for(language=language)
    for piece in written.split():
        editor.insert(editor.shown(piece))
    assert editor.document.text == text


def test_one_control_opens_a_spanish_question_and_then_closes_it():
    texts = ("", "Oye, ¿qué", "¿Qué? Sí")
    assert [marks_at_hand(script_for("es"), its) for its in texts] == [".,¿", ".,?", ".,¿"]
    assert marks_at_hand(script_for("en"), "") == ".,?"


def test_a_number_that_was_joined_can_be_parted():
    editor = editor_for(language="de")
    for number, piece in enumerate("1,2", start=1):
        editor.insert(piece, number)
    editor.toggle_space()
    assert editor.document.text == "1, 2"


def test_backspace_takes_a_whole_grapheme():
    editor = editor_for("Hi 👩‍⚕️")
    editor.backspace()
    assert (editor.document.text, editor.document.spelling) == ("Hi", "")


STEPS = st.sampled_from(
    [
        "word",
        "word",
        ".",
        "\n",
        "delete",
        "select",
        "spell",
        "backspace",
        "toggle_capital",
        "toggle_space",
        "clear",
        "undo",
        "redo",
    ]
)


@given(st.lists(st.tuples(STEPS, st.integers(0, 99)), min_size=15, max_size=40))
def test_the_edits_alone_rebuild_the_text_and_everything_can_be_undone(steps):
    editor = editor_for("One two. Three")
    document, rebuilt = editor.document, "One two. Three"
    for number, (step, at) in enumerate(steps, start=1):
        if step == "select":
            found = list(pieces(document.text)) or [(0, 0)]
            document.selection = found[at % len(found)]
        elif step in ("word", ".", "\n"):
            editor.insert(editor.shown(step), number)
        elif step == "spell":
            editor.spell("é")
        else:
            getattr(document if step in ("undo", "redo") else editor, step)()
        for change in document.take_changes():
            for edit in change.edits:
                rebuilt, _ = edits.apply(rebuilt, [], edit)
        assert rebuilt == document.text and "  " not in rebuilt
        assert 0 <= document.selection[0] <= document.selection[1] <= len(rebuilt)
        assert {rebuilt[a:b].lower() for a, b, _ in document.spans} <= {"word", ".", "\n"}
    for _ in steps:
        document.undo()
    assert (document.text, document.spelling) == ("One two. Three", "")


@pytest.mark.parametrize("apostrophe", "'’")
def test_either_apostrophe_joins_a_clitic_and_an_elision(apostrophe):
    assert gap(script_for("en"), "Zoë", f"{apostrophe}s") == ""
    assert gap(script_for("fr"), f"l{apostrophe}", "eau") == ""


def test_finished_sentences_are_found_by_their_final_marks():
    text = "Dr. Li came at 3.5 p.m. today. Why?! Not yet"
    found = list(finished_sentences(script_for("en"), text, 0, len(text)))
    assert found == ["Dr. Li came at 3.5 p.m. today.", "Why?", "Why?!"]
    assert list(finished_sentences(script_for("en"), text, 30, 35)) == ["Why?"]
