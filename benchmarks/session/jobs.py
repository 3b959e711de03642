"""A typist's everyday jobs, by the simulated typist in closed loop. Simulated.

python -m benchmarks.session.jobs [RUNS]
"""

import math
import random
import statistics
import sys
from collections.abc import Iterable
from dataclasses import replace

from benchmarks.session.closed_loop import SENTENCES, as_written
from yarbus import Sample, load_model
from yarbus.app.formats.settings import Settings
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.effects import Speak
from yarbus.app.typing.runner import Runner, raise_faults
from yarbus.drivers.simulated.chooser import SimulatedChooser
from yarbus.drivers.simulated.eye import FORAGING, Eye
from yarbus.drivers.simulated.typist import Typist
from yarbus.stimuli.screen import Screen
from yarbus.stimuli.view import Action, PageId, Verb

LAPTOP = Screen(1920, 1080, 27.7, 60)
"""12.5 inches."""
TEXT = "Please pass me the {} blanket. It is on the chair. Thank you very much."
FIXES = (("bed", "red"), ("think", "thick"), ("new", "blue"), ("old", "warm"))


class SimulatedSession:
    """A typing session with a simulated typist. `offset_deg` replaces the random gaze offset."""

    def __init__(
        self,
        seed: int,
        screen: Screen | None = None,
        offset_deg: tuple | None = None,
        layout: str = "qwerty",
        **changes: object,
    ) -> None:
        setup = replace(plain_setup(load_model(), Settings(layout), seed, screen), **changes)
        self.spoke_ms, self._px = math.inf, setup.view.screen.px_per_deg
        self._offset = offset_deg or (0, 0)
        self.runner = Runner(setup, listener=self._listen)
        self.state, see = self.runner.session.state, self.runner.session.view
        condition = replace(FORAGING, offset_sd_deg=0) if offset_deg else FORAGING
        self.eye = Eye(condition, self._px, random.Random(seed), self.state.regions.text[:2])
        self.typist, self.chooser = Typist(self.eye, see), SimulatedChooser(self.eye, see)
        self.run(self.eye.hold(100))
        self._start_ms = self.eye.t_ms

    def run(self, gaze: Iterable[Sample], limit_s: float = math.inf) -> None:
        dx, dy = (self._px * deg for deg in self._offset)
        until_ms = self.eye.t_ms + 1000 * limit_s
        for sample in gaze:
            self.runner.handle(sample._replace(x=sample.x + dx, y=sample.y + dy))
            if sample.t_ms > until_ms:
                return

    def seconds(self, t_ms: float) -> float:
        return (t_ms - self._start_ms) / 1000

    def _listen(self, item: object) -> None:
        raise_faults(item)
        if item == Speak("No"):
            self.spoke_ms = self.eye.t_ms


def say_no(seed: int, page: str) -> float:
    session = SimulatedSession(seed, page=page)
    for _ in range(3):
        if session.spoke_ms == math.inf:
            session.run(session.chooser.choose(Action(Verb.REPLY, "No")))
    return session.seconds(session.spoke_ms)


def fix(seed: int) -> float:
    old, new = FIXES[seed % len(FIXES)]
    session = SimulatedSession(seed, draft=Draft(TEXT.format(old)))
    session.run(session.typist.replace(old, new))
    return (
        session.seconds(session.eye.t_ms)
        if session.state.writer.draft.text == TEXT.format(new)
        else math.inf
    )


def twelve_words(seed: int, offset_deg: tuple[float, float], layout: str) -> tuple[int, float]:
    """How many are written, in order, within 20 s each; and the seconds that all took."""
    words = (
        as_written(" ".join((SENTENCES * 2)[3 * seed % len(SENTENCES) :]))
        .capitalize()
        .replace(" i ", " I ")
        .split()[:12]
    )
    session, written = SimulatedSession(seed, LAPTOP, offset_deg, layout), 0
    for word in words:
        goal = f"{session.state.writer.draft.text} {word}".strip()
        goal = goal[:1].upper() + goal[1:]
        session.run(session.typist.type(goal), limit_s=20)
        written += session.state.writer.draft.text == goal
    return written, session.seconds(session.eye.t_ms)


def call(seed: int, offset_deg: float, page: str) -> bool:
    """In at most three tries, with nothing learned of the gaze offset."""
    angle = seed * math.pi / 4
    session = SimulatedSession(
        seed, LAPTOP, (offset_deg * math.cos(angle), offset_deg * math.sin(angle)), page=page
    )
    for _ in range(3):
        if not session.state.mode.is_calling:
            session.run(session.chooser.choose(Action(Verb.CALL)))
    return session.state.mode.is_calling


def summary(seconds: list[float]) -> str:
    failed = seconds.count(math.inf)
    worst = max(time_s for time_s in seconds if time_s < math.inf)
    return f"median {statistics.median(seconds):.2f} s, worst {worst:.2f} s, {failed} failed"


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 40)
    for page in (PageId.WORDS, PageId.PAUSED):
        print(f"say No, from {page}:", summary([say_no(seed, page) for seed in seeds]))
    print("fix a word:", summary([fix(seed) for seed in seeds]), flush=True)
    for offset_deg in (1.0, 2.0, 2.5):
        reached = [call(s, offset_deg, p) for s in seeds for p in (PageId.WORDS, PageId.PAUSED)]
        print(f"Call, 12.5 inches, {offset_deg}° off: {sum(reached)} of {len(reached)}", flush=True)
    for layout, down_deg in (("qwerty", 1.5), ("qwerty", -1.5), ("large", 1.5), ("large", -1.5)):
        written, seconds = zip(
            *(twelve_words(s, (0, down_deg), layout) for s in seeds[::4]), strict=True
        )
        print(
            f"{layout}, 12.5 inches, {down_deg}° down: {statistics.fmean(written):.1f} of 12, "
            f"worst {min(written)}, in a median {statistics.median(seconds):.0f} s",
            flush=True,
        )
