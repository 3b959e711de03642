"""Tables as trackers' programs export them. Those written here follow the makers' headings."""

import csv
import io
import json
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

from yarbus import YarbusError
from yarbus.app.studies.folders import load_study

SCREEN = ("--screen", "1920x1080")
LOOKS = [(100, 240, 480, 270), (380, 300, 960, 810), (720, 180, 1440, 540)]
"""Start, duration, x and y."""


@pytest.fixture
def cases(data):
    """Made-up files, each after a real one that was once misread."""
    if not (folder := data.parent / "cases").is_dir():
        pytest.skip(f"needs {folder}")
    return folder


@pytest.fixture
def study(yarbus, tmp_path):
    """Gives the trials and what was said. A string is a file's text."""
    count = iter(range(99))

    def run(source, *options):
        if isinstance(source, str):
            (tmp_path / "a.csv").write_text(source, "utf-8")
            source = tmp_path / "a.csv"
        out = tmp_path / f"study{next(count)}"
        result = yarbus("study", source, "--out", out, *SCREEN, *options)
        return ([] if result.exit_code else load_study(out).trials), result.stderr

    return run


@pytest.fixture
def samples(yarbus):
    def run(path, *options):
        result = yarbus("samples", path, *SCREEN, *options)
        assert result.exit_code == 0, result.stderr
        return np.loadtxt(result.stdout.splitlines()[1:], delimiter=",", ndmin=2), result.stderr

    return run


def sizes(trials):
    return [len(trial.fixations) for trial in trials]


def values(trial):
    return np.array([(f.start_ms, f.duration_ms, f.x, f.y) for f in trial.fixations])


def table(heading, row, people="ab", trials=(1, 2)):
    rows = (
        row.format(
            p=p, k=k, n=n, t=t, d=d, e=t + d, x=x, y=y, s=t / 1000, ds=d / 1000, es=(t + d) / 1000,
            fx=x / 1920, fy=y / 1080, up=1 - y / 1080,
        )
        for p in people
        for k in trials
        for n, (t, d, x, y) in enumerate(LOOKS, start=1)
    )  # fmt: skip
    return "\n".join([heading, *rows, ""])


PLAIN = table("subject,trial,start,duration,x,y", "{p},{k},{t},{d},{x},{y}")


@pytest.mark.parametrize(
    ("name", "counts", "people", "total_ms"),
    [
        ("prolab-click-splits-trial.tsv", [3], 1, 900),
        ("tobii-click-splits-trial.tsv", [3], 1, 900),
        ("tobii-fixation-over-two-pictures.tsv", [2, 2], 1, 900),
        ("dv-no-trial-column.tsv", [3, 3, 3], 1, 2250),
        ("dv-participant-id.csv", [2, 2, 2, 2], 2, 2000),
        ("plain-fixations.csv", [3, 3], 1, 1500),
        ("gazepoint-short-trial_fixations.csv", [3, 1, 3, 3], 1, 2800),
        ("imotions.txt", [6], 1, 1920),
        ("jspsych.json", [6, 6], 1, 6864),
    ],
)
def test_cases_of_studies(study, cases, name, counts, people, total_ms):
    trials, _ = study(cases / name)
    assert (sizes(trials), len({trial.participant for trial in trials})) == (counts, people)
    assert sum(values(trial)[:, 1].sum() for trial in trials) == pytest.approx(total_ms)


@pytest.mark.parametrize(
    ("name", "options", "count", "valid", "span_ms", "told"),
    [
        ("gazepoint-rounded-tick.csv", "", 120, 120, 1983, "rounded"),
        ("gazepoint-all-lost.tsv", "", 60, 0, 983, ""),
        ("epoch-ms-named-times.csv", "", 120, 120, 4165, ""),
        ("one-empty-time.csv", "", 119, 119, 3927, "Line 62"),
        ("pygaze-message-inside-row.tsv", "", 119, 119, 992, "Line 33"),
        ("no-heading.csv", "--columns t=1,x=2,y=3", 120, 120, 476, ""),
        ("imotions.txt", "", 120, 120, 1904, "timesignal"),
        ("jspsych.json", "--trial 0", 120, 120, 3927, ""),
        ("jspsych.json", "--trial 1", 120, 120, 3927, ""),
        ("neon-surface.csv", "", 120, 110, 595, "detected_on_surface"),
    ],
)
def test_cases_of_samples(samples, cases, name, options, count, valid, span_ms, told):
    rows, said = samples(cases / name, *options.split())
    assert (len(rows), rows[:, 3].sum(), round(np.ptp(rows[:, 0]))) == (count, valid, span_ms)
    assert told in said


def test_cases_of_other_kinds(yarbus, cases):
    result = yarbus("fixations", cases / "gazepoint-rounded-tick.csv", *SCREEN, "--px-per-deg", 40)
    assert len(result.stdout.splitlines()) == 1 + 6
    for name, options, told in (
        ("gazepoint-short-trial_fixations.csv", (), "holds fixations"),
        ("no-heading.csv", (), "t=1,x=2,y=3"),
        ("jspsych.json", ("--trial", 7), "It has 0, 1"),
    ):
        result = yarbus("samples", cases / name, *options)
        assert result.exit_code == 1 and told in result.stderr


MAKERS = {
    "end only": ("Subj_ID,TrialNr,fix_onset,fix_offset,fix_x,fix_y", "{p},{k},{s},{es},{x},{y}"),
    "end and duration": ("pp,trial,end_ms,dur,xpos,ypos", "{p},{k},{e},{ds},{x},{y}"),
    "time of day": ("pp,trial,start,dur,x,y", "{p},{k},00:00:0{s},{d},{x},{y}"),
    "Data Viewer, both eyes": (
        "RECORDING_SESSION_LABEL,EYE_USED,CURRENT_FIX_START,CURRENT_FIX_DURATION,CURRENT_FIX_X,"
        "CURRENT_FIX_Y",
        "{p},LEFT,{t},{d},{x},{y}\n{p},RIGHT,{t},{d},5,5",
    ),
    "Pro Lab, microseconds": (
        "Recording timestamp,Participant name,Presented Stimulus name,Eye movement type,"
        "Gaze event duration,Eye movement type index,Fixation point X,Fixation point Y",
        "{t}000,{p},s{k},Fixation,{d},{n},{x},{y}\n{t}100,{p},,Fixation,{d},{n},{x},{y}\n"
        "{t}900,{p},s{k},Fixation,{d},{n},{x},{y}\n{e}000,{p},s{k},Saccade,40,{n},,",
    ),
    "Pro Lab, metrics": (
        "Recording,Participant,Media,Event_type,EventIndex,Start,Stop,Duration,AOI,FixationPointX,"
        "FixationPointY",
        "r,{p},s{k},Fixation,{n},{t},{e},{d},A,{fx},{fy}\n"
        "r,{p},s{k},Fixation,{n},{t},{e},{d},B,{fx},{fy}",
    ),
    "Studio": (
        "ParticipantName,MediaName,RecordingTimestamp,MouseEvent,FixationIndex,GazeEventType,"
        "GazeEventDuration,FixationPointX (MCSpx),FixationPointY (MCSpx)",
        "{p},s{k},{t},,{n},Fixation,{d},{x},{y}\n{p},,{t}.5,Left,{n},Fixation,{d},{x},{y}",
    ),
    "BeGaze": (
        "Trial,Stimulus,Participant,Category,Eye L/R,Index,Event Start Trial Time [ms],"
        "Event End Trial Time [ms],Event Duration [ms],Fixation Position X [px],"
        "Fixation Position Y [px]",
        "Trial00{k},s,{p},Fixation,Left,{n},{t},{e},{d},{x},{y}\n"
        "Trial00{k},s,{p},Fixation,Right,{n},{t},{e},{d},9,9\n"
        "Trial00{k},s,{p},Saccade,Left,{n},{e},{e},40,-,-",
    ),
    "Pupil Core, surface": (
        "subject,trial,world_timestamp,fixation_id,start_timestamp,duration,norm_pos_x,norm_pos_y,"
        "x_scaled,y_scaled,on_surf",
        "{p},{k},{s},{n},{s},{d},{fx},{up},1,1,True\n{p},{k},{es},{n},{s},{d},7,7,1,1,False",
    ),
    "Neon, surface": (
        "section id,recording id,fixation id,start timestamp [ns],end timestamp [ns],duration [ms],"
        "fixation detected on surface,fixation x [normalized],fixation y [normalized]",
        "{k},{p},{n},{t}000000,{e}000000,{d},true,{fx},{fy}",
    ),
    "iMotions": (
        "#Study name,s\n#DATA\nRow,Timestamp,Respondent Name,Duration,SourceStimuliName,Gaze X,"
        "Gaze Y,Fixation Index,Fixation X,Fixation Y,Fixation Start,Fixation End,Fixation Duration",
        "1,{t},{p},5000,s{k},1,1,{n},{x},{y},{t},{e},{d}\n1,{e},{p},,s{k},2,2,,,,,,",
    ),
    "Pro Lab, saved by R": (
        "Recording.timestamp..ms.,Participant.name,Presented.Stimulus.name,Gaze.event.duration..ms.,"
        "Fixation.point.X..MCS.px.,Fixation.point.Y..MCS.px.",
        "{t},{p},s{k},{d},{x},{y}\n{t}.5,{p},S{k},{d},{x},{y}",
    ),
    "OGAMA": (
        "ID,SubjectName,TrialID,TrialSequence,CountInTrial,StartTime,Length,PosX,PosY",
        "9,{p},4,{k},{n},{t},{d},{x},{y}",
    ),
}


@pytest.mark.parametrize("maker", MAKERS)
def test_every_maker_gives_the_same_study(study, maker):
    trials, said = study(table(*MAKERS[maker]))
    assert [t.participant + t.trial for t in trials] == ["a1", "a2", "b1", "b2"], said
    assert np.array(list(map(values, trials))) == pytest.approx(np.array([LOOKS] * 4))
    assert "scene camera" not in said and "overlap" not in said


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("id,start_timestamp,duration,norm_pos_x,norm_pos_y", "{n},{s},{d},{fx},{up}"),
        (
            "fixation id,start timestamp [ns],duration [ms],fixation x [px],fixation y [px]",
            "{n},{t}000000,{d},{x},{y}",
        ),
    ],
    ids=["Pupil Core", "Neon"],
)
def test_a_scene_camera_is_told_of_and_folders_part_people(study, tmp_path, heading, row):
    paths = [tmp_path / name / "exports" / "fixations.csv" for name in "ab"]
    for path in paths:
        path.parent.mkdir(parents=True)
        path.write_text(table(heading, row, "a", [1]))
    trials, said = study(*paths)
    assert [trial.participant for trial in trials] == ["a/exports", "b/exports"]
    assert values(trials[0]) == pytest.approx(np.array(LOOKS)) and "scene camera" in said


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("smi_begaze_events.txt", 229, (241.786, 951.83, 791.4)),
        ("tobii_studio_all_data.tsv", 30, (795, 650, 328)),
    ],
)
def test_real_reports(study, data, name, count, first):
    (trial,), _ = study(data / "exports" / name)
    assert len(trial.fixations) == count and values(trial)[0, 1:] == pytest.approx(first)


def test_unknown_headings_are_named_or_numbered(study):
    body = PLAIN.partition("\n")[2]
    assert "x=NAME,y=NAME,duration=NAME" in study("Wer,Nr,Ab,Dauer,H,V\n" + body)[1]
    assert "duration=NAME" in study("subject,trial,t_ms,Dauer,x,y\n" + body)[1]
    assert "x=1,y=2" in study(body)[1]
    for text, columns in (
        ("Wer,Nr,Ab,Dauer,H,V\n" + body, "participant=Wer,start=Ab,duration=Dauer,x=H,y=V"),
        (body, "participant=1,trial=2,start=3,duration=4,x=5,y=6"),
    ):
        assert study(text, "--columns", columns)[0] == study(PLAIN)[0] != []


def test_the_order_of_rows_makes_no_difference(study):
    def found(text):
        return sorted((t.participant, t.stimulus, values(t).tolist()) for t in study(text)[0])

    for text in (
        table("subject,trial,image,start,duration,x,y", "{p},{k},s{k},{t},{d},{x},{y}"),
        table("subject,trial,image,fix_index,duration,x,y", "{p},{k},s{k},{n},{d},{x},{y}"),
    ):
        heading, *rows = text.splitlines()
        random.Random(0).shuffle(rows)
        assert found("\n".join([heading, *rows, ""])) == found(text) != []


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("a,1,950,0,5,5", "no length: 1"),
        ("a,1,950,99,,", "no place: 1"),
        ("a,1,950,99,oops,5", "Line 5"),
        ('a,1,"950,99,5,oops', "Line 5"),
        ("a,1,950,99,5,5,5,5", "8 cells"),
        ("a,1,100,240,480,270", "copies: 1"),
    ],
)
def test_what_is_left_out_is_told_of(study, row, told):
    lines = PLAIN.splitlines()
    trials, said = study("\n".join([*lines[:4], row, *lines[4:], ""]))
    assert sizes(trials) == [3] * 4 and told in said and "duration from duration" in said


def test_signs_of_a_misreading_are_resolved_or_named(study):
    heading = "subject,trial,start,duration,x,y"
    trials, said = study(table(heading, "{p},{k},1.7E+12,{d},{x},{y}"))
    assert values(trials[0])[:, 0].tolist() == [0, 240, 540] and "start is the same" in said
    assert "overlap" in study(PLAIN.replace("a,1,100,240", "a,1,100,400"))[1]
    assert "before the last one ends" in study(PLAIN, "--time-unit", "us")[1]
    assert "look like seconds" in study(table("x,y,duration_ms", "{x},{y},{ds}"))[1]
    assert "is not a number" in study(table(heading, "{p},{k},{t},{d},far,{y}"))[1]
    counted = table("fix_index,duration,x,y", "{n},{d},{x},{y}")
    assert sizes(study(counted)[0]) == [3] * 4


def test_a_spreadsheets_changes_make_no_difference(study):
    plain = study(PLAIN)[0]
    assert study(PLAIN + "Total,18,4800,2880,11520,6480\n")[0] == plain != []
    assert study(PLAIN.replace("a,1,380", "A,01,380").replace("b,2,720", ",,720"))[0] == plain
    grouped = PLAIN.replace(",", "\t").replace("1440", "1.440").replace("270", "270.5")
    assert "thousands point" in study(grouped)[1]


def test_a_trial_of_one_fixation_is_not_joined_to_the_next(study):
    text = (
        "start,duration,x,y\n7,200,50,60\n300,200,70,60\n7,900,80,60\n9,200,90,60\n300,90,95,60\n"
    )
    assert sizes(study(text)[0]) == [2, 1, 2]


def test_rows_that_start_within_a_fixation_or_between_pictures(study):
    trials, said = study(
        "Timestamp,StimuliName,GazeEventType,FixationIndex,FixationDuration,FixationPointX,"
        "FixationPointY\n0,a,Fixation,1,900,5,6\n10,a,FIXATION.,1,900,5,6\n200,a,Fixation,2,200,7,6\n"
        "500,No media,Fixation,3,200,8,6\n800,a,Fixation,4,200,9,6\n"
    )
    assert [values(trial)[:, 2].tolist() for trial in trials] == [[5, 7], [9]]
    assert values(trials[0])[0, 1] == 200 and "no picture was shown: 1" in said


@pytest.mark.parametrize(("sensor", "counts"), [("Mouse", [2]), ("Eye Tracker", [1, 1])])
def test_only_the_trackers_rows_show_a_blank_screen(study, sensor, counts):
    text = (
        "Sensor,Presented Stimulus name,Eye movement type,Gaze event duration,Fixation point X,"
        f"Fixation point Y\n,a,Fixation,200,5,6\n{sensor},,Saccade,30,,\n,a,Fixation,200,7,6\n"
    )
    assert sizes(study(text)[0]) == counts


def test_gazepoints_fixation_over_two_pictures_counts_once(study):
    trials, _ = study(
        "MEDIA_ID,MEDIA_NAME,FPOGX,FPOGY,FPOGS,FPOGD,FPOGID,FPOGV,USER\n0,a,0.1,0.2,0,0.2,1,1,go\n"
        "0,a,0.3,0.2,0.3,0.2,2,1,\n1,b,0.3,0.2,0.3,0.5,2,1,stop\n"
    )
    assert [values(trial)[:, :2].tolist() for trial in trials] == [
        [[0, 200], [300, 200]],
        [[500, 300]],
    ]
    assert {trial.participant for trial in trials} == {"a"}


def test_pupils_alternating_rows_are_two_fixations(study, yarbus, tmp_path):
    rows = "1,5.0,200,0.1,0.5,True\n2,5.2,200,0.3,0.5,True\n" * 2
    text = "fixation_id,start_timestamp,duration,norm_pos_x,norm_pos_y,on_surf\n" + rows
    assert sizes(study(text)[0]) == [2]
    assert "fixations, not samples" in yarbus("samples", tmp_path / "a.csv").stderr


def test_a_fixation_cross_is_not_the_only_fixation(study):
    text = table("trial,type,duration,x,y", "{k},kind{k},{d},{x},{y}", "a")
    assert sizes(study(text.replace("kind1", "fixation"))[0]) == [3, 3]


def test_samples_beside_a_duration_are_not_fixations(study):
    rows = (f"{10 * at},3000,{300 + 400 * (at // 30)},200" for at in range(90))
    (trial,), said = study("\n".join(["time,duration,x,y", *rows, ""]))
    assert values(trial)[:, 2].tolist() == [300, 700, 1100] and "holds samples" in said


def test_workbooks_and_parquet_read_as_their_text(study, samples, tmp_path):
    def saved(frame):
        frame.to_parquet(tmp_path / "a.parquet")
        frame.to_excel(tmp_path / "a.xlsx", index=False, startrow=2)
        return tmp_path / "a.parquet", tmp_path / "a.xlsx"

    for path in saved(pd.read_csv(io.StringIO(PLAIN))):
        assert study(path)[0] == study(PLAIN)[0] != []
    for path in saved(pd.DataFrame({"time": [0, 0.02, 0.04], "x": [1.779, None, 9], "y": 300})):
        rows, _ = samples(path)
        assert rows[rows[:, 3] == 1, :3].tolist() == [[0, 1.779, 300], [40, 9, 300]]
    for name in ("a.parquet", "a.xlsx"):
        (path := tmp_path / name).write_bytes(path.read_bytes()[:200])
        assert "sound" in study(path)[1]


def test_another_sheet_is_told_of_and_can_be_picked(study, tmp_path):
    book, rows = openpyxl.Workbook(), list(csv.reader(io.StringIO(PLAIN)))
    for sheet, count in ((book.active, 4), (book.create_sheet("All"), 13)):
        for row in rows[:count]:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    trials, said = study(path)
    assert len(trials) == 4 and "--sheet picks another: Sheet" in said
    assert len(study(path, "--sheet", "sheet")[0]) == 1


def test_jspsych_as_csv_or_as_a_line_for_each_person(study, tmp_path):
    gaze = [{"x": 200 * (1 + at // 15), "y": 300, "t": 33 * at} for at in range(90)]
    shown = [{"trial_index": at, "webgazer_data": gaze} for at in (0, 1)]
    shown = [{"trial_type": "instructions"}, *(its | {"valid": False} for its in shown)]
    frame = pd.DataFrame(shown)
    frame["webgazer_data"] = [json.dumps(its.get("webgazer_data", "")).strip('"') for its in shown]
    assert sizes(study(frame.to_csv(index=False))[0]) == [6, 6]
    trials, _ = study(f"{json.dumps(shown)}\n{json.dumps(shown)}\n")
    assert [trial.participant for trial in trials] == ["1", "1", "2", "2"]
    assert (tmp_path / "study1" / "sources.csv").read_text().splitlines()[1] == "1,1,a.csv,1,,0"
    assert "No trial" in study(json.dumps(shown[:1]))[1]


@pytest.mark.parametrize("wrap", [lambda t: [t, t], lambda t: {"a": {"data": t}, "b": {"data": t}}])
def test_each_list_of_jspsych_trials_is_a_person(study, wrap):
    gaze = [{"x": 200 * (1 + at // 15), "y": 300, "t": 33 * at} for at in range(30)]
    shown = [{"trial_index": at, "webgazer_data": its} for at, its in enumerate([gaze, [], gaze])]
    trials, said = study(json.dumps(wrap(shown)))
    assert [trial.participant for trial in trials] == ["1", "1", "2", "2"]
    assert "2 trials of" in said and "are empty" in said


@pytest.mark.parametrize(
    ("step", "told"), [(3, "If it is in degrees"), (150, "--coordinates centre-px")]
)
def test_fixations_that_may_not_be_pixels_from_the_corner_are_named(study, step, told):
    text = "x,y,dur\n" + "".join(f"{step * at},{-step * at + 2},200\n" for at in range(-3, 4))
    assert told in study(text)[1]
    assert told not in study(text, "--coordinates", "px")[1]


def test_unknown_kinds_of_event_do_not_pass_for_fixations_in_silence(study):
    rows = "".join(f"{'FS'[at % 2]},{100 + 50 * at},200,{200 + at}\n" for at in range(6))
    assert "event_type has f, s" in study("event_type,x,y,dur\n" + rows)[1]
    assert "every row" not in study("category,x,y,dur\n" + rows)[1]


def test_a_trial_that_loses_all_its_fixations_is_counted(study):
    trials, said = study("trial,x,y,dur\n1,100,200,250\n2,300,200,0\n3,500,200,250\n")
    assert len(trials) == 2 and "trials left out, since none of their fixations is kept: 1" in said


def test_jspsych_trials_that_a_server_wraps_one_by_one_are_one_person(study):
    gaze = [{"x": 200 * (1 + at // 15), "y": 300, "t": 33 * at} for at in range(30)]
    rows = [{"saved": at, "data": {"trial_index": at, "webgazer_data": gaze}} for at in (0, 1)]
    rows[0]["stimulus"] = "half an emoji: \ud83d"
    assert [trial.participant for trial in study(json.dumps(rows))[0]] == ["a", "a"]


def test_nan_in_jspsych_data_that_python_saved_is_a_lost_sample(yarbus, tmp_path):
    gaze = [{"x": np.nan if at == 3 else 200, "y": 300, "t": 33 * at} for at in range(9)]
    (path := tmp_path / "a.json").write_text(json.dumps([{"webgazer_data": gaze}]))
    rows = yarbus("samples", path).stdout.splitlines()[1:]
    assert "".join(row[-1] for row in rows) == "111011111"


def test_bad_rows_of_samples_are_left_out(samples, tmp_path):
    rows = [f"{10 * at},300,200,1" for at in range(20)]
    rows[3:6] = ["30,start,,", ",300,200,898.9", *[",,,"] * 9, "50,300,200,1"]
    (path := tmp_path / "a.csv").write_text("\n".join(["time,x,y,valid", *rows, ""]))
    found, said = samples(path)
    assert found[:5, 0].tolist() == [0, 10, 20, 50, 60] and "Line 5" in said and "1 more" in said


def test_samples_all_at_one_time_need_a_rate(yarbus, samples, tmp_path):
    (path := tmp_path / "a.csv").write_text("time,x,y\n" + "1.7E+12,300,200\n" * 9)
    assert "only 1 different time" in yarbus("samples", path).stderr
    assert samples(path, "--rate", 100)[0][-1, 0] == 80


def test_areas_are_not_misread_or_dropped_in_silence(study, tmp_path, caplog):
    study(PLAIN)
    areas, heading = tmp_path / "study0" / "areas.csv", "stimulus;label;x;y;width;height\n"
    areas.write_text(heading + "picture;a;1.779;540;200;100\n")
    with pytest.raises(YarbusError, match=r"'1\.779' could have a decimal or a thousands"):
        load_study(areas.parent)
    areas.write_text(heading + "picture;a;1.779;540,5;200;100\npictur;a;9;9;9;9\n")
    assert load_study(areas.parent).areas["picture"][0].x == 1779
    assert "'pictur' are not used" in caplog.text


def test_an_asc_file_is_refused_with_advice_that_works(study, yarbus, tmp_path):
    rows = "".join(f"{1000 + 4 * n}\t{300 + n // 50 * 400}.0\t200.0\t900.0\n" for n in range(100))
    top = "** CONVERTED FROM a.edf\nMSG 9 GAZE_COORDS 0 0 1919 1079\nSTART\t1000\tLEFT\tSAMPLES\n"
    trials, told = study(top + rows)
    assert not trials
    assert "(EyeLink ASC)" in told
    assert "yarbus samples" in told
    assert sizes(study(yarbus("samples", tmp_path / "a.csv").stdout)[0]) == [2]


def test_wrong_column_numbers_are_answered_with_the_right_ones(study):
    _, told = study("ann,480,270,240\nann,960,810,300\n", "--columns", "x=1,y=2,duration=3")
    assert "numbers in all of columns 1, 2, 3" in told
    assert "1=ann, 2=480, 3=270, 4=240" in told


def test_a_trial_in_two_files_is_named(study, tmp_path):
    text = "subject,trial,x,y,duration\nann,1,480,270,240\nann,2,960,810,300\n"
    (tmp_path / "b.csv").write_text(text.replace("960", "961"))
    trials, told = study(text, tmp_path / "b.csv")
    assert len(trials) == 4
    assert "1 of the trials in" in told
    assert "count twice" not in study(text)[1]


def test_samples_say_which_columns_name_their_trials(study):
    rows = "".join(f"ann,7,{10 * n},480,270\n" for n in range(40))
    _, told = study("subject,trial_index,time_ms,x,y\n" + rows)
    assert "participant from subject; trial from trial_index" in told
