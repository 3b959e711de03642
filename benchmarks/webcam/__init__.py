"""Typing with the errors of real webcams."""
