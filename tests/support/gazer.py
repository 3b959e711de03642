"""Scripted gaze at a typing session."""

import random
from dataclasses import replace

from yarbus import Sample, load_model
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording.records import Acted, Connected, Pressed, SettingsChanged
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.resuming import load_setup
from yarbus.app.typing.runner import Runner, raise_faults
from yarbus.drivers.simulated.tracing import visits
from yarbus.stimuli.view import Action, PageId, Verb

STEP_MS = 1000 / 60


def setup_for(layout="qwerty", **settings):
    return plain_setup(load_model(), Settings(layout, **({"record": False} | settings)))


class Gazer:
    def __init__(self, setup=None, profile=None, record_to=None, rate_hz=60, **changes):
        self.effects, self.step_ms = [], 1000 / rate_hz
        setup = replace(setup or setup_for(), **changes)
        self.runner = Runner(setup, profile, record_to, self._note)
        self.session, self.state = self.runner.session, self.runner.session.state
        self.t_ms, self.offset, self.noise_px, self.rng = 0.0, (0, 0), 2, random.Random(0)
        self.handle = self.runner.handle

    @property
    def text(self):
        return self.state.writer.draft.text

    @property
    def page(self):
        return self.session.page.id

    @property
    def view(self):
        return self.session.view()

    @property
    def acted(self):
        return [item.action for item in self.made(Acted)]

    def made(self, kind):
        return [item for item in self.effects if isinstance(item, kind)]

    def look(self, x, y, ms, valid=True):
        for _ in range(round(ms / self.step_ms)):
            self.t_ms += self.step_ms
            seen = (
                v + off + self.rng.gauss(0, self.noise_px)
                for v, off in zip((x, y), self.offset, strict=True)
            )
            self.handle(Sample(self.t_ms, *seen, valid))

    def look_away(self, ms=200):
        self.look(-500, self.state.regions.text.y, ms)

    def trace(self, letters, ms=330):
        for letter in visits(self.view.keyboard, letters):
            self.look(*self.view.keyboard.keys[letter][:2], ms)

    def control(self, verb, value=""):
        return {its.action: its for its in self.view.controls}[Action(verb, value)]

    def labelled(self, label):
        return next(c for c in self.view.controls if c.label == label)

    def dwell(self, control):
        """Until it acts, which must be within a little more than its time."""
        count, deadline_ms = len(self.acted), self.t_ms + 2.2 * control.dwell_ms + 300
        while len(self.acted) == count:
            assert self.t_ms < deadline_ms, f"{control.label} did not act"
            self.look(*control.box[:2], max(50, self.step_ms))

    def choose(self, verb, value=""):
        self.look_away()
        self.dwell(self.control(verb, value))

    def go(self, *labels):
        """Choose each in turn, on whichever sheet it is."""
        for label in labels:
            self.look_away()
            for _ in range(12):
                shown = [its.label for its in self.view.controls]
                if label not in shown:
                    assert "Next" in shown, (label, shown)
                    self.dwell(self.labelled("Next"))
                    self.look_away()
            self.dwell(self.labelled(label))

    def press(self, verb, value=""):
        self.handle(Pressed(self.t_ms, Action(verb, value)))

    def change(self, **settings):
        self.handle(SettingsChanged(settings))

    def write(self, word, keys=None):
        self.trace(keys or word)
        self.choose(Verb.PICK, word)

    def spell(self, characters):
        self.press(Verb.OPEN, PageId.LETTERS)
        for character in characters:
            self.press(Verb.CHARACTER, character)
        self.press(Verb.DONE)

    def nod(self, hold_ms=400, ys=(0, 1080)):
        for y in ys * 4:
            self.look(860, y, hold_ms)

    def follow_dots(self):
        while target := self.view.target:
            self.look(*target[:2], max(50, self.step_ms))

    def _note(self, item):
        raise_faults(item)
        self.effects.append(item)


def resumed(name, **changes):
    """A session that starts from what this profile has kept."""
    profile, setup = Profile(name), setup_for()
    connected = Connected(
        setup.source, False, setup.ivt, setup.calibration, setup.adaptation, setup.view
    )
    changes = {"layout": "qwerty", "record": False} | changes
    return Gazer(load_setup(profile, connected, load_model(), changes), profile, page=PageId.WORDS)
