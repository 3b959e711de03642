"""Every model gives the numbers that release 4c6400a gave."""

import gzip
import json

import pytest
from golden import approximately
from golden_cases import CASES, STORED, plain

from yarbus.models.language import hub

EXPECTED = json.loads(gzip.decompress(STORED.read_bytes()))
TOLERANCES = {"training": 2e-3, "top-down": 2e-3, "neural": 1e-4}
"""Optimisers and single precision magnify the last digits, which differ between processors."""


@pytest.mark.parametrize("name", EXPECTED)
def test_the_numbers_are_the_released_ones(name):
    if "neural" in name and not hub.is_installed():
        pytest.skip("needs the neural extra")
    tolerance = next((TOLERANCES[part] for part in TOLERANCES if part in name), 1e-7)
    assert plain(CASES[name]()) == approximately(EXPECTED[name], tolerance)
