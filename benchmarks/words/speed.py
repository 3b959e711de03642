"""Speed and memory. The gaze is real; the window needs a display.

python -m benchmarks.words.speed DATA [decoder] [window]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from yarbus import Decoder, Lexicon, load_model, load_trials
from yarbus.app.analysis.words.decoding import decode_traces, traces_of
from yarbus.models.gaze.fixations import ADAPTIVE
from yarbus.models.hmm.chain import Chain
from yarbus.models.language.lexicon import key_paths
from yarbus.models.words.keyboard_model import KeyboardModel, wanted_keys

TRIALS = 20
ROUNDS = 3


def per_fixation_ms(lexicon: Lexicon, traces: list, both: bool = False) -> tuple[float, int]:
    """An update, the posterior of every word, and the best ten. `both` adds that while typing."""
    decoder = Decoder(lexicon, traces[0].trial.keyboard, 40, adapt=False)
    start = time.perf_counter()
    for trace in traces:
        decoder.start_word()
        for fixation in trace.fixations:
            decoder.update(fixation)
            decoder.posterior().top(10)
            if both:
                decoder.posterior().top_typing(10)
    elapsed_ms = 1000 * (time.perf_counter() - start)
    return elapsed_ms / sum(len(t.fixations) for t in traces), decoder._words.tree.size


def hmmlearn_ms(lexicon: Lexicon, traces: list) -> float:
    """Only its compiled forward pass is timed, on the same model, a word at a time."""
    from hmmlearn._hmmc import forward_scaling

    keyboard, elapsed_s = traces[0].trial.keyboard, 0.0
    letters, reading = sorted(keyboard.keys), KeyboardModel(load_model(), keyboard, 40)
    paths = [[letters.index(c) for c in p] for p in key_paths(lexicon.words, set(letters)) if p]
    chains = {length: Chain(reading.topology, "a" * length) for length in set(map(len, paths))}
    sought = reading.seek(wanted_keys(letters, letters))
    for trace in traces:
        table = reading.log_emissions(reading.observe(trace.fixations).as_column(), sought)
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
    both_ms, _ = min(per_fixation_ms(lexicon, traces, both=True) for _ in range(ROUNDS))
    print(f"with completions too: {both_ms:.1f} ms")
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
    """In a process of its own: latency and memory, over a minute."""
    from benchmarks.session.live import open_window

    window = open_window(rate_hz=60)
    from PySide6.QtCore import QTimer

    from yarbus.app.gui.application import application
    from yarbus.drivers.source import clock_ms

    delays_ms, show_bars = [], window.chart.show_bars

    def timed(bars: tuple) -> None:
        changed = bars != window.chart.bars
        show_bars(bars)  # returns once it has painted
        if changed:
            delays_ms.append(clock_ms() - window.frame.oldest_ms)

    window.chart.show_bars = timed
    QTimer.singleShot(60_000, window.close)
    application().exec()
    if delays_ms:
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        median_ms, late_ms = np.percentile(delays_ms, (50, 95))
        print(
            f"sample to chart: median {median_ms:.0f} ms, 95% {late_ms:.0f} ms; "
            f"peak {peak_mb:.0f} MB"
        )


FIRST_FRAME = """
import os
from yarbus.app.commands import main
from yarbus.app.gui.canvas import Canvas
paint = Canvas.paintEvent
Canvas.paintEvent = lambda self, event: (paint(self, event), self._tiles and os._exit(0))
main(["type", "--layout", "qwerty"])
"""


def window(_: Path) -> None:
    with tempfile.TemporaryDirectory() as os.environ["YARBUS_HOME"]:
        starts_s = timeit.repeat(
            lambda: subprocess.run([sys.executable, "-c", FIRST_FRAME], check=True),
            number=1,
            repeat=6,
        )
        print(f"warm start to first frame: {statistics.median(starts_s[1:]):.2f} s", flush=True)
        subprocess.run([sys.executable, "-m", __spec__.name, "--watch"], check=True)


if __name__ == "__main__":
    if sys.argv[1] == "--watch":
        watch_window()
    else:
        for part in (decoder, window):
            if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
                part(Path(sys.argv[1]))
