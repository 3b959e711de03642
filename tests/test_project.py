"""The package, its layers and its manual."""

import os
import re
import shlex
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import yarbus as package

ROOT = Path(__file__).parents[1]
FOLDERS = ("app", "drivers", "models", "stimuli")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def run(*words, **how):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **how)


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "yarbus"
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in (*ROOT.glob("*.py"), *ROOT.glob("*.md"), ROOT / "pyproject.toml"):
        shutil.copy(path, folder)
    return folder


def test_installed_from_a_git_url_by_way_of_a_wheel_it_runs_the_demo(source, tmp_path):
    files = {
        f"yarbus/{p.relative_to(source).as_posix()}"
        for f in FOLDERS
        for p in (source / f).rglob("*.*")
    }
    for step in ("init", "add .", "-c user.name=t -c user.email=t@example.invalid commit -m t"):
        run("git", *step.split(), cwd=source, check=True)
    pip, offline = (sys.executable, "-m", "pip"), ("--no-deps", "--no-index")
    run(
        *pip,
        "wheel",
        *offline,
        "--no-build-isolation",
        "-w",
        tmp_path,
        f"git+{source.as_uri()}",
        check=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert files <= set(archive.namelist())
        notices = {Path(name).name for name in archive.namelist() if ".dist-info/licenses/" in name}
        assert {"NOTICES.md", "SCOWL.txt", "Lebedev.txt", "ChitChat.txt"} <= notices
    run(*pip, "install", *offline, "--no-compile", "--target", tmp_path / "site", wheel, check=True)
    # Without `site`, the checkout's own editable install cannot stand in for the wheel.
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), *site.getsitepackages()])
    }
    demo = run(
        sys.executable,
        "-S",
        "-m",
        "yarbus",
        "demo",
        "--text",
        "hi",
        "--speed",
        9,
        env=env,
        cwd=wheel.parent / "site" / "bin",
    )
    assert demo.stdout == "hi\n", demo.stderr


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("drivers/simulated/eye.py", "from ...models import decoder"),
        ("app/tracking/feeds.py", "import PySide6"),
        ("app/text/__init__.py", "from ..tracking import feeds"),
    ],
)
def test_the_layer_check_catches_a_planted_import(source, file, line):
    with (source / file).open("a") as module:
        module.write(line + "\n")
    command = Path(sys.executable).with_name("lint-imports")
    result = run(
        command, "--no-cache", cwd=source, env=os.environ | {"PYTHONPATH": str(source.parent)}
    )
    assert "1 broken" in result.stdout


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs" / "research" / "python.md").read_text(encoding="utf-8")
    assert [
        name for name in package.__all__ if getattr(package, name) and f"`{name}" not in manual
    ] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [p.name for p in PAGES[1:] if f"({p.relative_to(ROOT).as_posix()}" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_and_python_examples_work(page, capsys):
    text = page.read_text(encoding="utf-8")
    for to, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", text):
        target = page.parent / to if to else page
        assert target.exists(), to
        assert not anchor or anchor in anchors(target), f"{to}#{anchor}"
    for code in re.findall(r"```python\n(import yarbus.*?)```", text, re.DOTALL):
        exec(code, {})
        assert capsys.readouterr().out.splitlines() == re.findall(r"# prints (.*)", code)


def test_the_readmes_commands_work(yarbus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(
        r"^yarbus (.*demo\.jsonl.*?)(?: +#.*)?$", (ROOT / "README.md").read_text("utf-8"), re.M
    )
    assert len(commands) >= 3
    assert [yarbus(*shlex.split(command)).exit_code for command in commands] == [0] * len(commands)


def test_only_its_owner_assigns_to_the_sessions_state():
    assigned = re.compile(r"\bstate\.[\w.]+ [-+|]?= ")
    files = (ROOT / "app").rglob("*.py")
    assert [path.name for path in files if assigned.search(path.read_text("utf-8"))] == []
