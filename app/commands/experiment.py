"""`yarbus experiment`: runs one of the paper's experiments, a text-entry study or a design file."""

from contextlib import ExitStack
from pathlib import Path

import click

from ...drivers.files.word_list import read_word_list
from ...drivers.simulated.eye import CONDITIONS, TYPING
from ...models.words.model import Model
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import PAPER_SCREEN
from ..formats.model_files import load_model, load_scene_model
from ..formats.profile import Profile
from ..gui.display import require_display
from ..studies.design import LIVE_MODELS, PICTURES, REPETITIONS, WORDS, Design
from ..studies.plans import read_plan
from ..studies.publishing import json_lines, lsl_markers
from ..studies.run import Apparatus
from ..studies.sitting import simulate_sitting
from ..studies.text_entry.sitting import PhraseSitting
from ..tracking.sources import SIMULATED, SourceChoice
from ._changing import changing_options
from ._options import PATH, Number, choose_source, headless_option, seed_option, source_options
from ._phrases import PhraseOptions, phrase_options, run_sitting


@click.command()
@click.argument("experiment", metavar="easy|typing|phrases|DESIGN.toml")
@source_options
@click.option("--participant", metavar="ID", default="pilot", help="The same ID resumes [pilot].")
@click.option("--out", type=PATH, default="study", show_default=True, help="The study's folder.")
@click.option("--words", metavar="FILE|A,B,…", help="The words to type [26 of three letters].")
@click.option("--repetitions", type=int, help="Of every word, or of every trial [1; easy 6].")
@seed_option
@click.option("--model", "model_name", metavar="NAME|FILE", help="For the live posterior.")
@click.option("--show-posterior/--hide-posterior", default=None, help="[on a second screen only]")
@click.option("--tracker-delay-ms", type=Number(0, 1000), default=0.0, help="From eye to sample.")
@click.option("--width-cm", type=Number(3, 2000), help="Of the screen's picture [as last set up].")
@click.option("--distance-cm", type=Number(5, 2000), help="From the eyes [as last set up].")
@click.option(
    "--condition",
    type=click.Choice(list(CONDITIONS)),
    help="Of the simulated participant [reference; for phrases, one fitted to real typists].",
)
@click.option(
    "--json-lines", "lines", type=PATH, help="Append the live posterior here; - prints it."
)
@click.option("--lsl-out", metavar="NAME", help="Publish it as an LSL stream of this name.")
@changing_options
@phrase_options
@headless_option
def command(
    experiment: str,
    source: SourceChoice,
    participant: str,
    out: Path,
    words: str | None,
    repetitions: int | None,
    seed: int,
    model_name: str | None,
    show_posterior: bool | None,
    tracker_delay_ms: float,
    width_cm: float | None,
    distance_cm: float | None,
    condition: str | None,
    lines: Path | None,
    lsl_out: str | None,
    span_s: float | None,
    study: PhraseOptions,
    headless: bool,
) -> None:
    """Run one of the paper's experiments, a text-entry study (phrases), or a design file."""
    if headless and source.name and not source.is_simulated:
        raise YarbusError("Only the simulated participant can take part without a window.")
    if span_s and experiment.lower() in ("phrases", *REPETITIONS):
        raise YarbusError("--changing is for a design file.")
    if experiment.lower() == "phrases":
        if (
            words
            or lines
            or lsl_out
            or tracker_delay_ms
            or (repetitions, show_posterior) != (None, None)
        ):
            raise YarbusError("phrases takes no --words, --repetitions, delay or live posterior.")
        visit = PhraseSitting(out, study.design(seed), participant.strip(), study.dwell_ms)
        eye, model = CONDITIONS.get(condition or "", TYPING), load_model(model_name or "default")
        run_sitting(visit, None if headless else source, model, (width_cm, distance_cm), eye)
        return
    if strays := [name for name, value in study._asdict().items() if value is not None]:
        raise YarbusError(f"--{strays[0].replace('_', '-')} is for `experiment phrases`.")
    condition = condition or "reference"
    if (name := experiment.lower()) in REPETITIONS:
        model, plan = _paper_model(name, model_name), None
    elif Path(experiment).is_file():
        name, model, plan = PICTURES, load_scene_model(model_name), read_plan(Path(experiment), out)
        if model.tasks and (unknown := plan.prompts.keys() - set(model.tasks)):
            raise YarbusError(f"The model was not trained on the task {min(unknown)}.")
    else:
        raise YarbusError(f"{experiment} is not easy, typing, phrases or a design file.")
    repetitions = REPETITIONS.get(name, 1) if repetitions is None else repetitions
    design = Design(
        name, participant.strip(), seed, repetitions, _words(words), tracker_delay_ms, plan
    )
    with ExitStack() as stack:
        watchers = [stack.enter_context(json_lines(lines))] if lines else []
        watchers += [lsl_markers(lsl_out)] if lsl_out else []
        if headless:
            apparatus = Apparatus(SIMULATED, PAPER_SCREEN, model, span_s)
            sitting = simulate_sitting(out, design, apparatus, CONDITIONS[condition], watchers)
        else:
            require_display("A simulated participant can run with --headless.")
            from ..gui.experiment import run_experiment

            profile = Profile()  # for the tracker and the screen only; nothing of a person's
            choice, sizes = choose_source(source, profile), (width_cm, distance_cm)
            sitting = run_experiment(
                out,
                design,
                model,
                choice,
                profile,
                sizes,
                CONDITIONS[condition],
                show_posterior,
                watchers,
                span_s,
            )
    done = f"{sitting.run.finished} of {sitting.run.total} trials"
    click.echo(f"{done} are recorded, in {sitting.recorder.path}", err=str(lines) == "-")


def _paper_model(experiment: str, name: str | None) -> Model:
    model = load_model(name or LIVE_MODELS[experiment])
    if experiment == "easy" and model.traits.by_keyboard:
        model = load_model("search")
    if model.by_letter if experiment == "easy" else not model.traits.types:
        raise YarbusError(f"The model {model.name} does not suit the {experiment} experiment.")
    return model


def _words(given: str | None) -> tuple[str, ...]:
    if given is None:
        return WORDS
    is_file = "." in given or (len(given) < 200 and Path(given).is_file())
    listed = read_word_list(Path(given)).words if is_file else given.replace(",", " ").split()
    return tuple(dict.fromkeys(word.lower() for word in listed))
