"""`yarbus experiment`"""

from pathlib import Path

import click

from ...drivers.files.word_list import read_word_list
from ...drivers.simulated.eye import CONDITIONS
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import PAPER_SCREEN
from ..formats.model_files import load_model
from ..formats.profile import Profile
from ..gui.display import require_display
from ..studies.design import LIVE_MODELS, REPETITIONS, WORDS, Design
from ..studies.run import Rig
from ..studies.sitting import simulate_sitting
from ..tracking.sources import SIMULATED, SourceChoice
from ._options import PATH, Number, choose_source, headless_option, seed_option, source_options


@click.command()
@click.argument("experiment", type=click.Choice(list(REPETITIONS), case_sensitive=False))
@source_options
@click.option("--participant", metavar="ID", default="pilot", help="The same ID resumes [pilot].")
@click.option("--out", type=PATH, default="study", show_default=True, help="The study's folder.")
@click.option("--words", metavar="FILE|A,B,…", help="The words to type [26 of three letters].")
@click.option("--repetitions", type=int, help="Of every word, or of all 30 counts [1, or 6].")
@seed_option
@click.option("--model", "model_name", metavar="NAME|FILE", help="For the live posterior.")
@click.option("--show-posterior/--hide-posterior", default=None, help="[on a second screen only]")
@click.option("--tracker-delay-ms", type=Number(0, 1000), default=0.0, help="From eye to sample.")
@click.option("--width-cm", type=Number(3, 2000), help="Of the screen's picture [as last set up].")
@click.option("--distance-cm", type=Number(5, 2000), help="From the eyes [as last set up].")
@click.option(
    "--condition",
    type=click.Choice(list(CONDITIONS)),
    default="reference",
    help="Of the simulated participant.",
)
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
    condition: str,
    headless: bool,
) -> None:
    """Run one of the paper's two experiments with a participant."""
    repetitions = REPETITIONS[experiment] if repetitions is None else repetitions
    design = Design(
        experiment, participant.strip(), seed, repetitions, _words(words), tracker_delay_ms
    )
    model = load_model(model_name or LIVE_MODELS[experiment])
    if experiment == "easy" and model.traits.by_keyboard:
        model = load_model("search")
    if model.by_letter if experiment == "easy" else not model.traits.types:
        raise YarbusError(f"The model {model.name} does not suit the {experiment} experiment.")
    if headless:
        if source.name and not source.is_simulated:
            raise YarbusError("Only the simulated participant can take part without a window.")
        rig = Rig(SIMULATED, PAPER_SCREEN, model)
        sitting = simulate_sitting(out, design, rig, CONDITIONS[condition])
    else:
        require_display("A simulated participant can run with --headless.")
        from ..gui.experiment import run_experiment

        profile = Profile()  # for the tracker and the screen only; nothing of a person's is used
        choice, sizes = choose_source(source, profile), (width_cm, distance_cm)
        sitting = run_experiment(
            out, design, model, choice, profile, sizes, CONDITIONS[condition], show_posterior
        )
    done = sitting.run.finished
    click.echo(f"{done} of {sitting.run.total} trials are recorded, in {sitting.recorder.path}")


def _words(given: str | None) -> tuple[str, ...]:
    if given is None:
        return WORDS
    is_file = "." in given or (len(given) < 200 and Path(given).is_file())
    listed = read_word_list(Path(given)).words if is_file else given.replace(",", " ").split()
    return tuple(dict.fromkeys(word.lower() for word in listed))
