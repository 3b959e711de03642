"""Work on gaze that has been recorded: decoding, training, evaluation and export."""
