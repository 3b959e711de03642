"""Builds dist/yarbus-VERSION-setup.exe, on Linux or Windows.

    python -m tools.installer [--out FOLDER] [--fast]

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
@click.option("--fast", is_flag=True, help="Compress less, for a trial build.")
def main(out: Path, fast: bool) -> None:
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
            pack(folder, installer, fast)
    except subprocess.CalledProcessError as error:
        raise click.ClickException(f"This failed: {' '.join(error.cmd)}") from None
    except YarbusError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{installer} ({installer.stat().st_size / 1e6:.0f} MB)")


def pack(folder: Path, installer: Path, fast: bool) -> None:
    partial = installer.with_suffix(".part")  # so that a failed build leaves no installer
    defined = {
        "VERSION": __version__,
        "PROGRAM": folder,
        "OUT": partial,
        "SIZE_KB": sum(path.stat().st_size for path in folder.rglob("*")) // 1024,
        "COMPRESSOR": "zlib" if fast else "lzma",
    }
    options = (f"-D{name}={value}" for name, value in defined.items())
    program.run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *options, SCRIPT)
    partial.replace(installer)


if __name__ == "__main__":
    main()
