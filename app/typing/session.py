"""The typing session: events in, effects out. Time comes from the samples alone."""

import contextlib
from dataclasses import replace

from msgspec import structs

from ...models.gaze.fixations import FixationDetector
from ...models.language.lexicon import Lexicon
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample, Tick
from ...stimuli.screen import Box
from ...stimuli.view import Action, Control, PageId, TypingView, Verb
from ..formats.recording import records
from ..formats.recording.records import Acted, Calibrated, Event, Started
from ..formats.setup import Setup
from ..formats.writings import Said, Shelf
from ..locale import _, use_language
from .choosing.chooser import Chooser
from .choosing.nod import Nodding
from .effects import Effect, Failed, Predict, Save
from .entry.methods import entry_for
from .pages import HOME, Page, home_id, open_page
from .pages.asking import Asking
from .state import TypingState

_UNCALIBRATED_WAIT_MS = 3_000
_SAME_FAULT_MS = 10_000


class Session:
    """It lives as long as its window. `handle` each event, and show `scene`."""

    def __init__(self, setup: Setup) -> None:
        self.state = state = TypingState(setup)
        state.entry = entry_for(state)(state)
        self._chooser, self._nodding = Chooser(state), Nodding()
        self._is_hidden = False
        self._idle_ms, self._failed_ms = 0.0, float("-inf")
        self.page = open_page(state, setup.page)
        state.unanswered = self.page.id if self.page.is_question else ""
        state.is_paused = self.page.is_pause
        self._go(HOME if self.page.is_home else self.page)

    def begin_recording(self) -> list[Effect]:
        """What a recording must open with. The word under way starts again, so that it is whole."""
        state, lexicon = self.state, Lexicon.for_language(self.state.settings.language)
        setup, titles = self.snapshot(), dict.fromkeys(state.shelf.texts, "")
        # What was written and said earlier is no part of this session.
        setup = replace(setup, shelf=Shelf(titles), said=Said())
        state.effects = [
            *(its for its in state.effects if isinstance(its, Predict)),
            Started(setup, lexicon.name, lexicon.digest),
            Calibrated(state.on_trial or state.setup.calibration),
        ]
        state.forget_recorded()
        self._chooser.forget_recorded()
        self._refresh()
        return self._take_effects()

    def handle(self, event: Sample | Tick | Event) -> list[Effect]:
        """It never raises. After a bug the text, its undo history and a call all go on."""
        try:
            use_language(self.state.settings.language)
            if isinstance(event, Sample | Tick):
                self._see(event)
            else:
                self._obey(event)
        except YarbusError as error:
            self.state.tell(str(error))
        except Exception as error:
            self._recover(error)
        return self._take_effects()

    def scene(self) -> TypingView:
        try:
            return self._describe()
        except Exception as error:
            self._recover(error)
            return self._describe()

    def snapshot(self) -> Setup:
        """A setup that would carry on from here, less the word under way and the undo history."""
        state = self.state
        return replace(
            state.setup,
            settings=state.kept_settings,
            words=state.writer.vocabulary.personal,
            adaptation=state.self_calibration.adaptation,
            draft=state.writer.draft,
            page=home_id(state),
            shuffle=state.shuffle,
            shelf=state.shelf,
            said=state.said,
        )

    def _take_effects(self) -> list[Effect]:
        effects, self.state.effects = self.state.effects, []
        return effects

    def _describe(self) -> TypingView:
        scene = self._chooser.show(self.page.scene(self._chooser.controls))
        return replace(scene, is_urgent=True) if self.state.calling else scene

    def _see(self, raw: Sample | Tick) -> None:
        state = self.state
        trusted = state.monitor.update(raw)
        calibration = state.on_trial or state.setup.calibration
        gaze = calibration.apply(trusted) if calibration and trusted else None
        state.gaze = gaze = gaze if gaze and gaze.usable else None
        # Controls come first, so that no fault in what follows can stand in the way of Call.
        if chosen := self._chooser.see(self.page, gaze, self._is_hidden):
            self._choose(chosen)
        ended = state.detector.update(gaze or Tick(state.monitor.t_ms))
        current = state.detector.current
        looks = [*ended, current] if current else ended
        nods = [nod for its in looks if (nod := self._nodding.update(its, state.regions.viewport))]
        if nods:
            self._act(Action(nods[-1]))
        elif then := self.page.see(raw, ended, current):
            self._go(then)
            self._save()
        else:
            self._keep_time(has_signal=trusted is not None)

    def _keep_time(self, has_signal: bool) -> None:
        state, page = self.state, self.page
        if page.is_looked_over:
            self._idle_ms += state.monitor.tracked_step_ms
        is_idle = self._idle_ms > 1000 * state.settings.auto_pause_s
        waited_ms = state.monitor.elapsed_ms - state.acted_ms
        # Someone who needs long rests also gets longer to answer.
        if page.age_ms > page.life_ms + 2 * state.settings.control_dwell_ms:
            self._go(page.expire())
            self._save()
        elif state.setup.calibration is None and not page.calibrates:
            if has_signal and min(waited_ms, page.age_ms) > _UNCALIBRATED_WAIT_MS:
                self._act(Action(Verb.RECALIBRATE))
        elif page.pauses_by_itself and not state.is_paused and (is_idle or page.is_aimless):
            self._act(Action(Verb.OPEN, PageId.PAUSED))

    def _obey(self, event: Event) -> None:
        state, vocabulary = self.state, self.state.writer.vocabulary
        match event:
            case records.Pressed():
                self._act(event.action, self._chooser.control_for(event.action))
            case records.Switched():
                self._choose(self._chooser.switched())
            case records.FocusChanged():
                self._chooser.is_deaf = event.deaf
            case records.Closed():
                state.entry.finish()
                state.settle()
            case records.NoticePosted():
                state.tell(event.notice)
            case records.Delivered():
                state.writer.mark_sent(event.erased, event.text)
                state.tell(_("Sent: {text}").format(text="⌫" * min(event.erased, 20) + event.text))
            case records.Predicted():
                self._advise(event)
            case records.VisibilityChanged():
                self._is_hidden = event.hidden
                if event.hidden and not state.is_paused:  # they cannot see what they would do
                    self._act(Action(Verb.OPEN, PageId.PAUSED))
                self._chooser.renew(self.page)
            case records.WindowMoved():
                self._move(event.viewport)
            case records.Connected():
                self._connect(event)
            case records.SettingsChanged():
                state.change(**event.settings)
                self._carry_on()
            case records.PartnerSpoke():
                state.foresight.partner = event.text
                self._carry_on()
            case records.DictionaryEdited():
                if event.add and not vocabulary.add(event.add):
                    raise YarbusError(_("A word has up to 60 letters, and no spaces."))
                if event.remove:
                    vocabulary.remove(state.script.lower(event.remove))
                if event.text:
                    vocabulary.learn_text(event.text)
                self._carry_on()

    def _advise(self, event: records.Predicted) -> None:
        state = self.state
        if event.request == state.foresight.request:
            in_time = event.advice and state.foresight.take(event.advice, state.monitor.elapsed_ms)
            state.entry.advise(event)
            if in_time:
                state.offers(afresh=True)
                self._chooser.renew(self.page)

    def _move(self, viewport: Box) -> None:
        state = self.state
        state.setup = replace(state.setup, view=replace(state.setup.view, viewport=viewport))
        state.lay_out()
        self._carry_on()

    def _connect(self, event: records.Connected) -> None:
        state = self.state
        if self.page.calibrates:
            self._go(HOME)
        state.setup, state.is_recalibrated = replace(state.setup, **structs.asdict(event)), False
        state.monitor.may_keep_still = event.is_pointer
        state.detector = FixationDetector(state.px_per_deg, event.ivt)
        state.self_calibration.restart(event.adaptation)
        state.calibrate(event.calibration)
        self._carry_on()

    def _carry_on(self) -> None:
        """After a change from outside."""
        self._refresh()
        self._save()

    def _choose(self, control: Control | None) -> None:
        """By gaze, a blink or a switch. With no control, those two end the word."""
        if control is None:
            self._act(Action(Verb.END))
        elif control.guarded:
            self._act(Action(Verb.OPEN, PageId.ASKING), control, Asking(self.page, control))
        else:
            self._act(control.action, control)

    def _act(self, action: Action, by: Control | None = None, then: Page | None = None) -> None:
        state = self.state
        if not self.page.offers(action):
            return
        self._idle_ms, state.acted_ms = 0.0, state.monitor.elapsed_ms
        if by and not self.page.mends_aim:
            self._nodding.note_action(state.monitor.t_ms)
        try:
            self._go(then or self.page.act(action), by)
        except YarbusError as error:
            state.tell(str(error))
            self._go(None, by)
        state.emit(Acted(state.monitor.t_ms, action))
        self._save()

    def _go(self, to: Page | str | None, by: Control | None = None) -> None:
        """To another page; or, with None, lay out this one again."""
        state = self.state
        state.settle()
        if to is not None:
            page = open_page(state, to) if isinstance(to, str) else to
            if state.is_paused and not page.while_paused:
                page = open_page(state, PageId.PAUSED)
            if page is not self.page:
                self.page.close()
            self.page = page
            if then := page.open():
                self._go(then, by)
                return
        self._refresh(by)

    def _refresh(self, by: Control | None = None) -> None:
        self.state.settle()
        self._choose_entry()
        self.page.refresh()
        self._chooser.renew(self.page, by)

    def _choose_entry(self) -> None:
        state = self.state
        method = entry_for(state)
        if type(state.entry) is not method:
            state.entry.finish()
            state.settle()
            state.entry = method(state)

    def _save(self) -> None:
        self.state.emit(Save(self.snapshot(), self.state.is_recalibrated))

    def _recover(self, error: Exception) -> None:
        """Lose the word under way. If it goes wrong again, spelling needs no decoder."""
        state = self.state
        again = state.monitor.elapsed_ms - self._failed_ms < _SAME_FAULT_MS
        self._failed_ms = state.monitor.elapsed_ms
        if not again:
            state.emit(Failed(error))
        state.detector = FixationDetector(state.px_per_deg, state.setup.ivt)
        if again and not self.page.decodes:
            return
        for page in (HOME, PageId.LETTERS, PageId.RESCUE)[again:]:
            try:
                with contextlib.suppress(Exception):
                    state.entry.cancel()
                self._go(page)
                self.page.scene(self._chooser.controls)
                self._save()
            except Exception:
                continue
            return
