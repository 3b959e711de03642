"""What the gaze was for: words, sentences and tasks."""
