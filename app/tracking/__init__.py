"""A source made into calibrated gaze."""
