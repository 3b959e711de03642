"""Which source to use, with its options. The last choice is kept in the profile."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...drivers.camera.source import FeatureSource
from ...drivers.live import source_types
from ...drivers.live.mouse import MouseSource
from ...drivers.source import Source
from ...stimuli.errors import YarbusError
from ..formats.storage import Stored
from ..formats.store import Store
from .camera import MappedCamera

SIMULATED = "simulated"
"""Not a live source: what the simulated person does depends on what they are shown."""


@dataclass(frozen=True)
class SourceChoice:
    """A gaze source's name and options, from which it can be opened."""

    name: str = MouseSource.name
    options: dict[str, str | int | float | bool] = field(default_factory=dict)

    @property
    def is_pointer(self) -> bool:
        source_type = source_types().get(self.name)
        return source_type is not None and source_type.is_pointer

    @property
    def has_features(self) -> bool:
        source_type = source_types().get(self.name)
        return source_type is not None and source_type.has_features

    @property
    def is_simulated(self) -> bool:
        return self.name == SIMULATED

    def open(
        self, pointer: Callable[[], tuple[float, float]] | None = None, store: Store | None = None
    ) -> Source:
        """The live source. The mouse needs `pointer`, which only a window can give.

        A camera keeps its map in `store`.
        """
        source_type: Any = source_types().get(self.name)
        if source_type is None:
            raise YarbusError(f"There is no live source {self.name!r}. Choose one with --source.")
        if self.is_pointer:
            if pointer is None:
                raise YarbusError("The mouse needs a display.")
            return source_type(pointer)
        defaults = {option.name: option.default for option in source_type.options}
        try:
            given = {name: type(d)(self.options.get(name, d)) for name, d in defaults.items()}
        except ValueError as error:
            raise YarbusError(f"An option of {self.name} is not a number: {error}.") from None
        source = source_type(**given)
        return MappedCamera(source, store) if isinstance(source, FeatureSource) else source

    def to_remember(self) -> "SourceChoice":
        """A byte capture is for one occasion."""
        return SourceChoice(self.name, {k: v for k, v in self.options.items() if k != "capture"})


SOURCE = Stored("source", SourceChoice, in_parts=True)
