import contextlib
import gzip
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yarbus import Lexicon, Sample, YarbusError, load_trials
from yarbus.drivers.files.gaze import read_gaze_file
from yarbus.drivers.files.text import read_text
from yarbus.drivers.files.word_list import read_word_list
from yarbus.stimuli.screen import Screen

CLEAN = "t_ms,x,y,valid\n0,1510.5,-20.25,1\n16.7,512,21,0\n"
SAMPLES = [Sample(0, 1510.5, -20.25), Sample(16.7, 512, 21, False)]
ISCAN = """Runs Recorded:\t2
RUN INFORMATION TABLE
Run #\tDate\tStart Time\tSamples\tSamps/Sec\tRun Secs
1\t2011/06/30\t14:09:24\t2\t60\t0.03
2\t2011/06/30\t14:10:24\t2\t120\t0.02
DATA SUMMARY TABLE
1\tPupil H1\t240.1\t1.5\t9\t9
DATA INFO

Run   1:\tPupil H1 \tPupil V1 \tPupil D1 \tP-CR H1  \tP-CR V1  \t
Sample #\t(Raw)\t(Raw)\t(Raw)\t(Raw)\t(Raw)
0\t  240.10\t  140.20\t  150.00\t    8.10\t   -8.40\t
6\t    0.00\t    0.00\t    1.00\t    0.00\t    0.00\t

Run   2:\tPupil H1 \tPupil V1 \tPupil D1 \tP-CR H1  \tP-CR V1
7\t  201.70\t  133.00\t  152.00\t   -7.50\t  -12.00
10\t  201.70\t  133.00\t  152.00\t   -7.60\t  -12.00
"""
ASC = """** CONVERTED FROM a.edf
MSG\t1 DISPLAY_COORDS 0 0 1279 1023
START\t10 \tLEFT\tRIGHT\tSAMPLES
SAMPLES\tGAZE\tLEFT\tRIGHT\tHTARGET\tRATE\t2000.00
10\t 100.0\t 200.0\t 900.0\t 110.0\t 210.0\t 900.0\t.....\t 4717.0\t 2908.0\t 611.2 .............
10\t   .\t   .\t   0.0\t 110.0\t 210.0\t 900.0\t.C...\t 4717.0\t 2908.0\t 611.2 .............
11\t   .\t   .\t   0.0\t   .\t   .\t   0.0\t.C.C.\t 4717.0\t 2908.0\t 611.2 .............
END\t12
"""
TOBII = "Recording timestamp [μs]\tGaze point X\tGaze point Y\tEvent\n1000\t5\t6\t\n2000\t\t\tKey\n"
GAZEPOINT = "CNT,TIME(2022),BPOGX,BPOGY,BPOGV\n0,0.5,0.1,0.2,1\n"


def samples_of(path, **said):
    return list(read_gaze_file(path, **said).samples)


@pytest.fixture
def save(tmp_path):
    def write(content, name="gaze.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.upper().replace("\n", "\r\n").encode("utf-8-sig"),
        ("Jürgen's session,,\n\n" + CLEAN.replace("\n", "\n,,,\n")).encode("cp1252"),
        'valid, Y ,x,t_ms,note\nTRUE,"-20,25","1.510,5",0,é\nFALSE,21,512,"16,7"\n',
        't_ms,x,y,valid\r0,"1,510.5",−20.25,1.0\r16.7,512,21,0.0',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(save, content):
    assert samples_of(save(content)) == SAMPLES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (b"PK\x03\x04\0\0\x08\xff", "not a text file"),
        ("t_ms,x,y\n", "no gaze samples"),
        ("x,y\n1,2\n", "--rate"),
        ("t_ms,x,y\n0,1,5,2,5\n", "decimal commas"),
        ('t_ms,x,y\n0,"1,234",5\n', "decimal or a thousands"),
        ("t_ms,x,y\n0,abc,5\n", "Line 2 .* 'abc' is not a number"),
        ("t_ms,x,x,y\n0,1,2,3\n", "two columns"),
        ("t_ms,x,y\n" + "9" * 200_000, "characters long"),
        (ASC.replace("GAZE", "HREF"), "HREF"),
        (ISCAN[ISCAN.index("DATA INFO") :], "--rate"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(save, content, cause):
    with pytest.raises(YarbusError, match=cause):
        read_gaze_file(save(content))


def test_iscan_runs_follow_one_another_at_their_own_rates(save):
    samples = samples_of(save(ISCAN, "a.tda"))
    assert [s[:4] for s in samples] == [
        (0, 8.1, -8.4, False), (100, 0, 0, False), (1100, -7.5, -12, True), (1125, -7.6, -12, True),
    ]  # fmt: skip
    assert samples_of(save(ISCAN), channels="x,y")[2].x == 201.7


def test_eyelink_keeps_every_sample_of_two_eyes_in_remote_mode(save):
    file = read_gaze_file(save(ASC))
    samples = list(file.samples)
    assert samples[:2] == [Sample(10, 105, 205), Sample(10.5, 110, 210)]
    assert (samples[2].valid, file.screen) == (False, Screen(1280, 1024))


@pytest.mark.parametrize(
    ("name", "count", "lost", "step_ms"),
    [
        ("eyelink_mono250.asc", 914, 0, 4),
        ("eyelink_bino1000_pymovements.asc", 368, 80, 1),
        ("tobii_pro_lab.tsv", 1743, 33, 3),
        ("tobii_studio_all_data.tsv", 586, None, 20),
        ("gazepoint_all_gaze.csv", 1165, 30, 16.3),
        ("sub-EP10_ses-01_task-dots_run-01_recording-eye1_physio.tsv.gz", 51, 0, 100),
    ],
)
def test_real_exports(data, name, count, lost, step_ms):
    samples = samples_of(data / "exports" / name)
    assert len(samples) == count
    assert lost in (None, sum(not sample.valid for sample in samples))
    assert samples[1].t_ms - samples[0].t_ms == pytest.approx(step_ms, abs=0.1)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pupil_core_gaze_positions.csv", "scene camera"),
        ("smi_begaze_events.txt", "no gaze samples"),
    ],
)
def test_real_files_without_screen_gaze_are_refused(data, name, cause):
    with pytest.raises(YarbusError, match=cause):
        read_gaze_file(data / "exports" / name)


@pytest.mark.parametrize(
    "content",
    [
        "the 1200\ncafé 3\n",
        "My words\n\nWord;Count\nthe;1 200\ncafé;3;\n",
        '"the","1,200.0"\r\n"café","3"'.encode("utf-16"),
    ],
)
def test_a_word_list_reads_the_same_however_it_was_saved(save, content):
    assert read_word_list(save(content)) == (["the", "café"], [1200, 3])


def test_a_trial_folder_survives_a_spreadsheet(save, tmp_path):
    save("Participant;Trial;Layout;Word\nP1;01;Mine;AB\n", "Trials.csv")
    save(
        "layout,key,x,y,width,height\nmine,A,0,0,9,9\nmine,b,9,0,9,9\nmine,space,0,9,9,9",
        "layouts.csv",
    )
    save(gzip.compress(b"participant,trial,t_ms,x,y\np1,1.0,0,1,2\n"), "samples.csv.gz")
    (trial,) = load_trials(tmp_path)
    assert (trial.word, list(trial.keyboard.keys), trial.samples) == (
        "ab",
        ["a", "b"],
        [Sample(0, 1, 2)],
    )


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**33)
    with pytest.raises(YarbusError, match="over 50 MB"):
        read_word_list(tmp_path / "huge.csv")


@given(
    st.sampled_from([CLEAN, ISCAN, ASC, TOBII, GAZEPOINT, "the 12\nof 7\n"]),
    st.lists(
        st.tuples(
            st.integers(0, 700),
            st.integers(0, 9),
            st.sampled_from([*'\n\t,;".-9²', "nan", "1e999", ""]) | st.text(max_size=3),
        ),
        max_size=5,
    ),
)
def test_any_damage_gives_sound_values_or_a_message(save, text, edits):
    for at, length, inserted in edits:
        text = text[: at % (len(text) + 1)] + inserted + text[at % (len(text) + 1) + length :]
    with contextlib.suppress(YarbusError):
        samples = samples_of(save(text))
        assert all(sample.usable for sample in samples if sample.valid)
    with contextlib.suppress(YarbusError):
        words, counts = read_word_list(save(text))
        assert math.isclose(Lexicon(words, counts or [1] * len(words)).prior.sum(), 1)


@pytest.mark.parametrize(
    "encoding", ["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", "gb18030"]
)
def test_a_byte_order_mark_gives_the_encoding(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("\ufeffżółć\nλέξη\n".encode(encoding))
    assert read_text(path) == "żółć\nλέξη\n"
