"""The screen and what is on it. Every other layer builds on these values."""
