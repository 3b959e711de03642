"""Finds a face, its mesh, and each eye's lids and iris, with Google's networks on the CPU."""

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from .crops import Crop, Image, Points
from .networks import DETECTOR, IRIS, MESH, load_networks

EYE_CORNERS = ((33, 133), (362, 263))
"""In the mesh, from the picture's left to its right."""

_DETECTOR_PX, _MESH_PX, _IRIS_PX = 128, 192, 64
_FACE_MARGIN, _EYE_MARGIN = 1.5, 2.3
_LID_POINTS = 16
_SURE_LOGIT = 1.0
_RIVAL_SIZE = 0.5
"""A face under this share of the largest one's width is in the background, and is ignored."""
_BRIGHT_LEVEL, _MOST_GAIN = 220.0, 8.0
_ANCHORS = np.concatenate(
    [
        np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, each, axis=0)
        for cells, each in ((16, 2), (8, 6))
    ]
)


class EyeLandmarks(NamedTuple):
    """One eye, in the frame's pixels."""

    lids: Points
    """16 points: the lower lid from the outer corner (0) to the inner (8), then the upper."""
    iris: Points
    """Its centre, and four points on its edge."""


class Face(NamedTuple):
    """The landmarks of the largest face in a frame, as points × (x, y, depth) in its pixels."""

    mesh: Points
    eyes: tuple[EyeLandmarks, ...]
    """The one on the picture's left, then the other."""
    has_rival: bool = False
    """Another face is about as near, so either could be the typist's."""


class _Network:
    def __init__(self, content: bytes) -> None:
        from ai_edge_litert.interpreter import Interpreter

        with _without_native_messages():
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def run(self, image: Image, darkest: float = 0.0) -> list[Points]:
        """The networks know well-lit faces, so a dim one is brightened first."""
        ranked = np.sort(image[::4, ::4], axis=None, kind="stable")
        bright = max(float(ranked[-len(ranked) // 50]), _BRIGHT_LEVEL / _MOST_GAIN)
        shares = np.minimum(np.arange(256) * max(_BRIGHT_LEVEL / bright, 1.0) / 255, 1)
        levels = (darkest + shares * (1 - darkest)).astype(np.float32)
        self._interpreter.set_tensor(self._input, cv2.LUT(image, levels)[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(at).ravel().astype(float) for at in self._outputs]


class Landmarker:
    """Follows the largest face from frame to frame."""

    def __init__(self) -> None:
        networks = load_networks()
        cv2.setNumThreads(1)  # the other core is for typing
        self._detector, self._mesh, self._iris = (
            _Network(networks[name]) for name in (DETECTOR, MESH, IRIS)
        )
        self._last: Crop | None = None

    def find(self, frame: Image) -> Face | None:
        detected = self._detect(frame) or self._detect_far(frame)
        # The mesh can keep hold of a face that the detector has missed.
        crop, self._last = detected[0] if detected else self._last, None
        if crop is None:
            return None
        # Two passes from the detector's box. One, from the last frame's mesh, measures worse.
        rough = self._fit_mesh(frame, crop)
        mesh = None if rough is None else self._fit_mesh(frame, _around(rough))
        if mesh is None:
            return None
        self._last = _around(mesh)
        eyes = tuple(
            self._fit_eye(frame, Crop.along(mesh[left], mesh[right], _EYE_MARGIN, bool(side)))
            for side, (left, right) in enumerate(EYE_CORNERS)
        )
        has_rival = any(other.width > _RIVAL_SIZE * detected[0].width for other in detected[1:])
        return Face(mesh, eyes, has_rival)

    def _detect(self, frame: Image) -> list[Crop]:
        """A crop for each face, the largest first."""
        side = max(frame.shape[:2])
        rows, columns = (max(1, round(_DETECTOR_PX * size / side)) for size in frame.shape[:2])
        square = np.zeros((_DETECTOR_PX, _DETECTOR_PX, 3), np.uint8)
        # Averaging is several times faster by a whole factor.
        fine = cv2.resize(frame, (4 * columns, 4 * rows))
        square[:rows, :columns] = cv2.resize(fine, (columns, rows), interpolation=cv2.INTER_AREA)
        boxes, logits = self._detector.run(square, darkest=-1.0)
        boxes = boxes.reshape(-1, 8, 2) * side / _DETECTOR_PX
        faces: list[Crop] = []
        for at in sorted(np.flatnonzero(logits > 0), key=lambda at: -logits[at]):
            centre, _, left_eye, right_eye = boxes[at, :4] + _ANCHORS[at] * side
            is_new = all(np.hypot(*(centre - face.centre)) > face.width / 3 for face in faces)
            if is_new and (not faces or logits[at] > _SURE_LOGIT):
                angle = Crop.along(left_eye, right_eye, 1).angle
                faces.append(Crop(centre, max(_FACE_MARGIN * boxes[at, 1].max(), 1.0), angle))
        return sorted(faces, key=lambda face: -face.width)

    def _detect_far(self, frame: Image) -> list[Crop]:
        """The detector misses a face under a tenth of the frame's width, so try the middle."""
        rows, columns = frame.shape[:2]
        top, left = rows // 8, columns // 4
        faces = self._detect(frame[top : rows - top, left : columns - left])
        return [face._replace(centre=face.centre + np.array([left, top])) for face in faces]

    def _fit_mesh(self, frame: Image, crop: Crop) -> Points | None:
        points, logit = self._mesh.run(crop.cut(frame, _MESH_PX, _MESH_PX))
        return crop.to_frame(points.reshape(-1, 3), _MESH_PX) if logit[0] > 0 else None

    def _fit_eye(self, frame: Image, crop: Crop) -> EyeLandmarks:
        outputs = self._iris.run(crop.cut(frame, _IRIS_PX, _IRIS_PX))
        contour, iris = (crop.to_frame(points.reshape(-1, 3), _IRIS_PX) for points in outputs)
        return EyeLandmarks(contour[:_LID_POINTS], iris)


def _around(mesh: Points) -> Crop:
    """Measured along the face's own axes, so that a tilted head is cut like an upright one."""
    angle = Crop.along(mesh[EYE_CORNERS[0][0]], mesh[EYE_CORNERS[1][1]], 1).angle
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    level = mesh[:, :2] @ axes.T
    low, high = level.min(0), level.max(0)
    return Crop((low + high) / 2 @ axes, max(_FACE_MARGIN * (high - low).max(), 1.0), angle)


@contextlib.contextmanager
def _without_native_messages() -> Iterator[None]:
    """LiteRT announces itself on standard error, and has no switch for that."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # a windowed program may have no standard error
            saved = os.dup(2)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, 2)
            os.dup2(stack.enter_context(open(os.devnull, "wb")).fileno(), 2)  # noqa: PTH123
        yield
