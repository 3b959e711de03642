"""The recording player's data and decoding, without Qt."""
