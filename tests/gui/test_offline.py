"""Nothing reports home. strace sees what compiled libraries and child processes do too."""

import os
import shutil
import subprocess
import sys

import pytest
from tiny_language_models import write_tiny_model

SESSION = """
import faulthandler, sys, threading, time
from yarbus import load_model
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording.records import Pressed
from yarbus.app.gui.application import application
from yarbus.app.gui.output import piper
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.tracking.sources import SourceChoice
from yarbus.drivers.camera import networks
from yarbus.models.language import hub
from yarbus.stimuli.view import Action

faulthandler.dump_traceback_later(90, exit=True)
app = application()
changes = {"layout": "qwerty", "record": True, "language_model": sys.argv[1]}
window = LiveWindow(Profile(), SourceChoice(), load_model(), changes=changes)
window.press(Action("reply", "Yes"))
while not any(b'"advice"' in path.read_bytes() for path in Profile().recordings()):
    app.processEvents()
    time.sleep(0.1)
hub.is_downloaded()
from ai_edge_litert.interpreter import Interpreter
for network in networks.load_networks().values() if networks.are_fetched() else ():
    (interpreter := Interpreter(model_content=network)).allocate_tensors()
    interpreter.invoke()
if name := piper.downloaded_for("en"):
    piper.play, piper.PATIENCE_S = lambda chunks, *_: list(chunks), 80
    (voice := piper.PiperVoice(name)).say("Yes", 1, 1, threading.Event())
    voice.close()
window.close()
"""


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_session_with_its_models_at_hand_opens_no_connection(tmp_path):
    """The face's networks and a Piper voice are run only if they have been downloaded."""
    pytest.importorskip("ai_edge_litert")
    log, model = tmp_path / "calls", write_tiny_model(tmp_path, "llama")
    trace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=socket,connect,execve", "-o", log]
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    result = subprocess.run([*trace, sys.executable, "-c", SESSION, model], env=env, timeout=100)
    calls = log.read_text().splitlines() if log.exists() else []
    if not any("execve" in call for call in calls):
        pytest.skip("this system does not allow tracing")
    assert result.returncode == 0
    assert [call for call in calls if "connect(" in call and "AF_INET" in call] == []
    # A socket that is made and never connected could still send a datagram.
    assert [call for call in calls if "socket(AF_INET" in call and "SOCK_DGRAM" in call] == []
