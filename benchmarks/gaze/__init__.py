"""Calibration, fixation detection, and reading gaze files."""
