"""Are the natural voices understood? Each speaks into a sound server, and Whisper writes it down.

    python -m benchmarks.session.voices [VOICE...]

It needs the piper extra, PulseAudio, and transformers with PyTorch.
"""

import os
import re
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from transformers import pipeline

from benchmarks.session.closed_loop import edit_distance
from yarbus.app.gui.output.piper import VOICES, PiperVoice
from yarbus.app.text.boards.ready import ready_phrases

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
from desktop import loudspeaker

PHRASES = ready_phrases("en")[::10]


def words(text: str) -> list[str]:
    return re.findall(r"[a-z']+", text.lower())


if __name__ == "__main__":
    transcribe = pipeline("automatic-speech-recognition", "openai/whisper-base")
    with tempfile.TemporaryDirectory() as folder, loudspeaker(Path(folder)) as (server, heard):
        os.environ["PULSE_SERVER"] = server
        for name in sys.argv[1:] or VOICES[:3]:
            voice, wrong, delays_s = PiperVoice(name), 0, []
            for phrase in PHRASES:
                voice.prepare(1.0)
                time.sleep(3)
                start = len(heard())
                voice.say(phrase, 1.0, 1.0, threading.Event())
                sound = heard()[start:]
                delays_s.append(np.argmax(np.abs(sound) > 500) / 16_000)
                text = transcribe(sound / np.float32(2**15), generate_kwargs={"language": "en"})[
                    "text"
                ]
                wrong += edit_distance(words(phrase), words(text))
            voice.close()
            total = sum(len(words(phrase)) for phrase in PHRASES)
            print(
                f"{name}: {wrong} of {total} words wrong; sound after {np.median(delays_s):.2f} s"
            )
