"""Made-up people at a desk, whose tasks differ in how the eyes move."""

import numpy as np

from yarbus import Fixation
from yarbus.stimuli.study import Study, Viewing

TASKS = ("read", "search", "watch")


def activity(task, count, rng, start_ms=0.0, origin=(100, 100), zoom=1):
    if task == "read":
        xy = [(70 * (n % 10), 30 * (n // 10 % 12)) for n in range(count)]
        xy += rng.normal(0, 6, (count, 2))
    else:
        xy = rng.normal((300, 150), 200 if task == "search" else 50, (count, 2))
    durations = rng.lognormal(np.log(600 if task == "watch" else 210), 0.3, count)
    starts = start_ms + np.cumsum([0, *durations[:-1] + 30])
    table = np.column_stack([starts, starts + durations, zoom * xy + origin])
    return [Fixation(*row) for row in table.tolist()]


def joined(plan):
    rng, fixations = np.random.default_rng(5), []
    for task, count in plan:
        fixations += activity(task, count, rng, fixations[-1].end_ms + 30 if fixations else 0)
    return fixations


def desk(people, repeats=2, stimulus="desk", shift_px=0, zoom=1):
    trials = []
    for person in people:
        rng = np.random.default_rng(ord(person))
        for number, task in enumerate(TASKS * repeats):
            origin = shift_px + rng.uniform(0, 600, 2)
            fixations = activity(task, 30, rng, 0, origin, zoom)
            trials.append(Viewing(person, str(number), stimulus, fixations, task))
    return Study(trials, px_per_deg=40)
