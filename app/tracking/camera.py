"""A camera as a source of mapped gaze. Its features go no further than this."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor

from ...drivers.camera.source import CameraProblem, FeatureSource, Preview
from ...drivers.source import Source, Status
from ...models.gaze.regression import GazeMap
from ...stimuli.gaze import Sample
from ..formats.store import Store
from ..formats.tracker import GAZE_MAP
from ..locale import N_
from .lessons import BeginCalibration, CameraLesson, Learn
from .mapper import GazeMapper

ADVICE = {
    CameraProblem.UNPLUGGED: N_("The camera is not connected. Plug it in, or choose another."),
    CameraProblem.REFUSED: N_("Yarbus may not use the camera. Allow it in the system's settings."),
    CameraProblem.BUSY: N_("The camera is busy. Close the other program that uses it."),
    CameraProblem.UNAVAILABLE: N_(
        "The camera gives no picture. Check that it is plugged in, allowed, and not in use."
    ),
    CameraProblem.NO_FACE: N_("No face is seen. Turn the camera towards it."),
    CameraProblem.SECOND_FACE: N_("Two faces are seen. Only the typist's should be in view."),
    CameraProblem.EYE_HIDDEN: N_("One eye is hidden. The camera needs to see both."),
    CameraProblem.DARK: N_("It is too dark. Put more light on the face."),
    CameraProblem.BACKLIT: N_("The light is behind the face. Move it to the front."),
    CameraProblem.FAR: N_("The face is too far away. Bring the camera closer."),
}


class MappedCamera(Source):
    """Gives gaze in fractions of the screen once it has a map, which it keeps in `store`."""

    def __init__(self, camera: FeatureSource, store: Store | None = None) -> None:
        self.camera, self._store = camera, store
        self.title = camera.title  # pyright: ignore[reportAttributeAccessIssue]
        self._saved = store.load(GAZE_MAP, camera.device) if store else None
        self._mapper = GazeMapper(self._saved)
        self._lessons: deque[CameraLesson] = deque()
        self._disk = ThreadPoolExecutor(1, "weights")
        self._catch_up()

    @property
    def preview(self) -> Preview | None:
        return self.camera.preview

    def teach(self, lesson: CameraLesson) -> None:
        """From any thread. The work is done on the one that reads."""
        self._lessons.append(lesson)

    def read(self) -> list[Sample]:
        measurements = self.camera.measure()
        self._catch_up()
        return [self._mapper.map(measurement) for measurement in measurements]

    def close(self) -> None:
        while self._lessons:
            self._catch_up()
        self.camera.close()
        self._disk.shutdown()

    @property
    def status(self) -> Status:  # pyright: ignore[reportIncompatibleVariableOverride]
        status, problem = self.camera.status, self.camera.problem
        return status._replace(message=ADVICE[problem]) if problem else status

    def _catch_up(self) -> None:
        """At most one refit a frame, so that a long sentence's words do not hold up the gaze."""
        while self._lessons:
            lesson = self._lessons.popleft()
            if isinstance(lesson, BeginCalibration):
                self.camera.rewind()
            self._mapper.teach(lesson)
            if isinstance(lesson, Learn):
                break
        kept = self._mapper.kept
        self.units = "fraction" if kept else "raw"
        if kept and kept is not self._saved:
            self._saved = kept
            self._disk.submit(self._save, kept)

    def _save(self, gaze_map: GazeMap) -> None:
        if self._store and gaze_map is self._saved:  # or else a slow disk has fallen behind
            self._store.save(GAZE_MAP, gaze_map, self.camera.device)
