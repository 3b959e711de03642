"""Where gaze comes from: trackers, their files and a simulator."""
