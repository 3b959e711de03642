"""A study's pages, as they are really painted."""

from dataclasses import replace

import numpy as np
from gazer import setup_for
from pixels import where

from yarbus.app.formats.text_entry import Prompt, Schedule
from yarbus.app.gui.theme import current_theme
from yarbus.app.gui.typing.window import TypingWindow
from yarbus.app.typing.live import LiveSession
from yarbus.stimuli.view import Action, Verb


def test_the_method_and_a_long_phrase_stay_in_view(qtbot):
    phrase = ("mammoth " * 12).strip()
    schedule = Schedule((Prompt(1, "dwell", phrase),), "p1", dwells_ms={"dwell": 700})
    live = LiveSession(replace(setup_for(text_size=1.4), study=schedule))
    qtbot.addWidget(window := TypingWindow(live, "Test"))
    window.resize(1280, 720)
    window.show()

    def painted_in_the_text(ink, *actions):
        for action in actions:
            window.press(action)
        live.wait()
        window.step()
        rows = where(window.canvas, ink)[0]
        return np.count_nonzero(rows < 0.15 * window.canvas.height())

    assert painted_in_the_text(current_theme().accent) > 100
    typed = [Action(Verb.CHARACTER, "m")] * 70
    assert painted_in_the_text(current_theme().second, Action(Verb.START), *typed) > 100
