"""Builds dist/yarbus-VERSION-setup.exe, on Linux or Windows.

    python -m tools.installer [--out FOLDER]

It needs the `installer` extra, and micromamba and NSIS's makensis on the PATH.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

import click

from tools.installer import notices, program
from yarbus import YarbusError, __version__

SCRIPT = Path(__file__).with_name("yarbus.nsi")


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="dist")
def main(out: Path) -> None:
    """Build the Windows installer."""
    if missing := [tool for tool in ("micromamba", "makensis") if not shutil.which(tool)]:
        raise click.ClickException(f"Put {' and '.join(missing)} on the PATH.")
    out.mkdir(parents=True, exist_ok=True)
    installer = out.resolve() / f"yarbus-{__version__}-setup.exe"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "program"
            program.add_python(folder)
            program.add_wheels(folder, Path(scratch))
            program.add_face_networks(folder)
            program.add_icon(folder)
            notices.write(folder)
            program.finish(folder)
            pack(folder, installer)
    except subprocess.CalledProcessError as error:
        raise click.ClickException(f"This failed: {' '.join(error.cmd)}") from None
    except YarbusError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{installer} ({installer.stat().st_size / 1e6:.0f} MB)")


def pack(folder: Path, installer: Path) -> None:
    partial = folder.with_name(installer.name)  # so that a failed build leaves nothing
    defined = {
        "VERSION": __version__,
        "PROGRAM": folder,
        "OUT": partial,
        "SIZE_KB": sum(path.stat().st_size for path in folder.rglob("*")) // 1024,
    }
    options = (f"-D{name}={value}" for name, value in defined.items())
    program.run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *options, SCRIPT)
    shutil.move(partial, installer)


if __name__ == "__main__":
    main()
