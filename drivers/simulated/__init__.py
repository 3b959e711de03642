"""A simulated person and tracker. Nothing here knows how gaze is decoded."""
