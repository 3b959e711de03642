"""A text-entry study between its phrases: the next one, the results, and Measure my speed."""

from dataclasses import replace

from ....stimuli.view import Action, Control, PageId, TypingView, Verb
from ...formats.text_entry import Method, Prompt
from ...locale import N_, _
from ...text.measures import msd_error_rate, words_per_minute
from ..controls import Button, opens
from ..methods import INSTRUCTIONS, TITLES, dwell_steps_ms, method_settings, trial_settings
from ..speed_test import speed_schedule, speeds
from ..state import TypingState
from .page import HOME, PAGES, Go, Page
from .transcribing import STAND_INS

_ALWAYS_OPEN = (PageId.PAUSED, PageId.WAKING, PageId.RESCUE, PageId.CALIBRATING)
_READING = 1.5
"""The results are read at leisure, so their controls take this much longer."""


def page_in_study(state: TypingState, name: str, value: str) -> Page:
    """Pausing and recalibrating are as ever. Any page that is not the study's leads back to it."""
    phrase, document = state.study.phrase, state.writer.document
    if name in _ALWAYS_OPEN:
        return PAGES[name](state, value)
    if state.mode.is_paused:
        return PAGES[PageId.PAUSED](state)
    if phrase is None:
        return ReadyPage(state) if state.study.prompt else ResultsPage(state)
    is_baseline = phrase.prompt.method == "dwell"
    if name not in STAND_INS or (is_baseline and name == PageId.WORDS):
        name = PageId.LETTERS if is_baseline or document.spelling else PageId.WORDS
    return STAND_INS[name](state, value)


class SpeedPage(Page):
    """A step that begins Measure my speed."""

    id = PageId.SPEED
    needs_gaze = True

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Measure my speed"), cls.id, "speedometer", _("ten minutes"))

    def open(self) -> Go:
        state = self.state
        if state.mode.question:  # or a first test could never be recorded
            state.mode.put_off(self.id)
            return HOME
        methods: list[Method] = ["dwell", "words"]
        if state.model.by_letter:
            methods.append("sentences")
        state.begin_study(speed_schedule(state.settings, methods, state.layout.draw()))
        state.tell(_("Copy a few phrases in each way of typing. Your own text is kept."))
        return HOME


class ReadyPage(Page, by_address=False):
    """Shows the next phrase, for as long as they like. The clock starts with the keyboard."""

    id = PageId.READY
    hint = N_("Read the phrase, then rest on Start. Copy it quickly and accurately, then Finish.")

    @property
    def prompt(self) -> Prompt:
        prompt = self.state.study.prompt
        assert prompt
        return prompt

    def body(self) -> list[Control]:
        # Where a word is ended, so that the eyes begin each method from the same place.
        start = Button(_("Start"), Verb.START, style="best", icon="play", steady=True)
        regions = self.state.regions
        return [self.place(start, regions.row.part(0.39, 0, 0.61, 1))]

    def bar(self) -> list[Button]:
        buttons = [Button(_("Stop"), Verb.STOP, icon="stop")]
        if not self.prompt.dwell_ms:
            now_ms, steps = self.state.study.dwell_ms, dwell_steps_ms(self.prompt.method)
            shorter_ms = max((step for step in steps if step < now_ms), default=now_ms)
            longer_ms = min((step for step in steps if step > now_ms), default=now_ms)
            buttons += [
                Button(_("Shorter rest"), "dwell", str(shorter_ms), icon="minus"),
                Button(_("Longer rest"), "dwell", str(longer_ms), icon="plus"),
            ]
        return buttons

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        study, prompt = self.state.study, self.prompt
        last = study.schedule.prompts[-1]
        place = _("Phrase {number} of {count}").format(number=prompt.trial, count=last.trial)
        kind = "" if prompt.block else " · " + _("Practice")
        dwell = _("A rest takes {ms} ms").format(ms=study.dwell_ms)
        return replace(
            super().view(controls),
            heading=_(TITLES[prompt.method]) + kind,
            text=_(INSTRUCTIONS[prompt.method]),
            text_label=place,
            heard=f"{dwell}\n{self._last_result()}".strip(),
            large_text=prompt.text,
        )

    def open(self) -> None:
        results, prompt = self.state.study.results, self.prompt
        last = results[-1].prompt if results else prompt
        if last.block and (last.method, last.block) != (prompt.method, prompt.block):
            self.state.tell(_("That block is done. Take a break for as long as you like."))

    def do_dwell(self, dwell_ms: str) -> None:
        self.state.study.set_dwell(int(dwell_ms))

    def do_start(self, _value: str) -> Go:
        state, study = self.state, self.state.study
        state.writer.begin_scratch()
        own = state.preferences.kept
        state.change(False, **trial_settings(self.prompt.method, study.dwell_ms, own))
        state.tell("")
        study.start_phrase()
        return HOME

    def do_stop(self, _value: str) -> Go:
        self.state.tell("")  # or it would cover the next page's warning about recording
        self.state.study.set_stopped(True)
        return HOME

    def _last_result(self) -> str:
        last = self.state.study.results[-1:]
        if not (last and last[0].transcribed and last[0].seconds):
            return ""
        text = last[0].transcribed
        wpm = words_per_minute(text, last[0].seconds)
        return _("Last: {score}").format(
            score=_score(wpm, msd_error_rate(last[0].prompt.text, text))
        )


class ResultsPage(Page, by_address=False):
    """The end of a study. For someone who measured their own speed, it recommends a method."""

    id = PageId.RESULTS
    hint = N_("Rest on Done to go back to your text.")

    def __init__(self, state: TypingState, value: str = "") -> None:
        super().__init__(state, value)
        # A participant who saw the methods ranked might favour one at the next sitting.
        self._is_own = not state.study.schedule.participant
        self._speeds = speeds(state.study.results) if self._is_own else []
        if not self._is_own:
            self.hint = N_("Rest on Done to type freely. That is recorded too.")

    def bar(self) -> list[Button]:
        buttons = [Button(_("Done"), Verb.BACK, icon="check", slowness=_READING)]
        if self.state.study.is_stopped:
            buttons.append(Button(_("Carry on"), Verb.START, icon="play"))
        if self._speeds:
            buttons.append(Button(_("Use the best"), "adopt", "", "on", icon="star", guarded=True))
        return buttons

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        lines = [f"{_(TITLES[s.method])}: {_score(s.wpm, s.error)}" for s in self._speeds]
        count = sum(bool(result.prompt.block) for result in self.state.study.results)
        ending = _("Stopped") if self.state.study.is_stopped else _("Finished. Thank you!")
        return replace(
            super().view(controls),
            heading=_("Your speed") if lines else ending,
            text=self._recommendation(),
            text_label="",
            heard=_("Phrases timed: {count}").format(count=count)
            + ("\n" + _("So few give only a rough guide.") if lines else ""),
            large_text="\n".join(lines),
        )

    def question(self, action: Action) -> tuple[str, str]:
        return _("Yes, use it"), self._recommendation()

    def do_start(self, _value: str) -> Go:
        self.state.study.set_stopped(False)
        return HOME

    def do_back(self, _value: str) -> Go:
        self.state.end_study()
        return HOME

    def do_adopt(self, _value: str) -> Go:
        state = self.state
        state.end_study()
        for best in self._speeds[:1]:
            if best.method == "dwell":
                state.change(letter_dwell_ms=best.dwell_ms)
                return PageId.LETTERS
            state.change(end_dwell_ms=best.dwell_ms, **method_settings(best.method, state.settings))
        return HOME

    def _recommendation(self) -> str:
        if not self._speeds:
            return ""
        best = self._speeds[0]
        text = _("What suited you best: {method}, with a rest of {ms} ms.")
        return text.format(method=_(TITLES[best.method]), ms=best.dwell_ms)


def _score(wpm: float, error: float) -> str:
    return _("{wpm} words a minute, {percent}% wrong").format(
        wpm=f"{wpm:.1f}", percent=f"{100 * error:.0f}"
    )
