"""The live posterior, for other programs: a line of JSON after each fixation."""

import logging
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...stimuli.errors import YarbusError
from ..formats.storage import open_private

Publish = Callable[[str], None]
_PATIENCE_S = 10.0
_log = logging.getLogger(__name__)


@contextmanager
def json_lines(path: Path) -> Iterator[Publish]:
    """Appends to `path`; `-` is standard output. A slow reader never holds the experiment up."""
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    with ExitStack() as stack:
        file = sys.stdout
        if str(path) != "-":
            file = stack.enter_context(open(path, "a", encoding="utf-8", opener=open_private))

        def write() -> None:
            try:
                for line in iter(lines.get, ""):
                    print(line, file=file, flush=True)
            except (OSError, ValueError) as error:
                _log.warning("The posterior is no longer written: %s.", error)

        writer = threading.Thread(target=write, daemon=True)
        writer.start()
        try:
            yield lines.put
        finally:
            lines.put("")
            writer.join(_PATIENCE_S)


def lsl_markers(name: str) -> Publish:
    """One text channel, since the hypotheses may differ from trial to trial."""
    try:
        import pylsl  # pyright: ignore[reportMissingImports]
    except (ImportError, RuntimeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise YarbusError(f"LSL needs pylsl: pip install pylsl ({cause}).") from None
    info = pylsl.StreamInfo(name, "Markers", 1, pylsl.IRREGULAR_RATE, pylsl.cf_string, name)
    outlet = pylsl.StreamOutlet(info)
    return lambda line: outlet.push_sample([line])
