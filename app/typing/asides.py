"""The short texts that are written in front of the open document, and what each is for."""

from typing import NamedTuple

from ..locale import N_


class Aside(NamedTuple):
    """A kind of short text that is written while the open document is left alone."""

    purpose: str
    """The id of the page that takes the text as its value; empty if it is to be spoken."""
    title: str
    finish: str = ""
    """The label of the control that hands it to that page."""
    one_word: bool = False


SAYING = Aside("", N_("An aside: your text is kept"))
NAMING = Aside("named", N_("The document's name"), N_("Done"))
RENAMING = NAMING._replace(purpose="renamed")
FINDING = Aside("found", N_("Write a word of the phrase"), N_("Find"), one_word=True)
SCRATCH = Aside("", "")
"""A phrase of a text-entry study. It is never saved."""
ASIDES = {aside.purpose: aside for aside in (SAYING, NAMING, RENAMING, FINDING)}
