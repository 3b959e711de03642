"""Natural offline voices, by Piper. It is under the GPL, and runs as a program of its own."""

import contextlib
import importlib.util
import json
import os
import queue
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from ....models.language import hub
from ....stimuli.errors import YarbusError
from ...locale import _
from .sound import play

TRIED = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
VOICES = (
    *TRIED,
    *("ar_JO-kareem-medium", "bg_BG-dimitar-medium", "ca_ES-upc_ona-medium", "cs_CZ-jirka-medium"),
    *("da_DK-talesyntese-medium", "de_DE-thorsten-medium", "de_DE-kerstin-low"),
    *("el_GR-rapunzelina-medium", "es_ES-davefx-medium", "es_MX-claude-high", "fa_IR-amir-medium"),
    *("fi_FI-harri-medium", "fr_FR-siwis-medium", "fr_FR-tom-medium", "he_IL-saspeech-medium"),
    *("hu_HU-anna-medium", "hu_HU-imre-medium", "id_ID-news_tts-medium", "is_IS-salka-medium"),
    *("is_IS-bui-medium", "it_IT-paola-medium", "lt_LT-ingute-medium", "lv_LV-aivars-medium"),
    *("nl_NL-pim-medium", "nl_BE-nathalie-medium", "no_NO-talesyntese-medium"),
    *("pl_PL-gosia-medium", "pl_PL-darkman-medium", "pt_BR-faber-medium", "pt_PT-tugão-medium"),
    *("ro_RO-mihai-medium", "ru_RU-irina-medium", "ru_RU-dmitri-medium", "sk_SK-lili-medium"),
    *("sl_SI-artur-medium", "sv_SE-lisa-medium", "sv_SE-nst-medium", "tr_TR-dfki-medium"),
    *("uk_UA-lada-medium", "ur_PK-fasih-medium", "vi_VN-vais1000-medium"),
)
"""Those that are listed. Any other of the hub's can be named."""
_FAMILIES = {"nb": "no"}
"""Where a voice's name gives a language another code than Yarbus does."""
_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(\w+)")
PATIENCE_S, PATIENCE_PER_LETTER_S = 5.0, 0.02
"""The silence after which Piper counts as hung. It makes a whole sentence before any is heard."""
_POLL_S = 0.02
_VARIABLES = {
    "ORT_DISABLE_TELEMETRY": "1",  # ONNX Runtime would report home
    # On Windows, eSpeak cannot open a path that is not ASCII, as under the account name Zoë. It
    # then looks here, so Piper is started in its own folder.
    "ESPEAK_DATA_PATH": ".",
}
_START = (
    "import onnxruntime, runpy; onnxruntime.disable_telemetry_events(); "
    "runpy.run_module('piper', run_name='__main__')"
)
"""As `-m piper`. ONNX Runtime for Windows ignores the variable, and tells Windows' diagnostics."""


class VoiceHungError(YarbusError):
    """Piper is running, but no sound comes from it."""


def is_installed() -> bool:
    return all(map(importlib.util.find_spec, ("piper", "huggingface_hub")))


def listed_for(language: str) -> list[str]:
    prefix = _FAMILIES.get(language, language) + "_"
    return [name for name in VOICES if name.startswith(prefix)] if is_installed() else []


def downloaded_for(language: str) -> str | None:
    """A listed voice of this language that is on this computer."""
    named = listed_for(language)
    return next((name for name in named if hub.at_hand(_REPOSITORY, _file(name))), None)


class PiperVoice:
    """One Piper voice. The next process is started ahead, so that it has loaded when needed."""

    def __init__(self, name: str, progress: hub.Progress | None = None) -> None:
        """`name` is a voice of the hub, its `.onnx` file, or a folder that holds one."""
        if not is_installed():
            raise YarbusError(_("This voice needs Yarbus installed with [piper]."))
        self._model = _find(name, progress).absolute()
        try:
            config = json.loads(Path(f"{self._model}.json").read_bytes())
            self._rate_hz = int(config["audio"]["sample_rate"])
            family = re.split("[-_]", config["espeak"]["voice"])[0]
        except (OSError, ValueError, KeyError, TypeError):
            raise YarbusError(f"{self._model}.json is missing, or not a Piper voice's.") from None
        self.language: str = next(
            (ours for ours, its in _FAMILIES.items() if its == family), family
        )
        self._ready: tuple[float, subprocess.Popen[bytes]] | None = None
        self._lock, self._is_closed = threading.Lock(), False

    def prepare(self, speed: float) -> None:
        with self._lock:
            if not (self._ready and self._ready[0] == speed):
                self._discard()
                self._ready = (speed, self._start(speed))

    def say(self, text: str, speed: float, volume: float, stop: threading.Event) -> None:
        """Returns once it has all been heard, or at `stop`. Raises `YarbusError` if it was not."""
        self.prepare(speed)
        with self._lock:
            ready, self._ready = self._ready, None
        piper = ready[1] if ready else self._start(speed)
        # Only that thread waits on the pipes, so nothing can hang here.
        chunks = queue.SimpleQueue[bytes]()
        threading.Thread(target=_converse, args=(piper, text, chunks), daemon=True).start()
        try:
            play(self._sound(piper, text, chunks, stop), self._rate_hz, volume, stop)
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
            piper, self._ready = self._ready[1], None
            piper.kill()
            threading.Thread(target=piper.communicate, name="piper", daemon=True).start()

    def _sound(
        self,
        piper: subprocess.Popen[bytes],
        text: str,
        chunks: queue.SimpleQueue[bytes],
        stop: threading.Event,
    ) -> Iterator[bytes]:
        """The samples as they come. Raises `YarbusError` if Piper fails or hangs."""
        longest = max(map(len, re.split(r"[.!?]\s", text)))
        patience_s = PATIENCE_S + PATIENCE_PER_LETTER_S * longest
        silent_from_s, has_sounded = time.monotonic(), False
        while not stop.is_set():
            try:
                chunk = chunks.get(timeout=_POLL_S)
            except queue.Empty:
                if time.monotonic() > silent_from_s + patience_s:
                    raise VoiceHungError(_("The natural voice does not answer.")) from None
                continue
            if not chunk:
                if piper.returncode or (not has_sounded and any(map(str.isalnum, text))):
                    message = _("Piper cannot speak with {voice}.")
                    raise YarbusError(message.format(voice=self._model.name))
                return
            has_sounded = True
            silent_from_s = max(silent_from_s, time.monotonic()) + len(chunk) / 2 / self._rate_hz
            yield chunk

    def _start(self, speed: float) -> subprocess.Popen[bytes]:
        options = ["--model", self._model, "--output-raw", "--length-scale", str(1 / speed)]
        return subprocess.Popen(
            [sys.executable, "-X", "utf8", "-P", "-c", _START, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=_package_folder(),
            env=os.environ | _VARIABLES,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _package_folder() -> Path | None:
    package = importlib.util.find_spec("piper")
    return Path(package.origin).parent if package and package.origin else None


def _converse(piper: subprocess.Popen[bytes], text: str, chunks: queue.SimpleQueue[bytes]) -> None:
    """Give Piper the text, and queue its sound. An empty chunk says that it has ended."""
    with contextlib.suppress(OSError), piper:
        assert piper.stdin and piper.stdout
        with contextlib.suppress(OSError), piper.stdin:
            # On its input, where no list of processes shows it. Piper takes [[ for phonemes.
            piper.stdin.write(" ".join(text.replace("[[", "[ [").split()).encode() + b"\n")
        while chunk := os.read(piper.stdout.fileno(), 2**16):
            chunks.put(chunk)
    chunks.put(b"")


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
