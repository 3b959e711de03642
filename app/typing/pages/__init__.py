"""A file a page. Each `Page` with an `id` is found by itself, and `menu` lists it under More."""

import importlib
import pkgutil

from ....stimuli.view import PageId
from ..state import TypingState
from .letter_grid import LetterGridPage
from .page import HOME, PAGES, Page
from .study import page_in_study

__all__ = ["HOME", "Page", "home_id", "open_page"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def home_id(state: TypingState) -> str:
    if state.mode.is_paused:
        return PageId.PAUSED
    return state.mode.question or (
        PageId.LETTERS if state.writer.document.spelling else PageId.WORDS
    )


def open_page(state: TypingState, address: str) -> Page:
    """`address` is an id, then perhaps a colon and a value. One that is unknown leads home."""
    name, _, value = address.partition(":")
    if state.study.is_running:
        return page_in_study(state, name, value)
    if name not in PAGES:
        name, value = home_id(state), ""
    if state.access.is_scanning and name in (PageId.WORDS, PageId.LETTERS):
        return LetterGridPage(state)
    return PAGES[name](state, value)
