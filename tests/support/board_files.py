"""Files in the Open Board Format, written by hand."""

import base64
import io
import json
import wave
import zipfile

from PIL import Image

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">%s</svg>'


def picture(colour="red", size=(8, 6), kind="PNG", **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def tone():
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
        writer.writeframes(b"\x00\x20\x00\xe0" * 900)
    return file.getvalue()


def inline(data):
    return "data:x/y;base64," + base64.b64encode(data).decode()


def obf(*buttons, **more):
    """One row. A button is its fields, or just its label."""
    buttons = [{"label": its} if isinstance(its, str) else its for its in buttons]
    listed = [{"id": at} | its for at, its in enumerate(buttons)]
    grid = {"rows": 1, "columns": len(listed), "order": [[its["id"] for its in listed]]}
    return {"format": "open-board-0.1", "name": "Test", "buttons": listed, "grid": grid} | more


def write(path, content):
    """A board, or for an .obz its files by name."""

    def encoded(its):
        return its if isinstance(its, bytes) else json.dumps(its).encode()

    if path.suffix == ".obz":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
            for name, its in content.items():
                package.writestr(name, encoded(its))
    else:
        path.write_bytes(encoded(content))
    return path
