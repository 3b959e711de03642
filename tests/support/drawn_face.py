"""A drawn face whose eyes look where they are told, and a landmarker that knows the drawing.

`python tests/support/drawn_face.py FILE.avi` makes a video of it following a five-point
calibration on the whole screen, and then looking about.
"""

import sys

import cv2
import numpy as np

from yarbus.app.tracking import calibrating
from yarbus.drivers.camera.landmarks import EYE_CORNERS, EyeLandmarks, Face

SIZE, EYES, HALF_EYE = (640, 360), np.array([[280.0, 160.0], [360.0, 160.0]]), 20
SKIN, SHADE, HAIR, IRIS = (226, 178, 150), (190, 138, 114), (70, 48, 36), (60, 100, 140)
_FINE = 16


def _oval(image, centre, axes, colour, thickness=-1, arc=(0, 360)):
    centre, axes = (tuple(round(_FINE * value) for value in pair) for pair in (centre, axes))
    cv2.ellipse(image, centre, axes, 0, *arc, colour, thickness, cv2.LINE_AA, 4)


def draw(x=0.5, y=0.5, is_shut=False):
    """Looking at these fractions of the screen."""
    frame = np.full((*SIZE[::-1], 3), (150, 165, 175), np.uint8)
    _oval(frame, (320, 400), (170, 100), (50, 80, 110))
    _oval(frame, (320, 290), (42, 50), SHADE)
    _oval(frame, (320, 140), (98, 105), HAIR)
    _oval(frame, (320, 182), (86, 112), SKIN)
    _oval(frame, (320, 207), (15, 8), SHADE)
    _oval(frame, (320, 243), (28, 8), (175, 90, 90))
    _oval(frame, (320, 242), (28, 1), (110, 50, 50))
    eyes, opening = np.full_like(frame, 240), np.zeros_like(frame)
    for centre in EYES:
        _oval(frame, centre - (0, 16), (24, 9), HAIR, 4, (200, 340))
        _oval(frame, centre, (HALF_EYE + 1, 1 if is_shut else 10), HAIR)
        _oval(opening, centre, (HALF_EYE, 8.5), (255, 255, 255))
        iris = centre + np.array([16 * (0.5 - x), 7 * (y - 0.5)])
        _oval(eyes, iris, (8, 8), IRIS)
        _oval(eyes, iris, (3.5, 3.5), (10, 10, 10))
    if not is_shut:
        share = opening[..., 0].astype(np.float32) / 255
        frame = cv2.blendLinear(eyes, frame, share, 1 - share)
    return cv2.GaussianBlur(frame, (0, 0), 0.8)


class DrawnLandmarker:
    """Stands in for the networks. A frame without the skin's colour has no face."""

    def find(self, frame):
        if frame[110, 320, 0] <= frame[110, 320, 2]:
            return None
        mesh = np.tile([320.0, 180.0, 0.0], (468, 1))
        mesh[[10, 152], 1] = 80, 290
        is_shut = frame[155:166, 262:298, 2].max() < 1.2 * frame[110, 320, 2]
        turns = np.pi * np.r_[np.arange(9), -np.arange(1, 8)] / 8
        lids = np.column_stack([-HALF_EYE * np.cos(turns), (not is_shut) * 8 * np.sin(turns)])
        for centre, corners in zip(EYES, EYE_CORNERS, strict=True):
            mesh[corners, :2] = centre + np.array([[-HALF_EYE, 0], [HALF_EYE, 0]])
        return Face(mesh, tuple(EyeLandmarks(at + lids, _pupil(frame, at)) for at in EYES))


def _pupil(frame, centre):
    x, y = centre.astype(int)
    darkness = np.maximum(55.0 - frame[y - 7 : y + 8, x - 14 : x + 15, 1], 0) + 1e-9
    offsets = np.mgrid[-7:8, -14:15][::-1]
    return np.tile(centre + (offsets * darkness).sum((1, 2)) / darkness.sum(), (5, 1))


def write_video(path, places, frames_each, rate_hz=30):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate_hz, SIZE)
    rng = np.random.default_rng(0)
    for place in places:
        for _ in range(frames_each):  # no eye keeps quite still
            video.write(draw(*rng.normal(place, 0.004))[..., ::-1])
    video.release()


if __name__ == "__main__":
    dots = [place for place, _ in calibrating._places(5)]
    thirds = [place for place in [*dots, *dots[::-1]] for _ in range(3)]
    write_video(sys.argv[1], [dots[0], *thirds], 18)  # a person is a little behind each dot
