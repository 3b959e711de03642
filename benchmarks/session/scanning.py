"""Typing by scanning with one switch, and the time to Call, Yes and No. Simulated.

    python -m benchmarks.session.scanning [SENTENCES] [STEP_MS]

The user's timing errors are those of `SwitchTiming`. Each sentence starts from a new session.
"""

import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from unittest import mock

from yarbus import Lexicon, load_model
from yarbus.app.formats.recording.records import Acted, Pressed
from yarbus.app.formats.settings import Settings
from yarbus.app.typing import pages
from yarbus.app.typing.controls import Button
from yarbus.app.typing.demo import plain_setup, switch_user
from yarbus.app.typing.pages.letter_grid import LetterGridPage
from yarbus.app.typing.pages.page import PAGES
from yarbus.app.typing.runner import Listener, Runner, raise_faults
from yarbus.app.typing.session import Session
from yarbus.drivers.simulated.chooser import READING_MS
from yarbus.drivers.simulated.switch_user import SwitchUser
from yarbus.stimuli.gaze import Sample
from yarbus.stimuli.view import Action, Verb

from .closed_loop import SENTENCES, as_written, edit_distance


class Alphabetical(LetterGridPage, by_address=False):
    """Plain row and column scanning."""

    def rank(self, place: tuple[int, int]) -> tuple[int, int]:
        return place[::-1]

    def cells(self) -> list[Button]:
        space, *rest = super().cells()
        return [space, *sorted(rest, key=lambda b: (b.verb != Verb.CHARACTER, b.value))]


class Moving(LetterGridPage, by_address=False):
    """The letters change places, by their chance after what is spelled."""

    def cells(self) -> list[Button]:
        cells, spelled = super().cells(), self.state.writer.document.spelling.lower()
        lexicon, chances = Lexicon.for_language(), Counter()
        for word, share in zip(lexicon.words[:10_000], lexicon.prior, strict=False):
            if word.startswith(spelled):
                chances[word[len(spelled) :][:1]] += share
        letters = sorted(
            (b for b in cells if b.verb == Verb.CHARACTER), key=lambda b: -chances[b.value]
        )
        return [letters.pop(0) if b.verb == Verb.CHARACTER else b for b in cells]


WAYS = {
    "alphabetical, no suggestions": (Alphabetical, False, 0),
    "by frequency, no suggestions": (LetterGridPage, False, 0),
    "as shipped": (LetterGridPage, True, 0),
    "moving letters, searched for": (Moving, True, READING_MS),
    "moving letters, found at once": (Moving, True, 0),
}


def start(
    settings: Settings, seed: int, listener: Listener = raise_faults
) -> tuple[Runner, SwitchUser]:
    setup = plain_setup(load_model(), settings, seed)
    runner = Runner(setup, listener=listener)
    return runner, switch_user(setup, runner.session.view, runner.handle)


def with_search(user: SwitchUser, session: Session, each_ms: float) -> Callable:
    """Letters that move must be looked for, with a fixation on each from the likeliest on."""
    choose = user.choose

    def searching(action: Action) -> Iterator[Sample]:
        if action.verb == Verb.CHARACTER and isinstance(session.page, LetterGridPage):
            letters = [b.value for b in session.page.cells() if b.verb == Verb.CHARACTER]
            if action.value in letters:
                yield from user.wait(each_ms * (letters.index(action.value) + 1))
        yield from choose(action)

    return searching


def typing_rate(way: str, sentences: list[str], step_ms: int) -> tuple[float, float, float]:
    page, predicts, search_ms = WAYS[way]
    settings = Settings(
        "qwerty", auto_capitals=False, predict=predicts, switch_selects=True, scan_step_ms=step_ms
    )
    characters = minutes = presses = errors = 0
    with mock.patch.object(pages, "LetterGridPage", page):
        for seed, text in enumerate(map(as_written, sentences)):
            runner, user = start(settings, seed)
            if search_ms:
                user.choose = with_search(user, runner.session, search_ms)
            for sample in user.type(text):
                runner.handle(sample)
            characters, minutes = characters + len(text), minutes + user.t_ms / 60_000
            presses += user.presses
            errors += edit_distance(text, runner.session.state.writer.draft.text)
    return characters / 5 / minutes, presses / characters, 100 * errors / characters


def seconds_to(action: Action, page: str, seed: int) -> float:
    """From a scan at rest, with any mistakes that the user makes on the way."""
    acted = []
    runner, user = start(Settings("qwerty", switch_selects=True), seed, acted.append)
    for sample in user.wait(1500):
        runner.handle(sample)
    runner.handle(Pressed(user.t_ms, Action(Verb.OPEN, page)))
    began_ms = user.t_ms
    while not any(isinstance(item, Acted) and item.action == action for item in acted):
        for sample in user.choose(action):
            runner.handle(sample)
    return (user.t_ms - began_ms) / 1000


if __name__ == "__main__":
    count, step_ms = map(int, [*sys.argv[1:], *("20", "1000")[len(sys.argv) - 1 :]])
    print(f"{count} sentences: words a minute, presses a character, % of characters wrong")
    for way in WAYS:
        rate, presses, wrong = typing_rate(way, SENTENCES[:count], step_ms)
        print(f"{way:32} {rate:5.2f} {presses:5.2f} {wrong:5.2f}", flush=True)
    for action in (Action(Verb.CALL), Action(Verb.REPLY, "Yes"), Action(Verb.REPLY, "No")):
        times = [seconds_to(action, page, seed) for seed, page in enumerate([*PAGES] * 3)]
        limit_s = 5 if action.verb == Verb.CALL else 6
        in_time = sum(time_s <= limit_s for time_s in times)
        print(
            f"{action.value or 'Call':5} median {statistics.median(times):.1f} s, most"
            f" {max(times):.1f} s, {in_time} of {len(times)} in {limit_s} s"
        )
