"""The carer's editor of boards, and boards in the real window."""

import threading
from unittest.mock import Mock

import pytest
from board_files import inline, obf, picture, tone, write
from pixels import where
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton

from yarbus import load_model
from yarbus.app.formats.boards import BOARDS, Board, BoardButton
from yarbus.app.formats.boards.pictures import prepared
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording.records import BoardsEdited
from yarbus.app.formats.settings import SETTINGS, Settings
from yarbus.app.gui import pictures
from yarbus.app.gui.theme import THEMES
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.tracking.sources import SourceChoice
from yarbus.stimuli.view import Action, Verb


@pytest.fixture
def window(qtbot):
    Profile().save(SETTINGS, Settings("qwerty", record=False, rest_selects=False))
    qtbot.addWidget(window := LiveWindow(Profile(), SourceChoice(), load_model()))
    window.outputs.keep_calling = lambda calling: None
    window.outputs.speech.say = Mock()
    window.open_settings()
    return window


def shown(window):
    window.live.wait()
    window.step()
    return window.frame.view


def click(page, text):
    next(its for its in page.findChildren(QPushButton) if its.text() == text).click()


def test_a_carer_makes_a_board_with_a_photograph_and_a_sound(window, qtbot, tmp_path):
    page, form = window.helper.boards, window.helper.boards.form

    def enter(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)

    click(page, "New board")
    enter(page.name, "Family")
    enter(form.label, "Mum")
    enter(form.says, "Please  ring Mum.")
    form.colour.setCurrentText("Green")
    form.pinned.click()
    page.pick("sound", write(tmp_path / "notes.wav", b"words"))
    qtbot.waitUntil(lambda: "not a sound" in page.note.toPlainText())
    page.pick("picture", write(tmp_path / "mum.jpg", picture("#ff00ff")))
    page.pick("sound", write(tmp_path / "mum.wav", tone()))
    qtbot.waitUntil(lambda: bool(page.board.cells[0].picture and page.board.cells[0].sound))
    form.play.click()
    assert window.outputs.speech.say.call_args.args[1].read_bytes() == tone()
    assert (form.colour.currentText(), form.link.currentText()) == ("Green", "No board")
    page.grid.setCurrentCell(0, 3)
    form.link.setCurrentText("Body map")
    page.earlier.click()
    page.columns.setValue(3)
    page.move_button(1, 2)
    page.stays_open.click()
    control = next(its for its in shown(window).controls if its.label == "Mum")
    link, gap, mum = (saved := Profile().load(BOARDS).own)["1"].cells
    assert saved["1"] == Board("Family", (link, gap, mum), 3, stays_open=True)
    assert (link, gap) == (BoardButton("Body map", link="Body map"), None)
    assert saved["Phrases"].cells[-1].label == "Family" and mum.colour == "#2fb356"
    qtbot.waitUntil(lambda: len(where(window.canvas, "#ff00ff")[0]) > 500)
    assert len(where(window.canvas, THEMES["light"].tinted(mum.colour))[0]) > 500
    window.press(control.when_pressed)
    shown(window)
    text, sound = window.outputs.speech.say.call_args.args
    assert (text, sound.read_bytes()) == ("Please ring Mum.", tone())
    page.delete.click()
    assert "1" in page.book.stored and page.note.toPlainText().endswith("go: Family")
    page.delete.click()
    shown(window)
    assert page.board_id == "Phrases" and not list(sound.parent.iterdir())


def test_the_editor_imports_exports_and_follows_the_typist(window, qtbot, tmp_path):
    page = window.helper.boards
    buttons = ({"label": "<b>Tea", "image_id": 1}, {"label": "Cake", "image_id": 2})
    images = [{"id": 1, "data": inline(picture())}]
    click(page, "Import…")
    dialog = page.findChild(QFileDialog)
    dialog.fileSelected.emit(str(write(tmp_path / "a.obf", obf(*buttons, images=images))))
    dialog.close()
    qtbot.waitUntil(lambda: page.name.text() == "Test")
    assert page.note.toPlainText().endswith("Pictures that are not in the file (1): Cake")
    assert page.grid.item(0, 0).text() == "<b>Tea"
    click(page, "Export…")
    dialog = page.findChildren(QFileDialog)[-1]
    dialog.selectNameFilter(dialog.nameFilters()[2])
    dialog.fileSelected.emit(str(tmp_path / "out.obf"))
    dialog.close()
    qtbot.waitUntil(lambda: "Saved as" in page.note.toPlainText())
    assert all(part in (tmp_path / "out.obf").read_text() for part in ("Cake", "base64"))
    window.live.post(BoardsEdited({"1": Board("Test", (BoardButton("Bun"),))}))
    qtbot.waitUntil(lambda: page.form.label.text() == "Bun")
    page.open_board("Urgent", 1)
    qtbot.keyClicks(page.form.label, "!")
    page.open_board("Urgent", 2)
    assert page.board.cells[1] == BoardButton("!I can't breathe properly.", urgent=True)
    page.form.urgent.click()
    qtbot.keyClicks(page.form.says, "Help")
    page.open_board("Urgent", 3)
    assert page.board.cells[2] == BoardButton("I am choking.", "Help")
    window.profile.read_only = True
    page.remove.click()
    assert len(page.board.cells) == 15 and "cannot change" in page.note.toPlainText()


def test_call_shows_while_a_picture_is_still_being_read(window, qtbot, monkeypatch):
    may_read, real = threading.Event(), pictures._read
    monkeypatch.setattr(pictures, "_read", lambda *its: may_read.wait(30) and real(*its))
    name = window.canvas.pictures.media.add(*prepared(picture("#5cc27a")))
    board = Board("Mine", (BoardButton("Mum", picture=name, pinned=True),))
    window.live.post(BoardsEdited({"Phrases": board}))
    window.press(Action(Verb.CALL))
    assert shown(window).calling and len(where(window.canvas, THEMES["light"].bad)[0]) > 5000
    assert not len(where(window.canvas, "#5cc27a")[0])
    may_read.set()
    qtbot.waitUntil(lambda: len(where(window.canvas, "#5cc27a")[0]) > 500)


def test_closing_the_settings_closes_their_file_choosers(window):
    for text in ("Import…", "Export…"):
        click(window.helper.boards, text)
    choosers = window.findChildren(QFileDialog)
    assert [its.isVisible() for its in choosers] == [True, True]
    window.helper.close()
    assert not any(its.isVisible() for its in choosers)


def test_a_click_on_an_empty_place_is_enough_to_type_its_label(window, qtbot):
    page, grid = window.helper.boards, window.helper.boards.grid
    window.helper.tabs.setCurrentWidget(page)
    place = grid.visualRect(grid.model().index(0, 1)).center()
    qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=place)
    qtbot.keyClicks(window.helper.focusWidget(), "Tea")
    qtbot.keyClick(window.helper.focusWidget(), Qt.Key.Key_Return)
    assert [its.label for its in page.board.buttons] == ["Tea"]
