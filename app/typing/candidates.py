"""Which words are offered, in the row above the keys and in the chart."""

from collections.abc import Callable

from ...models.decoding.posterior import Posterior
from ...models.language.lexicon import Lexicon
from ...stimuli.regions import BEST_SLOT
from ...stimuli.scene import Bar, Page, Verb
from .pages import Choice

CHART_WORDS = 8
_ENDED_SLOTS = (BEST_SLOT, 2, 1, 0, 6)
"""The likelier a word, the nearer it is to the best one."""
_COMPLETION_SLOTS = (4, 5)
_LIKELY_FROM = 0.1
_NO_WORD_FROM = 0.5
_DOUBTFUL_SLOWNESS = 2.0


def fits_no_word(posterior: Posterior) -> bool:
    return posterior.no_word > _NO_WORD_FROM


def offer(posterior: Posterior, lexicon: Lexicon, shown: Callable[[str], str]) -> dict[int, Choice]:
    """Words that end here, then longer words that begin this way, by slot."""
    ended = [word for word, _ in posterior.top(len(_ENDED_SLOTS) + 1)]
    longer = [word for word in _completions(posterior, lexicon) if word != ended[0]]
    likely = [word for word in longer[:1] if posterior.typing_probability(word) >= _LIKELY_FROM]
    ended = [word for word in ended if word not in likely][: len(_ENDED_SLOTS)]
    row = {
        slot: Choice(shown(word), Verb.PICK, word, "word")
        for slot, word in zip(_ENDED_SLOTS, ended, strict=False)
    }
    longer = [word for word in longer if word not in ended]
    for slot, word in zip(_COMPLETION_SLOTS, longer, strict=False):
        look = "likely" if word in likely else "completion"
        row[slot] = Choice(shown(word), Verb.PICK, word, look, "complete")
    row[BEST_SLOT] = row[BEST_SLOT]._replace(look="best", caption="rest here to end the word")
    if fits_no_word(posterior):
        # Most likely idle gaze, which must not write by brushing past.
        row = {slot: choice._replace(slowness=_DOUBTFUL_SLOWNESS) for slot, choice in row.items()}
        row[_ENDED_SLOTS[-1]] = Choice("Spell it", Verb.OPEN, Page.LETTERS, "on", "no word fits")
    return row


def offer_instead(
    row: dict[int, Choice], written: str, shown: Callable[[str], str]
) -> dict[int, Choice]:
    """The same words in the same places, now to take the place of the one just `written`."""
    return {
        slot: Choice(shown(choice.value), Verb.PICK, choice.value, "on", "written")
        if choice.value == written
        else Choice(shown(choice.value), Verb.PICK, choice.value, "word", "instead")
        for slot, choice in row.items()
        if choice.verb is Verb.PICK
    }


def chart(posterior: Posterior, lexicon: Lexicon, shown: Callable[[str], str]) -> tuple[Bar, ...]:
    """Led by what ending the word now would give; the last places go to completions."""
    words = [word for word, _ in posterior.top(CHART_WORDS - len(_COMPLETION_SLOTS))]
    words += [word for word in _completions(posterior, lexicon) if word not in words]
    return tuple(
        Bar(shown(word), posterior.probability(word), posterior.typing_probability(word))
        for word in words[:CHART_WORDS]
    )


def _completions(posterior: Posterior, lexicon: Lexicon) -> list[str]:
    return [
        word for word, _ in posterior.top_typing(2 * CHART_WORDS) if not lexicon.is_offensive(word)
    ]
