"""The everyday text that the language prior is built on and measured with."""

import functools
import json
from collections import Counter
from importlib.resources import files
from pathlib import Path

from yarbus.models.language.text import sentences_of

Conversation = list[tuple[str, str]]
"""Who spoke, and what they said, turn by turn."""


def lines(data: Path, name: str) -> list[str]:
    return (data / "text" / f"{name}.txt").read_text().splitlines()


def sentences(text: str) -> list[list[str]]:
    return [words for words in sentences_of(text, "en") if words]


def unseen(data: Path, name: str) -> list[str]:
    """The lines whose words are not a line of the AAC training text."""
    seen = {str(sentences(line)) for line in lines(data, "aac_train")}
    return [line for line in lines(data, name) if str(sentences(line)) not in seen]


@functools.cache
def chats() -> list[Conversation]:
    """The BYU ChitChat data set (`pip install chitchat-dataset`), oldest first."""
    whole = json.loads((files("chitchat_dataset") / "dataset.json").read_bytes())
    chats = [[turn for turn in chat["messages"] if turn] for chat in whole.values()]
    return [
        [(turn[0]["sender"], "\n".join(message["text"] for message in turn)) for turn in chat]
        for chat in sorted(filter(None, chats), key=lambda chat: chat[0][0]["timestamp"])
    ]


@functools.cache
def held_out_writers() -> list[str]:
    """Eight of middling output, left out of the tables: four to tune on, and four to report."""
    written = Counter[str]()
    for chat in chats():
        for writer, text in chat:
            written[writer] += len(text.split())
    return [writer for writer, _ in written.most_common()[60:68]]


def training_chats() -> list[Conversation]:
    held_out = set(held_out_writers())
    return [chat for chat in chats() if not held_out & {writer for writer, _ in chat}]
