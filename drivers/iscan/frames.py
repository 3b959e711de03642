"""Finds ISCAN's samples in a byte stream, binary or ASCII, however it is split between reads."""

import itertools
import re
import struct
from collections import Counter
from collections.abc import Set

MAX_CHANNELS = 12

Regions = tuple[float, ...]

_HEADER = b"DD"
_NUMBER = re.compile(rb"[-+]?\d{1,6}(?:\.\d{0,6})?")
_LONGEST_LINE = 16 * MAX_CHANNELS
_REMEMBERED_BYTES = 1024


class FrameParser:
    """Parses ISCAN's serial bytes into frames.

    It tries both formats, binary and ASCII, since neither can be mistaken for the other.
    """

    def __init__(self, count: int, signed: bool = True, wide: Set[int] = frozenset()) -> None:
        """`wide` are the channels that may lie near 1750, where their high byte is the header's."""
        self.format = ""
        """`binary` or `ASCII`, once a sample has been found."""
        self._count = count
        self._words = struct.Struct(f"<{count}{'h' if signed else 'H'}")
        self._high_bytes = [2 * at + 1 for at in range(count) if at not in wide]
        self._binary = b""
        self._line: bytes | None = None
        self._recent = b""

    def feed(self, data: bytes) -> list[Regions]:
        self._recent = (self._recent + data)[-_REMEMBERED_BYTES:]
        binary, text = self._binary_frames(data), self._ascii_frames(data)
        if binary or text:
            self.format = "binary" if binary else "ASCII"
        return binary + text

    def flush(self) -> list[Regions]:
        """The stream has paused: release a whole frame that was waiting for the next header."""
        if len(self._binary) != 2 + self._words.size or self.observed_count() not in (
            None,
            self._count,
        ):
            return []
        frames = self._binary_frames(_HEADER)
        self._binary = b""
        return frames

    def observed_count(self) -> int | None:
        """How many channels the latest bytes seem to carry, whatever was expected."""
        starts = [match.start() for match in re.finditer(rb"D{2,3}", self._recent)]
        counts = [(b - a) / 2 - 1 for a, b in itertools.pairwise(starts)]
        counts += [
            len(_numbers(line)) for line in self._recent.split(b"\n")[1:-1] if _numbers(line)
        ]
        for count, times in Counter(counts).most_common(1):
            if count in range(1, MAX_CHANNELS + 1) and times >= max(3, len(counts) / 2):
                return int(count)
        return None

    def _binary_frames(self, data: bytes) -> list[Regions]:
        buffer, size, at, frames = self._binary + data, 2 + self._words.size, 0, list[Regions]()
        while (at := buffer.find(_HEADER, at)) >= 0 and at + size + 2 <= len(buffer):
            payload = buffer[at + 2 : at + size]
            # The header's byte as a high byte means that we are one byte out of step.
            in_step = all(payload[high] != _HEADER[0] for high in self._high_bytes)
            if in_step and buffer.startswith(_HEADER, at + size):
                frames.append(tuple(word / 10 for word in self._words.unpack(payload)))
                at += size
            else:
                at += 1
        self._binary = buffer[at:] if at >= 0 else buffer[-1:]
        return frames

    def _ascii_frames(self, data: bytes) -> list[Regions]:
        *whole, rest = ((self._line or b"") + data).split(b"\n")
        if self._line is None and not whole:
            return []
        if self._line is None:
            del whole[0]  # a line cut inside its first number has a wrong value but no other flaw
        self._line = rest if len(rest) <= _LONGEST_LINE else None
        return [frame for frame in map(_numbers, whole) if len(frame) == self._count]


def _numbers(line: bytes) -> Regions:
    fields = line.split() if len(line) <= _LONGEST_LINE else []
    return tuple(map(float, fields)) if all(map(_NUMBER.fullmatch, fields)) else ()
