"""Scripted gaze at a typing session."""

import itertools
import random
from dataclasses import replace

from yarbus import Sample, load_model
from yarbus.app.formats.recording.records import Acted
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.session import Session
from yarbus.stimuli.scene import Action, Verb

STEP_MS = 1000 / 60


def setup_for(layout="qwerty", **settings):
    return plain_setup(load_model(), Settings(layout, **({"record": False} | settings)))


class Gazer:
    def __init__(self, setup=None, session=None, **changes):
        self.records = []
        self.session = session or Session(replace(setup or setup_for(), **changes), self._note)
        self.t_ms, self.offset, self._rng = 0.0, (0, 0), random.Random(0)

    @property
    def text(self):
        return self.session.editor.draft.text

    @property
    def acted(self):
        return [item.action for item in self.records if isinstance(item, Acted)]

    def look(self, x, y, ms, valid=True):
        for _ in range(round(ms / STEP_MS)):
            self.t_ms += STEP_MS
            seen = (
                v + off + self._rng.gauss(0, 2) for v, off in zip((x, y), self.offset, strict=True)
            )
            self.session.feed(Sample(self.t_ms, *seen, valid))

    def look_away(self, ms=200):
        self.look(*self.session.frame.hint[:2], ms)

    def trace(self, letters):
        for letter, _ in itertools.groupby(letters):
            self.look(*self.session.scene().keyboard.keys[letter][:2], 330)

    def control(self, verb, value=""):
        return next(c for c in self.session.scene().controls if c.action == Action(verb, value))

    def choose(self, verb, value=""):
        self.look_away()
        control = self.control(verb, value)
        self.look(*control.box[:2], control.dwell_ms + 100)

    def write(self, word, keys=None):
        self.trace(keys or word)
        self.choose(Verb.PICK, word)

    def follow_dots(self):
        while target := self.session.scene().target:
            self.look(*target[:2], 50)

    def _note(self, item):
        if not isinstance(item, tuple):
            self.records.append(item)
