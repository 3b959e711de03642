"""Downloads one file of the Hugging Face hub into its cache.

The hub's own client starts again from nothing after an interruption, which a slow line may never
get past. This goes on from the part that was left.
"""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import filelock

from ...stimuli.errors import YarbusError

Progress = Callable[[int, int], None]
"""Is told the bytes downloaded so far, and in all. It may raise, to give up."""

_PART_KEPT_S = 7 * 24 * 3600
_TIMEOUT_S = 30
_SHA256 = re.compile("[0-9a-f]{64}")


def download(
    name: str, file: str, revisions: Iterable[str], cache: Path, progress: Progress | None
) -> Path:
    """From the first of `revisions` that has the file. `cache` is the model's own folder."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    cause: Exception | None = None
    for revision in revisions:
        try:
            found = get_hf_file_metadata(url := hf_hub_url(name, file, revision=revision))
        except Exception as error:  # each version of the client has an HTTP library of its own
            cause = error
            if getattr(getattr(error, "response", None), "status_code", None) == 404:
                continue
            break
        if not (found.size and found.etag and (found.commit_hash or "").isalnum()):
            break
        path = cache / "snapshots" / str(found.commit_hash) / file
        part = cache / "blobs" / f"{hashlib.sha256(found.etag.encode()).hexdigest()}.part"
        part.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(cache / "yarbus.lock"):
            if not path.is_file():
                _sweep(part)
                _complete(part, url, found.size, progress or (lambda _done, _total: None))
                _check(part, found.etag)
                path.parent.mkdir(parents=True, exist_ok=True)
                part.replace(path)
        return path
    raise YarbusError("it is not downloaded, and huggingface.co did not give it") from cause


def _sweep(wanted: Path) -> None:
    """Remove the parts of downloads that were given up long ago, the client's own included."""
    for other in (*wanted.parent.glob("*.part"), *wanted.parent.glob("*.incomplete")):
        if other != wanted and time.time() - other.stat().st_mtime > _PART_KEPT_S:
            other.unlink()


def _complete(part: Path, url: str, size: int, progress: Progress) -> None:
    """It tries again for as long as each attempt gets further."""
    with part.open("ab") as file:
        furthest = file.tell()
        while file.tell() < size:
            before = furthest
            for start, chunk in _chunks(url, file.tell()):
                if start < file.tell():  # the server ignored the range
                    file.truncate(file.seek(start))
                file.write(chunk)
                furthest = max(furthest, file.tell())
                progress(furthest, size)
            if furthest == before and file.tell() < size:
                raise YarbusError("its download broke off, and will go on at the next attempt")
        file.flush()
        os.fsync(file.fileno())


def _chunks(url: str, start: int) -> Iterable[tuple[int, bytes]]:
    """Each with its place in the file. They end early if the connection does."""
    from huggingface_hub import get_session
    from huggingface_hub.utils import build_hf_headers  # pyright: ignore[reportPrivateImportUsage]

    headers = build_hf_headers() | {"Accept-Encoding": "identity", "Range": f"bytes={start}-"}
    try:
        with get_session().stream("GET", url, headers=headers, timeout=_TIMEOUT_S) as response:
            response.raise_for_status()
            start *= response.status_code == 206
            for chunk in response.iter_bytes():
                yield start, chunk
                start += len(chunk)
    except Exception:
        return


def _check(part: Path, etag: str) -> None:
    """A large file's tag is its hash."""
    with part.open("rb") as file:
        is_damaged = (
            _SHA256.fullmatch(etag) and hashlib.file_digest(file, "sha256").hexdigest() != etag
        )
    if is_damaged:
        part.unlink()
        raise YarbusError("its download was damaged, and will start again at the next attempt")
