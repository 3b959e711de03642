"""The controls of each page, and what each page tells the typist."""

import math
import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...stimuli.keyboard import make_keyboard
from ...stimuli.regions import Regions
from ...stimuli.scene import Action, Control, ControlStyle, Page, Verb
from ...stimuli.screen import Box
from ..formats.settings import Settings

SYMBOLS = string.digits + ".,?!'\":;-/" + "()@&+=%£$€" + "#*_<>[]~°\\"
ACCENTS = "àáâãäåăąæçćčďèéêëęěğìíîïıłñńňòóôõöőøœřśšşßťùúûüůűýźżžșț"
_CALL_MS = 2200
ASKED_TWICE = {Verb.SPEAK: "speak", Verb.SAY: "say it", Verb.SEND: "send", Verb.CLEAR: "clear"}
"""Idle gaze can rest on any one control, but not on two that are far apart."""
_STRAIGHT_MS = 450
_READING = 1.4
_WAKE_MS = 1500
_CONFIRM_MS = 600

HINTS = {
    Page.WORDS: "Stop briefly on each letter. To end the word, rest on it in the wide box "
    "above the keys, or press Space.",
    Page.PRACTICE: "Practice: glance at each letter of the word shown, then rest on the wide box.",
    Page.LETTERS: "Rest on each letter. Done adds the word to your text and your dictionary.",
    Page.SYMBOLS: "Rest on each digit or mark, then on Done.",
    Page.ACCENTS: "Rest on each letter, then on Done.",
    Page.MORE: "Rest on a choice, or on Back.",
    Page.PHRASES: "Rest on a phrase to say it.",
    Page.ASKING: "Rest on Yes to go ahead. Otherwise nothing happens.",
    Page.LAYOUTS: "Choose a keyboard: rest your eyes on one, or click it.",
    Page.CONSENT: "A recording holds your gaze and all that you type. It stays on this computer, "
    "and you can delete it.",
    Page.PAUSED: "Paused: nothing is typed. To go on, rest on Resume.",
    Page.WAKING: "Now rest on Yes, resume.",
    Page.RESCUE: "Calling for attention. If the aim is off, re-centre or recalibrate.",
    Page.CALIBRATING: "Follow the dot with your eyes.",
    Page.CONFIRMING: "Rest on Keep. Otherwise the old calibration comes back by itself.",
}


class Choice(NamedTuple):
    """A control that has no place yet."""

    label: str
    verb: Verb
    value: str = ""
    look: ControlStyle = "plain"
    caption: str = ""
    slowness: float = 1.0


def _open(label: str, page: Page, caption: str = "") -> Choice:
    return Choice(label, Verb.OPEN, page, caption=caption)


_BACK = Choice("Back", Verb.BACK)
_CANCEL = Choice("Cancel", Verb.CANCEL)
_UNDO = Choice("Undo", Verb.UNDO)
_DELETE = Choice("Delete word", Verb.DELETE_WORD)
_RECENTRE = Choice("Re-centre", Verb.RECENTRE, caption="one point")
_RECALIBRATE = Choice("Recalibrate", Verb.RECALIBRATE, caption="about half a minute")


@dataclass(frozen=True)
class Pages:
    frame: Regions
    settings: Settings
    calling: bool
    capitals: bool
    confirmed: int
    """How many of a new calibration's targets have been reached."""
    asked: Action | None

    def controls(self, page: Page) -> tuple[Control, ...]:
        """Everything on `page` but its candidate words."""
        if page is Page.CALIBRATING:
            return ()
        if page is Page.RESCUE:
            choices = [self._call(), _RECENTRE, _RECALIBRATE, _BACK]
            return tuple(self._grid(choices, 2, self.frame.viewport.part(0, 0, 1, 0.84)))
        if page is Page.CONFIRMING:
            corner = [(0.15, 0.25, 0.27, 0.4), (0.73, 0.62, 0.85, 0.77)][self.confirmed]
            keep = Choice("Keep", Verb.CONFIRM, look="best")
            return (self._place(keep, self.frame.viewport.part(*corner), _CONFIRM_MS),)
        if page in (Page.PAUSED, Page.WAKING):
            return (self._wake(page), self._place(self._call(), self.frame.bar_slot(9, 3)))
        bar = [*enumerate(self._bar(page)), (10, _open("Pause", Page.PAUSED)), (11, self._call())]
        return (*self._body(page), *(self._place(c, self.frame.bar_slot(at)) for at, c in bar))

    def row(self, choices: dict[int, Choice], since_keys_ms: float) -> tuple[Control, ...]:
        """Candidate words, by slot.

        Those that were shown on the key are quick, for eyes that come straight from it. Otherwise
        there is time to read, and wandering gaze does not write by brushing past.
        """
        quick_ms, slow_ms = self.settings.end_dwell_ms, _READING * self.settings.control_dwell_ms
        quick = ("best", "likely") if since_keys_ms < quick_ms + _STRAIGHT_MS else ()
        return tuple(
            self._place(its, self.frame.row_slot(slot), quick_ms if its.look in quick else slow_ms)
            for slot, its in choices.items()
        )

    def _bar(self, page: Page) -> list[Choice]:
        if page is Page.WORDS:
            return [
                _CANCEL,
                _DELETE,
                _UNDO,
                _open("Spell", Page.LETTERS),
                _open("123", Page.SYMBOLS),
                *(Choice(mark, Verb.MARK, mark, "letter") for mark in ".,?"),
                Choice("Speak", Verb.SPEAK),
                _open("More", Page.MORE),
            ]
        if page is Page.PRACTICE:
            return [_CANCEL, Choice("Stop practice", Verb.BACK)]
        if page in (Page.LETTERS, Page.SYMBOLS, Page.ACCENTS):
            return [
                Choice("Backspace", Verb.BACKSPACE),
                _DELETE,
                _UNDO,
                _open("abc", Page.LETTERS),
                _open("123", Page.SYMBOLS),
                _open("àéñ", Page.ACCENTS),
                Choice("Shift", Verb.SHIFT, look="on" if self.capitals else "plain"),
                Choice("Space", Verb.SPACE),
                Choice("Done", Verb.DONE, look="best"),
            ]
        return [] if page in (Page.LAYOUTS, Page.CONSENT) else [_BACK]

    def _body(self, page: Page) -> list[Control]:
        settings, area = self.settings, self.frame.page
        match page:
            case Page.LETTERS:
                layout = "qwerty" if settings.layout == "qwerty" else "alphabetical"
                return self._characters(make_keyboard(layout, area).keys)
            case Page.SYMBOLS | Page.ACCENTS:
                characters = SYMBOLS if page is Page.SYMBOLS else ACCENTS
                boxes = _cells(len(characters), 10 if page is Page.SYMBOLS else 11, area)
                return self._characters(dict(zip(characters, boxes, strict=True)))
            case Page.MORE:
                return self._grid(self._more(), 4, area)
            case Page.PHRASES:
                phrases = [Choice(p, Verb.SAY, p) for p in settings.phrases]
                return self._grid(phrases, 5, area)
            case Page.ASKING if self.asked:
                yes = Choice(f"Yes, {ASKED_TWICE[self.asked.verb]}", *self.asked, look="best")
                return [self._place(yes, area.part(0, 0, 0.2, 0.2))]
            case Page.LAYOUTS:
                layouts = [
                    Choice("QWERTY", Verb.LAYOUT, "qwerty", "best", "recommended: the fastest"),
                    Choice("Alphabetical", Verb.LAYOUT, "alphabetical", caption="A to Z"),
                    Choice("Shuffled 5 × 5", Verb.LAYOUT, "random", caption="for research"),
                ]
                return self._questions(layouts)
            case Page.CONSENT:
                no = Choice("Do not record", Verb.RECORD, "no", caption="the text is still saved")
                yes = Choice("Record my sessions", Verb.RECORD, "yes", caption="to replay later")
                return self._questions([no, yes])
        return []

    def _more(self) -> list[Choice]:
        recording = "on" if self.settings.record else "off"
        choices = [
            _open("Phrases", Page.PHRASES, "say a saved phrase"),
            Choice("Capital", Verb.CAPITAL, caption="change the last word"),
            Choice("Copy", Verb.COPY, caption="to the clipboard"),
            Choice("Save as phrase", Verb.SAVE_PHRASE, caption="keep this text"),
            _RECENTRE,
            _RECALIBRATE,
            _open("Practice", Page.PRACTICE, "two minutes"),
            _open("Keyboard", Page.LAYOUTS, "change the layout"),
            Choice("Clear", Verb.CLEAR, caption="Undo brings it back"),
            _open("Recording", Page.CONSENT, f"it is {recording}"),
        ]
        if self.settings.send_keys:
            choices.append(Choice("Send", Verb.SEND, caption="to another program"))
        return choices

    def _wake(self, page: Page) -> Control:
        # Two long looks, in opposite corners: idle gaze does not do that.
        if page is Page.PAUSED:
            resume = Choice("Resume", Verb.OPEN, Page.WAKING, "best")
            return self._place(resume, self.frame.bar_slot(0, 3), _WAKE_MS)
        confirm = Choice("Yes, resume", Verb.OPEN, Page.WORDS, "best")
        return self._place(confirm, self.frame.page.part(0.75, 0, 1, 0.25))

    def _call(self) -> Choice:
        label, value = ("Stop calling", "stop") if self.calling else ("Call", "")
        slowness = max(1, _CALL_MS / self.settings.control_dwell_ms)
        return Choice(label, Verb.CALL, value, "urgent", slowness=slowness)

    def _characters(self, boxes: dict[str, Box]) -> list[Control]:
        def label(character: str) -> str:
            capital = character.upper()
            return capital if self.capitals and len(capital) == 1 else character

        return [
            self._place(
                Choice(label(character), Verb.CHARACTER, character, "letter"),
                box,
                self.settings.letter_dwell_ms,
            )
            for character, box in boxes.items()
        ]

    def _questions(self, answers: list[Choice]) -> list[Control]:
        """Answers that a newcomer has time to read, away from where the eyes first rest."""
        slow = [answer._replace(slowness=2.5) for answer in answers]
        return self._grid(slow, len(slow), self.frame.page.part(0.08, 0.6, 0.92, 0.95))

    def _grid(self, choices: Sequence[Choice], columns: int, area: Box) -> list[Control]:
        return list(map(self._place, choices, _cells(len(choices), columns, area)))

    def _place(self, choice: Choice, box: Box, dwell_ms: float | None = None) -> Control:
        dwell_ms = (dwell_ms or self.settings.control_dwell_ms) * choice.slowness
        action = Action(choice.verb, choice.value)
        return Control(action, choice.label, box, dwell_ms, choice.look, choice.caption)


def _cells(count: int, columns: int, area: Box) -> list[Box]:
    rows = math.ceil(count / columns)
    return [area.cell(at % columns, at // columns, columns, rows) for at in range(count)]
