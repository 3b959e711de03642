"""The interface's translations: gettext catalogues, one for each language."""

import functools
import gettext
import io
from pathlib import Path

_current = gettext.NullTranslations()


def _(message: str) -> str:
    """`message` in the language in use."""
    return _current.gettext(message) if message else message


def N_(message: str) -> str:
    """Marks a message that is translated later, when it is shown."""
    return message


def use_language(language: str) -> None:
    """One that has no catalogue shows English."""
    global _current
    _current = _catalogue(language)


def load_catalogues() -> None:
    """Ahead of need, so that a change of language does not wait for one to be compiled."""
    for path in Path(__file__).parent.glob("*.po"):
        _catalogue(path.stem)


@functools.cache
def _catalogue(language: str) -> gettext.NullTranslations:
    path = Path(__file__).with_name(f"{language}.po")
    if not path.is_file():
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
