import shutil

import pytest
from activities import desk, joined
from PIL import Image
from PySide6.QtCore import QPoint, Qt

from yarbus import Area, Fixation, infer_tasks, train_study
from yarbus.app.analysis.tasks.export import export_study
from yarbus.app.formats.profile import Profile
from yarbus.app.gui.player.window import Player, _minutes
from yarbus.stimuli.study import Study, Viewing


@pytest.fixture
def player(qtbot, recording):
    Profile("Ann").recordings_folder.mkdir(parents=True)
    shutil.copy(recording, Profile("Ann").recordings_folder / "2026-01-02_03-04-05_ab.jsonl")
    qtbot.addWidget(its := Player())
    its.show()
    assert its.sessions.item(0).text() == "2026-01-02 03:04  Ann"
    its.sessions.setCurrentRow(0)
    return its


def test_it_steps_by_word_and_by_fixation(player):
    player.step_word(1)
    assert player.heading.text() == "Word 2: more"
    assert player.original.text().startswith("more") and player.again.text().startswith("more")
    ends = [fixation.end_ms for fixation in player.analysis.fixations]
    player.seek(ends[0])
    player.step_fixation(1)
    assert player.t_ms == ends[1]
    assert {"m", "e"} <= {
        sought for sought, state in player.analysis.attention if state == "target"
    }


def test_it_plays_to_the_end_and_draws_curves_and_heat(player, qtbot):
    plain = player.scan_path.widget.grab().toImage()
    player.heat.setChecked(True)
    assert player.scan_path.widget.grab().toImage() != plain
    drawn = player.traces.widgets[1].grab().toImage()
    player.traces.widgets[1].listDataItems()[0].hide()
    assert player.traces.widgets[1].grab().toImage() != drawn
    player.speed.setCurrentText("8×")
    player.toggle()
    qtbot.waitUntil(lambda: player.play.text() == "Play", timeout=20_000)
    assert player.t_ms == player.playback.duration_ms


def test_another_lexicon_or_model_is_shown_beside_the_original(player, tmp_path):
    original = player.original.text()
    (tmp_path / "words.txt").write_text("brink\ncat\n")
    player.form.choose("lexicon", tmp_path / "words.txt")
    player.form.choose("model", "dswhmm")
    assert player.again.text().startswith("brink") and player.original.text() == original
    assert {state for _, state in player.analysis.attention} <= {"target", "off-target"}
    player.form.choose("calibration", tmp_path / "words.txt")
    assert "not a sound" in player.message.text()


def test_it_opens_trial_folders_and_exports_and_refuses_the_rest(player, data):
    player.open(data / "eyeswipe2")
    assert "stiff" in player.again.text()
    player.open(data / "exports" / "eyelink_mono250.asc")
    assert len(player.analysis.fixations) > 4
    player.open(data / "exports" / "smi_begaze_events.txt")
    assert "no gaze samples" in player.message.text()


def test_a_study_is_stepped_by_trial_over_upright_pictures(player, tmp_path):
    assert player.onward.text() == "Word »" and player.key["similar"].isVisible()
    (study := tmp_path / "study").joinpath("pictures").mkdir(parents=True)
    (study / "trials.csv").write_text("participant,trial,stimulus\np,1,a\n")
    (study / "fixations.csv").write_text("participant,trial,x,y,duration_ms\np,1,5,5,200\n")
    (exif := Image.Exif())[0x0112] = 6
    Image.new("RGB", (40, 20)).save(study / "pictures" / "a.jpg", exif=exif)
    player.open(study)
    assert player.onward.text() == "Trial »" and not player.key["similar"].isVisible()
    (picture,) = (its for its in player.scan_path.widget.plotItem.items if hasattr(its, "pixmap"))
    assert picture.pixmap().size().toTuple() == (20, 40)


def test_a_trained_model_shows_a_changing_task_on_a_time_line(qtbot, tmp_path):
    train_study(desk("ab"), tmp_path / "task.json", "task")
    fixations = joined([("read", 50), ("watch", 30)])
    export_study(tmp_path / "s", Study([Viewing("z", "1", "new", fixations)], px_per_deg=40))
    qtbot.addWidget(player := Player())
    player.show()
    player.open(tmp_path / "s")
    player.form.choose("model", tmp_path / "task.json")
    assert player.analysis.history and not player.traces.time_line.isVisible()
    player.form.changing.click()
    assert [span.task for span in player.analysis.spans] == ["read", "watch"]
    assert player.traces.time_line.isVisible() and player.again.text().startswith("watch")
    assert [player.analysis.attention[at][1] for at in (5, 70)] == ["along a line", "watching"]
    items = player.traces.time_line.plotItem.items
    bars = [item.opts["brush"] for item in items if hasattr(item, "opts")]
    curves = {c.name(): c.opts["pen"] for c in player.traces.widgets[2].listDataItems()}
    assert bars == [curves["read"], curves["watch"]]
    keys = [key.styleSheet().split()[-1] for key in player.key.values() if key.isVisible()]
    assert len(keys) > 2 and len({*keys, *curves.values()}) == len(keys) + 3
    player.form.choose("model", "as it was")
    assert not player.analysis.history and not player.traces.time_line.isVisible()


def test_a_study_keeps_its_times_and_its_ranking_follows_the_playhead(qtbot, tmp_path):
    looks = [Fixation(0, 5000, 100, 100), Fixation(9000, 9300, 105, 100)]
    looks += [Fixation(t, t + 300, 800, 100) for t in range(9400, 15_000, 400)]
    areas = {"s": [Area("a", 100, 100, 80, 80), Area("b", 800, 100, 80, 80)]}
    export_study(tmp_path, Study([Viewing("p", "1", "s", looks)], areas, px_per_deg=40))
    qtbot.addWidget(player := Player())
    player.show()
    player.open(tmp_path)
    assert player.analysis.fixations == looks
    last = {task: chances[-1] for task, chances in player.analysis.history.items()}
    assert last == pytest.approx(infer_tasks(tmp_path)[0]["tasks"])
    assert player.again.text().startswith("b") and not player.original.isVisible()
    player.seek(9300)
    assert player.again.text().startswith("a")
    player.seek(100)
    assert player.again.text() == "none"


def test_a_click_on_the_slider_goes_there(player, qtbot):
    place = QPoint(player.slider.width() * 3 // 4, player.slider.height() // 2)
    qtbot.mouseClick(player.slider, Qt.MouseButton.LeftButton, pos=place)
    assert player.t_ms == pytest.approx(0.75 * player.playback.duration_ms, rel=0.01)


def test_the_clock_carries_into_the_minutes():
    assert [_minutes(t_ms) for t_ms in (59_940, 119_967)] == ["0:59.9", "2:00.0"]
