"""The typing session: events in, effects out. Time comes from the samples alone."""

import contextlib
import math
from dataclasses import replace

from ...models.language.lexicon import Lexicon
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample, Tick
from ...stimuli.view import Action, Control, PageId, TypingView, Verb
from ..formats.recording import records
from ..formats.recording.records import Acted, Event, Started
from ..formats.setup import Setup
from ..formats.writings import Said, Shelf
from ..locale import _, use_language
from .call_watch import CallWatch
from .choosing.nod import Nodding
from .choosing.targets import Targets
from .effects import Announce, Dwelt, Effect, Failed, Predict, Save
from .entry.methods import entry_for
from .pages import HOME, Page, home_id, open_page
from .pages.asking import AskingPage
from .speaking import speaking_sentences
from .state import TypingState

_UNCALIBRATED_WAIT_MS = 3_000
_SAME_FAULT_MS = 10_000
_POINTER_SD_DEG = 0.15
_COARSE_SD_DEG = 1.0
"""About what drift correction leaves of coarse gaze's error."""


class Session:
    """One person's typing, for the life of the window. `handle` each event, and show `view`."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.state = state = TypingState(setup)
        self._nodding = Nodding()
        self._controls: tuple[Control, ...] = ()
        """Those of the page, without its row of suggestions."""
        self._was_scanning, self._announced = False, 0
        self._idle_ms, self._failed_ms, self._saved_unaccepted = 0.0, float("-inf"), ""
        self._saved_before = ""
        """The text as it stood when those unaccepted words were saved."""
        if setup.draft.unaccepted:
            state.writer.append(setup.draft.unaccepted)
            state.tell(_("The sentence that you were tracing has been added to the text."))
        state.use_entry(entry_for(state))
        if setup.study:
            state.begin_study(setup.study)
        self.page = open_page(state, setup.page)
        state.mode.ask(self.page.id if self.page.is_question else "")
        state.mode.set_paused(self.page.is_pause)
        self._go(HOME if self.page.is_home else self.page)

    def begin_recording(self) -> list[Effect]:
        """What a recording must open with. The word under way starts again, so that it is whole."""
        state, lexicon = self.state, Lexicon.for_language(self.state.settings.language)
        setup, titles = self.snapshot(), dict.fromkeys(state.documents.shelf.texts, "")
        # What was written and said earlier is no part of this session.
        draft = replace(setup.draft, unaccepted="")
        setup = replace(setup, draft=draft, shelf=Shelf(titles), said=Said())
        for effect in state.effects.take():
            if isinstance(effect, Predict):
                state.emit(effect)
        state.emit(Started(setup, lexicon.name, lexicon.digest))
        state.gaze.record_calibration()
        state.screen_log.restart()
        self._refresh()
        return state.effects.take()

    def handle(self, event: Sample | Tick | Event) -> list[Effect]:
        """It never raises. After a bug the text, its undo history and a call all go on."""
        try:
            use_language(self.state.settings.language)
            if isinstance(event, Sample | Tick):
                self._see(event)
            else:
                self._obey(event)
            self._follow_access()
        except YarbusError as error:
            self.state.tell(str(error))
        except Exception as error:
            self._recover(error)
        return self.state.effects.take()

    def view(self) -> TypingView:
        """What to show now."""
        try:
            return self._describe()
        except Exception as error:
            self._recover(error)
            return self._describe()

    def snapshot(self) -> Setup:
        """A setup that would carry on from here, less the word under way and the undo history."""
        state, gaze = self.state, self.state.gaze
        is_own = not (state.mode.is_practising or state.study.is_running)
        unaccepted = state.entry.unaccepted if is_own else ""
        return replace(
            self._setup,
            source=gaze.source,
            channel_names=gaze.channel_names,
            is_pointer=gaze.is_pointer,
            ivt=gaze.ivt,
            view=gaze.placement,
            calibration=gaze.calibration,
            adaptation=state.study.own_adaptation,
            settings=state.preferences.kept,
            words=state.writer.own_learner.vocabulary.personal,
            draft=replace(state.writer.draft, unaccepted=unaccepted),
            page=home_id(state),
            shuffle=state.layout.shuffle,
            shelf=state.documents.to_save(),
            said=state.conversation.said,
            boards=state.boards.kept,
        )

    def saving(self) -> Save:
        """The effect that would save the session as it stands."""
        return Save(self.snapshot(), self.state.gaze.is_recalibrated)

    def watch_call(self) -> CallWatch:
        """Something that can go on judging Call from here, should this thread be held up."""
        return CallWatch(self.state.gaze, self.state.access, self._nodding, self._targets())

    def _describe(self) -> TypingView:
        state = self.state
        view = state.access.show(self.page.view(self._controls), state.settings)
        return replace(view, is_urgent=True) if state.mode.is_calling else view

    def _targets(self) -> Targets:
        state, gaze, drift = self.state, self.state.gaze, self.state.entry.trace.drift
        error_px = gaze.error_deg * gaze.px_per_deg
        # A large correction is an uncertain one, the more so far from the keys.
        sd_px = max(error_px, drift.offset_px / 2)
        scatter_deg = math.hypot(*gaze.meter.scatter_deg) if gaze.meter.is_poor else 0.0
        if state.regions.is_coarse:
            sd_px = error_px = _COARSE_SD_DEG * gaze.px_per_deg
        return Targets(
            self._controls,
            self._row,
            state.regions.row,
            self.page.readable(),
            self.page.decodes,
            None if gaze.on_trial else drift,
            _POINTER_SD_DEG * gaze.px_per_deg if gaze.is_pointer else sd_px,
            error_px,
            gaze.px_per_deg,
            state.settings,
            scatter_deg * gaze.px_per_deg,
            state.regions.viewport if state.regions.is_coarse else None,
            self.page.needs_gaze,
            state.regions.beside_text,
        )

    def _row(self) -> tuple[Control, ...]:
        row = tuple(self.page.row())
        self.state.screen_log.note_controls(self.page.id, "row", row)
        return row

    def _see(self, raw: Sample | Tick) -> None:
        state, gaze = self.state, self.state.gaze
        has_signal = gaze.see(raw)
        # Controls come first, so that no fault in what follows can stand in the way of Call.
        if chosen := state.access.see(self._targets(), state.clock, gaze.sample):
            self._note_dwell(chosen)
            self._choose(chosen)
        ended, current = gaze.detect()
        nod = self._nodding.see(ended, current, state.regions.viewport)
        if nod and not state.access.scanner.lit:  # eyes that follow the light go up and down
            self._act(Action(nod))
        elif then := self.page.see(raw, ended, current):
            self._go(then)
            self._save()
        else:
            self._keep_time(has_signal)
        if ended and state.entry.unaccepted != self._saved_unaccepted:
            if state.writer.aside:  # leaving it now needs a confirmation
                self._renew_controls()
            self._save()

    def _follow_access(self) -> None:
        """Gaze and scanning have different home pages, and the light may have to be announced."""
        state, page, scanner = self.state, self.page, self.state.access.scanner
        if state.access.is_scanning != self._was_scanning:
            self._was_scanning = state.access.is_scanning
            state.finish_tracing()
            state.mode.note_action(state.clock.elapsed_ms)
            is_left = page.is_home or page.id == PageId.LETTERS
            self._go(HOME if is_left or (page.needs_gaze and self._was_scanning) else None)
            self._save()
        if scanner.moves != self._announced:
            self._announced = scanner.moves
            if state.settings.scan_aloud and scanner.lit:
                state.emit(Announce(scanner.announcement))

    def _note_dwell(self, control: Control) -> None:
        """For a camera to learn from; but not where gaze may be anywhere, or is being mended."""
        state, end_ms = self.state, self.state.clock.t_ms
        is_anywhere = control.style == "area" or state.access.is_scanning
        if state.gaze.teach and not is_anywhere and not self.page.while_paused:
            state.emit(Dwelt(end_ms - control.dwell_ms / 2, end_ms, control.box))

    def _keep_time(self, has_signal: bool) -> None:
        state, page = self.state, self.page
        if state.access.scanner.lit:  # a scan takes its time, and ends by itself
            state.mode.note_action(state.clock.elapsed_ms)
        if page.is_looked_over:
            self._idle_ms += state.clock.tracked_step_ms
        is_idle = self._idle_ms > 1000 * state.settings.auto_pause_s
        waited_ms = state.clock.elapsed_ms - state.mode.acted_ms
        # Someone who needs long dwells also gets longer to answer.
        if page.age_ms > page.life_ms + 2 * state.settings.control_dwell_ms:
            self._go(page.expire())
            self._save()
        elif state.access.is_scanning:
            self._idle_ms = 0.0
        elif state.gaze.calibration is None and not page.calibrates:
            if has_signal and min(waited_ms, page.age_ms) > _UNCALIBRATED_WAIT_MS:
                self._act(Action(Verb.RECALIBRATE))
        elif page.pauses_by_itself and not state.mode.is_paused and (is_idle or page.is_aimless):
            self._act(Action(Verb.OPEN, PageId.PAUSED))

    def _obey(self, event: Event) -> None:
        state = self.state
        match event:
            case records.Pressed(action=Action(Verb.ASK, verb)):
                for control in [c for c in self._controls if c.action.verb == verb][:1]:
                    self._choose(control)
            case records.Pressed():
                self._act(event.action, state.chooser.control_for(event.action))
            case records.Switched():
                self._choose(state.chooser.switched(state.settings))
            case records.SwitchMoved():
                if chosen := state.access.move_switch(event, self._targets(), state.clock):
                    self._choose(chosen)
            case records.FocusChanged():
                state.access.set_focus(not event.deaf, state.clock)
            case records.Closed():
                state.finish_tracing()
                state.writer.outbox.end(True, False)  # typing that has begun goes on to its end
            case records.NoticePosted():
                state.tell(event.notice)
            case records.Delivered():
                self._note_delivery(event)
            case records.Predicted():
                self._take_prediction(event)
            case records.VisibilityChanged():
                state.chooser.set_hidden(event.hidden)
                if event.hidden and not state.mode.is_paused:  # they cannot see what they would do
                    self._act(Action(Verb.OPEN, PageId.PAUSED))
                self._renew_controls()
            case _:
                self._change_surroundings(event)
                self._refresh()
                self._save()

    def _change_surroundings(self, event: Event) -> None:
        state = self.state
        match event:
            case records.WindowMoved():
                state.gaze.move(event.viewport)
                state.lay_out()
            case records.Connected():
                if self.page.calibrates:
                    self._go(HOME)
                state.gaze.connect(event)
                state.lay_out()
            case records.SettingsChanged():
                state.change(**event.settings)
            case records.BoardsEdited():
                state.change_boards(event.boards)
            case records.PartnerSpoke():
                state.conversation.hear(event.text)
            case records.DictionaryEdited():
                state.finish_tracing()  # its decoder holds the old list of words
                state.writer.own_learner.edit_by_hand(event)

    def _note_delivery(self, event: records.Delivered) -> None:
        has_arrived = bool(event.erased or event.text)
        self.state.writer.outbox.end(has_arrived, event.broke_off)
        if has_arrived:
            self.state.tell(_("Sent: {text}").format(text="⌫" * min(event.erased, 20) + event.text))
        self._renew_controls()
        self._save()

    def _take_prediction(self, event: records.Predicted) -> None:
        state = self.state
        if event.request == state.next_word.request:
            in_time = event.advice and state.next_word.take(event.advice)
            state.entry.take_prediction(event)
            if in_time:
                state.suggestions.expire()
                self._renew_controls()

    def _choose(self, control: Control | None) -> None:
        """By gaze, a blink or a switch. With no control, those two end the word."""
        if control is None:
            self._act(Action(Verb.END))
        elif control.guarded:
            self._act(Action(Verb.OPEN, PageId.ASKING), control, AskingPage(self.page, control))
        else:
            self._act(control.action, control)

    def _act(self, action: Action, by: Control | None = None, then: Page | None = None) -> None:
        state = self.state
        if not self.page.offers(action):
            return
        self._idle_ms = 0.0
        state.mode.note_action(state.clock.elapsed_ms)
        if by and not self.page.mends_calibration:
            self._nodding.note_action(state.clock.t_ms)
        try:
            with speaking_sentences(state, action):
                to = then or self.page.act(action)
            if by and not self.page.mends_calibration:
                state.learn_from_dwell(by)
            self._go(to, by)
        except YarbusError as error:
            state.tell(str(error))
            self._go(None, by)
        state.emit(Acted(state.clock.t_ms, action))
        self._save()

    def _go(self, to: Page | str | None, by: Control | None = None) -> None:
        """To another page; or, with None, lay out this one again."""
        state = self.state
        state.writer.settle()
        if to is not None:
            page = open_page(state, to) if isinstance(to, str) else to
            if state.mode.is_paused and not page.while_paused:
                page = open_page(state, PageId.PAUSED)
            if page is not self.page:
                self.page.close()
            self.page = page
            if then := page.open():
                self._go(then, by)
                return
        self._refresh(by)

    def _refresh(self, by: Control | None = None) -> None:
        self.state.writer.settle()
        self.state.use_entry(entry_for(self.state))
        self.page.refresh()
        self._renew_controls(by)

    def _renew_controls(self, acted: Control | None = None) -> None:
        state, self._controls = self.state, tuple(self.page.controls())
        if state.access.is_scanning:
            self._controls += tuple(self.page.lacking(self._controls))
        state.screen_log.note_controls(self.page.id, "page", self._controls)
        state.access.renew(self._targets(), state.clock, acted)

    def _save(self) -> None:
        self._saved_unaccepted = self.state.entry.unaccepted
        self._saved_before = self.state.writer.document.text
        self.state.emit(self.saving())

    def _recover(self, error: Exception) -> None:
        """Lose the word under way. If it goes wrong again, spelling needs no decoder."""
        state = self.state
        again = state.clock.elapsed_ms - self._failed_ms < _SAME_FAULT_MS
        self._failed_ms = state.clock.elapsed_ms
        if not again:
            state.emit(Failed(error))
        state.gaze.restart_detector()
        if again and not self.page.decodes:
            return
        with contextlib.suppress(Exception):
            is_written = state.writer.document.text != self._saved_before
            if self._saved_unaccepted and not (is_written or state.mode.is_practising):
                state.writer.append(self._saved_unaccepted)
        self._saved_unaccepted = ""
        for page in (HOME, PageId.LETTERS, PageId.RESCUE)[again:]:
            try:
                with contextlib.suppress(Exception):
                    state.entry.cancel(for_good=True)
                self._go(page)
                self.page.view(self._controls)
                self._save()
            except Exception:
                continue
            return
