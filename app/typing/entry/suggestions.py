"""What the row holds before any trace: next words, a phrase, and second thoughts on the last."""

from ....models.language.prior import Context
from ....stimuli.regions import BEST_SLOT
from ....stimuli.view import Verb
from ...locale import _
from ..controls import Button
from ..writing import Alternatives, Writer

_NEXT_SLOTS = (4, 2, 5, 1, 6)
"""The likelier, the nearer the middle. The middle itself is for the word that is traced."""
_INSTEAD_SLOTS = (0, 1)
_SELECTED_SLOTS = (BEST_SLOT, 2, 4, 1)
_DOUBT = 0.15
"""A second rival to the last word takes the place of a next word, if it was this likely."""


def next_words(writer: Writer, context: Context, used_slot: int | None) -> dict[int, Button]:
    """The eyes are still on `used_slot`, which therefore gets the least likely."""
    vocabulary, shown = writer.vocabulary, writer.editor.shown
    choices = [
        Button(shown(word), Verb.PREDICTED, word, "completion")
        for word, _chance in vocabulary.next_words(context, len(_NEXT_SLOTS))
    ]
    for rest in vocabulary.continuations(context, 1):
        if " " in rest:
            phrase = Button(shown(rest), Verb.PREDICTED, rest, "completion", _("phrase"))
            choices.insert(len(_NEXT_SLOTS) - 2, phrase)
    slots = sorted(_NEXT_SLOTS, key=lambda slot: slot == used_slot)
    return dict(zip(slots, choices, strict=False))


def second_thoughts(writer: Writer) -> dict[int, Button]:
    """Rivals to the word just written, or a repair of the one before it. None acts by itself."""
    document, row = writer.document, list[Button]()
    last = document.span_of(writer.newest)
    if last is None:
        return {}
    script = writer.editor.script
    written = script.lower(document.text[last.start : last.stop])
    earlier = document.span_of(last.word - 1)
    if earlier and earlier.stop + 1 == last.start and (repair := writer.repair(earlier, last)):
        mended = _instead(writer, earlier.start, earlier.stop, repair)
        label = f"{mended.label} {document.text[last.start : last.stop]}"
        row.append(mended._replace(label=label, style="on"))
    rivals = [its for its in writer.alternatives(last.word) if its[0] != written]
    for word, chance in rivals[: len(_INSTEAD_SLOTS)]:
        if not row or chance >= _DOUBT:
            row.append(_instead(writer, last.start, last.stop, word))
    return dict(zip(_INSTEAD_SLOTS, row, strict=False))


def for_selection(writer: Writer, alternatives: Alternatives) -> dict[int, Button]:
    start, stop = writer.document.selection
    written = writer.editor.script.lower(writer.document.text[start:stop])
    others = [_instead(writer, start, stop, w) for w, _chance in alternatives if w != written]
    return dict(zip(_SELECTED_SLOTS, others, strict=False))


def _instead(writer: Writer, start: int, stop: int, word: str) -> Button:
    text = writer.document.text
    caption = _("for “{word}”").format(word=text[start:stop])
    label = writer.editor.shown(word, text[:start])
    return Button(label, Verb.INSTEAD, f"{start}:{stop}:{word}", "word", caption)
