"""Edits, spaces and capitals."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yarbus.app.text import edits
from yarbus.app.text.document import Document
from yarbus.app.text.editor import Editor
from yarbus.app.text.spacing import pieces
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
