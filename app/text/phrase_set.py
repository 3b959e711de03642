"""The phrases that ship for measuring text entry. A language model wrote the English ones."""

import functools
from pathlib import Path


@functools.cache
def english_phrases() -> tuple[str, ...]:
    text = Path(__file__).with_suffix(".txt").read_text("utf-8")
    return tuple(line for line in text.splitlines() if not line.startswith("#"))
