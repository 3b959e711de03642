"""`yarbus experiment phrases`: its own options, and the running of a sitting."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import click

from ...drivers.simulated.eye import Condition
from ...models.words.model import Model
from ...stimuli.errors import YarbusError
from ..formats.profile import Profile
from ..formats.recording import Recording
from ..formats.text_entry import METHODS
from ..formats.tracker import SCREEN
from ..gui.display import require_display
from ..studies.text_entry.design import PhraseDesign, methods_named
from ..studies.text_entry.phrase_file import read_phrases
from ..studies.text_entry.sitting import PhraseSitting, transcriptions
from ..text.phrase_set import english_phrases
from ..tracking.sources import SourceChoice
from ..typing.demo import plain_setup
from ..typing.methods import BASELINE_DWELLS_MS
from ._options import PATH, Command, choose_source, language_option


class PhraseOptions(NamedTuple):
    """The options of a text-entry study, as typed. Those that were left out are None."""

    methods: str | None
    phrases: Path | None
    blocks: int | None
    per_block: int | None
    practice: int | None
    sittings: int | None
    dwell_ms: int | None
    language: str | None

    def design(self, seed: int) -> PhraseDesign:
        language = self.language or "en"
        if language != "en" and not self.phrases:
            raise YarbusError("The phrases that ship are English. Give your own with --phrases.")
        phrases = read_phrases(self.phrases, language) if self.phrases else english_phrases()
        methods = METHODS if self.methods is None else methods_named(self.methods)
        names = ("blocks", "per_block", "practice", "sittings")
        counts = {name: n for name in names if (n := getattr(self, name)) is not None}
        return PhraseDesign(phrases, methods, language=language, seed=seed, **counts)


def phrase_options(command: Command) -> Command:
    """The command gets them as one `study`."""
    count, dwells = click.IntRange(1), click.IntRange(BASELINE_DWELLS_MS[0], BASELINE_DWELLS_MS[-1])

    @click.option("--methods", metavar="A,B", help=f"phrases: of {', '.join(METHODS)} [all].")
    @click.option("--phrases", type=PATH, metavar="FILE", help="phrases: one a line [built in].")
    @click.option("--blocks", type=count, help="phrases: of each method, in a sitting [2].")
    @click.option("--per-block", type=count, help="phrases: in a block [5].")
    @click.option("--practice", type=click.IntRange(0), help="phrases: before each method [2].")
    @click.option("--sittings", type=count, help="phrases: each run of the command is one [1].")
    @click.option("--dwell-ms", type=dwells, help="phrases: the baseline's first dwell [700].")
    @language_option
    @functools.wraps(command)
    def gather(**given: Any) -> Any:
        study = PhraseOptions(*(given.pop(name) for name in PhraseOptions._fields))
        return command(study=study, **given)

    return gather


def run_sitting(
    sitting: PhraseSitting,
    source: SourceChoice | None,
    model: Model,
    sizes_cm: tuple[float | None, float | None],
    condition: Condition,
) -> None:
    """Without a source, the simulated participant takes it, and there is no window."""
    design = sitting.design
    if not model.traits.types or ("sentences" in design.methods and not model.by_letter):
        raise YarbusError(f"The model {model.name} cannot type by all of those methods.")
    if source is None:
        runner = sitting.simulate(plain_setup(model, sitting.settings), condition)
    else:
        require_display("A simulated participant can run with --headless.")
        from ..gui.typing.study import run_phrase_study

        profile = Profile()  # for the tracker and the screen only; nothing of a person's
        choice, screen = choose_source(source, profile), profile.load(SCREEN)
        runner = run_phrase_study(sitting, choice, model, screen, sizes_cm, condition)
    if problems := runner.archive.problems:
        raise YarbusError(" ".join(problems))
    done = sitting.done + len(list(transcriptions(Recording(sitting.path))))
    click.echo(f"{done} of {design.trials} phrases are recorded, in {sitting.path}")
    if done < design.trials:
        click.echo("The same command goes on from there.", err=True)
