"""What people do with gaze: type, calibrate, replay and run experiments."""
