"""The velocity test of I-VT: which blocks of averaged samples belong to a saccade.

Throughout, `at` is an index into the recent blocks.
"""

import math
from collections import deque

from .ivt import IvtSettings
from .noise import Block, LocalNoise, SteadyNoise

LOOK_AHEAD_MS = 50.0
_LAUNCH_DEG = 0.4
"""A smaller step towards a saccade is the eye's ordinary drift."""
_LANDED_DEG, _LANDED_SDS = 0.1, 2.0
"""Gaze this near to where it comes to rest has arrived."""
_LANDED_MS = 6.0
_SACCADE_MS, _SACCADE_MS_PER_DEG = 40.0, 2.2
"""The longest that a saccade takes, with the wobble after it."""


class Saccades:
    """Classifies recent blocks of samples by a velocity threshold that rises with the noise."""

    def __init__(self, px_per_deg: float, settings: IvtSettings) -> None:
        window_ms = settings.noise_window_ms
        self.noise = LocalNoise(window_ms) if window_ms else SteadyNoise()
        self.blocks: deque[Block] = deque(maxlen=16)
        self.width = 1
        """The fewest blocks to average for the noise to fall under the least threshold."""
        self._px_per_deg = px_per_deg
        self._settings = settings

    def add(self, block: Block) -> None:
        self.blocks.append(block)
        self.noise.update(self.blocks)
        settings, width = self._settings, 1
        noise = settings.noise_factor * self.noise.sd_px
        while (width + 1) * self.noise.step_ms <= LOOK_AHEAD_MS + 1 and width < 5:
            if noise * self._deg_s_per_sd(width) <= settings.threshold_deg_s:
                break
            width += 1
        self.width = width

    def can_judge(self, at: int) -> bool:
        """Whether enough has come after it, or it has waited as long as it may."""
        blocks = self.blocks
        wanted = self.width if self.width > 1 or self._settings.launch_deg_s else 0
        waited_ms = blocks[-1].t_ms - blocks[at].t_ms + self.noise.step_ms
        return len(blocks) - at > wanted or waited_ms > LOOK_AHEAD_MS + 1

    def is_saccade(self, at: int) -> bool:
        settings, width = self._settings, self.width
        if self.blocks[at].jitter_px and self._is_jitter(at):
            return False
        limits = self._limits_deg_s(1, settings.noise_factor)
        if self._excess(at, 1, limits) > 1:
            return True
        looks_ahead = width > 1 or settings.launch_deg_s
        if looks_ahead and self._excess(at + 1, 1, limits) > 1 and self._sets_off(at):
            return True
        if width == 1:
            return False
        # A saccade that noise hides in one step shows between the means on either side. Those
        # smear it over several steps, so only their peak counts.
        limits = self._limits_deg_s(width, settings.smoothed_noise_factor)
        excess = self._excess(at, width, limits)
        return (
            excess > 1
            and excess >= self._excess(at - 1, width, limits)
            and excess > self._excess(at + 1, width, limits)
        )

    def hides_ends(self) -> bool:
        """Whether there is so much noise that a saccade's slow end does not show."""
        noise_deg_s = self._settings.noise_factor * self.noise.sd_px * self._deg_s_per_sd(1)
        return noise_deg_s > 2 * self._settings.threshold_deg_s

    def landed(self, at: int, after_ms: float) -> list[Block]:
        """The blocks just before `at` in which the eye had already arrived, oldest first."""
        blocks, noise, first = self.blocks, self.noise, at
        speed_px_ms = self._settings.landing_deg_s * self._px_per_deg / 1000
        reach_x = _LANDED_DEG * self._px_per_deg + _LANDED_SDS * noise.sd_x
        reach_y = _LANDED_DEG * self._px_per_deg + _LANDED_SDS * noise.sd_y
        while speed_px_ms and first > max(0, at - 4):
            block, before = blocks[first - 1], blocks[max(0, first - 2)]
            off = math.hypot((block.x - blocks[at].x) / reach_x, (block.y - blocks[at].y) / reach_y)
            step_px = math.dist(block[1:3], before[1:3])
            whole_ms = _SACCADE_MS + _SACCADE_MS_PER_DEG * step_px / self._px_per_deg
            spare_ms = block.t_ms - before.t_ms - min(step_px / speed_px_ms, whole_ms)
            if block.first_ms <= after_ms or off >= 1 or (first > 1 and spare_ms < _LANDED_MS):
                break
            first -= 1
        return [blocks[index] for index in range(first, at)]

    def _deg_s_per_sd(self, width: int) -> float:
        """The noise in a speed between means of `width` blocks, for each pixel of it in one."""
        step_ms = min(self.noise.step_ms, self.noise.longest_ms)
        return step_ms and 1000 * math.sqrt(2 / width) / (width * step_ms) / self._px_per_deg

    def _limits_deg_s(self, width: int, factor: float) -> tuple[float, float]:
        least = max(self._settings.threshold_deg_s / width, 1e-9)
        per_sd = factor * self._deg_s_per_sd(width)
        return max(least, per_sd * self.noise.sd_x), max(least, per_sd * self.noise.sd_y)

    def _excess(self, at: int, width: int, limits: tuple[float, float]) -> float:
        """The speed from the `width` blocks before `at` to those from it on, over the limit."""
        blocks = self.blocks
        if at < width or at + width > len(blocks):
            return 0.0
        dt_ms = dx = dy = 0.0
        for index in range(at, at + width):
            after, before = blocks[index], blocks[index - width]
            dt_ms += after.t_ms - before.t_ms
            dx += after.x - before.x
            dy += after.y - before.y
        dt_ms = min(max(dt_ms, 1e-3), width**2 * self.noise.longest_ms)
        moved_px = math.hypot(dx, dy * (limits[0] / limits[1]))
        return 1000 * moved_px / self._px_per_deg / dt_ms / limits[0]

    def _is_jitter(self, at: int) -> bool:
        near = list(self.blocks)[max(0, at - 3) : at + 1]
        jitter_px = sum(block.jitter_px for block in near) / len(near)
        moved_px = math.dist(self.blocks[at][1:3], self.blocks[at - 1][1:3])
        return moved_px < self._settings.jitter_factor * jitter_px

    def _sets_off(self, at: int) -> bool:
        a, b, c = (self.blocks[index] for index in (at - 1, at, at + 1))
        settings, way_px = self._settings, math.hypot(c.x - a.x, c.y - a.y)
        along = (b.x - a.x) * (c.x - a.x) + (b.y - a.y) * (c.y - a.y)
        least_px = settings.onset_factor * math.sqrt(2) * self.noise.sd_px
        if settings.launch_deg_s:
            # The further the eye gets in the next step, the less need show in this one.
            speed_deg_s = 1000 * way_px / self._px_per_deg / (self.noise.step_ms or 1)
            least_px += _LAUNCH_DEG * self._px_per_deg
            least_px *= 1 - speed_deg_s / settings.launch_deg_s
        return along > least_px * way_px
