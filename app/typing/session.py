"""The typing state machine. Time comes from the samples alone, so a replay is exact."""

import os.path
from collections.abc import Callable
from dataclasses import replace

from ...drivers.live.mouse import MouseSource
from ...models.gaze.calibration import Calibration
from ...models.language.lexicon import Lexicon
from ...models.language.personal import Vocabulary
from ...stimuli.gaze import Sample, Tick
from ...stimuli.keyboard import LAYOUTS
from ...stimuli.regions import BEST_SLOT, Regions
from ...stimuli.scene import Action, Control, Page, Scene, Verb
from ...stimuli.screen import Box
from ..formats.recording.records import Acted, Calibrated, Edited, Moved, Pressed, Record, Started
from ..formats.settings import MAX_PHRASE_LENGTH, MAX_PHRASES
from ..formats.setup import Setup
from ..tracking.calibrating import CalibrationRun
from ..tracking.monitor import GazeMonitor
from . import practice
from .candidates import fits_no_word
from .dwell import Dwell
from .editor import Editor
from .gesture import Nodding
from .pages import ASKED_TWICE, HINTS, Choice, Pages
from .words import WordEntry

Listener = Callable[[Sample | Tick | Record], None]

_KEYBOARD_PAGES = (Page.WORDS, Page.PRACTICE)
_QUESTION_PAGES = (Page.LAYOUTS, Page.CONSENT)
_CALIBRATION_PAGES = (Page.CALIBRATING, Page.CONFIRMING)
_OPENABLE = {page.value: page for page in Page if page not in _CALIBRATION_PAGES}
_PAGE_LIFE_MS = {
    Page.WAKING: 4_000,
    Page.ASKING: 4_000,
    Page.CONFIRMING: 15_000,
    Page.RESCUE: 30_000,
    Page.PRACTICE: practice.DURATION_MS,
}
_WHILE_PAUSED = (Verb.OPEN, Verb.BACK, Verb.CALL, Verb.RECENTRE, Verb.RECALIBRATE, Verb.CONFIRM)
_NOTICE_MS = 6_000
_OFFER_DWELLS = 12
"""Alternatives to the last word stay for this many dwell times, then stop being a hazard."""
_AIMLESS_FIXATIONS = 40
_UNCALIBRATED_WAIT_MS = 3_000


class Session:
    """Give it raw samples with `feed`, and read what to show from `scene`."""

    def __init__(self, setup: Setup, listener: Listener = lambda _: None) -> None:
        self.setup = setup
        self.settings = setup.settings
        self.calibration = setup.calibration
        """The one in force. While a new one awaits confirmation, this is still the old one."""
        self.is_recalibrated = False
        self.signal = GazeMonitor(may_keep_still=setup.source == MouseSource.name)
        self.gaze: Sample | None = None
        self.calling = False
        self.page = Page.WORDS
        self._listener = listener
        self._frame = Regions(
            setup.view.viewport, setup.settings.show_chart, setup.settings.keyboard_size
        )
        lexicon = Lexicon.for_language(setup.settings.language)
        vocabulary = Vocabulary(lexicon, setup.words)
        self.editor = Editor(setup.draft, vocabulary, setup.settings.auto_capitals)
        self.words = WordEntry(setup, self.editor, listener)
        self._dwell = Dwell(setup.view.screen.px_per_deg)
        self._nodding = Nodding()
        self._paused = False
        self._unanswered = setup.page if setup.page in _QUESTION_PAGES else None
        self._practice: practice.Practice | None = None
        self._run: CalibrationRun | None = None
        self._on_trial: Calibration | None = None
        self._confirmed = 0
        self._asked: Action | None = None
        self._notice = ("", 0.0)
        self._opened_ms = self._acted_ms = self._idle_ms = 0.0
        listener(Started(setup, lexicon.name, lexicon.digest))
        listener(Calibrated(self.calibration))
        self._open(
            self._home() if setup.page is Page.WORDS else _OPENABLE.get(setup.page, Page.WORDS)
        )

    def snapshot(self) -> Setup:
        """A setup that would carry on from here, less the word under way and the undo history."""
        return replace(
            self.setup,
            calibration=self.calibration,
            view=replace(self.setup.view, viewport=self._frame.viewport),
            settings=self.settings,
            words=self.editor.vocabulary.personal,
            adaptation=self.words.pipeline.decoder.adaptation,
            draft=self.editor.draft,
            page=self._home(),
            shuffle=self.words.shuffle,
        )

    def feed(self, raw: Sample | Tick) -> None:
        self._listener(raw)
        trusted = self.signal.update(raw)
        if self._run:
            self._calibrate(self._run, raw)
            return
        calibration = self._on_trial or self.calibration
        gaze = calibration.apply(trusted) if calibration and trusted else None
        self.gaze = gaze = gaze if gaze and gaze.usable else None
        ended = self.words.pipeline.update(gaze or Tick(self.signal.t_ms))
        height_px = self._frame.viewport.height
        if any(self._nodding.update(its.end_ms, its.y / height_px) for its in ended):
            self._act(Action(Verb.CALL))
            self._act(Action(Verb.OPEN, Page.RESCUE))
        elif gaze:
            self._look(gaze)
        else:
            self._dwell.lose(self.signal.lost_ms)
        self._keep_time(has_signal=trusted is not None)

    def press(self, action: Action) -> None:
        """Act at once, as a click, key or switch does."""
        self._listener(Pressed(self.signal.t_ms, action))
        self._dwell.spend(self._dwell.control.box if self._dwell.control else None)
        self._act(action)

    def move(self, viewport: Box) -> None:
        """The window moved or changed its size."""
        replace(self.setup.view, viewport=viewport)  # refuses nonsense
        self._listener(Moved(viewport))
        self._frame = replace(self._frame, viewport=viewport)
        self._lay_out()

    def scene(self) -> Scene:
        typing = self.page in _KEYBOARD_PAGES
        pending, keyboard = self.words.pipeline.pending, self.words.keyboard
        row = self.words.row(provisional=True) if typing else {}
        notice, until_ms = self._notice
        return Scene(
            page=self.page,
            text=self.editor.draft.text,
            spelling=self.editor.draft.spelling,
            hint=notice if self.signal.elapsed_ms < until_ms else HINTS[self.page],
            controls=(*self._row(row), *self._controls),
            keyboard=keyboard if typing else None,
            prompt=self._practice.prompt if self._practice else "",
            guess=row[BEST_SLOT].label if pending and BEST_SLOT in row else "",
            completion=next((c.label for c in row.values() if pending and c.look == "likely"), ""),
            looked_at=keyboard.nearest(pending.x, pending.y) if pending else "",
            bars=self.words.bars() if typing else (),
            dwelling=self._dwell.control,
            progress=self._dwell.progress,
            target=self._run.target if self._run else None,
            calling=self.calling,
        )

    @property
    def frame(self) -> Regions:
        return self._frame

    def _look(self, gaze: Sample) -> None:
        controls: tuple[Control, ...] = self._controls
        # Building the row needs the posterior, so leave that until the eyes come near it.
        if self.page in _KEYBOARD_PAGES and gaze.y < self.words.keyboard.box.top:
            controls += self._row(self.words.row())
        if chosen := self._dwell.look(gaze.x, gaze.y, self.signal.tracked_step_ms, controls):
            if chosen.action.verb in ASKED_TWICE and self.page is not Page.ASKING:
                self._asked = chosen.action
                self._act(Action(Verb.OPEN, Page.ASKING))
            else:
                self._act(chosen.action)

    def _row(self, choices: dict[int, Choice]) -> tuple[Control, ...]:
        last = self.words.pipeline.fixations[-1:]
        return self._pages.row(choices, self.signal.t_ms - last[0].end_ms if last else 0.0)

    def _keep_time(self, has_signal: bool) -> None:
        now_ms, pipeline = self.signal.elapsed_ms, self.words.pipeline
        if self.page is not Page.WORDS or pipeline.fixations:
            self._idle_ms += self.signal.tracked_step_ms
        if now_ms - self._acted_ms > _OFFER_DWELLS * self.settings.control_dwell_ms:
            self.words.withdraw_offer()
        # Someone who needs long rests also gets longer to answer.
        life_ms = _PAGE_LIFE_MS.get(self.page, float("inf")) + 2 * self.settings.control_dwell_ms
        if now_ms - self._opened_ms > life_ms:
            self._open(self._home())
        elif self.calibration is None and self._on_trial is None:
            if has_signal and now_ms - self._opened_ms > _UNCALIBRATED_WAIT_MS:
                self._act(Action(Verb.RECALIBRATE))
        elif not self._paused and self.page not in _QUESTION_PAGES:
            posterior = len(pipeline.fixations) >= _AIMLESS_FIXATIONS and pipeline.posterior()
            aimless = posterior and fits_no_word(posterior)
            if aimless or self._idle_ms > 1000 * self.settings.auto_pause_s:
                self._act(Action(Verb.OPEN, Page.PAUSED))

    def _act(self, action: Action) -> None:
        if self._paused and action.verb not in _WHILE_PAUSED:
            return
        before = self.editor.draft.text
        self._idle_ms, self._acted_ms = 0.0, self.signal.elapsed_ms
        page = self._write(action) or self._edit(action) or self._command(action)
        text = self.editor.draft.text
        if text != before:
            keep = len(os.path.commonprefix([before, text]))
            self._listener(Edited(self.signal.t_ms, keep, text[keep:]))
        if page is None or page is self.page:
            self._lay_out()
        else:
            self._open(page)
        self._listener(Acted(self.signal.t_ms, action))

    def _write(self, action: Action) -> Page | None:
        """Each of these three returns the page to show if the action was one of its own."""
        if action.verb not in (Verb.END, Verb.PICK):
            return None
        self.words.pipeline.settle()
        posterior = self.words.pipeline.posterior()
        word = action.value or (posterior.top(1)[0][0] if posterior else "")
        if self._practice and posterior:
            self.words.practise(self._practice.prompt)
            self.say(self._practice.answer(word))
        elif self.page is Page.WORDS and word:
            self.words.write(word)
        return self.page

    def _edit(self, action: Action) -> Page | None:
        editor, page = self.editor, self.page
        match action.verb:
            case Verb.DELETE_WORD:
                self.words.take_back()
                editor.delete_word()
            case Verb.UNDO:
                self.words.take_back()
                editor.undo()
            case Verb.MARK:
                editor.finish_spelling()
                editor.add_mark(action.value)
            case Verb.CHARACTER:
                editor.spell(action.value)
                page = page if page is Page.SYMBOLS else Page.LETTERS
            case Verb.BACKSPACE:
                editor.backspace()
            case Verb.SHIFT:
                editor.shifted = not editor.shifted
            case Verb.SPACE | Verb.DONE:
                editor.finish_spelling()
                page = Page.WORDS if action.verb is Verb.DONE else page
            case Verb.CAPITAL:
                editor.toggle_capital()
                page = Page.WORDS
            case Verb.CLEAR:
                editor.clear()
                page = Page.WORDS
            case _:
                return None
        self.words.move_on()
        return self._home() if page is Page.WORDS else page

    def _command(self, action: Action) -> Page | None:
        """Speaking, copying and sending are left to whoever listens for `Acted`."""
        verb, value = action
        match verb:
            case Verb.OPEN:
                return self._resume() if value == Page.WORDS else _OPENABLE.get(value)
            case Verb.CALL:
                self.calling = not value
                return None
            case Verb.CANCEL:
                return None
            case Verb.RECENTRE | Verb.RECALIBRATE:
                return self._begin_calibration(quick=verb is Verb.RECENTRE)
            case Verb.CONFIRM:
                return self._confirm()
            case Verb.LAYOUT if value in LAYOUTS:
                self.settings = replace(self.settings, layout=value)
                self._unanswered = self._unanswered and Page.CONSENT
            case Verb.RECORD:
                self.settings = replace(self.settings, record=value == "yes")
                self._unanswered = None
            case Verb.SAVE_PHRASE:
                self._save_phrase(self.editor.draft.text)
            case Verb.SAY:
                self.say(value)
            case Verb.COPY:
                self.say("The text is on the clipboard.")
        return self._home()

    def _save_phrase(self, text: str) -> None:
        phrases = self.settings.phrases
        if not 0 < len(text) <= MAX_PHRASE_LENGTH:
            self.say(f"A phrase needs 1 to {MAX_PHRASE_LENGTH} characters.")
        elif text not in phrases and len(phrases) == MAX_PHRASES:
            self.say("The phrases are full. Remove one in Settings.")
        else:
            self.settings = replace(self.settings, phrases=tuple(dict.fromkeys((*phrases, text))))
            self.say("Saved as a phrase.")

    def _begin_calibration(self, quick: bool) -> Page:
        base = self.calibration if quick else None
        screen, key_px = self.setup.view.screen, self.words.keyboard.pitch_px
        self._run = CalibrationRun(screen, self.setup.source, self._frame.viewport, 9, key_px, base)
        return Page.CALIBRATING

    def _calibrate(self, run: CalibrationRun, raw: Sample | Tick) -> None:
        run.feed(raw)
        if (result := run.result) is None:
            return
        if result.calibration:
            self._open(Page.CONFIRMING)
            self._on_trial = result.calibration
            self._listener(Calibrated(self._on_trial))
        else:
            self._open(self._home())
            self.say(result.message)

    def _confirm(self) -> Page | None:
        if self._on_trial is None:
            return None
        self._confirmed += 1
        if self._confirmed < 2:
            return Page.CONFIRMING
        self.calibration, self._on_trial = self._on_trial, None
        self.is_recalibrated = True
        self.words.forget_aim()
        self.say("The new calibration is kept.")
        return self._home()

    def _resume(self) -> Page:
        self._paused = False
        return self._home()

    def _home(self) -> Page:
        if self._paused:
            return Page.PAUSED
        return self._unanswered or (Page.LETTERS if self.editor.draft.spelling else Page.WORDS)

    def _open(self, page: Page) -> None:
        if self._practice:
            self.say(self._practice.summary)
        if self._on_trial:
            self._listener(Calibrated(self.calibration))
            self.say("The new calibration was not confirmed, so the old one is back.")
        self._paused = self._paused or page is Page.PAUSED
        if self._paused and page not in (Page.WAKING, Page.RESCUE, *_CALIBRATION_PAGES):
            page = Page.PAUSED
        self.page, self._opened_ms = page, self.signal.elapsed_ms
        self._practice, self._on_trial, self._confirmed = None, None, 0
        self._run = self._run if page is Page.CALIBRATING else None
        if page is Page.PRACTICE:
            self.words.withdraw_offer()
            lexicon = self.editor.vocabulary.lexicon
            self._practice = practice.Practice(lexicon, self.words.keyboard, self.words.shuffle)
        self._dwell.spend(None)
        self._lay_out()

    def _lay_out(self) -> None:
        capitals = self.editor.next_is_capital
        state = (self.calling, capitals, self._confirmed, self._asked)
        self._pages = Pages(self._frame, self.settings, *state)
        self._controls = self._pages.controls(self.page)
        if self.page in _KEYBOARD_PAGES:
            self.words.start(self.signal.t_ms, self.settings.layout, self._frame)
        else:
            self.words.pipeline.stop()

    def say(self, notice: str) -> None:
        """Show `notice` in place of the hint, for a few seconds."""
        self._notice = (notice, self.signal.elapsed_ms + _NOTICE_MS)
