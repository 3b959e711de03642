"""The standard measures of text entry. docs/research/text-entry-study.md gives their sources."""

import math
import os.path
from typing import NamedTuple

CHARACTERS_PER_WORD = 5


class ErrorRates(NamedTuple):
    """Soukoreff and MacKenzie's (2003) error rates, as fractions of all characters entered."""

    uncorrected: float
    corrected: float

    @property
    def total(self) -> float:
        return self.uncorrected + self.corrected


def minimum_string_distance(presented: str, transcribed: str) -> int:
    """The fewest insertions, deletions and substitutions that make one text the other."""
    above = list(range(len(transcribed) + 1))
    for count, wanted in enumerate(presented, start=1):
        row = [count]
        for at, typed in enumerate(transcribed):
            row.append(min(above[at] + (wanted != typed), above[at + 1] + 1, row[at] + 1))
        above = row
    return above[-1]


def words_per_minute(transcribed: str, seconds: float) -> float:
    """(|T| - 1) / S × 60 / 5. NaN if nothing was transcribed."""
    if not transcribed or seconds <= 0:
        return math.nan
    return (len(transcribed) - 1) / seconds * 60 / CHARACTERS_PER_WORD


def msd_error_rate(presented: str, transcribed: str) -> float:
    """MSD / max(|P|, |T|), which takes no account of corrections."""
    longer = max(len(presented), len(transcribed), 1)
    return minimum_string_distance(presented, transcribed) / longer


def error_rates(presented: str, transcribed: str, erased: int) -> ErrorRates:
    """INF and IF over C + INF + IF. INF is the MSD, IF is `erased`, and C + INF = max(|P|, |T|)."""
    entered = max(len(presented), len(transcribed), 1) + erased
    return ErrorRates(minimum_string_distance(presented, transcribed) / entered, erased / entered)


def erased_characters(before: str, after: str) -> int:
    """How many characters a correction took out: those between what it left at either end."""
    head = len(os.path.commonprefix([before, after]))
    tail = len(os.path.commonprefix([before[head:][::-1], after[head:][::-1]]))
    return len(before) - head - tail
