"""The language of the windows that open before the keyboard does."""

from PySide6.QtCore import QLocale

from ...models.language.lexicon import LANGUAGES
from ..formats.profile import Profile
from ..formats.settings import SETTINGS


def language_of(profile: Profile) -> str:
    """The one that they type in. A new profile takes the computer's, if Yarbus has it."""
    if settings := profile.load(SETTINGS):
        return settings.language
    wanted = (tag.partition("-")[0] for tag in QLocale.system().uiLanguages())
    return next((code for code in wanted if code in LANGUAGES), "en")
