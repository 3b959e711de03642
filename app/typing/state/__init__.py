"""What a session's pages share for the life of the window, as parts that each own their data.

Pages read any part, and change it only through its methods.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from ....models.gaze.adaptation import Adaptation
from ....models.language.script import Script, script_for
from ....stimuli.regions import Regions
from ....stimuli.screen import Box
from ....stimuli.view import Control
from ...formats.boards import Changes
from ...formats.settings import Settings
from ...formats.setup import Setup
from ...formats.text_entry import Schedule
from ...locale import _, use_language
from ..choosing.chooser import Chooser
from ..choosing.drift import DriftCorrection
from ..choosing.handover import Handover
from ..controls import Button
from ..effects import EffectQueue
from ..entry.trace import Trace
from .boards import BoardShelf
from .conversation import Conversation
from .documents import Documents
from .gaze import GazeInput
from .layout import ScreenLayout
from .mode import Mode
from .notices import Notices
from .prediction import NextWordContext
from .preferences import Preferences
from .screen_log import ScreenLog
from .study import StudyProgress
from .suggestions import Suggestions
from .tallies import Tallies
from .writer import Writer

if TYPE_CHECKING:
    from ..entry import Entry


class TypingState:
    """The parts of a session's state, and the few changes that span several of them."""

    def __init__(self, setup: Setup) -> None:
        self.effects: Final = EffectQueue()
        self.model: Final = setup.model
        self.preferences: Final = Preferences(setup.settings)
        self.gaze: Final = GazeInput(setup, self.effects.emit)
        self.study: Final = StudyProgress(self.gaze, self.effects.emit)
        self.emit: Final = self.study.emit
        self.clock: Final = self.gaze.monitor
        """The session's only source of time: the samples'."""
        self.chooser: Final = Chooser()
        self.access: Final = Handover(self.chooser)
        """How controls are chosen: by `chooser`, which is gaze, or by scanning."""
        self.mode: Final = Mode()
        self.notices: Final = Notices(self.clock)
        self.tell: Final = self.notices.tell
        use_language(self.settings.language)
        self.boards: Final = BoardShelf(setup.boards, self.preferences, setup.edition)
        pins = len(self.boards.book.pinned)
        self.layout: Final = ScreenLayout(
            setup.settings, self.gaze, setup.seed, setup.shuffle, setup.edition, pins
        )
        self.screen_log: Final = ScreenLog(self.gaze, self.emit)
        self.tallies: Final = Tallies(self.clock, self.emit)
        self.writer: Final = Writer(setup.draft, setup.words, setup.settings, self.gaze, self.emit)
        self.documents: Final = Documents(setup.shelf, setup.has_shelf, self.writer, self.tell)
        self.conversation: Final = Conversation(setup.said, self.clock, self.emit)
        self.next_word: Final = NextWordContext(
            self.writer, self.conversation, self.preferences, self.clock, self.emit
        )
        self.suggestions: Final = Suggestions(self.writer, self.next_word, self.layout, self.model)
        self._entry: Entry | None = None
        self._explain_layout()

    @property
    def settings(self) -> Settings:
        return self.preferences.in_force

    @property
    def regions(self) -> Regions:
        return self.layout.regions

    @property
    def script(self) -> Script:
        return script_for(self.settings.language)

    @property
    def entry(self) -> "Entry":
        assert self._entry
        return self._entry

    @property
    def adapts(self) -> bool:
        """Whether words that are written refine the calibration."""
        return self.settings.self_calibrate and not self.model.is_from_paper

    def use_entry(self, method: "type[Entry]") -> None:
        if type(self._entry) is not method:
            self.finish_tracing()
            self._entry = method(self)

    def finish_tracing(self) -> None:
        """Write the words that are traced and not yet accepted, where they were meant to go."""
        if self._entry:
            self._entry.finish()
        self.writer.settle()

    def change(self, keep: bool = True, **changes: Any) -> None:
        """Apply settings, or raise `YarbusError`. Unless `keep`, they are only on trial."""
        if self.settings.changed(changes).language != self.settings.language:
            self.finish_tracing()
        finished_early = self._finishes_early
        self.preferences.change(changes, keep)
        if "phrases" in changes:
            self.boards.follow_old_phrases(self.settings)
        self._follow_settings()
        if self._finishes_early and not finished_early and not self.study.is_running:
            self.tell(_("Words can now be finished early. To learn how: More, then Practice."))
        if "layout" in changes:
            self._explain_layout()

    def change_boards(self, changes: Changes) -> None:
        self.boards.change(changes)
        self.lay_out()

    def end_trial_of_settings(self) -> None:
        self.preferences.revert()
        self._follow_settings()

    def begin_study(self, schedule: Schedule) -> None:
        """Until `end_study`, nothing that is typed reaches the person's text, words or tally."""
        self.finish_tracing()
        self.writer.begin_scratch()
        self.study.begin(schedule)
        self.lay_out()

    def end_study(self) -> None:
        self.entry.cancel(for_good=True)
        self.writer.end_scratch()
        self.study.end()
        self.end_trial_of_settings()

    def lay_out(self) -> None:
        """Call it when the window, the screen or the calibration's accuracy has changed."""
        pins = 0 if self.study.is_running else len(self.boards.book.pinned)
        self.layout.arrange(self.settings, pins)

    def drift_correction(self, adaptation: Adaptation, in_word: bool = False) -> DriftCorrection:
        """Someone who sees a pointer corrects their own offset."""
        known = adaptation if self.adapts and not self.gaze.is_pointer else Adaptation()
        keyboard, px_per_deg = self.layout.keyboard, self.gaze.px_per_deg
        return DriftCorrection(known, self.model, keyboard, px_per_deg, in_word)

    def learn_from_dwell(self, control: Control) -> None:
        """A chosen control shows a poor tracker's error just now, and away from the keys."""
        known, point = self.gaze.self_calibration, self.chooser.uncorrected
        errors = None if self.access.is_scanning else known.adaptation.errors
        if errors and point and self.adapts and control.style != "area" and not self.gaze.on_trial:
            gaze_deg, control_deg = np.array([point, control.box[:2]]) / self.gaze.px_per_deg
            errors = errors.after_dwell(gaze_deg, control_deg)
            known.adaptation = replace(known.adaptation, errors=errors)

    def new_trace(self, area: Box | None = None) -> Trace:
        """Lay out the keys for the next word, and predict it."""
        keyboard, gaze = self.layout.place_keys(area), self.gaze
        gaze.follow_tracker()
        drift = self.drift_correction(gaze.self_calibration.adaptation)
        self.suggestions.expire()
        self.next_word.update()
        letter_area = self.regions.letter_area(keyboard)
        return Trace(keyboard, letter_area, drift, gaze.px_per_deg, gaze.detector.current)

    def suggested(self) -> dict[int, Button]:
        """The row above the keys, by slot, before anything is traced."""
        return self.suggestions.row(self.settings.predict, self.chooser.chosen_at)

    @property
    def _finishes_early(self) -> bool:
        return self.settings.entry == "sentences" and bool(self.settings.finish_early)

    def _follow_settings(self) -> None:
        use_language(self.settings.language)
        self.writer.configure(self.settings)
        self.lay_out()

    def _explain_layout(self) -> None:
        """That a layout of another script gives way needs no word."""
        if 0 < len(lacking := self.layout.lacking_letters) < len(self.script.alphabet) / 2:
            notice = _("That layout has no {letters}, so the usual one is used.")
            self.tell(notice.format(letters=" ".join(lacking)))
