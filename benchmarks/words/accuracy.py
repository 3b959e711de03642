"""How often the first guess is right. Real people, each scored by a model fitted without them.

    python -m benchmarks.words.accuracy DATA [PART ...]

The parts are results, unseen_words, offset, parts, swipe_parts and shuffled.
`shuffled` is simulated, and needs no data.
"""

import functools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import fitted_without, percent
from benchmarks.words import key_matching
from tools.datasets import everyone, real_traces
from yarbus import Lexicon, Model, load_model
from yarbus.app.analysis.words.decoding import (
    TrialFixations,
    decode_traces,
    load_lexicon,
    traces_of,
)
from yarbus.app.analysis.words.training import train
from yarbus.app.studies.design import nested_lexicons, simulated_typing_trials
from yarbus.drivers.simulated.eye import CONDITIONS
from yarbus.models.gaze.fixations import PAPER
from yarbus.models.hmm.topology import Moves
from yarbus.models.words.builtin import untrained_model

DATA = Path(sys.argv[1])
COMMON = Lexicon.for_language()


def main_set(traces: list[TrialFixations] | None = None) -> list[TrialFixations]:
    return [trace for trace in traces or everyone(DATA) if trace.trial.details["study"] == "main"]


def score(
    traces: list[TrialFixations], lexicon: Lexicon, model: Model, adapt: bool = True
) -> list[tuple]:
    """Rank (11 past the tenth), the top word's probability, and `no_word`."""
    rows = []
    for trace, posterior in decode_traces(traces, lexicon, model, adapt):
        words = [word for word, _ in posterior.top(10)] + [trace.trial.word]
        rows.append((words.index(trace.trial.word) + 1, posterior.top(1)[0][1], posterior.no_word))
    return rows


def held_out(
    traces: list[TrialFixations], lexicon: Lexicon, change: object = None, **how: bool
) -> list:
    rows = []
    for person in dict.fromkeys(trace.trial.participant for trace in traces):
        model = fitted_without(DATA, person)
        own = [trace for trace in traces if trace.trial.participant == person]
        rows += score(own, lexicon, change(model) if change else model, **how)
    return rows


def report(label: str, traces: list[TrialFixations], ranks: list[int]) -> None:
    groups = {}
    for trace, rank in zip(traces, ranks, strict=True):
        for name in (trace.trial.participant, trace.trial.keyboard.name):
            groups.setdefault(name, []).append(rank == 1)
    each = "  ".join(f"{name} {100 * np.mean(right):.1f}" for name, right in sorted(groups.items()))
    first, five = percent([r == 1 for r in ranks]), percent([1 <= r <= 5 for r in ranks])
    print(f"  {label:28} top-1 {first}  top-5 {five}  {each}", flush=True)


def compare(
    title: str, traces: list[TrialFixations], lexicon: Lexicon, rows: list, authors: bool
) -> None:
    print(f"{title}: {len(traces)} words")
    report("Yarbus", traces, [row[0] for row in rows])
    right, sure = np.array([row[0] == 1 for row in rows]), np.array([row[1] for row in rows])
    bins = np.minimum(sure * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, sure - right)).sum() / len(rows)
    print(
        f"  calibration error {error:.3f}; said no word {np.mean([r[2] > 0.5 for r in rows]):.3f}"
    )
    if authors and "baseline_rank" in traces[0].trial.details:
        report("the authors", traces, [int(t.trial.details["baseline_rank"]) for t in traces])
    matcher, grid = key_matching.Matcher(lexicon), [key_matching.DEFAULTS, *key_matching.GRID]
    ranks = np.array([matcher.ranks(trace.trial, grid) for trace in traces])
    report("key matching, defaults", traces, ranks[:, 0].tolist())
    # Tuned on the very trials that it is scored on, which flatters it.
    report("key matching, tuned", traces, ranks[:, (ranks == 1).sum(0).argmax()].tolist())


def results() -> None:
    hundred = load_lexicon(DATA / "gazekeyboard" / "baseline_lexicon.txt", uniform=True)
    compare("gazekeyboard, 100", main_set(), hundred, held_out(main_set(), hundred), True)
    compare("gazekeyboard, 50,000", main_set(), COMMON, held_out(main_set(), COMMON), False)
    traces = real_traces(DATA / "eyeswipe2")
    lexicon = load_lexicon(DATA / "eyeswipe2" / "baseline_lexicon.txt")
    pairs = zip(traces, score(traces, lexicon, load_model()), strict=True)
    traces, rows = zip(
        *((t, r) for t, r in pairs if t.trial.details["label_ok"] == "1"), strict=True
    )
    compare("eyeswipe2", list(traces), lexicon, list(rows), True)


def unseen_words() -> None:
    """The 60 prompts are few, so check that the fit has not learned them."""
    words, ranks = sorted({trace.trial.word for trace in everyone(DATA)}), {}
    for person in sorted({trace.trial.participant for trace in main_set()}):
        own = [trace for trace in main_set() if trace.trial.participant == person]
        for half in (words[::2], words[1::2]):
            rest = [
                t
                for t in everyone(DATA)
                if t.trial.participant != person and t.trial.word not in half
            ]
            rows = score(own, COMMON, train("default", rest, temper=False)[0])
            ranks |= {id(t): r[0] for t, r in zip(own, rows, strict=True) if t.trial.word in half}
    report("unseen people and words", main_set(), [ranks[id(t)] for t in main_set()])


def offset() -> None:
    """Half a QWERTY key is added to every fixation. Each person's first 20 words are not scored."""
    people = [trace.trial.participant for trace in main_set()]
    later = [people[:at].count(person) >= 20 for at, person in enumerate(people)]
    for dx, dy, adapt in ((0, 0, 1), (48, 0, 1), (0, 48, 1), (-34, -34, 1), (48, 0, 0)):
        moved = [
            t._replace(fixations=[f._replace(x=f.x + dx, y=f.y + dy) for f in t.fixations])
            for t in main_set()
        ]
        right = np.array([row[0] == 1 for row in held_out(moved, COMMON, adapt=bool(adapt))])
        print(f"offset {dx, dy} px, self-calibration {adapt}: {100 * right[later].mean():.1f}")


def changed(emission: object = dict, topology: object = lambda t: t) -> object:
    def change(model: Model) -> Model:
        parameters = {
            kind: replace(
                p, emission=p.emission | emission(p.emission), topology=topology(p.topology)
            )
            for kind, p in model.parameters.items()
        }
        return replace(model, parameters=parameters)

    return change


def without_state(state: int, instead: int) -> object:
    def merged(row: tuple) -> tuple:
        row = list(row)
        row[instead], row[state] = row[instead] + row[state], 0
        return tuple(row)

    def change(t: object) -> object:
        moves = Moves(merged(t.moves.entry), tuple(map(merged, t.moves.within)), t.moves.leave)
        return replace(t, moves=moves, first=merged(t.first), late=t.late and merged(t.late))

    return changed(topology=change)


def same_durations(values: dict) -> dict:
    return {n: 220.0 if n.endswith("_ms") else 0.8 for n in values if n.endswith(("_ms", "log_sd"))}


PARTS = {
    "nothing": None,
    "durations": changed(same_durations),
    "fixations on the way": changed(lambda _: {"way_share": 0.001}),
    "fixations near the last": changed(lambda _: {"near_share": 0.001}),
    "noticing and spotting": changed(lambda _: {"noticing": 0.0, "spotting": 0.0}),
    "the again state": without_state(1, 0),
    "the similar state": without_state(2, 3),
    "skipped letters": changed(topology=lambda t: replace(t, skip=0.0)),
    "a missed first letter": changed(topology=lambda t: replace(t, skip_first=0.0)),
    "flight from the first letter": changed(lambda _: {"flight_share": 0.001}),
    "fixations after the word": changed(topology=lambda t: replace(t, linger=1e-9)),
}


def parts() -> None:
    """Each part switched off in turn, without refitting, at 10,000 words."""
    lexicon = Lexicon.for_language("en", 10_000)
    runs = {name: functools.partial(held_out, main_set(), lexicon, c) for name, c in PARTS.items()}
    runs["self-calibration"] = lambda: held_out(main_set(), lexicon, adapt=False)
    bare = [t._replace(trial=replace(t.trial, samples=[])) for t in main_set()]
    runs["glimpses"] = lambda: held_out(bare, lexicon)
    fixed = main_set(real_traces(DATA / "gazekeyboard", PAPER))
    runs["the adaptive I-VT"] = lambda: held_out(fixed, lexicon)
    for name, run in runs.items():
        ranks = np.array([row[0] for row in run()])
        print(
            f"without {name:24} {100 * np.mean(ranks == 1):.1f} / {100 * np.mean(ranks <= 5):.1f}"
        )


def swipe_parts() -> None:
    """The same on eyeswipe2, whose traces end by leaving the keyboard."""
    lexicon = load_lexicon(DATA / "eyeswipe2" / "baseline_lexicon.txt")
    traces = [t for t in real_traces(DATA / "eyeswipe2") if t.trial.details["label_ok"] == "1"]
    for name, change in PARTS.items():
        rows = score(traces, lexicon, change(load_model()) if change else load_model())
        print(f"eyeswipe2 without {name:24} {100 * np.mean([row[0] == 1 for row in rows]):.1f}")


def shuffled() -> None:
    lexicons = nested_lexicons()
    for condition in CONDITIONS:
        trials = simulated_typing_trials(CONDITIONS[condition], people=40)
        models = {name: load_model(name) for name in ("dschmm", "default")}
        models["default, untrained"] = untrained_model("default")
        for name, model in models.items():
            traces = list(traces_of(trials, model.usual_ivt))
            scores = [score(traces, lexicons[n], model, not model.is_from_paper) for n in (26, 312)]
            each = " / ".join(percent([row[0] == 1 for row in rows]) for rows in scores)
            print(f"simulated, {condition}, {len(traces)} trials, {name}: {each}", flush=True)


if __name__ == "__main__":
    for part in (results, unseen_words, offset, parts, swipe_parts, shuffled):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
