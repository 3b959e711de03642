"""What gaze means: calibration, fixations, language and the hidden Markov models."""
