"""The settings of the fixation detector, and its presets."""

from dataclasses import dataclass, replace

from ...stimuli.errors import YarbusError


@dataclass(frozen=True)
class IvtSettings:
    """The thresholds of the I-VT fixation detector.

    Recordings store them, so a field's default is what a recording that lacks it was made with.
    """

    threshold_deg_s: float = 22.0
    """The least threshold. Noise raises it."""
    noise_factor: float = 3.4
    """Speeds under this many SDs of the noise are not saccades. 0 keeps the threshold fixed."""
    smoothed_noise_factor: float = 4.0
    """The same for the speed between the means of several samples."""
    block_ms: float = 10.0
    """Samples closer together than this are averaged, so that every rate behaves alike."""
    min_duration_ms: float = 25.0
    max_gap_ms: float = 80.0
    max_drift_deg: float = 1.5
    """A slow drift this far from a fixation's centre starts another. 0 allows any."""
    settle_ms: float = 20.0
    """In noise, this long after a saccade's last fast step still belongs to it."""
    onset_factor: float = 1.0
    """A step this many SDs along the saccade that follows it is that saccade's start."""
    jitter_factor: float = 4.0
    """A step under this many SDs of the noise within a block is no saccade."""
    noise_window_ms: float = 0.0
    """Noise is measured on each axis over this long. 0: on both at once, over 240 blocks."""
    max_gap_steps: float = 0.0
    """A slow tracker's gaps are bridged up to this many of its steps, whatever `max_gap_ms` is."""
    merge_deg: float = 0.0
    """Neighbours this close are one fixation. Noise widens it. 0 merges none."""
    launch_deg_s: float = 0.0
    """Before a step this fast, the saccade has begun. 0 looks for its start only in noise."""
    landing_deg_s: float = 0.0
    """A saccade's last step is taken at this speed. The sample after it begins the fixation if
    that leaves it time to spare. 0: it never does."""

    def __post_init__(self) -> None:
        if not all(0 <= value <= 10_000 for value in vars(self).values()):
            raise YarbusError("Every I-VT setting must be a number from 0 to 10,000.")


ADAPTIVE = IvtSettings(
    threshold_deg_s=25.0,
    smoothed_noise_factor=4.5,
    min_duration_ms=30.0,
    jitter_factor=0.0,
    noise_window_ms=1200.0,
    max_gap_steps=2.5,
    merge_deg=0.7,
    launch_deg_s=160.0,
    landing_deg_s=70.0,
)
PAPER = IvtSettings(50.0, 0, 0, 0, 0, 80.0, 0, 0, jitter_factor=0)
POINTER = IvtSettings(2.5, 4.5, 3.2, 30.0, 60.0, 200.0, 0.8, 0)
"""A hand is slow: only a real pause counts."""


def ivt_named(name: str | float) -> IvtSettings:
    """A preset, or the paper's detector at another threshold in degrees a second."""
    presets = {"adaptive": ADAPTIVE, "paper": PAPER, "pointer": POINTER}
    try:
        return presets.get(str(name).lower()) or replace(PAPER, threshold_deg_s=float(name))
    except (TypeError, ValueError):
        choices = f"{', '.join(presets)}, or a threshold from 0 to 10,000"
        raise YarbusError(f"The fixation detector must be {choices}, not {name!r}.") from None
