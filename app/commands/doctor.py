"""`yarbus doctor`: reports what is installed, connected and missing."""

import importlib.metadata
import platform
import subprocess
import sys
from collections.abc import Iterator

import click

from ... import __version__
from ...drivers.camera.devices import cameras
from ...drivers.camera.networks import are_fetched, networks_folder
from ...drivers.live.iscan import IscanSource, serial_ports
from ...drivers.source import PATIENCE_MS, Source, clock_ms
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ..formats.profile import Profile, profile_names
from ..formats.storage import data_folder
from ..gui.display import has_display
from ..tracking.sources import SourceChoice
from ._options import Number, choose_source, source_options

_PACKAGES = ("numpy", "scipy", "PySide6-Essentials", "pyqtgraph", "pyserial", "wordfreq")
_EXTRAS = {"speech": "PySide6-Addons", "keys": "pynput", "lsl": "pylsl"}
_EXTRAS |= {"piper": "piper-tts", "neural": "tokenizers", "webcam": "ai-edge-litert"}


@click.command()
@source_options
@click.option("--seconds", type=Number(0.5, 600), default=2.0, help="How long to watch a tracker.")
def command(source: SourceChoice, seconds: float) -> None:
    """Report what is installed, connected and missing."""
    click.echo(f"Yarbus {__version__}, Python {platform.python_version()}, {platform.platform()}")
    for package in _PACKAGES:
        click.echo(f"  {package} {_version(package) or 'is MISSING'}")
    for extra, package in _EXTRAS.items():
        state = _version(package) or f"is missing: install Yarbus with [{extra}]"
        click.echo(f"  for {extra}: {package} {state}")
    click.echo(f"Data folder: {data_folder()}")
    click.echo(f"Profiles: {', '.join(profile_names()) or 'none'}")
    click.echo(f"Serial ports: {', '.join(serial_ports()) or 'none'}")
    named = (f"{number} ({name})" for number, name in cameras().items())
    click.echo(
        f"Cameras: {', '.join(named) or 'none'}"
        if sys.platform == "linux"
        else "Cameras: try --source webcam"
    )
    fetched = "in" if are_fetched() else "fetched on first use, into"
    click.echo(f"Face models: {fetched} {networks_folder()}")
    click.echo(_desktop())
    if source.options and not source.name:
        source = SourceChoice(IscanSource.name, source.options)
    choice = choose_source(source, Profile())
    if choice.is_pointer or choice.is_simulated:
        click.echo("Tracker: none named. Try --source iscan --port PORT.")
        return
    tracker = choice.open()
    try:
        click.echo("\n".join(_watch(tracker, 1000 * seconds)))
    finally:
        tracker.close()
    if tracker.status.state != "streaming":
        raise YarbusError(tracker.status.message or "The tracker sent nothing.")


def _version(package: str) -> str | None:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None


def _desktop() -> str:
    """Asked in another process, since Qt aborts where it cannot start and a voice can hang."""
    if not has_display():
        return "Screens: none, since there is no display\nVoices: not checked without a display"
    probe = [sys.executable, "-m", "yarbus.app.gui.probe"]
    try:
        result = subprocess.run(probe, capture_output=True, text=True, timeout=20, check=False)
    except subprocess.TimeoutExpired:
        return "Screens and voices: Qt did not answer in 20 s"
    cause = next(iter(result.stderr.strip().splitlines()[-1:]), "")
    return result.stdout.strip() or f"Screens and voices: Qt cannot start. {cause}"


def _watch(tracker: Source, duration_ms: float) -> Iterator[str]:
    samples: list[Sample] = []
    start_ms = clock_ms()
    while clock_ms() - start_ms < (duration_ms if samples else 2 * PATIENCE_MS):
        samples += tracker.read()
        if tracker.status.state == "connecting" and tracker.status.message:
            start_ms = clock_ms()  # a camera is fetching its models
        if not samples and tracker.status.state == "trouble":
            trouble = tracker.status.message
            if not (isinstance(tracker, IscanSource) and tracker.adopt_observed_channels()):
                break
            yield f"Note: {trouble}"
            start_ms = clock_ms()
    yield f"Tracker: {tracker.title}"
    if not samples:
        return
    if isinstance(tracker, IscanSource):
        yield f"  format: {tracker.parser.format}"
    if tracker.channel_names:
        yield f"  channels: {len(tracker.channel_names)}"
    if tracker.status.state == "streaming" and tracker.status.message:
        yield f"  advice: {tracker.status.message}"
    yield f"  rate: {tracker.status.rate_hz or 0:.0f} Hz"
    lost = sum(not sample.valid for sample in samples)
    yield f"  eye lost: {lost / len(samples):.0%} of {len(samples)} samples"
    columns = zip(
        *([s.channels for s in samples if s.valid] or [samples[0].channels]), strict=False
    )
    for number, (name, values) in enumerate(zip(tracker.channel_names, columns, strict=False), 1):
        yield f"  {number} ({name}): {min(values):g} to {max(values):g}"
