"""What every page shows, and what a noisy sitting does, against a stored account of each.

After a change that is meant, rewrite the account with YARBUS_APPROVE=1 and read its diff.
"""

import dataclasses
import os
from pathlib import Path

from gazer import Gazer, setup_for

from yarbus.app.formats.recording import records
from yarbus.app.formats.writings import Draft, Said, Shelf
from yarbus.app.typing.effects import Copy, Export, Point, Send, SendKey, Speak, TryAlarm
from yarbus.stimuli.view import Verb

ROUTES = """
open=letters character=w character=a
open=symbols
open=accents shift
open=edit
open=edit select=6:11
open=edit select=6:11 insert=after
open=more copy
open=more
open=documents
open=documents export
open=documents name=named
open=documents ?discard
open=talk
open=talk aside predicted=water ?leave
open=history
open=show
open=phrases
open=phrases find
open=found:pillow
open=category:Mine removing
open=found:pillow ?say
predicted=hello mark=. open=learned
open=settings try_voice try_alarm
open=group:Choosing
open=values:volume
open=values:volume set=0.4
open=sending key=ctrl+c
open=sending ?send
open=pointing scroll=up scroll=down
open=aiming
open=aiming here here
open=aiming here here click=double
open=practice
open=speed
open=speed start
open=speed stop
open=layouts
open=consent
open=paused call
open=paused open=waking
nod
recentre
recentre dots
recentre dots confirm
open=practice ~qpz end
open=practice ~qpz end back
open=documents name=named predicted=x finish
open=review
open=category:Mine add
open=sending send
open=sending send send
open=more other_language
open=values:volume set=0.4 back
?speak
open=more ?clear
~water
~wat ~er end
~to end ~much end
~e
~qpzmxkvqp
entry ~want ~to ~drink
entry ~want ~to ~drink open=review
entry ~qpzmxkvqpqpzm
entry open=practice
large
large open=letters
large open=more
large open=sending next=body
"""
OUTPUTS = (Speak, TryAlarm, Copy, Export, Send, SendKey, Point)


def approve(name, lines):
    path, text = Path(__file__).with_name(name), "\n".join(lines) + "\n"
    if os.environ.get("YARBUS_APPROVE"):
        path.write_text(text, "utf-8")
    assert text.splitlines() == path.read_text("utf-8").splitlines()


def short(value):
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 10 else f"{value:.2f}"
    if isinstance(value, tuple):
        return f"({' '.join(map(short, value))})"
    return repr(str(value)) if isinstance(value, str) else str(value)


def described(item, defaults):
    """Its fields, less those that have their defaults."""
    return " ".join(
        f"{name}={short(value)}" if name in defaults else short(value)
        for name, value in item.items()
        if name not in defaults or value != defaults[name]
    )


def walk(route):
    gazer = Gazer(
        setup_for(send_keys=True, other_language="de"),
        draft=Draft("Hello there. I", name="Notes", spoken=5),
        shelf=Shelf({"Letter": "Dear doctor, the new pills\nmake me very sleepy after lunch."}),
        said=Said(("Good morning.", "No")),
        rate_hz=30,
    )
    for step in route.split():
        if step in ("entry", "large"):
            gazer.change(**{"entry": "sentences"} if step == "entry" else {"layout": step})
        elif step == "dots":
            gazer.follow_dots()
        elif step[0] == "~":
            gazer.trace(step[1:])
        elif step[0] == "?":
            gazer.look_away()
            gazer.dwell(next(c for c in gazer.view.controls if c.action.verb == step[1:]))
        else:
            gazer.press(*step.split("=", 1))
    return gazer


def test_every_page_shows_what_was_approved():
    lines, known = [], set()
    for route in ROUTES.strip().splitlines():
        gazer = walk(route)
        view = gazer.view
        fields = {f.name: f.default for f in dataclasses.fields(view)}
        shown = {name: getattr(view, name) for name in fields}
        for name in ("regions", "controls", "keyboard", "key_labels", "dwelling", "held"):
            del shown[name]
        lines += ["", f"# {route}", f"{described(shown, fields)} life={gazer.session.page.life_ms}"]
        rows = [described(c._asdict(), c._field_defaults) for c in view.controls]
        lines += [f"{len(rows)} controls; new:", *(f"  {row}" for row in rows if row not in known)]
        known |= set(rows)
        lines += [
            f"-> {type(effect).__name__} {short(tuple(vars(effect).values()))[:60]}"
            for effect in gazer.effects
            if isinstance(effect, OUTPUTS)
        ]
    approve("screens.txt", lines)


def test_a_noisy_sitting_does_what_was_approved():
    gazer, tallies = Gazer(setup_for(auto_pause_s=20)), []
    gazer.runner.archive.count = tallies.append
    gazer.offset, gazer.noise_px = (22, -14), 9
    for word in ("please", "bring", "to"):
        gazer.trace(word)
        gazer.dwell(gazer.control(Verb.PICK, word))
    gazer.go("too", "Delete word")
    gazer.dwell(next(c for c in gazer.view.controls if c.action.verb == Verb.PREDICTED))
    gazer.look_away(9000)
    gazer.dwell(next(c for c in gazer.view.controls if c.action.verb == Verb.PREDICTED))
    gazer.go("Yes", "Speak")
    gazer.look_away(9500)
    gazer.change(entry="sentences")
    for word in ("more", "water"):
        gazer.trace(word)
    gazer.choose(Verb.PICK)
    gazer.go("More")
    gazer.look_away(21_000)
    gazer.go("No", "Call", "Stop calling", "Resume", "Yes, resume")
    gazer.nod()
    lines = [
        f"{type(item).__name__} {short(tuple(getattr(item, name) for name in names))}"
        for item in gazer.effects
        for kind, names in {
            records.Acted: ("t_ms", "action"),
            records.Edited: records.Edited.__struct_fields__,
            records.Corrected: ("word", "number"),
            records.Leading: ("elapsed_ms", "top"),
            records.Shown: ("t_ms", "area"),
            records.ControlsShown: ("t_ms", "page", "part"),
            records.Word: ("start_ms", "end_ms", "word", "top", "details", "number"),
        }.items()
        if isinstance(item, kind)
    ]
    approve("sitting.txt", [*lines, *(short(dataclasses.astuple(tally)) for tally in tallies)])
