import csv
import itertools
import random
import stat
import threading

import numpy as np
import pytest
from fake_iscan import ascii_line, binary, read_until
from hypothesis import given
from hypothesis import strategies as st

from yarbus.drivers.clocks import CountingClock
from yarbus.drivers.iscan.channels import Channels
from yarbus.drivers.iscan.frames import FrameParser
from yarbus.drivers.live import iscan as module
from yarbus.drivers.live.iscan import IscanSource

B7 = "44 44 44 09 82 05 44 44 44 09 83 05 44 44 45 09 84 05"
A1 = "20 32 34 32 2E 33 09 20 31 33 36 2E 35 09 20 31 38 38 2E 30 09 0D 0A"
VECTORS = [
    ("44 44 00 0A 00 05", [(256, 128)]),
    ("44 44 2B FF BF 00", [(-21.3, 19.1)]),
    ("44 44 6B 06 83 07 4A 06 2B FF BF 00 8C 00", [(164.3, 192.3, 161, -21.3, 19.1, 14)]),
    ("44 44 00 00 00 00 0A 00 00 00 00 00 8C 00", [(0, 0, 1, 0, 0, 14)]),
    ("44 44 A1 06 B3 07 A0 00 B9 04 94 FF 8C 00", [(169.7, 197.1, 16, 120.9, -10.8, 14)]),
    ("44 44 00 00 AA FF", [(0, -8.6)]),
    (B7, [(237.2, 141), (237.2, 141.1), (237.3, 141.2)]),
    (B7[3:], [(237.2, 141.1), (237.3, 141.2)]),
    ("44 44 0A 0A 13 11 44 44 00 01 0A 0D", [(257, 437.1), (25.6, 333.8)]),
    ("0A 00 05 44 44 00 0A 00 05", [(256, 128)]),
    ("44 44 00 0A 00 44 44 01 0A 01 05", [(256.1, 128.1)]),
    ("0A" + A1, [(242.3, 136.5, 188)]),
    ("0A 20 2D 32 31 2E 33 09 20 20 31 39 2E 31 09 0D 0A", [(-21.3, 19.1)]),
    ("0A 2D 31 33 33 2E 36 09 20 20 20 37 2E 35 09 0D 0A", [(-133.6, 7.5)]),
    ("0A 20 20 20 30 2E 30 09 20 20 20 30 2E 30 09 20 20 20 31 2E 30 09 0D 0A", [(0, 0, 1)]),
    (A1[6:] + A1, [(242.3, 136.5, 188)]),
]


def parse(count, chunks):
    parser = FrameParser(count)
    return [frame for chunk in chunks for frame in parser.feed(chunk)] + parser.flush()


@pytest.mark.parametrize(("hexadecimal", "frames"), VECTORS)
def test_the_vectors_decode_however_they_are_split(hexadecimal, frames):
    data = bytes.fromhex(hexadecimal)
    for a, b in itertools.combinations_with_replacement(range(len(data) + 1), 2):
        assert parse(len(frames[0]), [data[:a], data[a:b], data[b:]]) == frames
    assert parse(len(frames[0]), [bytes([byte]) for byte in data]) == frames


@given(st.binary(max_size=300), st.integers(1, 9), st.sampled_from([binary, ascii_line]))
def test_it_resynchronises_after_any_junk(junk, size, encode):
    frames = [(237.2, 100.0 + at) for at in range(6)]
    data = junk + b"".join(encode(*frame) for frame in frames)
    split = parse(2, [data[at : at + size] for at in range(0, len(data), size)])
    assert split == parse(2, [data])
    assert split[-4:] == frames[-4:]


@pytest.mark.parametrize(
    ("order", "frame", "valid"),
    [
        ("x,y", (0, -8.6), True),
        ("x,y", (0, 0), False),
        ("pupil,y,x", (1, 5, 5), False),
        ("x,y,cr_x,cr_y", (9, 9, 0, 0), False),
    ],
)
def test_a_lost_eye(order, frame, valid):
    assert Channels(order).sample(0, frame).valid is valid


def stamps(clock, arrivals_ms):
    times = []
    for now_ms, bunch in itertools.groupby(arrivals_ms):
        clock.arrive(count := len(list(bunch)), now_ms)
        times += clock.stamp(count, now_ms)
    return times


@pytest.mark.parametrize("rate_hz", [60, 120, 240])
def test_bunched_arrivals_get_steady_times_at_the_measured_rate(rate_hz):
    clock, true_ms = CountingClock(), np.arange(20 * rate_hz) * 1000 / rate_hz
    times = np.array(stamps(clock, np.ceil(true_ms / 16) * 16))[2 * rate_hz :]
    assert clock.rate_hz == rate_hz
    assert np.diff(times) == pytest.approx(1000 / rate_hz, rel=0.025)
    assert abs(times[-1] - true_ms[-1]) < 20


@pytest.mark.parametrize(("before", "after"), [(60, 240), (240, 60)])
def test_a_change_of_rate_is_followed_within_two_seconds(before, after):
    clock = CountingClock()
    arrivals = np.r_[np.arange(0, 3000, 1000 / before), np.arange(3000, 5000, 1000 / after)]
    times = stamps(clock, arrivals)
    assert clock.rate_hz == after
    assert min(np.diff(times)) > 0
    assert times[-1] - times[-2] == pytest.approx(1000 / after, rel=0.05)


@pytest.mark.parametrize("encode", [binary, ascii_line])
def test_real_samples_cross_a_pseudo_terminal(data, iscan, encode):
    lines = (data / "iscan" / "nhp-bids-iscan-run2.csv").read_text().splitlines()[1:]
    frames = [tuple(map(float, row[1:])) for row in csv.reader(lines)]
    source = IscanSource(iscan.port, channels="_,_,pupil,x,y,_", rate=120)
    source.read()
    sender = threading.Thread(
        target=iscan.send, args=[b"\n" + b"".join(encode(*f) for f in frames)]
    )
    sender.start()
    samples = read_until(source, lambda got: len(got) == len(frames), 60)
    sender.join()
    source.close()
    assert [sample.channels for sample in samples] == frames
    lost, valid = np.array([f[3:5] == (0, 0) for f in frames]), np.array([s.valid for s in samples])
    assert lost.sum() == 472
    assert not valid[lost | np.roll(lost, 1) | np.roll(lost, -1)].any()
    assert valid.mean() > 0.94
    assert iscan.received() == b""


def test_it_sends_only_start_and_stop_and_can_capture(iscan, tmp_path):
    source = IscanSource(iscan.port, send_start=True, capture=str(tmp_path / "raw"))
    source.read()
    iscan.send(sent := binary(13.8, 13.9) * 5)  # these hold the erase commands' bytes
    read_until(source, lambda got: len(got) == 5)
    source.close()
    assert iscan.received() == b"\x80\x81"
    assert (tmp_path / "raw").read_bytes() == sent
    assert stat.S_IMODE((tmp_path / "raw").stat().st_mode) == 0o600


def test_it_waits_for_a_late_port_and_reconnects(iscan):
    iscan.unplug()
    source = IscanSource(iscan.port)
    for x in (1, 2):
        read_until(source, lambda _: source.status.state == "trouble")
        iscan.plug_in()
        source.read()
        iscan.send(binary(x, 5) * 9)
        assert {sample.x for sample in read_until(source, lambda got: len(got) == 9)} == {x}
        iscan.unplug()
    source.close()


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"", "Track Active"),
        (random.Random(0).randbytes(900), "baud rate"),
        (binary(1, 2, 3) * 40, "sends 3 channels"),
        (ascii_line(1, 2, 3, 4, 5) * 40, "sends 5 channels"),
    ],
    ids=["silent", "baud", "binary", "ascii"],
)
def test_trouble_names_its_cause(iscan, monkeypatch, sent, cause):
    monkeypatch.setattr(module, "PATIENCE_MS", 600)
    source = IscanSource(iscan.port)
    source.read()
    iscan.send(sent)
    assert read_until(source, lambda _: source.status.state == "trouble") == []
    source.close()
    assert cause in source.status.message
