"""Frames from a video, or from a folder of pictures."""

import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from ...stimuli.errors import YarbusError
from .crops import Image

USUAL_RATE_HZ = 30.0
MAX_PIXELS = 36_000_000

_PICTURES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
_log = logging.getLogger(__name__)

# Trouble is reported in our own words, once.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class Footage:
    """A video, or a folder's pictures in the order of their names, with 2 before 10."""

    def __init__(self, path: Path) -> None:
        self.path, self.rate_hz = path, USUAL_RATE_HZ
        self._pictures: list[Path] = []
        if path.is_dir():
            found = (p for p in path.iterdir() if p.suffix.lower() in _PICTURES)
            self._pictures = sorted((p for p in found if p.name[0] != "."), key=_name_order)
            if not self._pictures:
                raise YarbusError(f"{path} holds no pictures, such as JPEG or PNG files.")
            return
        if not path.is_file():
            raise YarbusError(f"There is no video or folder {path}.")
        video = self._open_video()
        rate_hz, is_video = video.get(cv2.CAP_PROP_FPS), video.grab()
        video.release()
        if not is_video:
            raise YarbusError(f"{path} is not a video that can be read. Try MP4 or AVI.")
        self.rate_hz = rate_hz if 1 <= rate_hz <= 1000 else USUAL_RATE_HZ

    def __iter__(self) -> Iterator[Image | None]:
        """None for a picture that cannot be read, so that later frames keep their numbers."""
        if self._pictures:
            yield from map(_read_picture, self._pictures)
            return
        video = self._open_video()
        try:
            while (frame := read_frame(video)) is not None:
                yield frame
        finally:
            video.release()

    def _open_video(self) -> cv2.VideoCapture:
        # An absolute path cannot be taken for a network address.
        return cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)


def read_frame(capture: cv2.VideoCapture) -> Image | None:
    is_read, frame = capture.read()
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), np.uint8) if is_read else None


def _name_order(path: Path) -> list[str | int]:
    parts = re.split(r"(\d+)", path.name)
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _read_picture(path: Path) -> Image | None:
    try:
        with PIL.Image.open(path) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise ValueError(f"it has over {MAX_PIXELS:,} pixels")
            return np.asarray(PIL.ImageOps.exif_transpose(picture).convert("RGB"))
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        _log.warning("%s cannot be read (%s), so it counts as lost.", path, error)
        return None
