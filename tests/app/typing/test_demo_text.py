"""What the demo accepts as a text, and that its gaze follows from the seed."""

import itertools

import pytest
from gazer import Gazer, setup_for

from yarbus import YarbusError
from yarbus.app.typing.demo import simulated_gaze, tidy


def test_a_text_has_limits_and_needs_keys():
    assert (tidy("  a \t b "), len(tidy("a" * 100_000))) == ("a b", 100_000)
    for text, cause in (("a" * 100_001, "1 to 100,000"), (" ", "1 to"), ("ж", "no key for 'ж'")):
        with pytest.raises(YarbusError, match=cause):
            tidy(text)


def test_the_same_seed_gives_the_same_gaze():
    def gaze():
        return list(itertools.islice(simulated_gaze("a", setup_for(), Gazer().session.view), 20))

    assert gaze() == gaze()
