"""A gaze stream on the Lab Streaming Layer, which reaches Tobii, Pupil Labs and others."""

import math
import re
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ..clocks import DeviceClock
from ..source import PATIENCE_MS, Option, Source, Status, Units, clock_ms

_UNITS: dict[str, Units] = {"pixels": "device_px", "fraction": "fraction", "raw": "raw"}
_TYPES = ("Gaze", "Eyetracker")
"""The second is that of Tobii Pro's connector."""
_LEAST_CONFIDENCE = 0.6


class Channel(NamedTuple):
    """The description of one channel of an LSL stream."""

    label: str
    type: str
    eye: str
    unit: str


def gaze_pairs(channels: Sequence[Channel], named: str) -> list[tuple[int, int]]:
    """The x and y channel of both eyes together, or else of each eye."""
    labels = [channel.label for channel in channels]
    if named:
        names = [name.strip().lower() for name in named.split(",")]
        numbers = [str(at + 1) for at in range(len(labels))]
        places = [
            known.index(name) for name in names for known in (labels, numbers) if name in known
        ]
        if len(places) == len(names) and len(names) % 2 == 0:
            return list(zip(places[::2], places[1::2], strict=True))
    else:
        for axis in (_by_type, _by_label):
            xs, ys = (
                [at for at, channel in enumerate(channels) if axis(channel) == a] for a in "xy"
            )
            if pairs := list(zip(xs, ys, strict=False)):
                return [pair for pair in pairs if channels[pair[0]].eye == "both"] or pairs
    raise YarbusError(f"Name the stream's x and y with --channels. It has: {', '.join(labels)}.")


def _by_type(channel: Channel) -> str:
    return channel.type.removeprefix("screen") if channel.type.startswith("screen") else ""


def _by_label(channel: Channel) -> str:
    match = re.fullmatch(
        r"(?:(?:left|right|gaze)_)?([xy])|([xy])\.position_on_disp.*", channel.label
    )
    return (match[1] or match[2]) if match else ""


class LslSource(Source):
    """Live gaze from a Lab Streaming Layer stream."""

    name = "lsl"
    title = "Lab Streaming Layer"
    options = (
        Option("stream", "", "the stream's name [the first of type Gaze]."),
        Option("channels", "", "the labels or numbers of its x and y [by their type]."),
        Option("units", "raw", "pixels, fraction (of the screen) or raw, to calibrate [raw]."),
    )

    def __init__(self, stream: str = "", channels: str = "", units: str = "raw") -> None:
        if units not in _UNITS:
            raise YarbusError(f"The units must be one of {', '.join(_UNITS)}, not {units!r}.")
        try:
            import pylsl  # pyright: ignore[reportMissingImports]
        except (ImportError, RuntimeError) as error:
            cause = str(error).strip().splitlines()[0]
            raise YarbusError(f"LSL needs pylsl: pip install pylsl ({cause}).") from None
        self._lsl: Any = pylsl
        self._stream, self._named, self.units = stream, channels, _UNITS[units]
        self._inlet: Any = None
        self._pairs: list[tuple[int, int]] = []
        self._clock = DeviceClock()
        self._heard_ms = clock_ms()

    def read(self) -> list[Sample]:
        try:
            if self._inlet is None:
                self._connect()
                return []
            first, stamp = self._inlet.pull_sample(timeout=0.05)
            rows, stamps = self._inlet.pull_chunk(timeout=0.0)
        except (YarbusError, RuntimeError) as error:  # pylsl's errors are RuntimeErrors
            self._give_up(str(error))
            return []
        if first is not None:
            rows, stamps = [first, *rows], [stamp, *stamps]
        if not rows:
            if clock_ms() - self._heard_ms > PATIENCE_MS:
                self._give_up("The LSL stream sends nothing. Check the tracker's LSL program.")
            return []
        self._heard_ms = clock_ms()
        times = self._clock.stamp([1000 * stamp for stamp in stamps], self._heard_ms)
        self.status = Status("streaming", rate_hz=self._clock.rate_hz)
        return list(map(self._sample, times, rows, stamps))

    def close(self) -> None:
        if self._inlet is not None:
            self._inlet.close_stream()
        self._inlet = None

    def _give_up(self, message: str) -> None:
        self.status = Status("trouble", message)
        self.close()

    def _connect(self) -> None:
        if self._stream:
            wanted = f"the name {self._stream}"
            found = self._lsl.resolve_byprop("name", self._stream, timeout=0.5)
        else:
            wanted = f"the type {' or '.join(_TYPES)}"
            query = " or ".join(f"type='{kind}'" for kind in _TYPES)
            found = self._lsl.resolve_bypred(query, timeout=0.5)
        if not found:
            if clock_ms() - self._heard_ms > PATIENCE_MS:
                advice = "Start the tracker's LSL program, or name the stream with --stream."
                raise YarbusError(f"No LSL stream has {wanted}. {advice}")
            return
        self._inlet = self._lsl.StreamInlet(found[0], recover=False)
        info, channels = self._inlet.info(timeout=2), []
        element = info.desc().child("channels").child("channel")
        for at in range(info.channel_count()):
            label, *rest = (element.child_value(name).lower() for name in Channel._fields)
            channels.append(Channel(label or str(at + 1), *rest))
            element = element.next_sibling()
        self._pairs = gaze_pairs(channels, self._named)
        self._confidence = [
            at for at, channel in enumerate(channels) if "confidence" in channel[:2]
        ][:1]
        self.channel_names = (*(channel.label for channel in channels), "lsl_time_s")
        self._heard_ms = clock_ms()

    def _sample(self, t_ms: float, row: Sequence[float], stamp: float) -> Sample:
        eyes = [(row[x], row[y]) for x, y in self._pairs]
        seen = [eye for eye in eyes if Sample(0, *eye).usable and -32768 not in eye and any(eye)]
        if not seen or any(not row[at] >= _LEAST_CONFIDENCE for at in self._confidence):
            return Sample(t_ms, math.nan, math.nan, False, (*row, stamp))
        x, y = map(statistics.fmean, zip(*seen, strict=True))
        return Sample(t_ms, x, y, True, (*row, stamp))
