"""Benchmarks of gaze from the frames of a camera."""
