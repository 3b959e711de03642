"""The boards that come with Yarbus: phrases for care, a pain scale and a body map."""

import functools
import itertools
from pathlib import Path

from msgspec.structs import replace

from ... import locale
from ...formats.boards import Board, BoardButton
from ...formats.boards.drawings import BODY_PARTS
from ...locale import N_

FIRST, MINE, URGENT, PAIN, BODY = N_("Phrases"), N_("Mine"), "Urgent", "Pain scale", "Body map"
"""The id of a ready board is its name in English."""
_FOLDER = Path(locale.__file__).parent / "phrases"
_ICONS = (
    *("star-outline", "alert", "lungs", "bed-outline", "pill", "shower-head"),
    *("silverware-fork-knife", "forum-outline", "account-multiple-outline", "emoticon-outline"),
    *("home-outline", "calendar-outline", "monitor", "gauge", "human"),
)


@functools.cache
def ready_boards(with_pictures: bool = True) -> dict[str, Board]:
    """In English. The first edition of the pages had none with pictures."""
    boards = {MINE: Board(MINE)}
    for name, lines in _lines("en").items():
        buttons = (BoardButton(*line, urgent=name == URGENT, ready=True) for line in lines)
        boards[name] = Board(name, tuple(buttons))
    pain, body = boards.pop(PAIN).buttons, boards.pop(BODY).buttons
    if with_pictures:
        levels = (replace(its, picture=f"pain-{level}.svg") for level, its in enumerate(pain))
        boards[PAIN] = Board(PAIN, (*levels, _link(BODY, "human")), columns=6)
        parts = zip(body, BODY_PARTS, strict=True)
        places = tuple(replace(its, picture=f"body-{part}.svg") for its, part in parts)
        boards[BODY] = Board(BODY, places, columns=5)
    return {FIRST: Board(FIRST, tuple(map(_link, boards, _ICONS)))} | boards


@functools.cache
def translations(language: str) -> dict[str, str]:
    """Of all their words, from English. It is empty for a language that has none."""
    english, own = (
        [text for name, lines in _lines(code).items() for text in (name, *itertools.chain(*lines))]
        for code in ("en", language)
    )
    return dict(zip(english, own, strict=True)) if own else {}


def ready_phrases(language: str) -> list[str]:
    """The phrases for care, without the pain scale and the body map."""
    return [line[0] for lines in _lines(language).values() for line in lines if len(line) == 1]


def translated_languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.txt"))


def _link(name: str, icon: str) -> BoardButton:
    return BoardButton(name, icon=icon, link=name, urgent=name == URGENT, ready=True)


@functools.cache
def _lines(language: str) -> dict[str, list[list[str]]]:
    """A line that begins with # names a board. Any other is a phrase, or `label = phrase`."""
    path, book = _FOLDER / f"{language}.txt", dict[str, list[list[str]]]()
    for part in path.read_text("utf-8").split("# ")[1:] if path.is_file() else ():
        name, *lines = filter(None, part.splitlines())
        book[name] = [line.split(" = ") for line in lines]
    return book
