"""What the models make of simulated gaze, for comparison with release 4c6400a.

Run with that release, where `builtin` and `training` lay directly in `models`, this file wrote
`tests/stored/2/posteriors.json.gz`. Run it again after a deliberate change to a model. The gaze is
made here, so that changing the simulator changes nothing.
"""

import functools
import gzip
import hashlib
import itertools
import json
import math
import random
import tempfile
from dataclasses import astuple
from pathlib import Path
from unittest import mock

import msgspec
import numpy as np
from click.testing import CliRunner

import yarbus
from yarbus import Area, Box, Fixation, Item, Lexicon, Sample
from yarbus.app.commands import main
from yarbus.models.gaze.calibration import fit_calibration
from yarbus.models.gaze.ivt import IvtSettings
from yarbus.models.language.personal import PersonalWords, Vocabulary
from yarbus.models.language.prior import Context
from yarbus.models.language.script import LANGUAGES, script_for
from yarbus.models.words import builtin, training
from yarbus.stimuli.screen import Screen

STORED = Path(__file__).parents[1] / "stored" / "2" / "posteriors.json.gz"
CASES = {}
PX_PER_DEG = 40
KEYS = Box(500, 300, 1000, 300)
SPACE_BAR = Box(500, 510, 500, 80)


def case(*variants):
    """Registers a function as a case for each tuple of arguments."""

    def register(function):
        for arguments in variants or [()]:
            name = "-".join(map(str, (function.__name__, *arguments))).replace(" ", "_")
            CASES[name] = functools.partial(function, *arguments)
        return function

    return register


def plain(value):
    """As JSON holds it, to ten significant digits."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    return float(f"{value:.10g}") if isinstance(value, float) else value


def released_fields(adaptation):
    """A good tracker has no error field, which was added since."""
    *fields, errors = astuple(adaptation)
    assert errors is None
    return fields


def checksum(table):
    """The row count, and column sums in which each row has its own weight."""
    rows = np.array(table, float).reshape(len(table), -1) if len(table) else np.zeros((0, 1))
    return [len(rows), *(np.cos(np.arange(len(rows))) @ rows).tolist()]


def gaze(targets, rng, rate_hz=60, noise_px=3.0, durations_ms=(140, 420)):
    """Fixations on `targets`, joined by saccades on the main sequence that sometimes curve."""
    t_ms, samples, step_ms, (x, y) = 0.0, [], 1000 / rate_hz, targets[0]
    for to_x, to_y in targets:
        saccade_ms = 21 + 2.2 * math.dist((x, y), (to_x, to_y)) / PX_PER_DEG
        start_ms, stop_ms = t_ms, t_ms + saccade_ms + rng.uniform(*durations_ms)
        bend_px = rng.choice([0, 0, 0, 110])
        while t_ms < stop_ms:
            share = 0.5 - 0.5 * math.cos(math.pi * min((t_ms - start_ms) / saccade_ms, 1))
            at_x = x + share * (to_x - x)
            at_y = y + share * (to_y - y) + bend_px * math.sin(math.pi * share)
            samples.append(Sample(t_ms, rng.gauss(at_x, noise_px), rng.gauss(at_y, 1.5 * noise_px)))
            t_ms += step_ms
        x, y = to_x, to_y
    return samples


def trace(letters, keyboard, rng):
    """Gaze with an offset, strays and refixations. A space is the bar, and ^ is the text."""
    targets, others = [], {" ": SPACE_BAR[:2], "^": (500, -200), "_": (300, 700)}
    for letter, _ in itertools.groupby(letters):
        x, y = others.get(letter) or keyboard.keys[letter][:2]
        if rng.random() < 0.15:
            targets.append((x + rng.gauss(0, 120), y + rng.gauss(0, 60)))
        for _ in range(rng.choice([1, 1, 1, 2])):
            targets.append((rng.gauss(x + 14, 18), rng.gauss(y - 10, 18)))
    samples = gaze(targets, rng)[rng.choice([0, 0, 14]) :]
    return samples, list(yarbus.detect_fixations(samples, PX_PER_DEG))


@functools.cache
def common_words():
    return Lexicon.for_language("en", 1500)


@functools.cache
def wandering(rate_hz, noise_px):
    """Saccades of every size, with drift, spikes, blinks, missing rows and an uneven clock."""
    rng, targets = random.Random(rate_hz), [(900.0, 500.0)]
    for _ in range(24 if rate_hz > 200 else 90):
        size_px, angle = 12 * 30 ** rng.random(), rng.uniform(0, math.tau)
        x, y = targets[-1]
        targets.append((x + size_px * math.cos(angle), y + size_px * math.sin(angle)))
    samples, lost_until_ms = [], -1.0
    for t_ms, x, y, *_ in gaze(targets, rng, rate_hz, noise_px, (30, 330)):
        if rng.random() < 0.6 / rate_hz:
            lost_until_ms = t_ms + rng.uniform(20, 320)
        x += 130 * math.sin(t_ms / 400) * (t_ms % 6000 > 4500)
        y += 90 * (rng.random() < 0.5 / rate_hz)
        if t_ms > lost_until_ms or t_ms % 4000 < 2000:
            stamp_ms = t_ms + rng.uniform(-150, 150) / rate_hz
            samples.append(Sample(stamp_ms, x, y, t_ms > lost_until_ms))
    return samples


@case(*itertools.product([12, 30, 60, 120, 500], [1.0, 6.0, 18.0]))
def fixations(rate_hz, noise_px):
    found = {}
    presets = {
        "adaptive": "adaptive",
        "paper": "paper",
        "pointer": "pointer",
        "first": IvtSettings(),
    }
    for name, settings in presets.items():
        detector, ended, live = yarbus.FixationDetector(PX_PER_DEG, settings), [], []
        for sample in wandering(rate_hz, noise_px):
            ended += [(sample.t_ms, *fixation) for fixation in detector.update(sample)]
            live.append(detector.current or (0, 0, 0, 0))
        found[name] = checksum(ended), checksum(live), detector.flush()
    return found


@case((3, 5), (3, 9), (6, 9), (6, 13))
def calibration(terms, count):
    rng = random.Random(count)
    targets = [(rng.uniform(100, 1800), rng.uniform(100, 1000)) for _ in range(count)]
    raw = [
        (rng.gauss(x / 9 + y * y / 9e4, 0.5), rng.gauss(y / 7 - x / 90, 0.5)) for x, y in targets
    ]
    raw[2] = (raw[2][0] + 400, raw[2][1])
    fitted, left_out = fit_calibration(raw, targets, terms, "test", Screen())
    points = [fitted.apply(Sample(0, *xy))[1:3] for xy in [*raw, (-900, 900)]]
    fields = msgspec.to_builtins(fitted)
    assert fields.pop("error_xy_deg", None) is None  # it was added since, and comes from validation
    return fields, left_out, points


@case(
    *(("default", layout) for layout in ("qwerty", "alphabetical", "random", "large")),
    *((model, "random") for model in ("top-down", "sshmm", "dswhmm", "dschmm", "tshmm")),
)
def words(model, layout):
    keyboard, rng, found = yarbus.make_keyboard(layout, KEYS), random.Random(1), []
    decoder = yarbus.Decoder(common_words(), keyboard, PX_PER_DEG, model, adapt=True)
    for at, word in enumerate(["water", "please", "a", "friend", "xqkj", "little", "good"]):
        samples, fixations = trace(word, keyboard, rng)
        for fixation in fixations:
            pending = decoder.posterior(fixation, samples).top_typing(2)
            decoder.update(fixation, samples)
        posterior = decoder.posterior()
        likelihoods = posterior.log_likelihoods
        found.append(
            {
                "pending": [chance for _, chance in pending],
                "top": [chance for _, chance in posterior.top(4)],
                "word": posterior.probability(word),
                "typing": posterior.typing_probability(word),
                "no_word": posterior.no_word,
                "log_likelihoods": checksum(likelihoods[likelihoods > -200]),
                "attention": " ".join(map(":".join, decoder.attention(fixations, word))),
            }
        )
        decoder.end_word(None if at % 3 == 1 else word)
    return found, released_fields(decoder.adaptation)


def sentence_state(decoder):
    reading = decoder.best()
    return [tuple(word) for word in reading.words], reading.aimless, decoder.n_best(4)


@case(
    ("default", "bar", "I said. Could you", "please bring^ some more waterto me"),
    ("default", "below", "", "iwant_to go_home n^ow"),
    ("default", "bar", "", "qzxpqmzpxqw"),
    ("dschmm", "bar", "It is", "a good day"),
)
def sentences(model, space, context, letters):
    keyboard = yarbus.make_keyboard("qwerty", KEYS)
    decoder = yarbus.SentenceDecoder(
        common_words(), keyboard, PX_PER_DEG, model, space=SPACE_BAR if space == "bar" else None
    )
    decoder.start(context)
    samples, fixations = trace(letters, keyboard, random.Random(2))
    live = []
    for at, fixation in enumerate(fixations):
        if at % 5 == 0:
            reading = decoder.best(fixation, samples)
            live.append((reading.text, reading.aimless, sum(w.settled for w in reading.words)))
        decoder.update(fixation, samples)
    return live, sentence_state(decoder), released_fields(decoder.learned())


@case()
def long_passage():
    """Words that would stay open settle by their age, and the oldest teach nothing."""
    keyboard, found = yarbus.make_keyboard("qwerty", KEYS), []
    lexicon = Lexicon(["we", "go", "to", "town", "now", "not"], [6, 5, 4, 3, 2, 1])
    decoder = yarbus.SentenceDecoder(lexicon, keyboard, PX_PER_DEG, open_words=999)
    for at, fixation in enumerate(trace("wegototown now^" * 18, keyboard, random.Random(9))[1]):
        decoder.update(fixation)
        found.append(sum(word.settled for word in decoder.best().words) if at % 25 == 0 else 0)
    return checksum(found), decoder.best().text, released_fields(decoder.learned())


@case()
def repairs():
    keyboard, found = yarbus.make_keyboard("qwerty", KEYS), []
    decoder = yarbus.SentenceDecoder(common_words(), keyboard, PX_PER_DEG, space=SPACE_BAR)
    _, fixations = trace("wewantto see theold car in town", keyboard, random.Random(3))
    for fixation in fixations[:-6]:
        decoder.update(fixation)
    decoder.rescore({text: -30.0 + 2 * at for at, (text, _) in enumerate(decoder.n_best(5))})
    found.append(sentence_state(decoder))
    for fixation in fixations[-6:-3]:
        decoder.update(fixation)
    found.append(sentence_state(decoder))
    for index, word in [(-2, None), (1, "Went"), (2, "Oksanka"), (1, ""), (-1, None), (3, None)]:
        rivals = [rival for rival, _ in decoder.best().words[index].alternatives]
        decoder.fix(index, [*rivals, "so"][0] if word is None else word)
        found.append(sentence_state(decoder))
    decoder.drop_last()
    found.append(sentence_state(decoder))
    for fixation in fixations[-3:]:
        decoder.update(fixation)
    return found, sentence_state(decoder), released_fields(decoder.learned())


@case(("search",), ("sshmm",), ("dswhmm",), ("top-down",))
def objects(model):
    rng = random.Random(4)
    shapes, colours = ("horizontal", "vertical", "k", "o"), ("red", "green", "blue")
    items = [
        Item(90 * (at % 4), 80 * (at // 4), shapes[at % 4], colours[at % 3]) for at in range(12)
    ]
    tasks = {"red": [0, 3, 6, 9], "vertical": [1, 5, 9], "letters": [2, 3, 6, 7, 10, 11]}
    inference = yarbus.TaskInference(items, tasks, model, {"red": 1, "vertical": 2, "letters": 3})
    fixations, found = [], []
    for at in (4, 1, 5, 5, 8, 9, 2, 1):
        x, y = rng.gauss(items[at].x + 25, 12), rng.gauss(items[at].y - 20, 12)
        fixations.append(Fixation(0, rng.uniform(120, 450), x, y))
        found.append(inference.posterior(fixations[-1]))
        inference.update(fixations[-1])
    return found, [inference.attention(fixations, task) for task in tasks]


AREAS = [
    Area("Title", 600, 60, 500, 50),
    Area("bar", 300, 400, 60, 300, "value"),
    Area("bar", 420, 450, 60, 200, "value"),
    Area("legend", 950, 200, 160, 120, "filter"),
    Area("peak", 700, 250, 0, 0, "extreme"),
]


def viewing(areas, task, rng, count, offset_px=0):
    wanted, fixations = [area for area in areas if area.task == task] or areas, []
    for _ in range(count):
        area = rng.choice(wanted if rng.random() < 0.35 else areas)
        x, y = rng.gauss(area.x, 50), rng.gauss(area.y + offset_px, 50)
        fixations.append(
            Fixation(0, rng.lognormvariate(5.3 + 0.2 * (area.task == task), 0.4), x, y)
        )
    return fixations


@case((None,), (25,))
def areas(px_per_deg):
    inference = yarbus.SceneInference(AREAS, yarbus.load_scene_model("areas-hmm"), "", px_per_deg)
    fixations, found = viewing(AREAS, "filter", random.Random(5), 12), [inference.posterior()]
    for fixation in fixations:
        inference.update(fixation)
        found.append(inference.posterior())
    return found, [[state.name for state in inference.attention(fixations, "value")]]


def study(people, pictures, tasks):
    rng, trials, fixations, areas = random.Random(6), [], [], []
    for at, picture in enumerate(pictures):
        shown = [area._replace(x=area.x + 40 * at) for area in AREAS[at % 2 : 5 - at // 2]]
        areas += [(picture, *area) for area in shown]
        for number, person in enumerate(people):
            for task in tasks[: 1 if at == 2 else None]:
                trials.append((person, f"{picture} {task}", picture, task))
                seen = viewing(shown, task, rng, rng.choice([5, 9, 14, 45]), 25 * number - 25)
                fixations += [(*trials[-1][:2], *fixation[1:]) for fixation in seen]

    def table(rows, names):
        return dict(zip(names.split(), map(list, zip(*rows, strict=True)), strict=True))

    return yarbus.load_study(
        table(trials, "participant trial stimulus task"),
        35,
        fixations=table(fixations, "participant trial duration_ms x y"),
        areas=table(areas, "stimulus label x y width height task"),
    )


@case(("abc", "pqr", "value filter extreme"), ("a", "pq", "value filter"))
def training_on_pictures(people, pictures, tasks):
    trained_on = study(people, pictures, tasks.split())
    model = yarbus.train_study(trained_on)
    fixations, found = viewing(AREAS, "filter", random.Random(7), 8), []
    for stimulus, shown in (("p", AREAS), ("p", []), ("new", AREAS[1:3]), ("new", [])):
        inference = yarbus.SceneInference(shown, model, stimulus)
        found.append([inference.posterior(), inference.posterior(fixations[0])])
        for fixation in fixations:
            inference.update(fixation)
        found.append([inference.posterior(), inference.attention(fixations, "value")])
    rows = yarbus.infer_tasks(trained_on, model, first=6)
    return msgspec.to_builtins(model), found, [row["probability"] for row in rows]


@case(("sshmm", "random"), ("dswhmm", "random"), ("tshmm", "random"), ("default", "qwerty"))
def training_on_words(model, layout):
    keyboard, rng = yarbus.make_keyboard(layout, KEYS), random.Random(8)
    typed = ["water", "please", "help", "friend", "good", "make", "you", "night"]
    tables = {
        "layouts": [("layout", "key", "x", "y", "width", "height")]
        + [(layout, letter, *box) for letter, box in keyboard.keys.items()],
        "trials": [("participant", "trial", "layout", "word")]
        + [("p", at, layout, word) for at, word in enumerate(typed)],
        "samples": [("participant", "trial", "t_ms", "x", "y")]
        + [
            ("p", at, *sample[:3])
            for at, word in enumerate(typed)
            for sample in trace(word, keyboard, rng)[0]
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in tables.items():
            lines = (",".join(map(str, row)) + "\n" for row in rows)
            Path(folder, f"{name}.csv").write_text("".join(lines))
        out = Path(folder, "model.json")
        command = ["train", folder, "--model", model, "--px-per-deg", "40", "--out", str(out)]
        with mock.patch.object(training, "MOST_ITERATIONS", 3 if model == "default" else 25):
            printed = CliRunner().invoke(main, command, catch_exceptions=False).stdout
        fitted = json.loads(out.read_bytes())
    history = [float(line.split()[-1]) for line in printed.splitlines()[:-1]]
    return history, fitted["parameters"], fitted["similar"]


@case(("default",), ("search",))
def starting_values(model):
    return msgspec.to_builtins(builtin.untrained_model(model))


@case()
def scripts():
    """A hash of each language's letters, marks and rules."""
    hashes = {}
    for language in LANGUAGES:
        script = script_for(language)
        fields = [sorted(v) if isinstance(v, frozenset) else v for v in astuple(script)]
        text = json.dumps([*fields, script.alphabet, script.more_letters])
        hashes[language] = hashlib.sha256(text.encode()).hexdigest()[:12]
    return hashes


CONTEXTS = [
    ("", ""),
    ("I would like a cup of", ""),
    ("The window is open. Please close the", ""),
    ("", "Hello. Would you like some water?"),
    ("Tell John that Zzyzx is", "Where is Mary?"),
    ("Give me 20", ""),
]


@case()
def priors():
    lexicon = common_words().changed({"ml": 1e-5, "zzyzx": 1e-6}, {"very"})
    model = yarbus.LanguageModel(lexicon)
    return [
        (model.next_words(text, 4, partner), checksum(np.log(model.prior(text, partner))))
        for text, partner in CONTEXTS
    ]


@case(("en",), ("de",))
def personal_priors(language):
    lexicon = (
        common_words()
        if language == "en"
        else Lexicon(["ich", "will", "tee", "the"], [4, 3, 2, 1], "de")
    )
    vocabulary = Vocabulary(lexicon, PersonalWords())
    vocabulary.learn_text("Ask Oksanka. I would like a cup of tea, Oksanka. Ich will Tee. " * 3)
    for sentence in ["Please close the door", "Close the window", "Please close the door"]:
        for at, word in enumerate(sentence.split()):
            vocabulary.learn(word, " ".join(sentence.split()[:at]))
    vocabulary.unlearn("window", "Close the")
    contexts = [Context(*texts) for texts in [*CONTEXTS, ("Ich",)]]
    return [
        (
            vocabulary.next_words(context, 3),
            vocabulary.completions(context, "t", 2),
            checksum(np.log(vocabulary.prior_after(context))),
        )
        for context in contexts
    ]


@case(("en", 50_000), ("de", 10_000), ("fr", 3000), ("el", 2000), ("tr", 2000))
def lexicon(language, size):
    words = Lexicon.for_language(language, size)
    shown = [word for word in words.words if words.display(word) != word]
    return words.name, words.digest, len(shown), [words.display(word) for word in shown[:20]]


@case(("llama", "en"), ("gpt2", "de"))
def neural_priors(family, language):
    from tiny_language_models import write_tiny_model

    lexicon = Lexicon(["i", "want", "water", "tea", "go", "the"], [6, 5, 4, 3, 2, 1], language)
    with tempfile.TemporaryDirectory() as folder:
        model = yarbus.LanguageModel(lexicon, write_tiny_model(Path(folder), family))
    texts = [*CONTEXTS[:4], ("yes\n\nso i’m here. and", "are  you? i am"), ("la di da " * 75, "")]
    priors = [model.prior(*pair) for pair in texts]
    scores = [
        model.neural.log_probabilities(Context(*pair), ["i go. we go", "tea"], language)
        for pair in texts
    ]
    return priors, scores


if __name__ == "__main__":
    results = {name: plain(run()) for name, run in CASES.items()}
    STORED.write_bytes(gzip.compress(json.dumps(results).encode(), mtime=0))
