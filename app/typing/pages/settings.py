"""Settings by gaze. A new value holds only if the person can then reach Keep."""

import json
from dataclasses import replace

from ....stimuli.view import Control, TypingView, Verb
from ...formats.settings import DECLARED
from ...locale import N_, _
from ..controls import Button, opens
from ..effects import Speak, TryAlarm
from ..state import TypingState
from .page import HOME, Go, Page


class GroupsPage(Page):
    """Lists the groups of settings."""

    id = "settings"

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Settings"), cls.id, "cog-outline")

    def body(self) -> list[Control]:
        groups = dict.fromkeys(setting.group for setting in DECLARED.values())
        buttons = [opens(_(group), f"{GroupPage.id}:{group}") for group in groups]
        tests = [
            Button(_("Try the voice"), "try_voice", icon="account-voice", guarded=True),
            Button(_("Try the alarm"), "try_alarm", icon="bell-outline", guarded=True),
        ]
        return self.grid([*buttons, *tests], most=(4, 2))

    def do_try_voice(self, _value: str) -> None:
        self.state.emit(Speak(_("This is my voice."), self.state.settings))

    def do_try_alarm(self, _value: str) -> None:
        self.state.emit(TryAlarm())


class GroupPage(Page):
    """Lists the settings of the group which is its value."""

    id = "group"
    parent = GroupsPage.id

    def body(self) -> list[Control]:
        buttons = []
        for name, setting in DECLARED.items():
            if setting.group == self.value and setting.by_gaze:
                value = getattr(self.state.settings, name)
                now = setting.options().get(False if value is None else value, str(value))
                buttons.append(opens(_(setting.title), f"{ValuesPage.id}:{name}", caption=now))
        return self.grid(buttons, most=(3, 3))


class ValuesPage(Page):
    """Lists the values of the setting which is its value."""

    id = "values"

    def __init__(self, state: TypingState, name: str = "") -> None:
        super().__init__(state, name if name in DECLARED else next(iter(DECLARED)))
        self._setting = DECLARED[self.value]
        self.hint, self.parent = self._setting.title, f"{GroupPage.id}:{self._setting.group}"

    def body(self) -> list[Control]:
        now = getattr(self.state.settings, self.value)
        return self.grid(
            [
                Button(title, "set", json.dumps(value), "on" if value == now else "plain")
                for value, title in self._setting.options().items()
            ],
            most=(4, 3),
        )

    def do_set(self, value: str) -> Go:
        self.state.change(keep=False, **{self.value: json.loads(value)})
        return KeepingPage(self.state, self.value)


class KeepingPage(Page, by_address=False):
    """Tries a new value of a setting, which goes back unless it is kept."""

    id = "keeping"
    hint = N_("Rest on Keep. Otherwise it goes back by itself.")
    has_replies = False
    life_ms = 12_000

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        state, setting = self.state, DECLARED[self.value]
        value = getattr(state.settings, self.value)
        left_ms = self.life_ms + 2 * state.settings.control_dwell_ms - self.age_ms
        title = f"{_(setting.title)}: {setting.options().get(value, value)}"
        view = super().view(controls)
        return replace(view, title=title, hint=f"{view.hint} ({left_ms / 1000:.0f} s)")

    def open(self) -> None:
        if DECLARED[self.value].is_heard:
            self.state.emit(Speak(_("This is my voice."), self.state.settings))

    def body(self) -> list[Control]:
        keep = Button(_("Keep"), Verb.CONFIRM, style="best", icon="check", steady=True)
        return [self.place(keep, self.state.regions.page.part(0.35, 0.68, 0.65, 1))]

    def close(self) -> None:
        state = self.state
        if state.preferences.is_on_trial:
            state.end_trial_of_settings()
            state.tell(_("The setting is as it was."))

    def do_confirm(self, _value: str) -> Go:
        self.state.preferences.keep()
        return HOME
