"""The message with which bad input is refused."""

import pytest

from yarbus import YarbusError


def refusal(function, *arguments, **named):
    with pytest.raises(YarbusError) as raised:
        function(*arguments, **named)
    return str(raised.value)
