"""Converts a clone of a public data set: python -m tools.convert CLONE DATA

CLONE is github.com/toshikurauchi/GazeKeyboard or github.com/MarcWong/Scanpath_Analysis. The result
is the folder `gazekeyboard` or `taskvis` in DATA.
"""

import csv
import gzip
import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from yarbus import Box, YarbusError
from yarbus.app.analysis.tables import print_table
from yarbus.app.formats.folders import new_folder

PICTURE_PX = (1057, 817)
"""The source has gaze in fractions of its keyboard's picture, and keys in inches of 11 x 8.5."""
LAYOUTS = {
    "QWERTY": ("qwerty", "q"),
    "Phone": ("phone", "p"),
    "DoubleRing": ("double_ring", "dr"),
    "SingleRing": ("single_ring", "sr"),
}
KEY_PX = {"q": 77, "p": 77, "sr": 77}
RING_KEY_PX = (84, 68)
"""The double ring's outer and inner wedges, as squares of the same area."""


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", newline="") as file:
        print_table(file, columns, rows)


def read(path: Path, separator: str = ",") -> list[list[str]]:
    lines = filter(str.strip, path.read_text("utf-8").splitlines())
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def gazekeyboard(clone: Path, out: Path) -> None:
    heading, *keys = read(clone / "layout" / "key_coordinates.csv")
    rows = []
    for (name, code), (at, key) in itertools.product(LAYOUTS.values(), enumerate(keys)):
        inches = (float(key[heading.index(code + axis)]) for axis in "XY")
        x, y = (at * px / side for at, px, side in zip(inches, PICTURE_PX, (11, 8.5), strict=True))
        size = KEY_PX.get(code) or RING_KEY_PX[at % 2]
        rows.append((name, key[0].lower(), round(x, 1), round(y, 1), size, size))
    write(out / "layouts.csv", ("layout", "key", "x", "y", "width", "height"), rows)
    trials, samples = [], []
    for person in sorted((clone / "data" / "recordings").glob("P[0-9]*")):
        numbers = itertools.count(1)
        for folder, (layout, _) in LAYOUTS.items():
            for path in sorted((person / "gaze" / folder).glob("*.csv")):
                named = re.fullmatch(r"(\d+)(\D+)(\d+)", path.stem)
                if not named or not (gaze := read(path)[1:]):
                    continue
                ids = (person.name.lower(), next(numbers))
                trials.append((*ids, named[2].lower(), layout, "main", int(named[1]), named[3]))
                for t_ms, x, y, *_ in gaze:
                    place = (
                        round(float(v) * px, 1) for v, px in zip((x, y), PICTURE_PX, strict=True)
                    )
                    samples.append((*ids, round(float(t_ms) - float(gaze[0][0]), 1), *place, 1))
    columns = ("participant", "trial", "word", "layout", "study", "order", "take")
    write(out / "trials.csv", columns, trials)
    write(out / "samples.csv.gz", ("participant", "trial", "t_ms", "x", "y", "valid"), samples)
    words = (clone / "data" / "100words.txt").read_text("utf-8").lower().split()
    (out / "baseline_lexicon.txt").write_text("\n".join(words) + "\n", "utf-8")


def taskvis(source: Path, out: Path) -> None:
    (_, *charts), *people = read(source / "tasktypes.txt", "\t")
    answers = {row[0]: row[1:] for row in read(source / "answers.txt", "\t")}
    trials, fixations = [], []
    for (person, *tasks), (at, chart) in itertools.product(people, enumerate(charts)):
        if not (path := source / "fixations" / f"rec_{person.lower()}_fix_{chart}.tsv").exists():
            continue
        rows = [row for row in read(path, "\t")[1:] if row[0] == "Duration" or all(row[:4])]
        # A fixation lasts until the next that has a place, or the trial's end.
        times = [int(row[1] if row[0] == "Duration" else row[0]) for row in rows]
        own = [
            (person, chart, start, end - start, int(row[2]), int(row[3]))
            for row, (start, end) in zip(rows, itertools.pairwise(times), strict=False)
        ]
        fixations += own
        trials += [(person, chart, chart, tasks[at], answers[person][at])] * bool(own)
    write(out / "trials.csv", ("participant", "trial", "stimulus", "task", "answer_right"), trials)
    columns = ("participant", "trial", "start_ms", "duration_ms", "x", "y")
    write(out / "fixations.csv.gz", columns, fixations)
    areas = []
    for chart, name in read(source / "images.txt", "\t")[1:]:
        labels, corners = source / "labels" / Path(name).stem, defaultdict(list)
        for number, label, x, y in read(labels) if labels.exists() else ():
            corners[number, label].append((int(x), int(y)))
        for (_, label), points in corners.items():
            (xs, ys), (task, _, kind) = zip(*points, strict=True), label.partition("_")
            box = Box.from_edges(min(xs), min(ys), max(xs), max(ys))
            areas.append((chart, kind, *box, task.upper()))
        if picture := next(source.rglob(name), None):
            (out / "pictures").mkdir(exist_ok=True)
            (out / "pictures" / f"{chart}.png").write_bytes(picture.read_bytes())
    write(out / "areas.csv", ("stimulus", "label", "x", "y", "width", "height", "task"), areas)


def convert(clone: Path, data: Path) -> None:
    if (clone / "taskvis").is_dir():
        with new_folder(data / "taskvis") as out:
            taskvis(clone / "taskvis", out)
    elif (clone / "data" / "recordings").is_dir():
        with new_folder(data / "gazekeyboard") as out:
            gazekeyboard(clone, out)
    else:
        raise YarbusError(f"{clone} is a clone of neither GazeKeyboard nor Scanpath_Analysis.")


if __name__ == "__main__":
    try:
        convert(*map(Path, sys.argv[1:])) if len(sys.argv) == 3 else sys.exit(__doc__)
    except (YarbusError, OSError) as error:
        sys.exit(str(error))
