"""Earlier releases kept the person's phrases in their settings. They become buttons."""

import hashlib
from dataclasses import replace

import msgspec

from ...formats.boards import BoardButton, Boards, Changes
from ...formats.settings import Settings
from .ready import MINE, URGENT, ready_boards, translated_languages, translations

PHRASE_FIELDS = {"phrases": (), "filed_phrases": {}, "hidden_phrases": ()}


def with_old_phrases(boards: Boards, settings: Settings) -> Boards:
    """It is done once, so what is then removed stays removed."""
    digest = _digest(settings)
    if digest in ("", boards.moved_phrases):
        return boards
    wordings = [pair for code in translated_languages() for pair in translations(code).items()]
    english = {own: text for text, own in wordings}
    ready, filed = ready_boards(with_pictures=False), dict[str, list[str]]()
    for phrase in dict.fromkeys(settings.phrases):
        category = english.get(settings.filed_phrases.get(phrase, ""), MINE)
        filed.setdefault(category if category in ready else MINE, []).append(phrase)
    changes = Changes()
    for name in ready:
        board, phrases = (ready | boards.own)[name], filed.get(name, [])
        unwanted = {*settings.hidden_phrases, *phrases}
        dropped = {text for text, own in wordings if own in unwanted}
        has = {its.text for its in board.buttons if not its.ready}
        cells = (
            *(BoardButton(text, urgent=name == URGENT) for text in phrases if text not in has),
            *(c for c in board.cells if not (c and c.ready and not c.link and c.text in dropped)),
        )
        if cells != board.cells:
            changes[name] = msgspec.structs.replace(board, cells=cells)
    return replace(boards, own=boards.own | changes, moved_phrases=digest)


def with_only_old_phrases(boards: Boards, settings: Settings) -> Boards:
    """For a recording of an earlier release, in which each change lists all of the phrases."""
    own = {
        name: msgspec.structs.replace(board, cells=tuple(b for b in board.buttons if b.ready))
        for name, board in boards.own.items()
    }
    return with_old_phrases(Boards(own), settings)


def without_moved_phrases(settings: Settings, stored: Boards) -> Settings:
    """They leave the settings only once they have been read back from the boards' own file."""
    is_moved = stored.moved_phrases and stored.moved_phrases == _digest(settings)
    return settings.changed(PHRASE_FIELDS) if is_moved else settings


def _digest(settings: Settings) -> str:
    """Empty if there are none."""
    parts = [getattr(settings, name) for name in PHRASE_FIELDS]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16] if any(parts) else ""
