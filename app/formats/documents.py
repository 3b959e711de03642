"""Saves the draft and the other documents so that no order of failures and kills loses one.

The draft's file is always written first, and carries every change that the documents' file lacks
until that has been written too. So the two agree at every moment. While the draft's file cannot
be written, the changed texts go to a file of their own, which the next start takes in.
"""

import contextlib
import itertools
import secrets
from dataclasses import dataclass, fields, replace
from pathlib import Path

from ...stimuli.errors import YarbusError
from ..locale import N_, _
from .problems import cause_of
from .storage import Stored
from .store import Store
from .writings import DRAFT, SHELF, Draft, Shelf

_MAX_STEM = 34


@dataclass(frozen=True)
class DraftFile(Draft):
    """The draft as it is stored, with the changes that the documents' file does not have yet."""

    carried: Shelf | None = None
    """The shelf, with only those of its texts that have changed."""
    deleted: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    """The names of all the documents, the last used first."""


DRAFT_FILE = Stored(DRAFT.kind, DraftFile, DRAFT.version, in_parts=True)
UNSAVED = Stored("unsaved", Shelf, in_parts=True)


class DocumentFiles:
    """The files that hold one person's draft and documents."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._draft_file, self._shelf = DraftFile(), Shelf()
        """What the two files hold."""
        self._has_failed = False
        self._saved_texts: dict[str, str] = {}
        self._unsaved_path = store.folder / f"{UNSAVED.kind}-{secrets.token_hex(4)}.json"
        self._unsaved = Shelf()
        self._taken_in: dict[Path, Shelf] = {}

    def load(self) -> tuple[Draft, Shelf]:
        shelf = self._shelf = self._store.load(SHELF) or Shelf()
        if file := self._store.load(DRAFT_FILE):
            draft = Draft(**{field.name: getattr(file, field.name) for field in fields(Draft)})
            self._draft_file, shelf = file, _brought_up_to_date(shelf, file)
        else:
            name, text = next(iter(shelf.texts.items()), ("", ""))
            draft = Draft(text, name=name, spoken=len(text))
        self._saved_texts = _texts(draft, shelf)
        if not self._store.read_only:
            for path in sorted(self._store.folder.glob(f"{UNSAVED.kind}-*.json")):
                with contextlib.suppress(YarbusError, OSError):  # it waits for a later start
                    draft, shelf = self._take_in(path, draft, shelf)
        return draft, shelf

    def save(self, draft: Draft, shelf: Shelf) -> bool:
        """False if it must be called again, since something is not yet in its proper file."""
        if not self._write_draft(self._carrying(draft, shelf)):
            self._write_unsaved(_with_pending(draft, shelf))
            return False
        self._saved_texts = _texts(draft, shelf)
        self._write_unsaved(self._saved_texts)
        if not self._draft_file.carried:
            return True
        if not self._store.save(SHELF, shelf, retried=False):
            return False
        self._shelf = shelf
        return self._write_draft(DraftFile(**vars(draft)))

    def _carrying(self, draft: Draft, shelf: Shelf) -> DraftFile:
        old, before = self._shelf.texts, self._draft_file
        if shelf == self._shelf and list(shelf.texts) == list(old) and not before.carried:
            return DraftFile(**vars(draft))
        changed = {name: text for name, text in shelf.texts.items() if old.get(name) != text}
        deleted = [
            name for name in dict.fromkeys([*old, *before.deleted]) if name not in shelf.texts
        ]
        return DraftFile(
            **vars(draft),
            carried=replace(shelf, texts=changed),
            deleted=tuple(deleted),
            order=tuple(shelf.texts),
        )

    def _write_draft(self, file: DraftFile) -> bool:
        is_in_order = file == self._draft_file and not self._has_failed
        self._has_failed = not (is_in_order or self._store.save(DRAFT_FILE, file, retried=False))
        if not self._has_failed:
            self._draft_file = file
        return not self._has_failed

    def _write_unsaved(self, texts: dict[str, str]) -> None:
        """Keep those of `texts` that their proper files lack, or remove the file if none."""
        saved, path = self._saved_texts, self._unsaved_path
        unsaved = Shelf({name: text for name, text in texts.items() if text != saved.get(name, "")})
        try:
            if unsaved != self._unsaved:
                UNSAVED.write(path, unsaved) if unsaved.texts else path.unlink(missing_ok=True)
                self._unsaved = unsaved
        except OSError as error:
            if self._store.read_only or self._store.is_untouchable(DRAFT):  # else it has warned
                message = N_("The {kind} cannot be saved: {cause}.")
                self._store.warnings.add(path, message, kind=DRAFT.kind, cause=cause_of(error))
            return
        self._store.warnings.withdraw(path)
        while self._taken_in:
            path, taken = self._taken_in.popitem()
            with contextlib.suppress(YarbusError, OSError):
                if UNSAVED.read(path) == taken:  # a second window may have written more
                    path.unlink()

    def _take_in(self, path: Path, draft: Draft, shelf: Shelf) -> tuple[Draft, Shelf]:
        """A text that carries on from the saved one replaces it. Any other becomes a document."""
        unsaved, is_all_taken = UNSAVED.salvage(path)[0], True
        for name, text in unsaved.texts.items():
            texts = _texts(draft, shelf)
            known = texts.get(name, "")
            if known == text or not text or (name in texts and text in texts.values()):
                continue
            if name == draft.name and text.startswith(known):
                draft = replace(draft, text=text, spelling="")
            elif self._store.is_untouchable(SHELF):  # there is no telling which names are free
                is_all_taken = False
                continue
            else:
                name = name if text.startswith(known) else _free_name(name, texts)
                shelf = replace(shelf, texts=(shelf.texts or texts) | {name: text})
            self._store.report(N_("Text that was not saved is back, here or in Documents."), False)
        if is_all_taken:
            self._taken_in[path] = unsaved
        return draft, shelf


def _texts(draft: Draft, shelf: Shelf) -> dict[str, str]:
    """Every document's newest text."""
    return shelf.texts | {draft.name: " ".join(filter(None, (draft.text, draft.spelling)))}


def _with_pending(draft: Draft, shelf: Shelf) -> dict[str, str]:
    """As `_texts`, with the sentence that is being traced, and an aside as a text of its own."""
    texts, name = _texts(draft, shelf), draft.name
    if aside := draft.aside:
        name = _free_name(_("Aside"), texts)
        texts[name] = " ".join(filter(None, (aside.text, aside.spelling)))
    return texts | {name: " ".join(filter(None, (texts[name], draft.unaccepted)))}


def _brought_up_to_date(shelf: Shelf, file: DraftFile) -> Shelf:
    if not file.carried:
        return shelf
    texts = shelf.texts | file.carried.texts
    names = [name for name in (*file.order, *texts) if name in texts and name not in file.deleted]
    return replace(file.carried, texts={name: texts[name] for name in names})


def _free_name(name: str, texts: dict[str, str]) -> str:
    stem = name[:_MAX_STEM] or _("Conversation")
    names = (f"{stem} ({number})" for number in itertools.count(2))
    return next(name for name in names if name not in texts)
