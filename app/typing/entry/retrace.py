"""Tells tracing a word again from going on with it, after a visit to the suggestions.

With coarse gaze a dwell on the wanted word may fail, and Cancel is no easier to hit.
"""

from collections.abc import Sequence

from ....models.words.decoder import Decoder
from ....stimuli.gaze import Fixation, Sample

_LEAST_LOG_ODDS = 1.0


class Retrace:
    """The hypothesis that the word began again when the eyes came back to the keys."""

    def __init__(self, so_far: Decoder, fresh: Decoder) -> None:
        self.decoder = fresh
        self.fixations: list[Fixation] = []
        """Those since the eyes came back."""
        self._log_before = so_far.posterior().log_evidence

    def wins(self, fixation: Fixation, samples: Sequence[Sample], whole: Decoder) -> bool:
        """Count a fixation that `whole` has counted. True if two traces fit better than one."""
        self.fixations.append(fixation)
        self.decoder.update(fixation, samples)
        log_apart = self._log_before + self.decoder.posterior().log_evidence
        return log_apart - whole.posterior().log_evidence > _LEAST_LOG_ODDS
