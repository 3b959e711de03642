"""Runs the benchmarks behind the README's figures, one after another.

    python -m benchmarks DATA

The neural language model is measured only if it has been downloaded.
"""

import subprocess
import sys
from pathlib import Path

from yarbus.models.language import hub


def commands(data: str) -> list[list[str]]:
    """In the order of the README's table."""
    return [
        ["benchmarks.language.prior", data, "ngram", "context"],
        *[["benchmarks.language.prior", data, "neural", "context"]] * hub.is_downloaded(),
        ["benchmarks.words.accuracy", data, "results"],
        ["benchmarks.session.closed_loop", "50", "typing", "early", "completions", "dwelling"],
        ["benchmarks.tasks.studies", data, "taskvis"],
        ["benchmarks.tasks.desk", data, "windows"],
        ["benchmarks.camera.face", data, "accuracy", "speed"],
        ["benchmarks.webcam.words", data],
        ["benchmarks.words.speed", data, "decoder"],
    ]


def main(data: str) -> None:
    failed = []
    for command in commands(data):
        print("\n$ python -m", *command, flush=True)
        if subprocess.run([sys.executable, "-m", *command]).returncode:
            failed.append(command[0])
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    main(sys.argv[1])
