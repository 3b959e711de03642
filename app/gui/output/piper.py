"""Natural offline voices, by Piper. It is under the GPL, and runs as a program of its own."""

import importlib.util
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

from ....models.language import hub
from ....stimuli.errors import YarbusError
from ...locale import _
from .sound import play

VOICES = (
    *("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"),
    *("de_DE-thorsten-medium", "fr_FR-siwis-medium", "es_ES-davefx-medium"),
)
"""Those that are listed. Any other of the hub's can be named."""
_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(\w+)")


def is_installed() -> bool:
    return all(map(importlib.util.find_spec, ("piper", "huggingface_hub")))


def downloaded_for(language: str) -> str | None:
    """A listed voice of this language that is on this computer."""
    if not is_installed():
        return None
    from huggingface_hub import try_to_load_from_cache

    named = (its for its in VOICES if its.startswith(f"{language}_"))
    return next((its for its in named if try_to_load_from_cache(_REPOSITORY, _file(its))), None)


class PiperVoice:
    """Its calls block. The next Piper is started ahead, so that it has loaded when it is needed."""

    def __init__(self, name: str, progress: hub.Progress | None = None) -> None:
        """`name` is a voice of the hub, its `.onnx` file, or a folder that holds one."""
        if not is_installed():
            raise YarbusError(_("This voice needs Yarbus installed with [piper]."))
        self._model = _find(name, progress)
        try:
            config = json.loads(Path(f"{self._model}.json").read_bytes())
            self._rate_hz = int(config["audio"]["sample_rate"])
            self.language: str = re.split("[-_]", config["espeak"]["voice"])[0]
        except (OSError, ValueError, KeyError, TypeError):
            raise YarbusError(f"{self._model}.json is missing, or not a Piper voice's.") from None
        self._ready: tuple[float, subprocess.Popen[bytes]] | None = None
        self._lock, self._is_closed = threading.Lock(), False

    def prepare(self, speed: float) -> None:
        with self._lock:
            if not (self._ready and self._ready[0] == speed):
                self._discard()
                self._ready = (speed, self._start(speed))

    def say(self, text: str, speed: float, volume: float, stop: threading.Event) -> None:
        self.prepare(speed)
        with self._lock:
            ready, self._ready = self._ready, None
        with ready[1] if ready else self._start(speed) as piper:
            sound = piper.stdout
            assert piper.stdin and sound
            try:
                # On its input, where no list of processes shows it. Piper takes [[ for phonemes.
                piper.stdin.write(" ".join(text.replace("[[", "[ [").split()).encode() + b"\n")
                piper.stdin.close()
                chunks = iter(lambda: os.read(sound.fileno(), 2**16), b"")
                play(chunks, self._rate_hz, volume, stop)
                if not stop.is_set() and piper.wait():
                    raise YarbusError(f"Piper cannot speak with {self._model.name}.")
            finally:
                piper.kill()
        if not self._is_closed:
            self.prepare(speed)

    def close(self) -> None:
        self._is_closed = True
        with self._lock:
            self._discard()

    def _discard(self) -> None:
        if self._ready:
            with self._ready[1] as piper:
                piper.kill()
            self._ready = None

    def _start(self, speed: float) -> subprocess.Popen[bytes]:
        options = ["--model", self._model, "--output-raw", "--length-scale", str(1 / speed)]
        return subprocess.Popen(
            [sys.executable, "-X", "utf8", "-P", "-m", "piper", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )


def _file(name: str) -> str:
    return _NAME.sub(r"\2/\1/\3/\4/\g<0>.onnx", name)


def _find(name: str, progress: hub.Progress | None) -> Path:
    if _NAME.fullmatch(name):
        hub.fetch(_REPOSITORY, f"{_file(name)}.json")
        return hub.fetch(_REPOSITORY, _file(name), progress)
    path = Path(name).expanduser()
    if (
        found := min(path.glob("*.onnx"), default=None)
        if path.is_dir()
        else path.is_file() and path
    ):
        return found
    raise YarbusError(f"{name} is neither a Piper voice's name, nor its file or folder.")
