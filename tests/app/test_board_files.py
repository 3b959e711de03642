"""Reading and writing the Open Board Format, and what becomes of a picture."""

import io
import itertools
import json
import stat
import zipfile

import pytest
from board_files import SVG, inline, obf, picture, tone, write
from msgspec.structs import replace
from PIL import Image

from yarbus import YarbusError
from yarbus.app.formats.boards import BOARDS, Board, BoardButton, Boards, board_media, package
from yarbus.app.formats.boards.pictures import prepared
from yarbus.app.formats.boards.reading import read_boards
from yarbus.app.formats.boards.writing import write_boards
from yarbus.app.formats.media import MediaFolder
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.settings import SETTINGS, Settings
from yarbus.app.gui.output.recorded import suffix_of

SAMPLES = {
    "simple.obf": (1, 2, 1),
    "foreign.obf": (1, 4, 0),
    "inline_images.obf": (1, 2, 2),
    "links.obz": (3, 6, 0),
    "path_images.obz": (2, 4, 2),
    "lots_of_stuff.obz": (5, 11, 4),
    "pageset.obz": (81, 992, 0),
}
"""Boards, buttons, and pictures and sounds. Of 1,007 in the page set, 15 open no board in it."""
STYLED = '<?xml-stylesheet type="text/css" href="/a.css"?>' + (SVG % b"").decode()


def read(path):
    return read_boards(path, map(str, itertools.count(1)), suffix_of)


@pytest.fixture
def opened(tmp_path):
    return lambda content, name="a.obf": read(write(tmp_path / name, content))


def exported(imported, path):
    media = MediaFolder(path.parent / "media")
    for name, data in imported.media.items():
        media.add(data, name[32:])
    assert write_boards(path, imported.boards, media, "en") == []
    return path


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_opens_and_survives_export_and_import(name, data, tmp_path):
    first = read(data / "boards" / name)
    buttons = sum(len(board.buttons) for board in first.boards.values())
    assert (len(first.boards), buttons, len(first.media)) == SAMPLES[name]
    again = read(exported(first, tmp_path / name))
    assert again == (first.boards, first.media, [])


@pytest.fixture
def full(opened):
    credit = {"type": "CC-BY", "author_name": "A. Painter"}
    tea = {"label": " Tea\n", "vocalization": "Tea, please.", "image_id": "7", "sound_id": 7}
    tea |= {"background_color": "rgb(0, 0, 255)", "ext_yarbus_urgent": True}
    more = {"label": "More", "load_board": {"path": "b/More.obf"}, "ext_yarbus_pinned": True}
    first = obf(tea, more, id="top", license={"type": "CC0", "other": "x", "source_url": None})
    first["grid"]["order"] = [[None, "0"], [1.0]]
    first["images"] = [{"id": 7, "path": "i/tea.png", "license": credit}]
    first["sounds"] = [{"id": "7"}]
    second = obf({"label": 5, "action": ":home"}, {"label": "Top", "load_board": {"id": "top"}})
    second |= {"name": None, "ext_yarbus_is_list": True, "ext_yarbus_stays_open": False}
    manifest = {"root": "top.obf", "paths": {"sounds": {"7": "s.bin"}}}
    files = {"b/More.obf": second, "top.obf": first, "i/tea.png": picture(), "s.bin": tone()}
    return opened(files | {"manifest.json": manifest}, "a.obz")


def test_every_part_of_a_button_is_read(full):
    png, wav = sorted(full.media, key=lambda name: name[-3:])
    tea = BoardButton("Tea", "Tea, please.", png, sound=wav, colour="#0000ff", urgent=True)
    cells = (None, tea, BoardButton("More", link="2", pinned=True), None)
    licences = {"": {"type": "CC0"}, png: {"type": "CC-BY", "author_name": "A. Painter"}}
    links = (BoardButton("5", link="1"), BoardButton("Top", link="1"))
    assert full.boards == {"1": Board("Test", cells, 2, True, licences), "2": Board("more", links)}
    assert (full.media[wav], wav[-4:], full.left_out) == (tone(), ".wav", [])


def test_an_export_has_what_the_format_asks_for(full, tmp_path):
    path = exported(full, tmp_path / "out.OBZ")
    assert read(path) == full and stat.S_IMODE(path.stat().st_mode) == 0o600
    with zipfile.ZipFile(path) as files:
        manifest = json.loads(files.read("manifest.json"))
        top, more = (json.loads(files.read(its)) for its in manifest["paths"]["boards"].values())
        (image,), (sound,), (tea, link) = top["images"], top["sounds"], top["buttons"]
        assert files.read(sound["path"]) == tone()
    assert manifest["format"] == top["format"] == "open-board-0.1" and top["locale"] == "en"
    assert manifest["paths"]["images"] == {tea["image_id"]: image["path"]}
    assert manifest["paths"]["boards"][top["id"]] == manifest["root"]
    assert (image["width"], image["height"], image["content_type"]) == (8, 6, "image/png")
    assert (tea["background_color"], tea["border_color"]) == ("rgb(0, 0, 255)", "rgb(185, 38, 38)")
    assert top["grid"] == {"rows": 2, "columns": 2, "order": [[None, "2"], ["3", None]]}
    assert more["grid"] == {"rows": 1, "columns": 4, "order": [["1", "2", None, None]]}
    assert link["load_board"] == {"id": more["id"], "name": "more", "path": "boards/2.obf"}


def test_an_export_names_what_it_leaves_out(full, tmp_path):
    lines = write_boards(tmp_path / "one.obf", full.boards, MediaFolder(tmp_path), "en")
    assert lines == [
        "Pictures or sounds that are lost: Tea, Tea",
        "Buttons that open a board which is not in the file: More",
    ]
    (tea,) = read(tmp_path / "one.obf").boards["1"].buttons
    assert tea == replace(full.boards["1"].buttons[0], picture="", sound="")


def test_a_picture_that_was_damaged_on_the_disk_does_not_stop_an_export(tmp_path):
    media = MediaFolder(tmp_path)
    media.path(name := media.add(picture(), ".png")).write_bytes(b"")
    boards = {"1": Board("One", (BoardButton("Tea", picture=name),))}
    lines = write_boards(tmp_path / "a.obz", boards, media, "en")
    assert lines == ["Pictures or sounds that are lost: Tea"]
    assert read(tmp_path / "a.obz").boards["1"].buttons == [BoardButton("Tea")]


def test_nothing_is_fetched_or_read_from_outside_and_all_that_is_left_out_is_named(
    opened, tmp_path
):
    (tmp_path / "secret.png").write_bytes(picture())
    outside = ("../secret.png", str(tmp_path / "secret.png"), "secret.png")
    images = [{"id": at, "path": path} for at, path in enumerate(outside)]
    images += [
        {"id": 3, "url": "https://example.invalid/a.png"},
        {"id": 4, "data": "data:;base64,A"},
    ]
    board = obf(
        *({"label": f"P{at}", "image_id": at} for at in range(5)),
        {"label": "S", "sound_id": 1},
        {"label": "Noise", "sound_id": 2},
        {"label": "Far", "load_board": {"url": "https://example.invalid/b.obf"}},
        {"label": "Both", "vocalization": "Hi", "action": ":home"},
        {"label": "+s", "actions": ["+s"]},
        {"label": "Shy", "hidden": True},
        {},
        {"label": "Long", "vocalization": "a" * 501},
        {"vocalization": "a" * 500},
        images=images,
        sounds=[{"id": 2, "data": inline(b"words")}],
    )
    board["buttons"].append({"id": "x", "vocalization": "Lost"})
    found = opened({"a.obf": board, "manifest.json": {"root": "gone.obf"}}, "a.obz")
    assert found.media == {} and len(found.boards["1"].buttons) == 9
    assert found.left_out == [
        "Boards that are not in the file (1): gone.obf",
        "Buttons that are hidden, or have no place (2): Lost, Shy",
        "Pictures that are not in the file (4): P0, P1, P2, …",
        "It is not a picture in JPEG, PNG, GIF, WebP, BMP or SVG (1): P4",
        "Sounds that are not in the file (1): S",
        "It is not a sound in WAV, MP3, FLAC or Ogg Vorbis (1): Noise",
        "Buttons that open a board which is not in the file (1): Far",
        "Speech of buttons that also open a board (1): Both",
        "Buttons that spell, or command another program (1): +s",
        "Buttons with nothing to say (1): #11",
        "Buttons with over 500 characters (1): Long",
    ]


def test_a_package_that_was_unpacked_and_zipped_again_reads_the_same(opened):
    board = obf({"label": "Tea", "image_id": 1}, images=[{"id": 1, "path": "./é/tea.png"}])
    plain = {"manifest.json": {"root": "a.obf"}, "a.obf": board, "é/tea.png": picture()}
    again = {"Set/manifest.json": plain["manifest.json"], "Set\\A.obf": board}
    again |= {"Set/e\u0301/Tea.PNG": picture(), "__MACOSX/Set/._a.obf": b"\x00\x05"}
    assert opened(again, "b.obz") == opened(plain, "a.obz") and opened(plain, "a.obz").media
    del plain["manifest.json"]
    assert opened(plain | {"__MACOSX/._a.obf": b"\x00"}, "c.obz") == opened(again, "b.obz")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_board_saved_by_notepad_and_without_a_grid_is_a_list(opened, encoding):
    text = '{"buttons": [{"label": "Thé"}, {"label": "a\\ud800\tb"}]}'
    cells = (BoardButton("Thé"), BoardButton("a b"))
    assert opened(text.encode(encoding)).boards == {"1": Board("a", cells, stays_open=True)}


@pytest.mark.parametrize(
    ("css", "colour"),
    [
        ("RGB( 255, 0,  16) ", "#ff0010"),
        ("rgba(0, 255, 55, 0.5)", "#80ff9b"),
        ("rgba(300, 0, 0, 7)", "#ff0000"),
        ("#4a4", "#44aa44"),
        ("navy", "#000080"),
        *((css, "") for css in ("white", "rgba(0,0,0,0)", "rgb(1.2.3,0,0)", "mauvish")),
        ("hsl(0, 500%, 50%)", ""),
    ],
)
def test_colours_are_as_they_look_on_white(opened, css, colour):
    (button,) = opened(obf({"label": "A", "background_color": css})).boards["1"].buttons
    assert button.colour == colour


def nested(depth):
    return json.dumps(obf("A")).encode()[:-1] + b', "ext_a": %s1%s}' % (b"[" * depth, b"]" * depth)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obf", b"", "a.obf is not in the Open Board Format"),
        ("a.obf", {"buttons": [{"label": []}]}, r"buttons\[0\].label"),
        ("a.obf", b"PK\x03\x04 cut short", "a.obf is damaged"),
        ("a.obf", nested(32), "over 32 deep"),
        ("a.obf", nested(100_000), "over 32 deep"),
        ("a.obf", b"[" + b"1," * 300_001 + b"1]", "over 300000 values"),
        ("a.obf", b"[" + b"[[{}]]," * 75_001 + b"1]", "over 300000 values"),
        ("a.obf", obf(*"A" * 41), "in 40 columns"),
        ("a.obf", obf(grid={"order": [[None] * 2] * 1251}), "2500 places"),
        ("a.obf", obf(*"A" * 2501, grid=None), "2500 places"),
        ("a.obf", obf(*"A" * 10_001), "10000 buttons"),
        ("a.obz", {f"{at}.obf": obf() for at in range(501)}, "500 boards"),
        ("a.obz", {"notes.txt": b""}, "holds no board"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_board_or_past_a_limit_is_refused_with_the_cause(opened, name, content, cause):
    with pytest.raises(YarbusError, match=cause):
        opened(content, name)


def test_what_is_just_within_the_limits_is_read(opened):
    assert opened(nested(31)).boards and opened(obf(*"A" * 40)).boards
    assert len(opened(obf(*"A" * 2500, grid=None)).boards["1"].cells) == 2500


def test_sizes_are_those_after_unpacking(opened, monkeypatch):
    assert (package.MAX_MB, package.MAX_FILE_MB, package.MAX_FILES) == (300, 30, 20_000)
    for name, value in {"MAX_MB": 2, "MAX_FILE_MB": 1, "MAX_FILES": 3}.items():
        monkeypatch.setattr(package, name, value)
    board, mb = json.dumps(obf("A")).encode(), 2**20
    assert opened({"a.obf": board.ljust(mb), "b": bytes(mb), "c": b""}, "a.obz").boards
    for name, content, cause in (
        ("a.obz", {"a.obf": board, "b": bytes(2 * mb)}, "over 2 MB"),
        ("a.obz", {"a.obf": board} | dict.fromkeys("bcd", b""), "over 3 files"),
        ("a.obz", {"a.obf": board.ljust(mb + 1)}, "a.obf: .* at most 1 MB"),
        ("a.obf", board.ljust(mb + 1), "at most 1 MB"),
        ("a.obf", board.ljust(2 * mb + 1), "over 2 MB"),
    ):
        with pytest.raises(YarbusError, match=cause):
            opened(content, name)


@pytest.mark.parametrize(("limit", "value"), [("MAX_ALL_VALUES", 2500), ("MAX_JSON_MB", 0.008)])
def test_the_boards_of_a_package_share_one_limit(opened, monkeypatch, limit, value):
    monkeypatch.setattr(package, limit, value)
    board = obf("A", license=[0] * 1000)
    assert opened(dict.fromkeys(("a.obf", "b.obf"), board), "a.obz").boards
    with pytest.raises(YarbusError, match=r"The boards in a\.obz take over"):
        opened(dict.fromkeys(("a.obf", "b.obf", "c.obf"), board), "a.obz")


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_compression_that_cannot_be_stopped_at_a_size_is_refused(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "a.obz", "w", method) as file:
        file.writestr("a.obf", json.dumps(obf("A")))
    with pytest.raises(YarbusError, match="not an ordinary zip"):
        read(tmp_path / "a.obz")


def test_a_photograph_is_turned_upright_made_small_and_keeps_no_metadata():
    photo, exif = Image.new("RGB", (1600, 800), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 800, 800))
    exif[0x0112], exif[0x010E] = 6, "Ward 7"  # its left side is the top
    photo.save(file := io.BytesIO(), "JPEG", exif=exif, comment="Ward 7", icc_profile=b"Ward 7")
    data, suffix = prepared(file.getvalue())
    kept = Image.open(io.BytesIO(data))
    assert (kept.size, suffix, kept.info, b"Ward" in data) == ((256, 512), ".png", {}, False)
    assert kept.getpixel((128, 50))[0] > 200 and kept.getpixel((128, 460))[2] > 200


def test_a_picture_of_16_bits_keeps_its_grey():
    Image.new("I;16", (2, 2), 128 * 256).save(file := io.BytesIO(), "PNG")
    assert Image.open(io.BytesIO(prepared(file.getvalue())[0])).getpixel((0, 0))[0] == 128


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (picture(size=(90, 90))[:90], "not a picture"),
        (picture(kind="TIFF"), "not a picture"),
        (b"<html></html>", "not a picture"),
        (b"<svg", "not a picture"),
        (b"GIF89a\x28\x23\x28\x23" + picture(kind="GIF")[10:], "80 million"),
        (b"GIF89a\xff\xff\xff\xff" + picture(kind="GIF")[10:], "80 million"),
        (SVG % b"<image/>", "other files"),
        (STYLED.encode(), "other files"),
        (STYLED.encode("utf-16-le"), "other files"),
        (SVG % b'<use xmlns:x="http://www.w3.org/1999/xlink" x:href="a.svg#b"/>', "other files"),
        (SVG % b'<g fill="url( a.svg#b)"/>', "other files"),
        (SVG % b'<style>@import "a.css";</style>', "other files"),
        (SVG % (b"<g>" * 32 + b"</g>" * 32), "too complex"),
        (SVG % (b'<g id="a">%s</g>' % (b"<g/>" * 100) + b'<use href="#a"/>' * 99), "too complex"),
        (SVG % b'<mask id="a"><g style="mask: url(#a)"/></mask>', "too complex"),
        (SVG % (b"<g/>" * 10_000), "too complex"),
        (SVG % (b" " * 2**20), "too complex"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_picture_that_is_unsafe_or_none_is_refused(data, cause):
    with pytest.raises(YarbusError, match=cause):
        prepared(data)


def test_a_drawing_that_refers_only_to_itself_is_kept_as_it_is():
    parts = b'<use href="#a" fill="url(\'#b\')"/>' + b"<g>" * 31 + b"</g>" * 31
    data = b"\xef\xbb\xbf\n" + SVG % parts
    assert prepared(data) == (data, ".svg")


@pytest.mark.parametrize(
    "own",
    [
        {"1": Board("a" * 501)},
        {"1": Board("A", (BoardButton("A", "a" * 501),))},
        {"1": Board("A", (BoardButton("A", colour="red"),))},
        {"1": Board("A", (BoardButton("A", sound="../draft.json"),))},
        {"1": Board("A", columns=-1)},
        {"a/b": Board("A")},
        {str(at): Board("A", (BoardButton("é" * 500, "é" * 500),) * 2500) for at in range(2)},
    ],
)
def test_boards_that_could_not_be_shown_or_recorded_are_refused(own):
    with pytest.raises(YarbusError):
        Boards().changed(own)


def test_the_command_imports_lists_and_exports_with_the_old_phrases(yarbus, tmp_path):
    Profile("Zoë").save(SETTINGS, Settings(language="de", phrases=("Gute Nacht.",)))
    images = [{"id": 1, "data": inline(picture())}]
    path = write(tmp_path / "a.obf", obf({"label": "Tee", "image_id": 1}, {}, images=images))
    assert yarbus("boards", path, "--profile", "Zoë").stdout.splitlines() == [
        "„Test“ importiert. Tafeln: 1. Tasten: 1.",
        "Ausgelassen: Tasten, die nichts sagen (1): #1",
    ]
    assert len(list(board_media(Profile("Zoë")).folder.iterdir())) == 1
    listed = yarbus("boards", "--profile", "Zoë").stdout.splitlines()
    assert listed[1:3] == ["    1 Meine", "   15 Dringend"] and listed[-1] == "    1 Test"
    assert yarbus("boards", "--profile", "Zoë", "--out", tmp_path / "all.obz").exit_code == 0
    found = read(tmp_path / "all.obz")
    assert [f"{len(its.buttons):5} {its.name}" for its in found.boards.values()] == listed
    assert found.boards["2"].cells == (BoardButton("Gute Nacht."),) and found.left_out == []
    assert len(found.media) == 11 + 20 + 1


def test_the_command_changes_nothing_when_it_refuses(refused, yarbus, tmp_path, home):
    path = write(tmp_path / "a.obf", obf("Tea"))
    assert ".obz or .obf" in refused("boards", path, "--out", tmp_path / "a.zip")
    assert "Open Board" in refused("boards", write(tmp_path / "b.obf", b"Tea"))
    assert "holds no board" in refused("boards", write(tmp_path / "c.obf", picture()))
    assert "no profile called Anne" in refused("boards", "--profile", "Anne")
    assert not home.exists()
    (window := Profile()).claim()
    assert "has this profile open" in refused("boards", path)
    assert yarbus("boards", "--out", tmp_path / "a.obz").exit_code == 0
    window.release()
    assert window.load(BOARDS) is None
    newer = write(window.folder / "boards.json", {"format": "yarbus-boards", "version": 9})
    assert "newer" in refused("boards", path) and "9" in newer.read_text()
    assert "newer" in yarbus("boards").stderr


def test_a_damaged_picture_or_one_too_many_costs_only_itself(tmp_path, monkeypatch):
    images = [{"id": at, "path": f"{at}.bmp"} for at in range(3)]
    files = {f"{at}.bmp": picture(c, kind="BMP") for at, c in enumerate(("red", "blue", "green"))}
    board = obf(*({"label": f"P{at}", "image_id": at} for at in range(3)), images=images)
    data = bytearray(write(path := tmp_path / "a.obz", files | {"a.obf": board}).read_bytes())
    data[45] ^= 0xFF
    path.write_bytes(data)
    monkeypatch.setattr("yarbus.app.formats.boards.reading.MAX_MB", 120 / 2**20)
    assert read(path).left_out == [
        "0.bmp is damaged, or has a password (1): P0",
        "There is no room for more (1): P2",
    ]
