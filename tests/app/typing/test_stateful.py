"""The session against a small model of what its typist expects, through faults and restarts.

The model holds each text as a list of words, and knows nothing of edits, positions or files.
"""

import errno
import os
import tempfile
from dataclasses import dataclass, field
from unittest import mock

from gazer import resumed
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from yarbus.app.formats.recording.records import Delivered
from yarbus.app.formats.storage import Stored
from yarbus.app.typing.effects import Send, SendKey
from yarbus.stimuli.view import PageId, Verb

KNOWN, NAMES = ("tea", "team", "now"), ("zyxa", "zyxb")
WORDS = st.sampled_from(KNOWN + NAMES)
FILES = ("draft", "documents", "dictionary", "unsaved")


@dataclass(eq=False)
class Word:
    text: str
    is_followed: bool = True
    """It was written in this session, so deleting it unlearns it."""
    is_beyond_recall: bool = False


@dataclass
class Text:
    words: list[Word] = field(default_factory=list)
    past: list[tuple[list[Word], bool]] = field(default_factory=list)
    """Earlier states, and whether the step from each was Clear."""

    def __str__(self):
        return " ".join(word.text for word in self.words)


class Typing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.failing, write = set(), Stored.write

        def failing_write(stored, path, value):
            if stored.kind in self.failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            write(stored, path, value)

        self.patches = [
            mock.patch.dict(os.environ, YARBUS_HOME=self.folder.name),
            mock.patch.object(Stored, "write", failing_write),
            mock.patch("os.fsync"),
            mock.patch("yarbus.app.typing.archive.RETRY_S", 0),
        ]
        for patch in self.patches:
            patch.start()
        self.texts, self.name, self.aside = {"": Text()}, "", None
        self.uses, self.dictionary, self.settled = set(), set(), set()
        self.program, self.locked, self.queue = "", "", []
        """What the other program holds after and before its last Enter; what is on its way."""
        self.erasable, self.sent_from = [], None
        self.start()

    def teardown(self):
        for patch in reversed(self.patches):
            patch.stop()
        self.folder.cleanup()

    def start(self):
        self.gazer = resumed("Ann", auto_capitals=False, send_keys=True, predict=False)

    @property
    def front(self):
        return self.aside or self.texts[self.name]

    def press(self, *actions):
        self.gazer.press(Verb.OPEN, PageId.WORDS)
        for action in actions:
            self.gazer.press(*action.split("=", 1))

    def become(self, words, forgets=True):
        old, self.front.words = self.front.words, words
        if forgets:
            self.uses -= {word for word in old if word.is_followed and word not in words}
            self.uses |= {word for word in words if word.is_followed and word not in old}
        self.dictionary = self.settled | {w.text for w in self.uses if w.text in NAMES}

    # Writing

    @rule(words=st.lists(WORDS, min_size=1, max_size=3))
    def write(self, words):
        for word in words:
            self.press(f"predicted={word}")
            self.front.past.append((self.front.words, False))
            self.become([*self.front.words, Word(word)])

    @precondition(lambda self: self.front.words)
    @rule()
    def delete_word(self):
        self.press("delete_word")
        self.front.past.append((self.front.words, False))
        self.become(self.front.words[:-1])

    @precondition(lambda self: self.front.words)
    @rule()
    def clear(self):
        self.press("open=more", "clear")
        self.front.past.append((self.front.words, True))
        if not self.aside and self.sent_from is self.front:
            self.seal()
        self.become([], forgets=False)

    @precondition(lambda self: self.front.past)
    @rule()
    def undo(self):
        self.press("undo")
        words, was_clear = self.front.past.pop()
        if was_clear and not self.aside and self.sent_from is self.front:
            self.seal()
        for word in self.front.words:
            word.is_beyond_recall &= word in words
        self.become(words, forgets=not was_clear)

    # Documents

    def put_away_aside(self):
        """An aside that is interrupted becomes a document."""
        aside, self.aside = self.aside, None
        if aside and aside.words:
            (name,) = self.gazer.session.snapshot().shelf.texts.keys() - self.texts.keys() - {"new"}
            self.texts[name] = Text(aside.words)

    def turn_to(self, name):
        if name != self.name:
            self.name, self.texts[name].past = name, []
            for word in self.texts[name].words:
                word.is_followed = False

    @rule()
    def begin_aside(self):
        self.press("open=talk", "aside")
        self.put_away_aside()
        self.aside = Text()

    @precondition(lambda self: not self.aside and "new" not in self.texts)
    @rule()
    def new_document(self):
        self.press("open=documents", "name=named", "predicted=new", "finish")
        self.texts["new"] = Text()
        self.turn_to("new")

    @precondition(lambda self: len(self.texts) > 1)
    @rule(data=st.data())
    def open_document(self, data):
        name = data.draw(st.sampled_from(sorted(self.texts)))
        self.press("open=documents", f"document={name}")
        self.put_away_aside()
        self.turn_to(name)

    @precondition(lambda self: self.name and not self.aside and not self.failing)
    @rule()
    def discard_document(self):
        self.press("open=documents", "discard")
        del self.texts[self.name]
        self.turn_to("")

    # Another program, which gets its keys late

    def seal(self):
        for word in self.erasable:
            word.is_beyond_recall |= self.sent_from is not None and word in self.sent_from.words
        self.erasable, self.sent_from = [], None
        self.queue.append(("sealed", None))

    @precondition(lambda self: not any(isinstance(job, Send) for job, _ in self.queue))
    @rule()
    def send(self):
        text, count = self.texts[self.name], len(self.gazer.made(Send))
        wanted = [word for word in text.words if not word.is_beyond_recall]
        held = self.erasable if text is self.sent_from else []
        self.press("open=sending", "send")
        sends = self.gazer.made(Send)[count:]
        assert bool(sends) == ([w.text for w in wanted] != [w.text for w in held])
        if sends:
            if text is not self.sent_from:
                self.seal()
            self.queue.append((sends[0], str(Text(wanted))))
        if sends or text is self.sent_from:
            self.erasable, self.sent_from = wanted, text

    @rule()
    def press_enter(self):
        self.press("open=sending", "key=enter")
        assert self.gazer.made(SendKey)[-1] == SendKey("enter")
        self.seal()

    @precondition(lambda self: self.queue)
    @rule()
    def keys_arrive(self):
        while self.queue:
            job, expected = self.queue.pop(0)
            if job == "sealed":
                self.locked, self.program = self.locked + self.program, ""
                continue
            assert job.erase <= len(self.program), "backspaces went past an Enter"
            self.program = self.program[: len(self.program) - job.erase] + job.text
            assert self.program.lstrip(" ") == expected
            self.gazer.handle(Delivered(job.erase, job.text))

    # The disk, and the process

    @rule(files=st.sets(st.sampled_from(FILES), max_size=4))
    def disk_changes(self, files):
        self.failing = files
        self.gazer.runner.archive.retry()
        if not files:
            assert self.gazer.runner.archive.problems == []

    @precondition(lambda self: not self.failing & {"draft", "dictionary"})
    @rule(is_killed=st.booleans())
    def restart(self, is_killed):
        self.keys_arrive()
        if not is_killed:
            self.gazer.runner.close()
        self.start()
        self.seal()
        self.settled, self.uses = self.dictionary, set()
        for text in filter(None, (*self.texts.values(), self.aside)):
            text.past = []
            for word in text.words:
                word.is_followed = False

    @invariant()
    def every_text_is_as_it_was_written(self):
        state = self.gazer.state
        assert state.documents.texts == {name: str(text) for name, text in self.texts.items()}
        assert (state.writer.name, self.gazer.view.text) == (self.name, str(self.front))

    @invariant()
    def the_dictionary_holds_the_names_in_use(self):
        assert set(self.gazer.session.snapshot().words.added) == self.dictionary


TestTyping = Typing.TestCase
TestTyping.settings = settings(stateful_step_count=40, max_examples=settings().max_examples // 2)
