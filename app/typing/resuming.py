"""A session's setup, from what a profile has kept."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...models.gaze.fixations import POINTER
from ...models.language.personal import PersonalWords
from ...models.words.model import Model
from ...stimuli.regions import EDITION
from ...stimuli.view import PageId
from ..formats.boards import BOARDS, Boards
from ..formats.profile import Profile
from ..formats.recording.records import Connected
from ..formats.settings import SETTINGS, Settings
from ..formats.setup import Placement, Setup
from ..formats.tracker import ADAPTATION, CALIBRATION
from ..formats.writings import SAID, SHELF, WORDS, Said
from ..locale import N_
from ..text.boards.migration import without_moved_phrases
from ..tracking.sources import SourceChoice


def connection(
    profile: Profile, source: str, units: str, view: Placement, model: Model
) -> Connected:
    """A saved calibration that is stale is stretched to fit: a poor one is better than none."""
    saved, screen = profile.load(CALIBRATION, source), view.screen
    direct = Calibration.for_units(units, source, screen)
    if not direct and SourceChoice(source).has_features:  # the camera has no map to be scaled
        saved = None
    if saved and saved.is_stale_for(screen):
        if not (direct and saved == Calibration.for_units(units, source, saved.screen)):
            changed = N_("The screen has changed since the calibration. Please recalibrate.")
            profile.report(changed, False)
        saved = direct or saved.stretched_to(screen)
    is_pointer = SourceChoice(source).is_pointer
    ivt = POINTER if is_pointer else model.usual_ivt
    adaptation = profile.load(ADAPTATION, source) or Adaptation()
    return Connected(source, is_pointer, ivt, saved or direct, adaptation, view)


def load_setup(
    profile: Profile, connected: Connected, model: Model, changes: Mapping[str, Any] = {}
) -> Setup:
    """Where this person left off. A new typist is asked for a layout, then about recording."""
    saved = profile.load(SETTINGS)
    settings = _with_newer_choices(saved or Settings()).changed(changes)
    boards = profile.load(BOARDS) or Boards()
    page = PageId.CONSENT if settings.record is None else PageId.WORDS
    draft, shelf = profile.documents.load()
    words = profile.load(WORDS) or PersonalWords()  # earlier releases named no language in it
    setup = Setup(
        connected.source,
        model,
        connected.ivt,
        None,
        settings=without_moved_phrases(settings, boards),
        words=words if words.language or not saved else replace(words, language=saved.language),
        draft=draft,
        page=page if saved or "layout" in changes else PageId.LAYOUTS,
        seed=secrets.randbits(32),
        shelf=shelf,
        has_shelf=not profile.is_untouchable(SHELF),
        said=profile.load(SAID) or Said(),
        edition=EDITION,
        boards=boards,
    )
    return replace(setup, **structs.asdict(connected))


def _with_newer_choices(settings: Settings) -> Settings:
    """They are on, but for someone who already types sentences: their bar keeps its meaning."""
    unset = [name for name in ("finish_early", "final_marks") if getattr(settings, name) is None]
    return settings.changed(dict.fromkeys(unset, settings.entry != "sentences"))
