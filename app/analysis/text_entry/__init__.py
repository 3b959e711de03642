"""What a text-entry study found, and the gaze that its participants may contribute."""
