"""`yarbus boards`: imports, exports and lists a person's boards."""

from pathlib import Path

import click

from ...stimuli.errors import YarbusError
from ..formats.boards import BOARDS, Boards, board_media
from ..formats.boards.reading import read_boards
from ..formats.boards.writing import check_name
from ..formats.profile import Profile
from ..formats.settings import SETTINGS, Settings
from ..gui.output.recorded import suffix_of
from ..locale import use_language
from ..text.boards.book import Book
from ..text.boards.editing import new_ids
from ..text.boards.exchange import export, import_report, take_in
from ..text.boards.migration import with_old_phrases
from ._options import profile_option

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", required=False, type=_FILE)
@profile_option
@click.option("--out", type=_FILE, help="Export to FILE.obz, or the first board alone to FILE.obf.")
def command(file: Path | None, profile_name: str | None, out: Path | None) -> None:
    """Import FILE, an .obf or .obz in the Open Board Format, or export a person's boards.

    With neither FILE nor --out, list the boards. An import replaces nothing: it adds a button to
    the first board. Nothing is fetched from a URL, and whatever is left out is named.
    """
    if out:
        check_name(out)
    profile = Profile(profile_name)
    if file:
        _import(file, profile)
    elif profile_name and not profile.folder.is_dir():
        raise YarbusError(f"There is no profile called {profile_name}.")
    profile.read_only = True  # a window may have it open
    book = _book(profile)
    if out:
        click.echo("\n".join(export(book, out, board_media(profile))))
    elif not file:
        for board in book.shown.values():
            click.echo(f"{len(board.buttons):5} {board.name}")
    for problem in profile.problems:
        click.echo(f"Warning: {problem}", err=True)


def _import(file: Path, profile: Profile) -> None:
    profile.read_only = True  # so that a file which is refused leaves no trace
    imported = read_boards(file, new_ids(book := _book(profile)), suffix_of)
    profile.read_only = False
    profile.claim()
    try:
        if profile.read_only or _book(profile).boards != book.boards:
            raise YarbusError("Yarbus has this profile open. Import under Settings → Boards.")
        boards = book.boards.changed(take_in(book, imported, board_media(profile)))
        if not profile.save(BOARDS, boards):
            raise YarbusError(" ".join(profile.problems))
    finally:
        profile.release()
    click.echo("\n".join(import_report(imported)))


def _book(profile: Profile) -> Book:
    settings = profile.load(SETTINGS) or Settings()
    use_language(settings.language)
    return Book(with_old_phrases(profile.load(BOARDS) or Boards(), settings), settings.language)
