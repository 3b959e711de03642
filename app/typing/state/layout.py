"""Where the keys and the other regions of the typing screen are."""

from ....models.language.lexicon import key_paths
from ....models.language.script import script_for
from ....stimuli.keyboard import Keyboard, make_keyboard
from ....stimuli.layouts import LAYOUTS
from ....stimuli.regions import Regions
from ....stimuli.screen import Box
from ...formats.settings import Settings
from .gaze import GazeInput


class ScreenLayout:
    """Owns the screen's regions and the keyboard, and shuffles the keyboard that is random."""

    def __init__(
        self, settings: Settings, gaze: GazeInput, seed: int, shuffle: int, edition: int, pins: int
    ) -> None:
        self._gaze, self._seed, self._edition = gaze, seed, edition
        self.shuffle = shuffle
        """How many words have been traced, each of which draws a new random keyboard."""
        self.arrange(settings, pins)

    def arrange(self, settings: Settings, pins: int) -> None:
        script, gaze = script_for(settings.language), self._gaze
        self._alphabet = script.alphabet
        self.lacking_letters = _lacking_letters(settings.layout, script.alphabet)
        """Those of the language that the chosen layout cannot type."""
        fits = settings.layout in LAYOUTS and not self.lacking_letters
        self.name = settings.layout if fits else script.layout
        """The chosen layout, or the language's own if that one cannot write it."""
        self.regions = Regions(
            gaze.placement.viewport,
            gaze.px_per_deg,
            gaze.error_deg,
            settings.show_chart,
            settings.keyboard_size,
            LAYOUTS[self.name].is_large,
            gaze.error_xy_deg,
            self._edition,
            pins,
        )
        self.place_keys()

    def keys_in(self, area: Box | None = None) -> Keyboard:
        """The keyboard as it would be in `area`, or in its usual place."""
        area = area or self.regions.keyboard
        shape = self.regions.key_shape
        return make_keyboard(
            self.name, area, self._seed, self.shuffle, self._alphabet, key_shape=shape
        )

    def place_keys(self, area: Box | None = None) -> Keyboard:
        self.keyboard = self.keys_in(area)
        return self.keyboard

    def draw(self) -> int:
        """A seed that is new at every action of the session, and the same in its replay."""
        return self._seed + round(self._gaze.monitor.elapsed_ms)

    def next_shuffle(self) -> None:
        self.shuffle += 1


def _lacking_letters(name: str, alphabet: str) -> list[str]:
    keys = set("".join(LAYOUTS[name].rows) if name in LAYOUTS else "")
    paths = zip(alphabet, key_paths(list(alphabet), keys), strict=True) if keys else ()
    return [letter for letter, path in paths if not path]
