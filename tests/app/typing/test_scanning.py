"""Choosing with a switch alone."""

import pytest
from gazer import Gazer, setup_for

from yarbus.app.formats.boards import Board, BoardButton
from yarbus.app.formats.recording.records import BoardsEdited, FocusChanged, SwitchMoved
from yarbus.app.typing.choosing.presence import Presence
from yarbus.app.typing.effects import Announce, Speak
from yarbus.app.typing.pages.page import PAGES
from yarbus.stimuli.gaze import Sample, Tick
from yarbus.stimuli.view import Action, PageId, Verb

CALL, YES, NO = Action(Verb.CALL), Action(Verb.REPLY, "Yes"), Action(Verb.REPLY, "No")


class Presser(Gazer):
    """Has no gaze unless told to look, and presses half a second after the light arrives."""

    def __init__(self, **settings):
        super().__init__(setup_for(**({"switch_selects": True} | settings)))
        self.wait(1500)

    @property
    def lit(self):
        return [control.action for control in self.view.scan.lit] if self.view.scan else []

    def wait(self, ms):
        for _ in range(round(ms / 50)):
            self.t_ms += 50
            self.handle(Tick(self.t_ms))

    def move(self, is_down, number=0):
        self.handle(SwitchMoved(self.t_ms, is_down, number))

    def tap(self, ms=150, number=0, after_ms=500):
        self.wait(after_ms)
        self.move(True, number)
        self.wait(ms)
        self.move(False, number)
        self.wait(100)

    def blink(self, ms=800):
        self.look(500, 500, 400)
        self.look(0, 0, ms, valid=False)
        self.look(500, 500, 20)

    def scan_to(self, action):
        """Returns the seconds that it took."""
        began_ms, count = self.t_ms, len(self.acted)
        while len(self.acted) == count:
            assert self.t_ms - began_ms < 40_000
            self.tap() if action in self.lit or not self.lit else self.wait(50)
        return (self.t_ms - began_ms) / 1000


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_page_has_call_yes_and_no_in_time_and_can_be_left(page):
    for action, limit_s in ((YES, 6), (NO, 6), (CALL, 5)):
        user = Presser()
        user.press(Verb.OPEN, page)
        assert user.scan_to(action) <= limit_s
        assert user.acted[-1] == action
    assert user.view.calling
    ways_out = (Verb.STOP, Verb.BACK, Verb.DONE, Verb.CONFIRM, "layout", "record", Verb.OPEN)
    for _step in range(8):
        if not user.session.page.is_home:
            offered = [control.action for control in user.view.controls]
            user.scan_to(next(a for verb in ways_out for a in offered if a.verb == verb))
    assert user.page == PageId.LETTERS


def test_a_pinned_button_and_a_board_are_scanned_like_any_other_control():
    user = Presser()
    pin = BoardButton("Where", link="Body map", pinned=True)
    user.handle(BoardsEdited({"1": Board("One", (pin,))}))
    for label in ("Where", "Hips", "Yes, say it"):
        assert not user.made(Speak)
        user.tap()
        user.scan_to(user.labelled(label).action)
    assert (user.made(Speak), user.page) == ([Speak("My hips hurt.")], PageId.LETTERS)


def test_a_confirmation_has_yes_and_no_that_only_speak():
    user = Presser()
    user.spell("hi")
    user.scan_to(Action(Verb.SPEAK))
    assert user.page == PageId.ASKING
    user.scan_to(YES)
    user.scan_to(Action(Verb.SPEAK))
    assert [said.text for said in user.made(Speak)] == ["Yes", "Hi"]


def test_the_light_moves_once_a_step_and_rests_after_three_passes():
    user = Presser(scan_step_ms=500)
    user.tap()
    groups = [[control.action for control in group] for group in user.view.scan.groups]
    assert groups[0][:3] == [CALL, YES, NO]
    user.wait(150)
    for group in groups * 3:
        assert user.lit == group
        user.wait(500)
    assert not user.lit and not user.acted


def test_a_wrong_group_is_left_by_waiting():
    user = Presser()
    user.tap()
    user.tap()
    assert user.lit == [CALL]
    user.wait(1000 * len(user.view.scan.groups[0]) + 100)
    assert len(user.lit) > 1 and not user.acted


def test_two_switches_step_and_choose_and_the_light_waits():
    user = Presser(two_switches=True)
    user.tap()
    user.tap(number=1)
    user.tap()
    user.tap(number=1, after_ms=9000)
    assert user.acted == [YES]


def test_gaze_takes_over_again_and_the_half_spelled_word_stays():
    user = Presser()
    user.scan_to(Action(Verb.CHARACTER, "t"))
    user.look_away(1000)
    assert user.view.scan
    user.look_away(1500)
    assert not user.view.scan and user.view.spelling == "T"
    user.choose(Verb.DONE)
    assert (user.text, user.page) == ("T", PageId.WORDS)


def test_a_sentence_being_traced_is_kept_when_scanning_begins():
    user = Presser(entry="sentences")
    user.look_away(2500)
    user.trace("water")
    user.wait(1000)
    user.tap()
    assert user.text == "Water" and user.view.scan


def test_with_gaze_a_press_chooses_what_is_looked_at():
    user = Presser(rest_selects=False)
    user.look_away(2500)
    user.look(*user.control(Verb.OPEN, PageId.MORE).box[:2], 300)
    user.move(True)
    assert user.page == PageId.MORE and not user.view.scan


@pytest.mark.parametrize("settings", [{"scanning": "never"}, {"switch_selects": False}])
def test_scanning_needs_to_be_set_up(settings):
    user = Presser(**settings)
    user.tap()
    assert not user.view.scan


def test_holding_calls_after_the_time_that_is_set_and_chooses_nothing_else():
    user = Presser(hold_s=2.0)
    user.tap()
    user.wait(2300)
    user.move(True)
    user.wait(1900)
    assert not user.view.calling
    user.wait(200)
    user.move(False)
    user.wait(100)
    assert user.acted == [CALL] and not user.view.scan.is_inside


def test_holding_can_be_turned_off():
    user = Presser(hold_calls=False)
    user.tap(ms=11_000)
    assert not user.view.calling


def test_a_switch_that_was_down_from_the_start_never_calls():
    user = Presser()
    user.handle(FocusChanged(False))
    user.tap(ms=11_000, after_ms=500)  # its first repeat looks like a press
    assert not user.view.calling
    user.tap(ms=3100)
    assert user.view.calling


def test_a_stuck_switch_puts_the_light_out_so_that_gaze_can_call():
    user = Presser(scanning="always", hold_calls=False)
    user.move(True)
    user.wait(19_900)
    assert user.lit
    user.wait(200)
    user.look_away(300)
    user.look(*user.control(Verb.CALL).box[:2], 3000)
    assert user.view.calling
    user.move(False)
    user.wait(100)
    assert user.acted == [CALL] and not user.lit


def test_a_stuck_switch_leaves_the_other_one_working():
    user = Presser(hold_calls=False)
    user.move(True)
    user.wait(20_100)
    for _press in range(3):
        user.tap(number=1)
    assert user.acted == [CALL]


def test_a_stuck_switch_leaves_blinks_working():
    user = Presser(scanning="always", blink_selects=True, hold_calls=False)
    user.move(True)
    user.wait(20_100)
    user.blink()
    user.look(500, 500, 1200)
    assert user.lit and CALL not in user.lit


def test_a_bouncing_switch_acts_once():
    user = Presser()
    user.tap()
    user.wait(400)
    for _bounce in range(4):
        user.move(True)
        user.wait(100)
        user.move(False)
        user.wait(50)
    user.wait(100)
    assert user.lit == [CALL] and not user.acted


def test_a_short_press_and_one_in_the_lock_out_do_nothing():
    user = Presser(min_press_ms=200, lock_out_ms=700, scan_step_ms=3000)
    user.tap(ms=150)
    assert not user.lit
    user.tap(ms=250)
    user.tap(ms=250, after_ms=500)
    assert len(user.lit) > 1
    user.tap(ms=250)
    assert user.lit == [CALL]


def test_a_long_blink_counts_when_the_eye_reopens_and_closed_eyes_never_call():
    user = Presser(switch_selects=False, blink_selects=True, scanning="always")
    for _nap in range(4):
        user.blink(ms=5000)
    user.blink(ms=200)
    assert not user.lit
    user.blink()
    user.blink()
    user.look(500, 500, 400)
    user.look(0, 0, 800, valid=False)
    assert user.lit == [CALL] and not user.view.calling
    user.look(500, 500, 20)
    assert user.view.calling


def test_each_place_of_the_light_is_announced():
    user = Presser(scan_aloud=True)
    user.scan_to(NO)
    assert [said.text for said in user.made(Announce)][:4] == [
        "Call, Yes, No",
        "Call",
        "Yes",
        "No",
    ]


def test_other_programs_are_not_offered_to_someone_with_no_gaze():
    user = Presser(send_keys=True)
    user.press(Verb.OPEN, "sending")
    user.scan_to(Action(Verb.OPEN, PageId.MORE))
    assert not {"Send", "Pointer"} & {control.label for control in user.view.controls}


def test_the_call_watch_judges_a_hold_by_itself():
    user = Presser()
    watch = user.session.watch_call()
    assert not watch.calls(SwitchMoved(user.t_ms, True))
    calls = [watch.calls(Tick(user.t_ms + ms)) for ms in range(100, 3200, 100)]
    assert calls.index(True) == 29 and not user.view.calling


def test_the_demo_writes_exactly_and_its_recording_plays_again(yarbus, tmp_path):
    text, file = "Hi, ë 2?\nok", str(tmp_path / "scan.jsonl")
    demo = ["demo", "--access", "switch", "--headless", "--text", text, "--record", file]
    for arguments in (demo, ["replay", file, "--headless", "--again"]):
        result = yarbus(*arguments)
        assert result.exit_code == 0 and result.stdout.endswith(text + "\n")


def test_a_rest_on_call_calls_while_the_light_is_out_and_not_while_it_moves():
    for is_lit in (False, True):
        user = Presser(scanning="always")
        if is_lit:
            user.tap()
        user.look_away(300)
        user.look(*user.control(Verb.CALL).box[:2], 3000)
        assert user.view.calling != is_lit


def test_a_pointer_that_has_stopped_counts_as_a_lost_eye():
    presence, lost_ms = Presence(), []
    for t_ms in range(100, 9000, 100):
        presence.see(Sample(t_ms, min(t_ms, 2000), 0), t_ms, is_pointer=True)
        lost_ms += [t_ms] * presence.is_lost
    assert lost_ms[0] == 2000 + 5000 + 800


def test_the_light_moves_between_blinks_and_waits_during_one():
    user = Presser(switch_selects=False, blink_selects=True, scanning="always")
    user.blink()
    first = user.lit
    user.look(500, 500, 1200)
    second = user.lit
    user.look(0, 0, 1500, valid=False)
    assert CALL in first and CALL not in second and user.lit == second


def test_after_a_choice_the_light_starts_again_with_three_whole_passes():
    user = Presser()
    user.scan_to(YES)
    pass_ms = 1000 * len(user.view.scan.groups)
    user.wait(3 * pass_ms - 1000)
    assert user.lit and CALL not in user.lit
    user.wait(1100)
    assert not user.lit and user.state.access.scanner.choose() is None


def test_stop_calling_comes_after_the_replies_and_the_hint_says_what_to_do():
    user = Presser(two_switches=True)
    user.tap()
    assert user.lit[0] == CALL and user.view.hint.startswith("One switch moves the light")
    user.press(Verb.CALL)
    assert (user.lit[0], user.lit[-1]) == (YES, Action(Verb.CALL, "stop"))


def test_a_press_between_two_samples_is_timed_by_its_own_clock():
    user = Presser(min_press_ms=100)
    user.handle(SwitchMoved(user.t_ms + 10, True))
    user.handle(SwitchMoved(user.t_ms + 130, False))
    assert CALL in user.lit


def test_with_no_gaze_the_hints_ask_for_the_switch():
    user = Presser()
    assert user.view.hint == "Press the switch to start scanning."
    for page in (PageId.PAUSED, PageId.WAKING):
        user.scan_to(Action(Verb.OPEN, page))
        assert user.view.hint == "Press the switch when your choice lights up."
