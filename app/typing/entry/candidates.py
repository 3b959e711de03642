"""Which words a trace suggests, in the row above the keys and in the chart."""

from collections.abc import Callable

from ....models.language.lexicon import Lexicon
from ....models.words.posterior import Posterior
from ....stimuli.regions import BEST_SLOT
from ....stimuli.view import Bar, PageId, Verb
from ...locale import _
from ..controls import Button, opens

CHART_WORDS = 8
ENDED_SLOTS = (BEST_SLOT, 2, 1, 0, 6)
"""The likelier a word, the nearer it is to the best one."""
_COMPLETION_SLOTS = (4, 5)
_LIKELY_FROM = 0.1
_ONE_LETTER_FROM = 0.2
_NO_WORD_FROM = 0.5
_DOUBTFUL_SLOWNESS = 2.0


def fits_no_word(posterior: Posterior) -> bool:
    return posterior.no_word > _NO_WORD_FROM


def row_of(
    posterior: Posterior, lexicon: Lexicon, shown: Callable[[str], str]
) -> dict[int, Button]:
    """Words that end here, then longer words that begin this way, by slot."""
    ended = [word for word, _chance in posterior.top(len(ENDED_SLOTS) + 1)]
    longer = [word for word in _completions(posterior, lexicon) if word != ended[0]]
    likely = [word for word in longer[:1] if posterior.typing_probability(word) >= _LIKELY_FROM]
    ended = [word for word in ended if word not in likely][: len(ENDED_SLOTS)]
    row = {
        slot: Button(shown(word), Verb.PICK, word, "word")
        for slot, word in zip(ENDED_SLOTS, ended, strict=False)
    }
    longer = [word for word in longer if word not in ended]
    for slot, word in zip(_COMPLETION_SLOTS, longer, strict=False):
        style = "likely" if word in likely else "completion"
        row[slot] = Button(shown(word), Verb.PICK, word, style, _("complete"))
    row[BEST_SLOT] = row[BEST_SLOT]._replace(style="best", caption=_("rest here to end the word"))
    if fits_no_word(posterior):
        # Most likely idle gaze, which must not write by brushing past.
        row = {slot: button._replace(slowness=_DOUBTFUL_SLOWNESS) for slot, button in row.items()}
        spell = opens(_("Spell it"), PageId.LETTERS, caption=_("no word fits"))
        row[ENDED_SLOTS[-1]] = spell._replace(style="on")
    return row


def after_one_fixation(row: dict[int, Button], posterior: Posterior) -> Button:
    """A word of one letter, where there is one; or else the likely word that begins with it."""
    best = row[BEST_SLOT]
    likely = next((button for button in row.values() if button.style == "likely"), best)
    is_word = len(best.value) == 1 and posterior.probability(best.value) > _ONE_LETTER_FROM
    return best if is_word else likely


def chart(posterior: Posterior, lexicon: Lexicon, shown: Callable[[str], str]) -> tuple[Bar, ...]:
    """Led by what ending the word now would give; the last places go to completions."""
    words = [word for word, _chance in posterior.top(CHART_WORDS - len(_COMPLETION_SLOTS))]
    words += [word for word in _completions(posterior, lexicon) if word not in words]
    return tuple(
        Bar(shown(word), posterior.probability(word), posterior.typing_probability(word))
        for word in words[:CHART_WORDS]
    )


def _completions(posterior: Posterior, lexicon: Lexicon) -> list[str]:
    leaders = posterior.top_typing(2 * CHART_WORDS)
    return [word for word, _chance in leaders if not lexicon.is_offensive(word)]
