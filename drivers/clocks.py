"""Steady time stamps for samples that arrive in bunches."""

import math
from collections import deque

NOMINAL_RATES_HZ = (60.0, 120.0, 240.0)

_WINDOW_MS = 1200.0
_LEAST_SPAN_MS = 200.0
_GAP_MS = 120.0
_MOST_SLEW = 0.02


class CountingClock:
    """Time stamps for a device that sends none: it counts samples, at the rate that they arrive."""

    def __init__(self, rate_hz: float | None = None) -> None:
        self.rate_hz = rate_hz
        """None until it has been measured."""
        self._fixed = rate_hz is not None
        self._measured = False
        self._arrivals: deque[tuple[float, int]] = deque()
        self._last_ms = -math.inf

    def arrive(self, count: int, now_ms: float) -> None:
        arrivals = self._arrivals
        # After a silence, only a bunch that fills it shows that the device kept going.
        if arrivals and now_ms - arrivals[-1][0] > _GAP_MS + count * self._step_ms:
            arrivals.clear()
        arrivals.append((now_ms, count + (arrivals[-1][1] if arrivals else 0)))
        while now_ms - arrivals[0][0] > _WINDOW_MS:
            arrivals.popleft()
        span_ms = now_ms - arrivals[0][0]
        rate_hz = 1000 * (arrivals[-1][1] - arrivals[0][1]) / max(span_ms, 1)
        self._measured = span_ms >= _LEAST_SPAN_MS and 20 <= rate_hz <= 300 and not self._fixed
        if self._measured:
            nominal = min(NOMINAL_RATES_HZ, key=lambda each: abs(math.log(each / rate_hz)))
            tolerance = 0.1 if span_ms > 0.8 * _WINDOW_MS else 0.45
            self.rate_hz = nominal if abs(rate_hz / nominal - 1) < tolerance else rate_hz

    def stamp(self, count: int, arrived_ms: float) -> list[float]:
        """Times for `count` samples, the last of which had come by `arrived_ms`."""
        step_ms = self._step_ms
        late_ms = arrived_ms - (self._last_ms + count * step_ms)
        if late_ms > _GAP_MS:
            self._last_ms = arrived_ms - count * step_ms
        elif late_ms < -2 * _GAP_MS and self._measured:
            step_ms /= 2  # the rate has risen, and our stamps have run ahead
        else:
            # Delays only ever make a sample late, so early ones are the better evidence.
            nudge = late_ms * (0.002 if late_ms > 0 else 0.02) / step_ms
            step_ms *= 1 + min(max(nudge, -_MOST_SLEW), _MOST_SLEW)
        start_ms, self._last_ms = self._last_ms, self._last_ms + count * step_ms
        return [round(start_ms + (at + 1) * step_ms, 3) for at in range(count)]

    @property
    def _step_ms(self) -> float:
        return 1000 / (self.rate_hz or NOMINAL_RATES_HZ[0])


class DeviceClock:
    """Time stamps for a device that sends its own: their spacing, moved onto our clock."""

    def __init__(self) -> None:
        self.rate_hz: float | None = None
        self._offset_ms = math.inf
        self._recent: deque[float] = deque(maxlen=60)

    def stamp(self, device_ms: list[float], arrived_ms: float) -> list[float]:
        """A time that is missing or absurd becomes the time of arrival."""
        sound = [t_ms for t_ms in device_ms if abs(t_ms) < 1e15]
        if sound:
            error_ms = arrived_ms - sound[-1] - self._offset_ms
            if abs(error_ms) > 1000:  # the first sample, or the device's clock was reset
                self._offset_ms = arrived_ms - sound[-1]
                self._recent.clear()
            else:
                self._offset_ms += min(max(error_ms, -0.05), 0.005)
            self._recent.extend(sound)
            if (span_ms := self._recent[-1] - self._recent[0]) > 0:
                self.rate_hz = 1000 * (len(self._recent) - 1) / span_ms
        return [round(t + self._offset_ms if abs(t) < 1e15 else arrived_ms, 3) for t in device_ms]
