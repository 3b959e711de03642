import gc
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["WAKEPY_FAKE_SUCCESS"] = "yes"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_seeded = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **_seeded)
settings.register_profile("fuzz", max_examples=1000, **_seeded)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty data folder, under a name that is not ASCII."""
    from yarbus.app.locale import use_language

    folder = tmp_path / "Jürgen ж"
    monkeypatch.setenv("YARBUS_HOME", str(folder))
    yield folder
    use_language("en")  # a window or session may have changed it


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which are not ours to ship."""
    folder = Path(os.environ.get("YARBUS_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are absent; set YARBUS_DATA to their folder")
    return folder


@pytest.fixture
def yarbus():
    """Runs the command line in this process. Any traceback fails the test."""
    from yarbus.app.commands import main

    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="session")
def qapp():
    from yarbus.app.gui.application import application
    from yarbus.app.gui.garbage import collect_on_this_thread

    collect_on_this_thread(app := application())
    return app


@pytest.fixture(autouse=True)
def garbage():
    """`qapp` leaves garbage to a timer, which never fires in a test that handles no events."""
    yield
    if not gc.isenabled():
        from yarbus.app.gui.garbage import collect_if_due

        collect_if_due()


@pytest.fixture
def iscan(tmp_path):
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    from fake_iscan import FakeIscan

    device = FakeIscan(tmp_path)
    yield device
    device.unplug()


@pytest.fixture
def refused(yarbus):
    """Runs a command that must fail in one line, and gives that line."""

    def run(*words):
        result = yarbus(*words)
        errors = [line for line in result.stderr.splitlines() if not line.startswith("Warning")]
        assert result.exit_code != 0 and len(errors) == 1, result.output
        return errors[0]

    return run


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    """The simulated typist writing "bring more water"."""
    from yarbus.app.commands import main

    path = tmp_path_factory.mktemp("demo") / "demo.jsonl"
    CliRunner().invoke(main, ["demo", "--headless", "--layout", "qwerty", "--record", str(path)])
    return path
