"""Reads back a published line. Refuses to run where there is a network beyond loopback."""

import socket

import pylsl

from yarbus.app.studies.publishing import lsl_markers

assert [name for _, name in socket.if_nameindex()] == ["lo"]
publish = lsl_markers("posterior")
inlet = pylsl.StreamInlet(pylsl.resolve_byprop("name", "posterior", timeout=20)[0])
inlet.open_stream(20)
publish('{"tasks": []}')
print(inlet.pull_sample(20)[0][0])  # noqa: T201
