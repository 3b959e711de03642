"""`yarbus export --format contribution`: shows what would be written, and asks first."""

from pathlib import Path

import click

from ...stimuli.errors import YarbusError
from ..analysis.loading import recordings_in
from ..analysis.text_entry.contribution import LICENCES, Contribution
from ..formats.folders import new_folder

LICENCE = click.Choice(LICENCES, case_sensitive=False)
licence_option = click.option(
    "--licence", "--license", type=LICENCE, help="Of a contribution [it is asked for]."
)
consent_option = click.option(
    "--consent", is_flag=True, help="Everyone in a contribution has agreed [it is asked for]."
)


def export_contribution(path: Path, out: Path, licence: str | None, has_consent: bool) -> None:
    """`path` is a recording, a folder of them, or a profile's folder."""
    inside = path / "recordings"
    contribution = Contribution(recordings_in(inside if inside.is_dir() else path))
    if not contribution.words:
        raise YarbusError(
            f"{path} holds no traced phrases from `experiment phrases` or Measure my speed. "
            "Measure my speed keeps its gaze only while recording is on."
        )
    click.echo(f"The contribution would hold:\n\n{contribution.describe()}\n")
    click.echo("Yarbus uploads nothing. What you publish cannot be taken back.")
    try:
        if not (
            has_consent or click.confirm("Does everyone in it agree that it may be published?")
        ):
            raise click.Abort
        if not licence:
            click.echo("CC0-1.0 lets anyone use it for anything. CC-BY-4.0 also asks for credit.")
        chosen: str = licence or click.prompt("Licence", type=LICENCE)
    except click.Abort:
        raise YarbusError("Nothing was written, for want of consent and a licence.") from None
    with new_folder(out) as folder:
        contribution.write(folder, chosen)
