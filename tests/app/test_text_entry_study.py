"""A study, Measure my speed and a contribution, through the real session."""

import csv
import json
from dataclasses import replace

import pytest
from gazer import Gazer, setup_for

from yarbus import YarbusError
from yarbus.app.analysis.text_entry.contribution import Contribution
from yarbus.app.analysis.text_entry.scores import score_recordings
from yarbus.app.formats.boards import Board, BoardButton, Boards
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import DictionaryEdited, PartnerSpoke
from yarbus.app.formats.text_entry import Prompt, Schedule
from yarbus.app.formats.writings import Draft, Said, Shelf
from yarbus.app.studies.text_entry.design import PhraseDesign
from yarbus.app.studies.text_entry.sitting import PhraseSitting, transcriptions
from yarbus.app.text.phrase_set import english_phrases
from yarbus.stimuli.view import PageId, Verb


def taking_part(method, text, language="en", **changes):
    schedule = Schedule((Prompt(1, method, text),), "p1", dwells_ms={method: 450})
    return Gazer(setup_for(language=language), study=schedule, rate_hz=30, **changes)


def spell(gazer, text):
    for character in text:
        gazer.look_away(100)
        gazer.press(
            *{" ": [Verb.SPACE], "<": [Verb.BACKSPACE]}.get(character, (Verb.CHARACTER, character))
        )


def test_the_baseline_is_timed_and_counted_and_its_clock_stops_in_a_pause():
    gazer = taking_part("dwell", "the quick brown")
    gazer.go("Shorter rest", "Start")
    quick = [c for c in gazer.view.controls if c.action.verb in ("character", "space", "predicted")]
    assert {control.dwell_ms for control in quick} == {400}
    assert any(control.action.verb == Verb.PREDICTED for control in quick)
    spell(gazer, "th quix<ck")
    gazer.press(Verb.OPEN, PageId.PAUSED)
    gazer.go("Resume", "Yes, resume")
    spell(gazer, " brpown ")
    gazer.go("Finish")
    (result,) = gazer.state.study.results
    assert (result.transcribed, result.interrupted) == ("th quick brpown", True)
    assert (len(result.selections), sum(s.erased for s in result.selections)) == (17, 1)
    assert result.seconds == pytest.approx(1.7, abs=0.08)


@pytest.mark.parametrize(("keys", "erased"), [("the w<", 1), ("the <", 2)])
def test_the_baseline_counts_the_space_after_a_word_among_what_is_erased(keys, erased):
    gazer = taking_part("dwell", "the way")
    gazer.go("Start")
    spell(gazer, keys)
    gazer.press(Verb.SUBMIT)
    assert sum(selection.erased for selection in gazer.state.study.results[0].selections) == erased


def test_a_new_typist_is_asked_about_recording_before_their_speed_is_measured():
    gazer = Gazer(setup_for(record=None), page=PageId.LAYOUTS)
    gazer.press(Verb.OPEN, PageId.SPEED)
    gazer.choose("layout", "alphabetical")
    answers = [control.box.x for control in gazer.view.controls if control.action.verb == "record"]
    assert sum(answers) / 2 == pytest.approx(gazer.view.regions.viewport.x, abs=1)
    gazer.go("Record my sessions")
    assert gazer.view.page == PageId.READY and gazer.state.settings.record


def test_the_space_that_french_sets_before_a_mark_is_no_error():
    gazer = taking_part("words", "oui ?", "fr")
    gazer.choose(Verb.START)
    gazer.write("oui")
    gazer.go("?")
    gazer.press(Verb.SUBMIT)
    assert gazer.state.study.results[0].transcribed == "oui ?"


def test_a_no_break_space_is_scored_as_a_space():
    gazer = taking_part("dwell", "10 km", "fr")
    gazer.press(Verb.START)
    spell(gazer, "10\u00a0km")
    gazer.press(Verb.SUBMIT)
    assert gazer.state.study.results[0].transcribed == "10 km"


def test_a_tracker_without_a_calibration_gets_one_before_the_first_phrase():
    gazer = taking_part("words", "more water", calibration=None)
    while not gazer.view.target:
        assert gazer.t_ms < 20_000
        gazer.look(900, 500, 100)
    gazer.follow_dots()
    gazer.go("Keep", "Keep", "Start")
    assert gazer.view.presented == "more water"


def test_a_long_search_of_shuffled_keys_does_not_pause_the_phrase():
    gazer = taking_part("random", "more water")
    gazer.press(Verb.START)
    keys = list(gazer.view.keyboard.keys.values())
    while not gazer.state.entry.is_aimless:
        key = gazer.rng.choice(keys)
        gazer.look(*key[:2], 300)
        assert gazer.page == PageId.WORDS and gazer.t_ms < 60_000
    gazer.look(*key[:2], 100)
    assert gazer.page == PageId.WORDS


def test_a_wrong_word_and_a_cancelled_trace_are_not_first_guesses():
    gazer = taking_part("words", "more water")
    gazer.go("Start")
    gazer.write("more")
    gazer.write("please")
    gazer.press(Verb.DELETE_WORD)
    gazer.trace("wat")
    gazer.press(Verb.CANCEL)
    gazer.write("water")
    gazer.go("Finish")
    (result,) = gazer.state.study.results
    assert (result.traces, result.first_guesses) == (4, 2)
    assert [selection.erased for selection in result.selections] == [0, 0, 7, 0, 0]


@pytest.mark.parametrize("method", ["dwell", "sentences"])
def test_gaze_can_call_from_every_page_and_leave(method):
    gazer = taking_part(method, "more water")
    for way_on in (["Start"], ["Stop", "Yes, stop"], ["Done"]):
        gazer.go("Call")
        assert gazer.view.calling
        gazer.press(Verb.CALL, "stop")
        gazer.press(Verb.OPEN, PageId.MORE)
        assert gazer.page != PageId.MORE
        gazer.go(*way_on)
    assert gazer.page == PageId.WORDS and not gazer.state.study.is_running


def test_a_resumed_sitting_keeps_its_count_and_a_stop_shows_its_own_hint():
    prompts = (Prompt(3, "dwell", "a"), Prompt(4, "words", "b"))
    gazer = Gazer(
        setup_for(), study=Schedule(prompts, "p1", dwells_ms={"dwell": 450, "words": 450})
    )
    assert gazer.view.text_label == "Phrase 3 of 4"
    for verb in (Verb.START, Verb.SUBMIT):
        gazer.press(verb)
    assert "block is done" in gazer.view.hint
    gazer.press(Verb.STOP)
    assert "recorded" in gazer.view.hint


def test_a_stopped_sitting_resumes_at_the_unfinished_phrase(tmp_path, refused):
    design = PhraseDesign(english_phrases(), ("dwell",), 1, 2, 0)
    first = PhraseSitting(tmp_path, design, "ann")
    gazer = Gazer(first.setup(setup_for()), record_to=first.path, rate_hz=30)
    gazer.press("dwell", "300")
    for verb in (Verb.START, Verb.SUBMIT, Verb.START):
        gazer.press(verb)
    gazer.runner.close()
    again = PhraseSitting(tmp_path, design, "ann").schedule
    assert (again.prompts, again.dwells_ms) == (first.schedule.prompts[1:], {"dwell": 300})
    assert PhraseSitting(tmp_path, design, "bob").schedule.design["row"] == "1"
    other = ("experiment", "phrases", "--headless", "--participant", "ann", "--out", tmp_path)
    told = refused(*other)
    assert "begun with --methods dwell --blocks 1 --per-block 2 --practice 0." in told
    with pytest.raises(YarbusError, match=first.schedule.prompts[0].text):
        PhraseSitting(tmp_path, PhraseDesign(("a", "b"), ("dwell",), 1, 2, 0), "ann")
    assert "--methods takes" in refused(*other, "--methods", "words,swipe")
    assert "--phrases" in refused(*other, "--language", "de")
    assert "is for" in refused("experiment", "typing", "--blocks", 2)


def test_a_phrase_that_two_windows_recorded_is_named(tmp_path, caplog):
    design = PhraseDesign(english_phrases(), ("dwell",), 1, 2, 0)
    sitting = PhraseSitting(tmp_path, design, "ann")
    paths = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    for path in paths:
        gazer = Gazer(sitting.setup(setup_for()), record_to=path, rate_hz=30)
        gazer.press(Verb.START)
        gazer.press(Verb.SUBMIT)
        gazer.runner.close()
    assert len(list(score_recordings([Recording(paths[0])]))) == 1
    assert "twice" not in caplog.text
    assert len(list(score_recordings(map(Recording, paths)))) == 2
    assert f"1 of the phrases in {paths[1]} are also in {paths[0]}" in caplog.text


def test_a_simulated_study_is_evaluated_and_contributed(yarbus, tmp_path, home):
    phrases, study, results, gift = (tmp_path / name for name in ("p.txt", "study", "out", "gift"))
    phrases.write_text("Bring water\nI am cold\nthe old dog\n")
    options = (
        "--methods",
        "dwell,words,sentences",
        "--blocks",
        1,
        "--per-block",
        1,
        "--practice",
        0,
    )
    ran = yarbus(
        "experiment",
        "phrases",
        "--source",
        "simulated",
        "--headless",
        "--phrases",
        phrases,
        "--out",
        study,
        *options,
    )
    assert "3 of 3" in ran.stdout and not home.exists()
    assert "Simulated" in yarbus("evaluate", study, "--out", results).stdout
    rows = list(csv.DictReader((results / "text_entry.csv").read_text().splitlines()))
    assert [row["method"] for row in rows] == ["dwell", "words", "sentences"]
    for row in rows:
        assert row["transcribed"] == row["presented"] and row["uncorrected_error"] == "0"
        wpm = (len(row["transcribed"]) - 1) / float(row["seconds"]) * 12
        assert float(row["wpm"]) == pytest.approx(wpm)
    export = ("export", study, "--format", "contribution", "--out", gift, "--licence", "CC0-1.0")
    assert yarbus(*export).exit_code and not gift.exists()
    yarbus(*export, "--consent")
    assert json.loads(yarbus("decode", gift).stdout.splitlines()[0])["participant"] == "p1"


@pytest.mark.parametrize("chooses_on_the_way", [False, True])
def test_only_a_sentence_traced_in_one_go_is_contributed_whole(tmp_path, chooses_on_the_way):
    gazer = taking_part("sentences", "bring water", record_to=tmp_path / "sitting.jsonl")
    gazer.press(Verb.START)
    for word in ("bring", "water"):
        gazer.trace(word)
        gazer.look(*gazer.view.keep_bar[:2], 250)
        if chooses_on_the_way and word == "bring":
            gazer.choose(Verb.PICK)
    gazer.press(Verb.SUBMIT)
    gazer.runner.close()
    made = Contribution([Recording(tmp_path / "sitting.jsonl")])
    assert [trial.word for trial in made.words] == ["bring", "water"]
    assert len(made.sentences) == (not chooses_on_the_way)


def test_a_sentence_with_a_word_of_their_own_is_not_contributed_whole(tmp_path):
    phrase = "please bring some more water"
    gazer = taking_part("sentences", phrase, record_to=tmp_path / "sitting.jsonl")
    gazer.press(Verb.START)
    for word in (*phrase.split(), "mum"):
        gazer.trace(word)
        gazer.look(*gazer.view.keep_bar[:2], 250)
    gazer.press(Verb.SUBMIT)
    gazer.runner.close()
    assert gazer.state.study.results[0].transcribed == f"{phrase} mum"
    made = Contribution([Recording(tmp_path / "sitting.jsonl")])
    assert [trial.word for trial in made.words] == phrase.split() and not made.sentences


def test_private_gaze_is_not_contributed_when_the_clock_starts_again(tmp_path):
    gazer = Gazer(record_to=tmp_path / "own.jsonl", rate_hz=30)
    for word in ("divorce", "lawyer", "secret"):
        gazer.write(word)
    gazer.t_ms = 0.0
    gazer.look_away()
    gazer.state.begin_study(Schedule((Prompt(1, "words", "more water", dwell_ms=450),)))
    gazer.press(Verb.OPEN, PageId.LETTERS)
    gazer.press(Verb.START)
    gazer.write("more")
    gazer.press(Verb.SUBMIT)
    gazer.runner.close()
    (trial,) = Contribution([Recording(tmp_path / "own.jsonl")]).words
    times_ms = [sample.t_ms for sample in trial.samples]
    assert trial.word == "more" and times_ms == sorted(set(times_ms))


def test_measuring_my_speed_leaves_no_trace_in_the_profile_nor_of_it(yarbus, tmp_path):
    profile, gift = Profile("Zebedee"), tmp_path / "gift"
    pin = BoardButton("Perpetua", "Kiss Leofric", "photo1.png", sound="sound1.wav", pinned=True)
    gazer = Gazer(
        setup_for(record=True, phrases=("Ring Ottoline",)),
        profile,
        boards=Boards({"1": Board("Kinsfolk", (pin,))}),
        draft=Draft("My pin is 4xq7.", name="Quillfeather"),
        shelf=Shelf({"Testament": "All to Bartholomew"}),
        said=Said(("Marzipan hurts",)),
        rate_hz=30,
    )
    gazer.handle(DictionaryEdited(add="Xylophonia"))
    gazer.handle(PartnerSpoke("Is it Gwendolyn?"))
    gazer.write("divorce")

    def kept():
        return {path.name: path.read_bytes() for path in profile.folder.glob("*.json")}

    before, own = kept(), gazer.session.snapshot()
    gazer.go("More", "Measure my speed")
    while prompt := gazer.state.study.prompt:
        gazer.press(Verb.START)
        if prompt.method == "words" and not prompt.block:
            for word in (*prompt.text.split()[:2], "lawyer"):
                gazer.write(word)
        elif prompt.method == "sentences" and not prompt.block:
            for word in prompt.text.split():
                gazer.trace(word)
                gazer.look(*gazer.view.keep_bar[:2], 250)
        elif prompt.method == "dwell":
            spell(gazer, "zq")
        gazer.press(Verb.SUBMIT)
        assert kept() == before
    assert "Letter by letter" in gazer.view.text
    gazer.go("Done")
    assert replace(gazer.session.snapshot(), shuffle=own.shuffle) == own
    assert gazer.state.settings == own.settings and kept() == before
    gazer.write("secret")
    gazer.runner.close()

    yarbus(
        "export",
        profile.folder,
        "--format",
        "contribution",
        "--out",
        gift,
        "--consent",
        "--licence",
        "CC0-1.0",
    )
    recording = Recording(profile.recordings()[0])
    assert yarbus("evaluate", recording.path.parent, "--out", tmp_path / "out").exit_code == 0
    copied = next(t for t in transcriptions(recording) if t.prompt.method == "words").prompt.text
    rows = csv.DictReader((gift / "trials.csv").read_text().splitlines())
    assert [row["word"] for row in rows if row["method"] == "words"] == copied.split()[:2]
    decoded = yarbus("decode", gift / "sentences", "--sentences", "--suggest").stdout
    traced = next(t for t in transcriptions(recording) if t.prompt.method == "sentences")
    assert json.loads(decoded)["text"].lower() == traced.prompt.text
    private = "zebedee ottoline 4xq7 quillfeather testament bartholomew marzipan xylophonia"
    private += " perpetua leofric photo1 sound1 kinsfolk"
    private += f" gwendolyn divorce lawyer secret jürgen {recording.header.started[:10]}"
    for path in gift.rglob("*.*"):
        text = f"{path.name} {path.read_text('utf-8')}".lower()
        assert not [word for word in (*private.split(), tmp_path.name) if word in text]
        assert path.stat().st_mode & 0o077 == 0
