"""The folder that is installed: a real Python for Windows, with Yarbus and all that it needs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from yarbus.app.gui.launcher import ICON
from yarbus.drivers.camera.networks import BUNDLED, load_networks

ROOT = Path(__file__).parents[2]
PYTHON = "3.11"
EXTRAS = ("speech", "piper", "keys", "webcam", "lsl", "neural")
SITE = Path("Lib", "site-packages")
_UNUSED = (
    # These name folders of the computer that built them.
    *("conda-meta", "Scripts", "Lib/site-packages/bin", "Lib/site-packages/*/direct_url.json"),
    *("**/__pycache__", "**/*.pdb"),
    # For compiling, and for Tk and QML. QML's paths come near Windows' limit of 260 characters.
    *("etc", "include", "libs", "Tools", "Library/include", "Library/lib", "Library/share"),
    *("Lib/test", "Lib/idlelib", "Lib/site-packages/PySide6/qml"),
    # Mesa with LLVM, and ICU's data for a web browser. PySide6 brings no licence for either.
    *("Lib/site-packages/PySide6/opengl32sw.dll", "Lib/site-packages/PySide6/resources/icudtl.dat"),
)


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(list(map(str, command)), check=True, env=os.environ | variables)


def add_python(folder: Path) -> None:
    run(
        *("micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix", folder),
        *("--override-channels", "--channel=conda-forge", "--platform=win-64", f"python={PYTHON}"),
        CONDA_OVERRIDE_WIN="10",
    )
    drop_conda_libraries(folder)


def drop_conda_libraries(folder: Path) -> None:
    """micromamba adds pip and its like, which on Linux land where Windows does not look."""
    for record in list((folder / "conda-meta").glob("*.json")):
        if json.loads(record.read_bytes()).get("noarch") == "python":
            record.unlink()
    for place in (SITE, Path("lib", f"python{PYTHON}"), Path("bin")):
        if (folder / place).exists():
            shutil.rmtree(folder / place)


def add_wheels(folder: Path, scratch: Path) -> None:
    """By uv, since pip judges `sys_platform` by the computer that it runs on."""
    uv = (sys.executable, "-m", "uv", "--quiet")
    # By way of an sdist, so that nothing comes from a stale build folder.
    run(*uv, "build", "--python", sys.executable, "--out-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    run(
        *(*uv, "pip", "install", "--python", sys.executable, "--target", folder / SITE),
        *("--python-platform=x86_64-pc-windows-msvc", f"--python-version={PYTHON}"),
        *("--only-binary=:all:", "--link-mode=copy", "--directory", ROOT),
        "--constraints=.ci/constraints.txt",  # not absolute: uv splits this option at spaces
        *(f"yarbus[{','.join(EXTRAS)}] @ {wheel.as_uri()}", "pip"),
    )


def add_face_networks(folder: Path) -> None:
    (folder / BUNDLED).mkdir(parents=True)
    for name, content in load_networks().items():
        (folder / BUNDLED / name).write_bytes(content)


def add_icon(folder: Path) -> None:
    image = QImage(256, 256, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    icon = Image.frombytes("RGBA", (256, 256), bytes(image.constBits()))
    icon.save(folder / "yarbus.ico")
    # Beside the installer's first and last pages, at twice NSIS's size for scaled screens.
    banner = Image.new("RGB", (328, 628), icon.convert("RGB").getpixel((128, 8)))
    banner.paste(icon, (36, 120), icon)
    banner.save(folder / "banner.bmp")


def finish(folder: Path) -> None:
    """Remove what is not used, and make this Python deaf to any other on the computer."""
    for path in [path for pattern in _UNUSED for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    # With this file, Python ignores PYTHONPATH, PYTHONHOME, the registry and the user's packages.
    paths = ("DLLs", "Lib", ".", "Lib\\site-packages", "")
    (folder / f"python{PYTHON.replace('.', '')}._pth").write_text("\n".join(paths), "utf-8")
