"""Made the files beside it, from scripted gaze. It runs only with commit 80a0e67.

Each recording uses every control and page of that release. `expected.json` is what that release
made of them, and `meant` is what the script really kept of each word.
"""

import gzip
import hashlib
import itertools
import json
import os
import random
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from yarbus import Sample, load_model, load_trials
from yarbus.app.commands import main
from yarbus.app.profile import Profile
from yarbus.app.recording import Recording
from yarbus.app.recording.records import Acted
from yarbus.app.typing.keeper import Keeper, load_setup
from yarbus.app.typing.setup import View
from yarbus.stimuli.scene import Action, Page, Verb
from yarbus.stimuli.screen import Box

HERE = Path(__file__).parent


class Script:
    def __init__(self, layout):
        profile = Profile(layout)
        setup = load_setup(profile, "lsl", "px", View(), load_model())
        setup = replace(setup, seed=1, settings=replace(setup.settings, send_keys=True))
        self.keeper = Keeper(setup, profile, Path(f"{layout}.jsonl"))
        self.t_ms, self.rng, self.pages = 0, random.Random(0), set()

    def scene(self):
        return self.keeper.session.scene()

    def look(self, x, y, ms, valid=True):
        for _ in range(round(ms / 25)):
            self.t_ms += 25
            seen = (round(at + self.rng.gauss(0, 2), 1) for at in (x + 12, y - 8))
            self.keeper.session.feed(Sample(self.t_ms, *seen, valid))
            self.keeper.keep()
            self.pages.add(self.keeper.session.page)

    def choose(self, verb, value="", times=1):
        for _ in range(times):
            self.look(*self.keeper.session.frame.hint[:2], 150)
            control = next(c for c in self.scene().controls if c.action == Action(verb, value))
            self.look(*control.box[:2], control.dwell_ms + 100)

    def more(self, verb, value="", times=1):
        self.choose(Verb.OPEN, Page.MORE)
        self.choose(verb, value, times)

    def trace(self, word):
        for letter, _ in itertools.groupby(word):
            self.look(*self.scene().keyboard.keys[letter][:2], 330)

    def write(self, word, keys=None):
        self.trace(keys or word)
        self.choose(Verb.PICK, word)

    def spell(self, characters):
        for character in characters:
            self.choose(Verb.CHARACTER, character)

    def run(self, layout):
        choose, more, write = self.choose, self.more, self.write
        choose(Verb.LAYOUT, layout)
        choose(Verb.RECORD, "yes")
        write("hello")
        more(Verb.SAVE_PHRASE)
        more(Verb.CLEAR, times=2)
        write("bring")
        write("more")
        write("water")
        choose(Verb.DELETE_WORD, times=2)
        choose(Verb.UNDO)
        write("to")
        choose(Verb.PICK, "too")
        choose(Verb.MARK, ",")
        write("tomorrow", "tomor")
        more(Verb.OPEN, Page.PRACTICE)
        prompt = self.scene().prompt
        self.trace(prompt)
        self.keeper.session.press(Action(Verb.END))
        choose(Verb.BACK)
        choose(Verb.DELETE_WORD)
        self.trace("xq")
        choose(Verb.CANCEL)
        write("friday")
        more(Verb.CAPITAL)
        choose(Verb.MARK, ".")
        choose(Verb.OPEN, Page.LETTERS)
        self.spell("zo")
        choose(Verb.OPEN, Page.ACCENTS)
        self.spell("ëx")
        choose(Verb.BACKSPACE)
        choose(Verb.SPACE)
        choose(Verb.SHIFT)
        self.spell("b")
        choose(Verb.OPEN, Page.SYMBOLS)
        self.spell("12")
        choose(Verb.DONE)
        self.look(0, 0, 300, valid=False)
        choose(Verb.SPEAK, times=2)
        more(Verb.OPEN, Page.PHRASES)
        choose(Verb.SAY, "Thank you.", times=2)
        more(Verb.COPY)
        more(Verb.SEND, times=2)
        more(Verb.OPEN, Page.CONSENT)
        choose(Verb.RECORD, "no")
        for verb in (Verb.RECENTRE, Verb.RECALIBRATE):
            more(verb)
            while target := self.scene().target:
                self.look(*target[:2], 50)
            choose(Verb.CONFIRM, times=2)
        choose(Verb.OPEN, Page.PAUSED)
        choose(Verb.CALL)
        choose(Verb.CALL, "stop")
        for y in [0, 1080] * 4:
            self.look(960, y, 400)
        choose(Verb.CALL, "stop")
        choose(Verb.BACK)
        choose(Verb.OPEN, Page.WAKING)
        choose(Verb.OPEN, Page.WORDS)
        self.keeper.session.move(Box(900, 500, 1500, 900))
        now = self.keeper.session.snapshot()
        self.keeper.restart(replace(now, settings=replace(now.settings, theme="dark")))
        write("please")
        choose(Verb.MARK, "?")
        self.keeper.close()
        acted = {i.action.verb for i in Recording(Path(f"{layout}.jsonl")) if isinstance(i, Acted)}
        assert (self.pages, acted) == (set(Page), set(Verb)), (self.pages, acted)
        return ["hello", "bring", "more", "", "too", "", "friday", "please"]


def yarbus(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False).stdout


os.chdir(tempfile.mkdtemp())
os.environ["YARBUS_HOME"], expected = "home", {}
for layout in ("qwerty", "alphabetical", "random"):
    meant, name = Script(layout).run(layout), f"{layout}.jsonl"
    (HERE / f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes(), mtime=0))
    for kind in ("csv", "trials", "bids"):
        yarbus("export", name, "--format", kind, "--ivt", "paper", "--out", f"{layout}/{kind}")
    expected[layout] = {
        "text": yarbus("replay", name, "--headless").splitlines()[-1],
        "words": [x for x in yarbus("replay", name, "--headless").splitlines() if "=>" in x],
        "labels": [trial.word for trial in load_trials(name)],
        "meant": meant,
        "exports": {
            path.relative_to(layout).as_posix(): path.read_text()
            if path.stat().st_size < 8000
            else hashlib.sha256(
                gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            ).hexdigest()
            for path in sorted(Path(layout).rglob("*.*"))
        },
    }
shutil.copytree("home/profiles/qwerty", HERE / "profile", dirs_exist_ok=True)
Path("words.txt").write_text("hello\nbring\nmore\nwater\nto\ntoo\nfriday\nplease\n")
yarbus("experiment", "typing", "--headless", "--out", "study")
yarbus("train", "study", "--model", "tshmm", "--out", str(HERE / "model.json"))
expected["decoded"] = yarbus(
    "decode", "qwerty.jsonl", "--model", str(HERE / "model.json"), "--lexicon", "words.txt"
).splitlines()
(HERE / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")
