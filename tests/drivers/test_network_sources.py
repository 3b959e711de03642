import importlib.util
import math
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from fake_iscan import read_until
from hypothesis import given
from hypothesis import strategies as st

from yarbus import YarbusError
from yarbus.drivers.clocks import DeviceClock
from yarbus.drivers.live.gazepoint import GazepointSource, RecordParser
from yarbus.drivers.live.lsl import Channel, gaze_pairs


def record(count, x=0.5, valid=1):
    fields = f'CNT="{count}" TIME="{count / 60:.5f}" BPOGX="{x}" BPOGY="0.25" BPOGV="{valid}"'
    return f"<REC {fields} />\r\n".encode()


@given(st.binary(max_size=200), st.integers(1, 50))
def test_open_gaze_is_read_through_junk_however_it_is_split(junk, size):
    data = record(1) + junk + b'<ACK ID="ENABLE_SEND_DATA" STATE="1" />\r\n' + record(2, 1.5)
    parser = RecordParser()
    found = [its for at in range(0, len(data), size) for its in parser.feed(data[at : at + size])]
    assert [found[0], found[-1]] == [(0.01667, 0.5, 0.25, 1, 1), (0.03333, 1.5, 0.25, 1, 2)]


def test_gazepoint_asks_for_gaze_and_reconnects():
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = GazepointSource("127.0.0.1", str(server.getsockname()[1]))
        for _ in range(2):
            source.read()
            with server.accept()[0] as connection:
                assert connection.recv(4096).endswith(b'"ENABLE_SEND_DATA" STATE="1" />\r\n')
                connection.sendall(record(1) + record(2, valid=0) + record(3, "nan"))
                samples = read_until(source, lambda got: len(got) == 3)
            assert [sample.valid for sample in samples] == [True, False, False]
            assert samples[1].t_ms - samples[0].t_ms == pytest.approx(1000 / 60, abs=0.1)
            read_until(source, lambda _: source.status.state == "trouble")
        assert "Gazepoint Control" in source.status.message


def test_a_device_clock_that_resets_or_fails_stays_on_ours():
    clock = DeviceClock()
    assert clock.stamp([5000, 5010], 100) == [90, 100]
    assert clock.stamp([0, math.nan, 10], 130) == [120, 130, 130]


def test_lsl_channels_are_found_by_type_label_or_name():
    typed = [Channel(f"c{at}", kind, eye, "") for at, (eye, kind) in enumerate(
        (eye, kind) for eye in ("left", "both") for kind in ("screenx", "screeny")
    )]  # fmt: skip
    labelled = [Channel(label, "", "", "") for label in ("left_x", "left_y", "right_x", "right_y")]
    assert gaze_pairs(typed, "") == [(2, 3)]
    assert gaze_pairs(labelled, "") == [(0, 1), (2, 3)]
    assert gaze_pairs(typed, "2, C0") == [(1, 0)]
    with pytest.raises(YarbusError, match="c0, c1"):
        gaze_pairs(typed, "u,v")


def test_a_real_lsl_stream_is_read_and_found_again():
    # LSL multicasts, so it runs only in a network of its own that has nothing but loopback.
    isolated = [
        "unshare",
        "--map-root-user",
        "--net",
        "sh",
        "-c",
        'ip link set lo up && exec "$@"',
        "-",
    ]
    if not (importlib.util.find_spec("pylsl") and shutil.which("unshare")):
        pytest.skip("needs pylsl and unshare")
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("this system allows no private network namespace")
    script = Path(__file__).parents[1] / "support" / "lsl_round_trip.py"
    result = subprocess.run([*isolated, sys.executable, script], capture_output=True, text=True)
    assert result.stdout.splitlines() == ["15.0 30.0 True", "10.0 20.0 True"], result.stderr
