import string

import pytest

from yarbus import Keyboard
from yarbus.stimuli.errors import YarbusError
from yarbus.stimuli.keyboard import LAYOUTS, make_keyboard
from yarbus.stimuli.screen import Box, Screen

AREA = Box.from_edges(100, 200, 1100, 700)


def reading_order(keyboard):
    return "".join(sorted(keyboard.keys, key=lambda letter: keyboard.keys[letter][1::-1]))


@pytest.mark.parametrize("layout", [name for name, its in LAYOUTS.items() if not its.is_large])
def test_keys_are_square_apart_and_inside_the_area(layout):
    keyboard = make_keyboard(layout, AREA)
    for letter, key in keyboard.keys.items():
        assert key.width == pytest.approx(keyboard.pitch_px) == key.height
        assert AREA.grown(1e-6).contains(key.left, key.top)
        assert AREA.grown(1e-6).contains(key.right, key.bottom)
        assert keyboard.nearest(key.x + key.width * 0.4, key.y) == letter


def test_the_random_layout_is_the_papers_square_and_follows_its_seed():
    orders = [reading_order(make_keyboard("random", AREA, *at)) for at in [(1, 0), (1, 1), (2, 0)]]
    assert len(set(orders)) == 3
    assert all("".join(sorted(order)) == string.ascii_lowercase[:25] for order in orders)
    assert reading_order(make_keyboard("random", AREA, 1, 1)) == orders[1]


def test_an_alphabet_that_is_read_from_the_right_begins_there():
    keys = make_keyboard("alphabetical", AREA, alphabet="אבגדהו").keys
    assert keys["א"].x > keys["ב"].x and keys["א"].y < keys["ו"].y


def test_a_centimetre_is_a_degree_at_57_cm():
    screen = Screen(width_px=1000, width_cm=50, distance_cm=57.29)
    assert screen.px_per_deg == pytest.approx(20, abs=0.01)


@pytest.mark.parametrize("distance_cm", [0, -60, float("nan"), float("inf")])
def test_an_impossible_screen_is_refused(distance_cm):
    with pytest.raises(YarbusError, match="viewing distance"):
        Screen(distance_cm=distance_cm)


@pytest.mark.parametrize("keys", [{"a": Box(1e308, 0, 9, 9)}, {"ab": Box(0, 0, 9, 9)}])
def test_absurd_keys_are_refused(keys):
    with pytest.raises(YarbusError, match="one letter and a place"):
        Keyboard("odd", keys)
