"""Comparing nested JSON values with stored ones, to within rounding."""

import pytest


def approximately(value, rel=1e-6):
    """`value`, with each float in it equal to any that is nearly the same."""
    if isinstance(value, dict):
        return {key: approximately(item, rel) for key, item in value.items()}
    if isinstance(value, list):
        return [approximately(item, rel) for item in value]
    return pytest.approx(value, rel=rel, abs=1e-12) if isinstance(value, float) else value
