"""Using boards by gaze and by switch, changing them, and what earlier releases kept."""

import math
import shutil
from pathlib import Path

import pytest
from gazer import Gazer, resumed, setup_for
from msgspec.structs import replace

from yarbus import YarbusError
from yarbus.app.analysis.words.replaying import rerun
from yarbus.app.formats.boards import BOARDS, Board, BoardButton, Boards, board_media
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import BoardsEdited
from yarbus.app.formats.settings import SETTINGS, Settings
from yarbus.app.formats.writings import Draft
from yarbus.app.text.boards import editing
from yarbus.app.text.boards.book import Book
from yarbus.app.text.boards.migration import with_old_phrases
from yarbus.app.typing.effects import Speak
from yarbus.stimuli.view import PageId, Verb

SOUND = "0" * 32 + ".wav"
TEA = BoardButton("Tea", "Tea: no sugar.", "pain-0.svg", sound=SOUND, colour="#00ff00")
A, B, C = map(BoardButton, "ABC")


def link(to, **more):
    return BoardButton(f"To {to}", link=to, **more)


def gazer_with(*cells, columns=0, page="category:1", settings=None, **more):
    boards = Boards({"1": Board("One", cells, columns)} | more)
    return Gazer(setup_for(**settings or {}), boards=boards, page=page, rate_hz=30)


def spoken(gazer):
    return [(effect.text, effect.sound) for effect in gazer.made(Speak)]


def on_board(gazer):
    return [c for c in gazer.view.controls if gazer.state.regions.page.contains(*c.box[:2])]


def labels(book, board_id):
    return [cell and cell.label for cell in book.shown[board_id].cells]


def after(book, changes):
    return Book(book.boards.changed(changes), book.language)


def test_a_button_asks_with_its_words_and_picture_then_plays_its_sound():
    gazer = gazer_with(TEA)
    assert gazer.labelled("Tea").colour == "#00ff00" and gazer.labelled("Tea").steady
    gazer.go("Tea")
    assert (gazer.view.large_text, spoken(gazer)) == (TEA.says, [])
    assert gazer.labelled("Yes, say it").picture == "pain-0.svg"
    gazer.go("Yes, say it")
    assert (spoken(gazer), gazer.page) == ([(TEA.says, SOUND)], PageId.WORDS)


def test_a_board_can_stay_open_and_a_sound_needs_no_words():
    stays = Board("Two", (BoardButton(sound=SOUND), BoardButton(says="Hi")), stays_open=True)
    gazer = gazer_with(page="category:two", settings={"speak_at_once": True}, two=stays)
    gazer.go("♪", "Hi", "Keyboard")
    assert (spoken(gazer), gazer.page) == ([("♪", SOUND), ("Hi", "")], PageId.WORDS)


def test_back_retraces_links_and_a_circle_of_them_does_not_lengthen_the_way_out():
    two, three = Board("Two", (link("three"),)), Board("Three", (link("two"), link("Phrases")))
    gazer = gazer_with(link("two"), link("lost"), two=two, three=three)
    assert [c.label for c in on_board(gazer)] == ["To two"]
    gazer.go("To two", "To three", "To two", "To three", "Back", "Back")
    assert gazer.session.page.board_id == "1"
    gazer.go("To two", "To three", "To Phrases", "Back")
    assert gazer.page == PageId.WORDS


def test_a_board_that_is_deleted_while_open_can_be_left_and_loses_no_text():
    gazer = gazer_with(A)
    gazer.state.conversation.say("Keep this.")
    gazer.go("Remove one", "A")
    gazer.handle(BoardsEdited({"1": None}))
    gazer.go("Yes, remove", "Add my text", "Back", "Mine")
    assert [c.label for c in on_board(gazer)] == ["Keep this."]


def test_buttons_keep_their_places_unless_the_board_is_too_fine():
    cells = [None if at == 1 else BoardButton(str(at)) for at in range(24)]
    gazer = gazer_with(*cells, columns=6)
    page = gazer.state.regions.page
    assert {c.label: c.box for c in on_board(gazer)} == {
        str(at): page.cell(at % 6, at // 6, 6, 4) for at in range(24) if at != 1
    }
    for fine in (gazer_with(*cells, columns=3), gazer_with(*cells, columns=12), gazer):
        if fine is gazer:
            gazer.change(layout="large")
        seen = []
        for _sheet in range(int(fine.labelled("Next").caption[-1])):
            seen += [c.label for c in on_board(fine) if c.label != "Next"]
            assert min(min(c.box[2:]) for c in on_board(fine)) >= fine.state.regions.target_px
            fine.press(Verb.NEXT, "body")
        assert seen == [cell.label for cell in cells if cell]


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (2, 1), (1, 3), (2, 2), (3, 2), (10, 6)])
def test_yes_is_never_on_the_button_that_asked(columns, rows):
    gazer = gazer_with(*map(BoardButton, map(str, range(columns * rows))), columns=columns)
    asked = on_board(gazer)
    assert len(asked) == columns * rows
    for control in asked:
        gazer.session._choose(control)
        yes = gazer.labelled("Yes, say it").box
        assert not control.box.contains(*yes[:2]) and math.dist(yes[:2], control.box[:2]) > 500
        gazer.press(Verb.BACK)


def test_what_is_urgent_is_red_wherever_it_is_listed():
    gazer = gazer_with(replace(TEA, urgent=True), A, link("Mine", urgent=True))
    assert [c.style for c in on_board(gazer)] == ["urgent", "text", "urgent"]
    gazer.go("Tea", "Yes, say it", "Talk", "History")
    assert gazer.labelled(TEA.says).style == "urgent"
    gazer.press(Verb.OPEN, "found:no sug")
    assert [(c.label, c.style, c.action.verb) for c in on_board(gazer)] == [
        ("Tea", "urgent", Verb.PLAY)
    ]
    gazer.press(Verb.OPEN, "category:Urgent")
    gazer.state.conversation.say("My line is out.")
    gazer.press("add")
    assert on_board(gazer)[0][1::3][:2] == ("My line is out.", "urgent")


PINS = (*(replace(its, pinned=True) for its in (TEA, A, B)), C, link("Body map", pinned=True))


@pytest.mark.parametrize("layout", ["qwerty", "large"])
def test_pinned_buttons_are_on_the_keyboard_page_and_cover_nothing(layout):
    gazer = gazer_with(*PINS, page=PageId.WORDS, settings={"layout": layout})
    view = gazer.view
    boxes = [c.reach or c.box for c in view.controls] + [view.keyboard.box, view.regions.chart]
    for at, one in enumerate(boxes := [box for box in boxes if box]):
        for other in boxes[:at] if layout == "qwerty" else ():
            apart_x = abs(one.x - other.x) - (one.width + other.width) / 2
            assert max(apart_x, abs(one.y - other.y) - (one.height + other.height) / 2) > -1
    shown = {c.label for c in view.controls} & {"Tea", "A", "B", "C", "To Body map"}
    assert shown == ({"Tea", "A", "B", "To Body map"} if layout == "qwerty" else set())
    gazer.go("Tea", "Yes, say it", "To Body map", "Left arm", "Yes, say it")
    assert spoken(gazer) == [(TEA.says, SOUND), ("My left arm hurts.", "")]


def test_a_pinned_button_leaves_the_sentence_being_traced():
    gazer = gazer_with(*PINS, page=PageId.WORDS, settings={"entry": "sentences"})
    gazer.trace("water")
    gazer.look_away(400)
    traced = gazer.state.entry.unaccepted
    gazer.go("A", "Yes, say it")
    assert traced and (gazer.state.entry.unaccepted, gazer.text) == (traced, "")


def test_a_study_shows_no_pins_and_keeps_its_usual_screen():
    gazer, plain = gazer_with(*PINS, page=PageId.WORDS), Gazer()
    for its in (gazer, plain):
        its.press(Verb.OPEN, PageId.SPEED)
        its.press(Verb.START)
    assert gazer.view.controls == plain.view.controls and gazer.state.regions == plain.state.regions


def test_use_and_edits_are_recorded_and_played_again(tmp_path):
    gazer = Gazer(record_to=tmp_path / "a.jsonl", boards=Boards({"1": Board("One", PINS[1:2])}))
    gazer.go("A", "Yes, say it")
    gazer.handle(BoardsEdited({"1": None, "2": Board("Two", PINS[:1])}))
    gazer.go("Tea", "Yes, say it")
    gazer.runner.close()
    again = [its for _session, effects in rerun(Recording(tmp_path / "a.jsonl")) for its in effects]
    assert [its for its in again if isinstance(its, Speak)] == gazer.made(Speak)
    assert spoken(gazer) == [("A", ""), (TEA.says, SOUND)]


def test_a_picture_is_deleted_with_the_last_button_that_has_it():
    media = board_media(Profile("Zoë"))
    photo = BoardButton("Mum", picture=media.add(b"photo", ".png"))
    gazer = resumed("Zoë")
    gazer.handle(BoardsEdited({"1": Board("One", (photo, TEA)), "2": Board("Two", (photo,))}))
    gazer.handle(BoardsEdited({"1": None}))
    assert media.path(photo.picture).exists()
    assert resumed("Zoë").state.boards.book.shown["2"].cells == (photo,)
    gazer.press(Verb.OPEN, "category:2")
    gazer.go("Remove one", "Mum", "Yes, remove")
    assert not media.path(photo.picture).exists()


def test_a_released_profiles_phrases_move_whole_and_then_leave_its_settings(home):
    shutil.copytree(Path(__file__).parents[2] / "stored/2/golden/profile", home / "profiles/Zoë")
    own = "Bring more too, tomorrow zoë."
    ready = labels(Book(Boards(), "en"), "Comfort")
    expected = [own, *(text for text in ready if text != "Please adjust my pillow.")]
    for in_settings in ((own,), (), ()):
        gazer = resumed("Zoë")
        gazer.runner.close()
        assert labels(gazer.state.boards.book, "Comfort") == expected != ready
        assert Profile("Zoë").load(SETTINGS).phrases == in_settings
    assert list(Profile("Zoë").load(BOARDS).own) == ["Comfort"]


def test_old_phrases_stay_in_the_settings_while_the_boards_cannot_be_saved():
    (profile := Profile("Zoë")).save(SETTINGS, Settings(phrases=("Hi.",)))
    (profile.folder / "boards.json").mkdir()
    for _start in range(2):
        (gazer := resumed("Zoë")).runner.close()
        assert labels(gazer.state.boards.book, "Mine") == ["Hi."]
    assert profile.load(SETTINGS).phrases == ("Hi.",)


def test_old_phrases_of_any_language_and_as_many_as_there_was_room_for_are_moved_once():
    many = tuple(f"{at:é>500}" for at in range(1997))
    filed = {"Hilfe!": "Dringend", "That hurts.": "Urgent", "Lost": "No such"}
    old = Settings(
        phrases=(*filed, *many), filed_phrases=filed, hidden_phrases=("Me duele el pecho.",)
    )
    boards = with_old_phrases(Boards(), old)
    boards.check()
    book = Book(boards, "en")
    urgent = labels(book, "Urgent")
    assert urgent[:3] == ["Hilfe!", "That hurts.", "I need help now."] and len(urgent) == 15
    assert "I have chest pain." not in urgent and "Hilfe!" in book.urgent
    assert labels(book, "Mine") == ["Lost", *many] and len(labels(book, "Body map")) == 20
    emptied = boards.changed({"Mine": None})
    assert with_old_phrases(emptied, old) == emptied
    more = with_old_phrases(boards, Settings(phrases=("Lost", "New")))
    assert labels(Book(more, "en"), "Mine")[:3] == ["New", "Lost", many[0]]


def test_an_old_recordings_pages_and_changes_of_phrases_mean_what_they_did():
    gazer = Gazer(setup_for(language="de", phrases=("Eins",)), edition=1, page=PageId.PHRASES)
    assert len(on_board(gazer)) == 13
    gazer.change(phrases=["Zwei"], filed_phrases={"Zwei": "Atmung"})
    gazer.press(Verb.OPEN, "category:Atmung")
    assert on_board(gazer)[0].label == "Zwei" and labels(gazer.state.boards.book, "Mine") == []


def test_changed_boards_follow_the_language_and_own_words_do_not():
    book = Book(Boards(), "de")
    book = after(book, editing.without_phrase(book, "Pain scale", "Ich habe keine Schmerzen."))
    book = after(book, editing.with_phrase(book, "Pain scale", "Sorry"))
    assert editing.with_phrase(book, "Pain scale", "Sorry") == {}
    french, russian = (Book(book.boards, code) for code in ("fr", "ru"))
    assert [its.text for its in french.shown["Pain scale"].buttons[:2]] == [
        "Sorry",
        "Ma douleur est à 1 sur 10.",
    ]
    assert [its.label for its in russian.shown["Phrases"].buttons] == ["Mine", "Pain scale"]
    assert [its.text for its in russian.sayings()] == ["Sorry"]


def test_the_body_map_shows_the_part_that_it_names():
    for button in Book(Boards(), "en").shown["Body map"].buttons:
        part = button.picture.removeprefix("body-").removesuffix(".svg").replace("-", " ")
        assert part in button.label.lower() and button.says.startswith(f"My {part} hurt")


def test_a_grid_swaps_and_keeps_gaps_where_a_list_closes_up():
    grid, plain = Board("", (A, B, C), 2), Board("", (A, B, C))
    assert editing.moved(grid, 0, 2).cells == (C, B, A)
    assert editing.moved(plain, 0, 2).cells == (B, C, A)
    assert (gappy := editing.moved(grid, 1, 4)).cells == (A, None, C, None, B)
    assert editing.with_columns(gappy, 0) == Board("", (A, C, B))
    assert editing.with_cell(plain, 0, None).cells == (B, C)


def test_there_are_four_pins_and_an_import_takes_none_away():
    book = Book(Boards({"1": Board("One", PINS)}), "en")
    with pytest.raises(YarbusError, match="4 pinned"):
        editing.with_button(book, "1", 3, replace(C, pinned=True))
    assert editing.with_button(book, "1", 0, PINS[1])
    assert editing.with_boards(book, {"2": Board("Two", PINS[:1])})["2"].cells == (TEA,)
    assert editing.with_boards(Book(Boards(), "en"), book.boards.own)["1"].cells == PINS


def test_deleting_a_board_takes_those_that_only_it_opens():
    own = {
        "1": Board("One", (link("2"), link("3"), link("Comfort"))),
        "2": Board("Two", (link("1"),)),
        "3": Board("Three", (link("1"), A), 2),
        "Mine": Board("Mine", (link("3"), link("1"), link("4"), B)),
        "Comfort": Board("Comfort", (C,)),
    }
    book = Book(Boards(own), "en")
    assert next(editing.new_ids(book)) == "5"
    assert editing.without_board(book, "1") == {
        "1": None,
        "2": None,
        "3": Board("Three", (None, A), 2),
        "Mine": Board("Mine", (link("3"), link("4"), B)),
    }


def test_renaming_follows_links_and_restoring_keeps_what_was_added():
    book = Book(Boards({"1": Board("One", (link("Comfort"), BoardButton("Lagerung")))}), "de")
    changes = editing.renamed(book, "Comfort", "Bett")
    assert list(changes) == ["Phrases", "Comfort"]
    book = after(book, changes | {"Urgent": Board("Urgent", (A,))})
    assert (book.name("Comfort"), labels(book, "Phrases")[3]) == ("Bett", "Bett")
    for _twice in range(2):
        book = after(book, editing.restored(book, "Urgent"))
        assert labels(book, "Urgent") == ["A", *labels(Book(Boards(), "de"), "Urgent")]


def test_past_a_limit_nothing_is_added_and_the_person_is_told():
    gazer = Gazer(draft=Draft("a" * 501), page="category:Mine")
    gazer.press("add")
    assert "500 characters" in gazer.view.notice and gazer.state.boards.kept == Boards()


def test_removing_shows_what_it_would_take_and_spares_links():
    gazer = gazer_with(TEA, link("Mine", icon="pill"), link("Urgent"))
    for style in ("plain", "on"):
        assert gazer.labelled("Remove one").style == style
        gazer.press("removing" if style == "plain" else Verb.NEXT)
    assert [(*c.action, c.style, c.icon, c.guarded) for c in on_board(gazer)] == [
        ("remove", TEA.says, "urgent", "minus", True),
        (Verb.OPEN, "category:1/Mine", "plain", "pill", False),
        (Verb.OPEN, "category:1/Urgent", "plain", "folder-outline", False),
    ]
    assert gazer.state.boards.book.urgent == set(labels(gazer.state.boards.book, "Urgent"))
