"""A simulated typist, who reads the screen, types by gaze, and corrects their own mistakes."""

import os.path
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from typing import Literal

import regex

from ...stimuli.gaze import Sample
from ...stimuli.keyboard import Keyboard
from ...stimuli.view import Action, Control, PageId, TypingView, Verb
from .chooser import REACTION_MS, READING_MS, SimulatedChooser
from .eye import Eye
from .search import fixate_letter
from .tracing import fixated, is_familiar

Style = Literal["whole words", "completions", "predictions", "dwell", "no spaces"]
"""Look at every letter; stop once the word is on the key; read the next words suggested too;
spell by dwelling on each letter; or, in whole sentences, never glance at the space bar."""

_TRACES_BEFORE_SPELLING = 2
_PATIENCE = 60
"""Steps without progress after which they give up."""
_PIECE = regex.compile(r"(?:\p{L}\.){2,}|\p{L}\w*(?:['’·]\p{L}\w*)*|\w+(?:[.,:]\d+)*|[^ ]")
_ELISION = regex.compile(r"\p{L}{1,5}'(?=[aeiouhyàâèéêîíòóôœú])", regex.IGNORECASE)
_SPELLING_PAGES = (PageId.LETTERS, PageId.SYMBOLS, PageId.ACCENTS)
_SUGGESTIONS_READ = 1
_LONGEST_RUN = 10
_WITHOUT_KEYS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "ı": "i", "ς": "σ"}
_WITHOUT_KEYS |= {"đ": "d", "ð": "d", "þ": "th", "ء": "", "ي": "ی", "'": "", "·": "", "\u200c": ""}


class Typist:
    """Types a text by gaze in closed loop. Reading what the screen shows costs them time."""

    def __init__(
        self, eye: Eye, see: Callable[[], TypingView], style: Style = "whole words"
    ) -> None:
        self._eye, self._see, self._style = eye, see, style
        self._chooser = SimulatedChooser(eye, see)
        self._choose = self._chooser.choose
        self._keyboard: Keyboard | None = None
        self._marks = ""
        self.ending = Action(Verb.PICK)
        """What they choose to end a sentence, if it is on show."""

    def type(self, goal: str) -> Iterator[Sample]:
        """Gaze that makes the text `goal`. It ends when the text is right, or they give up."""
        found = list(_PIECE.finditer(goal))
        pieces, ends = [match[0] for match in found], [0, *(match.end() for match in found)]
        traces, steps, done = Counter[int](), Counter[tuple[int, int]](), 0
        yield from self._eye.hold(self._eye.duration_ms(on_target=False))
        while (view := self._see()).text != goal or view.spelling or view.tail[1:]:
            while done and not _holds(view.text, goal, ends[done]):
                done -= 1
            while done < len(pieces) and _holds(view.text, goal, ends[done + 1]):
                done += 1
            steps[done, len(view.spelling)] += 1
            if steps[done, len(view.spelling)] > _PATIENCE:
                return
            if view.keyboard:
                self._keyboard = view.keyboard
                self._marks = "".join(control.action.value for control in self._row(Verb.MARK))
            piece = pieces[done] if done < len(pieces) else ""
            if traces[done] and view.text == goal[: ends[done]] and (head := _ELISION.match(piece)):
                # It was not suggested whole, so they trace l' and then its word.
                pieces[done : done + 1] = head[0], piece[head.end() :]
                ends.insert(done + 1, ends[done + 1] - len(pieces[done + 1]))
                traces[done] = 0
            elif view.page not in (PageId.WORDS, *_SPELLING_PAGES):
                yield from self._go_back(view)
            elif extra := view.text[ends[done] :].strip():
                yield from self._mend(view, extra, piece)
            elif not piece:
                yield from self._choose(Action(Verb.DELETE_WORD if view.spelling else Verb.CANCEL))
            elif view.spelling or self._must_spell(view, piece, traces[done]):
                yield from self._spell(view, piece)
            elif view.page != PageId.WORDS:
                yield from self._choose(Action(Verb.DONE))
            elif piece in self._marks:
                yield from self._choose(Action(Verb.MARK, piece))
            elif view.space_bar:
                traces[done] += 1
                words = self._run_of_words(pieces[done:])
                yield from self._trace_sentence(words, "".join(pieces[done + len(words) :][:1]))
            else:
                traces[done] += 1
                yield from self._trace(piece, reads_suggestions=traces[done] == 1)
        yield from self._eye.hold(REACTION_MS)

    def replace(self, old: str, new: str) -> Iterator[Sample]:
        """Change the first `old` in the text, where it stands."""
        self._keyboard, before = self._see().keyboard, self._see().text
        yield from self._choose(Action(Verb.OPEN, PageId.EDIT))
        words = [control for control in self._see().controls if control.action.verb == Verb.SELECT]
        wanted = next(control for control in words if control.label == old)
        yield from self._chooser.read_until(words, wanted)
        yield from self._choose(wanted.action)
        offered = self._suggested(new, Verb.INSTEAD)
        yield from self._chooser.read_until(self._row(Verb.INSTEAD), offered)
        if offered:
            yield from self._choose(offered.action)
        for _ in range(_TRACES_BEFORE_SPELLING):
            if self._see().text == before:
                yield from self._trace(new, reads_suggestions=False)

    def _keys(self, word: str) -> str:
        """The letters to look at; none if the keyboard lacks one."""
        keys, found = self._keyboard.keys if self._keyboard else {}, ""
        for letter in self._lower(word):
            parts = letter if letter in keys else unicodedata.normalize("NFKD", letter)
            nearer = (unicodedata.normalize("NFC", parts[0] + accent) for accent in parts[1:])
            parts = next((letter for letter in nearer if letter in keys), parts)
            found += "".join(
                part if part in keys else _WITHOUT_KEYS.get(part, part)
                for part in parts
                if not unicodedata.combining(part)
            )
        return found if set(found) <= set(keys) else ""

    def _lower(self, word: str) -> str:
        """On a Turkish keyboard, I has no dot."""
        dotless = self._keyboard and "ı" in self._keyboard.keys
        return word.replace("İ", "i").replace("I", "ı" if dotless else "i").lower()

    def _must_spell(self, view: TypingView, piece: str, traces: int) -> bool:
        if self._style == "dwell" or traces >= _TRACES_BEFORE_SPELLING:
            return not (piece in self._marks and view.page == PageId.WORDS)
        return not (self._keys(piece) or piece in self._marks)

    def _run_of_words(self, pieces: list[str]) -> list[str]:
        stop = next((at for at, piece in enumerate(pieces) if not self._keys(piece)), len(pieces))
        return [self._lower(piece) for piece in pieces[: min(stop, _LONGEST_RUN)]]

    def _trace(self, word: str, reads_suggestions: bool) -> Iterator[Sample]:
        if reads_suggestions and self._style == "predictions":
            row = self._row(Verb.PREDICTED)[:_SUGGESTIONS_READ]
            if (offered := self._suggested(word, Verb.PREDICTED)) not in row:
                offered = None
            yield from self._chooser.read_until(row, offered)
            if offered:
                yield from self._choose(offered.action)
                return
        view = self._see()
        if (keyboard := view.keyboard) is None:
            return
        letters = fixated(self._eye, keyboard, self._keys(word))
        read: tuple[str, str] | None = None
        for count, letter in enumerate(letters, start=1):
            yield from fixate_letter(self._eye, keyboard, letter, is_familiar(keyboard))
            completes = self._style in ("completions", "predictions")
            if completes and count < len(letters) and _on_key(self._see()) != read:
                yield from self._eye.hold(READING_MS)
                if word.lower() in (read := _on_key(self._see())):
                    break
        else:
            # They go up to the wide box unread, and read it, and if need be the rest, there.
            row = self._row(Verb.PICK)
            if not (row and _same(row[0].label, word)):
                yield from self._chooser.read_until(row[:1], None)
                yield from self._chooser.read_until(self._row(Verb.PICK)[1:], self._suggested(word))
        offered = self._suggested(word)
        if offered or self._see().text == view.text:  # or reading too long has written a word
            yield from self._choose(offered.action if offered else Action(Verb.CANCEL))

    def _trace_sentence(self, words: list[str], then: str) -> Iterator[Sample]:
        """Trace them all, read the result, and mend it from the left. `then` comes after them."""
        tries, traces = Counter[int](), Counter[int]()
        while (view := self._see()).space_bar and view.keyboard:
            tail = self._tail()
            right = len(os.path.commonprefix([tail, words]))  # pyright: ignore[reportArgumentType]
            tries[right] += 1
            if right == len(tail) and (right == len(words) or tries[right] > 2 * len(words) + 2):
                break
            if right < len(tail):
                yield from self._mend_sentence(
                    tail, words, right, is_first=tries[right] <= 1 + (not view.keep_bar)
                )
                continue
            if traces[right] >= _TRACES_BEFORE_SPELLING:
                break
            traces[right] += 1
            yield from self._trace_words(view, words, right)
        if tail := self._see().tail:
            accept = self._chooser.find(Action(Verb.PICK))
            adds = (accept.label if accept else "").rpartition(tail[-1][0])[2].strip()
            if then and then != adds and adds:
                on_bar = then in self._marks
                other = Action(Verb.MARK, then) if on_bar else Action(Verb.OPEN, PageId.LETTERS)
                yield from self._choose(other)
            else:
                is_offered = self._chooser.find(self.ending)
                yield from self._choose(self.ending if is_offered else Action(Verb.PICK))

    def _trace_words(self, view: TypingView, words: list[str], start: int) -> Iterator[Sample]:
        """From `start` on, until they see a mistake. Each word is read once, then or at the end."""
        read = start
        for count, word in enumerate(words[start:], start + 1):
            is_taken = yield from self._trace_in_sentence(view, word, count == len(words))
            if view.keep_bar:
                if not is_taken:  # the upper bar shows the word, so they read it there
                    yield from self._eye.hold(READING_MS)
                if self._tail()[:count] == words[:count]:
                    read = count
                elif not is_taken:
                    break
        if unread := len(self._tail()[read:]):
            yield from self._eye.fixate(*view.regions.text[:2], READING_MS * unread)

    def _tail(self) -> list[str]:
        return [self._lower(word) for word, _ in self._see().tail]

    def _trace_in_sentence(
        self, view: TypingView, word: str, is_last: bool
    ) -> Generator[Sample, None, bool]:
        """Returns whether they took it as a suggestion."""
        assert view.keyboard and view.space_bar
        read, is_taken, letters = "", False, fixated(self._eye, view.keyboard, self._keys(word))
        for count, letter in enumerate(letters, start=1):
            yield from fixate_letter(self._eye, view.keyboard, letter, True)
            # As word by word: one that has not changed is not read again, nor one at the last key.
            if count < len(letters) and self._see().completion not in ("", read):
                yield from self._eye.hold(READING_MS)
                read = self._see().completion
                if is_taken := self._lower(read) == word:
                    break
        if view.keep_bar or not (is_last or self._style == "no spaces"):
            bar = view.space_bar if is_taken else view.keep_bar or view.space_bar
            x = min(max(self._eye.x, bar.left + bar.height), bar.right - bar.height)
            yield from self._eye.fixate(x, bar.y, self._eye.duration_ms(on_target=True))
        return is_taken

    def _mend_sentence(
        self, tail: list[str], words: list[str], at: int, is_first: bool
    ) -> Iterator[Sample]:
        wanted = Action(Verb.PICK, f"{at}:{words[at]}" if at < len(words) else f"{at}:")
        if is_first and at < len(words):
            row = self._row(Verb.PICK)
            fixes = [control for control in row if control.action.value]
            yield from self._chooser.read_until(fixes, self._chooser.find(wanted))
            if self._chooser.find(wanted):
                yield from self._choose(wanted)
                return
            if len(tail) - at > 2:
                yield from self._choose(Action(Verb.OPEN, "review"))
                column = [c for c in self._row(Verb.PICK) if c.action.value.startswith(f"{at}:")]
                yield from self._chooser.read_until(column, self._chooser.find(wanted))
                yield from self._choose(wanted if self._chooser.find(wanted) else Action(Verb.BACK))
                return
        yield from self._choose(Action(Verb.DELETE_WORD if at else Verb.CANCEL))

    def _row(self, verb: Verb) -> list[Control]:
        """The likeliest first, which is from the middle outwards."""
        return [control for control in self._see().controls if control.action.verb == verb]

    def _suggested(self, word: str, verb: Verb = Verb.PICK) -> Control | None:
        return next((control for control in self._row(verb) if _same(control.label, word)), None)

    def _mend(self, view: TypingView, extra: str, piece: str) -> Iterator[Sample]:
        in_text = view.page == PageId.WORDS
        if view.tail:
            yield from self._choose(Action(Verb.CANCEL))
        elif extra == piece or (_same(extra, piece) and piece[1:] == piece[1:].lower()):
            yield from self._choose(Action(Verb.OPEN, PageId.EDIT))
            yield from self._choose(Action(Verb.JOIN if extra == piece else Verb.CAPITAL))
        else:
            instead = in_text and " " not in extra and self._suggested(piece, Verb.INSTEAD)
            yield from self._choose(instead.action if instead else Action(Verb.DELETE_WORD))

    def _spell(self, view: TypingView, piece: str) -> Iterator[Sample]:
        if piece == "\n" and not view.spelling:
            yield from self._choose(Action(Verb.OPEN, PageId.EDIT))
            yield from self._choose(Action(Verb.MARK, piece))
            return
        if view.spelling == piece:
            yield from self._choose(Action(Verb.SPACE if self._style == "dwell" else Verb.DONE))
            return
        if not piece.startswith(view.spelling):
            yield from self._choose(Action(Verb.BACKSPACE))
            return
        if view.page == PageId.WORDS:
            yield from self._choose(Action(Verb.OPEN, PageId.LETTERS))
            return
        character = piece[len(view.spelling)]
        letters = self._keyboard.keys if self._keyboard else ()
        if any(_same(letter, character) for letter in letters) or character in string.ascii_letters:
            pages = [PageId.LETTERS, PageId.ACCENTS]
        elif unicodedata.category(character)[0] in "LM":
            pages = [PageId.ACCENTS, PageId.LETTERS, PageId.SYMBOLS]
        else:
            pages = [PageId.SYMBOLS]
        seen = set[tuple[Control, ...]]()
        while pages:
            keys = self._row(Verb.CHARACTER)
            key = next(
                (control for control in keys if character in (control.label, control.action.value)),
                None,
            )
            key = key or next(
                (control for control in keys if _same(control.label, character)), None
            )
            sheet = self._chooser.find(Action(Verb.NEXT, "body"))
            if key:
                is_ready = key.label == character or character.lower() == character.upper()
                yield from self._choose(key.action if is_ready else Action(Verb.SHIFT))
                return
            if self._see().page != pages[0]:
                yield from self._choose(Action(Verb.OPEN, pages[0]))
                if self._see().page != pages[0]:
                    return
            elif sheet and tuple(keys) not in seen:
                seen.add(tuple(keys))
                yield from self._choose(sheet.action)
            else:
                del pages[0]

    def _go_back(self, view: TypingView) -> Iterator[Sample]:
        ways = (Verb.BACK, Verb.CONFIRM, Verb.OPEN)
        controls = [
            control for verb in ways for control in view.controls if control.action.verb == verb
        ]
        if controls:
            yield from self._choose(controls[0].action)
        else:
            yield from self._eye.fixate(*(view.target or (0, 0))[:2], 400)


def _on_key(view: TypingView) -> tuple[str, str]:
    """The words written on the key that they are looking at."""
    return view.guess.lower(), view.completion.lower()


def _same(a: str, b: str) -> bool:
    """But for capitals."""
    return len(a) == len(b) and all(
        x.lower() == y.lower() or {x, y} in ({"İ", "i"}, {"I", "ı"})
        for x, y in zip(a, b, strict=True)
    )


def _holds(text: str, goal: str, stop: int) -> bool:
    """`text` is right up to `stop`, and its word does not run on past there."""
    after = text[stop : stop + 1]
    runs_on = (after.isalnum() or after == "'") and after != goal[stop : stop + 1]
    return text.startswith(goal[:stop]) and not (runs_on and goal[stop - 1].isalnum())
