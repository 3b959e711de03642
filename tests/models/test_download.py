"""Downloads, from a hub of our own on this machine."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from yarbus import YarbusError
from yarbus.models.language import hub

CONTENT = bytes(range(256)) * 40
PINNED = hub.REVISIONS[hub.DEFAULT_MODEL]


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        revision, server = self.path.split("/")[4], self.server
        is_absent = "nothing" in self.path or ("new" in self.path and revision != "main")
        self.send_response(404 if is_absent else 200)
        self.send_header("X-Repo-Commit", server.main if revision == "main" else revision)
        self.send_header("ETag", f'"{hashlib.sha256(CONTENT).hexdigest()}"')
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()

    def do_GET(self):
        server, start = self.server, int(self.headers["Range"][6:-1])
        server.asked.append((self.path.split("/")[4], start))
        self.send_response(206 if server.has_ranges else 200)
        rest = server.content[start * server.has_ranges :]
        self.send_header("Content-Length", len(rest))
        self.end_headers()
        self.wfile.write(rest[: server.cuts.pop(0) if server.cuts else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    constants = pytest.importorskip("huggingface_hub.constants")
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.cuts, server.content = [], [], CONTENT
        server.main, server.has_ranges = "a" * 40, True
        template = (
            f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        )
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_model_is_downloaded_once_at_its_pinned_revision(server):
    from huggingface_hub import try_to_load_from_cache

    for file in hub.FILES * 2:
        assert hub.fetch("neural", file).read_bytes() == CONTENT
    assert server.asked == [(PINNED, 0)] * 3 and hub.is_downloaded() == hub.is_installed()
    assert try_to_load_from_cache(hub.DEFAULT_MODEL, hub.CONFIG, revision=PINNED)
    with pytest.raises(YarbusError, match="did not give it"):
        hub.fetch("nobody/nothing", hub.CONFIG)


def test_a_later_file_comes_from_the_same_revision_if_it_can_and_hides_no_earlier_one(server):
    first = hub.fetch("some/voices", "a")
    server.main = "b" * 40
    assert hub.fetch("some/voices", "b").parent == first.parent
    assert hub.fetch("some/voices", "new").parent.name == server.main
    assert hub.at_hand("some/voices", "a") == first


@pytest.mark.parametrize(("has_ranges", "starts"), [(True, [0, 3000, 3000, 4000]), (False, None)])
def test_a_broken_download_goes_on_and_leaves_no_part(server, tmp_path, has_ranges, starts):
    done = []
    server.has_ranges, server.cuts = has_ranges, [3000, 0, 1000 if has_ranges else 3500]
    with pytest.raises(YarbusError, match="broke off"):
        hub.fetch("neural", hub.WEIGHTS, lambda *bytes_: done.append(bytes_))
    stale = next(tmp_path.rglob("*.part")).with_name("old.incomplete")
    stale.touch()
    os.utime(stale, (0, 0))
    path = hub.fetch("neural", hub.WEIGHTS, lambda *bytes_: done.append(bytes_))
    assert path.read_bytes() == CONTENT and not list(stale.parent.iterdir())
    assert done == sorted(done) and done[-1] == (len(CONTENT), len(CONTENT))
    assert not starts or [start for _revision, start in server.asked] == starts


def test_a_damaged_download_is_not_kept(server):
    server.content = CONTENT[::-1]
    with pytest.raises(YarbusError, match="damaged"):
        hub.fetch("neural", hub.WEIGHTS)
    server.content = CONTENT
    assert hub.fetch("neural", hub.WEIGHTS).read_bytes() == CONTENT


@pytest.mark.parametrize("name", ["./absent", "~/absent", "/absent", "a/b/c", "present"])
def test_a_folder_is_never_asked_of_the_hub(server, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "present").mkdir()
    with pytest.raises(YarbusError, match="there is no "):
        hub.fetch(name, hub.CONFIG)
    assert server.asked == []
