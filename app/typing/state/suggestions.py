"""The suggestions shown before a trace: next words, a phrase, and alternatives to the last word."""

from ....models.language.lexicon import key_paths
from ....models.language.prior import Context
from ....models.words.decoder import Decoder
from ....models.words.model import Model
from ....stimuli.gaze import Fixation
from ....stimuli.regions import BEST_SLOT
from ....stimuli.view import Bar, Verb
from ...locale import _
from ..controls import Button
from .layout import ScreenLayout
from .prediction import NextWordContext
from .writer import Alternatives, Writer

_NEXT_SLOTS = (4, 2, 5, 1, 6)
"""The likelier, the nearer the middle. The middle itself is for the word that is traced."""
_INSTEAD_SLOTS = (0, 1)
_SELECTED_SLOTS = (BEST_SLOT, 2, 4, 1)
_DOUBT = 0.15
"""A second rival to the last word takes the place of a next word, if it was this likely."""


class Suggestions:
    """Owns the row above the keys, which stays as it is until something is chosen."""

    def __init__(
        self, writer: Writer, next_word: NextWordContext, layout: ScreenLayout, model: Model
    ) -> None:
        self._writer, self._next_word, self._layout, self._model = writer, next_word, layout, model
        self._row: dict[int, Button] | None = None
        self._bars: tuple[Bar, ...] | None = None

    def expire(self) -> None:
        self._row = self._bars = None

    def bars(self) -> tuple[Bar, ...]:
        """For the chart before any letter is looked at, when the posterior is still the prior."""
        if self._bars is None:
            vocabulary = self._writer.vocabulary
            words = vocabulary.next_words(self._next_word.context, len(_NEXT_SLOTS))
            self._bars = tuple(Bar(vocabulary.display(word), 0.0, p) for word, p in words)
        return self._bars

    def row(self, predicts: bool, eyes_at: tuple[float, float]) -> dict[int, Button]:
        """By slot. `eyes_at` is where the last control was chosen."""
        writer, regions = self._writer, self._layout.regions
        if self._row is None and writer.document.has_selection:
            self._row = _for_selection(writer, self._selected_alternatives())
        elif self._row is None:
            used = (s for s in regions.row_slots if regions.row_slot(s).contains(*eyes_at))
            row = _next_words(writer, self._next_word.context, next(used, None)) if predicts else {}
            self._row = row | _replacements(writer)
        return self._row

    def _selected_alternatives(self) -> Alternatives:
        """Those of the selected word's trace; without one, of a perfect trace."""
        writer, keyboard = self._writer, self._layout.keyboard
        start, stop = writer.document.selection
        if traced := writer.alternatives(writer.document.word_at(start, stop)):
            return traced
        word = writer.editor.script.lower(writer.document.text[start:stop].strip())
        (path,) = key_paths([word], keyboard.keys.keys())
        if not path:
            return ()
        px_per_deg = self._layout.regions.px_per_deg
        decoder = Decoder(writer.vocabulary.lexicon, keyboard, px_per_deg, self._model, adapt=False)
        decoder.set_prior(self._next_word.prior())
        for at, letter in enumerate(path):
            decoder.update(Fixation(400 * at, 400 * at + 300, *keyboard.keys[letter][:2]))
        return decoder.posterior().top(10)


def _next_words(writer: Writer, context: Context, used_slot: int | None) -> dict[int, Button]:
    """The eyes are still on `used_slot`, which therefore gets the least likely."""
    vocabulary, shown = writer.vocabulary, writer.editor.shown
    buttons = [
        Button(shown(word), Verb.PREDICTED, word, "completion")
        for word, _chance in vocabulary.next_words(context, len(_NEXT_SLOTS))
    ]
    for remainder in vocabulary.continuations(context, 1):
        if " " in remainder:
            phrase = Button(shown(remainder), Verb.PREDICTED, remainder, "completion", _("phrase"))
            buttons.insert(len(_NEXT_SLOTS) - 2, phrase)
    slots = sorted(_NEXT_SLOTS, key=lambda slot: slot == used_slot)
    return dict(zip(slots, buttons, strict=False))


def _replacements(writer: Writer) -> dict[int, Button]:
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
    rivals = [rival for rival in writer.alternatives(last.word) if rival[0] != written]
    for word, chance in rivals[: len(_INSTEAD_SLOTS)]:
        if not row or chance >= _DOUBT:
            row.append(_instead(writer, last.start, last.stop, word))
    return dict(zip(_INSTEAD_SLOTS, row, strict=False))


def _for_selection(writer: Writer, alternatives: Alternatives) -> dict[int, Button]:
    start, stop = writer.document.selection
    written = writer.editor.script.lower(writer.document.text[start:stop])
    others = [_instead(writer, start, stop, w) for w, _chance in alternatives if w != written]
    return dict(zip(_SELECTED_SLOTS, others, strict=False))


def _instead(writer: Writer, start: int, stop: int, word: str) -> Button:
    text = writer.document.text
    caption = _("for “{word}”").format(word=text[start:stop])
    label = writer.editor.shown(word, text[:start])
    return Button(label, Verb.INSTEAD, f"{start}:{stop}:{word}", "word", caption)
