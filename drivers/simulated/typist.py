"""A simulated typist. They see only the scene, act only by gaze, and mend their own mistakes."""

import itertools
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal

from ...stimuli.gaze import Sample
from ...stimuli.scene import Action, Control, Page, Scene, Verb
from ...stimuli.screen import Box
from .eye import Eye
from .search import approach, look_at_letter
from .tracing import is_familiar

Style = Literal["whole words", "completions", "dwell"]
"""Look at every letter; or stop once the word is offered; or spell by resting on each letter."""

REACTION_MS = 150.0
"""From seeing that a control has acted to the next saccade."""
_WATCH_MS = 35.0
_TRACES_BEFORE_SPELLING = 2
_PATIENCE = 60
"""Steps without progress after which they give up."""
_PIECE = re.compile(r"\S*[^\s.,?!:;)%]|\S")
_SPELLING_PAGES = (Page.LETTERS, Page.SYMBOLS, Page.ACCENTS)


class Typist:
    def __init__(self, eye: Eye, see: Callable[[], Scene], style: Style = "whole words") -> None:
        self._eye = eye
        self._see = see
        self._dwell_only = style == "dwell"
        self._completes = style == "completions"
        self._letters = set(string.ascii_lowercase)
        self._last_box: Box | None = None

    def type(self, goal: str) -> Iterator[Sample]:
        """Gaze that makes the text `goal`. It ends when the text is right, or they give up."""
        pieces = list(_PIECE.finditer(goal))
        ends = [0, *(piece.end() for piece in pieces)]
        traces, steps, done = Counter[int](), Counter[tuple[int, int]](), 0
        yield from self._eye.hold(self._eye.duration_ms(on_target=False))
        while (scene := self._see()).text != goal or scene.spelling:
            while done and not _holds(scene.text, goal[: ends[done]]):
                done -= 1
            while done < len(pieces) and _holds(scene.text, goal[: ends[done + 1]]):
                done += 1
            steps[done, len(scene.spelling)] += 1
            if steps[done, len(scene.spelling)] > _PATIENCE:
                return
            piece = pieces[done][0] if done < len(pieces) else ""
            if scene.page not in (Page.WORDS, *_SPELLING_PAGES):
                yield from self._go_back(scene)
            elif extra := scene.text[ends[done] :].strip():
                yield from self._mend(scene, extra, piece)
            elif scene.spelling or self._must_spell(scene, piece, traces[done]):
                yield from self._spell(scene, piece)
            elif scene.page is not Page.WORDS:
                yield from self._choose(Action(Verb.DONE))
            elif piece in ".,?":
                yield from self._choose(Action(Verb.MARK, piece))
            else:
                traces[done] += 1
                yield from self._trace(scene, piece)
        yield from self._eye.hold(REACTION_MS)

    def _must_spell(self, scene: Scene, piece: str, traces: int) -> bool:
        if self._dwell_only or traces >= _TRACES_BEFORE_SPELLING:
            return not (piece in ".,?" and scene.page is Page.WORDS)
        letters = self._letters = set(scene.keyboard.keys) if scene.keyboard else self._letters
        is_word = set(_keys(piece)) <= letters and piece[1:] == piece[1:].lower() and _keys(piece)
        return not (is_word or piece in ".,?")

    def _trace(self, scene: Scene, word: str) -> Iterator[Sample]:
        if scene.keyboard is None:
            return
        self._last_box = None
        keyboard = scene.keyboard
        for letter, _ in itertools.groupby(_keys(word)):
            yield from look_at_letter(self._eye, keyboard, letter, is_familiar(keyboard))
            scene = self._see()
            if self._completes and word.lower() in _on_key(scene):
                break
        if word.lower() not in _on_key(scene):
            yield from self._read_row(scene, word)
        offered = self._offered(word)
        if offered or self._see().text == scene.text:  # or reading too long has written a word
            yield from self._choose(offered or Action(Verb.CANCEL))

    def _read_row(self, scene: Scene, word: str) -> Iterator[Sample]:
        """Word by word, the likeliest first, until theirs is next."""
        row = [control for control in scene.controls if control.action.verb is Verb.PICK]
        for control in itertools.takewhile(lambda its: its.label.lower() != word.lower(), row):
            yield from self._eye.look(*control.box[:2], self._eye.duration_ms(on_target=False))

    def _offered(self, word: str) -> Action | None:
        picks = (c for c in self._see().controls if c.action.verb is Verb.PICK and c.look != "on")
        return next((c.action for c in picks if c.label.lower() == word.lower()), None)

    def _mend(self, scene: Scene, extra: str, piece: str) -> Iterator[Sample]:
        if scene.page is Page.WORDS and extra == piece[:1].swapcase() + piece[1:]:
            yield from self._choose(Action(Verb.OPEN, Page.MORE))
            yield from self._choose(Action(Verb.CAPITAL))
        else:
            instead = None if " " in extra else self._offered(piece)
            yield from self._choose(instead or Action(Verb.DELETE_WORD))

    def _spell(self, scene: Scene, piece: str) -> Iterator[Sample]:
        if scene.spelling == piece:
            yield from self._choose(Action(Verb.SPACE if self._dwell_only else Verb.DONE))
            return
        if not piece.startswith(scene.spelling):
            yield from self._choose(Action(Verb.BACKSPACE))
            return
        character = piece[len(scene.spelling)]
        action = Action(Verb.CHARACTER, character.lower())
        key = next((control for control in scene.controls if control.action == action), None)
        if key:
            yield from self._choose(action if key.label == character else Action(Verb.SHIFT))
        elif not character.isalpha():
            yield from self._choose(Action(Verb.OPEN, Page.SYMBOLS))
        else:
            plain = character.isascii() or scene.page is Page.WORDS
            yield from self._choose(Action(Verb.OPEN, Page.LETTERS if plain else Page.ACCENTS))

    def _go_back(self, scene: Scene) -> Iterator[Sample]:
        ways = (Verb.BACK, Verb.CONFIRM, Verb.OPEN)
        controls = [
            control for verb in ways for control in scene.controls if control.action[0] is verb
        ]
        if controls:
            yield from self._choose(controls[0].action)
        else:
            yield from self._eye.look(*(scene.target or (0, 0))[:2], 400)

    def _choose(self, action: Action) -> Iterator[Sample]:
        """Rest on a control until it acts, or until it is plain that the aim is off."""
        control = next((its for its in self._see().controls if its.action == action), None)
        if control is None:
            yield from self._eye.hold(REACTION_MS)
            return
        box = control.box
        if self._last_box and self._last_box.grown(1).contains(box.x, box.y):
            # A control acts again only after the eyes have left it.
            away_y = box.y + (2 if box.top < 2 * box.height else -2) * box.height
            yield from self._eye.look(box.x, away_y, self._eye.duration_ms(on_target=False))
        yield from approach(self._eye, box.x, box.y)
        yield from self._eye.look(box.x, box.y, _WATCH_MS)
        yield from self._watch(control)
        self._last_box = box
        yield from self._eye.hold(REACTION_MS)

    def _watch(self, control: Control) -> Iterator[Sample]:
        began, astray_ms = False, 0.0
        while astray_ms < 300:
            dwelling = self._see().dwelling
            if dwelling and dwelling.box == control.box:
                began = True
            elif began:
                return
            else:
                astray_ms += _WATCH_MS
            yield from self._eye.hold(_WATCH_MS)


def _on_key(scene: Scene) -> tuple[str, str]:
    """The words written on the key that they are looking at."""
    return scene.guess.lower(), scene.completion.lower()


def _keys(word: str) -> str:
    parts = unicodedata.normalize("NFKD", word.lower().replace("'", ""))
    return "".join(part for part in parts if not unicodedata.combining(part))


def _holds(text: str, start: str) -> bool:
    """`text` begins with `start`, and its word ends there too."""
    rest = text[len(start) :]
    return text.startswith(start) and not (rest[:1].isalnum() or rest[:1] == "'")
