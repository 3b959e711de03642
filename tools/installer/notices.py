"""NOTICES.txt and the licences folder: every part that the installer holds, with its licence."""

import importlib.metadata
import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from tools.installer.program import ROOT, SITE
from yarbus import YarbusError

HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CORRECTED = {"locate": "MIT"}
"""Where a package's metadata and its licence file disagree, this is what the file says."""
_LONGEST_NAME = 60
"""A `License` field that is longer holds the licence's whole text."""


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    licence: str
    source: str
    texts: list[Path]
    """Relative to the program's folder."""

    def __str__(self) -> str:
        texts = (f"text: {PureWindowsPath(text)}" for text in self.texts)
        lines = [f"{self.name} {self.version}: {self.licence}", self.source, *texts]
        return "\n    ".join(filter(None, lines))


def write(folder: Path) -> None:
    """Raises `YarbusError` if a part names no licence."""
    licences = folder / "licences"
    shutil.copytree(HERE / "licences", licences)
    shutil.copytree(ROOT / "models/language/data/licences", licences, dirs_exist_ok=True)
    shutil.copy(ROOT / "NOTICES.md", licences / "Yarbus-data.txt")
    parts = [*_conda_parts(folder), *_wheel_parts(folder)]
    if unknown := [part.name for part in parts if not part.licence]:
        raise YarbusError(f"No licence is named for {', '.join(unknown)}.")
    listed = map(str, sorted(parts, key=lambda part: part.name.lower()))
    text = "\n\n".join([(HERE / "notices.txt").read_text("utf-8").rstrip(), *listed])
    (folder / "NOTICES.txt").write_text(text + "\n", "utf-8-sig", newline="\r\n")


def _conda_parts(folder: Path) -> Iterator[Part]:
    """Their licence texts are in micromamba's cache, and are copied from there."""
    for record in (folder / "conda-meta").glob("*.json"):
        about = json.loads(record.read_bytes())
        cached, kept = Path(about["link"]["source"], "info", "licenses"), Path("licences")
        kept /= about["name"]
        if cached.is_dir():
            shutil.copytree(cached, folder / kept)
        texts = [kept] if cached.is_dir() else []
        yield Part(about["name"], about["version"], about.get("license", ""), "", texts)


def _wheel_parts(folder: Path) -> Iterator[Part]:
    for package in importlib.metadata.distributions(path=[str(folder / SITE)]):
        if package.name != "yarbus":
            files = (file for file in package.files or () if file.suffix != ".py")
            texts = sorted(SITE / file for file in files if _LICENCE_FILE.search(str(file)))
            yield Part(package.name, package.version, _licence(package), _source(package), texts)


def _licence(package: importlib.metadata.Distribution) -> str:
    about = package.metadata.json
    stated = str(about.get("license", "")).strip()
    classified = (
        line.split(" :: ")[-1] for line in about.get("classifier", ()) if line[:7] == "License"
    )
    return str(
        _CORRECTED.get(package.name)
        or about.get("license_expression")
        or (stated if len(stated) <= _LONGEST_NAME and stated != "UNKNOWN" else "")
        or ", ".join(classified)
    )


def _source(package: importlib.metadata.Distribution) -> str:
    about = package.metadata.json
    pairs = (line.partition(",") for line in about.get("project_url", ()))
    links = {kind.lower(): link.strip() for kind, _, link in pairs}
    found = (links.get(kind) for kind in ("source", "source code", "repository", "homepage"))
    return next(filter(None, found), str(about.get("home_page", "")))
