"""Made the files beside it, from scripted gaze. It runs only with commit 4c6400a.

    PYTHONPATH=tests/support python make.py

One typist writes word by word, closes the program, and goes on in whole sentences. Between them the
two recordings hold every type of record that a typing session writes. `expected.json` is what that
release made of them, of a counting experiment, and of a made-up study.
"""

import gzip
import hashlib
import json
import os
import random
import shutil
import tempfile
import typing
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner
from gazer import Gazer
from tiny_language_models import write_tiny_model

from yarbus import Box, load_model, load_trials
from yarbus.app.commands import main
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording, records
from yarbus.app.formats.setup import View
from yarbus.app.formats.tracker import SCREEN
from yarbus.app.tracking.sources import SOURCE, SourceChoice
from yarbus.app.typing.effects import Send
from yarbus.app.typing.resuming import connection, load_setup
from yarbus.stimuli.gaze import Tick
from yarbus.stimuli.scene import PageId, Verb

HERE = Path(__file__).resolve().parent


def open_session(name, **changes):
    profile, model = Profile("Zoë"), load_model()
    connected = connection(profile, "lsl", "px", View(), model)
    setup = load_setup(profile, connected, model, changes)
    gazer = Gazer(setup, profile, Path(f"{name}.jsonl"), rate_hz=40, seed=1)
    handle = gazer.handle

    def handle_rounded(event):
        is_sample = hasattr(event, "valid")
        handle(event._replace(x=round(event.x), y=round(event.y)) if is_sample else event)

    gazer.handle, gazer.offset = handle_rounded, (12, -8)
    return gazer, connected


def send(gazer):
    gazer.go("More", "Send", "Yes", "Send the text", "Yes, send")
    sent = gazer.made(Send)[-1]
    gazer.handle(records.Delivered(sent.erase, sent.text))
    gazer.go("Back")


def take_first(gazer, verb):
    gazer.choose(*next(c.action for c in gazer.scene.controls if c.action.verb == verb))


def word_by_word():
    gazer, connected = open_session("words")
    go, write, handle = gazer.go, gazer.write, gazer.handle
    gazer.press("layout", "qwerty")
    gazer.choose("record", "yes")
    gazer.change(send_keys=True, switch_selects=True, other_language="de")
    handle(records.Taught(add="Oksanka", remove="moore", text="I need my blue pillow. Thank you."))
    write("hello")
    gazer.choose(Verb.MARK, ".")
    go("Speak", "Yes, speak")
    handle(records.Heard("What can I get you?"))
    for word in ("bring", "more", "water"):
        write(word)
    go("Delete word", "Delete word", "Undo")
    write("to")
    take_first(gazer, Verb.INSTEAD)
    gazer.choose(Verb.MARK, ",")
    write("tomorrow", "tomor")
    gazer.trace("xq")
    go("Cancel", "Spell")
    for character in "zo":
        gazer.choose(Verb.CHARACTER, character)
    gazer.choose(Verb.OPEN, PageId.ACCENTS)
    for character in "ëx":
        gazer.choose(Verb.CHARACTER, character)
    gazer.choose(Verb.BACKSPACE)
    gazer.choose(Verb.DONE)
    gazer.choose(Verb.MARK, ".")
    send(gazer)
    go("Talk", "Phrases", "Comfort", "Add my text", "Remove one", "Please adjust my pillow.")
    go("Yes, remove", "Back", "Back", "Talk", "Aside")
    write("milk")
    go("Speak", "Yes, speak", "Yes", "More", "Documents", "New")
    write("letter")
    go("Done")
    write("dear")
    write("hat")
    take_first(gazer, Verb.PREDICTED)
    go("Edit", "hat", "heat")
    go("More", "Documents", "Conversation")
    gazer.look(0, 0, 200, valid=False)
    gazer.t_ms += 300
    handle(Tick(gazer.t_ms))
    handle(records.Deaf(True))
    handle(records.Told("There is no voice."))
    handle(records.Deaf(False))
    gazer.trace("friday")
    handle(records.Switched())
    gazer.press(Verb.MARK, "?")
    handle(records.Hidden(True))
    handle(records.Hidden(False))
    go("Resume", "Yes, resume")
    gazer.look_away(3000)
    gazer.nod()
    go("Back")
    gazer.choose(Verb.CALL, "stop")
    handle(connected)
    go("More", "Re-centre")
    gazer.follow_dots()
    go("Keep", "Keep", "More", "Settings", "Keyboard", "Colours", "Dark", "Keep")
    handle(records.Moved(Box(900, 500, 1500, 900)))
    gazer.change(language_model="tiny")
    write("please")
    gazer.change(language_model="ngram")
    write("help")
    gazer.runner.close()


def whole_sentences():
    gazer, _ = open_session("sentences", entry="sentences")
    go = gazer.go

    def trace(*words):
        for word in words:
            gazer.trace(word)
        gazer.look_away()

    gazer.choose(Verb.MARK, ".")
    trace("please", "bring", "some", "more", "water")
    gazer.choose(Verb.PICK)
    go(".")
    trace("want", "to", "drink", "water")
    go("Change a word", "too", "Delete word")
    trace("milk")
    go("?")
    trace("hello", "friend")
    go("Cancel", "Undo")
    gazer.choose(Verb.PICK)
    go("Undo")
    gazer.spell("ok")
    go(".")
    trace("thank", "you")
    go("Say it")
    send(gazer)
    go("Talk", "Aside")
    trace("need", "help")
    go("Speak", "Yes, speak", "More", "Documents", "Letter")
    gazer.change(language_model="tiny", end_dwell_ms=600)
    trace("bring", "more", "water")
    gazer.choose(Verb.PICK)
    gazer.change(language_model="ngram")
    gazer.runner.close()


def write_study(folder):
    """Six viewers, two pictures and three tasks, each of which favours one area."""
    chance, tasks = random.Random(0), {"price": 0, "time": 1, "route": 2}
    centres = {"map": [(200, 150), (640, 420), (1050, 200)], "table": [(300, 600), (900, 620)]}
    areas = ["stimulus,label,x,y,width,height,task"] + [
        f"{stimulus},{task} box,{x},{y},220,120,{task}"
        for stimulus, points in centres.items()
        for task, (x, y) in zip(tasks, points, strict=False)
    ]
    trials, fixations = ["participant,trial,stimulus,task"], ["participant,trial,x,y,duration_ms"]
    for person in "abcdef":
        offset_x, offset_y = chance.gauss(0, 20), chance.gauss(0, 20)
        for trial, (stimulus, task) in enumerate((s, t) for s in centres for t in tasks):
            trials.append(f"{person},{trial + 1},{stimulus},{task}")
            points = centres[stimulus]
            for _ in range(chance.randint(8, 14)):
                on_task = tasks[task] < len(points) and chance.random() < 0.45
                x, y = points[tasks[task]] if on_task else chance.choice([*points, (640, 100)])
                x, y = chance.gauss(x + offset_x, 60), chance.gauss(y + offset_y, 40)
                ms = chance.lognormvariate(5.7 if on_task else 5.3, 0.35)
                fixations.append(f"{person},{trial + 1},{x:.0f},{y:.0f},{ms:.0f}")
    folder.mkdir(exist_ok=True)
    for name, lines in {"areas": areas, "trials": trials, "fixations": fixations}.items():
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


def yarbus(*words):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


def exports(source, kinds, *options):
    """Each exported file's text; of a long one, its hash."""
    folder = Path(tempfile.mkdtemp())
    for kind in kinds:
        yarbus("export", source, "--format", kind, "--out", folder / kind, *options)
    files = {}
    for path in sorted(folder.rglob("*.*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        content = data.decode() if len(data) < 8000 else hashlib.sha256(data).hexdigest()
        files[path.relative_to(folder).as_posix()] = content
    return files


def written(*words):
    """The words that a replay writes, and its last line."""
    lines = yarbus("replay", *words, "--headless")
    return [line.strip() for line in lines[:-1] if "=>" in line] + lines[-1:]


os.chdir(tempfile.mkdtemp())
os.environ["YARBUS_HOME"], expected = "home", {}
Path("tiny").mkdir()
write_tiny_model(Path("tiny"), "llama")
word_by_word()
whole_sentences()
profile = Profile("Zoë")
profile.save(SCREEN, replace(View().screen, width_cm=52.5, distance_cm=65.0))
profile.save(SOURCE, SourceChoice("lsl", {"stream": "Gaze"}))
shutil.rmtree(HERE / "profile", ignore_errors=True)
shutil.copytree(profile.folder, HERE / "profile", ignore=shutil.ignore_patterns("*.lock"))
yarbus(
    "experiment", "easy", "--headless", "--repetitions", 1, "--participant", "p", "--out", "easy"
)
lines = next(Path("easy").glob("*.jsonl")).read_text().splitlines(keepends=True)
searched = [at for at, line in enumerate(lines) if '"searched"' in line[:30]]
Path("counting.jsonl").write_text("".join(lines[: searched[4] + 1]))

recorded = set()
for name in ("words", "sentences", "counting"):
    path = Path(f"{name}.jsonl")
    recorded |= set(map(type, Recording(path)))
    (HERE / f"{path}.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    expected[name] = {"replay": yarbus("replay", path, "--headless")}
    if name == "counting":
        expected[name]["exports"] = exports(path, ("csv", "bids"))
        continue
    expected[name] |= {
        "again": written(path, "--again"),
        "other_model": written(path, "--model", "tshmm")[:3],
        "labels": [trial.word for trial in load_trials(path)],
        "exports": exports(path, ("csv", "trials", "bids")),
        "decoded": yarbus("decode", path),
        "decoded_in_context": yarbus("decode", path, "--prior", "context"),
        "decoded_as_sentences": yarbus("decode", path, "--sentences"),
    }
assert recorded >= set(typing.get_args(records.Record)), (
    set(typing.get_args(records.Record)) - recorded
)

study, model = HERE / "study", HERE / "scene.json"
write_study(study)
model.unlink(missing_ok=True)
yarbus("train", study, "--model", "scene", "--out", model)
expected["study"] = {
    "untrained": yarbus("infer", study),
    "trained": yarbus("infer", study, "--model", model),
    "first_four": yarbus("infer", study, "--model", model, "--first", 4, "--no-adapt"),
}
(HERE / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")
