"""Gaze before it is interpreted: calibration, fixations and self-calibration."""
