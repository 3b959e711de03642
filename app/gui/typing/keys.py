"""A carer's keyboard, or a switch that sends a key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from ....stimuli.view import Action, Control, TypingView, Verb
from ...formats.recording.records import Switched

_Key = Qt.Key


class Keys:
    """Turns key presses into actions, and keeps the control that Tab has reached."""

    def __init__(self) -> None:
        self._focused: Action | None = None

    def focused(self, view: TypingView) -> Control | None:
        return next((control for control in view.controls if control.action == self._focused), None)

    def read(self, event: QKeyEvent, view: TypingView) -> Action | Switched | None:
        key, row = event.key(), view.regions.row
        words = sorted(
            (c for c in view.controls if row.contains(*c.box[:2])), key=lambda c: c.box.x
        )
        if key in (_Key.Key_Tab, _Key.Key_Right, _Key.Key_Backtab, _Key.Key_Left):
            self._move_focus(view, 1 if key in (_Key.Key_Tab, _Key.Key_Right) else -1)
        elif event.isAutoRepeat():
            return None  # a held switch acts once
        elif event.matches(QKeySequence.StandardKey.Undo):
            return Action(Verb.UNDO)
        elif event.matches(QKeySequence.StandardKey.Redo):
            return Action(Verb.REDO)
        elif key in (_Key.Key_Return, _Key.Key_Enter) and (control := self.focused(view)):
            return control.when_pressed
        elif key in (_Key.Key_Space, _Key.Key_Return, _Key.Key_Enter):
            return Switched()
        elif key == _Key.Key_Backspace:
            return Action(Verb.BACKSPACE if view.spelling else Verb.DELETE_WORD)
        elif key == _Key.Key_Escape:
            return Action(Verb.CANCEL if view.keyboard and not view.prompt else Verb.BACK)
        elif 0 <= key - _Key.Key_1 < len(words):
            return words[key - _Key.Key_1].action
        return None

    def _move_focus(self, view: TypingView, by: int) -> None:
        actions = [
            control.action
            for control in sorted(view.controls, key=lambda c: (round(c.box.y), c.box.x))
        ]
        if actions:
            focused = self.focused(view)
            at = actions.index(focused.action) + by if focused else min(by, 0)
            self._focused = actions[at % len(actions)]
