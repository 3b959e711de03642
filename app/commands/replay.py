"""`yarbus replay`: plays a recording, or decodes it again with other settings."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from ...models.gaze.fixations import IvtSettings
from ...models.words.model import Model
from ...stimuli.errors import YarbusError
from ...stimuli.view import Action, Verb
from ..analysis.gaze import GazeFileOptions, in_pixels
from ..analysis.loading import load_trials, recorded_searches
from ..analysis.player.stretches import TaskChoices
from ..analysis.words.decoding import decode_traces, load_lexicon, traces_of
from ..analysis.words.recorded import DecodingChoices
from ..analysis.words.replaying import recorded_text, redecoded_text, rerun
from ..formats.model_files import is_study_model, load_model, load_scene_model
from ..formats.recording import Recording, is_recording
from ..formats.recording.records import Pressed, Record, Word
from ..formats.settings import Settings
from ..formats.setup import Setup
from ..gui.display import require_display
from ..typing.demo import plain_setup
from ..typing.effects import Failed
from ..typing.runner import Runner
from ._changing import changing_options
from ._options import (
    PATH,
    file_options,
    headless_option,
    ivt_option,
    layout_option,
    px_per_deg_option,
    seed_option,
)
from ._progress import commentary, shares


@click.command()
@click.argument("file", type=PATH, required=False)
@headless_option
@click.option("--model", "model_name", metavar="NAME|FILE", help="Decode with another model.")
@click.option("--again", is_flag=True, help="Give the gaze to this release's keyboard afresh.")
@changing_options
@ivt_option
@layout_option
@seed_option
@px_per_deg_option
@file_options
def command(
    file: Path | None,
    headless: bool,
    model_name: str | None,
    again: bool,
    span_s: float | None,
    ivt: IvtSettings | None,
    layout: str | None,
    seed: int,
    px_per_deg: float | None,
    missing: GazeFileOptions,
) -> None:
    """Play a recording as it was typed, or decode it, a trial folder or a gaze file again.

    Without FILE, lists past sessions. --layout and --seed give the keyboard under a gaze file.
    """
    for_tasks = bool(model_name and is_study_model(model_name))
    if headless and (for_tasks or span_s):
        raise YarbusError("Without a window, `yarbus infer` gives the tasks of a study.")
    model = load_model(model_name) if model_name and not for_tasks else None
    if not headless:
        require_display("Add --headless.")
        from ..gui.player.window import run_player

        tasks = TaskChoices(load_scene_model(model_name if for_tasks else None), span_s)
        run_player(file, missing, px_per_deg, layout, seed, model, ivt, tasks)
    elif file is None:
        raise YarbusError("Name the file to replay.")
    elif not (file.is_dir() or is_recording(file)):
        setup = plain_setup(model or load_model(), Settings(layout or "random"), seed)
        click.echo(_gaze_file(file, missing, setup, ivt))
    elif file.is_dir() or (task := Recording(file).header.task) == "experiment-typing":
        click.echo(" ".join(_trials(file, model or load_model(), ivt, px_per_deg)))
    elif task == "experiment-easy":
        click.echo(" ".join(_searches(Recording(file), model or load_model("sshmm"), ivt)))
    else:
        choices = DecodingChoices(model, None, ivt, missing.calibration)
        click.echo(_session(Recording(file), choices, again))


def _session(recording: Recording, choices: DecodingChoices, again: bool) -> str:
    def tell(item: Record) -> None:
        if recording.version == 1 and isinstance(item, Word):  # it kept the leaders only here
            click.echo(f"           {shares(item.top[:4])}")
        commentary(item)

    if not (any(choices) or again):
        return recorded_text(recording, tell)
    if any(choices):
        text = redecoded_text(recording, choices, tell)
    else:
        text = ""
        for session, effects in rerun(recording):
            text = session.state.writer.draft.text
            for effect in effects:
                if isinstance(effect, Record | Failed):
                    commentary(effect)
    click.echo(f"Typed at the time: {recorded_text(recording, lambda _: None)}")
    return text


def _trials(
    path: Path, model: Model, ivt: IvtSettings | None, px_per_deg: float | None
) -> Iterator[str]:
    traces = traces_of(load_trials(path), ivt or model.usual_ivt, px_per_deg)
    for (trial, _, _), posterior in decode_traces(traces, load_lexicon(None), model):
        click.echo(f"{trial.participant} {trial.trial}: {shares(posterior.top(4))}")
        yield posterior.top(1)[0][0]


def _searches(recording: Recording, model: Model, ivt: IvtSettings | None) -> Iterator[str]:
    for search in recorded_searches(recording):
        task = search.infer(model, search.fixations(ivt or model.usual_ivt))
        click.echo(f"{search.participant} {search.trial}: counted {search.task}, inferred {task}")
        yield task


def _gaze_file(path: Path, missing: GazeFileOptions, setup: Setup, ivt: IvtSettings | None) -> str:
    """As if the gaze were arriving now, at a keyboard that fills the screen."""
    gaze = in_pixels(path, missing)
    if gaze.is_raw:
        raise YarbusError(f"{path} is in the tracker's own units. Give --calibration.")
    settings = replace(setup.settings, auto_capitals=False)
    setup = plain_setup(setup.model, settings, setup.seed, gaze.screen)
    runner = Runner(replace(setup, ivt=ivt or setup.ivt), listener=commentary)
    for sample in gaze.samples:
        runner.handle(sample)
    runner.handle(Pressed(0, Action(Verb.END)))
    return runner.session.state.writer.draft.text
