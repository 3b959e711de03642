"""`yarbus export`: writes recorded gaze as CSV, BIDS, trial folders or pictures."""

import itertools
import logging
from dataclasses import replace
from pathlib import Path

import click

from ...models.gaze.fixations import ADAPTIVE, IvtSettings, detect_fixations
from ...models.tasks.pictures import adapted_trials, inferences
from ...models.tasks.scene_model import SceneModel
from ...stimuli.errors import YarbusError
from ...stimuli.keyboard import Keyboard
from ...stimuli.study import Study
from ...stimuli.trial import Trial
from ..analysis.export import export_bids, export_events, export_trials, export_words
from ..analysis.gaze import Gaze, GazeFileOptions, in_pixels
from ..analysis.loading import iter_trials
from ..analysis.plots import save_figure, scan_path_plot
from ..analysis.tables import FIXATION_COLUMNS, SAMPLE_COLUMNS, sample_row, write_table
from ..analysis.tasks.examples import InferredTrial, example
from ..analysis.tasks.export import export_inferences, export_study
from ..analysis.tasks.scan_paths import attention_plot
from ..analysis.words.decoding import traces_of
from ..formats.folders import new_folder, refuse_existing
from ..formats.model_files import load_scene_model
from ..formats.recording import Recording, is_recording
from ..formats.recording.records import Started
from ..studies.folders import is_study, load_study
from ._contribution import consent_option, export_contribution, licence_option
from ._options import PATH, Number, file_options, ivt_option, px_per_deg_option

MOST_PANELS = 12
_MOST_DRAWN_SAMPLES = 100_000
_log = logging.getLogger(__name__)


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--format",
    "kind",
    type=click.Choice(
        ["csv", "bids", "trials", "study", "picture", "contribution"], case_sensitive=False
    ),
    default="csv",
    show_default=True,
)
@click.option("--out", type=PATH, required=True, help="A new folder; or a .svg, .pdf or .png file.")
@click.option(
    "--trial", "wanted", multiple=True, help="In the picture; may be repeated [the first 12]."
)
@click.option(
    "--eye",
    type=click.Choice(["left", "right", "cyclopean"]),
    default="cyclopean",
    help="For BIDS.",
)
@click.option(
    "--width-cm", type=Number(3, 2000), help="Of the screen, for BIDS from a tracker's file."
)
@click.option("--distance-cm", type=Number(5, 2000), help="From the eyes, likewise.")
@click.option("--model", metavar="FILE", help="For a study: a trained model [areas].")
@licence_option
@consent_option
@px_per_deg_option
@ivt_option
@file_options
def command(
    file: Path,
    kind: str,
    out: Path,
    wanted: tuple[str, ...],
    eye: str,
    width_cm: float | None,
    distance_cm: float | None,
    model: str | None,
    licence: str | None,
    consent: bool,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
    missing: GazeFileOptions,
) -> None:
    """Write a recording, a study or other gaze as CSV, BIDS, a folder or a scan-path picture.

    A contribution is gaze from presented phrases alone, which a person may choose to publish.
    """
    refuse_existing(out)
    recording = Recording(file) if is_recording(file) else None
    started = next(
        (i for i in itertools.islice(recording or (), 3) if isinstance(i, Started)), None
    )
    ivt = ivt or (started.setup.ivt if started else ADAPTIVE)
    if kind == "contribution":
        export_contribution(file, out, licence, consent)
    elif kind == "study" or (is_study(file) and (file.is_dir() or kind in ("trials", "picture"))):
        _study(file, out, kind, wanted, load_scene_model(model), ivt, px_per_deg)
    elif kind == "picture":
        _picture(file, out, wanted, missing, ivt, px_per_deg)
    else:
        with new_folder(out) as folder:
            if kind == "trials":
                _trials(file, folder, px_per_deg)
            elif kind == "bids":
                _bids(in_pixels(file, missing), folder, recording, eye, width_cm, distance_cm)
            else:
                _tables(file, folder, recording, missing, ivt, px_per_deg)
    click.echo(f"Wrote {out}")


def _study(
    file: Path,
    out: Path,
    kind: str,
    wanted: tuple[str, ...],
    model: SceneModel,
    ivt: IvtSettings,
    px_per_deg: float | None,
) -> None:
    if kind == "bids":
        raise YarbusError("BIDS holds one run of samples. Export a recording, and not a study.")
    study = load_study(file, px_per_deg, ivt=ivt)
    if kind == "picture":
        save_figure(attention_plot(study, _examples(study, wanted, model)), out)
        return
    with new_folder(out) as folder:
        export_study(folder, study)
        if kind == "csv" and (study.areas or model.tasks):
            export_inferences(folder, study, model)


def _examples(study: Study, wanted: tuple[str, ...], model: SceneModel) -> list[InferredTrial]:
    trials = [t for t in study.trials if t.fixations and (not wanted or t.trial in wanted)]
    if not trials:
        raise YarbusError("The study holds no such trials.")
    if len(trials) > MOST_PANELS:
        _log.warning("Only the first %d trials are drawn. Choose others with --trial.", MOST_PANELS)
    if not (study.areas or model.tasks):
        return [InferredTrial(trial, {}, []) for trial in trials[:MOST_PANELS]]
    on, drawn = inferences(study, model), {(t.participant, t.trial) for t in trials[:MOST_PANELS]}
    people = {participant for participant, _ in drawn}
    theirs = adapted_trials([trial for trial in study.trials if trial.participant in people], on)
    return [
        example(t, on(t.stimulus), scale)
        for t, scale in theirs
        if (t.participant, t.trial) in drawn
    ]


def _trials(file: Path, folder: Path, px_per_deg: float | None) -> None:
    trials = (
        replace(trial, px_per_deg=px_per_deg or trial.px_per_deg) for trial in iter_trials(file)
    )
    if (first := next(trials, None)) is None:
        raise YarbusError(f"{file} holds no typed words.")
    export_trials(folder, itertools.chain([first], trials))


def _bids(
    gaze: Gaze,
    folder: Path,
    recording: Recording | None,
    eye: str,
    width_cm: float | None,
    distance_cm: float | None,
) -> None:
    if gaze.is_raw or gaze.screen is None or not (gaze.px_per_deg or (width_cm and distance_cm)):
        raise YarbusError("BIDS needs pixels, and --screen, --width-cm and --distance-cm.")
    sizes = {"width_cm": width_cm, "distance_cm": distance_cm}
    screen = replace(gaze.screen, **{name: size for name, size in sizes.items() if size})
    export_bids(folder, gaze.samples, screen, recording, eye)


def _tables(
    file: Path,
    out: Path,
    recording: Recording | None,
    missing: GazeFileOptions,
    ivt: IvtSettings,
    px_per_deg: float | None,
) -> None:
    gaze = in_pixels(file, missing)
    write_table(out / "samples.csv", SAMPLE_COLUMNS, map(sample_row, gaze.samples))
    if px_per_deg := px_per_deg or gaze.px_per_deg:
        # Read again rather than kept, so that a long recording needs no more memory.
        logging.disable(logging.WARNING)  # what it says of the file has been said
        try:
            again = in_pixels(file, missing).samples
        finally:
            logging.disable(logging.NOTSET)
        fixations = detect_fixations(again, px_per_deg, ivt)
        write_table(out / "fixations.csv", FIXATION_COLUMNS, fixations)
    else:
        _log.warning("Fixations are left out. Give --px-per-deg for them.")
    if recording:
        export_words(out / "words.csv", recording)
        if recording.header.task != "typing":
            export_events(out / "events.csv", recording)


def _picture(
    file: Path,
    out: Path,
    wanted: tuple[str, ...],
    missing: GazeFileOptions,
    ivt: IvtSettings,
    px_per_deg: float | None,
) -> None:
    if file.is_dir() or is_recording(file):
        trials = (trial for trial in iter_trials(file) if not wanted or trial.trial in wanted)
    else:
        samples = list(itertools.islice(in_pixels(file, missing).samples, _MOST_DRAWN_SAMPLES))
        trials = iter([Trial(file.name, "", Keyboard("", {}), samples)])
    traces = list(traces_of(itertools.islice(trials, MOST_PANELS), ivt, px_per_deg))
    if not traces:
        raise YarbusError(f"{file} holds no such trials.")
    if next(trials, None):
        _log.warning("Only the first %d trials are drawn. Choose others with --trial.", MOST_PANELS)
    scan_path_plot(out, traces)
