"""Decoding recorded typing, and training the word model on it."""
