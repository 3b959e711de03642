"""Measure my speed: a study of about ten minutes, and what its results recommend."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...models.language.lexicon import Lexicon
from ...models.language.script import script_for
from ..formats.settings import DECLARED, Settings
from ..formats.text_entry import Method, Prompt, Schedule, Transcription
from ..text.boards.ready import ready_phrases
from ..text.measures import msd_error_rate, words_per_minute
from ..text.phrase_set import english_phrases
from .methods import usual_dwell_ms

_METHOD_LIMIT_S = 170
_COMMON_WORDS, _PHRASE_WORDS = 600, 4
_MOST_ERRORS = 0.1
"""A method that leaves more wrong than this is recommended only if all of them do."""


class Speed(NamedTuple):
    """Someone's mean rate and MSD error rate with one method, at one dwell time."""

    method: Method
    dwell_ms: int
    wpm: float
    error: float

    @property
    def merit(self) -> tuple[bool, float]:
        return self.error <= _MOST_ERRORS, self.wpm * (1 - self.error)


def speed_schedule(settings: Settings, methods: Sequence[Method], seed: int) -> Schedule:
    """A phrase of practice with each method, then some at the usual dwell and a step shorter."""
    rng, prompts = random.Random(seed), list[Prompt]()
    phrases = _phrases(settings.language, rng)
    for method in rng.sample(methods, len(methods)):
        usual_ms = usual_dwell_ms(method, settings)
        steps = DECLARED["letter_dwell_ms" if method == "dwell" else "end_dwell_ms"].steps
        shorter_ms = int(max((step for step in steps if step < usual_ms), default=usual_ms))
        # In the order ABBA, so that learning favours neither.
        dwells_ms = (usual_ms, usual_ms, shorter_ms, shorter_ms, usual_ms)
        for at, dwell_ms in enumerate(dwells_ms):
            prompts.append(Prompt(len(prompts) + 1, method, next(phrases), min(at, 1), dwell_ms))
    return Schedule(tuple(prompts), method_limit_s=_METHOD_LIMIT_S)


def speeds(results: Iterable[Transcription]) -> list[Speed]:
    """Each method at the dwell time that did best, the best first. Practice is left out."""
    groups: dict[tuple[Method, int], list[tuple[float, float]]] = {}
    for result in results:
        prompt, text = result.prompt, result.transcribed
        if prompt.block and text and result.seconds:
            scores = words_per_minute(text, result.seconds), msd_error_rate(prompt.text, text)
            groups.setdefault((prompt.method, result.dwell_ms), []).append(scores)
    best: dict[Method, Speed] = {}
    every = (
        Speed(*key, *(sum(column) / len(column) for column in zip(*scores, strict=True)))
        for key, scores in groups.items()
    )
    for speed in sorted(every, key=lambda speed: speed.merit, reverse=True):
        best.setdefault(speed.method, speed)
    return list(best.values())


def _phrases(language: str, rng: random.Random) -> Iterator[str]:
    """Without a phrase set: the language's ready phrases, or else runs of its common words."""
    script = script_for(language)
    letters = set(script.alphabet + script.more_letters + " ")
    ready = ready_phrases(language)
    plain = dict.fromkeys(script.lower(phrase).strip(".?!¿¡ \u00a0\u202f") for phrase in ready)
    phrases = [text for text in plain if set(text) <= letters and 15 <= len(text) <= 40]
    if language == "en":
        phrases = list(english_phrases())
    yield from rng.sample(phrases, len(phrases))
    lexicon = Lexicon.for_language(language)
    common = lexicon.words[:_COMMON_WORDS]
    words = [word for word in common if word[1:] and not lexicon.is_offensive(word)]
    while True:
        yield " ".join(rng.sample(words, _PHRASE_WORDS))
