"""A calibration as it runs: targets that advance by themselves, a fit, and its validation."""

import itertools
import math
import statistics
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ...models.gaze.calibration import AFFINE_TERMS, QUADRATIC_TERMS, Calibration, fit_calibration
from ...models.gaze.regression import fixes_a_map
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample, Tick
from ...stimuli.screen import Box, Screen
from ..locale import _
from .lessons import BeginCalibration, Label, Teach, TryFit, TryShift
from .monitor import GazeMonitor

POINT_COUNTS = (5, 9, 16, 20)

Point = tuple[float, float]
Verdict = Literal["good", "fair", "poor", "failed"]

_GRIDS = {9: (3, 3), 16: (4, 4), 20: (5, 4)}
_CHECKS = ((0.22, 0.27), (0.78, 0.27), (0.5, 0.62), (0.78, 0.73), (0.22, 0.73))
_GLIDE_MS, _SETTLE_MS, _COLLECT_MS, _GIVE_UP_MS = 350.0, 800.0, 1000.0, 3300.0
_LEAST_SAMPLES = 5
_GOOD_KEYS, _FAIR_KEYS = 0.25, 0.5
_USUAL_RECENTRING_DEG = 3.0
_MOST_RECENTRING = 0.3
"""Of the screen's width. Further than that, they were not looking at the dot."""


@dataclass
class _Visit:
    target: Point
    is_check: bool
    samples: list[Sample] = field(default_factory=list[Sample])
    lost: int = 0

    @property
    def raw(self) -> Point | None:
        """The mean of the middle half, which a blink's edges or a stray glance do not move."""
        if len(self.samples) < _LEAST_SAMPLES:
            return None
        quarter = len(self.samples) // 4
        x, y = (
            sorted(values)[quarter:-quarter]
            for values in zip(*(s[1:3] for s in self.samples), strict=True)
        )
        return statistics.fmean(x), statistics.fmean(y)


class PointResult(NamedTuple):
    """The measured gaze and its error at one calibration or validation target."""

    target: Point
    gaze: Point | None
    error_deg: float | None
    is_check: bool
    is_bad: bool


class Result(NamedTuple):
    """A finished calibration: its verdict, its fit, and the error at each target."""

    verdict: Verdict
    message: str
    calibration: Calibration | None = None
    """None if it failed."""
    points: tuple[PointResult, ...] = ()

    @property
    def is_usable(self) -> bool:
        return self.verdict in ("good", "fair")


class CalibrationRun:
    """A calibration in progress. Feed it raw gaze and draw `target`, until there is a `result`."""

    def __init__(
        self,
        screen: Screen,
        source: str,
        area: Box,
        points: int,
        key_px: float,
        base: Calibration | None = None,
        teach: Teach | None = None,
    ) -> None:
        """With `base`, one point re-centres that calibration.

        A camera is given `teach`. Its own map is then fitted through that, before the validation,
        and stays on trial until the caller ends it. The result only scales its gaze to pixels.
        """
        if base is None and points not in POINT_COUNTS:
            raise YarbusError(f"A calibration takes 5, 9, 16 or 20 points, not {points}.")
        self.result: Result | None = None
        self._screen, self._source, self._key_px, self._base = screen, source, key_px, base
        self._teach, self._is_fitted = teach, False
        places = [((0.5, 0.5), False)] if base else _places(points)
        self._visits = [
            _Visit((area.left + x * area.width, area.top + y * area.height), is_check)
            for (x, y), is_check in places
        ]
        self._signal = GazeMonitor(may_keep_still=True)
        self._from: Point = (area.x, area.y)
        self._start([])

    @property
    def target(self) -> tuple[float, float, float] | None:
        """Where the dot is, and how far its point has got, from 0 to 1."""
        if not self._queue:
            return None
        (from_x, from_y), (x, y) = self._from, self._visits[self._queue[0]].target
        shown_ms = self._signal.elapsed_ms - self._shown_ms
        share = (1 - math.cos(math.pi * min(1, shown_ms / _GLIDE_MS))) / 2
        progress = min(1.0, self._tracked_ms / _COLLECT_MS)
        return from_x + share * (x - from_x), from_y + share * (y - from_y), progress

    def feed(self, raw: Sample | Tick) -> None:
        usable = self._signal.update(raw)
        shown_ms = self._signal.elapsed_ms - self._shown_ms
        if not self._queue or shown_ms < _SETTLE_MS:
            return
        visit = self._visits[self._queue[0]]
        if usable:
            visit.samples.append(usable)
            self._tracked_ms += self._signal.tracked_step_ms
        else:
            visit.lost += 1
        if self._tracked_ms >= _COLLECT_MS or shown_ms >= _GIVE_UP_MS or len(visit.samples) > 9999:
            self._from = visit.target
            self._begin(self._queue[1:])

    @property
    def may_replace(self) -> bool:
        """The result is good enough to take the place of a saved calibration.

        A camera's goes stale whenever the head or the camera moves, so a poor one may, up to a key.
        """
        if self.result is None or (fit := self.result.calibration) is None:
            return False
        is_near = (fit.accuracy_deg or 0) * self._screen.px_per_deg <= self._key_px
        return self.result.is_usable or (self._teach is not None and is_near)

    def redo_bad_points(self) -> None:
        """Show the bad points again, or all of them if none stands out."""
        points = self.result.points if self.result else ()
        bad = [at for at, point in enumerate(points) if point.is_bad]
        self._start([] if self._teach else bad)  # a camera's new map needs validating afresh

    def _start(self, queue: list[int]) -> None:
        """With these points, or else with all."""
        if self._teach:
            self._teach(BeginCalibration())
        self._begin(queue or list(range(len(self._visits))))

    def _begin(self, queue: list[int]) -> None:
        self._queue, self._shown_ms, self._tracked_ms = queue, self._signal.elapsed_ms, 0.0
        if queue:
            visit, self.result = self._visits[queue[0]], None
            visit.samples, visit.lost = [], 0
            if self._teach and visit.is_check and not self._visits[queue[0] - 1].is_check:
                self._fit_camera(self._teach)
        else:
            self.result = self._recentre(self._base) if self._base else self._fit()

    def _fit_camera(self, teach: Teach) -> None:
        seen = [visit for visit in self._visits if not visit.is_check and visit.raw]
        self._is_fitted = fixes_a_map([visit.target for visit in seen])
        if self._is_fitted:
            teach(TryFit(tuple(map(self._label, seen))))

    def _label(self, visit: _Visit) -> Label:
        first, last = visit.samples[0], visit.samples[-1]
        return Label.in_pixels(first.t_ms, last.t_ms, self._screen, Box(*visit.target, 0, 0))

    def _recentre(self, base: Calibration) -> Result:
        (x, y), gaze = self._visits[0].target, _gaze(base, self._visits[0])
        if gaze is None or math.dist(gaze, (x, y)) > _MOST_RECENTRING * self._screen.width_px:
            return Result(
                "failed", _("No steady look at the dot was seen, so nothing has changed.")
            )
        moved_deg = math.dist(gaze, (x, y)) / self._screen.px_per_deg
        moved = _("Re-centred by {degrees}°.").format(degrees=f"{moved_deg:.1f}")
        shifted = base.shifted(x - gaze[0], y - gaze[1])
        if self._teach:
            self._teach(TryShift(self._label(self._visits[0])))
            shifted = base
        if moved_deg > _USUAL_RECENTRING_DEG:
            doubt = _("That is far: keep it only if they were looking at the dot.")
            return Result("fair", f"{moved} {doubt}", shifted)
        return Result("good", moved, shifted)

    def _fit(self) -> Result:
        checked = sum(visit.is_check and visit.raw is not None for visit in self._visits)
        results = [self._validate(*fit) for fit in self._fits()] if checked >= 3 else []
        if results:
            return min(results, key=lambda result: result[0])[1]
        missed = sum(visit.raw is None for visit in self._visits)
        cause = (
            _("The eye was not seen at {count} of {total} points. Check the camera, and try again.")
            if missed > 1
            else _(
                "The gaze did not follow the dot in both directions. Check the tracker's channels, "
                "and try again."
            )
        ).format(count=missed, total=len(self._visits))
        points = [PointResult(v.target, None, None, v.is_check, not v.raw) for v in self._visits]
        return Result("failed", cause, None, tuple(points))

    def _fits(self) -> list[tuple[Calibration, set[int]]]:
        """Each calibration that could be chosen, with the points that it left out."""
        if self._teach:
            direct = Calibration.for_units("fraction", self._source, self._screen)
            return [(direct, set())] if direct and self._is_fitted else []
        seen = [(at, raw) for at, v in enumerate(self._visits) if not v.is_check and (raw := v.raw)]
        raws, targets = [raw for _at, raw in seen], [self._visits[at].target for at, _raw in seen]
        return [
            (fit[0], {seen[at][0] for at in fit[1]})
            for terms in (AFFINE_TERMS, QUADRATIC_TERMS)
            if (fit := fit_calibration(raws, targets, terms, self._source, self._screen))
        ]

    def _validate(self, fit: Calibration, left_out: set[int]) -> tuple[float, Result]:
        px_per_deg = self._screen.px_per_deg
        key_deg, points = self._key_px / px_per_deg, []
        for at, visit in enumerate(self._visits):
            if self._teach and not visit.is_check:  # seen before the camera had its new map
                points.append(PointResult(visit.target, None, None, False, visit.raw is None))
                continue
            gaze = _gaze(fit, visit)
            error_deg = gaze and math.dist(gaze, visit.target) / px_per_deg
            is_bad = at in left_out or error_deg is None or error_deg > _FAIR_KEYS * key_deg
            points.append(PointResult(visit.target, gaze, error_deg, visit.is_check, is_bad))
        errors = sorted(p.error_deg for p in points if p.is_check and p.error_deg is not None)
        checks = [visit for visit in self._visits if visit.is_check]
        steps_px = [
            math.dist(fit.apply(a)[1:3], fit.apply(b)[1:3])
            for visit in checks
            for a, b in itertools.pairwise(visit.samples)
        ]
        accuracy_deg, lost = statistics.fmean(errors), sum(visit.lost for visit in checks)
        misses = [(p.gaze, p.target) for p in points if p.is_check and p.gaze]
        x, y = (math.hypot(*(gaze[at] - goal[at] for gaze, goal in misses)) for at in (0, 1))
        to_rms_deg = 1 / math.sqrt(len(misses)) / px_per_deg
        fit = replace(
            fit,
            error_xy_deg=(x * to_rms_deg, y * to_rms_deg),
            accuracy_deg=accuracy_deg,
            precision_deg=math.sqrt(statistics.fmean(step**2 for step in steps_px)) / px_per_deg,
            loss=lost / (lost + sum(len(visit.samples) for visit in checks)),
        )
        verdict: Verdict = "poor"
        meaning = _("Poor: looks will land on the wrong keys")
        if accuracy_deg <= _GOOD_KEYS * key_deg:
            verdict, meaning = "good", _("Good: ready to type")
        elif accuracy_deg <= _FAIR_KEYS * key_deg:
            verdict, meaning = "fair", _("Fair: typing will work, with more corrections")
        sizes = _("Gaze is off by {error}°, and a key is {key}° wide.")
        message = f"{meaning}. " + sizes.format(error=f"{accuracy_deg:.2f}", key=f"{key_deg:.1f}")
        if self._teach and verdict != "good":
            message += " " + _(
                "With a webcam that is usual: keep the usual layout, whose keys grow to allow for "
                "it. More light on the face, and more points, may help."
            )
        # The worst check is left out of the choice of fit, in case they looked away there.
        return statistics.fmean(errors[:-1]), Result(verdict, message, fit, tuple(points))


def _gaze(calibration: Calibration, visit: _Visit) -> Point | None:
    raw = visit.raw
    return raw and calibration.apply(Sample(0, *raw))[1:3]


def _places(points: int) -> list[tuple[Point, bool]]:
    """Shares of the area, row by row in alternate directions, then the validation's own points."""
    if points == 5:
        grid = [(0.5, 0.5), (0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
    else:
        columns, rows = _GRIDS[points]
        grid = [
            ((columns - 1 - column if row % 2 else column) / (columns - 1), row / (rows - 1))
            for row, column in itertools.product(range(rows), range(columns))
        ]
    inset = [((0.07 + 0.86 * x, 0.08 + 0.84 * y), False) for x, y in grid]
    return inset + [(place, True) for place in _CHECKS]
