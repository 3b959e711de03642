"""Six activities at a desk, each person left out in turn. Real people (Lan and others, 2020).

python -m benchmarks.tasks.desk DATA windows|streams
"""

import itertools
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from yarbus import Fixation, SceneInference, load_study, train_study
from yarbus.app.analysis.tasks.cross_validation import cross_validate
from yarbus.models.tasks.switching import Span
from yarbus.stimuli.study import Viewing

DEVELOPMENT = ("P1", "P4", "P7")
"""Choices of form are made on these people's scores."""
STREAMS = 10
"""For each person."""
_WINDOW_MS, _SHORTEST_MS, _LONGEST_MS = 30_000, 20_000, 120_000


def windows(data: Path) -> None:
    result = cross_validate(load_study(data / "desktop"), folds=6, jobs=None)
    print(result)
    people = np.array([trial.participant for trial in result.study.trials])
    for method in result.chances:
        show(method, {p: result.right(method)[people == p].mean() for p in sorted(set(people))})
    confusions = result.truth.T @ result.guesses(result.model)
    for task, row in zip(result.tasks, confusions, strict=True):
        print(f"{task:8} was read as", dict(zip(result.tasks, row.round().tolist(), strict=True)))


def streams(data: Path) -> None:
    study = load_study(data / "desktop")
    right: dict[str, dict[str, float]] = {"smoothed": {}, "live": {}, "live, no switching": {}}
    delays_s = []
    for person in sorted({trial.participant for trial in study.trials}):
        others = [trial for trial in study.trials if trial.participant != person]
        model = train_study(replace(study, trials=others), model="task")
        changing, steady = (SceneInference((), model, "desk", changing=c) for c in (True, False))
        own = [trial for trial in study.trials if trial.participant == person]
        shares = []
        for seed in range(STREAMS):
            fixations, truth = joined(own, np.random.default_rng([seed, *person.encode()]))
            live = live_spans(changing, fixations)
            answers = changing.spans(fixations), live, live_spans(steady, fixations)
            shares.append([share_right(spans, truth) for spans in answers])
            delays_s += [delay_s(live, span) for span in truth[1:]]
        for scores, share in zip(right.values(), np.mean(shares, 0), strict=True):
            scores[person] = share
    for name, scores in right.items():
        show(name, scores)
    found = [delay for delay in delays_s if delay < np.inf]
    print(
        f"Of {len(delays_s)} switches, the new task led in {len(found) / len(delays_s):.1%}. "
        f"Quartiles of the delay in those: {np.percentile(found, (25, 50, 75)).round(1)} s. "
        f"Median of all: {np.median(delays_s):.1f} s."
    )


def joined(
    trials: Sequence[Viewing], rng: np.random.Generator
) -> tuple[list[Fixation], list[Span]]:
    """A random stretch of each of one person's activities, in random order, and the true spans.

    Each stretch is moved to begin where the last one ended, so that no jump gives a switch away.
    """
    stream, truth = list[Fixation](), list[Span]()
    for task in rng.permutation(sorted({trial.task for trial in trials})).tolist():
        own = [trial for trial in trials if trial.task == task]  # they follow each other
        table = np.vstack(
            [
                np.add(trial.fixations, (at * _WINDOW_MS, at * _WINDOW_MS, 0, 0))
                for at, trial in enumerate(own)
                if trial.fixations
            ]
        )
        length_ms = rng.uniform(_SHORTEST_MS, _LONGEST_MS)
        start_ms = rng.uniform(0, len(own) * _WINDOW_MS - length_ms)
        table = table[(start_ms <= table[:, 0]) & (table[:, 1] <= start_ms + length_ms)]
        if stream:  # its first fixation is laid on the last so far, and dropped
            table = (table + np.subtract(stream[-1], table[0])[[1, 1, 2, 3]])[1:]
        stream += [Fixation(*row) for row in table.tolist()]
        truth.append(Span(truth[-1].end_ms if truth else table[0, 0], table[-1, 1], task))
    return stream, truth


def live_spans(inference: SceneInference, fixations: Sequence[Fixation]) -> list[Span]:
    """The leading task holds from the end of one fixation to the end of the next."""
    leading = inference.course(fixations, range(len(fixations))).argmax(1)
    edges = itertools.pairwise([fixations[0].start_ms, *(f.end_ms for f in fixations)])
    return [Span(*ends, inference.tasks[at]) for ends, at in zip(edges, leading, strict=True)]


def share_right(spans: Sequence[Span], truth: Sequence[Span]) -> float:
    right_ms = sum(
        max(min(span.end_ms, true.end_ms) - max(span.start_ms, true.start_ms), 0)
        for span, true in itertools.product(spans, truth)
        if span.task == true.task
    )
    return right_ms / (truth[-1].end_ms - truth[0].start_ms)


def delay_s(live: Sequence[Span], true: Span) -> float:
    """Until the new task first leads. Infinite if it does not before the next switch."""
    starts_ms = (
        max(span.start_ms, true.start_ms)
        for span in live
        if span.task == true.task and true.start_ms < span.end_ms and span.start_ms < true.end_ms
    )
    return (min(starts_ms, default=np.inf) - true.start_ms) / 1000


def show(name: str, by_person: dict[str, float]) -> None:
    groups = {
        "all": list(by_person),
        "development": DEVELOPMENT,
        "others": [person for person in by_person if person not in DEVELOPMENT],
    } | {person: [person] for person in by_person}
    means = (f"{g} {100 * np.mean([by_person[p] for p in ps]):.1f}" for g, ps in groups.items())
    print(f"{name:20}", *means, sep="  ", flush=True)


if __name__ == "__main__":
    {"windows": windows, "streams": streams}[sys.argv[2]](Path(sys.argv[1]))
