"""Language models: which words there are, and how likely each is before any gaze is seen."""
