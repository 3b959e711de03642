"""Speed and memory. The gaze is real; the window needs a display.

python benchmarks/speed.py DATA [decoder] [window]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from yarbus import Decoder, Lexicon, load_model, load_trials
from yarbus.app.analysis.decoding import decode_traces, traces_of
from yarbus.models.fixations import ADAPTIVE
from yarbus.models.hmm.chain import Chain
from yarbus.models.language.lexicon import key_paths
from yarbus.models.reading import Reading, wanted_keys

TRIALS = 20
ROUNDS = 3


def per_fixation_ms(lexicon: Lexicon, traces: list) -> tuple[float, int]:
    """An update, both distributions over every word, and the best ten."""
    decoder = Decoder(lexicon, traces[0].trial.keyboard, 40, adapt=False)
    start = time.perf_counter()
    for trace in traces:
        decoder.start_word()
        for fixation in trace.fixations:
            decoder.update(fixation)
            decoder.posterior().top(10)
            decoder.posterior().typing_probabilities.sum()
    elapsed_ms = 1000 * (time.perf_counter() - start)
    return elapsed_ms / sum(len(t.fixations) for t in traces), decoder._words.tree.size


def hmmlearn_ms(lexicon: Lexicon, traces: list) -> float:
    """Only its compiled forward pass is timed, on the same model, a word at a time."""
    from hmmlearn._hmmc import forward_scaling

    keyboard, elapsed_s = traces[0].trial.keyboard, 0.0
    letters, reading = sorted(keyboard.keys), Reading(load_model(), keyboard, 40)
    paths = [[letters.index(c) for c in p] for p in key_paths(lexicon.words, set(letters)) if p]
    chains = {length: Chain(reading.topology, "a" * length) for length in set(map(len, paths))}
    sought = reading.seek(wanted_keys(letters, letters))
    for trace in traces:
        table = reading.log_emissions(reading.looks(trace.fixations).as_column(), sought)
        for path in paths:
            chain = chains[len(path)]
            emissions = np.exp(chain.spread(table[:, :, path]))
            start = time.perf_counter()
            forward_scaling(chain.start, chain.transitions, emissions)
            elapsed_s += time.perf_counter() - start
    return 1000 * elapsed_s / sum(len(trace.fixations) for trace in traces)


def decoder(data: Path) -> None:
    trials, lexicon = load_trials(data / "eyeswipe2"), Lexicon.for_language()
    traces = list(traces_of(trials[:TRIALS], ADAPTIVE, 40))
    ours_ms, nodes = min(per_fixation_ms(lexicon, traces) for _ in range(ROUNDS))
    theirs_ms = min(hmmlearn_ms(lexicon, traces[:4]) for _ in range(ROUNDS))
    print(f"50,000 words, {nodes:,} nodes: {ours_ms:.1f} ms a fixation")
    print(f"hmmlearn: {theirs_ms:.1f} ms, {theirs_ms / ours_ms:.1f} times as long")
    start, count = time.perf_counter(), 0
    for trace, posterior in decode_traces(traces_of(trials, ADAPTIVE, 40), lexicon, load_model()):
        count += len(trace.fixations) * bool(posterior.top(10))
    whole_ms = 1000 * (time.perf_counter() - start) / count
    print(f"all of decode: {whole_ms:.1f} ms a fixation, {theirs_ms / whole_ms:.1f} times as fast")
    large_ms, more = min(
        per_fixation_ms(Lexicon.for_language("en", 250_000), traces) for _ in range(ROUNDS)
    )
    print(
        f"250,000 words: {large_ms:.1f} ms, {large_ms / ours_ms:.1f} times the cost "
        f"for {more / nodes:.1f} times the nodes"
    )


def watch_window() -> None:
    """In a process of its own: the time of the first frame, then latency and memory."""
    from live import open_window

    window = open_window(rate_hz=60)
    from PySide6.QtCore import QEvent, QObject, QTimer

    from yarbus.app.gui.application import application
    from yarbus.drivers.source import clock_ms

    waiting, delays_ms, painted = [], [], []
    show_bars = window.chart.show_bars

    def note_change(bars: tuple) -> None:
        if bars != window.chart.bars and not waiting:
            waiting.append(window.feed.oldest_polled_ms)
        show_bars(bars)

    class Watcher(QObject):
        def eventFilter(self, _: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint and waiting:
                since_ms = waiting.pop()
                QTimer.singleShot(0, lambda: delays_ms.append(clock_ms() - since_ms))
            return False

    window.chart.show_bars = note_change
    window.chart.viewport().installEventFilter(Watcher(window))
    window.canvas.painted.connect(lambda: painted or painted.append(print(time.time(), flush=True)))
    QTimer.singleShot(int(sys.argv[2]), window.close)
    application().exec()
    if delays_ms:
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        median_ms, late_ms = np.percentile(delays_ms, (50, 95))
        print(
            f"sample to chart: median {median_ms:.0f} ms, 95% {late_ms:.0f} ms; "
            f"peak {peak_mb:.0f} MB"
        )


def window(_: Path) -> None:
    starts_s = []
    for duration_ms in (300, 300, 300, 300, 60_000):
        with tempfile.TemporaryDirectory() as home:
            start, env = time.time(), os.environ | {"YARBUS_HOME": home}
            command = [sys.executable, __file__, "--watch", str(duration_ms)]
            first, *rest = subprocess.check_output(command, env=env, text=True).splitlines()
        starts_s.append(float(first) - start)
    print(f"warm start to first frame: {statistics.median(starts_s[1:]):.2f} s", *rest, sep="\n")


if __name__ == "__main__":
    if sys.argv[1] == "--watch":
        watch_window()
    else:
        for part in (decoder, window):
            if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
                part(Path(sys.argv[1]))
