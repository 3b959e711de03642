"""Turning looks at the keyboard into words of the text."""

from collections.abc import Callable
from functools import partial

from ...models.decoding.posterior import Posterior
from ...models.decoding.words import Decoder
from ...models.gaze.adaptation import Adaptation
from ...models.gaze.fixations import FixationDetector
from ...stimuli.keyboard import make_keyboard
from ...stimuli.regions import Regions
from ...stimuli.scene import Bar
from ..formats.recording.records import Corrected, Record, Shown, Word
from ..formats.setup import Setup
from . import candidates
from .editor import Editor
from .pages import Choice
from .pipeline import Pipeline

_RECORDED_WORDS = 10


class WordEntry:
    def __init__(self, setup: Setup, editor: Editor, record: Callable[[Record], None]) -> None:
        self.shuffle = setup.shuffle
        self._setup = setup
        self._editor = editor
        self._record = record
        self._px_per_deg = setup.view.screen.px_per_deg
        self.keyboard = make_keyboard(
            setup.settings.layout, setup.view.viewport, setup.seed, setup.shuffle
        )
        self._lexicon = editor.vocabulary.lexicon
        self._adaptation_before = setup.adaptation
        self._shown: Shown | None = None
        detector = FixationDetector(self._px_per_deg, setup.ivt)
        self.pipeline = Pipeline(detector, self._decoder(setup.adaptation))
        self._instead: dict[int, Choice] = {}
        self._just_wrote = False
        self._rows: dict[bool, tuple[Posterior, dict[int, Choice]]] = {}
        self._bars: tuple[Posterior | None, tuple[Bar, ...]] = (None, ())

    def start(self, t_ms: float, layout: str, frame: Regions) -> None:
        """Begin a word, dropping any that was under way."""
        self.keyboard = make_keyboard(layout, frame.keyboard, self._setup.seed, self.shuffle)
        if self._editor.vocabulary.lexicon is not self._lexicon:
            self._lexicon = self._editor.vocabulary.lexicon
            self.pipeline.decoder = self._decoder(self.pipeline.decoder.adaptation)
        area, shown = frame.letter_area(self.keyboard), self._shown
        if shown is None or (shown.keyboard, shown.area) != (self.keyboard, area):
            self._shown = Shown(t_ms, self.keyboard, self._px_per_deg, area)
            self._record(self._shown)
        prior = self._editor.vocabulary.prior(self._editor.previous_word)
        self.pipeline.start_word(self.keyboard, area, prior)

    def row(self, provisional: bool = False) -> dict[int, Choice]:
        """The words on offer: for the word under way, or else in place of the last one."""
        posterior = self.pipeline.posterior(provisional)
        if posterior is None:
            return self._instead
        if self._rows.get(provisional, (None,))[0] is not posterior:
            row = candidates.offer(posterior, self._lexicon, self._editor.shown)
            self._rows[provisional] = (posterior, row)
        return self._rows[provisional][1]

    def bars(self) -> tuple[Bar, ...]:
        """The chart. It keeps showing the last word until the next one begins."""
        posterior = self.pipeline.posterior(provisional=True)
        if posterior is not None and posterior is not self._bars[0]:
            display = self._editor.vocabulary.display
            self._bars = (posterior, candidates.chart(posterior, self._lexicon, display))
        return self._bars[1]

    def write(self, word: str) -> None:
        """End the word under way as `word`, or else put `word` in place of the last one."""
        row, posterior = self.row(), self.pipeline.posterior()
        if posterior is not None:
            decoder, ended = self.pipeline.decoder, [word for word, _ in posterior.top(5)]
            completed = any(c.value == word and c.caption == "complete" for c in row.values())
            self._end(word, posterior, {"completed": "1"} if completed else {})
            if word in ended and not completed:  # a completion's last letters were never looked at
                decoder.adaptation = decoder.learned(None if word == ended[0] else word)
            self._editor.add_word(word)
        elif any(choice.value == word and choice.look != "on" for choice in row.values()):
            self.take_back(word)
            self._editor.add_word(word, replacing=True)
        else:
            return
        self._just_wrote = True
        shown = partial(self._editor.shown, replacing=True)
        self._instead = candidates.offer_instead(row, word, shown)

    def practise(self, prompt: str) -> None:
        """End the word under way, knowing that it was meant to be `prompt`."""
        if posterior := self.pipeline.posterior():
            self._end(prompt, posterior, {})
            if prompt in dict(posterior.top(50)):  # otherwise they were looking at something else
                self.pipeline.decoder.adaptation = self.pipeline.decoder.learned(prompt)

    def take_back(self, meant: str = "") -> None:
        """The word just written was wrong: forget what it taught about this person's gaze."""
        if self._just_wrote:
            self.pipeline.decoder.adaptation = self._adaptation_before
            self._record(Corrected(meant))

    def forget_aim(self) -> None:
        """A new calibration has made the learned offset and gain wrong."""
        decoder = self.pipeline.decoder
        self._adaptation_before = decoder.adaptation = decoder.adaptation.recalibrated()

    def withdraw_offer(self) -> None:
        self._instead = {}

    def move_on(self) -> None:
        """The text has changed in another way, so its last word is no longer ours."""
        self._instead, self._just_wrote = {}, False

    def _end(self, word: str, posterior: Posterior, details: dict[str, str]) -> None:
        self.bars()
        fixations = self.pipeline.fixations
        top = tuple(posterior.top(_RECORDED_WORDS))
        self._adaptation_before = known = self.pipeline.decoder.adaptation
        self._record(Word(fixations[0].start_ms, fixations[-1].end_ms, word, top, known, details))
        self.shuffle += 1

    def _decoder(self, adaptation: Adaptation) -> Decoder:
        setup = self._setup
        return Decoder(
            self._lexicon,
            self.keyboard,
            self._px_per_deg,
            setup.model,
            adapt=setup.settings.self_calibrate and not setup.model.is_papers,
            adaptation=adaptation,
        )
