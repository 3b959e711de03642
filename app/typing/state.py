"""What a session's pages share, for the life of the window."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...models.gaze.fixations import FixationDetector
from ...models.hmm.topology import Array
from ...models.language.lexicon import key_paths
from ...models.language.script import Script, script_for
from ...models.words.decoder import Decoder
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.keyboard import Keyboard, make_keyboard
from ...stimuli.layouts import LAYOUTS
from ...stimuli.regions import USUAL_ERROR_DEG, Regions
from ...stimuli.screen import Box
from ..formats.progress import Tally
from ..formats.recording.records import Calibrated, Corrected, Edited, Shown
from ..formats.settings import Settings
from ..formats.setup import Setup
from ..formats.writings import Draft, Said
from ..locale import _, use_language
from ..tracking.monitor import GazeMonitor
from .choosing.drift import DriftCorrection, SelfCalibration
from .controls import Button
from .effects import Count, Effect, Speak
from .entry import suggestions
from .entry.trace import Trace
from .prediction import NextWordContext
from .writing import Alternatives, Aside, Writer

if TYPE_CHECKING:
    from .entry import Entry

_NOTICE_MS = 6_000
_MOST_SAID = 100
_RECORDED_CONTEXT = 200
_LONGEST_WORD_MS = 20_000
"""A word that took longer is counted as this long: the rest was a pause."""


class TypingState:
    entry: "Entry"

    def __init__(self, setup: Setup) -> None:
        setup.settings.check()
        self.setup = setup
        """The source, screen and calibration in force. Its other parts are as they began."""
        self.settings = self.kept_settings = setup.settings
        """They differ while a setting is on trial."""
        self.effects: list[Effect] = []
        self.monitor = GazeMonitor(may_keep_still=setup.is_pointer)
        self.detector = FixationDetector(self.px_per_deg, setup.ivt)
        self.writer = Writer(setup.draft, setup.words, setup.settings)
        self.foresight = NextWordContext(self.emit)
        self.self_calibration = SelfCalibration(setup.adaptation)
        self.shelf, self.said, self.shuffle = setup.shelf, setup.said, setup.shuffle
        self.calling = self.is_paused = self.is_recalibrated = self.is_practising = False
        self.gaze: Sample | None = None
        self.is_choosing = False
        """The eyes are on a control."""
        self.rest_point = (0.0, 0.0)
        """Where the last control was chosen."""
        self.on_trial: Calibration | None = None
        self.unanswered = ""
        """The page of a new typist's next question."""
        self.acted_ms = 0.0
        self._notice, self._said_ms = ("", 0.0), float("-inf")
        self._offers: dict[int, Button] | None = None
        self._shown: Shown | None = None
        self._counted_ms = 0.0
        self.lay_out()
        self._explain_layout()

    @property
    def px_per_deg(self) -> float:
        return self.setup.view.screen.px_per_deg

    @property
    def script(self) -> Script:
        return script_for(self.settings.language)

    @property
    def layout(self) -> str:
        """The one that is set, or the language's own if that one cannot write it."""
        fits = self.settings.layout in LAYOUTS and not self._lacking_letters()
        return self.settings.layout if fits else self.script.layout

    @property
    def error_deg(self) -> float:
        calibration = self.setup.calibration
        return max(USUAL_ERROR_DEG, (calibration and calibration.accuracy_deg) or 0)

    @property
    def notice(self) -> str:
        notice, until_ms = self._notice
        return notice if self.monitor.elapsed_ms < until_ms else ""

    @property
    def just_said(self) -> str:
        return self.said.lines[0] if self.monitor.elapsed_ms - self._said_ms < _NOTICE_MS else ""

    @property
    def saccadic_gaze(self) -> Sample | None:
        """The latest sample, unless it is a pointer's, whose path tells nothing."""
        return None if self.setup.is_pointer else self.gaze

    def emit(self, effect: Effect) -> None:
        self.effects.append(effect)

    def tell(self, notice: str) -> None:
        """Show `notice` in place of the hint, for a few seconds."""
        self._notice = (notice, self.monitor.elapsed_ms + _NOTICE_MS)

    def say(self, text: str) -> None:
        earlier = (line for line in self.said.lines if line != text)
        self.said = Said((text, *earlier)[:_MOST_SAID])
        self.foresight.partner = ""
        self.emit(Speak(text))
        self._said_ms = self.monitor.elapsed_ms

    def change(self, keep: bool = True, **changes: Any) -> None:
        """Apply settings, or raise `YarbusError`. Unless `keep`, they are only on trial."""
        settings = self.settings.changed(changes)
        if keep:
            self.kept_settings = self.kept_settings.changed(changes)
        self.use_settings(settings)
        if "layout" in changes:
            self._explain_layout()

    def use_settings(self, settings: Settings) -> None:
        self.writer.configure(settings)
        self.settings = settings
        self.lay_out()

    def put_aside(self, aside: Aside | None) -> None:
        """What is traced is first written where it was meant to go."""
        self.entry.finish()
        self.settle()
        self.writer.put_aside(aside)

    def open(self, draft: Draft) -> None:
        """Write in another document. To a recording, that is one edit of the whole text."""
        self.emit(Edited(self.monitor.t_ms, 0, len(self.writer.draft.text), draft.text))
        self.writer.open(draft)

    def calibrate(self, calibration: Calibration | None) -> None:
        self.setup, self.on_trial = replace(self.setup, calibration=calibration), None
        self.emit(Calibrated(calibration))
        self.lay_out()

    def lay_out(self) -> None:
        settings, layout = self.settings, self.layout
        use_language(settings.language)
        self.regions = Regions(
            self.setup.view.viewport,
            self.px_per_deg,
            self.error_deg,
            settings.show_chart,
            settings.keyboard_size,
            LAYOUTS[layout].is_large,
        )
        self.keyboard = self.make_keyboard()

    def make_keyboard(self, area: Box | None = None) -> Keyboard:
        area = area or self.regions.keyboard
        return make_keyboard(self.layout, area, self.setup.seed, self.shuffle, self.script.alphabet)

    def aim_by(self, adaptation: Adaptation) -> DriftCorrection:
        """Someone who sees a pointer corrects their own aim."""
        known = adaptation if self.adapts and not self.setup.is_pointer else Adaptation()
        return DriftCorrection(known, self.setup.model, self.keyboard, self.px_per_deg)

    @property
    def adapts(self) -> bool:
        return self.settings.self_calibrate and not self.setup.model.is_from_paper

    def new_trace(self, area: Box | None = None) -> Trace:
        """Lay out the keys for the next word, and look ahead to it."""
        self.keyboard = keyboard = self.make_keyboard(area)
        aim, area = (
            self.aim_by(self.self_calibration.adaptation),
            self.regions.letter_area(keyboard),
        )
        self._offers = None
        self.foresight.look_ahead(self.writer, self.settings, self.monitor.elapsed_ms)
        return Trace(keyboard, area, aim, self.px_per_deg, self.detector.current)

    def record_keyboard(self) -> None:
        """With the area in which raw gaze counted, to the nearest few pixels."""
        trace = self.entry.trace
        area, (x, y) = trace.area, trace.aim.correct(trace.area.x, trace.area.y)
        area = area._replace(x=area.x + round(area.x - x, -1), y=area.y + round(area.y - y, -1))
        shown = self._shown
        if shown is None or (shown.keyboard, shown.area) != (trace.keyboard, area):
            self._shown = Shown(self.monitor.t_ms, trace.keyboard, self.px_per_deg, area)
            self.emit(self._shown)

    def forget_recorded(self) -> None:
        self._shown = None

    def prior(self) -> Array:
        return self.writer.vocabulary.prior_after(self.foresight.context)

    def new_decoder(self) -> Decoder:
        lexicon, known = self.writer.vocabulary.lexicon, self.self_calibration.adaptation
        model = self.setup.model
        decoder = Decoder(
            lexicon, self.keyboard, self.px_per_deg, model, adapt=self.adapts, adaptation=known
        )
        decoder.set_prior(self.prior())
        return decoder

    def offers(self, afresh: bool = False) -> dict[int, Button]:
        """The row before any trace. It stays as it is until something is chosen."""
        if self._offers is None or afresh:
            writer, regions = self.writer, self.regions
            if writer.document.has_selection:
                self._offers = suggestions.for_selection(writer, self._alternatives())
            else:
                slots = (
                    s for s in regions.row_slots if regions.row_slot(s).contains(*self.rest_point)
                )
                context, used = self.foresight.context, next(slots, None)
                self._offers = (
                    suggestions.next_words(writer, context, used) if self.settings.predict else {}
                )
                self._offers |= suggestions.second_thoughts(writer)
        return self._offers

    def details(self) -> dict[str, str]:
        """What a word about to be written follows, for its record."""
        before = self.writer.document.before[-_RECORDED_CONTEXT:]
        context = {"context": before, "language": self.settings.language}
        return context | ({"partner": self.foresight.partner} if self.foresight.partner else {})

    def count_words(self, words: list[str], traced: int = 0, first_guess: int = 0) -> None:
        now_ms = self.monitor.elapsed_ms
        spent_ms = min(now_ms - self._counted_ms, _LONGEST_WORD_MS * len(words))
        aim_deg = traced * self.entry.trace.aim.offset_px / self.px_per_deg
        characters, self._counted_ms = sum(len(word) + 1 for word in words), now_ms
        self.emit(Count(Tally(len(words), characters, spent_ms, traced, +first_guess, 0, aim_deg)))

    def settle(self) -> None:
        """Follow up what has been done to the text."""
        self.writer.settle(self.monitor.t_ms, self._follow)

    def _lacking_letters(self) -> list[str]:
        layout, alphabet = LAYOUTS.get(self.settings.layout), list(self.script.alphabet)
        keys = set("".join(layout.rows) if layout else "")
        paths = zip(alphabet, key_paths(alphabet, keys), strict=True) if keys else ()
        return [letter for letter, path in paths if not path]

    def _explain_layout(self) -> None:
        """That a layout of another script gives way needs no word."""
        if 0 < len(lacking := self._lacking_letters()) < len(self.script.alphabet) / 2:
            notice = _("That layout has no {letters}, so the usual one is used.")
            self.tell(notice.format(letters=" ".join(lacking)))

    def _follow(self, record: Edited | Corrected) -> None:
        self.emit(record)
        if isinstance(record, Corrected):
            self.self_calibration.correct(record.number, record.word)
            self.emit(Count(Tally(corrections=1)))

    def _alternatives(self) -> Alternatives:
        """Those of the selected word's trace; without one, of a perfect trace."""
        document, keys = self.writer.document, self.keyboard.keys
        start, stop = document.selection
        if traced := self.writer.alternatives(document.word_at(start, stop)):
            return traced
        (path,) = key_paths([self.script.lower(document.text[start:stop].strip())], keys.keys())
        if not path:
            return ()
        lexicon, model = self.writer.vocabulary.lexicon, self.setup.model
        decoder = Decoder(lexicon, self.keyboard, self.px_per_deg, model, adapt=False)
        decoder.set_prior(self.prior())
        for at, letter in enumerate(path):
            decoder.update(Fixation(400 * at, 400 * at + 300, *keys[letter][:2]))
        return decoder.posterior().top(10)
