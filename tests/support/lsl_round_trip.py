"""Reads two LSL outlets in turn. Refuses to run where there is a network beyond loopback."""

import math
import socket
import time

import pylsl

from yarbus.drivers.live.lsl import LslSource

assert [name for _, name in socket.if_nameindex()] == ["lo"]
source = LslSource()
for kind, values in (("Gaze", [10, 20, 20, 40]), ("Eyetracker", [10, 20, math.nan, math.nan])):
    info = pylsl.StreamInfo("test", kind, 4, 60, source_id="")
    info.set_channel_labels(["left_x", "left_y", "right_x", "right_y"])
    outlet, deadline, samples = pylsl.StreamOutlet(info), time.monotonic() + 20, []
    while len(samples) < 30 and time.monotonic() < deadline:
        outlet.push_sample(values)
        samples += source.read()
    print(*samples[-1][1:4])  # noqa: T201
    del outlet
