"""The Windows installer's builder, and the notices. Building and installing it is not done here."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from yarbus import YarbusError
from yarbus.drivers.camera import networks

ROOT = Path(__file__).parents[1]
DATA = ROOT / "models/language/data"

with pytest.MonkeyPatch.context() as _patch:
    _patch.syspath_prepend(ROOT)  # tools is not installed
    from tools.installer import __main__ as builder
    from tools.installer import notices, program


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def put_wheel(folder, name, *fields, files=()):
    info = folder / "Lib/site-packages" / f"{name}-1.0.dist-info"
    put(info / "METADATA", "\n".join([f"Name: {name}", "Version: 1.0", *fields, ""]))
    put(info / "RECORD", "".join(f"{file},,\n" for file in files))
    for file in files:
        put(info.parent / file)


def test_the_notices_name_each_parts_licence_however_it_is_stated(tmp_path):
    folder, cache = tmp_path / "program", tmp_path / "cache"
    about = {"name": "ssl", "version": "3", "license": "ISC", "link": {"source": str(cache)}}
    put(folder / "conda-meta/ssl.json", json.dumps(about))
    put(cache / "info/licenses/LICENSE", "the terms")
    bsd = "Classifier: License :: OSI Approved :: BSD License"
    links = ("Project-URL: Homepage, https://a.example", "Project-URL: Source, https://b.example/X")
    files = ("new/COPYING", "new/license.py", "new/words.txt")
    put_wheel(folder, "new", "License-Expression: GPL-3.0-or-later", bsd, *links, files=files)
    put_wheel(folder, "Old", "License: MIT", bsd, "Home-page: https://c.example")
    put_wheel(folder, "wordy", "License: " + "whereas " * 20, bsd, "Classifier: Topic :: Text")
    put_wheel(folder, "yarbus")
    notices.write(folder)
    assert (
        (folder / "NOTICES.txt")
        .read_text("utf-8")
        .endswith(
            "\n\nnew 1.0: GPL-3.0-or-later\n    https://b.example/X\n"
            "    text: Lib\\site-packages\\new\\COPYING\n\n"
            "Old 1.0: MIT\n    https://c.example\n\n"
            "ssl 3: ISC\n    text: licences\\ssl\n\n"
            "wordy 1.0: BSD License\n"
        )
    )
    assert (folder / "licences/ssl/LICENSE").read_text() == "the terms"
    named = re.findall(r"licences\\([\w.-]+\.txt)", (folder / "NOTICES.txt").read_text("utf-8"))
    assert "GPL-3.0.txt" in named
    assert [name for name in named if not (folder / "licences" / name).is_file()] == []


@pytest.mark.parametrize("field", ["Summary: none", "License: UNKNOWN"])
def test_a_part_with_no_licence_stops_the_build(tmp_path, field):
    put_wheel(tmp_path, "stray", field)
    with pytest.raises(YarbusError, match="stray"):
        notices.write(tmp_path)


def test_every_spelling_files_source_is_credited_and_every_text_is_named():
    page = (ROOT / "NOTICES.md").read_text("utf-8")
    rows = [row.split(" | ") for row in re.findall(r"^\| (.*) \|$", page, re.MULTILINE)]
    for path in (DATA / "spellings").iterdir():
        heading = path.read_text("utf-8").partition("\n")[0]
        sources = re.sub(r" \(.*?\)|\.$", "", heading).split(" and ")[1:]
        credited = " ".join(row[1] for row in rows if path.stem in row[0].split(", ")).lower()
        assert sources and all(source.lower() in credited for source in sources), path.name
    texts = {path.name for path in (DATA / "licences").iterdir()}
    assert set(re.findall(r"`([\w.-]+\.txt)`", page)) == texts | {"NOTICES.txt"}


def test_the_program_keeps_what_runs_and_loses_what_names_the_builders_folders(tmp_path):
    kept = {"python.exe", "Library/bin/ffi-8.dll", "Lib/site-packages/numpy/include/a.h"}
    gone = {"conda-meta/a.json", "Lib/site-packages/y.dist-info/direct_url.json", "Lib/test/a.pdb"}
    gone |= {"Lib/site-packages/PySide6/opengl32sw.dll"}
    for name in kept | gone:
        put(tmp_path / name)
    program.finish(tmp_path)
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert left == kept | {"python311._pth", "Lib/site-packages/y.dist-info"}
    assert "Lib\\site-packages" in (tmp_path / "python311._pth").read_text().splitlines()


def test_pip_and_its_like_come_from_wheels_alone(tmp_path):
    put(tmp_path / "conda-meta/pip.json", '{"noarch": "python"}')
    put(tmp_path / "conda-meta/tzdata.json", '{"noarch": "generic"}')
    for name in ("Lib/os.py", "Lib/site-packages/pip/a.py", "lib/python3.11/site-packages/b.py"):
        put(tmp_path / name)
    program.drop_conda_libraries(tmp_path)
    assert {path.name for path in tmp_path.rglob("*.*")} == {"tzdata.json", "os.py"}


def test_the_face_networks_are_found_where_the_builder_puts_them(tmp_path, monkeypatch):
    monkeypatch.delenv(networks.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert not networks.networks_folder().is_relative_to(tmp_path / "share")
    monkeypatch.setattr(program, "load_networks", lambda: {networks.IRIS: b"iris"})
    program.add_face_networks(tmp_path)
    assert (networks.networks_folder() / networks.IRIS).read_bytes() == b"iris"


def test_the_icon_is_drawn_in_the_sizes_that_windows_shows(tmp_path):
    program.add_icon(tmp_path)
    with Image.open(tmp_path / "yarbus.ico") as icon:
        assert {(16, 16), (32, 32), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((128, 20)) == (0x1A, 0x62, 0xC9, 255)
        assert icon.getpixel((0, 0))[3] == 0


def test_the_check_before_an_upgrade_starts_qt_and_opens_no_profile(home, tmp_path, monkeypatch):
    def check():
        command = [sys.executable, "-P", ROOT / "tools/installer/check.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert check().returncode == 0 and not home.exists()
    monkeypatch.setenv("QT_QPA_PLATFORM", "missing")
    failed = check()
    assert failed.returncode != 0 and "platform plugin" in failed.stderr


def test_the_extras_exist():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(program.EXTRAS) <= set(project["optional-dependencies"])


def test_a_missing_or_failing_tool_is_named_and_leaves_no_installer(tmp_path, monkeypatch):
    def fail(command, **_):
        raise subprocess.CalledProcessError(1, command)

    def build():
        result = CliRunner().invoke(builder.main, ["--out", str(tmp_path)])
        assert result.exit_code == 1 and not list(tmp_path.glob("*.exe"))
        return result.output

    monkeypatch.setattr("shutil.which", lambda tool: tool == "micromamba")
    assert build() == "Error: Put makensis on the PATH.\n"
    monkeypatch.setattr("shutil.which", lambda _: True)
    monkeypatch.setattr("subprocess.run", fail)
    assert build().startswith("Error: This failed: micromamba create")
