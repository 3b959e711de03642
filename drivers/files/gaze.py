"""Recognises a gaze file by what is in it, and reads it."""

import re
from pathlib import Path

from ...stimuli.errors import YarbusError
from ..iscan.export import read_iscan
from .bids import read_bids
from .exports import read_gazepoint, read_pro_lab, read_studio
from .eyelink import read_eyelink
from .gaze_file import GazeFile, Request
from .plain import read_plain
from .text import read_text

_READERS = (read_bids, read_eyelink, read_iscan, read_pro_lab, read_studio, read_gazepoint)
_NOT_SCREEN_GAZE = {
    r"norm_pos_x": "Pupil Labs gaze in the scene camera's coordinates, not on a screen",
    r"\[BeGaze\]|Table Header for Fixations": "SMI events (fixations), and no gaze samples",
    r"\bFPOGX\b": "Gazepoint fixations without BPOGX. Export all gaze data",
    r"Recording timestamp": "Tobii data without Gaze point X and Y. Export those columns",
}


def read_gaze_file(
    path: Path, rate_hz: float | None = None, channels: str | None = None
) -> GazeFile:
    request = Request(path, read_text(path), rate_hz, channels)
    for reader in (*_READERS, read_plain):
        if found := reader(request):
            if not found.samples:
                raise YarbusError(f"{path} ({found.format}) has no gaze samples.")
            return found
    for sign, content in _NOT_SCREEN_GAZE.items():
        if re.search(sign, request.text[:100_000], re.IGNORECASE):
            raise YarbusError(f"{path} holds {content}.")
    fault = "is not a known gaze file" if request.text.strip() else "is empty"
    raise YarbusError(f"{path} {fault}. A table needs a heading row with the columns t_ms, x, y.")
