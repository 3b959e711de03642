"""Prints the screens and voices, for `yarbus doctor`."""

import sys

from ...stimuli.errors import YarbusError
from .application import application
from .output.system_voice import SystemVoice
from .screens import describe


def report() -> None:
    for screen in map(describe, application().screens()):
        size = f"{screen.width_px} x {screen.height_px} at scale {screen.scale:g}"
        sys.stdout.write(f"Screen {screen.name}: {size}, about {screen.width_cm:.0f} cm wide\n")
    sys.stdout.flush()
    try:
        voice = SystemVoice().speech
        sys.stdout.write(f"Voices: {len(voice.availableVoices())}, from {voice.engine()}\n")
    except YarbusError as error:
        sys.stdout.write(f"Voices: none. {error}\n")


if __name__ == "__main__":
    report()
