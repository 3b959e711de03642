"""A profile's banked messages and pronunciations: finding, adding and removing them."""

import threading
from dataclasses import replace
from pathlib import Path

from ....stimuli.errors import YarbusError
from ...formats.media import MediaFolder, read_at_most
from ...formats.own_voice import OWN_VOICE, OwnVoice
from ...formats.store import Store
from ...locale import _
from ...text.spoken import bare_words, words_of_file
from . import recorded

MAX_MESSAGES, MAX_PRONUNCIATIONS, MAX_CHARACTERS = 10_000, 2000, 500
_OTHER_SOUNDS = (".m4a", ".aac", ".wma", ".opus", ".aif", ".aiff", ".amr", ".caf", ".webm", ".3gp")


class VoiceBank:
    """Any thread may read it. Changes wait for the disk, so make them off the window's thread."""

    def __init__(self, store: Store) -> None:
        self._store, self._media = store, MediaFolder(store.folder / "messages")
        self._lock, self._files = threading.Lock(), dict[str, str]()
        self._use(store.load(OWN_VOICE) or OwnVoice())

    def recording_of(self, text: str) -> Path | None:
        """The message whose words are the whole of `text`."""
        name = self._files.get(bare_words(text))
        return self._media.path(name) if name else None

    def check_new(self, words: str) -> None:
        """Raises `YarbusError` unless a message with these words can be added."""
        if not bare_words(words) or len(words) > MAX_CHARACTERS:
            raise YarbusError(_("A message needs its words, in 500 characters at most."))
        if bare_words(words) in self._files:
            raise YarbusError(_("There is a message with these words already."))
        if len(self._files) >= MAX_MESSAGES:
            raise YarbusError(_("There is no room for more."))
        self._check_writable()

    def add(self, words: str, data: bytes, suffix: str = ".wav") -> None:
        with self._lock:
            self._keep(
                replace(
                    self.voice,
                    messages=self.voice.messages | {words: self._stored(words, data, suffix)},
                )
            )

    def add_folder(self, folder: Path) -> tuple[int, list[str]]:
        """Returns how many were added, and a line for each sound file that was left out."""
        self._check_writable()
        suffixes, left_out = (*recorded.SUFFIXES, *_OTHER_SOUNDS), list[str]()
        paths = [*folder.iterdir(), *folder.glob("*/*")]
        sounds = [p for p in paths if p.suffix.lower() in suffixes and not p.name.startswith(".")]
        if len(sounds) > MAX_MESSAGES:
            raise YarbusError(_("There is no room for more."))
        with self._lock:
            messages = dict(self.voice.messages)
            for path in sorted(sounds):
                words, name = words_of_file(path.stem), path.name.encode(errors="replace").decode()
                try:
                    if name != path.name:  # unpacked from a zip that another system made
                        raise YarbusError(_("Its name is garbled. Rename it."))
                    messages[words] = self._stored(
                        words, read_at_most(path, recorded.MAX_MB), path.suffix
                    )
                except (YarbusError, OSError) as error:
                    left_out.append(f"{name}: {getattr(error, 'strerror', None) or error}")
            self._keep(replace(self.voice, messages=messages))
        return len(sounds) - len(left_out), left_out

    def remove(self, words: str) -> None:
        self._check_writable()
        with self._lock:
            messages = dict(self.voice.messages)
            name = messages.pop(words, None)
            is_saved = self._keep(replace(self.voice, messages=messages))
            if name and is_saved and name not in messages.values():
                self._media.path(name).unlink(missing_ok=True)

    def pronounce(self, written: str, said: str) -> None:
        """An empty `said` takes the word off the list."""
        self._check_writable()
        if not bare_words(written) or max(len(written), len(said)) > MAX_CHARACTERS:
            raise YarbusError(_("Give the word as it is written, and as it should be said."))
        with self._lock:
            listed = self.voice.pronunciations.items()
            others = {old: its for old, its in listed if old.casefold() != written.casefold()}
            if len(others) >= MAX_PRONUNCIATIONS:
                raise YarbusError(_("There is no room for more."))
            self._keep(
                replace(self.voice, pronunciations=others | ({written: said} if said else {}))
            )

    def _stored(self, words: str, data: bytes, suffix: str) -> str:
        self.check_new(words)
        for _samples in recorded.decoded(data):
            pass
        self._files[bare_words(words)] = name = self._media.add(data, suffix)
        return name

    def _check_writable(self) -> None:
        if self._store.read_only or self._store.is_untouchable(OWN_VOICE):
            raise YarbusError(_("This window cannot change the person's messages."))

    def _keep(self, voice: OwnVoice) -> bool:
        self._use(voice)
        return self._store.save(OWN_VOICE, voice)

    def _use(self, voice: OwnVoice) -> None:
        self.voice = voice
        self._files = {bare_words(words): name for words, name in voice.messages.items()}
