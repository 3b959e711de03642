import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from yarbus import YarbusError
from yarbus.app.commands import main
from yarbus.drivers.files import text
from yarbus.drivers.files.gaze import read_gaze_file
from yarbus.drivers.files.word_list import read_word_list

CASES = Path(__file__).parent / "cases"
SCREEN = "--screen 1920x1080"


def run(path, options="", command="samples"):
    return CliRunner().invoke(main, [command, str(path), *options.split()])


def rows(path, options=""):
    result = run(path, options)
    assert result.exit_code == 0, result.output
    return np.loadtxt(result.stdout.splitlines()[1:], delimiter=",", ndmin=2)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("seconds.csv", ""),
        ("microseconds.csv", ""),
        ("epoch_and_validity.csv", ""),
        ("epoch_and_validity.csv", "--rate 60"),
        ("spaces_in_headings.csv", ""),
        ("two_eyes.tsv", ""),
        ("own_names.csv", "--columns t=Zeit,x=BlickX,y=BlickY --time-unit ms"),
        ("tobii_sdk.csv", SCREEN),
        ("pygaze_tobii.tsv", ""),
        ("two_media_all_gaze.csv", SCREEN),
        ("zero_means_lost.csv", ""),
        ("seconds_under_t_ms.csv", "--time-unit s"),
    ],
)
def test_one_recording_in_many_forms(name, options):
    table = rows(CASES / name, options)
    assert (len(table), table[:, 3].sum(), round(table[-1, 0] - table[0, 0])) == (60, 54, 983)
    assert table[0, 1:3] == pytest.approx((480, 272), abs=0.01)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("seconds_under_t_ms.csv", "look like seconds"),
        ("one_page_fixations.csv", "fixations, not samples"),
        ("own_names.csv", "blickx, blicky. Name the columns with --columns"),
    ],
)
def test_what_would_be_misread_is_refused(name, cause):
    result = run(CASES / name, SCREEN)
    assert (result.exit_code, result.stdout, cause in result.stderr) == (1, "", True)


@pytest.mark.parametrize(
    ("heading", "row", "lost", "options"),
    [
        ("time,x,y", "{clock},480,270", "{clock},,", ""),
        ("t_ms,x,y", "{ms},0.25,0.25", "{ms},0,0", ""),
        ("t,lx,ly,rx,ry", "{s},0,0,480,270", "{s},0,0,0,0", ""),
        (
            "## [iView]\nTime\tType\tL Raw X [px]\tL Raw Y [px]\tL POR X [px]\tL POR Y [px]",
            "{us}\tSMP\t9\t9\t480\t270\n{us}\tMSG\t# Message: a",
            "{us}\tSMP\t0\t0\t0\t0",
            "",
        ),
        (
            "timestamp\ttime\tstate\trawx\trawy\tavgx\tavgy",
            "2015-01-01 {clock}\t{ms}\t7\t480\t270\t1\t1\nMSG\t{clock}\t{ms}\ta",
            "2015-01-01 {clock}\t{ms}\t8\t5\t5\t1\t1",
            "",
        ),
        (
            '{"category": "heartbeat"}',
            '{{"values":{{"frame":{{"lefteye":0,"time":{ms},"state":7,"raw":{{"x":480,"y":270}}}}}}}}',
            '{{"values":{{"frame":{{"time":{ms},"state":8,"raw":{{"x":0,"y":0}}}}}}}}',
            "",
        ),
        (
            "world_timestamp,gaze_timestamp,x_norm,y_norm,x_scaled,y_scaled,on_surf,confidence",
            "0,{s},0.25,0.75,1,1,True,0.9",
            "0,{s},0.3,0.3,1,1,True,0.2",
            "",
        ),
        (
            "device_time,logged_time,time,left_gaze_x,left_gaze_y,right_gaze_x,right_gaze_y,status",
            "0,0,{s},-480,270,77,77,2",
            "0,0,{s},0,0,0,0,22",
            "",
        ),
        ("t,x,y", "{s},-0.5,0.5", "{s},,", "--coordinates norm"),
    ],
    ids=["midnight", "fractions", "one eye", "SMI", "Tribe", "JSON", "Pupil", "ioHub", "norm"],
)
def test_other_makers_tables(tmp_path, heading, row, lost, options):
    lines = [heading]
    for at, ms in enumerate(range(0, 200, 20)):
        clock = f"23:59:59.{900 + ms}" if ms < 100 else f"00:00:00.{ms - 100:03}"
        lines.append(
            (lost if at == 3 else row).format(ms=ms, s=ms / 1000, us=ms * 1000, clock=clock)
        )
    (tmp_path / "a.txt").write_text("\n".join(lines) + "\n")
    table = rows(tmp_path / "a.txt", f"{SCREEN} {options}")
    assert np.diff(table[:, 0]) == pytest.approx([20] * 9)
    assert table[table[:, 3] == 1, 1:3].tolist() == [[480, 270]] * 9


@pytest.mark.parametrize("marks", [",.", ";,"])
def test_a_table_in_many_pieces_reads_as_in_one(tmp_path, monkeypatch, marks):
    body = "".join(
        f"{at * 2.5},{'' if at % 7 == 0 else at + 0.25},9,{at % 2}\n" for at in range(99)
    )
    path = tmp_path / "a.csv"
    path.write_text(("t_ms,x,y,valid\n" + body).translate(str.maketrans(",.", marks)))
    whole = run(path, "--count 99").stdout
    monkeypatch.setattr(text, "_PIECE", 100)
    assert run(path).stdout == whole
    path.write_text(path.read_text() + marks[0].join(["999", "abc", "1", "1\n"]))
    assert "Line 101" in run(path).stderr
    assert run(path).stdout == whole
    assert run(path, "--count 5").exit_code == 0


def test_a_scene_cameras_pixels_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("timestamp [ns],gaze x [px],gaze y [px],worn\n1,2,3,1\n")
    assert "scene camera" in run(tmp_path / "a.csv").stderr


def test_eyelink_states_its_own_degree(data):
    path = data / "exports" / "eyelink_mono250.asc"
    assert read_gaze_file(path).px_per_deg() == pytest.approx(35.16)
    assert run(path, command="fixations").exit_code == 0


@pytest.mark.parametrize(
    ("origin", "place"),
    [("top left", (10, 20)), ("bottom left", (10, 780)), ("center center", (510, 380))],
)
def test_bids_gives_its_origin_and_geometry(tmp_path, origin, place):
    shown = {"ScreenOrigin": origin.split(), "ScreenResolution": [1000, 800]}
    shown |= {"ScreenSize": [0.5, 0.4], "ScreenDistance": 0.573}
    sidecar = {"Columns": ["timestamp", "x_coordinate", "y_coordinate"], "SamplingFrequency": 50}
    (tmp_path / "task-a_events.json").write_text(json.dumps({"StimulusPresentation": shown}))
    (tmp_path / "physio.json").write_text(
        json.dumps(sidecar | {"x_coordinate": {"Units": "pixel"}})
    )
    (path := tmp_path / "sub-1_task-a_recording-eye1_physio.tsv").write_text("0\t10\t20\n")
    file = read_gaze_file(path)
    assert next(iter(file.samples))[1:3] == place
    assert file.px_per_deg() == pytest.approx(20, abs=0.01)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((CASES / "polish_words.txt").read_bytes(), "as UTF-8"),
        (b"the 1.200\nof 3\n", "Line 1 .* decimal or a thousands"),
        ((b"a" * 1000 + b"\n") * 8001, "letters in all"),
    ],
    ids=["Windows-1250", "1.200", "letters"],
)
def test_a_word_list_is_not_guessed_at(tmp_path, content, cause):
    (tmp_path / "words.txt").write_bytes(content)
    with pytest.raises(YarbusError, match=cause):
        read_word_list(tmp_path / "words.txt")


def table(tmp_path, heading, cells):
    """A row every 10 ms."""
    lines = [f"time,{heading}", *(f"{10 * at},{its}" for at, its in enumerate(cells))]
    (tmp_path / "a.csv").write_text("\n".join(lines) + "\n")
    return tmp_path / "a.csv"


def test_fixations_are_not_taken_for_samples_in_microseconds(tmp_path):
    def spaced(steps):
        body = "".join(f"{t},500,300,280\n" for t in np.cumsum(steps * 5))
        (tmp_path / "a.csv").write_text("time,x,y,duration\n" + body)
        return tmp_path / "a.csv"

    for steps in ([350, 460, 620], [250] * 3):
        assert "fixations, not samples" in run(spaced(steps)).output
    assert np.diff(rows(spaced([499, 500, 501]))[:, 0]) == pytest.approx(0.5, abs=0.01)


def test_an_eye_at_a_sentinel_is_not_averaged_in(tmp_path):
    path = table(tmp_path, "lx,ly,rx,ry", ["-9999,-9999,400,300"] * 6)
    assert rows(path)[0, 1:].tolist() == [400, 300, 1]


@pytest.mark.parametrize(
    ("heading", "cells", "options", "seen"),
    [
        ("confidence", "0.99 0 0.3", "", [1, 0, 1]),
        ("confidence", "0.99 0 0.3", "--columns valid=confidence", [1, 0, 0]),
        ("confidence", "high low 0", "", [1, 1, 0]),
        ("confidence", "0 0 0", "", [1, 1, 1]),
        ("tobii_validity", "0 4 1", "", [1, 0, 1]),
    ],
)
def test_other_kinds_of_validity(tmp_path, heading, cells, options, seen):
    path = table(tmp_path, f"x,y,{heading}", [f"400,300,{its}" for its in cells.split()])
    assert rows(path, options)[:, 3].tolist() == seen


def test_codes_under_a_plain_heading_are_refused_with_a_next_step(tmp_path):
    assert "tobii_validity" in run(table(tmp_path, "x,y,validity", ["9,9,0", "9,9,4"])).output


def test_percent_is_of_the_screen(tmp_path):
    assert rows(table(tmp_path, "x (%),y (%)", ["50,25"] * 6), SCREEN)[0, 1:3].tolist() == [
        960,
        270,
    ]


def test_gaze_that_may_be_in_degrees_is_told_of(tmp_path):
    path = table(tmp_path, "x,y", ["-14,6"] * 6)
    assert "degrees" in run(path).stderr
    assert "degrees" not in run(path, "--coordinates px").stderr
