"""What a text-entry study stores: the phrases to present, and what came of each."""

from dataclasses import dataclass, field
from typing import Literal

from ...stimuli.screen import Box

Method = Literal["dwell", "words", "sentences", "random"]
METHODS: tuple[Method, ...] = ("dwell", "words", "sentences", "random")
TASK = "experiment-phrases"
"""In the header of a study's recording."""
NOTE = "transcription"
"""The name of the recording's note that holds a `Transcription`."""


@dataclass(frozen=True)
class Prompt:
    """One phrase to be transcribed, and its place in the study."""

    trial: int
    method: Method
    text: str
    block: int = 1
    """Counted within the method, across sittings. Practice is block 0."""
    dwell_ms: int = 0
    """0 leaves the dwell time to the participant."""


@dataclass(frozen=True)
class Schedule:
    """The phrases that are left of one sitting."""

    prompts: tuple[Prompt, ...]
    participant: str = ""
    """Empty when a typist measures their own speed."""
    sitting: int = 1
    dwells_ms: dict[str, int] = field(default_factory=dict[str, int])
    """The dwell time with which each method begins."""
    method_limit_s: int = 0
    """A method that has taken this long is given no further phrase; 0 for no limit."""
    design: dict[str, str] = field(default_factory=dict[str, str])
    """The options that must stay the same when the study is resumed."""


@dataclass(frozen=True)
class Selection:
    """One entry of the input stream: a control was chosen, this long into the phrase."""

    ms: float
    verb: str
    erased: int = 0
    """How many characters it took out of the text."""


@dataclass(frozen=True)
class Transcription:
    """One finished phrase. `start_ms` and `end_ms` are on the samples' clock."""

    prompt: Prompt
    transcribed: str
    start_ms: float
    end_ms: float
    seconds: float
    """From when the keyboard appeared to the last change of the text, less any pauses."""
    selections: tuple[Selection, ...] = ()
    traces: int = 0
    first_guesses: int = 0
    dwell_ms: int = 0
    sitting: int = 1
    language: str = "en"
    interrupted: bool = False
    """The participant paused, called, replied or recalibrated on the way."""
    space_bar: Box | None = None
